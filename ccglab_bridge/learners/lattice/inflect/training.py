"""Fitting the network to the training words' decisions: maximum likelihood, by AdaGrad with dropout."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ccglab_bridge import progress
from ccglab_bridge.learners.lattice.inflect.candidates import Candidates
from ccglab_bridge.learners.lattice.inflect.features import Decision, FeatureBag
from ccglab_bridge.learners.lattice.inflect.network import PRECEDENT_BONUS, Matrix, Network
from ccglab_bridge.learners.lattice.settings import LatticeSettings

Thing = TypeVar("Thing", bound=Hashable)
Integers: TypeAlias = NDArray[np.intp]

_INITIAL_SPREAD = 0.1
_COMMON = 50
"""A feature with fewer uses starts nearer to zero, since training will hardly correct it."""


def _incidence(rows: Iterable[Iterable[Thing]], numbers: dict[Thing, int]) -> Any:
    """A sparse matrix with a 1 for each thing in each of `rows`. New things join `numbers`."""
    columns = [[numbers.setdefault(thing, len(numbers)) for thing in row] for row in rows]
    ends = np.cumsum([0, *map(len, columns)])
    flat = np.fromiter(chain.from_iterable(columns), np.int32, ends[-1])
    return csr_array((np.ones(len(flat), np.float32), flat, ends), shape=(len(columns), len(numbers)))


class _TrainingSet:
    """Distinct decisions with their answers, as sparse matrices."""

    def __init__(self, examples: dict[tuple[Decision, str], int]) -> None:
        bags, features, choices = dict[FeatureBag, int](), dict[str, int](), dict[Candidates, int]()
        self.labels: dict[str, int] = {}
        self.bags = _incidence(([bag for bag in decision[1:] if bag] for decision, _ in examples), bags)
        # A decision that many words share counts for less than they do, since it must serve rare ones too.
        self.weights = np.sqrt(np.array(list(examples.values()), np.float32))
        by_feature = _incidence((bag.features for bag in bags), features)
        uses = by_feature.T @ (self.bags.T @ self.weights)
        # Each word has its own lemma bag. A feature of one word alone could only learn it by heart.
        own = np.zeros(len(bags), np.float32)
        own[[bags[decision.lemma] for decision, _ in examples if decision.lemma]] = 1
        uses[by_feature.T @ own == 1] = 0
        self.features = [feature for feature, count in zip(features, uses.tolist(), strict=True) if count > 1]
        self.uses, self.by_feature = uses[uses > 1], by_feature[:, np.flatnonzero(uses > 1)]
        self.bags.data *= np.array([bag.scale for bag in bags], np.float32)[self.bags.indices]
        choice = np.array([choices.setdefault(decision.candidates, len(choices)) for decision, _ in examples])
        self.by_label = _incidence((own for each in choices for own in each.labels), self.labels)
        self.priors = np.array([prior for each in choices for prior in each.priors], np.float32)
        sizes = np.array([len(each.options) for each in choices], np.intp)
        self.sizes, self.first_options = sizes[choice], (sizes.cumsum() - sizes)[choice]
        self.favoured = [
            [at for at, option in enumerate(candidates.options) if option in precedents.favoured]
            if precedents
            else []
            for (candidates, _, _, _, precedents), _ in examples
        ]
        self.answers = np.array([decision.candidates.options.index(answer) for decision, answer in examples])


class _Minibatch:
    """Some decisions, over only the features and labels that they have."""

    def __init__(self, data: _TrainingSet, rows: Integers) -> None:
        inputs = data.bags[rows] @ data.by_feature
        self.features, columns = np.unique(inputs.indices, return_inverse=True)
        self.inputs: Any = csr_array(
            (inputs.data, columns.astype(np.int32), inputs.indptr.astype(np.int32)),
            shape=(len(rows), len(self.features)),
        )
        self.sizes = data.sizes[rows]
        self.starts = self.sizes.cumsum() - self.sizes
        options = np.arange(self.sizes.sum()) + (data.first_options[rows] - self.starts).repeat(self.sizes)
        labelled = data.by_label[options]
        self.labels, columns = np.unique(labelled.indices, return_inverse=True)
        columns += np.arange(len(rows)).repeat(self.sizes).repeat(np.diff(labelled.indptr)) * len(self.labels)
        self.options: Any = csr_array(
            (labelled.data, columns.astype(np.int32), labelled.indptr.astype(np.int32)),
            shape=(len(options), len(rows) * len(self.labels)),
        )
        """For each option, its places in the table of decisions by labels."""
        self.inputs_back, self.options_back = self.inputs.T, self.options.T
        self.priors, self.weights = data.priors[options], data.weights[rows]
        favoured = zip(self.starts.tolist(), rows.tolist(), strict=True)
        self.priors[[start + at for start, row in favoured for at in data.favoured[row]]] += PRECEDENT_BONUS
        self.answers = self.starts + data.answers[rows]

    def gradients(self, vectors: Matrix, label_vectors: Matrix, dropout: Matrix) -> tuple[Matrix, Matrix]:
        """Of the negative log likelihood, by backpropagation."""
        hidden = self.inputs @ vectors
        gate = (hidden > 0) * dropout
        hidden *= gate
        scores = self.options @ (hidden @ label_vectors.T).ravel() + self.priors
        errors = np.exp(np.maximum(scores - np.maximum.reduceat(scores, self.starts).repeat(self.sizes), -20))
        errors /= np.add.reduceat(errors, self.starts).repeat(self.sizes)
        errors[self.answers] -= 1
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


def fit(decisions: Counter[tuple[Decision, str]], settings: LatticeSettings) -> Network:
    """`decisions` counts each with its answer."""
    units, random = settings.hidden_units, np.random.default_rng(settings.seed)
    examples = {
        (decision, answer): count
        for (decision, answer), count in decisions.items()
        if len(decision.candidates.options) > 1 and answer in decision.candidates.options
    }
    if not examples:
        return Network([], np.zeros((0, units), np.float16), [], np.zeros((0, units), np.float16))
    data = _TrainingSet(examples)
    size, shuffled = (
        max(1, min(max(16, len(examples) // 30), settings.batch_size)),
        random.permutation(len(examples)),
    )
    batches = [_Minibatch(data, shuffled[at : at + size]) for at in range(0, len(shuffled), size)]
    initial = random.standard_normal((len(data.features), units), np.float32)
    initial *= _INITIAL_SPREAD * np.minimum(1, data.uses / _COMMON)[:, None]
    features, labels = (
        _AdaGrad(initial, settings.damping),
        _AdaGrad(np.zeros((len(data.labels), units), np.float32), settings.damping),
    )

    # Drawn once; each step takes a stretch from a random place.
    masks = ((random.random((4096 + size, units)) >= settings.dropout) / (1 - settings.dropout)).astype(
        np.float32
    )
    steps = max(
        min(
            max(settings.epochs * len(batches), min(settings.fewest_steps, len(examples))),
            settings.most_steps,
        ),
        2 * len(batches),
    )
    turns = np.concatenate([random.permutation(len(batches)) for _ in range(steps // len(batches) + 1)])
    with progress.task("Learning to inflect", steps) as advance:
        for step, at in enumerate(random.integers(4096, size=steps).tolist()):
            batch, rate = batches[turns[step]], settings.learning_rate * min(1, 2 * (1 - step / steps))
            own, own_labels = features.table[batch.features], labels.table[batch.labels]
            by_feature, by_label = batch.gradients(own, own_labels, masks[at : at + len(batch.sizes)])
            features.step(batch.features, own, by_feature, rate)
            labels.step(batch.labels, own_labels, by_label, rate)
            advance(1)
    return Network(
        data.features, features.table.astype(np.float16), list(data.labels), labels.table.astype(np.float16)
    )
