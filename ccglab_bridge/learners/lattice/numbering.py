"""The numbers by which the kernels know word classes and tags. A slot's number is its rank."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.jit import Span
from ccglab_bridge.learners.lattice.word_classes import WordClasses

_group = itemgetter(0)


class Numbering:
    def __init__(self, bundles: Iterable[Tags], classes: WordClasses) -> None:
        self._classes = classes
        self.classes = {name: number for number, name in enumerate(sorted(classes.groups))}
        self.tags = sorted({(classes.group_of(tags), tag) for tags in bundles for tag in tags.tokens})
        """A tag has another number in each group of classes."""
        self._numbers = {each: number for number, each in enumerate(self.tags)}
        self.groups = {
            group: Span(bisect_left(self.tags, group, key=_group), bisect_right(self.tags, group, key=_group))
            for group in sorted(set(classes.groups.values()))
        }
        """The numbers of each group's tags."""

    def of_tag(self, group: str, tag: str) -> int:
        return self._numbers[group, tag]

    def of_bundle(self, tokens: Sequence[str]) -> list[int]:
        group = self._classes.groups[self._classes.by_first_tag[tokens[0]]]
        return [self._numbers[group, tag] for tag in tokens]

    def tokens(self, numbers: Iterable[int]) -> tuple[str, ...]:
        return tuple([self.tags[number][1] for number in numbers])
