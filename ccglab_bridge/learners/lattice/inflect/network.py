"""The network that takes each decision: one hidden layer between context features and label features.

    P(option | context) ∝ exp(prior + label(option) · relu(Σ scale · vector(feature)))

`label` sums the vectors of the option's own features, so the options of different decisions share what they
learn: `l_r` after a plural and `d_n` after an ablative both begin with a consonant. Features come in bags
that many decisions share, so each bag's sum is kept. Being integers, sums are exact in any order.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, inf, log
from typing import NamedTuple

from ccglab_bridge.jit import (
    NOWHERE,
    ROOMY,
    HashTable,
    Int16,
    Int32,
    Span,
    add_scaled,
    append_coarse,
    compilable,
    key,
    prefetch,
    rectified_dot,
    stored,
)
from ccglab_bridge.learners.lattice.inflect.tables import NONE

VECTOR_UNIT, SCALE_UNIT = 2048, 32
"""The integers that stand for 1.0 in a vector, and in a feature's scale."""
_DROPPED_BITS = 7
"""A bag's sum is kept in 16 bits, since reading sums from memory is much of the work."""
_SCORE_UNIT = float(VECTOR_UNIT * SCALE_UNIT >> _DROPPED_BITS) ** 2
_LOW_BITS = (1 << 62) - 1


@compilable
@dataclass(frozen=True, slots=True)
class Weights:
    rows: HashTable
    """By feature."""
    vectors: Sequence[Int16]
    units: int

    def vector(self, row: int) -> Sequence[Int16]:
        """Empty for `NONE`."""
        return self.vectors[row * self.units : (row + 1) * self.units]


class Feature(NamedTuple):
    name: int
    scale: int


class Alternative(NamedTuple):
    """An option as one decision sees it."""

    option: int
    labels: int
    prior: float


class Decision(NamedTuple):
    """Its alternatives, and four bags, any of which may be `NONE`."""

    alternatives: Span
    tags: int
    around: int
    lemma: int
    precedents: int


@compilable
@dataclass(slots=True)
class Network:
    weights: Weights
    noted: list[Feature] = field(default_factory=list)
    features: list[Feature] = field(default_factory=list, metadata=ROOMY)
    bags: list[Span] = field(default_factory=list)
    bag_numbers: dict[int, int] = field(default_factory=dict)
    sums: list[Int16] = field(default_factory=list, metadata=ROOMY)
    alternatives: list[Alternative] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    hidden: list[Int32] = field(default_factory=list)
    active: list[Int16] = field(default_factory=list)
    """`hidden` in 16 bits, which are multiplied twice as quickly."""
    scores: list[float] = field(default_factory=list)

    def is_fitted(self) -> bool:
        """Until it is, decisions are collected for training and not scored."""
        return self.weights.units > 0

    def note(self, name: int, scale: int = SCALE_UNIT) -> None:
        self.noted.append(Feature(name, scale))

    def bag(self) -> int:
        """The number of the bag of the features noted since the last one."""
        name = 0
        for feature in self.noted:
            name += (feature.name >> 16) * feature.scale
        name = key("bag", name & _LOW_BITS)
        number = self.bag_numbers.get(name, NONE)
        if number == NONE and len(self.noted):
            number = self.bag_numbers[name] = len(self.bags)
            # Only training reads a bag's features again.
            self.bags.append(NOWHERE if self.is_fitted() else stored(self.features, self.noted[:]))
            self._sum_noted()
        self.noted.clear()
        return number

    def _sum_noted(self) -> None:
        weights = self.weights
        self._zero_hidden()
        self.rows.clear()
        for feature in self.noted:
            weights.rows.expect(feature.name)
        for feature in self.noted:
            self.rows.append(weights.rows.get(feature.name, NONE))
            prefetch(weights.vector(self.rows[-1]))
        for at, row in enumerate(self.rows):
            add_scaled(self.hidden, 0, weights.vector(row), self.noted[at].scale)
        append_coarse(self.sums, self.hidden[:], _DROPPED_BITS)

    def _zero_hidden(self) -> None:
        while len(self.hidden) < self.weights.units:
            self.hidden.append(0)
        add_scaled(self.hidden, 0, self.hidden[:], -1)

    def log_probabilities(self, decision: Decision) -> Sequence[float]:
        """Of its alternatives, until the next call."""
        units, (start, end) = self.weights.units, decision.alternatives
        self.scores.clear()
        if end - start == 1:
            self.scores.append(0.0)
            return self.scores[:]
        self._zero_hidden()
        for bag in (decision.tags, decision.around, decision.lemma, decision.precedents):
            if bag != NONE:
                add_scaled(self.hidden, 0, self.sums[bag * units : (bag + 1) * units], 1)
        self.active.clear()
        append_coarse(self.active, self.hidden[:], 0)
        top, total = -inf, 0.0
        for _, labels, prior in self.alternatives[start:end]:
            product = rectified_dot(self.active[:], self.sums[labels * units : (labels + 1) * units])
            self.scores.append(prior + product / _SCORE_UNIT)
            top = max(top, self.scores[-1])
        for score in self.scores:
            total += exp(score - top)
        total = top + log(total)
        for at in range(end - start):
            self.scores[at] -= total
        return self.scores[:]
