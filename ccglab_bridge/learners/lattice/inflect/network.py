"""The network that takes each decision: one hidden layer between context features and label features.

    P(option | context) ∝ exp(prior + label(option) · relu(Σ scale · vector(feature)))

`label` sums the vectors of the option's own features, so the options of different decisions share what they
learn: `l_r` after a plural and `d_n` after an ablative both begin with a consonant.
"""

from collections.abc import Sequence
from math import exp, log
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.lattice.inflect.candidates import Candidates
from ccglab_bridge.learners.lattice.inflect.features import Decision, FeatureBag

Matrix: TypeAlias = NDArray[np.float32]
StoredMatrix: TypeAlias = NDArray[np.float16]

PRECEDENT_BONUS = 4.0
"""A lemma is taken to do again what it did in its other forms, unless training shows otherwise."""


class Network:
    def __init__(
        self,
        features: Sequence[str],
        vectors: StoredMatrix,
        labels: Sequence[str],
        label_vectors: StoredMatrix,
    ) -> None:
        self.features = dict(zip(features, range(len(features)), strict=True))
        self.vectors = vectors.astype(np.float32)
        self.labels = dict(zip(labels, range(len(labels)), strict=True))
        self.label_vectors = label_vectors.astype(np.float32)
        self._floor = np.zeros(vectors.shape[1], np.float32)

    def log_probabilities(self, decision: Decision) -> dict[str, float]:
        candidates, tags, around, lemma, precedents = decision
        if len(candidates.options) == 1:
            return {candidates.options[0]: 0.0}
        hidden = self._vector(tags) + self._vector(around)
        if lemma:
            hidden += self._vector(lemma)
        if precedents:
            hidden += self._vector(precedents)
        matrix = self._matrix(candidates) if candidates.matrix is None else candidates.matrix
        # With so few options, plain floats are quicker than arrays.
        scores = list(
            map(float.__add__, matrix.dot(np.maximum(hidden, self._floor)).tolist(), candidates.priors)
        )
        if precedents:
            for at, option in enumerate(candidates.options):
                scores[at] += PRECEDENT_BONUS * (option in precedents.favoured)
        top = max(scores)
        total = top + log(sum([exp(score - top) for score in scores]))
        return {option: score - total for option, score in zip(candidates.options, scores, strict=True)}

    def _vector(self, bag: FeatureBag) -> Matrix:
        vector: Matrix | None = bag.vector
        if vector is None:
            rows = [row for row in map(self.features.get, bag.features) if row is not None]
            vector = bag.vector = np.add.reduce(self.vectors.take(rows, 0))
            if bag.scale != 1:
                vector *= bag.scale
        return vector

    def _matrix(self, candidates: Candidates) -> Matrix:
        rows = [[self.labels[label] for label in own if label in self.labels] for own in candidates.labels]
        matrix = candidates.matrix = np.array([self.label_vectors[some].sum(axis=0) for some in rows])
        return matrix
