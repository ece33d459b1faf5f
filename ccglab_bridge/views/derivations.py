"""Derivations as linguists draw them: words on top, and each step under a line with its rule."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.views.latex import category_math, fitted, latex_escape, lf_math
from ccglab_bridge.views.terminal import longest_word, pad, printable, text_width, wrapped

_GAP = 2
_NARROWEST_WRAP = 22
_TIE = "\u00a0"

DERIVATION_CSS = """
.ccg{display:inline-grid;gap:.15em 1em;margin:.4em 0;text-align:center;white-space:pre-wrap}
.ccg-word{font-weight:600;font-size:1.1em;unicode-bidi:isolate}
.ccg-rule{display:flex;align-items:center;gap:.2em;height:1em;font-size:.8em}
.ccg-rule::before{content:"";flex:1;border-top:1px solid}
.ccg code{background:none;color:inherit;font-size:.9em}
.ccg-lf{opacity:.8}
.ccg-leaf code{display:block}
"""


@dataclass(frozen=True, slots=True)
class _Step:
    """A node, under the words from `start` up to but not including `end`."""

    node: Derivation
    start: int
    end: int


def _rows(derivation: Derivation) -> list[list[_Step]]:
    """The leaves, then every other step in the first row that is below all of its children."""
    rows: list[list[_Step]] = [[]]

    def place(node: Derivation) -> int:
        start = len(rows[0])
        row = 1 + max(map(place, node.children), default=-1)
        if row == len(rows):
            rows.append([])
        rows[row].append(_Step(node, start, len(rows[0]) if node.children else start + 1))
        return row

    place(derivation)
    return rows


def _words(node: Derivation) -> str:
    return " ".join(entry.form.text for entry in node.leaves())


def _in_columns(cells: list[tuple[int, int, list[str]]], widths: list[int]) -> Iterator[str]:
    """Cells (start, end, lines) side by side, each centred over its columns."""
    for index in range(max(len(lines) for _, _, lines in cells)):
        line = ""
        for start, end, lines in cells:
            if index < len(lines):
                line = pad(line, sum(widths[:start]) + _GAP * start)
                line += pad(lines[index], _span(widths, start, end), "^")
        yield line.rstrip().replace(_TIE, " ")


def _span(widths: list[int], start: int, end: int) -> int:
    return sum(widths[start:end]) + _GAP * (end - start - 1)


class _TextDrawing:
    """One derivation in columns. A leaf whose `rule` is set stands for a part drawn earlier."""

    def __init__(self, derivation: Derivation, width: int | None) -> None:
        self.rows = _rows(derivation)
        self.texts = {
            id(step): [
                printable(text)
                for text in (
                    "" if step.node.children else _words(step.node),
                    step.node.rule,
                    str(step.node.category),
                    f":{_TIE}{lf_text(step.node.lf)}",
                )
            ]
            for row in self.rows
            for step in row
        }
        wrap = max(text_width(text) for texts in self.texts.values() for text in texts)
        self.widths = self._widths(wrap)
        while width is not None and self.width > width and wrap > _NARROWEST_WRAP:
            wrap = max(_NARROWEST_WRAP, min(width, wrap - 4))
            self.widths = self._widths(wrap)

    @property
    def width(self) -> int:
        return _span(self.widths, 0, len(self.widths))

    def _widths(self, wrap: int) -> list[int]:
        widths = [0] * len(self.rows[0])
        for step in (step for row in self.rows for step in row):
            words, rule, category, lf = self.texts[id(step)]
            texts = (words, "--" + rule, category, lf)
            needed = max(max(min(text_width(text), wrap), longest_word(text)) for text in texts)
            each, rest = divmod(max(0, needed - _span(widths, step.start, step.end)), step.end - step.start)
            for column in range(step.start, step.end):
                widths[column] += each + (column - step.start < rest)
        return widths

    def _step_lines(self, step: _Step) -> list[str]:
        _, rule, category, lf = self.texts[id(step)]
        span = _span(self.widths, step.start, step.end)
        stroke = "." if rule and not step.node.children else "-"
        line = stroke * (span - text_width(rule)) + rule
        if step.node.children and text_width(f"{category} {lf}") <= span:
            return [line, f"{category} {lf}"]
        return [line, *wrapped(category, span), *wrapped(lf, span)]

    def __str__(self) -> str:
        words = [
            (step.start, step.end, wrapped(self.texts[id(step)][0], self.widths[step.start]))
            for step in self.rows[0]
        ]
        steps = ([(step.start, step.end, self._step_lines(step)) for step in row] for row in self.rows)
        return "\n".join(line for cells in (words, *steps) for line in _in_columns(cells, self.widths))


def derivation_text(derivation: Derivation, width: int | None = None) -> str:
    """The derivation for a terminal, with no final line feed.

    Past `width` columns, logical forms wrap. If that is not enough, constituents are drawn first
    as numbered parts, and the rest refers to them.
    """
    whole = _TextDrawing(derivation, width)
    if width is None or whole.width <= width:
        return str(whole)
    parts: list[str] = []

    def set_apart(node: Derivation) -> Derivation:
        label = f"({len(parts) + 1})"
        parts.append(f"{label}\n{_TextDrawing(node, width)}")
        entry = next(node.leaves())
        summary = replace(entry, form=replace(entry.form, text=_words(node)))
        return Derivation(node.category, node.lf, label, item=summary)

    def fit(node: Derivation) -> Derivation:
        children = [fit(child) for child in node.children]
        for index in sorted(range(len(children)), key=lambda index: -len(list(children[index].leaves()))):
            too_wide = _TextDrawing(replace(node, children=tuple(children)), width).width > width
            if too_wide and len(list(children[index].leaves())) > 1:
                children[index] = set_apart(children[index])
        return replace(node, children=tuple(children))

    rest = _TextDrawing(fit(derivation), width)
    return "\n\n".join([*parts, str(rest)])


def _rule_latex(node: Derivation) -> str:
    parts = re.fullmatch(r"([<>])([A-Z]?)([x\d]*)", node.rule) if len(node.children) == 2 else None
    if not parts:
        return latex_escape(node.rule)
    direction, combinator, marks = parts.groups()
    crossed = r"\times" * ("x" in marks)
    return rf"${{{direction}}}\mathbf{{{combinator}}}^{{{marks.replace('x', '')}}}_{{{crossed}}}$"


def _latex_row(steps: list[_Step], cells: list[str]) -> str:
    parts, column = [], 0
    for step, cell in zip(steps, cells, strict=True):
        parts += [""] * (step.start - column)
        span = step.end - step.start
        parts.append(cell if span == 1 else rf"\multicolumn{{{span}}}{{c}}{{{cell}}}")
        column = step.end
    return " & ".join(parts)


def derivation_latex(derivation: Derivation) -> str:
    """A `tabular` that shrinks to the line. It needs `graphicx` and T1 fonts; see `latex_document`."""
    rows = _rows(derivation)
    lines = [" & ".join(latex_escape(_words(step.node)) for step in rows[0]) + r" \\[-1.2ex]"]
    for row in rows:
        nodes = [step.node for step in row]
        labels = [
            rf"\,\raisebox{{-.4ex}}{{\scriptsize {_rule_latex(node)}}}" * bool(node.rule) for node in nodes
        ]
        lines.append(_latex_row(row, [rf"\hrulefill{label}\kern0pt" for label in labels]) + r" \\")
        categories = [f"${category_math(node.category)}$" for node in nodes]
        lfs = [f"$: {lf_math(node.lf)}$" for node in nodes]
        if row is rows[0]:
            lines += [_latex_row(row, categories) + r" \\", _latex_row(row, lfs) + r" \\[-1.2ex]"]
        else:
            signs = [f"{category} {lf}" for category, lf in zip(categories, lfs, strict=True)]
            lines.append(_latex_row(row, signs) + r" \\" + "[-1.2ex]" * (row is not rows[-1]))
    return fitted("\n".join([rf"\begin{{tabular}}{{{'c' * len(rows[0])}}}", *lines, r"\end{tabular}"]))


def derivation_html(derivation: Derivation) -> str:
    """One `<div class="ccg">`; the page includes `DERIVATION_CSS` once."""
    rows = _rows(derivation)
    cells = [
        f'<div class="ccg-word" style="grid-area:1/{step.end}">{escape(_words(step.node))}</div>'
        for step in rows[0]
    ]
    for number, row in enumerate(rows, 2):
        cells += [
            f'<div class="ccg-{"step" if step.node.children else "leaf"}" '
            f'style="grid-area:{number}/{step.start + 1}/auto/{step.end + 1}">'
            f'<div class="ccg-rule">{escape(step.node.rule)}</div>'
            f"<code>{escape(str(step.node.category))} </code>"
            f'<code class="ccg-lf">: {escape(lf_text(step.node.lf))}</code></div>'
            for step in row
        ]
    return f'<div class="ccg">{"".join(cells)}</div>'


def derivation_json(derivation: Derivation) -> dict[str, object]:
    """The tree as plain data. A leaf has `form`, a step has `rule` and `children`."""
    node: dict[str, object] = {"category": str(derivation.category), "lf": str(derivation.lf)}
    if isinstance(derivation.item, Entry):
        node["form"] = derivation.item.form.text
    if derivation.item is not None:
        node |= {"key": derivation.item.key, "weight": derivation.item.weight}
    if derivation.children:
        node |= {"rule": derivation.rule, "children": [derivation_json(each) for each in derivation.children]}
    return node
