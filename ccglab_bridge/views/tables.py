"""A plain table as text, CSV, LaTeX and HTML. In each, a user's text stays text."""

import csv
import io
from collections.abc import Sequence
from html import escape

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.evaluation.table import Cell, Table, cell_text
from ccglab_bridge.views.latex import category_math, fitted, latex_escape, lf_math
from ccglab_bridge.views.terminal import longest_word, pad, paragraph, printable, text_width, wrapped

_GAP = "  "
_ROWS_ON_A_PAGE = 40
_FORMULA_STARTS = ("=", "+", "-", "@")


def _printable_rows(table: Table) -> list[list[str]]:
    return [list(map(printable, row)) for row in table.shown()]


def _widths(header: list[str], rows: list[list[str]], width: int | None) -> list[int]:
    """Each column's width. To fit `width`, headings wrap first, then the widest cells."""
    columns = [set(column) for column in zip(header, *rows, strict=True)]
    widths = [max(map(text_width, column)) for column in columns]
    excess = 0 if width is None else sum(widths) + len(_GAP) * (len(widths) - 1) - width
    if excess <= 0:
        return widths
    narrowest = [max(map(longest_word, column)) for column in columns]
    unwrapped = [max([least, *(text_width(row[at]) for row in rows)]) for at, least in enumerate(narrowest)]
    for floors in (unwrapped, narrowest):
        while excess > 0 and (loose := [at for at, floor in enumerate(floors) if widths[at] > floor]):
            widths[max(loose, key=widths.__getitem__)] -= 1
            excess -= 1
    return widths


def table_text(table: Table, width: int | None = None) -> str:
    """Aligned columns, wrapped at spaces to fit `width` where they can, with no final line feed."""
    header, rows = [printable(column) for column in table.columns], _printable_rows(table)
    widths, alignments = _widths(header, rows, width), table.alignments()
    lines = [paragraph(table.title, width)] if table.title else []
    for row in (header, ["-" * each for each in widths], *rows):
        cells = [wrapped(cell, each) for cell, each in zip(row, widths, strict=True)]
        height = max(map(len, cells))
        blanks = [[""] * (height - len(cell)) for cell in cells]
        filled = [
            gap + cell if row is header else cell + gap for cell, gap in zip(cells, blanks, strict=True)
        ]
        lines += [
            _GAP.join(map(pad, line, widths, alignments)).rstrip() for line in zip(*filled, strict=True)
        ]
    if table.note:
        lines.append(paragraph(table.note, width))
    return "\n".join(lines)


def _inert(cell: Cell) -> str:
    text = cell_text(cell)
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) and not isinstance(cell, int | float)
    return "'" * is_formula + text


def table_csv(table: Table) -> str:
    """The header and rows, each ending in a line feed. Text like a formula gets a leading `'`."""
    lines = []
    for row in (table.columns, *table.rows):
        line = io.StringIO()
        # The default line ending makes the writer quote both kinds of line break.
        csv.writer(line).writerow(map(_inert, row))
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)


def _latex_cell(cell: Cell, shown: str) -> str:
    if isinstance(cell, Category):
        return f"${category_math(cell)}$"
    if isinstance(cell, Term):
        return f"${lf_math(cell)}$"
    return latex_escape(shown.replace("-", "−") if isinstance(cell, int | float) else shown)


def table_latex(table: Table) -> str:
    """A `tabular` that shrinks to the line (`graphicx`), or a `longtable` if it needs several pages."""
    layout = "".join("r" if align == ">" else "l" for align in table.alignments())
    header = " & ".join(map(latex_escape, table.columns)) + r" \\"
    cells = zip(table.rows, _printable_rows(table), strict=True)
    rows = [" & ".join(map(_latex_cell, row, shown)) + r" \\" for row, shown in cells]
    long = len(rows) > _ROWS_ON_A_PAGE
    kind = "longtable" if long else "tabular"
    lines = [rf"\begin{{{kind}}}{{{layout}}}", r"\hline", header, r"\hline" + r"\endhead" * long]
    body = "\n".join([*lines, *rows, r"\hline", rf"\end{{{kind}}}"])
    title = rf"\textbf{{{latex_escape(table.title)}}}\par\nopagebreak" + "\n" if table.title else ""
    note = "\n" + rf"\par\nopagebreak{{\small {latex_escape(table.note)}\par}}" if table.note else ""
    return title + (body if long else fitted(body)) + note


def table_html(table: Table) -> str:
    """A `<table>`, with the title as its caption and the note after it."""
    styles = [f' style="text-align:{"right" if align == ">" else "left"}"' for align in table.alignments()]

    def row_html(tag: str, row: Sequence[str]) -> str:
        cells = (f"<{tag}{style}>{escape(cell)}</{tag}>" for style, cell in zip(styles, row, strict=True))
        return f"<tr>{''.join(cells)}</tr>"

    caption = f"<caption>{escape(table.title)}</caption>" if table.title else ""
    body = "".join(row_html("td", row) for row in _printable_rows(table))
    note = f'<p class="note">{escape(table.note)}</p>' if table.note else ""
    return (
        f"<table>{caption}<thead>{row_html('th', table.columns)}</thead><tbody>{body}</tbody></table>{note}"
    )
