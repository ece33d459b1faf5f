"""In which order a bundle's affixes stand.

Most tags have fixed places, whatever order the table writes them in. Some, such as a causative and a
reciprocal, stand in the order of their scope, which is the order written. A tag that derives a
word opens a new stretch, in which the places start again.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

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


class SlotOrder:
    def __init__(self, classes: WordClasses, slots: Sequence[Slot], scoped: Iterable[Slot]) -> None:
        self.classes = classes
        self.slots = list(slots)
        """On each side of each group, from the stem outward."""
        self.scoped = sorted(scoped)
        """The slots whose order follows the written one."""
        self.rank = {slot: rank for rank, slot in enumerate(self.slots)}
        self._of_tag: dict[tuple[str, bool, str], tuple[Slot, ...]] = {}
        for slot in sorted(self.slots):
            self._of_tag[slot[:3]] = (*self._of_tag.get(slot[:3], ()), slot)
        self.of = lru_cache(CACHED)(self._of)
        self._is_scoped = set(self.scoped).__contains__

    def _of(self, tags: tuple[str, ...]) -> list[Slot]:
        """The slots of a bundle's tokens: suffixes from the stem outward, then prefixes likewise."""
        stretches = self.classes.stretches(tags)
        group, ordered = self.classes.groups[stretches[0][0]], list[Slot]()
        for prefix in (False, True):
            for number, (_, stretch) in enumerate(stretches):
                own = [self._of_tag.get((group, prefix, tag), ()) for tag in stretch]
                opening, written = own.pop(0) if number else (), [slot for slots in own for slot in slots]
                by_scope = filter(self._is_scoped, written)
                ranked = sorted(written, key=self.rank.__getitem__)
                ordered += [*opening, *[next(by_scope) if self._is_scoped(slot) else slot for slot in ranked]]
        return ordered

    def may_precede(self, inner: Slot, outer: Slot) -> bool:
        """Whether some bundle could put the one directly inside the other."""
        if inner.group != outer.group:
            return False
        by_scope = self._is_scoped(inner) and self._is_scoped(outer)
        derives = any(
            self.classes.derives(slot.tag) and slot.tag not in self.classes.groups for slot in (inner, outer)
        )
        return self.rank[inner] < self.rank[outer] or by_scope or derives
