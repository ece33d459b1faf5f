"""A convolutional network that ranks each word's candidate readings, in the manner of Shen et al. (2016),
"The role of context in neural morphological disambiguation".

A word is the sum `e` of its features' vectors. A reading is the sum `v` of its own, and `u` is `v` plus a
layer over its evidence. A first pass sees the word alone. The second adds what its neighbours expect of any
word, and what they make of this one:

    p₁(reading) ∝ exp u·(A e)
    x = k e + Σ p₁(reading) v
    h = C [x of each neighbour]
    p₂(reading) ∝ exp u·(A e + B relu(h) + D relu(h + E x))

In `onun evi`, the first pass leaves `evi` between "the house (accusative)" and "his house", and finds
`onun` genitive. The second sees a genitive to the left, and chooses the possessive.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from ccglab_bridge.learners.arrays import Floats, Indices
from ccglab_bridge.learners.context.choices import Contests
from ccglab_bridge.learners.context.neighbours import VIEWS

Weights: TypeAlias = dict[str, Floats]

WIDTH = 64
HIDDEN = 128
_EVIDENCE_HIDDEN = 32
_WORD_SHARE = 0.4
"""`k`. A neighbour's tags say more than its letters, which are also easier to learn by heart."""


def initial_weights(features: int, measures: int, random: np.random.Generator) -> Weights:
    def layer(inputs: int, outputs: int, scale: float = 1) -> Floats:
        return random.standard_normal((inputs, outputs), np.float32) * np.float32(scale / inputs**0.5)

    return {
        "features": random.standard_normal((features, WIDTH), np.float32) * np.float32(0.05),
        "evidence": layer(measures, _EVIDENCE_HIDDEN),
        "evidence_bias": np.zeros(_EVIDENCE_HIDDEN, np.float32),
        "support": layer(_EVIDENCE_HIDDEN, WIDTH, 0.25),
        "word": layer(WIDTH, WIDTH),
        "word_bias": np.full(WIDTH, 0.2, np.float32),
        "word_share": np.full(1, _WORD_SHARE, np.float32),
        "neighbours": layer(VIEWS * WIDTH, HIDDEN),
        "neighbours_bias": np.zeros(HIDDEN, np.float32),
        "expected": layer(HIDDEN, WIDTH, 0.25),
        "own": layer(WIDTH, HIDDEN),
        "fitting": layer(HIDDEN, WIDTH, 0.25),
    }


class Summing(Protocol):
    """A sparse matrix."""

    def __matmul__(self, dense: Floats, /) -> Floats: ...


SparseRows: TypeAlias = Callable[[tuple[Floats, Indices, Indices]], Summing]
"""Makes one from its weights, their columns, and the bounds of its rows."""


class Dropout(NamedTuple):
    """What training multiplies the fields of these names by."""

    word: Floats | int = 1
    tokens: Floats | int = 1
    expecting: Floats | int = 1
    fitting: Floats | int = 1


NO_DROPOUT = Dropout()


class Alone(NamedTuple):
    """The first pass."""

    support: Floats
    supported: Floats
    """Each candidate's `u`."""
    word: Floats
    asked: Floats
    """`A e`."""
    scores: Floats
    chances: Floats
    tokens: Floats
    """Each word's `x`."""


class InContext(NamedTuple):
    """The second pass."""

    views: Floats
    expecting: Floats
    expected: Floats
    """`B relu(h)`."""
    fitting: Floats
    asked: Floats
    """All that it adds to `A e`."""


def first_pass(
    weights: Weights,
    words: Floats,
    readings: Floats,
    evidence: Floats,
    contests: Contests,
    sparse: SparseRows,
    drop: Dropout = NO_DROPOUT,
) -> Alone:
    support: Floats = np.maximum(evidence @ weights["evidence"] + weights["evidence_bias"], 0)
    supported = support @ weights["support"]
    supported += readings
    word = words * drop.word
    asked = word @ weights["word"] + weights["word_bias"]
    scores = matches(supported, asked, contests)
    chances = contests.softmax(scores)
    believed = sparse((chances, np.arange(len(chances)), contests.bounds)) @ readings
    tokens = weights["word_share"] * words
    tokens += believed
    tokens *= drop.tokens
    return Alone(support, supported, word, asked, scores, chances, tokens)


def second_pass(weights: Weights, tokens: Floats, views: Floats, drop: Dropout = NO_DROPOUT) -> InContext:
    """`views` is what each token sees of its neighbours."""
    around = views @ weights["neighbours"]
    around += weights["neighbours_bias"]
    expecting: Floats = np.maximum(around, 0)
    expecting *= drop.expecting
    around += tokens @ weights["own"]
    fitting: Floats = np.maximum(around, 0, out=around)
    fitting *= drop.fitting
    expected = expecting @ weights["expected"]
    return InContext(views, expecting, expected, fitting, expected + fitting @ weights["fitting"])


def matches(supported: Floats, asked: Floats, contests: Contests) -> Floats:
    """Each candidate's vector times its word's."""
    scores: Floats = np.einsum("ij,ij->i", supported, asked[contests.word])
    return scores
