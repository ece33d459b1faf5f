"""A run's tables and plots, each with the files that it exports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.evaluation.browsing import Grid, allomorphs, heaviest_first, morpheme_grid, weight_changes
from ccglab_bridge.evaluation.records import accuracy_by_suffixes, boundary_cosines, confusion_grid
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.experiments.runs import RESULTS
from ccglab_bridge.experiments.saved import Saved, expecting_run_data
from ccglab_bridge.views import plots
from ccglab_bridge.views.lexicons import entries_table
from ccglab_bridge.views.tables import table_csv, table_latex

CONFUSION = "confusion matrix"
_ALLOMORPHS = 7


@dataclass(frozen=True, slots=True)
class Exhibit:
    """A table, or a plot with the table of its numbers."""

    name: str
    table: Table
    svg: str = ""
    on_page: Literal["plot", "plot and table", "grid"] = "plot"
    """A grid is drawn as a table whose cells can be clicked; its plot is there to download."""

    def files(self) -> dict[str, str]:
        stem = re.sub(r"[^a-z0-9]+", "-", self.name.lower()).strip("-")
        drawn = {f"{stem}.svg": self.svg} if self.svg else {f"{stem}.tex": table_latex(self.table) + "\n"}
        return {**drawn, f"{stem}.csv": table_csv(self.table)}


def result_tables(run: Saved) -> list[Exhibit]:
    """The thesis's tables beside ours. A run prints its main table last; a page wants it first."""
    with expecting_run_data(run.path / RESULTS):
        return [
            Exhibit(f"table {each['id']}", Table.from_json(each))
            for each in reversed(run.results.get("tables", ()))
        ]


def allomorph_table(run: Saved) -> Exhibit:
    changes = weight_changes(run.grammar, run.untrained)

    def shown(entry: Entry) -> str:
        return f"{entry.form.text}\u00a0({entry.weight:z.2f}{', untrained' * (changes.get(entry.key) == 0)})"

    rows = [
        (function, len(group), ", ".join(map(shown, group[:_ALLOMORPHS])))
        for function, group in allomorphs(run.grammar.entries).items()
    ]
    note = "An untrained entry still has the weight that it started with: no word gave evidence for it."
    columns = ("Function", "Forms", "Heaviest forms, with their weights")
    return Exhibit(
        "allomorphs", Table(columns, rows, note=note * any("untrained)" in row[-1] for row in rows))
    )


def _grid_table(grid: Grid, corner: str, title: str, note: str) -> Table:
    rows = [(label, *values) for label, values in zip(grid.rows, grid.values, strict=True)]
    return Table((corner, *grid.columns), rows, title, note)


def _accuracy(run: Saved) -> Iterator[Exhibit]:
    if bands := accuracy_by_suffixes(run.test_words):
        table = Table(
            ("Suffixes", "Test words", "Ranked first", "In the best three"),
            [(band.suffixes, band.words, band.first, band.in_best_three) for band in bands],
            "Accuracy by number of suffixes",
            "A word has one suffix for each function in its right meaning.",
        )
        yield Exhibit("accuracy by suffixes", table, plots.accuracy_bars(bands), "plot and table")


def _cosines(run: Saved) -> Iterator[Exhibit]:
    boundaries = boundary_cosines(run.train_words)
    cosines = [cosine for cosine in boundaries if cosine is not None]
    if cosines and "threshold" in run.results:
        note = (
            f"Each distinct candidate boundary of the training words. Another "
            f"{len(boundaries) - len(cosines):,} fail because the word on one side has no vector."
        )
        table = Table(
            ("Cosine",), [(cosine,) for cosine in sorted(cosines)], "Cosines and the threshold", note
        )
        yield Exhibit("cosines", table, plots.cosine_histogram(cosines, run.results["threshold"]))


def _curves(run: Saved) -> Iterator[Exhibit]:
    for curve in run.results.get("curves", ()):
        series, labels = curve["series"], (curve["x_label"], curve["y_label"])
        rows = [(name, x, y) for name, points in series.items() for x, y in points]
        table = Table(("Series", *labels), rows, curve["title"], curve.get("note", ""))
        yield Exhibit(f"curve {curve['id']}", table, plots.line_plot(series, *labels))


def _heat_map(run: Saved) -> Iterator[Exhibit]:
    if (grid := morpheme_grid(run.grammar.entries)).rows:
        note = "The heaviest forms of each function, each with its heaviest weight. Empty means no entry."
        yield Exhibit(
            "heat map",
            _grid_table(grid, "Morpheme", "Morphemes by function", note),
            plots.heat_map(grid),
            "grid",
        )


def _confusion(run: Saved) -> Iterator[Exhibit]:
    if len((grid := confusion_grid(run.test_words)).rows) > 1:
        note = (
            "Right functions down, and those of each test word's best meaning across. "
            "Those on both sides pair off first, and the rest "
            "from the root outwards; one left over counts against (none)."
        )
        table = _grid_table(grid, "Right function", "Confusion matrix", note)
        yield Exhibit(CONFUSION, table, plots.confusion_matrix(grid), "grid")


def figures(run: Saved) -> list[Exhibit]:
    """Every plot for which the run holds the numbers."""
    with expecting_run_data(run.path / RESULTS):
        return [each for draw in (_heat_map, _confusion, _accuracy, _cosines, _curves) for each in draw(run)]


def export_files(run: Saved) -> dict[str, str]:
    """Text by file name."""
    lexicon = Exhibit("lexicon", entries_table(heaviest_first(run.grammar.entries)))
    exhibits = (*result_tables(run), allomorph_table(run), lexicon, *figures(run))
    return {name: text for exhibit in exhibits for name, text in exhibit.files().items()}
