"""A lemma's paradigm, the order of a model's affixes, and each morpheme's allomorphs."""

from collections.abc import Sequence
from itertools import groupby

from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.learners.model import MorphemeSummary, ParadigmCell
from ccglab_bridge.views.blocks import left_out

_NO_TAG = "(none)"


def first_rows(cells: Sequence[ParadigmCell], limit: int | None) -> list[ParadigmCell]:
    rows = set(list(dict.fromkeys(cell.row for cell in cells))[:limit])
    return [cell for cell in cells if cell.row in rows]


def paradigm_table(title: str, cells: Sequence[ParadigmCell], limit: int | None) -> Table:
    shown = first_rows(cells, limit)
    columns = sorted(dict.fromkeys(cell.column for cell in shown), key=lambda column: not column)
    forms = {(cell.row, cell.column): cell.form for cell in shown}
    rows = [
        (row, *(forms.get((row, column)) for column in columns))
        for row in dict.fromkeys(row for row, _ in forms)
    ]
    return Table(("", *columns), rows, title, left_out(len({cell.row for cell in cells}), limit))


def affix_order_table(morphemes: Sequence[MorphemeSummary], limit: int | None) -> Table:
    """One row for each slot, with its commonest morphemes."""
    rows = []
    for (word_class, slot), group in groupby(morphemes, lambda each: (each.word_class, each.slot)):
        ranked = sorted(group, key=lambda each: -_words(each))
        listed = [
            f"{each.function or _NO_TAG}\u00a0{_affix(each, each.allomorphs[0].form)}"
            for each in ranked[:limit]
        ]
        more = [f"and {len(ranked) - len(listed)} more"] * (len(listed) < len(ranked))
        rows.append((word_class, slot, sum(map(_words, ranked)), ", ".join(listed + more)))
    note = "Slots count outward from the stem; p marks a prefix. --allomorphs shows every spelling."
    return Table(("Class", "Slot", "Words", "Morphemes"), rows, "Order of the affixes", note)


def conditions_table(morphemes: Sequence[MorphemeSummary], limit: int | None) -> Table:
    """One row for each of a morpheme's `limit` commonest allomorphs."""
    rows = [
        (
            each.word_class,
            each.function or _NO_TAG,
            _affix(each, own.form),
            own.words,
            own.condition,
            "-".join(own.example),
        )
        for each in morphemes
        for own in each.allomorphs[:limit]
    ]
    note = left_out(sum(len(each.allomorphs) for each in morphemes), len(rows))
    return Table(("Class", "Function", "Form", "Words", "Where", "Example"), rows, note=note)


def _words(morpheme: MorphemeSummary) -> int:
    return sum(each.words for each in morpheme.allomorphs)


def _affix(morpheme: MorphemeSummary, form: str) -> str:
    return f"{form}-" if morpheme.slot.startswith("p") else f"-{form}"
