"""Candidate lemmas and tags for a word: those attested, those of like words, and the word model's.

The less often a word was seen, the more is offered: like words speak for a rare one, and the word model for
a new one that they leave in doubt. A training token is offered what it would be offered had it not been in
the data (leave-one-out), so the network learns how far to trust each source on new text.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import TypeAlias

import numpy as np
from msgspec import Struct

from ccglab_bridge.data.sentences.glosses import is_punctuation, mark_class
from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.context.affixes import Affixes
from ccglab_bridge.learners.context.analysed import AnalysedWords
from ccglab_bridge.learners.context.arrays import Column, Flags, Indices, RunningNumbers, distinct, picked
from ccglab_bridge.learners.context.choices import Bags, Choices, SharedBags
from ccglab_bridge.learners.context.tagged.offers import Offers, OfferTable, total, word_class
from ccglab_bridge.learners.context.tagged.plain_readings import plain_lemma, plain_readings
from ccglab_bridge.learners.context.tagged.treebank_words import TreebankWords
from ccglab_bridge.learners.context.text_keys import paired, pieces_of
from ccglab_bridge.learners.context.word_features import FAMILIAR, WrittenWords, scaled_logs
from ccglab_bridge.learners.model import Analysis

Placed: TypeAlias = tuple[str, int]
"""A form, and where it stands: `FIRST` but for punctuation, `ATTACHED` in a multiword token, or `WITHIN`."""
WITHIN, FIRST, ATTACHED = range(3)

_RARE = 4
"""A word seen up to so often may yet have another reading."""
_SETTLED = 0.15
"""If a word's ending gives a known lemma this share, the word model would add little for its time."""


class Offered(Struct, gc=False):
    """A candidate, with what it takes to gloss it if it is chosen."""

    lemma: str
    tags: str
    attested: Affixes | None
    analysis: Analysis | None
    usual: Affixes | None
    finished: WordReading | None = None


@lru_cache(1 << 14)
def _tag_features(tags: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([f"tags {tags}", *(f"tag {tag}" for tag in Tags(tags).parts)]))


def _tag_merit(tags: str, right: str) -> float:
    differences = len(set(_tag_features(tags)).symmetric_difference(_tag_features(right)))
    return 2 * (tags == right) + (word_class(tags) == word_class(right)) - differences / 4


