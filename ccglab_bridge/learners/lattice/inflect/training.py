"""Fitting the network to the training words' decisions: which features it gets, and which decisions it sees.

Most decisions are soon mastered, as that a stem's first letters stay. After one pass over all of them, each
round draws the ones that the network still missed, and a share of the others.
"""

from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge import progress
from ccglab_bridge.jit import HashTable, KernelRunner, Span, Vector, expect_work
from ccglab_bridge.jit.storage import dtype_of
from ccglab_bridge.learners.lattice.inflect.descent import Descent, Emphasis, Input
from ccglab_bridge.learners.lattice.inflect.examples import Examples
from ccglab_bridge.learners.lattice.inflect.lemma_features import AS_NEW
from ccglab_bridge.learners.lattice.inflect.network import SCALE_UNIT, VECTOR_UNIT, Weights
from ccglab_bridge.learners.lattice.settings import LatticeSettings

_INITIAL_SPREAD = 0.03
_COMMON = 50
"""A feature with fewer uses starts nearer to zero, since training will hardly correct it."""
_MASTERED = 0.04
"""A decision that is missed by less than this may be left out of a round."""
_PASSES_IN_A_ROUND = 3
_DRAWS = 1 << 14


class _Features:
    """The distinct features and labels, and how the decisions use each."""

    def __init__(self, collected: Examples, weights: NDArray[Any]) -> None:
        self._decisions, self._bag_count = collected.examples["decision"], len(collected.bags)
        self._bags = np.arange(self._bag_count).repeat(collected.bags["end"] - collected.bags["start"])
        self.names, self.numbers = np.unique(collected.features["name"], return_inverse=True)
        self.uses = self._by_decision(weights)
        # A feature of one word alone could only learn it by heart.
        old_lemmas = collected.lemmas["bag"][collected.lemmas["without"] != AS_NEW]
        self.uses[self._by_bag(old_lemmas) == 1] = 0
        self.is_of_tags = self._by_bag(self._decisions["tags"]) > 0
        self.is_label = self._by_bag(collected.alternatives["labels"]) > 0
        # A decision that sees no lemma has the bag -1, and so the owner 0, which stands for many.
        owner_of_bag = np.zeros(self._bag_count + 1)
        owner_of_bag[collected.lemmas["bag"]] = collected.lemmas["history"] + 1
        owners = owner_of_bag[self._decisions["lemma"]]
        count, total, squares = (self._by_decision(owners**power) for power in range(3))
        # Its owners are all the same if they have no variance.
        self.is_of_one_lemma = (total > 0) & (count * squares == total**2)

    def _by_decision(self, amounts: NDArray[Any]) -> NDArray[Any]:
        """For each feature, the sum of `amounts` over the decisions that have it."""
        bags = [self._decisions[name] for name in ("tags", "around", "lemma", "precedents")]
        return self._by_bag(np.concatenate(bags), np.tile(amounts, len(bags)))

    def _by_bag(self, bags: NDArray[Any], amounts: NDArray[Any] | None = None) -> NDArray[Any]:
        of_bags = np.bincount(bags + 1, amounts, self._bag_count + 1)[1:]
        return np.bincount(self.numbers, of_bags[self._bags])


def _records(kind: Any, *columns: NDArray[Any]) -> Any:
    return np.rec.fromarrays(columns, dtype_of(kind))


def untrained(
    collected: Examples, weights: NDArray[Any], settings: LatticeSettings, random: np.random.Generator
) -> tuple[Descent, list[int]]:
    """With the name of each of its vectors. `weights` says how much each decision counts."""
    features, lemmas, units = _Features(collected, weights), collected.lemmas, settings.hidden_units
    is_kept = features.is_label | (features.uses > 1)
    # Half of the units never hear the tags, so what they learn of sounds holds for every affix.
    hearing = np.where(features.is_of_tags, units - units // 2, units)
    dropout = np.where(
        features.is_of_tags, 0, 1 - features.uses / (settings.rare_dropout + features.uses + 1e-9)
    )
    places = np.flatnonzero(is_kept[features.numbers])
    own = features.numbers[places]
    inputs = _records(
        Input,
        is_kept.cumsum()[own] - 1,
        hearing[own],
        collected.features["scale"][places] / SCALE_UNIT,
        dropout[own],
        # What only this lemma has would give it away.
        np.maximum(dropout, features.is_of_one_lemma)[own],
    )
    vectors = random.standard_normal((is_kept.sum(), units), np.float32)
    vectors *= _INITIAL_SPREAD * np.minimum(1, features.uses[is_kept, None] / _COMMON)
    vectors[np.arange(units) >= hearing[is_kept, None]] = 0
    as_new = np.isin(collected.examples["decision"]["lemma"], lemmas["bag"][lemmas["without"] == AS_NEW])
    masks = (random.random(_DRAWS + units) >= settings.dropout) / (1 - settings.dropout)
    draws: Any = random.random(_DRAWS, np.float32)
    descent = Descent(
        collected.examples,  # type: ignore[arg-type]
        _records(Emphasis, weights, as_new),
        collected.alternatives,  # type: ignore[arg-type]
        _records(Span, *(places.searchsorted(collected.bags[end]) for end in Span._fields)),
        inputs,
        draws,
        masks.astype(np.float32),
        vectors.ravel(),
        np.full(len(vectors), settings.damping, np.float32),
        np.zeros(len(vectors), np.float32),
        np.zeros(units, np.float32),
        np.zeros(units, np.float32),
        settings.learning_rate,
        max(min(settings.epochs * len(weights), settings.longest_training), 2 * len(weights)),
    )
    return descent, features.names[is_kept].tolist()


def fit(collected: Examples, settings: LatticeSettings) -> Weights:
    if not len(collected.examples):
        return Weights(HashTable.of({}), [], settings.hidden_units)
    # A decision that many words share counts for less than they do, since it must serve rare ones too.
    weights, random = np.sqrt(collected.counts), np.random.default_rng(settings.seed)
    descent, names = untrained(collected, weights, settings, random)
    runner = KernelRunner(descent)
    expect_work(Descent.learn, inf)
    misses, passes, done = np.ones(len(weights)), 1, 0
    least = max(settings.revision, 1 / len(weights))
    with progress.task("Learning to inflect", descent.total) as advance:
        while done < descent.total:
            drawn = np.flatnonzero(random.random(len(misses)) < np.fmax(misses * weights / _MASTERED, least))
            misses[drawn] = 0
            for _ in range(passes):
                order = random.permutation(drawn)[: descent.total - done]
                misses[order] += runner.arrays(Descent.learn, order.tolist(), done)[0] / passes
                done += len(order)
                advance(len(order))
            passes = _PASSES_IN_A_ROUND
    return rounded(names, descent.vectors)


def rounded(names: list[int], vectors: Vector) -> Weights:
    limits = np.iinfo(np.int16)
    whole = np.rint(vectors * VECTOR_UNIT).clip(limits.min, limits.max).astype(np.int16)
    return Weights(
        HashTable.of(dict(zip(names, range(len(names)), strict=True))), whole.data, len(whole) // len(names)
    )
