"""Fitting the network by stochastic gradient descent with dropout.

The loss is -log p(right reading) after each pass. Most tokens have one candidate and would teach nothing
that way, so the neighbours must also pick each token's reading from among those of the whole batch
(noise-contrastive estimation; van den Oord et al. 2018). That is how `the` comes to expect a noun.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from autograd import grad
from autograd.tracer import getval
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ccglab_bridge import progress
from ccglab_bridge.learners.context.batches import Batch
from ccglab_bridge.learners.context.choices import Floats, Indices, WordChoice
from ccglab_bridge.learners.context.network import (
    Dropout,
    Traced,
    Weights,
    for_batch,
    forward,
    initial_weights,
    product,
    times,
    weighed,
)

_LEAST_EPOCHS, _MOST_EPOCHS = 4, 40
_LEAST_STEPS = 450
_BATCH_TOKENS = 300
_LAYER_RATE = 0.006
_FEATURE_RATE = 0.02
_DROPOUT = 0.3
CONTRAST = 3
_LEAST_USES = 10


class JudgedChoice(NamedTuple):
    """One training token."""

    choice: WordChoice
    merits: Sequence[float]
    """How near each candidate is to the right reading. The nearest count as right."""


def descent(weights: Weights, batch: Batch, right: Floats, drop: Dropout) -> Traced:
    """A number with the loss's gradient: each score times the loss's slope at it, p - p(given right)."""
    passes = forward(weights, batch, drop)
    total = sum(
        weighed(scores, batch.softmax(getval(scores)) - batch.softmax(getval(scores) + right))
        for scores in (passes.alone, passes.in_context)
    )
    pairings = product(passes.expected, times(batch.summing(batch.softmax(right)), passes.readings).T)
    slopes = np.exp(getval(pairings) - getval(pairings).max(axis=1, keepdims=True))
    slopes *= CONTRAST / slopes.sum(axis=1, keepdims=True)
    slopes[np.diag_indices(len(slopes))] -= CONTRAST
    return total + weighed(pairings, slopes)


class _Masks:
    """Each mask is a stretch of one long one, which is much quicker than drawing it anew."""

    def __init__(self, rate: float, random: np.random.Generator) -> None:
        self._rate, self._random = rate, random
        self._long = np.ones(0, np.float32)

    def __call__(self, values: Traced) -> Traced:
        if isinstance(values, csr_array):
            return csr_array((self._mask(values.nnz), values.indices, values.indptr), values.shape)
        return values * self._mask(values.size).reshape(values.shape)

    def _mask(self, size: int) -> Floats:
        if len(self._long) <= 2 * size:
            kept = self._random.random(8 * size + 1) >= self._rate
            self._long = (kept / (1 - self._rate)).astype(np.float32)
        start = self._random.integers(len(self._long) - size)
        return self._long[start : start + size]


class _Optimiser:
    """Adam for the layers. Features take AdaGrad from a high start, so that the rare ones stay small."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._moments = {
            name: np.zeros((2, *values.shape), np.float32)
            for name, values in weights.items()
            if name != "features"
        }
        self._squares = np.full(len(weights["features"]), 0.3, np.float32)

    def step(self, slopes: Weights, batch: Batch, pace: float) -> None:
        for rows, slope in ((batch.words.used, slopes["words"]), (batch.readings.used, slopes["readings"])):
            self._squares[rows] += np.einsum("ij,ij->i", slope, slope) / slope.shape[1]
            self._weights["features"][rows] -= slope * (
                pace * _FEATURE_RATE / np.sqrt(self._squares[rows, None])
            )
        for name, (mean, square) in self._moments.items():
            slope = slopes[name]
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            # A unit with many inputs would move too far if each moved as much as those of a small one.
            rate = pace * _LAYER_RATE * min(1, (32 / len(slope)) ** 0.5)
            self._weights[name] -= rate * mean / (np.sqrt(square) + 1e-3)


def _groups(
    sentences: Sequence[Sequence[JudgedChoice]], order: Indices
) -> Iterator[list[Sequence[JudgedChoice]]]:
    group: list[Sequence[JudgedChoice]] = []
    for at in order:
        for start in range(0, len(sentences[at]), _BATCH_TOKENS):
            if sum(map(len, group)) >= _BATCH_TOKENS:
                yield group
                group = []
            group.append(sentences[at][start : start + _BATCH_TOKENS])
    yield group


def _right(examples: Iterable[JudgedChoice]) -> Floats:
    """0 for each right candidate, and -inf for the others."""
    best = [merit == top for _, merits in examples for top in [max(merits)] for merit in merits]
    return np.where(best, 0, -np.inf).astype(np.float32)


def _common_features(batches: Iterable[tuple[Batch, Floats]], count: int) -> NDArray[np.bool_]:
    """Whether enough tokens have each feature, in their word or in their right reading."""
    uses = np.zeros(count)
    for batch, right in batches:
        uses[batch.words.used] += batch.words.matrix.sum(axis=0)
        uses[batch.readings.used] += batch.readings.matrix.T @ batch.softmax(right)
    common: NDArray[np.bool_] = uses >= _LEAST_USES
    return common


def fit(
    sentences: Sequence[Sequence[JudgedChoice]], names: Sequence[str], evidence_dropout: float
) -> tuple[list[str], Weights]:
    """The features of `names` that are kept, and the weights. The same sentences give the same weights."""
    random = np.random.default_rng(0)

    drop = Dropout(_Masks(_DROPOUT, random), _Masks(evidence_dropout, random))
    batches = [
        (Batch([[each.choice for each in sentence] for sentence in group]), _right(chain(*group)))
        for group in _groups(sentences, random.permutation(len(sentences)))
    ]
    kept = _common_features(batches, len(names))
    for batch, _ in batches:
        batch.words, batch.readings = batch.words.among(kept), batch.readings.among(kept)
    weights = initial_weights(int(kept.sum()), batch.evidence.shape[1], random)
    optimiser = _Optimiser(weights)
    epochs = min(max(_LEAST_EPOCHS, _LEAST_STEPS // len(batches)), _MOST_EPOCHS)
    order = np.concatenate([random.permutation(len(batches)) for _ in range(epochs)])
    with progress.task("Learning from context", len(order)) as advance:
        for step, at in enumerate(order):
            batch, right = batches[at]
            optimiser.step(
                grad(descent)(for_batch(weights, batch), batch, right, drop), batch, 1 - step / len(order)
            )
            advance(1)
    return list(compress(names, kept)), weights
