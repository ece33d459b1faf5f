"""P(tags | class): a Markov chain over a bundle's tags, interpolated as by Witten and Bell (1991).

A tag is predicted from all the tags before it, then from the last two, the last one, and the last one's
dimension. So `N;PL;PSS1P;ABL` has a probability even if the table has no ablative after a possessive
of the first person, so long as some case follows some possessive.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache, lru_cache

from ccglab_bridge.learners.lattice.morphotactics.dimensions import Dimensions
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.word_classes import WordClasses

END = ""
_UNSEEN_STEP = 0.02
"""The count of a step between two dimensions whose order is known, but which were never neighbours."""


class Morphotactics:
    """For one group of word classes. Bundles are given as `Tags.tokens`, with how many words have each."""

    def __init__(
        self,
        bundles: Mapping[tuple[str, ...], int],
        classes: WordClasses,
        forbidden: Collection[tuple[str, str]],
    ) -> None:
        self.bundles = bundles
        self._classes = classes
        self.dimensions = Dimensions(bundles, classes, forbidden)
        self._whole: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._first_tags: dict[str, Counter[str]] = defaultdict(Counter)
        for tags, count in bundles.items():
            self._first_tags[classes.by_first_tag[tags[0]]][tags[0]] += count
            for at, tag in enumerate((*tags[1:], END), 1):
                self._whole[tags[:at]][tag] += count
        # As in Kneser-Ney smoothing, shorter histories count the contexts of a step, not its words.
        self._last: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._steps: dict[str, Counter[str]] = defaultdict(Counter)
        for history, following in self._whole.items():
            for recent in self._recent(history):
                self._last[recent].update(following.keys())
            self._steps[self.dimensions.of[history[-1]]].update(
                self.dimensions.of.get(tag, END) for tag in following
            )
        self._after = cache(self._after_recent)
        self._remembered = lru_cache(CACHED)(self.following)

    def first_tags(self, word_class: str) -> dict[str, float]:
        """The probability of each tag that opens a bundle of the class."""
        counts = self._first_tags[word_class]
        return {tag: count / counts.total() for tag, count in counts.items()}

    def chance(self, history: tuple[str, ...], tag: str) -> float:
        return self._remembered(history).get(tag, _UNSEEN_STEP**3)

    def whole_histories(self) -> Iterator[tuple[tuple[str, ...], dict[str, float]]]:
        """Each beginning of a training bundle, with what may follow it."""
        return ((history, self.following(history)) for history in self._whole)

    def recent_histories(self) -> Iterator[tuple[str, tuple[str, ...], dict[str, float]]]:
        """What any other history backs off to: a class or none, its last tags, and what may follow them."""
        known = {recent[at:] for recent in map(self._recent, self._whole) for at in range(len(recent))}
        for recent in sorted(known):
            word_class, *tags = recent[0] if len(recent) > 1 else ("", *recent[0])
            yield word_class, tuple(tags), self._after(recent)

    def _recent(self, history: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
        """Ever shorter histories: the word's class with its last two tags, with the last, and that alone."""
        word_class = self._classes.stretches(history)[-1][0]
        return tuple(dict.fromkeys([(word_class, *history[-2:]), (word_class, history[-1]), history[-1:]]))

    def following(self, history: tuple[str, ...]) -> dict[str, float]:
        """The probability of each tag that may come next, or of `END`."""
        return _interpolated(self._whole.get(history), self._after(self._recent(history)))

    def _after_recent(self, recent: tuple[tuple[str, ...], ...]) -> dict[str, float]:
        if len(recent) > 1:
            return _interpolated(self._last.get(recent[0]), self._after(recent[1:]))
        dimensions = self.dimensions
        own = dimensions.of[recent[0][0]]
        steps = dict.fromkeys([END, *sorted(dimensions.later[own])], _UNSEEN_STEP) | self._steps[own]
        total, chances = sum(steps.values()), dict[str, float]()
        for dimension, count in steps.items():
            members = (
                {tag: dimensions.counts[tag] for tag in dimensions.members[dimension]}
                if dimension
                else {END: 1}
            )
            chances |= {tag: count / total * uses / sum(members.values()) for tag, uses in members.items()}
        return _interpolated(self._last.get(recent[0]), chances)


def _interpolated(counts: Counter[str] | None, shorter: dict[str, float]) -> dict[str, float]:
    if not counts:
        return shorter
    kinds, total = len(counts), counts.total() + len(counts)
    return {tag: (counts.get(tag, 0) + kinds * chance) / total for tag, chance in shorter.items()}