class TaggedCandidates:
    """Of some distinct words."""

    def __init__(
        self,
        known: TreebankWords,
        model: AnalysedWords,
        placed: Sequence[Placed],
        left_out: Sequence[WordReading] | None = None,
    ) -> None:
        """In training, `left_out` has their right readings."""
        self._known, self._model, self._learning = known, model, left_out is not None
        forms, places = [form for form, _ in placed], np.array([place for _, place in placed])
        self._words = words = WrittenWords(forms, list(map(model.lower, forms)), places == FIRST)
        self._attached = places == ATTACHED
        self._bundles = RunningNumbers(zip(known.bundles, range(len(known.bundles)), strict=True))
        self._attested = known.attested(words.texts.whole.keys)
        self._right = self._given(left_out or ())
        self._tokens = np.bincount(self._attested.word, self._attested.values, len(forms)).astype(np.intp)
        self._tokens[self._right.word] -= 1
        lettered = ~np.fromiter(map(is_punctuation, forms), bool, len(forms))
        self._analogies = known.like.analogies(words, (self._tokens <= _RARE) & lettered | words.capital)
        self._analysed, self._analyses = self._of_word_model((self._tokens == 0) & lettered)
        self._last_resorts = self._as_they_stand(np.flatnonzero(self._tokens == 0))
        sources = [self._attested, self._analysed, *self._analogies[:-1], self._last_resorts, self._right]
        self._table = table = OfferTable(sources, list(self._bundles))
        self._count = table.column(self._attested) - table.column(self._right)
        own = np.sign(table.column(self._attested))
        self._described = known.like.described(words, table, self._analogies, own)
        support = self._count + table.column(self._analysed) + self._described.by_analogy
        support += table.column(self._last_resorts) * (total(support, table.word) == 0)
        self._rows = np.flatnonzero(support > 0)

    def choices(self) -> Choices:
        table, rows, described = self._table, self._rows, self._described
        share = table.column(self._analysed)
        by_model = [
            scaled_logs(share),
            share,
            *(total(share, each) for each in (table.lemma, table.same_bundle)),
        ]
        evidence = [*described.evidence, *by_model, *self._of_tokens(), *described.listed]
        spelled = np.bincount(
            table.rows(self._analysed), [not each.guess for each in self._analyses], len(share)
        )
        guesses = (self._count + spelled == 0) & ~described.known_lemma & self._words.alphabetic[table.word]
        return Choices(
            self._words.features(self._tokens),
            np.bincount(table.word[rows]),
            self._features(),
            np.array(evidence, np.float32).T[rows],
            table.word_class[rows],
            guesses[rows],
        )

    def offered(self, places: Indices) -> list[Offered]:
        """Those at these rows of `choices`."""
        table, rows, affixes = self._table, self._rows[places], self._known.affixes
        analysis = np.full(len(table.word), len(self._analyses))
        np.minimum.at(analysis, table.rows(self._analysed), np.arange(len(self._analyses)))
        rules = self._described.rules[rows]
        fields = (
            picked(table.lemmas, table.lemma[rows]),
            picked(table.bundles, table.bundle[rows]),
            affixes.attested(self._words.texts.whole.keys[table.word[rows]], rules),
            picked([*self._analyses, None], analysis[rows]),
            affixes.usual(rules),
        )
        return list(map(Offered, *fields))

    def merits(self) -> Column:
        """How near each row of `choices` is to its word's right reading. Without one, all are alike."""
        table, rows = self._table, self._rows
        right = np.full(len(self._tokens), -1)
        right[self._right.word] = table.rows(self._right)
        right = right[table.word[rows]]
        first, pair = distinct(table.bundle[rows] * len(table.bundles) + table.bundle[right])
        pairs = (picked(table.bundles, table.bundle[each[first]]) for each in (rows, right))
        merits: Column = np.array(list(map(_tag_merit, *pairs)))[pair] + (
            table.lemma[rows] == table.lemma[right]
        )
        return np.where(right >= 0, merits, 0.0)

    def _given(self, readings: Sequence[WordReading]) -> Offers:
        word = np.flatnonzero([bool(each.tags) for each in readings])
        pairs = zip(picked(self._words.forms, word), picked(readings, word), strict=True)
        lemmas = [plain_lemma(form, each.lemma, self._model) for form, each in pairs]
        return Offers(
            word, lemmas, self._bundles.of([each.tags for each in readings if each.tags]), np.ones(len(word))
        )

    def _of_word_model(self, new: Flags) -> tuple[Offers, list[Analysis]]:
        doubtful = self._known.like.certainty(self._analogies, self._known.bundles) < _SETTLED
        if not self._learning:
            # The word model may have learned from a table besides.
            doubtful |= self._model.have_been_met(self._words.lowers)
        asked = np.flatnonzero(new & doubtful)
        forms, model = picked(self._words.forms, asked), self._model
        found = [
            (word, *reading)
            for word, form, own in zip(
                asked.tolist(), forms, model.readings(forms, self._learning), strict=True
            )
            for reading in plain_readings(form, own, model)
        ]
        words, lemmas, tags, analyses = zip(*found, strict=True) if found else repeat((), 4)
        shares = np.array([each.probability for each in analyses])
        return Offers(np.array(words, np.intp), lemmas, self._bundles.of(tags), shares), list(analyses)

    def _as_they_stand(self, word: Indices) -> Offers:
        commonest = self._known.bundles[self._known.like.bundle_uses.argmax()]
        lemmas = picked(self._words.lowers, word)
        tags = [mark_class(lemma) if is_punctuation(lemma) else commonest for lemma in lemmas]
        return Offers(word, lemmas, self._bundles.of(tags), np.ones(len(word)))

    def _of_tokens(self) -> list[Column]:
        """Evidence from the word's other tokens, and from its capitals."""
        table, words, count = self._table, self._words, self._count
        as_cased = self._known.cased[paired(pieces_of(words.forms).keys[table.word], table.number)]
        cased = (as_cased - total(table.column(self._right), table.same_bundle)) * (count > 0)
        tokens, capital, first = (each[table.word] for each in (self._tokens, words.capital, words.first))
        return [
            np.sign(tokens),
            np.log1p(tokens) / 2,
            capital & ~first,
            np.sign(count),
            np.log1p(count) / 2,
            count / (tokens + 0.5),
            np.sign(cased),
            np.minimum(cased, count) / (count + 0.5),
            np.sign(total(count, table.lemma)),
            np.sign(total(count, table.same_class)),
            capital & first,
            np.array([form[:2].isupper() for form in words.forms])[table.word],
            ~words.alphabetic[table.word],
        ]

    def _features(self) -> list[SharedBags]:
        """Those of the tags; of the lemma or the word's shape with the class; of a familiar word's bundle."""
        table, words, rows = self._table, self._words, self._rows
        first, of_lemma = distinct(table.same_lemma_and_class[rows])
        own = rows[first]
        shapes = words.shapes[table.word[own]] + " " + table.class_names[own]
        attached = ("attached " + table.class_names[own]).keys * self._attached[table.word[own]]
        familiar = (self._tokens[table.word[rows]] >= FAMILIAR) & (self._count[rows] > 0)
        own_bundles = ("word " + words.texts.whole + " ")[table.word[rows]] + pieces_of(table.bundles)[
            table.bundle[rows]
        ]
        return [
            SharedBags(Bags.of_names(list(map(_tag_features, table.bundles))), table.bundle[rows]),
            SharedBags(
                Bags.of_columns([shapes.keys, attached, *(each[own] for each in self._described.features)]),
                of_lemma,
            ),
            SharedBags(
                Bags.of_columns([np.append(np.uint64(0), own_bundles.keys[familiar])]),
                familiar.cumsum() * familiar,
            ),
        ]
