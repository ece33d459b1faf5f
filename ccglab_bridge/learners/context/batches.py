"""Sentences of candidate readings, packed into the arrays that the network reads."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from ccglab_bridge.learners.context.choices import FEATURE_BYTES, Floats, Indices, WordChoice

_NEIGHBOURS = (-2, -1, 1, 2)
_FADING = 0.8
_FARTHEST = 10
VIEWS = len(_NEIGHBOURS) + 2


class Bags(NamedTuple):
    """Which features each item has. Column `j` stands for feature number `used[j]`."""

    matrix: csr_array
    used: Indices

    @classmethod
    def of(cls, features: Iterable[bytes], sizes: ArrayLike) -> "Bags":
        numbers = np.frombuffer(b"".join(features), np.intc)
        present = np.bincount(numbers, minlength=1) > 0
        columns = (np.cumsum(present) - 1)[numbers]
        starts = np.append(0, np.cumsum(sizes))
        shape = len(starts) - 1, int(present.sum())
        return cls(
            csr_array((np.ones(len(numbers), np.float32), columns, starts), shape), np.flatnonzero(present)
        )

    def among(self, kept: NDArray[np.bool_]) -> "Bags":
        """Only the `kept` features, numbered anew."""
        columns = np.flatnonzero(kept[self.used])
        return Bags(self.matrix[:, columns], (np.cumsum(kept) - 1)[self.used[columns]])


class Batch:
    """Sentences end to end. The candidates of token `t` are rows `starts[t]` to `starts[t + 1]`."""

    def __init__(self, sentences: Sequence[Sequence[WordChoice]]) -> None:
        own, readings, features, sizes, evidence, _ = zip(*chain.from_iterable(sentences), strict=True)
        counts = list(map(len, readings))
        self.words = Bags.of(own, [len(each) // FEATURE_BYTES for each in own])
        self.readings = Bags.of(features, np.frombuffer(b"".join(sizes), np.intc))
        self.token: Indices = np.repeat(np.arange(len(counts)), counts)
        self.evidence = np.frombuffer(b"".join(evidence), "f4").reshape(len(self.token), -1)
        self.starts: Indices = np.cumsum([0, *counts[:-1]])
        self.views = _views(list(map(len, sentences)))

    def best(self, scores: Floats) -> Indices:
        """The row of each token's best candidate; the first of equals."""
        top = np.flatnonzero(scores == np.maximum.reduceat(scores, self.starts)[self.token])
        return top[np.searchsorted(top, self.starts)]

    def summing(self, weights: Floats) -> csr_array:
        """The matrix that sums each token's candidates with these weights."""
        return csr_array((weights, np.arange(len(weights)), np.append(self.starts, len(weights))))

    def softmax(self, scores: Floats) -> Floats:
        """Scores as probabilities among each token's candidates."""
        weights: Floats = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.token])
        weights /= np.add.reduceat(weights, self.starts)[self.token]
        return weights


def _views(lengths: Sequence[int]) -> csr_array:
    """`VIEWS` rows for each token: each near neighbour, then its left and its right, fading with distance."""
    sentence = np.repeat(np.arange(len(lengths)), lengths)
    far = range(1, _FARTHEST + 1)
    links = [(view, offset, 1.0) for view, offset in enumerate(_NEIGHBOURS)]
    links += [(VIEWS - 2, -distance, _FADING**distance / 2) for distance in far]
    links += [(VIEWS - 1, distance, _FADING**distance / 2) for distance in far]
    views, offsets, weights = map(np.array, zip(*links, strict=True))
    count = len(sentence)
    seen = np.arange(count)[:, None] + offsets
    inside = (seen >= 0) & (seen < count) & (sentence[seen % count] == sentence[:, None])
    token, link = np.nonzero(inside)
    starts = np.searchsorted(token * VIEWS + views[link], np.arange(count * VIEWS + 1))
    return csr_array((weights[link].astype(np.float32), seen[inside], starts), (count * VIEWS, count))
