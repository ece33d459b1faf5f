"""Fitting the networks by stochastic gradient descent with dropout."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from math import prod
from operator import add

import numpy as np
from scipy.sparse import csr_array, vstack
from threadpoolctl import threadpool_limits

from ccglab_bridge import progress
from ccglab_bridge.learners.arrays import Floats, Indices, picked, stretches
from ccglab_bridge.learners.context.choices import Bags, Contests, Lesson, SharedBags
from ccglab_bridge.learners.context.choosing import Chooser
from ccglab_bridge.learners.context.gradient import Batch, gradient
from ccglab_bridge.learners.context.key_tables import KeyCounts, KeyIndex
from ccglab_bridge.learners.context.neighbours import VIEWS, Neighbours
from ccglab_bridge.learners.context.network import HIDDEN, WIDTH, Dropout, Weights, initial_weights

_LEAST_EPOCHS, _MOST_EPOCHS = 3, 40
_SHORT_TEXT_BATCHES = 90
"""On a short text, chance decides more, and there is time to average three networks."""
_LEAST_STEPS = 450
_BATCH_TOKENS = 300
_LAYER_RATE = 0.01
_FEATURE_RATE = 0.02
_DROPOUT = 0.3
_LEAST_USES = 10
"""A rarer feature would only be learned by heart."""


def fit(lessons: Sequence[Lesson], text: Indices, lengths: Sequence[int], evidence_dropout: float) -> Chooser:
    """The same text gives the same weights.

    Args:
        text: Each token's place among the words of all the lessons.
        lengths: Those of the text's sentences.
    """
    random, features = np.random.default_rng(0), _common_features(lessons)
    batches = list(_batches(lessons, features, text, _sentence_groups(lengths, random)))
    steps = min(max(_LEAST_EPOCHS * len(batches), _LEAST_STEPS), _MOST_EPOCHS * len(batches))
    count, measures = 3 if len(batches) <= _SHORT_TEXT_BATCHES else 1, batches[0].evidence.shape[1]
    networks = [initial_weights(len(features), measures, random) for _ in range(count)]
    with threadpool_limits(1, "blas"), progress.task("Learning from context", steps * count) as advance:
        for weights in networks:
            epochs = [random.permutation(len(batches)) for _ in range(0, steps, len(batches))]
            order = np.concatenate(epochs)[:steps]
            _descend(weights, picked(batches, order), evidence_dropout, random, advance)
    return Chooser.of(features, networks)


def _batches(
    lessons: Sequence[Lesson], features: KeyIndex, text: Indices, groups: Iterable[tuple[Indices, Indices]]
) -> Iterator[Batch]:
    contests = Contests(np.concatenate([lesson.choices.sizes for lesson in lessons]))
    words = vstack([_matrix(lesson.choices.words, features) for lesson in lessons], "csr")
    readings = vstack([_joined(lesson.choices.features, features) for lesson in lessons], "csr")
    evidence = np.concatenate([lesson.choices.evidence for lesson in lessons])
    right = np.concatenate(list(map(_right, lessons)))
    for starts, sizes in groups:
        own = text[stretches(starts, sizes)[1]]
        rows = stretches(contests.starts[own], contests.sizes[own])[1]
        bags = _narrowed(words[own], readings[rows])
        views = csr_array(Neighbours(sizes).sparse_views(), (VIEWS * len(own), len(own)))
        yield Batch(*bags, evidence[rows], right[rows], Contests(contests.sizes[own]), views)


def _right(lesson: Lesson) -> Floats:
    merits = lesson.merits.astype(np.float32)
    return np.where(merits == Contests(lesson.choices.sizes).top(merits), 0, -np.inf).astype(np.float32)


def _common_features(lessons: Sequence[Lesson]) -> KeyIndex:
    """Those that enough tokens have, in their word or in their right reading."""
    keys, uses = [], []
    for lesson in lessons:
        choices, contests = lesson.choices, Contests(lesson.choices.sizes)
        shares = contests.softmax(_right(lesson)) * lesson.tokens[contests.word]
        keys.append(choices.words.keys)
        uses.append(np.repeat(lesson.tokens, choices.words.sizes))
        for bags, bag in choices.features:
            own = np.repeat(np.bincount(bag, shares, len(bags.sizes)), bags.sizes)
            keys.append(bags.keys[own > 0])
            uses.append(own[own > 0])
    counts = KeyCounts.of(np.concatenate(keys), np.concatenate(uses))
    return KeyIndex.of(counts.index.keys[counts.counts >= _LEAST_USES])[0]


def _matrix(bags: Bags, features: KeyIndex) -> csr_array:
    columns, bounds = (each.astype(np.int32) for each in bags.numbers(features))
    return csr_array((np.ones(len(columns), np.float32), columns, bounds), (len(bags.sizes), len(features)))


def _joined(parts: Sequence[SharedBags], features: KeyIndex) -> csr_array:
    return reduce(add, [_matrix(bags, features)[bag] for bags, bag in parts])


def _narrowed(words: csr_array, readings: csr_array) -> tuple[csr_array, csr_array, Indices]:
    """Without the columns that neither uses, and which are left."""
    used = np.flatnonzero(np.bincount(np.append(words.indices, readings.indices)))
    return words[:, used], readings[:, used], used


def _sentence_groups(
    lengths: Sequence[int], random: np.random.Generator
) -> Iterator[tuple[Indices, Indices]]:
    """The first token and the length of each sentence of a batch. A very long one is cut up."""
    ends = np.cumsum(lengths)
    group: list[tuple[int, int]] = []
    for at in random.permutation(len(lengths)):
        for start in range(ends[at] - lengths[at], ends[at], _BATCH_TOKENS):
            if sum(size for _, size in group) >= _BATCH_TOKENS:
                yield tuple(np.transpose(group))
                group = []
            group.append((start, min(_BATCH_TOKENS, ends[at] - start)))
    yield tuple(np.transpose(group))


def _descend(
    weights: Weights,
    batches: Sequence[Batch],
    evidence_dropout: float,
    random: np.random.Generator,
    advance: Callable[[int], None],
) -> None:
    optimiser = _Optimiser(weights)
    mask, evidence_mask = _Masks(_DROPOUT, random), _Masks(evidence_dropout, random)
    for step, batch in enumerate(batches):
        words, count = batch.words, len(batch.contests.sizes)
        thinned = batch._replace(
            words=csr_array((mask(words.nnz), words.indices, words.indptr), words.shape),
            evidence=batch.evidence * evidence_mask(*batch.evidence.shape),
        )
        drop = Dropout(mask(count, WIDTH), mask(count, WIDTH), mask(count, HIDDEN), mask(count, HIDDEN))
        optimiser.step(gradient(weights, thinned, drop), batch.used, 1 - step / len(batches))
        advance(1)


class _Masks:
    """Each mask is a stretch of one long one, which is much quicker than drawing it anew."""

    def __init__(self, rate: float, random: np.random.Generator) -> None:
        self._rate, self._random = rate, random
        self._long = np.ones(0, np.float32)

    def __call__(self, *shape: int) -> Floats:
        size = prod(shape)
        if len(self._long) <= 2 * size:
            kept = self._random.random(8 * size + 1) >= self._rate
            self._long = (kept / (1 - self._rate)).astype(np.float32)
        start = self._random.integers(len(self._long) - size)
        return self._long[start : start + size].reshape(shape)


class _Optimiser:
    """Adam for the layers. Features take AdaGrad from a high start, so that the rare ones stay small."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._moments = {name: np.zeros((2, *values.shape), np.float32) for name, values in weights.items()}
        self._squares = np.full(len(weights["features"]), 0.3, np.float32)

    def step(self, slopes: Weights, used: Indices, pace: float) -> None:
        slope = slopes.pop("features")
        self._squares[used] += np.einsum("ij,ij->i", slope, slope) / WIDTH
        self._weights["features"][used] -= slope * (pace * _FEATURE_RATE / np.sqrt(self._squares[used, None]))
        for name, slope in slopes.items():
            mean, square = self._moments[name]
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            # A unit with many inputs would move too far if each moved as much as those of a small one.
            rate = pace * _LAYER_RATE * min(1, (32 / len(slope)) ** 0.5)
            self._weights[name] -= rate * mean / (np.sqrt(square) + 1e-3)
