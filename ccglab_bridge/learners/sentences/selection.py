"""A prior over meanings: which kinds fill which argument places.

P(kind | place) is the observed share, interpolated with a random walk from the place to its kinds, on to
their other places, and on to the kinds of those (Essen and Steinbiss 1992). `!largest` has had `!city`
and `!state`; `!count` has had those and `!lake`; so `!largest (!lake ...)` is likelier than a `!largest`
of a number.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.learners.arrays import Flags, numbered
from ccglab_bridge.learners.sentences.counting import Doubles
from ccglab_bridge.learners.sentences.kinds import Kinds, general
from ccglab_bridge.learners.sentences.meanings import ArgumentPlace, Head
from ccglab_bridge.learners.sentences.tokens import TrainingSentence

_NOVELTY = 2.0
"""How many observations the walk counts for, times the root of how many kinds the place has had."""
_ANYWHERE = 0.05
"""The share of the walk that goes to kinds by how many places they fill."""
_LISTED = 0.01
"""The share from which a kind that a place has not had is a choice of its own."""
_FAVOURED = 3.0
"""A kind must also be so much likelier than the least likely one."""
_FEW_KINDS = 12
_LOOSE = 0.7
"""What a loose choice keeps of its kinds' mean share, since many of them make no sense there."""


class KindChoice(NamedTuple):
    """What an entry may ask for in a place: one kind, or any kind of an atom."""

    category: Category
    chance: float
    """What it gives each of its kinds."""
    share: float
    """What it gives them all."""
    is_loose: bool = False
    """It takes many kinds, and is there only for those that the place has not had."""


def _shares(counts: Doubles) -> Doubles:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


class KindSelection:
    """The place of a whole meaning is None."""

    def __init__(self, sentences: Sequence[TrainingSentence], kinds: Kinds) -> None:
        self.kinds = kinds
        self.heads: dict[Head, float] = defaultdict(float)
        """How often each was seen."""
        self._of_kind: dict[Category, float] = defaultdict(float)
        fills, weights = [], []
        for each in sentences:
            for tree in each.fillers():
                fills.append((tree.place, kinds.of(tree, each)))
                weights.append(each.count)
                self.heads[tree.outline] += each.count
                self._of_kind[kinds.of(tree, each)] += each.count
        places, place = numbered([place for place, _ in fills])
        self._kinds, kind = numbered([kind for _, kind in fills])
        counts = np.zeros((len(places), len(self._kinds)))
        np.add.at(counts, (place, kind), weights)
        steps = np.sqrt(counts)
        walk = _shares(steps) @ (_shares(steps.T) @ _shares(steps))
        self._atoms, self._atom = numbered(list(map(general, self._kinds)))
        versatility = np.count_nonzero(counts, axis=0)
        versatile = _shares((walk @ (self._atom[:, None] == self._atom) > 0) * versatility)
        novelty = _NOVELTY * np.sqrt(np.count_nonzero(counts, axis=1, keepdims=True))
        shares = _shares(counts + novelty * ((1 - _ANYWHERE) * walk + _ANYWHERE * versatile)).round(9)
        self._shares = dict(zip(places, shares, strict=True))
        self._numbers = {each: number for number, each in enumerate(self._kinds)}
        self.choices = dict(zip(places, map(self._choices, shares, counts > 0), strict=True))

    def _choices(self, shares: Doubles, is_seen: Flags) -> list[KindChoice]:
        """Those of one place."""
        possible, found = np.flatnonzero(shares), []
        for atom in dict.fromkeys(self._atom[possible].tolist()):
            kinds = possible[self._atom[possible] == atom]
            own, seen = shares[kinds], is_seen[kinds]
            is_rest = (own < _FAVOURED * own.min()) | ((own < _LISTED) & ~seen)
            for kind, share in zip(kinds[~is_rest].tolist(), own[~is_rest].tolist(), strict=True):
                found.append(KindChoice(self._kinds[kind], share, share))
            is_loose = not seen[is_rest].any() and len(own) > _FEW_KINDS
            chance = fmean(own[is_rest].tolist()) * (_LOOSE if is_loose else 1)
            found.append(KindChoice(self._atoms[atom], chance, chance * len(own), is_loose))
        return found

    def share_of_kind(self, head: Head) -> float:
        """P(head | its kind)."""
        return min(self.heads[head] / max(self._of_kind[self.kinds.by_head[head]], 1), 1)

    def chance(self, place: ArgumentPlace, head: Head) -> float:
        shares, kind = self._shares.get(place), self._numbers.get(self.kinds.by_head[head])
        return 0.0 if shares is None or kind is None else float(shares[kind]) * self.share_of_kind(head)
