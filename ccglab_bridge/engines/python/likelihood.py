"""Maximum conditional likelihood (Üstün's equation 3.4) with the exact gradient, by L-BFGS.

All forests are flattened into one circuit in log space, in which equal parts are stored once. A gate
is the log-sum-exp of its edges, and an edge is the sum of two earlier values.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge import progress
from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.chart.forest import Column, Forest, Label, Lexeme, Node, Packed
from ccglab_bridge.ccg.grammar import Item
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.supervision import Example, Supervision

Doubles: TypeAlias = NDArray[np.float64]
_Gate: TypeAlias = tuple[int, ...]
"""The two values of each edge, end to end."""


class _Level(NamedTuple):
    """The gates of one depth. Their edges stand end to end, `sizes` to each gate."""

    gates: NDArray[np.intp]
    sizes: NDArray[np.intp]
    starts: NDArray[np.intp]
    left: NDArray[np.intp]
    right: NDArray[np.intp]

    @classmethod
    def of(cls, gates: dict[_Gate, int]) -> "_Level":
        sizes = np.fromiter(map(len, gates), np.intp) // 2
        left, right = np.fromiter(chain.from_iterable(gates), np.intp).reshape(-1, 2).T.copy()
        return cls(np.array(list(gates.values())), sizes, sizes.cumsum() - sizes, left, right)


class Likelihood:
    """The log-likelihood of the reachable `examples`, as a function of the weights of `items`."""

    def __init__(self, chart: Chart, examples: Sequence[Example], items: Sequence[Item]) -> None:
        self._place = {item.key: place for place, item in enumerate(items)}
        # Values: the weights, then the constants 0 and 1 (a guessed entry's weight), then the gates.
        self._zero, self._inputs = len(items), len(items) + 2
        self._unary = list(map(self._weight, chart.unary))
        self._gates: dict[_Gate, int] = {}
        self._depths = [0] * self._inputs
        self._bags: dict[Column, dict[Label, int]] = {}
        self._forests: dict[tuple[Forest, tuple[int, ...]], int] = {}
        outputs: Counter[int] = Counter()
        self._examples = [
            (self._terms(each.gold), self._terms(each.full)) for each in examples if each.gold.forest.roots
        ]
        for gold, full in self._examples:
            outputs.update(gold)
            outputs.subtract(full)
        self._outputs = np.zeros(len(self._depths))
        self._outputs[list(outputs)] = list(outputs.values())
        by_depth: dict[int, dict[_Gate, int]] = {}
        for gate, value in self._gates.items():
            by_depth.setdefault(self._depths[value], {})[gate] = value
        self._levels = [_Level.of(by_depth[depth]) for depth in sorted(by_depth)]

    def _gate(self, parts: _Gate) -> int:
        if len(parts) == 2 and self._zero in parts:
            return sum(parts) - self._zero
        depths = self._depths
        value = self._gates.setdefault(parts, len(depths))
        if value == len(depths):
            depths.append(1 + max(itemgetter(*parts)(depths)))
        return value

    def _any_of(self, values: Iterable[int]) -> int:
        return self._gate(tuple([part for value in values for part in (value, self._zero)]))

    def _weight(self, lexeme: Lexeme) -> int:
        return self._place.get(lexeme.item.key, self._zero + 1)

    def _terms(self, packed: Packed) -> list[int]:
        """The values whose sum is the log mass of `packed`."""
        forest, terms, bags = packed.forest, [], []
        for leaf in forest.leaves:
            column = packed.columns[leaf.column]
            if column not in self._bags:
                self._bags[column] = {
                    label: self._any_of(map(self._weight, lexemes))
                    for label, lexemes in column.classes.items()
                }
            bags.append(self._bags[column][leaf.label])
            # A token's only class is in every derivation, so it factors out, and more inputs share the rest.
            if len(column.shape) == 1 and not forest.rival_cuts:
                terms.append(bags[-1])
                bags[-1] = self._zero
        key = forest, tuple(bags)
        if key not in self._forests:
            values: dict[Node, int] = dict(zip(forest.leaves, bags, strict=True))
            for node in forest.nodes[len(bags) :]:
                parts = []
                for rule, left, right in node.edges:
                    parts.append(values[left])
                    parts.append(values[right] if right else self._unary[rule])
                values[node] = self._gate(tuple(parts))
            self._forests[key] = self._any_of([values[root] for root in forest.roots])
        return [*terms, self._forests[key]]

    def _values(self, weights: Doubles) -> tuple[Doubles, list[tuple[Doubles, Doubles]]]:
        """With each level's edges, scaled, and their totals."""
        values = np.zeros(len(self._outputs))
        values[: self._zero], values[self._zero + 1] = weights, 1.0
        shares = []
        for gates, sizes, starts, left, right in self._levels:
            edges = values[left] + values[right]
            top = np.maximum.reduceat(edges, starts)
            edges = np.exp(edges - top.repeat(sizes))
            totals = np.add.reduceat(edges, starts)
            values[gates] = top + np.log(totals)
            shares.append((edges, totals))
        return values, shares

    def of_each(self, weights: Doubles) -> list[float]:
        """The log-likelihood of each reachable example."""
        values, _ = self._values(weights)
        return [float(values[gold].sum() - values[full].sum()) for gold, full in self._examples]

    def __call__(self, weights: Doubles) -> tuple[float, Doubles]:
        """The log-likelihood and its gradient."""
        values, shares = self._values(weights)
        gradient = self._outputs.copy()
        for level in reversed(self._levels):
            edges, totals = shares.pop()
            flow = edges * (gradient.take(level.gates) / totals).repeat(level.sizes)
            np.add.at(gradient, level.left, flow)
            np.add.at(gradient, level.right, flow)
        return float((self._outputs * values).sum()), gradient[: self._zero]


def pair_gradient(chart: Chart, example: Example) -> dict[int, float]:
    """One pair's gradient at the stored weights, by key."""
    lexemes = [*chart.unary, *(lexeme for column in example.full.columns for lexeme in column.lexemes)]
    items = {lexeme.item.key: lexeme.item for lexeme in lexemes if lexeme.item.key >= 0}
    weights = np.array([item.weight for item in items.values()])
    _, gradient = Likelihood(chart, [example], list(items.values()))(weights)
    return dict(zip(items, gradient.tolist(), strict=True))


def maximise(
    supervision: Supervision,
    stored: Sequence[float],
    settings: Settings,
    after_step: Callable[[int, list[float], float], None] | None = None,
) -> list[float]:
    """The L2 penalty is on the distance from the stored weights, so entries that no pair uses keep theirs."""
    from scipy.optimize import minimize

    likelihood = Likelihood(supervision.chart, supervision.examples, supervision.parser.grammar.items)
    start = np.array(stored, dtype=np.float64)

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        value, gradient = likelihood(weights)
        moved = weights - start
        return settings.l2 / 2 * float((moved * moved).sum()) - value, settings.l2 * moved - gradient

    if not settings.steps:
        return list(stored)
    with progress.task("Maximising the likelihood") as advance:
        steps = count(1)

        def report(weights: Doubles) -> None:
            if after_step:
                after_step(next(steps), weights.tolist(), likelihood(weights)[0])
            advance(1)

        result = minimize(
            loss,
            start,
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": settings.steps},
            callback=lambda weights: report(weights),
        )
    # Further digits are noise, and would differ from one machine to the next.
    return [
        weight if weight == old else round(weight, 6)
        for weight, old in zip(result.x.tolist(), stored, strict=True)
    ]
