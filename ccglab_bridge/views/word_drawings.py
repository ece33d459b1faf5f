"""The derivations of many words as text. Words that differ only in their stem's letters share one layout."""

from collections.abc import Hashable
from dataclasses import replace

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.terms import Const, with_root
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.learners.model import Analysis, Outline
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.views.abbreviate import abridged_derivation
from ccglab_bridge.views.derivations import derivation_text
from ccglab_bridge.views.terminal import text_width

_STEM, _LEMMA = "\U0010fffc", "\U0010fffd"
"""Private-use characters, which hold the place of their letters in a layout."""
_MOST_LAYOUTS = 1 << 13


class WordDrawings:
    def __init__(self, model: Model, width: int | None = None) -> None:
        self._model, self._width = model, width
        self._layouts: dict[Hashable, str] = {}

    def text(self, analysis: Analysis) -> str:
        """Empty if it has no derivation."""
        outline = self._model.learned.outline(analysis)
        if outline is None or not _is_letters(outline):
            return self._drawn(self._model.derive(analysis))
        stem, lemma = _STEM * text_width(outline.stem), _LEMMA * text_width(outline.lemma)
        if (layout := self._layouts.get(name := (outline.shape, stem, lemma))) is None:
            if len(self._layouts) >= _MOST_LAYOUTS:
                self._layouts.clear()
            derivation = self._model.derive(analysis)
            blank = derivation and _respelled(derivation, stem, Const(symbol(lemma)))
            layout = self._layouts[name] = self._drawn(blank)
        return layout.replace(stem, outline.stem).replace(lemma, outline.lemma)

    def _drawn(self, derivation: Derivation | None) -> str:
        return derivation_text(abridged_derivation(derivation), self._width) if derivation else ""


def _is_letters(outline: Outline) -> bool:
    """Whether its stem and lemma are written as they are, and no line breaks in them."""
    _, stem, lemma = outline
    return stem.isalpha() and lemma.isalpha() and lf_text(Const(literal(lemma))) == "!" + lemma


def _respelled(node: Derivation, stem: str, root: Const) -> Derivation:
    """The stem is the leaf whose meaning is a constant."""
    if isinstance(node.item, Entry):
        if not isinstance(node.lf, Const):
            return node
        return Derivation(node.category, root, item=replace(node.item, form=symbol(stem)))
    children = tuple([_respelled(child, stem, root) for child in node.children])
    return Derivation(node.category, with_root(node.lf, root), node.rule, children, node.item)
