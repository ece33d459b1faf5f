"""Fitting the network to the training words' decisions: maximum likelihood, by AdaGrad with dropout.

Most decisions are soon mastered, as that a stem's first letters stay. After one pass over all of them, each
round draws the ones that the network still missed, and a share of the others.
"""

from collections.abc import Iterator
from math import ceil
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from ccglab_bridge import progress
from ccglab_bridge.jit import HashTable
from ccglab_bridge.learners.lattice.inflect.examples import Examples
from ccglab_bridge.learners.lattice.inflect.lemma_features import AS_NEW
from ccglab_bridge.learners.lattice.inflect.network import SCALE_UNIT, VECTOR_UNIT, Weights
from ccglab_bridge.learners.lattice.settings import LatticeSettings

Matrix: TypeAlias = NDArray[np.float32]
Integers: TypeAlias = NDArray[np.intp]

_INITIAL_SPREAD = 0.03
_COMMON = 50
"""A feature with fewer uses starts nearer to zero, since training will hardly correct it."""
_MASTERED = 0.04
"""A decision that is missed by less than this may be left out of a round."""
_PASSES_IN_A_ROUND = 3
_WARM_UP = 0.1
"""The share of the steps over which the rate rises. At once, the first steps would silence many units."""


class _TrainingSet:
    """Distinct decisions with their answers, as sparse matrices."""

    def __init__(self, collected: Examples) -> None:
        decisions, self.answers = collected.examples["decision"], collected.examples["answer"]
        # A decision that many words share counts for less than they do, since it must serve rare ones too.
        self.weights = np.sqrt(collected.counts, dtype=np.float32)
        names, columns = np.unique(collected.features["name"], return_inverse=True)
        by_feature: Any = csr_array(
            (
                collected.features["scale"].astype(np.float32) / SCALE_UNIT,
                columns,
                [0, *collected.bags["end"]],
            )
        )
        bags = np.stack([decisions[name] for name in ("tags", "around", "lemma", "precedents")], axis=1)
        ends = np.cumsum([0, *(bags >= 0).sum(axis=1)])
        self.bags: Any = csr_array(
            (np.ones(ends[-1], np.float32), bags[bags >= 0], ends), shape=(len(bags), len(collected.bags))
        )
        has_feature = (by_feature > 0).T.astype(np.float32)
        uses = has_feature @ (self.bags.T @ self.weights)
        # A feature of one word alone could only learn it by heart.
        lemma_bags, is_new = collected.lemmas["bag"], collected.lemmas["without"] == AS_NEW
        uses[has_feature @ np.bincount(lemma_bags[~is_new], minlength=len(collected.bags)) == 1] = 0
        self.as_new = np.isin(decisions["lemma"], lemma_bags[is_new])
        self.is_of_one_lemma = _of_one_lemma(collected, has_feature, self.bags)[uses > 1]
        self.features, self.uses, self.by_feature = names[uses > 1], uses[uses > 1], by_feature[:, uses > 1]
        self.is_of_tags = (has_feature @ np.bincount(bags[:, 0], minlength=len(collected.bags)) > 0)[uses > 1]
        self.first_options = decisions["alternatives"]["start"]
        self.sizes = decisions["alternatives"]["end"] - self.first_options
        self.priors = collected.alternatives["prior"].astype(np.float32)
        self.label_bags = collected.alternatives["labels"]
        is_label = np.bincount(by_feature[np.unique(self.label_bags)].indices, minlength=len(names)) > 0
        self.labels, self.by_label = names[is_label], by_feature[:, is_label]


def _of_one_lemma(collected: Examples, has_feature: Any, bags: Any) -> NDArray[np.bool_]:
    """Which features only one lemma's decisions have."""
    # A decision that sees no lemma has the bag -1, and so the owner 0, which stands for many.
    owner_of_bag = np.zeros(len(collected.bags) + 1)
    owner_of_bag[collected.lemmas["bag"]] = collected.lemmas["history"] + 1
    owners = owner_of_bag[collected.examples["decision"]["lemma"]]
    count, total, squares = (has_feature @ (bags.T @ owners**power) for power in range(3))
    # Its owners are all the same if they have no variance.
    alone: NDArray[np.bool_] = (total > 0) & (count * squares == total**2)
    return alone


