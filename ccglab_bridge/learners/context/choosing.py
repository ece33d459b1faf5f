"""Choosing among candidates with the fitted networks, whose probabilities are averaged.

The first pass does not depend on the sentence, so it is kept for a word that comes again. The second picks
the reading that is expected to get most right (minimum Bayes risk): of `NOUN|Sing` at 0.3, `NOUN|Plur` at 0.3
and `ADJ` at 0.4, it takes a noun.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from operator import iadd
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.arrays import Floats, Indices
from ccglab_bridge.learners.context.choices import Bags, Choices, Contests
from ccglab_bridge.learners.context.key_tables import KeyIndex
from ccglab_bridge.learners.context.neighbours import Neighbours
from ccglab_bridge.learners.context.network import WIDTH, Weights, first_pass, matches, second_pass
from ccglab_bridge.learners.context.word_by_word import SURE

Reading = TypeVar("Reading")

_HOPELESS = 1e-3
"""No context saves a reading that is so unlikely alone."""
_CLASS_WORTH = 2
"""Of the right part of speech, where the right reading as a whole is worth 1."""
_SURE_OF_A_GUESS = 0.95
"""For a new stem, the right reading may be none of the candidates."""


@dataclass(slots=True)
class Prospects(Generic[Reading]):
    """A word after the first pass. Its numbers are bytes, since those of a text are joined at once."""

    vectors: bytes
    rows: bytes
    readings: Sequence[Reading]


class Chosen(NamedTuple, Generic[Reading]):
    """For each token."""

    readings: list[Reading]
    chances: list[float]
    unsure: list[bool]


@dataclass(frozen=True)
class Chooser:
    features: KeyIndex
    networks: list[dict[str, NDArray[np.float16]]]

    @classmethod
    def of(cls, features: KeyIndex, networks: Sequence[Weights]) -> "Chooser":
        """In half precision, so that it gives the same answers before it is saved as after."""
        return cls(
            features, [{name: each.astype(np.float16) for name, each in own.items()} for own in networks]
        )

    def prospects(
        self, choices: Choices, readings: Callable[[Indices], list[Reading]]
    ) -> list[Prospects[Reading]]:
        """`readings` gives the candidates at some rows."""
        contests, words = Contests(choices.sizes), self._sums(choices.words)
        parts = [(self._sums(bags), bag) for bags, bag in choices.features]
        passes = []
        for own in self._weights:
            vectors = reduce(iadd, [(sums @ own["features"]).take(bag, axis=0) for sums, bag in parts])
            passes.append(
                first_pass(own, words @ own["features"], vectors, choices.evidence, contests, _Sums)
            )
        chances = np.sum([each.chances for each in passes], axis=0)
        kept = np.flatnonzero(chances >= _HOPELESS * contests.top(chances))
        rows = np.empty(len(kept), self._row_type)
        rows["class"], rows["guess"] = choices.classes[kept], choices.guesses[kept]
        for network, each in enumerate(passes):
            rows["supported"][:, network], rows["score"][:, network] = each.supported[kept], each.scores[kept]
        vectors, packed, size = np.hstack([each.tokens for each in passes]), rows.tobytes(), rows.itemsize
        left = readings(kept)
        spans = pairwise(np.searchsorted(kept, contests.bounds).tolist())
        return [
            Prospects(vector.tobytes(), packed[start * size : end * size], left[start:end])
            for vector, (start, end) in zip(vectors, spans, strict=True)
        ]

    def chosen(self, tokens: Sequence[Prospects[Reading]], lengths: Sequence[int]) -> Chosen[Reading]:
        """For sentences of these lengths, end to end."""
        joined = b"".join([each.vectors for each in tokens])
        vectors = np.frombuffer(joined, np.float32).reshape(len(tokens), -1, WIDTH)
        rows = np.frombuffer(b"".join([each.rows for each in tokens]), self._row_type)
        contests = Contests(np.array([len(each.readings) for each in tokens]))
        neighbours = Neighbours(lengths)
        chances = np.zeros(len(rows), np.float32)
        for network, weights in enumerate(self._weights):
            asked = second_pass(weights, vectors[:, network], neighbours).asked
            scores = rows["score"][:, network] + matches(rows["supported"][:, network], asked, contests)
            chances += contests.softmax(scores) / len(self._weights)
        alike = contests.word * (rows["class"].max() + 1) + rows["class"]
        best = contests.best(chances + _CLASS_WORTH * np.bincount(alike, chances)[alike])
        unsure = chances[best] < np.where(rows["guess"][best], _SURE_OF_A_GUESS, SURE)
        places = zip(tokens, (best - contests.starts).tolist(), strict=True)
        return Chosen([each.readings[at] for each, at in places], chances[best].tolist(), unsure.tolist())

    def _sums(self, bags: Bags) -> "_Sums":
        return _Sums((None, *bags.numbers(self.features)))

    @cached_property
    def _weights(self) -> list[Weights]:
        return [{name: each.astype(np.float32) for name, each in own.items()} for own in self.networks]

    @cached_property
    def _row_type(self) -> np.dtype[np.void]:
        count = len(self.networks)
        scored = [("supported", "f4", (count, WIDTH)), ("score", "f4", (count,))]
        return np.dtype([*scored, ("class", "i4"), ("guess", "?")], align=True)


class _Sums:
    """The product of scipy's `csr_array`, which takes longer to import than a page takes to annotate."""

    def __init__(self, rows: tuple[Floats | None, Indices, Indices]) -> None:
        """Without weights, each is 1."""
        self._weights, self._columns, self._bounds = rows

    def __matmul__(self, dense: Floats) -> Floats:
        sizes = np.diff(self._bounds)
        sums = np.empty((len(sizes), dense.shape[1]), np.float32)
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            rows = np.flatnonzero(sizes == size)
            places = self._bounds[rows] + np.arange(size)[:, None]
            terms = dense.take(self._columns[places], axis=0)
            if self._weights is not None:
                terms *= self._weights[places, None]
            sums[rows] = terms.sum(axis=0)
        return sums
