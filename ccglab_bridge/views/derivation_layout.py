"""Laying a derivation out in rows and columns of characters, in parts if it is too large for a page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.views.terminal import longest_word, pad, printable, text_width, wrapped

_GAP = 2
_NARROWEST_WRAP = 22
_TIE = "\u00a0"


@dataclass(frozen=True, slots=True, eq=False)
class DerivationStep:
    """A node, under the words from `start` up to but not including `end`."""

    node: Derivation
    start: int
    end: int


def rows_of(derivation: Derivation) -> list[list[DerivationStep]]:
    """The leaves, then every other step in the first row that is below all of its children."""
    rows: list[list[DerivationStep]] = [[]]

    def place(node: Derivation) -> int:
        start = len(rows[0])
        row = 1 + max(map(place, node.children), default=-1)
        if row == len(rows):
            rows.append([])
        rows[row].append(DerivationStep(node, start, len(rows[0]) if node.children else start + 1))
        return row

    place(derivation)
    return rows


def words_of(node: Derivation) -> str:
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


class _Texts(NamedTuple):
    words: str
    rule: str
    category: str
    lf: str

    @classmethod
    def of(cls, node: Derivation, with_lf: bool) -> "_Texts":
        words = "" if node.children else words_of(node)
        lf = f":{_TIE}{lf_text(node.lf)}" if with_lf else ""
        return cls(*map(printable, (words, node.rule, str(node.category), lf)))


class Drawing:
    """One derivation in columns. A leaf whose `rule` is set stands for a part drawn earlier."""

    def __init__(self, derivation: Derivation, width: int | None, with_lf: bool) -> None:
        self.rows = rows_of(derivation)
        self.texts = {step: _Texts.of(step.node, with_lf) for row in self.rows for step in row}
        wrap = max(text_width(text) for texts in self.texts.values() for text in texts)
        self.widths = self._widths(wrap)
        while width is not None and self.width > width and wrap > _NARROWEST_WRAP:
            wrap = max(_NARROWEST_WRAP, min(width, wrap - 4))
            self.widths = self._widths(wrap)

    @property
    def width(self) -> int:
        return _span(self.widths, 0, len(self.widths))

    def span(self, step: DerivationStep) -> int:
        return _span(self.widths, step.start, step.end)

    def _widths(self, wrap: int) -> list[int]:
        widths = [0] * len(self.rows[0])
        for step, (words, rule, category, lf) in self.texts.items():
            texts = (words, "--" + rule, category, lf)
            needed = max(max(min(text_width(text), wrap), longest_word(text)) for text in texts)
            each, rest = divmod(max(0, needed - _span(widths, step.start, step.end)), step.end - step.start)
            for column in range(step.start, step.end):
                widths[column] += each + (column - step.start < rest)
        return widths

    def _step_lines(self, step: DerivationStep) -> list[str]:
        _, rule, category, lf = self.texts[step]
        span = self.span(step)
        stroke = "." if rule and not step.node.children else "-"
        line = stroke * (span - text_width(rule)) + rule
        if not lf:
            return [line, *wrapped(category, span)]
        if step.node.children and text_width(f"{category} {lf}") <= span:
            return [line, f"{category} {lf}"]
        return [line, *wrapped(category, span), *wrapped(lf, span)]

    def __str__(self) -> str:
        words = [
            (step.start, step.end, wrapped(self.texts[step].words, self.widths[step.start]))
            for step in self.rows[0]
        ]
        steps = ([(step.start, step.end, self._step_lines(step)) for step in row] for row in self.rows)
        return "\n".join(line for cells in (words, *steps) for line in _in_columns(cells, self.widths))


def in_parts(
    derivation: Derivation, width: int | None, with_lf: bool, height: int | None = None
) -> list[tuple[str, Drawing]]:
    """Drawings that fit `width` and `height`, each with its label.

    Logical forms wrap. If that is not enough, constituents come first as numbered parts, and the
    rest, which has no label, refers to them.
    """

    def draw(node: Derivation) -> Drawing:
        return Drawing(node, width, with_lf)

    def fits(drawing: Drawing) -> bool:
        return (width is None or drawing.width <= width) and (
            height is None or str(drawing).count("\n") < height
        )

    if fits(whole := draw(derivation)):
        return [("", whole)]
    parts: list[tuple[str, Drawing]] = []

    def set_apart(node: Derivation) -> Derivation:
        label = f"({len(parts) + 1})"
        parts.append((label, draw(node)))
        entry = next(node.leaves())
        summary = replace(entry, form=replace(entry.form, text=words_of(node)))
        return Derivation(node.category, node.lf, label, item=summary)

    def fit(node: Derivation) -> Derivation:
        children = [fit(child) for child in node.children]
        for index in sorted(range(len(children)), key=lambda index: -len(list(children[index].leaves()))):
            if len(list(children[index].leaves())) > 1 and not fits(
                draw(replace(node, children=tuple(children)))
            ):
                children[index] = set_apart(children[index])
        return replace(node, children=tuple(children))

    rest = draw(fit(derivation))
    return [*parts, ("", rest)]
