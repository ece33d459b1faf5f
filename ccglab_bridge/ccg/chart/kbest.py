"""A forest's derivations, heaviest first and only as they are asked for.

This is Huang and Chiang's (2005) lazy k-best algorithm. A derivation's weight is the sum of its items'.
Of the derivations that build the same value, only the heaviest counts: so where the value is the logical
form, `ev ler de` with two bracketings of one meaning gives that meaning once.
"""

import heapq
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.chart.forest import Lexeme, Node, Packed, Tree
from ccglab_bridge.ccg.chart.term_store import TermId

V = TypeVar("V", bound=Hashable)


class Weighted(NamedTuple, Generic[V]):
    weight: float
    value: V


class KBest(Generic[V]):
    """`leaf` and `step` build the value of a derivation from those of its parts."""

    def __init__(
        self,
        chart: Chart,
        packed: Packed,
        leaf: Callable[[Lexeme], V],
        step: Callable[[Node, int, V, V | None], V],
    ) -> None:
        self._unary = chart.unary
        self._step = step
        self._found: dict[Node, list[Weighted[V]]] = {}
        self._seen: dict[Node, set[V]] = {}
        self._queues: dict[Node, list[tuple[float, int, int, int]]] = {}
        best: dict[Node, float] = {}
        for node in packed.forest.nodes:
            self._found[node] = []
            queue = self._queues[node] = [
                (-best[left] - (best[right] if right else chart.unary[rule].weight), index, 0, 0)
                for index, (rule, left, right) in enumerate(node.edges)
            ]
            heapq.heapify(queue)
            if not queue:
                lexemes = sorted(packed.lexemes(node), key=lambda lexeme: -lexeme.weight)
                self._found[node] = [Weighted(lexeme.weight, leaf(lexeme)) for lexeme in lexemes]
            best[node] = -queue[0][0] if queue else self._found[node][0].weight

    def _parts(self, node: Node, edge: int, first: int, second: int) -> tuple[float, V, V | None] | None:
        rule, left, right = node.edges[edge]
        if right is None:
            one = None if second else self._nth(left, first)
            return (one.weight + self._unary[rule].weight, one.value, None) if one else None
        other = self._nth(right, second)
        one = other and self._nth(left, first)
        return (one.weight + other.weight, one.value, other.value) if one and other else None

    def _nth(self, node: Node, rank: int) -> Weighted[V] | None:
        """What comes `rank`-th (from 0) at `node`."""
        found, queue = self._found[node], self._queues[node]
        while len(found) <= rank and queue:
            bound, edge, first, second = heapq.heappop(queue)
            if (parts := self._parts(node, edge, first, second)) is None:
                continue
            weight, left, right = parts
            # A successor waits under its predecessor's weight, and is only worked out when it comes up.
            if weight < -bound - 1e-9:
                heapq.heappush(queue, (-weight, edge, first, second))
                continue
            heapq.heappush(queue, (-weight, edge, first, second + 1))
            if second == 0:
                heapq.heappush(queue, (-weight, edge, first + 1, 0))
            rule, _, _ = node.edges[edge]
            value, seen = self._step(node, rule, left, right), self._seen.setdefault(node, set())
            if value not in seen:
                seen.add(value)
                found.append(Weighted(weight, value))
        return found[rank] if rank < len(found) else None

    def over(self, roots: Sequence[Node]) -> Iterator[Weighted[V]]:
        """Each distinct value under any of `roots`."""

        def under(root: Node) -> Iterator[Weighted[V]]:
            rank = 0
            while found := self._nth(root, rank):
                yield found
                rank += 1

        seen: set[V] = set()
        for each in heapq.merge(*map(under, roots), key=lambda each: -each.weight):
            if each.value not in seen:
                seen.add(each.value)
                yield each


def by_lf(chart: Chart, packed: Packed) -> KBest[TermId]:
    """Values are logical forms, with the chart's constants as labels."""
    return KBest(chart, packed, chart.lf, lambda _, rule, left, right: chart.step(rule, left, right))


def likely_lfs(chart: Chart, packed: Packed, how_many: int) -> Iterator[TermId]:
    """The forms of the heaviest derivations, for when the search for the best cannot finish."""
    return (each.value for each in islice(by_lf(chart, packed).over(packed.forest.roots), how_many))


def heaviest_trees(chart: Chart, packed: Packed) -> Iterator[Tree]:
    trees = KBest[Tree](chart, packed, lambda lexeme: lexeme, lambda *step: step)
    return (each.value for each in trees.over(packed.forest.roots))
