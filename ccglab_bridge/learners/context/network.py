"""A convolutional network that ranks each word's candidate readings, in the manner of Shen et al. (2016),
"The role of context in neural morphological disambiguation".

A word is the sum `e` of its features' vectors. A reading is the sum `v` of its own, and `u` is `v` plus a
layer over its evidence. A first pass sees the word alone; the second adds what its neighbours expect:

    p₁(reading) ∝ exp u·(A e)
    x = e + Σ p₁(reading) v
    p₂(reading) ∝ exp u·(A e + B relu(C [x of each neighbour]))

In `onun evi`, the first pass leaves `evi` between "the house (accusative)" and "his house", and finds
`onun` genitive. The second sees a genitive to the left, and chooses the possessive.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, primitive
from autograd.tracer import getval
from scipy.sparse import csr_array

from ccglab_bridge.learners.context.batches import VIEWS, Batch
from ccglab_bridge.learners.context.choices import Floats

Weights: TypeAlias = dict[str, Floats]
Traced: TypeAlias = Any
"""An array, or autograd's stand-in for one."""

_WIDTH = 64
_HIDDEN = 128
_EVIDENCE_HIDDEN = 32


class Dropout(NamedTuple):
    """What training does to features and hidden units, and to evidence."""

    units: Callable[[Traced], Traced] = lambda values: values
    evidence: Callable[[Traced], Traced] = lambda values: values


NO_DROPOUT = Dropout()


class Passes(NamedTuple):
    """Each candidate's two scores and its `v`, and the vector that each token's neighbours expect."""

    alone: Traced
    in_context: Traced
    readings: Traced
    expected: Traced


def initial_weights(features: int, measures: int, random: np.random.Generator) -> Weights:
    def layer(inputs: int, outputs: int, scale: float = 1) -> Floats:
        return random.standard_normal((inputs, outputs), np.float32) * np.float32(scale / inputs**0.5)

    return {
        "features": random.standard_normal((features, _WIDTH), np.float32) * np.float32(0.05),
        "evidence": layer(measures, _EVIDENCE_HIDDEN),
        "evidence_bias": np.zeros(_EVIDENCE_HIDDEN, np.float32),
        "support": layer(_EVIDENCE_HIDDEN, _WIDTH, 0.25),
        "word": layer(_WIDTH, _WIDTH),
        "word_bias": np.full(_WIDTH, 0.2, np.float32),
        "neighbours": layer(VIEWS * _WIDTH, _HIDDEN),
        "neighbours_bias": np.zeros(_HIDDEN, np.float32),
        "expected": layer(_HIDDEN, _WIDTH, 0.25),
    }


@primitive  # type: ignore[untyped-decorator]
def times(matrix: csr_array, dense: Traced) -> Traced:
    return matrix @ dense


@primitive  # type: ignore[untyped-decorator]
def product(left: Traced, right: Traced) -> Traced:
    """autograd's own `dot` takes any number of axes, and is much slower for it."""
    return left @ right


@primitive  # type: ignore[untyped-decorator]
def weighed(values: Traced, weights: Floats) -> Traced:
    return np.vdot(values, weights)


@primitive  # type: ignore[untyped-decorator]
def _relu(values: Traced) -> Traced:
    return np.maximum(values, 0)


@primitive  # type: ignore[untyped-decorator]
def _match(readings: Traced, wanted: Traced, batch: Batch) -> Traced:
    """Each candidate's vector times its token's."""
    return np.einsum("ij,ij->i", readings, wanted[batch.token])


defvjp(times, None, lambda _, matrix, dense: lambda slope: matrix.T @ slope)
defvjp(
    product,
    lambda _, left, right: lambda slope: slope @ right.T,
    lambda _, left, right: lambda slope: left.T @ slope,
)
defvjp(weighed, lambda _, values, weights: lambda slope: slope * weights)
defvjp(_relu, lambda result, _: lambda slope: slope * (result > 0))
defvjp(
    _match,
    lambda _, readings, wanted, batch: lambda slope: slope[:, None] * wanted[batch.token],
    lambda _, readings, wanted, batch: lambda slope: batch.summing(slope) @ readings,
)


def for_batch(weights: Weights, batch: Batch) -> Weights:
    """`weights` with only the rows of `features` that the batch uses, as `words` and `readings`."""
    layers = {name: values for name, values in weights.items() if name != "features"}
    table = weights["features"]
    return layers | {"words": table[batch.words.used], "readings": table[batch.readings.used]}


def forward(weights: Mapping[str, Traced], batch: Batch, drop: Dropout = NO_DROPOUT) -> Passes:
    """`weights` come from `for_batch`."""
    words = times(drop.units(batch.words.matrix), weights["words"])
    readings = times(batch.readings.matrix, weights["readings"])
    support = _relu(product(drop.evidence(batch.evidence), weights["evidence"]) + weights["evidence_bias"])
    supported = readings + product(support, weights["support"])
    alone = _match(supported, product(drop.units(words), weights["word"]) + weights["word_bias"], batch)
    tokens = drop.units(words + times(batch.summing(batch.softmax(getval(alone))), readings))
    around = anp.reshape(times(batch.views, tokens), (len(batch.starts), -1))
    hidden = _relu(product(around, weights["neighbours"]) + weights["neighbours_bias"])
    expected = product(drop.units(hidden), weights["expected"])
    return Passes(alone, alone + _match(supported, expected, batch), readings, expected)


def probabilities(weights: Weights, batch: Batch) -> Floats:
    return batch.softmax(forward(for_batch(weights, batch), batch).in_context)