class _Minibatch:
    """Some decisions, over only the features and labels that they have."""

    def __init__(self, data: _TrainingSet, rows: Integers) -> None:
        self.rows = rows
        inputs = data.bags[rows] @ data.by_feature
        # What only this lemma has would give it away.
        inputs.data[
            data.is_of_one_lemma[inputs.indices] & data.as_new[rows].repeat(np.diff(inputs.indptr))
        ] = 0
        self.features, columns = np.unique(inputs.indices, return_inverse=True)
        self.inputs: Any = csr_array(
            (inputs.data, columns.astype(np.int32), inputs.indptr.astype(np.int32)),
            shape=(len(rows), len(self.features)),
        )
        self.of_tags = np.flatnonzero(data.is_of_tags[self.features])
        self.sizes = data.sizes[rows]
        self.starts = self.sizes.cumsum() - self.sizes
        options = np.arange(self.sizes.sum()) + (data.first_options[rows] - self.starts).repeat(self.sizes)
        labelled = data.by_label[data.label_bags[options]]
        self.labels, columns = np.unique(labelled.indices, return_inverse=True)
        columns += np.arange(len(rows)).repeat(self.sizes).repeat(np.diff(labelled.indptr)) * len(self.labels)
        self.options: Any = csr_array(
            (labelled.data, columns.astype(np.int32), labelled.indptr.astype(np.int32)),
            shape=(len(options), len(rows) * len(self.labels)),
        )
        """For each option, its places in the table of decisions by labels."""
        self.inputs_back, self.options_back = self.inputs.T, self.options.T
        self.priors, self.weights = data.priors[options], data.weights[rows]
        self.answers = self.starts + data.answers[rows]
        self.misses = np.ones(len(rows), np.float32)
        """The probability that the last `gradients` gave to each decision's wrong options."""

    def gradients(self, vectors: Matrix, label_vectors: Matrix, dropout: Matrix) -> tuple[Matrix, Matrix]:
        """Of the negative log likelihood, by backpropagation."""
        hidden = self.inputs @ vectors
        gate = (hidden > 0) * dropout
        hidden *= gate
        scores = self.options @ (hidden @ label_vectors.T).ravel() + self.priors
        errors = np.exp(np.maximum(scores - np.maximum.reduceat(scores, self.starts).repeat(self.sizes), -20))
        errors /= np.add.reduceat(errors, self.starts).repeat(self.sizes)
        errors[self.answers] -= 1
        self.misses = -errors[self.answers]
        errors = (self.options_back @ (errors * self.weights.repeat(self.sizes))).reshape(len(hidden), -1)
        return self.inputs_back @ ((errors @ label_vectors) * gate), errors.T @ hidden


class _AdaGrad:
    """With one step size for each row."""

    def __init__(self, table: Matrix, damping: float) -> None:
        self.table = table
        self._squares = np.full(len(table), damping, np.float32)

    def step(self, rows: Integers, current: Matrix, gradient: Matrix, rate: float) -> None:
        squares = self._squares[rows] = (
            self._squares[rows] + np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
        )
        gradient *= (rate / np.sqrt(squares))[:, None]
        current -= gradient
        self.table[rows] = current


def _minibatches(
    data: _TrainingSet, size: int, least_share: float, random: np.random.Generator
) -> Iterator[_Minibatch]:
    misses, passes = np.ones(len(data.answers), np.float32), 1
    while True:
        chances = np.maximum(misses * data.weights / _MASTERED, least_share)
        rows = random.permutation(np.flatnonzero(random.random(len(chances)) < chances))
        batches = [_Minibatch(data, rows[at : at + size]) for at in range(0, len(rows), size)]
        misses[rows] = 0
        for _ in range(passes):
            for at in random.permutation(len(batches)):
                yield batches[at]
                misses[batches[at].rows] += batches[at].misses / passes
        passes = _PASSES_IN_A_ROUND


def fit(collected: Examples, settings: LatticeSettings) -> Weights:
    units, random, examples = settings.hidden_units, np.random.default_rng(settings.seed), collected.examples
    if not len(examples):
        return Weights(HashTable.of({}), [], units)
    data = _TrainingSet(collected)
    size = max(1, min(max(16, len(examples) // 30), settings.batch_size))
    batches = _minibatches(data, size, max(settings.revision, size / len(examples)), random)
    initial = random.standard_normal((len(data.features), units), np.float32)
    initial *= _INITIAL_SPREAD * np.minimum(1, data.uses / _COMMON)[:, None]
    # Half of the units never hear the tags, so what they learn of sounds holds for every affix.
    deaf = slice(units - units // 2, units)
    initial[data.is_of_tags, deaf] = 0
    features, labels = (
        _AdaGrad(initial, settings.damping),
        _AdaGrad(np.zeros((len(data.labels), units), np.float32), settings.damping),
    )

    # Drawn once; each step takes a stretch from a random place.
    masks = ((random.random((4096 + size, units)) >= settings.dropout) / (1 - settings.dropout)).astype(
        np.float32
    )
    one_pass = ceil(len(examples) / size)
    wanted = max(settings.epochs * one_pass, min(settings.fewest_steps, len(examples)))
    steps = max(min(wanted, settings.most_steps), 2 * one_pass)
    # More threads would add in another order, and so give other weights.
    with threadpool_limits(1, "blas"), progress.task("Learning to inflect", steps) as advance:
        for step, at in enumerate(random.integers(4096, size=steps).tolist()):
            batch = next(batches)
            rate = settings.learning_rate * min(1, (step + 1) / (_WARM_UP * steps), 2 * (1 - step / steps))
            own, own_labels = features.table[batch.features], labels.table[batch.labels]
            by_feature, by_label = batch.gradients(own, own_labels, masks[at : at + len(batch.sizes)])
            by_feature[batch.of_tags, deaf] = 0
            features.step(batch.features, own, by_feature, rate)
            labels.step(batch.labels, own_labels, by_label, rate)
            advance(1)
    return _rounded(
        [*data.features.tolist(), *data.labels.tolist()], np.vstack([features.table, labels.table])
    )


def _rounded(names: list[int], vectors: Matrix) -> Weights:
    limits = np.iinfo(np.int16)
    whole = np.rint(vectors * VECTOR_UNIT).clip(limits.min, limits.max).astype(np.int16)
    return Weights(
        HashTable.of(dict(zip(names, range(len(names)), strict=True))), whole.ravel().data, vectors.shape[1]
    )
