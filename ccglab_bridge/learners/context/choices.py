"""Words with their candidate readings, as the network sees them."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ccglab_bridge.learners.arrays import Column, Flags, Floats, Indices, numbered, owners
from ccglab_bridge.learners.context.key_tables import ABSENT, KeyIndex
from ccglab_bridge.learners.context.text_keys import Keys, pieces_of


class Bags(NamedTuple):
    """The features of some items, such as `tag Case=Dat`, end to end."""

    keys: Keys
    sizes: Indices

    @classmethod
    def of_names(cls, bags: Sequence[Sequence[str]]) -> "Bags":
        names, places = numbered(list(chain.from_iterable(bags)))
        return cls(pieces_of(names).keys[places], np.fromiter(map(len, bags), np.intp, len(bags)))

    @classmethod
    def of_columns(cls, columns: Sequence[Keys]) -> "Bags":
        """Each column has one feature for each item, or 0 for none."""
        keys = np.column_stack(columns)
        return cls(keys[keys != 0], np.count_nonzero(keys, axis=1))

    def with_more(self, more: "Bags") -> "Bags":
        order = np.argsort(np.append(owners(self.sizes), owners(more.sizes)), kind="stable")
        return Bags(np.append(self.keys, more.keys)[order], self.sizes + more.sizes)

    def numbers(self, features: KeyIndex) -> tuple[Indices, Indices]:
        """The places of those that `features` has, and where each item's start; last comes their end."""
        places = features.find(self.keys)
        known = np.flatnonzero(places != ABSENT)
        return places[known], np.searchsorted(known, np.append(0, self.sizes.cumsum()))


class SharedBags(NamedTuple):
    """Features that many candidates have in common, so that they are summed once."""

    bags: Bags
    bag: Indices
    """Which of them each candidate has."""


class Choices(NamedTuple):
    words: Bags
    sizes: Indices
    """How many candidates each word has. The other fields have a row for each candidate."""
    features: Sequence[SharedBags]
    evidence: Floats
    """How well the training data supports it, always by the same measures."""
    classes: Indices
    """A number that a word's candidates share if they have one part of speech."""
    guesses: Flags
    """Whether it rests on a lemma or a stem's gloss that the training data lacks."""


class Lesson(NamedTuple):
    """Part of the training text."""

    choices: Choices
    merits: Column
    """How near each candidate is to the right reading. The nearest count as right."""
    tokens: Indices
    """How often the text has each word of `choices`."""


class Contests:
    """The candidates of some words, as rows: those of word `w` are `sizes[w]` rows from `starts[w]`."""

    def __init__(self, sizes: Indices) -> None:
        self.sizes, self.word = sizes, owners(sizes)
        self.bounds: Indices = np.append(0, sizes.cumsum())
        self.starts = self.bounds[:-1]

    def top(self, scores: Floats) -> Floats:
        """For each row, the highest score of its word."""
        return np.maximum.reduceat(scores, self.starts)[self.word]

    def best(self, scores: Floats) -> Indices:
        """The row of each word's best candidate; the first of equals."""
        top = np.flatnonzero(scores == self.top(scores))
        return top[np.searchsorted(top, self.starts)]

    def softmax(self, scores: Floats) -> Floats:
        """Scores as probabilities among each word's candidates."""
        weights: Floats = np.exp(scores - self.top(scores))
        weights /= np.add.reduceat(weights, self.starts)[self.word]
        return weights
