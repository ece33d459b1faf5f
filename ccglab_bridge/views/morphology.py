"""A lemma's paradigm, the order of a model's affixes, and each morpheme's allomorphs."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.learners.model import MorphemeSummary, ParadigmCell
from ccglab_bridge.views.blocks import left_out


def first_rows(cells: Sequence[ParadigmCell], limit: int | None) -> list[ParadigmCell]:
    rows = set(list(dict.fromkeys(cell.row for cell in cells))[:limit])
    return [cell for cell in cells if cell.row in rows]


def paradigm_table(title: str, cells: Sequence[ParadigmCell], limit: int | None) -> Table:
    shown = first_rows(cells, limit)
    forms = {(cell.row, cell.column): cell.form for cell in shown}
    # The fullest row shows the order of the columns.
    sizes = Counter(cell.row for cell in shown)
    by_fullness = sorted(shown, key=lambda cell: (bool(cell.column), -sizes[cell.row]))
    columns = dict.fromkeys(cell.column for cell in by_fullness)
    rows = [(row, *(forms.get((row, column)) for column in columns)) for row in sizes]
    header = ("", *(column or "Form" for column in columns))
    return Table(header, rows, title, left_out(len({cell.row for cell in cells}), limit))


def paradigm_tables(title: str, cells: Sequence[ParadigmCell], limit: int | None) -> list[Table]:
    """Forms with none of the columns' tags, such as participles, stand apart unless most rows have one."""
    inflected = {cell.row for cell in cells if cell.column}
    bare = {cell.row for cell in cells if not cell.column}
    in_grid = inflected if 2 * len(inflected & bare) > len(inflected) else set()
    grid = [cell for cell in cells if cell.column or cell.row in in_grid]
    others = [cell for cell in cells if not cell.column and cell.row not in in_grid]
    parts = (grid, title), (others, "Other forms" if grid else title)
    return [paradigm_table(heading, part, limit) for part, heading in parts if part]


def affix_order_table(morphemes: Sequence[MorphemeSummary], limit: int | None) -> Table:
    """One row for each slot, with its commonest morphemes."""
    rows = []
    for (word_class, slot), group in groupby(morphemes, lambda each: (each.word_class, each.slot)):
        ranked = sorted(group, key=lambda each: -_words(each))
        words, ranked = sum(map(_words, ranked)), [each for each in ranked if not _is_variant(each, ranked)]
        listed = [f"{each.function}\u00a0{_affix(each, each.allomorphs[0].form)}" for each in ranked[:limit]]
        more = [f"and {len(ranked) - len(listed)} more"] * (len(listed) < len(ranked))
        rows.append((word_class, slot, words, ", ".join(listed + more)))
    note = "Slots run outward from the stem, suffixes first. --allomorphs shows every spelling."
    return Table(("Class", "Slot", "Words", "Morphemes"), rows, "Order of the affixes", note)


def conditions_table(morphemes: Sequence[MorphemeSummary], limit: int | None) -> Table:
    """One row for each of a morpheme's `limit` commonest allomorphs."""
    rows = [
        (
            each.word_class,
            each.function,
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


def _is_variant(morpheme: MorphemeSummary, rivals: Sequence[MorphemeSummary]) -> bool:
    """Whether it is only a rival with a silent tag added, as `SG+PSS1S -im` is beside `PSS1S -im`."""
    tags, form = set(morpheme.function.split("+")), morpheme.allomorphs[0].form
    return any(
        set(rival.function.split("+")) < tags and form in [own.form for own in rival.allomorphs]
        for rival in rivals
    )


def _words(morpheme: MorphemeSummary) -> int:
    return sum(each.words for each in morpheme.allomorphs)


def _affix(morpheme: MorphemeSummary, form: str) -> str:
    form = form.replace(" ", "_")
    return f"{form}-" if morpheme.slot.endswith("-") else f"-{form}"
