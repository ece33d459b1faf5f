"""Inside scores: sums and maxima over a forest's derivations, in double precision, without listing them.

A leaf's weight is multiplied by a *factor*. Under `likelihood` it is always 1. Under `ccglab` it is
1 at the root and grows by one with each binary step down; at a unary rule it drops by one and then
stays. A factor that stays is carried as a negative number.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.chart.forest import Edge, Lexeme, Node, Tree


class InsideScores(NamedTuple):
    derivations: int
    total: float
    """The sum of the derivations' scores."""
    log_mass: float
    """The log of the sum of exp(score)."""
    best_score: float
    best: Tree


def log_sum_exp(values: Sequence[float]) -> float:
    if len(values) == 1:
        return values[0]
    top = max(values)
    return top + math.log(sum([math.exp(value - top) for value in values]))


def add_up(parts: Sequence[InsideScores]) -> InsideScores:
    """The sums over all of `parts`; among equal derivations the first is the best."""
    if len(parts) == 1:
        return parts[0]
    counts, totals, masses, scores, trees = zip(*parts, strict=True)
    best = max(scores)
    return InsideScores(sum(counts), sum(totals), log_sum_exp(masses), best, trees[scores.index(best)])


def _over_lexemes(lexemes: Sequence[Lexeme], times: int) -> InsideScores:
    if len(lexemes) == 1:
        score = times * lexemes[0].weight
        return InsideScores(1, score, score, score, lexemes[0])
    scores = [times * lexeme.weight for lexeme in lexemes]
    best = max(scores)
    return InsideScores(len(scores), sum(scores), log_sum_exp(scores), best, lexemes[scores.index(best)])


class Inside:
    """Adds up the derivations under nodes, given the lexemes at each leaf."""

    def __init__(self, chart: Chart, lexemes: Callable[[Node], Sequence[Lexeme]]) -> None:
        self._unary = chart.unary
        self._lexemes = lexemes
        self._root_factor = 1 if chart.scoring.estimator == "ccglab" else -1
        self._known: dict[tuple[Node, int], InsideScores] = {}

    def over(self, roots: Iterable[Node]) -> InsideScores:
        return add_up([self._node(root, self._root_factor) for root in roots])

    def _node(self, node: Node, factor: int) -> InsideScores:
        sums = self._known.get((node, factor))
        if sums is None:
            if len(node.edges) == 1:
                sums = self._edge(node, node.edges[0], factor)
            elif node.edges:
                sums = add_up([self._edge(node, edge, factor) for edge in node.edges])
            else:
                sums = _over_lexemes(self._lexemes(node), abs(factor))
            self._known[node, factor] = sums
        return sums

    def _edge(self, node: Node, edge: Edge, factor: int) -> InsideScores:
        rule, left, right = edge
        if right is None:
            factor = factor if factor < 0 else -max(factor - 1, 1)
            count, total, mass, best, tree = self._node(left, factor)
            score = -factor * self._unary[rule].weight
            return InsideScores(
                count, total + count * score, mass + score, best + score, (node, rule, tree, None)
            )
        factor += factor > 0
        count, total, mass, best, tree = self._node(left, factor)
        count2, total2, mass2, best2, tree2 = self._node(right, factor)
        return InsideScores(
            count * count2,
            total * count2 + total2 * count,
            mass + mass2,
            best + best2,
            (node, rule, tree, tree2),
        )


def leaf_factors(nodes: Iterable[Node]) -> dict[Node, tuple[int, list[int]]]:
    """For each node as a root under `ccglab`, with one entry at each leaf: its derivations, and
    for each of its tokens the sum of that leaf's factors over them."""
    found: dict[Node, tuple[int, list[int]]] = {}

    def as_child(node: Node, times: int) -> list[int]:
        count, factors = found[node]
        return [(factor + (0 if node.stage else count)) * times for factor in factors]

    for node in nodes:
        count, rows = 0, []
        for _, left, right in node.edges:
            if right is None:
                count += found[left][0]
                rows.append([found[left][0]] * len(found[left][1]))
            else:
                count += found[left][0] * found[right][0]
                rows.append(as_child(left, found[right][0]) + as_child(right, found[left][0]))
        found[node] = (count, list(map(sum, zip(*rows, strict=True)))) if rows else (1, [1])
    return found
