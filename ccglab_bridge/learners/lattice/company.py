"""Which tags each morph keeps company with in the training words."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, TypeAlias

from ccglab_bridge.learners.lattice.phonology import Phonology
from ccglab_bridge.learners.lattice.segmented import Pattern
from ccglab_bridge.learners.lattice.slot_order import Slot

Exponent: TypeAlias = tuple[Slot, str]
"""A morph but for its vowels."""


class Company(NamedTuple):
    """The words with some morph: how many there are, how many have each tag, and how many have it silent."""

    words: int
    tags: Counter[str]
    silent: Counter[str]


class MorphCompany:
    def __init__(self, patterns: Mapping[Pattern, int], phonology: Phonology) -> None:
        self._patterns: dict[Exponent | None, list[tuple[Pattern, int]]] = defaultdict(list)
        for pattern, count in patterns.items():
            self._patterns[None].append((pattern, count))
            for slot, text in pattern.morphs:
                self._patterns[slot, phonology.skeleton(text)].append((pattern, count))
        self._bundles: Counter[tuple[str, ...]] = Counter()
        for pattern, count in patterns.items():
            self._bundles[pattern.tags.tokens] += count
        self.of = cache(self._of)
        self.of_tag = cache(self._of_tag)

    def _of(self, exponent: Exponent | None) -> Company:
        """`None` stands for all words."""
        alike: Counter[tuple[tuple[str, ...], tuple[str, ...]]] = Counter()
        for (tags, morphs), count in self._patterns.get(exponent, ()):
            alike[tags.tokens, tuple([slot.tag for slot, _ in morphs])] += count
        company = Company(alike.total(), Counter(), Counter())
        for (tokens, overt), count in alike.items():
            for tag in tokens:
                company.tags[tag] += count
                if tag not in overt:
                    company.silent[tag] += count
        return company

    def _of_tag(self, tag: str) -> Counter[str]:
        """How many words have this tag and each other."""
        together: Counter[str] = Counter()
        for tokens, count in self._bundles.items():
            if tag in tokens:
                for other in tokens:
                    together[other] += count
        return together
