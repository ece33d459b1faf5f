"""Training the proposals on the chart by the `likelihood` estimator, and pruning them.

A weight is its first value plus the sum of its features' weights, w = w0 + F x. L-BFGS maximises the
conditional log-likelihood of the pairs' meanings less an L2 penalty on x. An item that falls below its
least weight is pruned, unless a pair's best derivation has it.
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
from ccglab_bridge.ccg.chart.inside import Inside
from ccglab_bridge.ccg.chart.lf_forest import with_lf
from ccglab_bridge.ccg.grammar import Grammar, Item, Pair, Scoring
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.engines.python.likelihood import Likelihood
from ccglab_bridge.engines.supervision import Example
from ccglab_bridge.errors import LimitError
from ccglab_bridge.learners.sentences.counting import Doubles
from ccglab_bridge.learners.sentences.proposals import Proposal

_L2 = 0.2
_STEPS = 15
_SURE = 0.6
"""Above a half, since the items in reserve take some of the probability."""


class Trained(NamedTuple):
    items: list[Item]
    """The proposals that were kept, in their order."""
    doubtful: set[Pair]
    """The pairs whose meaning may not be ranked first."""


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
        self.likelihood = Likelihood(self._parser.chart, self.examples, self.items)
        self._features = _feature_matrix(proposals)

    def _add(self, pair: Pair, goal: Category | None) -> None:
        try:
            full = self._parser.pack(pair.words, goal)
            gold = with_lf(self._parser.chart, full, pair.lf)
        except LimitError:
            return
        if gold.forest.roots:
            self.examples.append(Example(pair, full, gold))

    def maximise(self) -> list[float]:
        """The trained weights, which the chart then has too."""
        first = np.array([item.weight for item in self.items])

        def loss(moved: Doubles) -> tuple[float, Doubles]:
            value, gradient = self.likelihood(first + self._features @ moved)
            return _L2 / 2 * float((moved * moved).sum()) - value, _L2 * moved - self._features.T @ gradient

        with progress.task("Maximising the likelihood") as advance:
            moved = minimize(
                loss,
                np.zeros(self._features.shape[1]),
                jac=True,
                method="L-BFGS-B",
                options={"maxiter": _STEPS},
                callback=lambda _: advance(1),
            ).x
        weights: list[float] = (first + self._features @ moved).round(2).tolist()
        columns = {column for example in self.examples for column in example.full.columns}
        for lexeme in [*self._parser.chart.unary, *(each for column in columns for each in column.lexemes)]:
            lexeme.weight = weights[lexeme.item.key]
        return weights

    def best(self, packed: Packed) -> Tree:
        return Inside(self._parser.chart, packed.lexemes).over(packed.forest.roots).best


def train_and_prune(
    proposals: Sequence[Proposal], pairs: Sequence[Pair], scoring: Scoring, goal: Category | None
) -> Trained:
    """With a `goal`, only derivations of it compete."""
    training = _Training(proposals, pairs, scoring, goal)
    weights = training.maximise()
    used = {
        each.item.key for example in training.examples for each in lexemes_of(training.best(example.gold))
    }
    logs = zip(training.examples, training.likelihood.of_each(np.array(weights)), strict=True)
    sure = {example.pair for example, log_likelihood in logs if log_likelihood > math.log(_SURE)}
    items = [
        each.item.reweighted(weights[key])
        for key, each in enumerate(proposals)
        if key in used or weights[key] >= each.least_weight
    ]
    return Trained(items, set(pairs) - sure)
