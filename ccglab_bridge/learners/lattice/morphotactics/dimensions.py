"""Which tags are values of one dimension, as the cases are, and so which bundles cannot be."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import combinations
from math import sqrt

from ccglab_bridge.data.tags import CLOSE
from ccglab_bridge.learners.lattice.word_classes import WordClasses

_ALIKE = 0.3
"""The least likeness, by their neighbours, of two tags of one dimension."""
_MISSED_MEETINGS = 3.0
"""Two tags exclude each other if chance would have brought them together this often, and it never did."""


class Dimensions:
    """For one group of word classes. A dimension is named by its commonest tag."""

    def __init__(
        self,
        bundles: Mapping[tuple[str, ...], int],
        classes: WordClasses,
        forbidden: Collection[tuple[str, str]] = (),
    ) -> None:
        self._classes, self._forbidden = classes, forbidden
        self.counts: Counter[str] = Counter()
        self._ordered: set[tuple[str, str]] = set()
        self.most_repeats: Counter[str] = Counter()
        self._stretches = 0
        self._after: dict[str, set[str]] = defaultdict(set)
        self._before: dict[str, set[str]] = defaultdict(set)
        neighbours: dict[str, Counter[tuple[bool, str]]] = defaultdict(Counter)
        for tags, count in bundles.items():
            for tag in tags:
                self.most_repeats[tag] = max(self.most_repeats[tag], tags.count(tag))
            for _, stretch in classes.stretches(tags):
                self._stretches += count
                self._ordered.update(combinations(stretch, 2))
                for before, tag, after in zip(["", *stretch], stretch, [*stretch[1:], ""], strict=False):
                    self.counts[tag] += count
                    neighbours[tag].update([(False, before), (True, after)])
        for first, second in self._ordered:
            self._after[first].add(second)
            self._before[second].add(first)
        self.excludes = cache(self._excludes)
        self.of = self._clustered(neighbours, {tags[0] for tags in bundles})
        self.members: dict[str, list[str]] = defaultdict(list)
        for tag, dimension in self.of.items():
            self.members[dimension].append(tag)
        self.later = _closure({(self.of[a], self.of[b]) for a, b in self._ordered})
        """For each dimension, those that are known to be written after it."""

    def _clustered(
        self, neighbours: Mapping[str, Counter[tuple[bool, str]]], first_tags: set[str]
    ) -> dict[str, str]:
        """Each tag joins the likest dimension that has no commoner tag which it meets."""

        def likeness(tag: str, other: str) -> float:
            if "=" in tag + other and tag not in first_tags and other not in first_tags:
                return 1.0 if tag.partition("=")[0] == other.partition("=")[0] else -1.0
            if self.meet(tag, other) or {tag, other} & {CLOSE, *first_tags}:
                return -1.0
            return _cosine(neighbours[tag], neighbours[other]) / (2 if self._lie_apart(tag, other) else 1)

        dimensions: list[list[str]] = []
        # In the second round a common tag may leave for rarer ones that are liker.
        for tag in sorted(self.counts, key=lambda tag: (-self.counts[tag], tag)) * 2:
            dimensions = [
                rest for members in dimensions if (rest := [each for each in members if each != tag])
            ]
            scores = [[likeness(tag, other) for other in members] for members in dimensions]
            barred = [
                any(
                    score < 0 and self.counts[other] >= self.counts[tag]
                    for score, other in zip(some, members, strict=True)
                )
                for some, members in zip(scores, dimensions, strict=True)
            ]
            fits = [0.0 if bar else max(some) for some, bar in zip(scores, barred, strict=True)]
            if max(fits, default=0) >= _ALIKE:
                dimensions[fits.index(max(fits))].append(tag)
            else:
                dimensions.append([tag])
        return {tag: members[0] for members in dimensions for tag in members}

    def conflict(self, tags: Sequence[str]) -> str | None:
        """Why no word has these tags; `None` if one may."""
        for tag in tags:
            if tag not in self.of:
                return f"no {tags[0]} of the training table has {tag}"
        for _, stretch in self._classes.stretches(tags):
            for first, second in combinations(stretch, 2):
                if self.forbids(first, second):
                    return f"the model's settings say that {first} never goes with {second}"
            for first, second in combinations(stretch[1:], 2):
                if self.excludes(first, second):
                    if first == second:
                        return f"no word of the training table has {first} twice"
                    if self.of[first] == self.of[second]:
                        rivals = " ".join(self.members[self.of[first]])
                        return f"{first} and {second} exclude each other: a word has one of {rivals}"
                    return f"the training table never combines {first}, or a tag like it, with {second}"
        return None

    def meet(self, first: str, second: str) -> bool:
        return (first, second) in self._ordered or (second, first) in self._ordered

    def forbids(self, first: str, second: str) -> bool:
        """Unlike what `excludes` infers, this may be said of a part of speech."""
        said = (first, second) in self._forbidden or (second, first) in self._forbidden
        return said and not self.meet(first, second)

    def _lie_apart(self, first: str, second: str) -> bool:
        """Whether some tag is known to stand between them, which gives them an order."""
        return bool(self._after[first] & self._before[second] or self._after[second] & self._before[first])

    def missed_meetings(self, first: str, second: str) -> float:
        """How often chance would have put them in one word, if nothing ever did."""
        return 0.0 if self.meet(first, second) else self.counts[first] * self.counts[second] / self._stretches

    def precedes(self, first: str, second: str) -> bool:
        """Whether the table writes the one, or a tag like it, before the other."""
        if self.meet(first, second):
            return (first, second) in self._ordered
        return (
            self.of[second] in self.later[self.of[first]]
            and self.of[first] not in self.later[self.of[second]]
        )

    def always_before(self, first: str, second: str) -> bool:
        return self.precedes(first, second) and not self.precedes(second, first)

    def _excludes(self, first: str, second: str) -> bool:
        if self.forbids(first, second):
            return True
        own, other = self.of[first], self.of[second]
        apart = first != second and self._lie_apart(first, second)
        if self.meet(first, second) or (apart and own != other):
            return False
        if own != other and (own in self.later[other] or other in self.later[own]):
            return False
        sizes = [sum(self.counts[tag] for tag in self.members[name]) for name in (own, other)]
        if own == other and first != second:
            rarer = min(self.counts[first], self.counts[second])
            # Two of a kind may stand in different places, as Turkish 3PL and 1SG do; that takes more proof.
            return rarer * (sizes[0] - rarer) >= (10 if apart else 1) * _MISSED_MEETINGS * self._stretches
        return first == second or sizes[0] * sizes[1] >= 10 * _MISSED_MEETINGS * self._stretches


def _cosine(one: Counter[tuple[bool, str]], other: Counter[tuple[bool, str]]) -> float:
    shared = sum(count * other[key] for key, count in one.items())
    return shared / sqrt(sum(n * n for n in one.values()) * sum(n * n for n in other.values()))


def _closure(pairs: set[tuple[str, str]]) -> dict[str, set[str]]:
    """Warshall's algorithm."""
    later: dict[str, set[str]] = defaultdict(set)
    for first, second in pairs:
        later[first].add(second)
    for middle, onward in list(later.items()):
        for reached in later.values():
            if middle in reached:
                reached |= onward
    return later
