"""The best logical forms of a forest, by best-first search over their constants.

Templates with one outline can yield the same logical form, so they are searched together: slot by
slot, each choice of constant narrows every template's entries. A state's bound is never below the
score of any form that it can still become, so finished states leave the queue best first.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, TypeAlias

from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.chart.forest import Lexeme, Packed
from ccglab_bridge.ccg.chart.inside import Inside, leaf_factors, log_sum_exp
from ccglab_bridge.ccg.chart.lf_forest import FIXED, FormTemplate

_STEPS_PER_MEANING = 200_000


class Choice:
    """The entries still open at one token. Those alike in every `visible` slot yield one form."""

    __slots__ = ("_splits", "fewest", "lexemes", "log_mass", "mean", "most", "options", "visible")

    def __init__(self, lexemes: Sequence[Lexeme], visible: tuple[int, ...]) -> None:
        self.lexemes = lexemes
        self.visible = visible
        alike: dict[tuple[int, ...], list[float]] = {}
        for lexeme in lexemes:
            alike.setdefault(tuple([lexeme.constants[slot] for slot in visible]), []).append(lexeme.weight)
        self.options = len(alike)
        sizes = [len(weights) for weights in alike.values()]
        self.most, self.fewest = max(sizes), min(sizes)
        self.mean = max([sum(weights) / len(weights) for weights in alike.values()])
        self.log_mass = max(map(log_sum_exp, alike.values()))
        self._splits: dict[int, dict[int, Choice]] = {}

    def split(self, slot: int) -> dict[int, "Choice"]:
        choices = self._splits.get(slot)
        if choices is None:
            groups: dict[int, list[Lexeme]] = {}
            for lexeme in self.lexemes:
                groups.setdefault(lexeme.constants[slot], []).append(lexeme)
            choices = self._splits[slot] = {
                constant: Choice(group, self.visible) if len(groups) > 1 else self
                for constant, group in groups.items()
            }
        return choices


class _Terms(NamedTuple):
    """How a template's score follows from its leaves' weights."""

    template: FormTemplate
    factors: Sequence[int]
    base: float
    """What it scores with every entry at weight 0."""
    visible: list[tuple[int, ...]]


Member: TypeAlias = tuple[_Terms, tuple[Choice, ...]]


class Found(NamedTuple):
    score: float
    members: list[tuple[FormTemplate, tuple[Choice, ...]]]


def _prepare(
    chart: Chart, packed: Packed, templates: list[FormTemplate], by_category: bool
) -> list[list[_Terms]]:
    """The templates, grouped by outline."""
    forest, additive = packed.forest, chart.scoring.estimator == "ccglab"
    factors = leaf_factors(forest.nodes)
    weightless = [replace(packed.lexemes(forest.leaves[0])[0], weight=0.0)]
    summer = Inside(chart, lambda leaf: weightless)
    groups: dict[object, list[_Terms]] = {}
    for template in templates:
        derivations, sums = factors[template.root]
        base = 0.0 if additive else math.log(derivations)
        if forest.has_unary:
            unary_only = summer.over([template.root])
            base = unary_only.total if additive else unary_only.log_mass
        visible: list[tuple[int, ...]] = [()] * len(template.leaves)
        for token, slot in sorted(set(template.slots)):
            if token != FIXED:
                visible[token] += (slot,)
        key = template.outline, chart.category(template.root) if by_category else None
        groups.setdefault(key, []).append(_Terms(template, sums, base, visible))
    return list(groups.values())


def _log_mass_bound(members: list[Member]) -> float:
    return log_sum_exp(
        [terms.base + sum([choice.log_mass for choice in choices]) for terms, choices in members]
    )


def _total_bound(members: list[Member], finished: bool) -> float:
    bounds = []
    for terms, choices in members:
        score, most, fewest = terms.base, 1, 1
        for factor, choice in zip(terms.factors, choices, strict=True):
            score += factor * choice.mean
            most *= choice.most
            fewest *= choice.fewest
        bounds.append(score * (most if score > 0 else fewest))
    if finished:
        return sum(bounds)
    # A template with a negative total may yet drop out, but one must stay.
    return sum([bound for bound in bounds if bound > 0]) or max(bounds)


def _branches(members: list[Member], index: int) -> list[list[Member]]:
    """The members that survive each choice of constant for slot `index`."""
    branches: dict[int, list[Member]] = {}
    for member in members:
        terms, choices = member
        token, slot = terms.template.slots[index]
        if token == FIXED:
            branches.setdefault(slot, []).append(member)
            continue
        for constant, choice in choices[token].split(slot).items():
            same = choice is choices[token]
            narrowed = member if same else (terms, (*choices[:token], choice, *choices[token + 1 :]))
            branches.setdefault(constant, []).append(narrowed)
    return list(branches.values())


def _openings(
    chart: Chart, packed: Packed, templates: list[FormTemplate], by_category: bool
) -> list[list[Member]]:
    """Each group of templates, with every entry still open."""
    key = "search", by_category
    if key not in packed.forest.derived:
        packed.forest.derived[key] = _prepare(chart, packed, templates, by_category)

    def opening(token: int, terms: _Terms) -> Choice:
        leaf = terms.template.leaves[token]
        column, key = packed.columns[leaf.column], (leaf.label, terms.visible[token])
        choice: Choice | None = column.derived.get(key)
        if choice is None:
            choice = column.derived[key] = Choice(column.classes[key[0]], key[1])
        return choice

    return [
        [(terms, tuple([opening(token, terms) for token in range(len(terms.visible))])) for terms in group]
        for group in packed.forest.derived[key]
    ]


def fewest_forms(chart: Chart, packed: Packed, templates: list[FormTemplate]) -> int:
    """A lower bound on the number of logical forms."""
    groups = _openings(chart, packed, templates, False)
    return sum(max(math.prod(each.options for each in choices) for _, choices in group) for group in groups)


def best_first(
    chart: Chart, packed: Packed, templates: list[FormTemplate], by_category: bool
) -> Iterator[Found | None]:
    """Every logical form (or category and form), best first; `None`, and no more, if the budget runs out."""
    additive, order = chart.scoring.estimator == "ccglab", count()
    queue: list[tuple[float, int, int, float, list[Member]]] = []

    def push(members: list[Member], filled: int) -> None:
        finished = filled == len(members[0][0].template.slots)
        bound = _total_bound(members, finished) if additive else _log_mass_bound(members)
        # Rounding makes equal bounds equal, so that a tie is followed down instead of across.
        heapq.heappush(queue, (-float(f"{bound:.11e}"), -filled, next(order), bound, members))

    for members in _openings(chart, packed, templates, by_category):
        push(members, 0)
    steps = 0
    while queue:
        _, unfilled, _, score, members = heapq.heappop(queue)
        filled, slots = -unfilled, len(members[0][0].template.slots)
        if filled == slots:
            steps = 0
            yield Found(score, [(terms.template, choices) for terms, choices in members])
            continue
        branches = [members]
        if len(members) == 1 and all(choice.options == 1 for choice in members[0][1]):
            filled = slots
        while len(branches) == 1 and filled < slots:
            branches = _branches(branches[0], filled)
            filled += 1
        for branch in branches:
            steps += len(branch)
            push(branch, filled)
        if steps > _STEPS_PER_MEANING:
            yield None
            return
