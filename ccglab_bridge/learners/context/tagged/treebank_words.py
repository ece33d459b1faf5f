"""A treebank's distinct words, with all that is worked out from them once and saved with the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ccglab_bridge.data.ready_texts import Listed
from ccglab_bridge.learners.arrays import Indices, numbered, picked
from ccglab_bridge.learners.context.key_tables import KeyCounts, KeyLists
from ccglab_bridge.learners.context.tagged.edits import Edits
from ccglab_bridge.learners.context.tagged.known_affixes import KnownAffixes
from ccglab_bridge.learners.context.tagged.lemma_spelling import LemmaSpelling, WrittenLemma
from ccglab_bridge.learners.context.tagged.like_words import LikeWords
from ccglab_bridge.learners.context.tagged.offers import Offers, word_class
from ccglab_bridge.learners.context.tagged.proposals import WordModel
from ccglab_bridge.learners.context.text_keys import Keys, Texts, paired, pieces_of


class TaggedEntry(NamedTuple):
    """A form with one of its readings, in the treebank's own spelling."""

    form: str
    lemma: str
    tags: str
    tokens: int


@dataclass(frozen=True)
class TreebankWords:
    bundles: list[str]
    by_form: KeyLists
    """For a form in lower case, its rows in the next three fields."""
    lemmas: list[str]
    bundle: Indices
    tokens: Indices
    cased: KeyCounts
    """The tokens of each form as it is written, with each bundle."""
    like: LikeWords
    affixes: KnownAffixes
    spelling: LemmaSpelling

    @classmethod
    def of(
        cls, entries: Sequence[TaggedEntry], model: WordModel, dictionary: Sequence[Listed]
    ) -> "TreebankWords":
        bundles, bundle = numbered([each.tags for each in entries])
        tokens = np.array([each.tokens for each in entries])
        words, word = numbered(
            [(model.lower(form), model.plain_lemma(form, lemma), tags) for form, lemma, tags, _ in entries]
        )
        forms, lemmas = [form for form, _, _ in words], [lemma for _, lemma, _ in words]
        example = np.unique(word, return_index=True)[1]
        texts = Texts.of(forms)
        edits = Edits(forms, texts, np.arange(len(forms)), lemmas)
        names = np.flatnonzero(np.bincount(word, [each.lemma[:1].isupper() for each in entries]))
        affixes = [
            model.attested_affixes(each.form, lemma, each.tags)
            for each, lemma in zip(picked(entries, example), lemmas, strict=True)
        ]
        written = (WrittenLemma(form, lemma, word_class(tags), count) for form, lemma, tags, count in entries)
        return cls(
            bundles,
            KeyLists.of(texts.whole.keys, np.arange(len(words))),
            lemmas,
            bundle[example],
            np.bincount(word, tokens).astype(np.intp),
            KeyCounts.of(paired(pieces_of([each.form for each in entries]).keys, bundle), tokens),
            LikeWords.of(forms, lemmas, edits, bundle[example], names, bundles, dictionary),
            KnownAffixes.of(texts.whole.keys, paired(edits.keys, bundle[example]), affixes),
            LemmaSpelling.of(written, model.lower),
        )

    def attested(self, lowers: Keys) -> Offers:
        """With how often each is."""
        word, row = self.by_form[lowers]
        return Offers(word, picked(self.lemmas, row), self.bundle[row], self.tokens[row])
