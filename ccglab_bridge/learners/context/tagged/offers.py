"""The candidate readings of many words as one table, so that their evidence is worked out by column."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.arrays import Column, Indices, distinct, numbered, picked
from ccglab_bridge.learners.context.text_keys import paired, pieces_of


class Offers(NamedTuple):
    """The readings from one source."""

    word: Indices
    """Its place among the words asked."""
    lemmas: Sequence[str]
    bundle: Indices
    """The number of its tags."""
    values: Column | Indices
    """Such as a count or a share."""


@lru_cache(1 << 14)
def word_class(tags: str) -> str:
    return Tags(tags).part_of_speech


class OfferTable:
    """A row for each reading that any source offers, word by word.

    Each row has its `word` and its `number` in `all_bundles`, and its place in `lemmas`, `bundles` and
    `classes`. A lemma stands in `lemmas` once for each word, which is its `owner`.
    """

    def __init__(self, sources: Sequence[Offers], all_bundles: Sequence[str]) -> None:
        self._sources = sources
        self._starts = np.cumsum([0, *(len(source.word) for source in sources)])
        word = np.concatenate([source.word for source in sources])
        number = np.concatenate([source.bundle for source in sources])
        lemmas = list(chain.from_iterable(source.lemmas for source in sources))
        first, lemma = distinct(paired(pieces_of(lemmas).keys, word))
        self.lemmas, self.owner = picked(lemmas, first), word[first]
        first, self._row = distinct((word * len(lemmas) + first[lemma]) * len(all_bundles) + number)
        self.word, self.lemma, self.number = word[first], lemma[first], number[first]
        used = np.bincount(self.number) > 0
        self.bundles = picked(all_bundles, np.flatnonzero(used))
        self.bundle = (used.cumsum() - 1)[self.number]
        self.classes, classes = numbered(list(map(word_class, self.bundles)))
        self.word_class = classes[self.bundle]
        self.class_names = pieces_of(self.classes)[self.word_class]
        self.same_bundle = distinct(self.word * len(self.bundles) + self.bundle)[1]
        self.same_class = self.word * len(self.classes) + self.word_class
        self.same_lemma_and_class = self.lemma * len(self.classes) + self.word_class

    def rows(self, source: Offers) -> Indices:
        at = next(at for at, each in enumerate(self._sources) if each is source)
        return self._row[self._starts[at] : self._starts[at + 1]]

    def column(self, source: Offers) -> Column:
        return np.bincount(self.rows(source), source.values, len(self.word)).astype(float)


def total(column: Column | Indices, group: Indices) -> Column:
    """For each row, the sum over the rows of its group: its `word` or its `lemma`, say."""
    return np.bincount(group, column)[group].astype(float)
