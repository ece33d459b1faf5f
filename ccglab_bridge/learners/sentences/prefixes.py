"""Finding prefixes, by cutting words from their other end.

`morphs` on words spelled backwards finds `toto` in `mtoto` and `watoto`. But it also finds `ler` in
`kediler`, and takes `kedi` for a prefix. Affixes are the closed class: a true prefix goes with more stems
than those stems have prefixes.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean

from ccglab_bridge.learners.sentences.meanings import Constant
from ccglab_bridge.learners.sentences.morphs import cut_words

_FEWEST_STEMS = 3
_SHORTEST_STEM = 3


def find_prefixes(sentences: Sequence[tuple[Collection[str], Collection[Constant]]]) -> dict[str, list[str]]:
    """The prefixes of each word of `sentences`, which are words with the constants of their meaning."""
    backwards = cut_words([([word[::-1] for word in words], constants) for words, constants in sentences])
    stems: dict[str, set[str]] = defaultdict(set)
    openings: dict[str, set[str]] = defaultdict(set)
    prefixes: dict[str, set[str]] = defaultdict(set)
    for cut in backwards.values():
        for prefix in cut.suffixes:
            prefixes[cut.root].add(prefix)
            if len(cut.stem) >= _SHORTEST_STEM:
                stems[prefix].add(cut.root)
                # Stems that start alike may be one stem with suffixes: `yuk-sek`, `yuk-selti`.
                openings[prefix].add(cut.stem[-2:])
    productive = {
        prefix
        for prefix, roots in stems.items()
        if len(openings[prefix]) >= _FEWEST_STEMS
        and len(prefix) < fmean(map(len, roots))
        and len(roots) > fmean(len(prefixes[root]) for root in roots)
    }
    return {
        word[::-1]: [prefix[::-1] for prefix in reversed(cut.suffixes)] * productive.issuperset(cut.suffixes)
        for word, cut in backwards.items()
    }
