"""Laying a derivation out in rows and columns of characters, in parts if it is too large for a page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.views.terminal import longest_word, printable, text_width, wrapped

_GAP = 2
_NARROWEST_WRAP = 22
_TIE = "\u00a0"


@dataclass(slots=True, eq=False)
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


def _in_columns(cells: list[tuple[int, int, list[str]]]) -> Iterator[str]:
    """Cells (left edge, width, lines) side by side, each centred."""
    for index in range(max([len(lines) for _, _, lines in cells])):
        line, used = "", 0
        for left, width, lines in cells:
            if index < len(lines):
                own = text_width(lines[index])
                before = max(0, left - used) + max(0, width - own) // 2
                line, used = line + " " * before + lines[index], used + before + own
        yield line.rstrip().replace(_TIE, " ")


def _span(widths: list[int], start: int, end: int) -> int:
    return sum(widths[start:end]) + _GAP * (end - start - 1)


class _Texts(NamedTuple):
    words: str
    rule: str
    category: str
    lf: str
    widest: int
    narrowest: int
    """With `widest`: the columns that they need on one line each, and if they are wrapped."""


class _Labeller:
    """The texts of each node, which stay the same however often its parts are drawn again."""

    def __init__(self, with_lf: bool) -> None:
        self._with_lf = with_lf
        self._known: dict[tuple[int, int, int, str], tuple[_Texts, Derivation]] = {}

    def texts(self, node: Derivation) -> _Texts:
        # Hashing a term takes as long as writing it. The node is kept so that no id is used again.
        name = id(node.category), id(node.lf), id(node.item), node.rule
        if name not in self._known:
            words, rule = "" if node.children else printable(words_of(node)), printable(node.rule)
            lf = f":{_TIE}{printable(lf_text(node.lf))}" if self._with_lf else ""
            category = printable(str(node.category))
            shown = words, "--" + rule, category, lf
            sizes = max(map(text_width, shown)), max(map(longest_word, shown))
            self._known[name] = _Texts(words, rule, category, lf, *sizes), node
        return self._known[name][0]


class Drawing:
    """One derivation in columns. A leaf whose `rule` is set stands for a part drawn earlier."""

    def __init__(self, derivation: Derivation, width: int | None, labeller: _Labeller) -> None:
        self.rows = rows_of(derivation)
        self.texts = {step: labeller.texts(step.node) for row in self.rows for step in row}
        wrap = max([texts.widest for texts in self.texts.values()])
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
        for step, texts in self.texts.items():
            start, end = step.start, step.end
            needed = max(min(texts.widest, wrap), texts.narrowest)
            if end - start == 1:
                widths[start] = max(widths[start], needed)
            elif (short := needed - _span(widths, start, end)) > 0:
                each, rest = divmod(short, end - start)
                for column in range(start, end):
                    widths[column] += each + (column - start < rest)
        return widths

    def _step_lines(self, step: DerivationStep) -> list[str]:
        _, rule, category, lf, _, _ = self.texts[step]
        span = self.span(step)
        stroke = "." if rule and not step.node.children else "-"
        line = stroke * (span - text_width(rule)) + rule
        if not lf:
            return [line, *wrapped(category, span)]
        if step.node.children and text_width(f"{category} {lf}") <= span:
            return [line, f"{category} {lf}"]
        return [line, *wrapped(category, span), *wrapped(lf, span)]

    def __str__(self) -> str:
        edges = [0, *accumulate([width + _GAP for width in self.widths])]
        words = [
            (left, width, wrapped(self.texts[step].words, width))
            for step, left, width in zip(self.rows[0], edges, self.widths, strict=False)
        ]
        steps = [
            [(edges[step.start], self.span(step), self._step_lines(step)) for step in row]
            for row in self.rows
        ]
        return "\n".join([line for cells in (words, *steps) for line in _in_columns(cells)])


def in_parts(
    derivation: Derivation, width: int | None, with_lf: bool, height: int | None = None
) -> list[tuple[str, Drawing]]:
    """Drawings that fit `width` and `height`, each with its label.

    Logical forms wrap. If that is not enough, constituents come first as numbered parts, and the
    rest, which has no label, refers to them.
    """
    labeller = _Labeller(with_lf)

    def draw(node: Derivation) -> Drawing:
        return Drawing(node, width, labeller)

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
        if not node.children:
            return node
        children = [fit(child) for child in node.children]
        sizes = [len(list(child.leaves())) for child in children]
        for index in sorted(range(len(children)), key=lambda index: -sizes[index]):
            if sizes[index] > 1 and not fits(draw(replace(node, children=tuple(children)))):
                children[index] = set_apart(children[index])
        return replace(node, children=tuple(children))

    rest = draw(fit(derivation))
    return [*parts, ("", rest)]
