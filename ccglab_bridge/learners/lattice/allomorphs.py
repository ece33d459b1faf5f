"""Weights for the spellings of each morpheme, by what stands between it and the stem."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import permutations
from math import log
from typing import Generic, TypeVar

from ccglab_bridge.learners.lattice.lexicon import Allomorph
from ccglab_bridge.learners.lattice.sounds import Sounds

Owner = TypeVar("Owner", bound=Hashable)

WELL_ATTESTED = 30
"""A shape seen this often has shown all its vowels."""


class Tally(Generic[Owner]):
    """How often each owner, a morpheme or a cell with no suffix, has each spelling in each context."""

    def __init__(self, sounds: Sounds) -> None:
        self.sounds = sounds
        self.texts: dict[Owner, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.changes: dict[Owner, Counter[str]] = defaultdict(Counter)
        self.all_changes: dict[str, Counter[str]] = defaultdict(Counter)
        self.change_in: dict[str, str] = {}

    def add(self, owner: Owner, context: str, text: str) -> None:
        self.texts[owner][context, text] += 1

    def add_change(self, owner: Owner, system: str, context: str, change: str) -> None:
        """Note that `owner` came straight after a stem with this change."""
        self.changes[owner][change] += 1
        self.all_changes[system][change] += 1
        self.change_in[context] = change

    def weights(self, owner: Owner, system: str) -> dict[str, tuple[float, dict[str, float]]]:
        """For each shape, its weight anywhere, and its further weight in each context that it was seen in."""
        seen: Counter[tuple[str, str]] = Counter()
        for (context, text), count in self.texts[owner].items():
            seen[context, self.sounds.shape(text)] += count
        contexts: Counter[str] = Counter()
        shapes: Counter[str] = Counter()
        for (context, shape), count in seen.items():
            contexts[context] += count
            shapes[shape] += count
        total = seen.total()
        novelty = (0.5 + sum(count == 1 for count in seen.values())) / (2 * total + 1)
        result: dict[str, tuple[float, dict[str, float]]] = {
            shape: (log(novelty * count / total), {}) for shape, count in shapes.items()
        }
        for (context, shape), count in seen.most_common():
            # A shape that a common morpheme hardly ever has is more likely a faulty row.
            trust = shapes[shape] / (shapes[shape] + total / 200)
            share = (trust * count + shapes[shape] / total) / (contexts[context] + 1)
            result[shape][1][context] = log(share * self._affinity(owner, system, context))
        return result

    def _affinity(self, owner: Owner, system: str, context: str) -> float:
        """How much likelier the stem's change is before this owner than in general."""
        change, own = self.change_in.get(context), self.changes[owner]
        if change is None or not own:
            return 1
        usual = self.all_changes[system][change] / self.all_changes[system].total()
        return (own[change] + 2 * usual) / (own.total() + 2) / usual


def weigh_allomorphs(tally: Tally[int], systems: list[str]) -> list[Allomorph]:
    """The allomorphs of morphemes numbered as in `systems`. Vowels cost nothing unless they are rare."""
    spellings: list[dict[str, Counter[str]]] = [defaultdict(Counter) for _ in systems]
    for morpheme, by_shape in enumerate(spellings):
        for (_, text), count in tally.texts[morpheme].items():
            by_shape[tally.sounds.shape(text)][text] += count
    swaps = _vowel_swaps([texts for by_shape in spellings for texts in by_shape.values()])
    allomorphs = []
    for morpheme, system in enumerate(systems):
        for shape, (weight, contexts) in sorted(tally.weights(morpheme, system).items()):
            texts = spellings[morpheme][shape]
            rarity = {text: min(0, log(4 * count / max(texts.values()))) for text, count in texts.items()}
            if texts.total() < WELL_ATTESTED:
                for text in texts:
                    for old, new in swaps:
                        rarity.setdefault(text.replace(old, new), -log(1 + texts.total()))
            for text, cost in sorted(rarity.items()):
                further = {context: round(value + cost, 2) or 0.0 for context, value in contexts.items()}
                allomorphs.append(Allomorph(morpheme, text, round(weight + cost, 2) or 0.0, further))
    return allomorphs


def _vowel_swaps(families: list[Counter[str]]) -> list[tuple[str, str]]:
    """Pairs of vowels that several morphemes exchange throughout, as `lar` and `ler` do."""
    swaps: Counter[tuple[str, str]] = Counter()
    for texts in families:
        usual = [text for text, count in texts.most_common(8) if count > texts.total() / 20]
        differences = (set(zip(one, other, strict=True)) for one, other in permutations(usual, 2))
        changed = ([pair for pair in pairs if pair[0] != pair[1]] for pairs in differences)
        swaps.update({pairs[0] for pairs in changed if len(pairs) == 1})
    most = max(swaps.values(), default=0)
    return sorted(swap for swap, count in swaps.items() if count >= max(2, most / 4))
