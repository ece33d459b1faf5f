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

from ccglab_bridge.learners.arrays import Indices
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


class _Level(NamedTuple):
    """The products of the gates of one depth."""

    gate: Indices
    left: Indices
    right: Indices
    gates: Indices
    into_gates: _Adder
    factors: Indices
    into_factors: _Adder


def _adder(targets: Indices) -> tuple[Indices, _Adder]:
    """The different `targets`, and what adds up the rows that have the same one."""
    different, sizes = np.unique(targets, return_counts=True)
    starts = np.concatenate([[0], sizes.cumsum()])
    return different, csr_array((np.ones(len(targets)), targets.argsort(kind="stable"), starts))


def _added(adder: _Adder, matrices: Doubles) -> Doubles:
    return np.asarray(adder @ matrices.reshape(len(matrices), -1)).reshape(-1, *matrices.shape[1:])


def _level(products: Sequence[tuple[int, int, int]]) -> _Level:
    gate, left, right = np.array(products, dtype=np.intp).T
    return _Level(gate, left, right, *_adder(gate), *_adder(np.concatenate([left, right])))


def _runs(weights: Doubles) -> Doubles:
    """For each row of `weights`, the matrix of runs that take their first token and any of the others."""
    size = weights.shape[1] + 1
    runs = np.tile(np.eye(size), (len(weights), 1, 1))
    for last in range(size - 1):
        runs[:, :last, last + 1] = runs[:, :last, last] * (1 + weights[:, last, None])
        runs[:, last, last + 1] = weights[:, last]
    return runs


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
    def _levels(self) -> list[_Level]:
        return [_level(self._products[depth]) for depth in sorted(self._products)]

    @cached_property
    def _leaf_arrays(self) -> list[_Leaves]:
        return [
            _Leaves(np.array([*each], np.intp), np.array([*each.values()], np.intp).reshape(-1, self._length))
            for each in self._leaves.values()
        ]

    @property
    def is_full(self) -> bool:
        """Whether to start another, so that memory does not grow with the sentences."""
        return len(self._depths) * (self._length + 1) ** 2 > _MOST_CELLS

    def add_counts(self, weights: Doubles, counts: Doubles) -> None:
        """Add how often each of `weights` is expected to be used. The one at `BARRED` must be 0."""
        (silent, single, run), size = self._leaf_arrays, self._length + 1
        later = np.triu(np.ones((self._length, size)), 1)
        inside = np.zeros((len(self._depths), size, size))
        inside[NOTHING] = np.eye(size)
        inside[silent.values] = weights[silent.weights[:, :1], None] * np.eye(size)
        inside[single.values, :-1] = weights[single.weights][:, :, None] * later
        inside[run.values] = _runs(weights[run.weights])
        for level in self._levels:
            inside[level.gates] = _added(level.into_gates, inside[level.left] @ inside[level.right])
        outside = self._outside(inside)

        def used(leaves: _Leaves) -> Doubles:
            return inside[leaves.values] * outside[leaves.values]

        counts[silent.weights[:, 0]] += used(silent).sum(axis=(1, 2))
        counts[single.weights] += used(single)[:, :-1].sum(axis=2)
        # A token is taken by the runs that start at it, and perhaps by those that go round it.
        runs, odds = used(run)[:, :-1] * later, weights[run.weights]
        around = ((runs.cumsum(axis=1) - runs) * later).sum(axis=2)
        counts[run.weights] += runs.sum(axis=2) + around * odds / (1 + odds)

    def _outside(self, inside: Doubles) -> Doubles:
        outside, turned = np.zeros_like(inside), np.ascontiguousarray(inside.transpose(0, 2, 1))
        for root, tokens, count in self._roots:
            if total := inside[root, :, tokens].sum():
                outside[root, :, tokens] += count / total
        for level in reversed(self._levels):
            above = outside.take(level.gate, axis=0)
            flows = np.empty((2, *above.shape))
            np.matmul(above, turned.take(level.right, axis=0), out=flows[0])
            np.matmul(turned.take(level.left, axis=0), above, out=flows[1])
            outside[level.factors] += _added(level.into_factors, flows.reshape(-1, *above.shape[1:]))
        return outside
