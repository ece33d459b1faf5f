"""Choosing among candidates with the fitted networks, whose probabilities are averaged.

The first pass does not depend on the sentence, so it is kept for a word that comes again. The second picks
the reading that is expected to get most right (minimum Bayes risk): of `NOUN|Sing` at 0.3, `NOUN|Plur` at 0.3
and `ADJ` at 0.4, it takes a noun.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import iadd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.arrays import Flags, Floats, Indices, stretches
from ccglab_bridge.learners.context.choices import Bags, Choices, Contests
from ccglab_bridge.learners.context.key_tables import KeyIndex
from ccglab_bridge.learners.context.neighbours import Neighbours
from ccglab_bridge.learners.context.network import Weights, first_pass, matches, second_pass
from ccglab_bridge.learners.context.prospects import Prospects
from ccglab_bridge.learners.context.word_by_word import SURE

_HOPELESS = 0.01
"""No context saves a reading that is so unlikely alone."""
_CLASS_WORTH = 2
"""Of the right part of speech, where the right reading as a whole is worth 1."""
_SURE_OF_A_GUESS = 0.95
"""For a new stem, the right reading may be none of the candidates."""


class Chosen(NamedTuple):
    """For each token."""

    candidates: Indices
    """Its reading's place among those of the `Prospects`."""
    chances: Floats
    unsure: Flags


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

    def prospects(self, choices: Choices) -> tuple[Prospects, Indices]:
        """With the rows of `choices` that are still candidates."""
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
        prospects = Prospects(
            np.stack([each.tokens for each in passes], axis=1),
            np.diff(np.searchsorted(kept, contests.bounds)),
            np.stack([each.supported[kept] for each in passes], axis=1),
            np.stack([each.scores[kept] for each in passes], axis=1),
            choices.classes[kept],
            choices.guesses[kept],
        )
        return prospects, kept

    def chosen(self, prospects: Prospects, text: Indices, lengths: Sequence[int]) -> Chosen:
        """For sentences of these lengths, end to end. `text` has each token's place among the words."""
        sizes = prospects.sizes[text]
        best, sureness = (prospects.sizes.cumsum() - prospects.sizes)[text], np.ones(len(text), np.float32)
        if len(ambiguous := np.flatnonzero(sizes > 1)):
            contests, rows = Contests(sizes[ambiguous]), stretches(best[ambiguous], sizes[ambiguous])[1]
            neighbours, chances = Neighbours(lengths), np.zeros(len(rows), np.float32)
            for network, weights in enumerate(self._weights):
                tokens = prospects.vectors[text, network]
                asked = second_pass(weights, tokens[ambiguous], neighbours.views(tokens, ambiguous)).asked
                added = matches(prospects.supported[rows, network], asked, contests)
                chances += contests.softmax(prospects.scores[rows, network] + added) / len(self._weights)
            classes = prospects.classes[rows]
            alike = contests.word * (classes.max() + 1) + classes
            won = contests.best(chances + _CLASS_WORTH * np.bincount(alike, chances)[alike])
            best[ambiguous], sureness[ambiguous] = rows[won], chances[won]
        return Chosen(best, sureness, sureness < np.where(prospects.guesses[best], _SURE_OF_A_GUESS, SURE))

    def _sums(self, bags: Bags) -> "_Sums":
        return _Sums((None, *bags.numbers(self.features)))

    @cached_property
    def _weights(self) -> list[Weights]:
        return [{name: each.astype(np.float32) for name, each in own.items()} for own in self.networks]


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
