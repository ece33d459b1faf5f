"""Derivations as linguists draw them: words on top, and each step under a line with its rule."""

import re
from html import escape

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.views.derivation_layout import DerivationStep, Drawing, in_parts, rows_of, words_of
from ccglab_bridge.views.latex import category_lines, fitted, latex_escape, lf_lines
from ccglab_bridge.views.terminal import wrapped

# The characters across, and the lines down, that a page of `latex_document` holds in small type.
_PAGE_WIDTH = 105
_PAGE_HEIGHT = 46

DERIVATION_CSS = """
.ccg{display:inline-grid;gap:.15em 1em;margin:.4em 0;text-align:center;white-space:pre-wrap}
.ccg-word{font-weight:600;font-size:1.1em;unicode-bidi:isolate}
.ccg-rule{display:flex;align-items:center;gap:.2em;height:1em;font-size:.8em}
.ccg-rule::before{content:"";flex:1;border-top:1px solid}
.ccg code{background:none;color:inherit;font-size:.9em}
.ccg-lf{opacity:.8}
.ccg-leaf code{display:block}
"""


def derivation_text(derivation: Derivation, width: int | None = None, with_lf: bool = True) -> str:
    """The derivation for a terminal of `width` columns, with no final line feed."""
    parts = in_parts(derivation, width, with_lf)
    return "\n\n".join(f"{label}\n{drawing}" if label else str(drawing) for label, drawing in parts)


def _rule_latex(node: Derivation) -> str:
    parts = re.fullmatch(r"([<>])([A-Z]?)([x\d]*)", node.rule) if len(node.children) == 2 else None
    if not parts:
        return latex_escape(node.rule)
    direction, combinator, marks = parts.groups()
    crossed = r"\times" * ("x" in marks)
    return rf"${{{direction}}}\mathbf{{{combinator}}}^{{{marks.replace('x', '')}}}_{{{crossed}}}$"


def _latex_row(steps: list[DerivationStep], cells: list[str]) -> str:
    parts, column = [], 0
    for step, cell in zip(steps, cells, strict=True):
        parts += [""] * (step.start - column)
        span = step.end - step.start
        parts.append(cell if span == 1 else rf"\multicolumn{{{span}}}{{c}}{{{cell}}}")
        column = step.end
    return " & ".join(parts)


def _stacked(lines: list[str]) -> str:
    if len(lines) == 1:
        return lines[0]
    return r"\begin{tabular}[t]{@{}c@{}}" + r" \\ ".join(lines) + r"\end{tabular}"


def _sign_latex(step: DerivationStep, span: int, with_lf: bool) -> str:
    """A category and its logical form, side by side under a rule if they fit."""
    node = step.node
    lines = category_lines(node.category, span)
    if with_lf:
        first, *rest = lf_lines(node.lf, span - 2)
        lines += [f"{{:}}\\;{first}", *rest]
        if node.children and len(f"{node.category} : {lf_text(node.lf)}") <= span:
            lines = [r"\;".join(lines)]
    return _stacked([f"${line}$" for line in lines])


def _tabular(drawing: Drawing, with_lf: bool) -> str:
    leaves = drawing.rows[0]
    words = (wrapped(words_of(step.node), drawing.span(step)) for step in leaves)
    lines = [" & ".join(_stacked(list(map(latex_escape, each))) for each in words)]
    for row in drawing.rows:
        rules = [
            (r"\dotfill" if step.node.rule and not step.node.children else r"\hrulefill")
            + rf"\,\raisebox{{-.4ex}}{{\scriptsize {_rule_latex(step.node)}}}" * bool(step.node.rule)
            + r"\kern0pt"
            for step in row
        ]
        lines += [
            _latex_row(row, rules),
            _latex_row(row, [_sign_latex(step, drawing.span(step), with_lf) for step in row]),
        ]
    opening = rf"\small\setlength{{\tabcolsep}}{{4pt}}\begin{{tabular}}[t]{{@{{}}{'c' * len(leaves)}@{{}}}}"
    # A rule's line stands close under what is above it.
    body = [line + (r" \\" if number % 2 else r" \\[-1.2ex]") for number, line in enumerate(lines[:-1])]
    return fitted("\n".join([opening, *body, lines[-1], r"\end{tabular}"]))


def derivation_latex(derivation: Derivation, with_lf: bool = True) -> str:
    """One `tabular`, or several if it is long. It needs `graphicx` and T1 fonts; see `latex_document`."""
    return "\n\n".join(
        f"{label}\\\\*\n" * bool(label) + _tabular(drawing, with_lf)
        for label, drawing in in_parts(derivation, _PAGE_WIDTH, with_lf, _PAGE_HEIGHT)
    )


def derivation_html(derivation: Derivation) -> str:
    """One `<div class="ccg">`; the page includes `DERIVATION_CSS` once."""
    rows = rows_of(derivation)
    cells = [
        f'<div class="ccg-word" style="grid-area:1/{step.end}">{escape(words_of(step.node))}</div>'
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


def derivation_json(derivation: Derivation, with_lf: bool = True) -> dict[str, object]:
    """The tree as plain data. A leaf has `form`, a step has `rule` and `children`."""
    node: dict[str, object] = {"category": str(derivation.category)}
    if with_lf:
        node["lf"] = str(derivation.lf)
    if isinstance(derivation.item, Entry):
        node["form"] = derivation.item.form.text
    if derivation.item is not None:
        node |= {"key": derivation.item.key, "weight": derivation.item.weight}
    if derivation.children:
        node |= {
            "rule": derivation.rule,
            "children": [derivation_json(each, with_lf) for each in derivation.children],
        }
    return node
