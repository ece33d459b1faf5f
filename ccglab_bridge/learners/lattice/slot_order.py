"""In which order a bundle's affixes stand.

Most tags have fixed places, whatever order the table writes them in. Some, such as a causative and a
reciprocal, stand in the order of their scope, which is the order written. A tag that derives a
word opens a new stretch, in which the places start again.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ccglab_bridge.jit import compilable
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.word_classes import WordClasses


class Slot(NamedTuple):
    """A place where a tag may be expressed. A tag has two on each side, for extended exponence."""

    group: str
    """The word class whose affixes it belongs to; see `word_classes`."""
    prefix: bool
    tag: str
    second: bool = False

    def __str__(self) -> str:
        return f"{self.group}{'<' if self.prefix else '>'}{self.tag}{'²' * self.second}"


class TagSlots(NamedTuple):
    """The ranks of a tag's slots; -1 for one that it lacks."""

    suffix: int
    second_suffix: int
    prefix: int
    second_prefix: int
    derives: bool


@compilable
def arrange(tags: Sequence[TagSlots], scoped: Sequence[bool], written: list[int], ordered: list[int]) -> None:
    """Add the ranks of a bundle's slots to `ordered`. `written` is scratch space."""
    for prefix in range(2):
        for at, tag in enumerate(tags):
            for rank in (tag.prefix, tag.second_prefix) if prefix else (tag.suffix, tag.second_suffix):
                if rank >= 0:
                    (ordered if at and tag.derives else written).append(rank)
            if at + 1 == len(tags) or tags[at + 1].derives:
                _close_stretch(scoped, written, ordered)


@compilable
def _close_stretch(scoped: Sequence[bool], written: list[int], ordered: list[int]) -> None:
    """An insertion sort by rank, after which the scoped slots take each other's places as written."""
    start = place = len(ordered)
    for rank in written:
        at = len(ordered)
        ordered.append(rank)
        while at > start and ordered[at - 1] > rank:
            ordered[at - 1], ordered[at] = rank, ordered[at - 1]
            at -= 1
    for rank in written:
        if scoped[rank]:
            while not scoped[ordered[place]]:
                place += 1
            ordered[place] = rank
            place += 1
    written.clear()


class SlotOrder:
    def __init__(self, classes: WordClasses, slots: Sequence[Slot], scoped: Iterable[Slot]) -> None:
        self.classes = classes
        self.slots = list(slots)
        """On each side of each group, from the stem outward."""
        self.scoped = sorted(scoped)
        """The slots whose order follows the written one."""
        self.rank = {slot: rank for rank, slot in enumerate(self.slots)}
        self.is_scoped = list(map(set(self.scoped).__contains__, self.slots))
        """By rank."""
        self.of = lru_cache(CACHED)(self._of)
        self.of_tag = cache(self._of_tag)

    def _of_tag(self, group: str, tag: str) -> TagSlots:
        suffix, second_suffix, prefix, second_prefix = (
            self.rank.get(Slot(group, side, tag, second), -1)
            for side in (False, True)
            for second in (False, True)
        )
        return TagSlots(suffix, second_suffix, prefix, second_prefix, bool(self.classes.derives(tag)))

    def _of(self, tags: tuple[str, ...]) -> list[Slot]:
        """The slots of a bundle's tokens: suffixes from the stem outward, then prefixes likewise."""
        group, ranks = self.classes.groups[self.classes.by_first_tag[tags[0]]], list[int]()
        arrange([self.of_tag(group, tag) for tag in tags], self.is_scoped, [], ranks)
        return [self.slots[rank] for rank in ranks]

    def may_precede(self, inner: Slot, outer: Slot) -> bool:
        """Whether some bundle could put the one directly inside the other."""
        if inner.group != outer.group:
            return False
        by_scope = self.is_scoped[self.rank[inner]] and self.is_scoped[self.rank[outer]]
        derives = any(
            self.classes.derives(slot.tag) and slot.tag not in self.classes.groups for slot in (inner, outer)
        )
        return self.rank[inner] < self.rank[outer] or by_scope or derives
