"""AdaGrad on the network's log likelihood, one decision at a time, with dropout.

Each vector has one step size. Rare features are dropped as rare words are by Kiperwasser and Goldberg (2016),
so that the common ones must explain a form too: otherwise `jarruttaa` would be learned by heart, and teach
nothing about `tt`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, inf, sqrt
from typing import NamedTuple

from ccglab_bridge.jit import Int32, Single, Span, Vector, add_multiple, compilable, dot, erase, key
from ccglab_bridge.learners.lattice.inflect.network import Alternative
from ccglab_bridge.learners.lattice.inflect.scoring import Answered
from ccglab_bridge.learners.lattice.inflect.tables import NONE

_NEGLIGIBLE = 0.003
"""An error so small is not worth a step."""
_WARM_UP = 0.1
"""The share of the training over which the rate rises. At once, the first steps would silence many units."""


class Input(NamedTuple):
    """A feature in a bag."""

    row: Int32
    units: Int32
    """How many of the hidden units hear it."""
    scale: Single
    dropout: Single
    dropout_as_new: Single
    """Where a lemma is shown as new."""


class Emphasis(NamedTuple):
    weight: Single
    as_new: bool


@compilable
@dataclass(slots=True)
class Descent:
    examples: Sequence[Answered]
    emphases: Sequence[Emphasis]
    alternatives: Sequence[Alternative]
    bags: Sequence[Span]
    inputs: Sequence[Input]
    draws: Sequence[Single]
    """Random numbers below 1, as many as a power of two. Each decision reads on from a place of its own."""
    masks: Vector
    """Likewise, what dropout multiplies the units by; `units` more."""
    vectors: Vector
    """Those of the features and of the labels, row after row."""
    squares: Vector
    """By row: AdaGrad's sum."""
    errors: Vector
    """By row: a label's part in the error of the decision at hand."""
    hidden: Vector
    slope: Vector
    """Of the loss, at the hidden layer."""
    learning_rate: float
    total: int
    """How many decisions the whole training takes."""
    heard: list[Input] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)
    misses: list[float] = field(default_factory=list)

    def learn(self, examples: Sequence[int], done: int) -> tuple[Sequence[float]]:
        """Take `examples`, after `done` others. Gives the probability that each one's wrong options had."""
        self.misses.clear()
        for at, number in enumerate(examples):
            (decision, answer), (weight, as_new) = self.examples[number], self.emphases[number]
            place, share = key("draw", done + at) & len(self.draws) - 1, (done + at + 1) / self.total
            self.heard.clear()
            for bag in (decision.tags, decision.around, decision.lemma, decision.precedents):
                if bag != NONE:
                    self._hear(self._inputs_of(bag), as_new, place + 64 * bag)
            options = self.alternatives[decision.alternatives.start : decision.alternatives.end]
            mask = self.masks[place : place + len(self.hidden)]
            self._forward(options, mask)
            self.misses.append(1 - self.chances[answer])
            if weight * self.misses[-1] > _NEGLIGIBLE:
                self.chances[answer] -= 1
                rate = self.learning_rate * min(1.0, share / _WARM_UP, 2 * (1 - share))
                self._correct_labels(options, weight, rate)
                self._correct_features(mask, rate)
        return (self.misses[:],)

    def _inputs_of(self, bag: int) -> Sequence[Input]:
        return self.inputs[self.bags[bag].start : self.bags[bag].end]

    def _vector_of(self, feature: Input) -> Vector:
        start = feature.row * len(self.hidden)
        return self.vectors[start : start + feature.units]

    def _hear(self, features: Sequence[Input], as_new: bool, place: int) -> None:
        for at, feature in enumerate(features):
            dropout = feature.dropout_as_new if as_new else feature.dropout
            if self.draws[place + at & len(self.draws) - 1] >= dropout:
                self.heard.append(feature)

    def _forward(self, options: Sequence[Alternative], mask: Vector) -> None:
        """Leave each option's probability in `chances`."""
        hidden, top, total = self.hidden, -inf, 0.0
        erase(hidden)
        for feature in self.heard:
            add_multiple(hidden, self._vector_of(feature), feature.scale)
        for unit in range(len(hidden)):
            hidden[unit] *= mask[unit] * (hidden[unit] > 0)
        self.chances.clear()
        for _, labels, score in options:
            for label in self._inputs_of(labels):
                score += dot(self._vector_of(label), hidden)
            self.chances.append(score)
            top = max(top, score)
        for at, score in enumerate(self.chances):
            self.chances[at] = exp(score - top)
            total += self.chances[at]
        for at in range(len(options)):
            self.chances[at] /= total

    def _correct_labels(self, options: Sequence[Alternative], weight: float, rate: float) -> None:
        """`chances` are now the errors. A label that several options have takes one step, for their sum."""
        for at, option in enumerate(options):
            for label in self._inputs_of(option.labels):
                self.errors[label.row] += weight * self.chances[at]
        square = dot(self.hidden, self.hidden)
        erase(self.slope)
        for option in options:
            for label in self._inputs_of(option.labels):
                error, self.errors[label.row] = self.errors[label.row], 0
                if abs(error) > _NEGLIGIBLE:
                    add_multiple(self.slope, self._vector_of(label), error)
                    self._step(label, self.hidden, error, square, rate)

    def _correct_features(self, mask: Vector, rate: float) -> None:
        slope, units, square = self.slope, 0, 0.0
        for unit in range(len(slope)):
            slope[unit] *= mask[unit] * (self.hidden[unit] > 0)
        for feature in self.heard:
            if feature.units != units:
                units, square = feature.units, dot(slope[: feature.units], slope)
            self._step(feature, slope, feature.scale, square, rate)

    def _step(self, feature: Input, direction: Vector, factor: float, square: float, rate: float) -> None:
        """The gradient is `factor` times `direction`, whose length is the root of `square`."""
        self.squares[feature.row] += factor * factor * square / len(direction)
        size = rate * factor / sqrt(self.squares[feature.row])
        add_multiple(self._vector_of(feature), direction[: feature.units], -size)
