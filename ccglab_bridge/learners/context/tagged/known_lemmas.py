"""What a treebank's other words say about a proposed lemma."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.arrays import Column, Flags, Indices, largest, numbered, stretches
from ccglab_bridge.learners.context.key_tables import ABSENT, KeyCounts
from ccglab_bridge.learners.context.tagged.offers import OfferTable, total
from ccglab_bridge.learners.context.text_keys import Keys, Pieces, Texts, paired, pieces_of

_LEAST_BASE = 3
_SEVERAL_FORMS = 0


class LemmaUses(NamedTuple):
    """Columns of an `OfferTable`: how many other words have the lemma."""

    in_class: Column
    in_all: Column


@dataclass(frozen=True)
class KnownLemmas:
    """Counts of distinct words. Forms and lemmas are in lower case."""

    lemmas: KeyCounts
    in_classes: KeyCounts
    classes: list[str]
    main_class: NDArray[np.intp]
    sole_form: Keys
    """With `main_class`, by place in `lemmas`."""

    @classmethod
    def of(cls, forms: Keys, lemmas: Keys, class_names: Sequence[str]) -> "KnownLemmas":
        """An item of each for each word."""
        classes, word_class = numbered(class_names)
        counts, with_class = KeyCounts.of(lemmas), paired(lemmas, pieces_of(classes).keys[word_class])
        in_classes, lemma = KeyCounts.of(with_class), counts.index.find(lemmas)
        commonest = largest(lemma, in_classes[with_class], 1)
        sole_form = forms[commonest]
        sole_form[lemma[sole_form[lemma] != forms]] = _SEVERAL_FORMS
        return cls(counts, in_classes, classes, word_class[commonest], sole_form)

    def uses(self, table: OfferTable, lemmas: Texts, own: Column) -> LemmaUses:
        """`own` marks the word's attested readings, which are taken off the counts."""
        keys = lemmas.whole.keys
        in_class = self.in_classes[paired(keys[table.lemma], table.class_names.keys)]
        return LemmaUses(
            in_class - total(own, table.same_lemma_and_class),
            self.lemmas[keys][table.lemma] - total(own, table.lemma),
        )

    def features(self, table: OfferTable, lemmas: Texts, forms: Keys, uses: LemmaUses) -> list[Keys]:
        """Each with the reading's class: the lemma, its end, a tiny size, and how it derives from another."""
        base_size, base = self._bases(lemmas, forms[table.owner])
        derived, in_class = (base_size > 0)[table.lemma], " " + table.class_names
        named: list[tuple[Pieces, Flags | bool]] = [
            ("lemma " + lemmas.whole, uses.in_class > 0),
            *(("lemma end " + lemmas.tails(size), True) for size in (1, 2, 3)),
            ("lemma size " + pieces_of("012")[lemmas.sizes.clip(max=2)], lemmas.sizes[table.lemma] <= 2),
            (("base " + pieces_of(self.classes))[self.main_class[base]], derived),
            ("adds " + lemmas.after(base_size), derived),
        ]
        return [(names[table.lemma] + in_class).keys * holds for names, holds in named]

    def _bases(self, lemmas: Texts, forms: Keys) -> tuple[Indices, Indices]:
        """The length and place of the longest lemma of another word that each starts with, as `olvasói` does
        with `olvasó`; the length is 0 if there is none."""
        lemma, size = stretches(np.full(len(forms), _LEAST_BASE), (lemmas.sizes - _LEAST_BASE).clip(0))
        place = self.lemmas.index.find(lemmas.heads(size, lemma).keys)
        found = np.flatnonzero((place != ABSENT) & (self.sole_form[place] != forms[lemma]))
        longest = found[np.diff(lemma[found], append=-1) != 0]
        sizes, places = np.zeros((2, len(forms)), np.intp)
        sizes[lemma[longest]], places[lemma[longest]] = size[longest], place[longest]
        return sizes, places
