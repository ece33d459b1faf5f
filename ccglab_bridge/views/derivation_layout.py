"""Laying a derivation out in rows and columns of characters, in parts if it is too large for a page."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, zip_longest
from typing import NamedTuple

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.views.terminal import longest_word, printable, text_width, wrapped

_GAP = 2
_NARROWEST_WRAP = 22
_TIE = "\u00a0"


class _Texts(NamedTuple):
    words: str
    rule: str
    category: str
    lf: str
    widest: int
    narrowest: int
    """With `widest`: the columns that they need on one line each, and if they are wrapped."""


def _texts(node: Derivation, with_lf: bool) -> _Texts:
    words, rule = "" if node.children else printable(words_of(node)), printable(node.rule)
    category, lf = printable(str(node.category)), f":{_TIE}{printable(lf_text(node.lf))}" if with_lf else ""
    widest = narrowest = text_width("--" + rule)
    for text in (words, category, lf):
        widest = max(widest, width := text_width(text))
        narrowest = max(narrowest, longest_word(text) if width > _NARROWEST_WRAP else width)
    return _Texts(words, rule, category, lf, widest, narrowest)


class _Labelled:
    """A node with its texts. Its `children` may stand for those of the node, where parts are set apart."""

    def __init__(self, node: Derivation, texts: _Texts, children: Sequence["_Labelled"]) -> None:
        self.node, self.texts, self.children = node, texts, children
        self.leaves: int = sum([child.leaves for child in children]) or 1

    def needed(self, wrap: int) -> int:
        """The columns for its own texts, if they are wrapped at `wrap`."""
        return max(min(self.texts.widest, wrap), self.texts.narrowest)

    def width(self, wrap: int) -> int:
        """Likewise for its whole drawing."""
        above = -_GAP
        for child in self.children:
            above += child.width(wrap) + _GAP
        return max(above, self.needed(wrap))

    def over(self, children: Sequence["_Labelled"]) -> "_Labelled":
        return _Labelled(self.node, self.texts, children)


def _labelled(node: Derivation, with_lf: bool) -> _Labelled:
    return _Labelled(node, _texts(node, with_lf), [_labelled(child, with_lf) for child in node.children])


@dataclass(slots=True)
class DerivationStep:
    """A node, under the words from `start` up to but not including `end`."""

    labelled: _Labelled
    start: int
    end: int

    @property
    def node(self) -> Derivation:
        return self.labelled.node


def rows_of(derivation: Derivation) -> list[list[DerivationStep]]:
    """The leaves, then every other step in the first row that is below all of its children."""
    return _rows(_labelled(derivation, False))


def _rows(root: _Labelled) -> list[list[DerivationStep]]:
    rows: list[list[DerivationStep]] = [[]]
    _place(root, rows)
    return rows


def _place(labelled: _Labelled, rows: list[list[DerivationStep]]) -> int:
    """Add its steps to `rows`, and say which row has its own."""
    start, row = len(rows[0]), 0
    for child in labelled.children:
        row = max(row, 1 + _place(child, rows))
    if row == len(rows):
        rows.append([])
    rows[row].append(DerivationStep(labelled, start, start + labelled.leaves))
    return row


def words_of(node: Derivation) -> str:
    return " ".join([entry.form.text for entry in node.leaves()])


def _centred(text: str, width: int) -> list[str]:
    """Its lines, each filled out to `width`."""
    lines = []
    for line in wrapped(text, width):
        spare = width - text_width(line)
        lines.append(" " * (spare // 2) + line + " " * (spare - spare // 2))
    return lines


class Drawing:
    """One derivation in columns. A leaf whose `rule` is set stands for a part drawn earlier."""

    def __init__(self, root: _Labelled, width: int | None) -> None:
        self.rows = _rows(root)
        steps = [step for row in self.rows for step in row]
        wrap = max([step.labelled.texts.widest for step in steps])
        while width is not None and wrap > _NARROWEST_WRAP and root.width(wrap) > width:
            wrap = max(_NARROWEST_WRAP, min(width, wrap - 4))
        widths = [0] * root.leaves
        for step in steps:
            _widen(widths, step.start, step.end, step.labelled.needed(wrap))
        self._edges = [0, *accumulate([each + _GAP for each in widths])]

    def span(self, step: DerivationStep) -> int:
        return self._edges[step.end] - self._edges[step.start] - _GAP

    def __str__(self) -> str:
        words = [_centred(step.labelled.texts.words, self.span(step)) for step in self.rows[0]]
        lines = self._side_by_side(self.rows[0], words)
        for row in self.rows:
            lines += self._side_by_side(row, [self._lines_of(step) for step in row])
        return "\n".join(lines).replace(_TIE, " ")

    def _lines_of(self, step: DerivationStep) -> list[str]:
        _, rule, category, lf, _, _ = step.labelled.texts
        width, is_leaf = self.span(step), not step.node.children
        line = ("." if rule and is_leaf else "-") * (width - text_width(rule)) + rule
        if not lf:
            return [line, *_centred(category, width)]
        if not is_leaf and text_width(both := f"{category} {lf}") <= width:
            return [line, *_centred(both, width)]
        return [line, *_centred(category, width), *_centred(lf, width)]

    def _side_by_side(self, row: list[DerivationStep], cells: list[list[str]]) -> list[str]:
        lines = [""] * max(map(len, cells))
        used = 0
        for step, cell in zip(row, cells, strict=True):
            left, right = self._edges[step.start], self._edges[step.end] - _GAP
            gap, blank = " " * (left - used), " " * (right - left)
            lines = [line + gap + own for line, own in zip_longest(lines, cell, fillvalue=blank)]
            used = right
        return [line.rstrip() for line in lines]


def _widen(widths: list[int], start: int, end: int, needed: int) -> None:
    """Until these columns have `needed` characters together."""
    if end - start == 1:
        widths[start] = max(widths[start], needed)
    elif (short := needed - sum(widths[start:end]) - _GAP * (end - start - 1)) > 0:
        each, rest = divmod(short, end - start)
        for column in range(start, end):
            widths[column] += each + (column - start < rest)


@dataclass(slots=True)
class _Pages:
    width: int | None
    height: int | None
    with_lf: bool
    parts: list[tuple[str, Drawing]] = field(default_factory=list)

    def fitted(self, root: _Labelled) -> _Labelled:
        """With its larger constituents set apart, as far as it takes."""
        if self._fits(root):
            return root
        children = list(map(self.fitted, root.children))
        for index in sorted(range(len(children)), key=lambda index: -children[index].leaves):
            if children[index].leaves > 1 and not self._fits(root.over(children)):
                children[index] = self._set_apart(children[index])
        return root.over(children)

    def _fits(self, root: _Labelled) -> bool:
        return (self.width is None or root.width(_NARROWEST_WRAP) <= self.width) and (
            self.height is None or str(Drawing(root, self.width)).count("\n") < self.height
        )

    def _set_apart(self, root: _Labelled) -> _Labelled:
        label, node = f"({len(self.parts) + 1})", root.node
        self.parts.append((label, Drawing(root, self.width)))
        entry = next(node.leaves())
        summary = replace(entry, form=replace(entry.form, text=words_of(node)))
        return _labelled(Derivation(node.category, node.lf, label, item=summary), self.with_lf)


def in_parts(
    derivation: Derivation, width: int | None, with_lf: bool, height: int | None = None
) -> list[tuple[str, Drawing]]:
    """Drawings that fit `width` and `height`, each with its label.

    Logical forms wrap. If that is not enough, constituents come first as numbered parts, and the
    rest, which has no label, refers to them.
    """
    pages = _Pages(width, height, with_lf)
    rest = Drawing(pages.fitted(_labelled(derivation, with_lf)), width)
    return [*pages.parts, ("", rest)]
