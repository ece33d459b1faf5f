"""Inside and outside sums over the spans of many sentences at once.

A value is a matrix, whose cell (i, j) is the weight of covering tokens i to j (exclusive). To put two
values side by side is then to multiply them (Valiant 1975), and a forest is a circuit of sums and products.
A token may also be passed over, at a weight of 1: it is covered with the one before it, if there is any.
"""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from ccglab_bridge.learners.arrays import Indices, stretches
from ccglab_bridge.learners.sentences.counting import Doubles

Product: TypeAlias = tuple[int, int]
_Adder: TypeAlias = "csr_array[np.float64]"

NOTHING = 0
"""The value that covers no token."""
BARRED = -1
"""In place of a weight, for a token that a leaf cannot take."""
_MOST_CELLS = 70_000
"""Of one circuit, so that its arrays stay in the processor's cache."""


class Takes(Enum):
    """A leaf has a weight for each token, or a single one if it takes none."""

    NO_TOKEN = auto()
    ONE_TOKEN = auto()
    ANY_TOKENS = auto()


class _Leaves(NamedTuple):
    values: Indices
    weights: Indices
    from_flows: _Adder


class _Level(NamedTuple):
    """The gates of one depth."""

    gates: Indices
    factors: Indices
    """Of their products: a row of left ones, and a row of right ones."""
    flows: slice
    """Where what flows back to `factors` stands among all flows."""
    gate_of_product: Indices
    from_products: _Adder
    from_flows: _Adder


def _adder(rows: Indices, sizes: Indices, among: int) -> _Adder:
    """What adds up `rows` of so many, taking `sizes` of them for each sum."""
    return csr_array((np.ones(len(rows)), rows, np.append(0, sizes.cumsum())), shape=(len(sizes), among))


def _added(adder: _Adder, matrices: Doubles) -> Doubles:
    size = matrices.shape[1]
    return np.asarray(adder @ matrices.reshape(-1, size * size)).reshape(-1, size, size)


class _Layout:
    """A circuit in arrays. Each factor of each product gets a flow from above, and so does each root."""

    def __init__(self, values: int, levels: list[list[tuple[int, int, int]]], roots: list[int]) -> None:
        tables = [np.array(products, dtype=np.intp).T for products in levels]
        targets = np.concatenate([np.array(roots, dtype=np.intp), *(table[1:].ravel() for table in tables)])
        self.flows, self._by_target = len(targets), targets.argsort(kind="stable")
        self._sizes = np.bincount(targets, minlength=values)
        self._starts = self._sizes.cumsum() - self._sizes
        self.levels: list[_Level] = []
        end = len(roots)
        for table in tables:
            gates, gate_of_product, sizes = np.unique(table[0], return_inverse=True, return_counts=True)
            flows, factors = slice(end, end := end + table[1:].size), table[1:].copy()
            from_products = _adder(np.arange(table.shape[1]), sizes, table.shape[1])
            self.levels.append(
                _Level(gates, factors, flows, gate_of_product, from_products, self.into(gates))
            )

    def into(self, values: Indices) -> _Adder:
        """What adds up the flows of each of `values`."""
        sizes = self._sizes[values]
        return _adder(self._by_target[stretches(self._starts[values], sizes)[1]], sizes, self.flows)


def _runs(weights: Doubles, later: Doubles) -> Doubles:
    """For each row of `weights`, the matrix of runs that take their first token and any of the others."""
    any_before = np.ones((len(weights), weights.shape[1] + 1))
    np.cumprod(1 + weights, axis=1, out=any_before[:, 1:])
    return (weights / any_before[:, 1:])[:, :, None] * later * any_before[:, None, :]


