"""Moving the cuts that likelihood cannot decide, to where they leave fewer letters in the lexicon.

If `ıyord` and `d` are only ever followed by `ı`, which follows nothing else, then `ıyord-ı` is as likely as
`ıyor-dı`. But the second spells `d` once.
"""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import TypeAlias

Morph: TypeAlias = tuple[str, str]
"""A slot and its letters."""
Chain: TypeAlias = tuple[Morph, ...]

PASSES = 3
NEARLY_ALWAYS = 0.9
LEAST_WORDS = 5


def tidy_seams(chains: Counter[Chain]) -> dict[Chain, Chain]:
    """What each chain of morphs becomes."""
    tidied = {chain: chain for chain in chains}
    # Each half pass moves letters one way, then turns the chains round.
    for _ in range(2 * PASSES):
        counts: Counter[Chain] = Counter()
        for chain, count in chains.items():
            counts[tidied[chain]] += count
        seams = _loose_seams(counts)
        turned = {chain: _backward(_moved(chain, seams)) for chain in counts}
        tidied = {chain: turned[latest] for chain, latest in tidied.items()}
    return tidied


def _loose_seams(chains: Counter[Chain]) -> set[tuple[Morph, Morph]]:
    """Pairs in which the first morph's last letter belongs with the second."""
    uses: Counter[Morph] = Counter()
    before: dict[tuple[Morph, str], Counter[Morph]] = defaultdict(Counter)
    for chain, count in chains.items():
        for morph in chain:
            uses[morph] += count
        for first, second in pairwise(chain):
            before[second, first[1][-1]][first] += count
    seams: set[tuple[Morph, Morph]] = set()
    for (second, _), firsts in before.items():
        bound = [first for first, count in firsts.items() if count >= NEARLY_ALWAYS * uses[first]]
        saves = len(bound) > 1 or any(len(first[1]) == 1 for first in bound)
        if saves and sum(firsts[first] for first in bound) >= max(LEAST_WORDS, NEARLY_ALWAYS * uses[second]):
            seams.update((first, second) for first in firsts)
    return seams


def _moved(chain: Chain, seams: set[tuple[Morph, Morph]]) -> Chain:
    texts = [text for _, text in chain]
    for at, pair in enumerate(pairwise(chain)):
        if pair in seams:
            texts[at], texts[at + 1] = texts[at][:-1], texts[at][-1] + texts[at + 1]
    return tuple((slot, text) for (slot, _), text in zip(chain, texts, strict=True) if text)


def _backward(chain: Chain) -> Chain:
    return tuple((slot, text[::-1]) for slot, text in reversed(chain))
