"""Likely logical forms for when the search cannot finish: those of the heaviest derivations.

This is Huang and Chiang's (2005) lazy k-best algorithm, keeping one derivation for each form.
"""

import heapq
from collections.abc import Iterator

from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.chart.forest import Lexeme, Node, Packed
from ccglab_bridge.ccg.chart.term_store import TermId


class _Ranker:
    def __init__(self, chart: Chart, packed: Packed) -> None:
        self._chart = chart
        self._found: dict[Node, list[tuple[float, TermId]]] = {}
        self._queues: dict[Node, list[tuple[float, int, int, int]]] = {}
        self._best: dict[Node, float] = {}
        for node in packed.forest.nodes:
            self._found[node] = []
            queue = self._queues[node] = [
                (-self._best[left] - (self._best[right] if right else chart.unary[rule].weight), index, 0, 0)
                for index, (rule, left, right) in enumerate(node.edges)
            ]
            heapq.heapify(queue)
            if not queue:
                self._found[node] = sorted(map(self._scored, packed.lexemes(node)), key=lambda each: -each[0])
            self._best[node] = -queue[0][0] if queue else self._found[node][0][0]

    def _scored(self, lexeme: Lexeme) -> tuple[float, TermId]:
        return lexeme.weight, self._chart.lf(lexeme)

    def _parts(self, node: Node, edge: int, first: int, second: int) -> tuple[float, TermId, TermId] | None:
        rule, left, right = node.edges[edge]
        other = (
            self.nth(right, second) if right else None if second else self._scored(self._chart.unary[rule])
        )
        one = other and self.nth(left, first)
        return (one[0] + other[0], one[1], other[1]) if one and other else None

    def nth(self, node: Node, rank: int) -> tuple[float, TermId] | None:
        """The weight and form that come `rank`-th (from 0) at `node`."""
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
            rule, _, binary = node.edges[edge]
            term = self._chart.step(rule, left, right if binary else None)
            if all(term != other for _, other in found):
                found.append((weight, term))
        return found[rank] if rank < len(found) else None


def likely_lfs(chart: Chart, packed: Packed, how_many: int) -> Iterator[TermId]:
    """Up to `how_many` distinct forms, with the chart's constants as labels."""
    ranker = _Ranker(chart, packed)
    queue = [
        (-first[0], index, 0, first[1])
        for index, root in enumerate(packed.forest.roots)
        if (first := ranker.nth(root, 0))
    ]
    heapq.heapify(queue)
    found: set[TermId] = set()
    while queue and len(found) < how_many:
        _, index, rank, term = heapq.heappop(queue)
        if term not in found:
            found.add(term)
            yield term
        if following := ranker.nth(packed.forest.roots[index], rank + 1):
            heapq.heappush(queue, (-following[0], index, rank + 1, following[1]))
