"""In which order a bundle's affixes stand.

Most tags have fixed places, whatever order the table writes them in. Some, such as a causative and a
reciprocal, stand in the order of their scope, which is the order written. A tag that derives a
word opens a new stretch, in which the places start again.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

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
        self.of = cache(self._of)
        self._is_scoped = set(self.scoped).__contains__

    def _of(self, tags: tuple[str, ...]) -> list[Slot]:
        """The slots of a bundle's tokens: suffixes from the stem outward, then prefixes likewise."""
        return self._side(tags, False) + self._side(tags, True)

    def _side(self, tags: Sequence[str], prefix: bool) -> list[Slot]:
        stretches = self.classes.stretches(tags)
        group, ordered = self.classes.groups[stretches[0][0]], []
        for number, (_, stretch) in enumerate(stretches):
            written = [Slot(group, prefix, tag, second) for tag in stretch for second in (False, True)]
            opening = [slot for slot in written[: 2 * bool(number)] if slot in self.rank]
            written = [slot for slot in written[2 * bool(number) :] if slot in self.rank]
            by_scope = filter(self._is_scoped, written)
            ranked = sorted(written, key=self.rank.__getitem__)
            ordered += opening + [next(by_scope) if self._is_scoped(slot) else slot for slot in ranked]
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
