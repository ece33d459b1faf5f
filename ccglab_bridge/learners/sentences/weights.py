"""Training the proposals on the chart by the `likelihood` estimator, and pruning them.

A weight is its first value plus the sum of its features' weights, w = w0 + F x. L-BFGS maximises the
conditional log-likelihood of the pairs' meanings less an L2 penalty on x. A lexeme or a template is then
pruned if it is in no pair's best derivation and training has raised none of its entries. The rest are
trained again.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from ccglab_bridge import progress
from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.chart.forest import Lexeme, Packed, Tree
from ccglab_bridge.ccg.chart.inside import Inside, InsideScores
from ccglab_bridge.ccg.chart.lf_forest import with_lf
from ccglab_bridge.ccg.grammar import Grammar, Item, Pair, Scoring
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.engines.python.likelihood import Likelihood
from ccglab_bridge.engines.supervision import Example
from ccglab_bridge.errors import LimitError
from ccglab_bridge.learners.sentences.alignment import Doubles
from ccglab_bridge.learners.sentences.proposals import Proposal

_L2 = 0.1
_STEPS = 25
_RAISED = 0.1
_PRUNED = -100.0


class Trained(NamedTuple):
    items: list[Item]
    """The proposals that were kept, in their order."""
    doubtful: set[Pair]
    """The pairs whose meaning has no more than half the probability."""


def lexemes_of(tree: "Tree | None") -> Iterator[Lexeme]:
    if isinstance(tree, Lexeme):
        yield tree
    elif tree:
        _, _, left, right = tree
        yield from lexemes_of(left)
        yield from lexemes_of(right)


def _feature_matrix(proposals: Sequence[Proposal]) -> "csr_array[np.float64]":
    numbers: dict[Hashable, int] = {}
    columns = [numbers.setdefault(feature, len(numbers)) for each in proposals for feature in each.features]
    starts = np.cumsum([0, *(len(each.features) for each in proposals)])
    return csr_array((np.ones(len(columns)), np.array(columns), starts), shape=(len(proposals), len(numbers)))


class _Training:
    def __init__(
        self, proposals: Sequence[Proposal], pairs: Sequence[Pair], scoring: Scoring, goal: Category | None
    ) -> None:
        self.items = [replace(each.item, key=key) for key, each in enumerate(proposals)]
        active = [item for item, each in zip(self.items, proposals, strict=True) if not each.is_reserve]
        self._parser = Parser(Grammar(tuple(active), scoring))
        self.examples: list[Example] = []
        with progress.task("Parsing the pairs", len(pairs)) as advance:
            for pair in pairs:
                self._add(pair, goal)
                advance(1)
        self._likelihood = Likelihood(self._parser.chart, self.examples, self.items)
        self._features = _feature_matrix(proposals)
        self._moved = np.zeros(self._features.shape[1])

    def _add(self, pair: Pair, goal: Category | None) -> None:
        try:
            full = self._parser.pack(pair.words, goal)
            gold = with_lf(self._parser.chart, full, pair.lf)
        except LimitError:
            return
        if gold.forest.roots:
            self.examples.append(Example(pair, full, gold))

    def maximise(self, first: Doubles) -> list[float]:
        """The trained weights, which the chart then has too."""

        def loss(moved: Doubles) -> tuple[float, Doubles]:
            value, gradient = self._likelihood(first + self._features @ moved)
            return _L2 / 2 * float((moved * moved).sum()) - value, _L2 * moved - self._features.T @ gradient

        with progress.task("Maximising the likelihood") as advance:
            self._moved = minimize(
                loss,
                self._moved,
                jac=True,
                method="L-BFGS-B",
                options={"maxiter": _STEPS},
                callback=lambda _: advance(1),
            ).x
        weights: list[float] = (first + self._features @ self._moved).round(2).tolist()
        columns = {column for example in self.examples for column in example.full.columns}
        for lexeme in [*self._parser.chart.unary, *(each for column in columns for each in column.lexemes)]:
            lexeme.weight = weights[lexeme.item.key]
        return weights

    def sums(self, packed: Packed) -> InsideScores:
        return Inside(self._parser.chart, packed.lexemes).over(packed.forest.roots)


def train_and_prune(
    proposals: Sequence[Proposal], pairs: Sequence[Pair], scoring: Scoring, goal: Category | None
) -> Trained:
    """With a `goal`, only derivations of it compete."""
    training = _Training(proposals, pairs, scoring, goal)
    first = np.array([item.weight for item in training.items])
    weights = training.maximise(first)
    used = {
        each.item.key
        for example in training.examples
        for each in lexemes_of(training.sums(example.gold).best)
    }
    useful = [
        each for key, each in enumerate(proposals) if key in used or weights[key] > first[key] + _RAISED
    ]
    needed = {part for each in useful for part in each.parts}
    kept = [needed.issuperset(each.parts) for each in proposals]
    weights = training.maximise(np.where(kept, first, _PRUNED))
    sure = {
        each.pair
        for each in training.examples
        if training.sums(each.gold).log_mass - training.sums(each.full).log_mass > math.log(0.5)
    }
    items = [
        each.item.reweighted(weight)
        for each, weight, keep in zip(proposals, weights, kept, strict=True)
        if keep
    ]
    return Trained(items, set(pairs) - sure)
