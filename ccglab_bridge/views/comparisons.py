"""How two grammars, models or runs differ."""

from ccglab_bridge.evaluation.compare import Comparison
from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.views.abbreviate import abridged_item
from ccglab_bridge.views.blocks import Block, left_out
from ccglab_bridge.views.lexicons import ITEM_COLUMNS, entries_table, item_cells, item_json
from ccglab_bridge.wording import counted


def _overview(comparison: Comparison) -> Table:
    correlation, answers = comparison.rank_correlation, comparison.answers
    rows: list[tuple[Cell, Cell]] = [
        ("Entries in both", len(comparison.matches)),
        ("Only in A", len(comparison.only_a)),
        ("Only in B", len(comparison.only_b)),
        ("Weights that differ", sum(bool(match.difference) for match in comparison.matches)),
        ("Largest weight difference", f"{comparison.largest_difference:.4g}"),
        ("Rank correlation (Spearman)", "undefined" if correlation is None else correlation),
    ]
    if answers:
        rows += [
            ("Test words" + ", judged by tags" * isinstance(answers[0].gold, str), len(answers)),
            ("Right in A", comparison.right[0]),
            ("Right in B", comparison.right[1]),
            ("On which they disagree", len(comparison.disagreements)),
        ]
    return Table(("Measure", "Value"), rows, digits=4)


def _ladder(comparison: Comparison) -> Table:
    rows = [
        (
            name,
            len(rung.only_a) + len(rung.only_b),
            f"{rung.largest_difference:.4g}",
            len(rung.disagreements),
            *rung.right,
            f"{rung.p_value:.3g}",
        )
        for name, rung in comparison.rungs.items()
    ]
    columns = ("Rung", "Entries in one only", "Largest weight difference", "Answers that differ")
    note = "p is McNemar's paired test; above 0.05, the gap may be chance. RUN/rungs/NAME is one rung."
    return Table((*columns, "Right in A", "Right in B", "p"), rows, "Each rung of the ladder", note)


def comparison_blocks(comparison: Comparison, limit: int | None = 10) -> list[Block]:
    blocks: list[Block] = [_overview(comparison)]
    for side, items in (("A", comparison.only_a), ("B", comparison.only_b)):
        if items:
            blocks.append(entries_table(list(map(abridged_item, items)), f"Only in {side}", limit))
    if moved := [match for match in comparison.matches if match.difference]:
        rows = [
            (*item_cells(abridged_item(m.a)), m.a.weight, m.b.weight, f"{m.difference:+.3g}")
            for m in moved[:limit]
        ]
        columns = (*ITEM_COLUMNS, "A", "B", "B - A")
        blocks.append(
            Table(columns, rows, "Largest weight differences", left_out(len(moved), limit), digits=3)
        )
    if disputed := comparison.disagreements:
        answers = [
            (
                each.word,
                each.a or "none",
                each.b or "none",
                {each.a: "A", each.b: "B"}.get(each.gold, "neither"),
            )
            for each in disputed[:limit]
        ]
        title = "Test words on which they disagree"
        blocks.append(Table(("Word", "A", "B", "Right"), answers, title, left_out(len(disputed), limit)))
        blocks.append(f"McNemar's paired test of the two accuracies gives p = {comparison.p_value:.3g}.")
    return blocks + [_ladder(comparison)] * bool(comparison.rungs)


def disagreement(comparison: Comparison, tolerance: float) -> str:
    """Why the two do not agree within `tolerance`."""
    for name, rung in comparison.rungs.items():
        if not rung.agrees_within(tolerance):
            return f"{name}: {disagreement(rung, tolerance)}"
    if unmatched := len(comparison.only_a) + len(comparison.only_b):
        return f"they differ: {counted(unmatched, 'entry is', 'entries are')} in one only"
    return f"weights differ by {comparison.largest_difference:.4g}, and the tolerance is {tolerance:g}"


def comparison_table(comparison: Comparison, limit: int | None = None) -> Table:
    """Every entry of either side; a weight is blank on the side that lacks the entry."""
    rows: list[tuple[Cell, ...]] = [
        *((*item_cells(m.a), m.a.weight, m.b.weight, m.difference) for m in comparison.matches),
        *((*item_cells(item), item.weight, None, None) for item in comparison.only_a),
        *((*item_cells(item), None, item.weight, None) for item in comparison.only_b),
    ]
    return Table((*ITEM_COLUMNS, "A", "B", "Difference"), rows[:limit], digits=3)


def comparison_json(comparison: Comparison, limit: int | None = None) -> dict[str, object]:
    moved = [match for match in comparison.matches if match.difference]
    return {
        "shared": len(comparison.matches),
        "largest_difference": comparison.largest_difference,
        "rank_correlation": comparison.rank_correlation,
        "test_words": len(comparison.answers),
        "right": comparison.right,
        "p_value": comparison.p_value,
        "rungs": {name: comparison_json(rung, limit) for name, rung in comparison.rungs.items()},
        "only_a": [item_json(item) for item in comparison.only_a[:limit]],
        "only_b": [item_json(item) for item in comparison.only_b[:limit]],
        "differences": [
            {"a": item_json(match.a), "b": item_json(match.b), "difference": match.difference}
            for match in moved[:limit]
        ],
        "disagreements": [
            {
                "word": each.word,
                "right": str(each.gold),
                "a": each.a and str(each.a),
                "b": each.b and str(each.b),
            }
            for each in comparison.disagreements[:limit]
        ],
    }
