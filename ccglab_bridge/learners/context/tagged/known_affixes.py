"""The affixes of a treebank's words, as the word model cut them, and those that each rule usually makes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ccglab_bridge.learners.arrays import Indices, distinct, largest, numbered, picked
from ccglab_bridge.learners.context.affixes import Affixes
from ccglab_bridge.learners.context.key_tables import KeyCounts
from ccglab_bridge.learners.context.text_keys import Keys, paired


@dataclass(frozen=True)
class KnownAffixes:
    affixes: list[Affixes | None]
    places: KeyCounts
    """In `affixes`, for a rule and for a form with a rule. The first place holds None."""

    @classmethod
    def of(cls, forms: Keys, rules: Keys, own: Sequence[Affixes | None]) -> "KnownAffixes":
        """An item of each for each word."""
        affixes, places = numbered([None, *own])
        place: Indices = places[1:]
        # Where the lemma is derived from a root, the affixes do not fit another lemma.
        shared = np.flatnonzero([each is not None and not each.root for each in own])
        way = distinct(paired(rules[shared], place[shared]))[1]
        usual = shared[largest(distinct(rules[shared])[1], np.bincount(way)[way], 1)]
        keys = np.append(paired(forms, rules), rules[usual])
        return cls(affixes, KeyCounts.of(keys, np.append(place, place[usual])))

    def attested(self, forms: Keys, rules: Keys) -> list[Affixes | None]:
        return self.usual(paired(forms, rules))

    def usual(self, rules: Keys) -> list[Affixes | None]:
        return picked(self.affixes, self.places[rules])
