"""Ranking as CCGlab does by listing a few derivations, for which the arrays of `ranking` do not pay."""

from collections.abc import Hashable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

from ccglab_bridge.ccg.ccglab_order.singles import leaf_score, part_score, shortest, single, wide_unary_score
from ccglab_bridge.ccg.chart.backtrace import category_of
from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.chart.forest import Column, Lexeme, Node, Packed, Tree
from ccglab_bridge.ccg.chart.inside import InsideScores, log_sum_exp
from ccglab_bridge.ccg.chart.term_store import TermId

Place: TypeAlias = tuple[Any, ...]
"""It sorts derivations in the order of CCGlab's chart, which `expansion` describes."""


def leaf_place(column: Column, lexeme: Lexeme) -> Place:
    return 0, -column.lexemes.index(lexeme)


def step_place(node: Node, rule: int, left: Node, first: Place, second: Place | None) -> Place:
    return node.stage, left.end, first, second, rule


class _Listed(NamedTuple):
    place: Place
    tree: Tree
    term: TermId
    score: float
    weight: float
    heavier: float = 0.0
    """The greater of its children's weights."""


def _derivations(chart: Chart, packed: Packed) -> list[_Listed]:
    """The whole derivations, in CCGlab's order."""
    length = packed.forest.length
    listed: dict[Node, list[_Listed]] = {}

    def leaf(node: Node, lexeme: Lexeme) -> _Listed:
        place, weight = leaf_place(packed.columns[node.column], lexeme), single(lexeme.weight)
        return _Listed(place, lexeme, chart.lf(lexeme), single(leaf_score(weight, length)), weight)

    def unary(node: Node, rule: int, left: Node, child: _Listed) -> _Listed:
        width = node.end - node.start
        score = weight = single(child.weight + single(chart.unary[rule].weight))
        if width > 1:
            score = wide_unary_score(weight, child.weight, child.heavier, width, single)
        place, tree = step_place(node, rule, left, child.place, None), (node, rule, child.tree, None)
        term = chart.step(rule, child.term)
        return _Listed(place, tree, term, score, score if width == length else weight, child.weight)

    def binary(node: Node, rule: int, left: Node, first: _Listed, second: _Listed) -> _Listed:
        if node.end - node.start == length:
            score = weight = single(first.score + second.score)
        else:
            weight = single(first.weight + second.weight)
            score = part_score(weight, first.score, second.score, single)
        place, tree = (
            step_place(node, rule, left, first.place, second.place),
            (node, rule, first.tree, second.tree),
        )
        term = chart.combine_terms(rule, first.term, second.term)
        return _Listed(place, tree, term, score, weight, max(first.weight, second.weight))

    for node in packed.forest.nodes:
        own = listed[node] = [] if node.edges else [leaf(node, lexeme) for lexeme in packed.lexemes(node)]
        for rule, left, right in node.edges:
            for first in listed[left]:
                if right is None:
                    own.append(unary(node, rule, left, first))
                else:
                    own += [binary(node, rule, left, first, second) for second in listed[right]]
    return sorted([each for root in packed.forest.roots for each in listed[root]], key=attrgetter("place"))


def _sums(members: list[_Listed]) -> InsideScores:
    scores, best = [each.score for each in members], max(reversed(members), key=attrgetter("score"))
    return InsideScores(len(members), sum(scores), log_sum_exp(scores), shortest(best.score), best.tree)


def rank_one_by_one(
    chart: Chart, packed: Packed, by_category: bool
) -> tuple[float, Iterator[tuple[float, list[InsideScores]]]]:
    """As `ranking.rank_as_ccglab`."""
    derivations = _derivations(chart, packed)
    totals: dict[TermId, float] = {}
    forms: dict[TermId, dict[Hashable, list[_Listed]]] = {}
    for each in derivations:
        totals[each.term] = single(totals.get(each.term, 0.0) + each.score)
        category = category_of(chart, each.tree).key if by_category else None
        forms.setdefault(each.term, {}).setdefault(category, []).append(each)
    # Of equal totals, the form that CCGlab met last comes first.
    best_first = (
        (shortest(totals[term]), list(map(_sums, forms[term].values())))
        for term in sorted(totals, key=totals.__getitem__)[::-1]
    )
    return log_sum_exp([each.score for each in derivations]), best_first
