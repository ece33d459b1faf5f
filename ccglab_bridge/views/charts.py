"""An input's chart, a constituent to a row."""

from collections.abc import Sequence

from ccglab_bridge.ccg.listing import ChartRow
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.views.latex import category_lines, latex_escape, lf_lines
from ccglab_bridge.views.tables import table_text

_TITLE = "Chart; + marks what a whole derivation uses"
_COLUMNS = ("", "Span", "Words", "Constituent", "Ways")
_PIECE_WIDTH = 12
"""A LaTeX paragraph breaks its lines between pieces of about this many characters."""


def _span(row: ChartRow) -> str:
    return f"{row.start}-{row.end}"


def chart_text(rows: Sequence[ChartRow], width: int | None) -> str:
    def constituent(row: ChartRow) -> str:
        lfs = [*map(lf_text, row.lfs), *["..."] * row.has_more_lfs]
        return f"{row.category} : {' | '.join(lfs)}" if lfs else str(row.category)

    cells = [("+" * row.used, _span(row), row.text, constituent(row), row.derivations) for row in rows]
    return table_text(Table(_COLUMNS, cells, _TITLE), width)


def chart_latex(rows: Sequence[ChartRow]) -> str:
    """A `longtable` whose cells wrap, so that it is never scaled down."""

    def line(row: ChartRow) -> str:
        def breakable(pieces: list[str]) -> str:
            return r"\allowbreak".join(f"${piece}$" for piece in pieces)

        lfs = [*(breakable(lf_lines(lf, _PIECE_WIDTH)) for lf in row.lfs), *[r"\dots"] * row.has_more_lfs]
        sign = (
            breakable(category_lines(row.category, _PIECE_WIDTH)) + " : " * bool(lfs) + r" $\mid$ ".join(lfs)
        )
        wrapping = (rf"\raggedright {cell}" for cell in (latex_escape(row.text), sign))
        return " & ".join(["+" * row.used, _span(row), *wrapping, f"{row.derivations:,}"]) + r" \\"

    return "\n".join(
        [
            rf"\textbf{{{_TITLE}}}\par\nopagebreak",
            r"{\small\begin{longtable}{@{}llp{.22\linewidth}p{.5\linewidth}r@{}}",
            rf"\hline {' & '.join(_COLUMNS)} \\ \hline\endhead",
            *map(line, rows),
            r"\hline\end{longtable}}",
        ]
    )


def chart_json(row: ChartRow) -> dict[str, object]:
    lfs = {"lfs": list(map(str, row.lfs)), "more_lfs": row.has_more_lfs} if row.lfs else {}
    place = {"start": row.start, "end": row.end, "text": row.text}
    return {**place, "category": str(row.category), "derivations": row.derivations, "used": row.used, **lfs}