class Circuit:
    """The forests of sentences of at most `length` tokens. It is built first, and counted afterwards."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._depths = [0]
        self._products: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
        self._leaves: dict[Takes, dict[int, list[int]]] = {each: {} for each in Takes}
        self._roots: list[tuple[int, int, float]] = []

    def leaf(self, takes: Takes, weights: list[int]) -> int:
        """`weights` are places in the array of all weights."""
        self._leaves[takes][len(self._depths)] = weights + [BARRED] * (self._length - len(weights))
        self._depths.append(0)
        return len(self._depths) - 1

    def gate(self, products: Sequence[Product]) -> int:
        """The sum of `products`."""
        if len(products) == 1 and NOTHING in products[0]:
            return sum(products[0])
        gate, depths = len(self._depths), self._depths
        depths.append(1 + max([depths[factor] for product in products for factor in product]))
        self._products[depths[-1]] += [(gate, left, right) for left, right in products]
        return gate

    def add_sentence(self, root: int, tokens: int, count: float) -> None:
        self._roots.append((root, tokens, count))

    @cached_property
    def _layout(self) -> _Layout:
        levels = [self._products[depth] for depth in sorted(self._products)]
        return _Layout(len(self._depths), levels, [root for root, _, _ in self._roots])

    @cached_property
    def _leaf_arrays(self) -> list[_Leaves]:
        found = []
        for each in self._leaves.values():
            values, weights = np.array([*each], np.intp), np.array([*each.values()], np.intp)
            found.append(_Leaves(values, weights.reshape(-1, self._length), self._layout.into(values)))
        return found

    @property
    def is_full(self) -> bool:
        """Whether to start another, so that memory does not grow with the sentences."""
        return len(self._depths) * (self._length + 1) ** 2 > _MOST_CELLS

    def add_counts(self, weights: Doubles, counts: Doubles) -> None:
        """Add how often each of `weights` is expected to be used. The one at `BARRED` must be 0."""
        (silent, single, run), size = self._leaf_arrays, self._length + 1
        later, values = np.triu(np.ones((self._length, size)), 1), len(self._depths)
        # One block, which the allocator keeps for the next circuit; several it would return to the system.
        block = np.zeros((values + self._layout.flows, size, size))
        inside, flows = block[:values], block[values:]
        scales, odds = weights[silent.weights[:, 0]], weights[run.weights]
        singles, runs = weights[single.weights][:, :, None] * later, _runs(odds, later)
        inside[single.values, :-1], inside[run.values, :-1] = singles, runs
        diagonals = inside.reshape(values, -1)[:, :: size + 1]
        diagonals[NOTHING], diagonals[run.values], diagonals[silent.values] = 1, 1, scales[:, None]
        for level in self._layout.levels:
            left, right = inside.take(level.factors, axis=0)
            inside[level.gates] = _added(level.from_products, left @ right)
        self._flow_back(inside, flows)

        def outside(leaves: _Leaves) -> Doubles:
            return _added(leaves.from_flows, flows).transpose(0, 2, 1)

        counts[silent.weights[:, 0]] += scales * outside(silent).trace(axis1=1, axis2=2)
        counts[single.weights] += np.einsum("nij,nij->ni", singles, outside(single)[:, :-1])
        # A token is taken by the runs that start at it, and perhaps by those that go round it.
        runs *= outside(run)[:, :-1]
        around = np.einsum("nij,ij->ni", later[:, :-1].T @ runs, later)
        counts[run.weights] += runs @ np.ones(size) + around * odds / (1 + odds)

    def _flow_back(self, inside: Doubles, flows: Doubles) -> None:
        """A value's flows add up to its outside sums. They are transposed, so that `inside` need not be."""
        for flow, (root, tokens, count) in enumerate(self._roots):
            if total := inside[root, :, tokens].sum():
                flows[flow, tokens] = count / total
        for level in reversed(self._layout.levels):
            above = _added(level.from_flows, flows).take(level.gate_of_product, axis=0)
            left, right = inside.take(level.factors, axis=0)
            to_left, to_right = flows[level.flows].reshape(2, *above.shape)
            np.matmul(right, above, out=to_left)
            np.matmul(above, left, out=to_right)
