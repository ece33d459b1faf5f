"""The candidate readings of many words as one table, so that their evidence is worked out by column."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.context.choices import Indices, numbered

Offers: TypeAlias = Mapping[tuple[int, str, str], float]
"""A number, such as a count or a share, for some (word's place in the list, lemma, tags)."""
Column: TypeAlias = NDArray[np.float64]


@lru_cache(1 << 14)
def word_class(tags: str) -> str:
    return Tags(tags).part_of_speech


class OfferTable:
    """A row for each reading that any source offers, word by word.

    Each row has its `word`, and its place in `lemmas` (a word with a lemma), `bundles` and `classes`.
    """

    def __init__(self, sources: Iterable[Iterable[tuple[int, str, str]]]) -> None:
        self.rows = sorted(dict.fromkeys(chain.from_iterable(sources)), key=itemgetter(0))
        self._places = dict(zip(self.rows, range(len(self.rows)), strict=True))
        self.word: Indices = np.fromiter(map(itemgetter(0), self.rows), np.intp)
        self.lemmas, self.lemma = numbered([(word, lemma) for word, lemma, _ in self.rows])
        self.bundles, self.bundle = numbered([tags for _, _, tags in self.rows])
        self.classes, classes = numbered(list(map(word_class, self.bundles)))
        self.word_class = classes[self.bundle]

    def column(self, offers: Offers) -> Column:
        values = np.zeros(len(self.rows))
        values[[self._places[key] for key in offers]] = list(offers.values())
        return values

    def of_words(self, values: Sequence[float]) -> Column:
        return np.array(values, float)[self.word]

    def of_lemmas(self, values: Sequence[float]) -> Column:
        return np.array(values, float)[self.lemma]

    def total(self, column: Column, *alike: Indices) -> Column:
        """For each row, the sum over the rows of its word that are `alike`: in `lemma`, say."""
        groups = self.word
        for each in alike:
            groups = groups * (each.max() + 1) + each
        groups = np.unique(groups, return_inverse=True)[1]
        return np.bincount(groups, column)[groups].astype(float)
