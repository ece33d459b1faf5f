"""Segmentation of training words by their vectors: the thesis's Algorithm 1."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise
from typing import TypeAlias

from ccglab_bridge.data.corpus.vectors import Vectors
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import RootedWord, Scheme
from ccglab_bridge.data.splits import Segments, Split

THRESHOLD = 0.25

Segmented: TypeAlias = tuple[RootedWord, Segments]


def all_splits(word: RootedWord, suffixes: int, prefixes: Container[str] | None = None) -> Iterator[Segments]:
    """Every way to cut what follows the stem into so many suffixes, in the order of the thesis's list 5.4.

    With `prefixes`, a cut can only follow one of those.
    """
    start, end = len(word.stem), len(word.form)
    places = [cut for cut in range(start + 1, end) if prefixes is None or word.form[:cut] in prefixes]
    for cuts in combinations(places, suffixes - 1) if start < end else ():
        yield tuple(word.form[left:right] for left, right in pairwise((0, start, *cuts, end)))


def words_to_compare(rows: Iterable[Row], scheme: Scheme) -> set[str]:
    """Every word whose vector can matter in segmenting `rows`."""
    words: set[str] = set()
    for lemma, form in {(row.lemma, row.form) for row in rows}:
        words.update(accumulate(form), [lemma], (each.root(lemma) for each in scheme.classes))
    return words


@dataclass(frozen=True, slots=True)
class Segmenter:
    vectors: Vectors | None
    """Without them every split passes, and none has cosines."""
    threshold: float = THRESHOLD

    def judge(self, word: RootedWord, segments: Segments) -> Split:
        if (vectors := self.vectors) is None:
            return Split(segments, ())
        # The root stands for the stem, since `kitab` is no word; many verbs are only met as their lemma.
        root = next((each for each in (word.root, word.lemma) if each in vectors), word.root)
        prefixes = [root, *list(accumulate(segments))[1:]]
        boundaries = list(pairwise(prefixes))
        cosines = tuple(vectors.cosine(left, right) for left, right in boundaries)
        for (left, right), cosine in zip(boundaries, cosines, strict=True):
            if cosine is None:
                return Split(segments, cosines, f"no vector for {right if left in vectors else left}")
            if cosine < self.threshold:
                return Split(segments, cosines, f"cosine of {left} and {right} is below the threshold")
        return Split(segments, cosines)

    def splits(self, word: RootedWord) -> list[Split]:
        """Algorithm 1: every split with a suffix for each function, kept or dropped."""
        return [self.judge(word, segments) for segments in all_splits(word, len(word.functions))]

    def segment(self, words: Iterable[RootedWord]) -> list[Segmented]:
        """Each word with each of its splits that is kept."""
        return [(word, split.segments) for word in words for split in self.splits(word) if split.kept]
