"""Ranking logical forms to the last bit as CCGlab does, ties included."""

from collections.abc import Iterator

import numpy as np

from ccglab_bridge.ccg.ccglab_order.expansion import DEPTH_BITS, Expansion, Indices
from ccglab_bridge.ccg.ccglab_order.singles import shortest
from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.chart.forest import Packed
from ccglab_bridge.ccg.chart.inside import InsideScores
from ccglab_bridge.ccg.chart.lf_forest import FIXED, FormTemplate

_NO_SLOT = -1


def spell_out(expansion: Expansion, templates: list[FormTemplate], items: Indices) -> Iterator[Indices]:
    """Each derivation's logical form: an array of outlines, then one of constants for each slot."""
    nodes, roots = expansion.roots(items)
    numbers = {node: index for index, node in enumerate(nodes)}
    outlines = np.zeros(len(nodes), dtype=np.intp)
    slots = np.full((len(nodes), max(len(each.slots) for each in templates), 2), (FIXED, _NO_SLOT))
    for template in templates:
        outlines[numbers[template.root]] = template.outline
        if template.slots:
            slots[numbers[template.root], : len(template.slots)] = template.slots
    yield outlines.take(roots)
    constants = np.array([each for lexeme in expansion.lexemes for each in lexeme.constants] + [_NO_SLOT])
    firsts = np.cumsum([0] + [len(lexeme.constants) for lexeme in expansion.lexemes])
    rows = expansion.leaves(items)
    first_constants, row_starts = (
        firsts.take(rows >> DEPTH_BITS, mode="clip").ravel(),
        np.arange(len(rows)) * rows.shape[1],
    )
    for tokens, indices in slots.transpose(1, 2, 0):
        token, index = tokens.take(roots), indices.take(roots)
        chosen = constants.take(first_constants.take(row_starts + token) + index, mode="clip")
        yield np.where(token == FIXED, index, chosen)


def _number_forms(columns: Iterator[Indices]) -> tuple[Indices, int]:
    """A small number for each distinct row of `columns`, and a bound on those numbers."""
    forms, bound = np.zeros(1, dtype=np.intp), 1
    for column in columns:
        present = np.bincount(column + 1) > 0
        if (kinds := int(present.sum())) > 1 or len(forms) == 1:
            forms, bound = forms * kinds + (present.cumsum() - 1).take(column + 1), bound * kinds
        if bound > 4 * len(column):
            distinct, forms = np.unique(forms, return_inverse=True)
            bound = len(distinct)
    return forms, bound


def rank_as_ccglab(
    chart: Chart, packed: Packed, templates: list[FormTemplate], by_category: bool
) -> tuple[float, Iterator[tuple[float, list[InsideScores]]]]:
    """The log of the sum of exp(score), and each form's total with its sums (by category), best first."""
    expansion = Expansion([packed], chart.unary)
    items = expansion.results
    scores = expansion.score.take(items)
    forms, bound = _number_forms(spell_out(expansion, templates, items))
    totals = np.zeros(bound, dtype=np.float32)
    np.add.at(totals, forms, scores)
    first = np.full(bound, -1)
    first[forms[::-1]] = np.arange(len(forms))[::-1]
    present = np.flatnonzero(first >= 0)
    ranking = present[np.lexsort((first[present], totals[present]))[::-1]]

    def log_mass(some: Indices | slice) -> float:
        doubles = scores[some].astype(np.float64)
        return float(doubles.max() + np.log(np.exp(doubles - doubles.max()).sum()))

    def sums(members: Indices) -> InsideScores:
        best = members[::-1][scores[members][::-1].argmax()]
        total = float(scores[members].sum(dtype=np.float64))
        return InsideScores(
            len(members), total, log_mass(members), shortest(scores[best]), expansion.tree(items[best])
        )

    def best_first() -> Iterator[tuple[float, list[InsideScores]]]:
        by_form = None
        for place, form in enumerate(ranking):
            # Sorting only pays when many forms are asked for.
            if place == 8:
                by_form, ends = (
                    forms.argsort(kind="stable"),
                    np.r_[0, np.bincount(forms, minlength=bound).cumsum()],
                )
            members = (
                np.flatnonzero(forms == form) if by_form is None else by_form[ends[form] : ends[form + 1]]
            )
            groups: dict[object, list[int]] = {None: members.tolist()}
            if by_category:
                nodes, roots = expansion.roots(items[members])
                categories = {root: chart.category(nodes[root]) for root in set(roots.tolist())}
                if len(set(categories.values())) > 1:
                    groups = {}
                    for member, root in zip(members.tolist(), roots.tolist(), strict=True):
                        groups.setdefault(categories[root], []).append(member)
            yield shortest(totals[form]), [sums(np.array(group)) for group in groups.values()]

    return log_mass(slice(None)), best_first()
