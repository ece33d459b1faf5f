"""Training words cut into morphs: what alignment finds, and all that the later stages learn from."""

from typing import NamedTuple

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.phonology import Phonology
from ccglab_bridge.learners.lattice.slot_order import Slot, SlotOrder

COPIES = {"\x10": None, "\x14": 4, "\x13": 3, "\x12": 2}
"""Marks that stand in an affix for a copy of the lemma, or of so many of its first letters."""


def with_copies(text: str, lemma: str) -> str:
    """`text` with its marks of reduplication spelled out."""
    if not text.isprintable():
        for mark, length in COPIES.items():
            text = text.replace(mark, lemma[:length])
    return text


class Morph(NamedTuple):
    slot: Slot
    text: str
    """Read away from the stem, so a prefix is held backward."""

    def written(self, lemma: str) -> str:
        return with_copies(self.text[::-1] if self.slot.prefix else self.text, lemma)


def segments_of(lemma: str, stem: str, morphs: tuple[Morph, ...]) -> tuple[str, ...]:
    """A word's pieces from left to right."""
    if not morphs or not morphs[-1].slot.prefix:
        return (stem, *[text if text.isprintable() else with_copies(text, lemma) for _, text in morphs])
    before = [morph.written(lemma) for morph in reversed(morphs) if morph.slot.prefix]
    return (*before, stem, *[morph.written(lemma) for morph in morphs if not morph.slot.prefix])


class Pattern(NamedTuple):
    """What words share that differ only in their stems."""

    tags: Tags
    morphs: tuple[Morph, ...]


class SegmentedWord(NamedTuple):
    lemma: str
    tags: Tags
    tokens: int
    """How many rows it was."""
    stem: str
    morphs: tuple[Morph, ...]
    """The overt ones: suffixes from the stem outward, then prefixes likewise."""
    certain: bool = True
    """False for a word met once in running text, which may be a slip."""
    outlier: bool = False
    """Whether it needs a morph that hardly any other word has, as one with a phrase's tail is."""

    @property
    def segments(self) -> tuple[str, ...]:
        return segments_of(self.lemma, self.stem, self.morphs)

    @property
    def form(self) -> str:
        return "".join(self.segments)


class Alignment(NamedTuple):
    phonology: Phonology
    order: SlotOrder
    words: list[SegmentedWord]
