"""Where a word's candidates come from: its attested readings, those of like words, and the word model's.

The less often a word was seen, the more is offered: like words speak for a rare one, and the word model for
a new one that they leave in doubt. A training token is offered what it would be offered had it not been in
the data (leave-one-out), so the network learns how far to trust each source on new text.
"""

from collections.abc import Sequence

import numpy as np

from ccglab_bridge.data.sentences.glosses import is_punctuation, mark_class
from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.learners.arrays import Flags, RunningNumbers, picked
from ccglab_bridge.learners.context.tagged.offers import Offers
from ccglab_bridge.learners.context.tagged.placed import ATTACHED, FIRST, Placed, form_of
from ccglab_bridge.learners.context.tagged.proposals import ProposedReading, WordModel
from ccglab_bridge.learners.context.tagged.treebank_words import TreebankWords
from ccglab_bridge.learners.context.word_features import WrittenWords

_RARE = 4
"""A word seen up to so often may yet have another reading."""


class OfferSources:
    """For some distinct words. The word model starts on them at once, and may answer later."""

    def __init__(
        self,
        known: TreebankWords,
        model: WordModel,
        placed: Sequence[Placed],
        left_out: Sequence[WordReading] = (),
    ) -> None:
        """In training, `left_out` has their right readings."""
        self.known, self._model, self._learning = known, model, bool(left_out)
        self.has_dictionary = model.has_dictionary
        forms = list(map(form_of, placed))
        first, self.attached = (
            np.array([each.endswith(mark) for each in placed]) for mark in (FIRST, ATTACHED)
        )
        self.words = words = WrittenWords(forms, list(map(model.lower, forms)), first)
        self.bundles = RunningNumbers(zip(known.bundles, range(len(known.bundles)), strict=True))
        """The treebank's, then any other that is offered."""
        self.attested, self.right = known.attested(words.texts.whole.keys), self._given(left_out)
        self.tokens = np.bincount(self.attested.word, self.attested.values, len(forms)).astype(np.intp)
        self.tokens[self.right.word] -= 1
        lettered = ~np.fromiter(map(is_punctuation, forms), bool, len(forms))
        self.analogies = known.like.analogies(words, (self.tokens <= _RARE) & lettered | words.capital)
        asked = (self.tokens == 0) & lettered
        self._asked = np.flatnonzero(asked if model.has_dictionary else asked & self._doubtful())
        if not self._learning:
            model.expect(picked(forms, self._asked))

    def _doubtful(self) -> Flags:
        doubtful = ~self.known.like.settled(self.analogies, self.known.bundles)
        if not self._learning:
            # The word model may have learned from a table besides.
            doubtful |= self._model.have_been_met(self.words.lowers)
        return doubtful

    def analysed(self) -> tuple[Offers, list[ProposedReading]]:
        own = [self._model.proposals(form, self._learning) for form in picked(self.words.forms, self._asked)]
        found = [proposal for proposals in own for proposal in proposals]
        return Offers(
            self._asked.repeat(np.fromiter(map(len, own), np.intp)),
            [each.lemma for each in found],
            self.bundles.of([each.tags for each in found]),
            np.array([each.probability for each in found]),
        ), found

    def last_resorts(self) -> Offers:
        """Each new word as its own lemma."""
        word = np.flatnonzero(self.tokens == 0)
        lemmas = picked(self.words.lowers, word)
        commonest = self.known.bundles[self.known.like.bundle_uses.argmax()]
        tags = [mark_class(lemma) if is_punctuation(lemma) else commonest for lemma in lemmas]
        return Offers(word, lemmas, self.bundles.of(tags), np.ones(len(word)))

    def _given(self, readings: Sequence[WordReading]) -> Offers:
        word = np.flatnonzero([bool(each.tags) for each in readings])
        forms, tagged = picked(self.words.forms, word), picked(readings, word)
        lemmas = [self._model.plain_lemma(form, own.lemma) for form, own in zip(forms, tagged, strict=True)]
        return Offers(word, lemmas, self.bundles.of([each.tags for each in tagged]), np.ones(len(word)))
