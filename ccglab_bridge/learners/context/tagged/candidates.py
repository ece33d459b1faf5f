"""A treebank model's candidates for some words, with the features and evidence that the network weighs."""

from functools import lru_cache

import numpy as np
from msgspec import Struct

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.arrays import Column, Flags, Indices, distinct, picked
from ccglab_bridge.learners.context.affixes import Affixes
from ccglab_bridge.learners.context.choices import Bags, Choices, SharedBags
from ccglab_bridge.learners.context.tagged.offers import OfferTable, total, word_class
from ccglab_bridge.learners.context.tagged.proposals import ProposedReading
from ccglab_bridge.learners.context.tagged.sources import OfferSources
from ccglab_bridge.learners.context.text_keys import paired, pieces_of
from ccglab_bridge.learners.context.word_features import FAMILIAR, scaled_logs

_CHANCE_LETTERS = 2
"""A lemma so short begins many words by chance."""


class Offered(Struct, gc=False):
    """A candidate, with what it takes to gloss it if it is chosen."""

    lemma: str
    tags: str
    attested: Affixes | None
    proposal: ProposedReading | None
    usual: Affixes | None
    """Its affixes come from the treebank's own word, the word model's analysis, or else its rule."""


@lru_cache(1 << 14)
def _tag_features(tags: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([f"tags {tags}", *(f"tag {tag}" for tag in Tags(tags).parts)]))


def _tag_merit(tags: str, right: str) -> float:
    differences = len(set(_tag_features(tags)).symmetric_difference(_tag_features(right)))
    return 2 * (tags == right) + (word_class(tags) == word_class(right)) - differences / 4


class TaggedCandidates:
    def __init__(self, sources: OfferSources) -> None:
        self._sources, self._known, self._words = sources, sources.known, sources.words
        self._tokens, self._right = sources.tokens, sources.right
        (self._analysed, self._analyses), last_resorts = sources.analysed(), sources.last_resorts()
        offers = [sources.attested, self._analysed, *sources.analogies.offers, last_resorts, self._right]
        self._table = table = OfferTable(offers, list(sources.bundles))
        attested = table.column(sources.attested)
        self._count = attested - table.column(self._right)
        self._described = self._known.like.described(self._words, table, sources.analogies, np.sign(attested))
        self._spelled = np.bincount(
            table.rows(self._analysed), [not each.is_guess for each in self._analyses], len(attested)
        )
        by_analogy = self._described.by_analogy
        if sources.has_dictionary:
            by_analogy = by_analogy * ~self._idle()
        support = self._count + table.column(self._analysed) + by_analogy
        support += table.column(last_resorts) * (total(support, table.word) == 0)
        self._rows = np.flatnonzero(support > 0)

    def _idle(self) -> Flags:
        """Where a listed lemma spells a common word, endings need not make one up: `ailem` is `aile`."""
        table, is_common = self._table, ~self._words.capital & ~self._sources.attached
        is_explained = (total(self._spelled, table.word) > 0) & is_common[table.word]
        is_long = np.fromiter(map(len, table.lemmas), np.intp)[table.lemma] > _CHANCE_LETTERS
        is_rival = self._described.known_in_class & is_long | (total(self._spelled, table.lemma) > 0)
        idle: Flags = is_explained & ~is_rival
        return idle

    def choices(self) -> Choices:
        table, rows, described = self._table, self._rows, self._described
        share = table.column(self._analysed)
        by_model = [
            scaled_logs(share),
            share,
            *(total(share, each) for each in (table.lemma, table.same_bundle)),
        ]
        evidence = [*described.evidence, *by_model, *self._of_tokens(), *described.listed]
        unknown = (self._count + self._spelled == 0) & ~described.known_lemma
        guesses = unknown & self._words.alphabetic[table.word]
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
        merits = np.array(list(map(_tag_merit, *pairs)))[pair]
        merits += table.lemma[rows] == table.lemma[right]
        return np.where(right >= 0, merits, 0.0)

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
        attached = ("attached " + table.class_names[own]).keys * self._sources.attached[table.word[own]]
        familiar = (self._tokens[table.word[rows]] >= FAMILIAR) & (self._count[rows] > 0)
        named = ("word " + words.texts.whole + " ")[table.word[rows]]
        own_bundles = (named + pieces_of(table.bundles)[table.bundle[rows]]).keys[familiar]
        of_lemmas = [shapes.keys, attached, *(each[own] for each in self._described.features)]
        return [
            SharedBags(Bags.of_names(list(map(_tag_features, table.bundles))), table.bundle[rows]),
            SharedBags(Bags.of_columns(of_lemmas), of_lemma),
            # The first bag is empty, and serves all the others.
            SharedBags(Bags.of_columns([np.pad(own_bundles, (1, 0))]), familiar.cumsum() * familiar),
        ]
