"""Laying a derivation out in rows and columns of characters, in parts if it is too large for a page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, zip_longest
from typing import Generic, NamedTuple, TypeVar

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.views.terminal import longest_word, printable, text_width, wrapped

Shown = TypeVar("Shown")
_GAP = 2
_NARROWEST_WRAP = 22
_TIE = "\u00a0"
_REMEMBERED = 1 << 13
"""The derivations of a list of words have most of their parts in common."""


class _Text(NamedTuple):
    text: str
    widest: int
    narrowest: int
    """With `widest`: the columns that it needs on one line, and if it is wrapped as tightly as any is."""


_NO_TEXT = _Text("", 0, 0)


def _measured(text: str) -> _Text:
    width = text_width(text := printable(text))
    return _Text(text, width, width if width <= _NARROWEST_WRAP else max(_NARROWEST_WRAP, longest_word(text)))


class _Texts(Generic[Shown]):
    """Kept by identity: hashing a term takes as long as writing it, and equal ones may be spelled apart."""

    def __init__(self, write: Callable[[Shown], str]) -> None:
        self._write = write
        self._known: dict[int, tuple[_Text, Shown]] = {}

    def of(self, shown: Shown) -> _Text:
        if (known := self._known.get(id(shown))) is None:
            if len(self._known) >= _REMEMBERED:
                self._known.clear()
            known = self._known[id(shown)] = _measured(self._write(shown)), shown
        return known[0]


_CATEGORIES = _Texts[Category](str)
_LOGICAL_FORMS = _Texts[Term](lambda term: f":{_TIE}{lf_text(term)}")


class _Labelled:
    """A node with its texts. Its `children` may stand for those of the node, where parts are set apart."""

    def __init__(self, node: Derivation, children: Sequence["_Labelled"], with_lf: bool) -> None:
        self.node, self.children, self.rule = node, children, printable(node.rule)
        self.words, widest, narrowest = _NO_TEXT if children else _measured(words_of(node))
        self.category, category, least_category = _CATEGORIES.of(node.category)
        self.lf, lf, least_lf = _LOGICAL_FORMS.of(node.lf) if with_lf else _NO_TEXT
        rule = text_width("--" + self.rule)
        self.widest = max(widest, category, lf, rule)
        self.narrowest = max(narrowest, least_category, least_lf, rule)
        self.leaves: int = sum([child.leaves for child in children]) or 1
        self.least_width: int = max(
            self.narrowest, sum([child.least_width + _GAP for child in children]) - _GAP
        )
        """Of its whole drawing."""


def _labelled(node: Derivation, with_lf: bool) -> _Labelled:
    return _Labelled(node, [_labelled(child, with_lf) for child in node.children], with_lf)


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


@lru_cache(_REMEMBERED)
def _cell(rule: str, category: str, lf: str, is_leaf: bool, width: int) -> list[str]:
    line = ("." if rule and is_leaf else "-") * (width - text_width(rule)) + rule
    if not lf:
        return [line, *_centred(category, width)]
    if not is_leaf and text_width(both := f"{category} {lf}") <= width:
        return [line, *_centred(both, width)]
    return [line, *_centred(category, width), *_centred(lf, width)]


class Drawing:
    """One derivation in columns. A leaf whose `rule` is set stands for a part drawn earlier."""

    def __init__(self, root: _Labelled, width: int | None) -> None:
        self.rows = _rows(root)
        steps = [step for row in self.rows for step in row]
        wrap = max([step.labelled.widest for step in steps])
        while width is not None and wrap > _NARROWEST_WRAP and _width(root, wrap) > width:
            wrap = max(_NARROWEST_WRAP, min(width, wrap - 4))
        widths = [0] * root.leaves
        for step in steps:
            _widen(widths, step.start, step.end, _needed(step.labelled, wrap))
        self._edges = [0, *accumulate([each + _GAP for each in widths])]

    def span(self, step: DerivationStep) -> int:
        return self._edges[step.end] - self._edges[step.start] - _GAP

    def __str__(self) -> str:
        words = [_centred(step.labelled.words, self.span(step)) for step in self.rows[0]]
        lines = self._side_by_side(self.rows[0], words)
        for row in self.rows:
            lines += self._side_by_side(row, [self._lines_of(step) for step in row])
        return "\n".join(lines).replace(_TIE, " ")

    def _lines_of(self, step: DerivationStep) -> list[str]:
        own = step.labelled
        return _cell(own.rule, own.category, own.lf, not own.children, self.span(step))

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


def _needed(labelled: _Labelled, wrap: int) -> int:
    return labelled.widest if labelled.widest <= wrap else max(wrap, labelled.narrowest)


def _width(root: _Labelled, wrap: int) -> int:
    """Of a drawing whose texts are wrapped at `wrap`."""
    above = -_GAP
    for child in root.children:
        above += _width(child, wrap) + _GAP
    return max(above, _needed(root, wrap))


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
            if children[index].leaves > 1 and not self._fits(_Labelled(root.node, children, self.with_lf)):
                children[index] = self._set_apart(children[index])
        return _Labelled(root.node, children, self.with_lf)

    def _fits(self, root: _Labelled) -> bool:
        return (self.width is None or root.least_width <= self.width) and (
            self.height is None or str(Drawing(root, self.width)).count("\n") < self.height
        )

    def _set_apart(self, root: _Labelled) -> _Labelled:
        label, node = f"({len(self.parts) + 1})", root.node
        self.parts.append((label, Drawing(root, self.width)))
        entry = next(node.leaves())
        summary = replace(entry, form=replace(entry.form, text=words_of(node)))
        return _Labelled(Derivation(node.category, node.lf, label, item=summary), [], self.with_lf)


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
