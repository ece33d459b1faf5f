"""A table of results as a value. `views.tables` draws it, and a run's `results.json` keeps it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.display import Displayed
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.formats.notation import lf_text

Cell: TypeAlias = str | int | float | Category | Term | None


def cell_text(cell: Cell) -> str:
    return lf_text(cell) if isinstance(cell, Term) else "" if cell is None else str(cell)


@dataclass(frozen=True, slots=True)
class Table(Displayed):
    """Give numbers as numbers: they align right, and CSV keeps all their digits. `None` is blank.

    Categories and logical forms are typeset in LaTeX, and in CCGlab's notation elsewhere.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    note: str = ""
    digits: int = 2
    """Decimal places shown for floats."""

    @classmethod
    def from_json(cls, table: Mapping[str, Any]) -> "Table":
        """One of the `tables` in a run's `results.json`."""
        return cls(
            table["columns"],
            table["rows"],
            table.get("title", ""),
            table.get("note", ""),
            table.get("digits", 2),
        )

    def to_json(self, name: str) -> dict[str, Any]:
        """For `results.json`, where `name` is the table's `id`."""
        rows = [list(map(self._plain, row)) for row in self.rows]
        about = {"id": name, "title": self.title, "columns": list(self.columns)}
        return about | {"rows": rows, "note": self.note, "digits": self.digits}

    def _plain(self, cell: Cell) -> str | int | float | None:
        if isinstance(cell, float):
            return round(cell, self.digits)
        return cell if cell is None or isinstance(cell, int) else cell_text(cell)

    def shown(self) -> list[list[str]]:
        """Every cell as text."""
        return [[self._shown(cell) for cell in row] for row in self.rows]

    def _shown(self, cell: Cell) -> str:
        if isinstance(cell, int | float):
            return f"{cell:,}" if isinstance(cell, int) else f"{cell:z,.{self.digits}f}"
        return cell_text(cell)

    def alignments(self) -> list[str]:
        """`>` for each column that holds a number, `<` for the others."""
        return [
            ">" if any(isinstance(row[column], int | float) for row in self.rows) else "<"
            for column in range(len(self.columns))
        ]
