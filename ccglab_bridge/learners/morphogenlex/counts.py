"""Splits ranked by the word table alone: expectation maximisation (Dempster, Laird and Rubin 1977).

A split's probability is the product of P(suffix | function, previous function) over its suffixes.
`evlerde` may be `-ler-de`, `-le-rde` or `-lerd-e`. Other words also have `-ler` for the plural, but
none has `-lerd`, so each round moves more of the word's weight to the first.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate
from math import fsum, prod
from typing import NamedTuple, TypeAlias

from ccglab_bridge.data.schemes import RootedWord
from ccglab_bridge.data.splits import Segments, Split
from ccglab_bridge.learners.morphogenlex.segment import Segmented, all_splits

_ROUNDS = 10
_SPLITS_RECORDED = 10
_UNSEEN = 0.01
"""What a suffix that no hint has counts for in the first round."""


class _Use(NamedTuple):
    category: str
    previous: str
    function: str
    suffix: str


_Ending: TypeAlias = tuple[str, str, tuple[str, ...]]
"""A category, the letters after the stem, and the functions. Words that share these are cut alike."""


def _ending(word: RootedWord) -> _Ending:
    return word.category, word.form[len(word.stem) :], word.functions


def _uses(word: RootedWord, segments: Segments) -> list[_Use]:
    steps = zip(("", *word.functions), word.functions, segments[1:], strict=False)
    return [_Use(word.category, *step) for step in steps]


def _built_on_others(words: Iterable[RootedWord], endings: Container[_Ending]) -> Iterator[Segmented]:
    """The splits that leave another word's ending at each cut, as `-ler-de` leaves the plural `-ler`."""
    for word in words:
        for segments in all_splits(word, len(word.functions)):
            inner = enumerate(accumulate(segments[1:-1]), 1)
            if all((word.category, letters, word.functions[:count]) in endings for count, letters in inner):
                yield word, segments


def likeliest_splits(
    words: Sequence[RootedWord], hints: Iterable[Segmented] = ()
) -> dict[RootedWord, list[Segments]]:
    """Each word's splits with a suffix for each function, best first. `hints` add to the first counts."""
    examples = {_ending(word): word for word in words}
    sizes = Counter(map(_ending, words))
    splits = {
        ending: [_uses(word, segments) for segments in all_splits(word, len(word.functions))]
        for ending, word in examples.items()
    }
    counts: dict[_Use, float] = defaultdict(lambda: _UNSEEN)
    for word, segments in [*hints, *_built_on_others(words, examples)]:
        for use in _uses(word, segments):
            counts[use] += 1

    # A word's splits have the same functions, so counts rank them as the probabilities would.
    def weight(uses: Sequence[_Use]) -> float:
        return prod(map(counts.__getitem__, uses))

    for _ in range(_ROUNDS):
        expected: dict[_Use, float] = defaultdict(float)
        for ending, candidates in splits.items():
            weights = list(map(weight, candidates))
            scale = sizes[ending] / fsum(weights)
            for uses, each in zip(candidates, weights, strict=True):
                for use in uses:
                    expected[use] += each * scale
        counts = expected
    for candidates in splits.values():
        candidates.sort(key=weight, reverse=True)
    return {
        word: [(word.stem, *(use.suffix for use in uses)) for uses in splits[_ending(word)]] for word in words
    }


def judge_by_counts(words: Sequence[RootedWord], kept: int) -> list[tuple[RootedWord, list[Split]]]:
    """In place of Algorithm 1, where there are no vectors: each word keeps its likeliest splits."""
    return [
        (
            word,
            [
                Split(segments, (), None if place < kept else "other suffixes are commoner in the table")
                for place, segments in enumerate(splits[: max(kept, _SPLITS_RECORDED)])
            ],
        )
        for word, splits in likeliest_splits(words).items()
    ]
