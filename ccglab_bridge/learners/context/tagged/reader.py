"""Reading the words of sentences with what a treebank has shown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, filterfalse, pairwise
from operator import attrgetter
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ccglab_bridge.collector import without_collection
from ccglab_bridge.data.ready_texts import READY_TEXTS
from ccglab_bridge.data.sentences.glosses import UNKNOWN
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading, records
from ccglab_bridge.learners.arrays import Indices, numbered, picked
from ccglab_bridge.learners.context.affixes import Affixes, glossed
from ccglab_bridge.learners.context.choices import Lesson
from ccglab_bridge.learners.context.choosing import Chooser
from ccglab_bridge.learners.context.tagged.candidates import Offered, TaggedCandidates
from ccglab_bridge.learners.context.tagged.met_words import MetWords
from ccglab_bridge.learners.context.tagged.offers import word_class
from ccglab_bridge.learners.context.tagged.placed import placed_words
from ccglab_bridge.learners.context.tagged.proposals import WordModel
from ccglab_bridge.learners.context.tagged.sources import OfferSources
from ccglab_bridge.learners.context.tagged.treebank_words import TaggedEntry, TreebankWords
from ccglab_bridge.learners.context.text_keys import pieces_of

if TYPE_CHECKING:
    from ccglab_bridge.learners.normalized import Model

_REMEMBERED = 60_000
"""Past so many words, a reader forgets the later half."""
_WORDS_OF_A_LESSON = 4_000
_morphemes = attrgetter("morphemes")


@dataclass(frozen=True)
class TaggedLexicon:
    entries: Sequence[TaggedEntry]
    ready: str | None
    """The ready model whose way of naming lemmas in running text this follows."""
    known: TreebankWords
    evidence_dropout = 0.12
    """Evidence is a little too good on training words, since the word model has learned from them."""

    @classmethod
    def of(cls, entries: Sequence[TaggedEntry], ready: str | None, model: "Model") -> "TaggedLexicon":
        dictionary = sorted(READY_TEXTS[ready]().dictionary()) if ready else ()
        return cls(entries, ready, TreebankWords.of(entries, _word_model(model, ready), dictionary))

    def lessons(self, model: "Model", sentences: Sequence[Sentence]) -> tuple[list[Lesson], Indices]:
        """With each token's place among their words."""
        readings = [word.reading for sentence in sentences for word in sentence.words]
        words, text = numbered(list(zip(placed_words(sentences), readings, strict=True)))
        tokens, word_model, lessons = np.bincount(text), _word_model(model, self.ready), []
        for start in range(0, len(words), _WORDS_OF_A_LESSON):
            placed, right = zip(*words[start : start + _WORDS_OF_A_LESSON], strict=True)
            candidates = TaggedCandidates(OfferSources(self.known, word_model, placed, right))
            lessons.append(Lesson(candidates.choices(), candidates.merits(), tokens[start:][: len(right)]))
        return lessons, text

    def reader(self, model: "Model", chooser: Chooser) -> "TaggedReader":
        return TaggedReader(self.known, _word_model(model, self.ready), chooser)


class _Group(NamedTuple):
    sentences: Sequence[Sentence]
    met: MetWords
    text: Indices
    """Each token's number there."""


class TaggedReader:
    def __init__(self, known: TreebankWords, model: WordModel, chooser: Chooser) -> None:
        self._known, self._model, self._chooser = known, model, chooser
        self._met, self._lock = MetWords(), Lock()

    def annotated(self, groups: Iterable[Sequence[Sentence]]) -> Iterator[TextWord]:
        """While one group is read, another core searches the new words of the next."""
        started = pairwise(chain(map(self._started, groups), [None]))
        return chain.from_iterable(self._read(group) for group, _ in started if group)

    def _started(self, sentences: Sequence[Sentence]) -> _Group:
        with self._lock, without_collection():
            if len(self._met.numbers) > _REMEMBERED:
                self._met = self._met.earliest(_REMEMBERED // 2)
            met, placed = self._met, placed_words(sentences)
            if new := list(dict.fromkeys(filterfalse(met.numbers.__contains__, placed))):
                met.waiting.append(OfferSources(self._known, self._model, new))
            return _Group(sentences, met, met.numbers.of(placed))

    def _read(self, group: _Group) -> list[TextWord]:
        sentences, met, text = group
        with self._lock, without_collection():
            while len(met.prospects) <= text.max():
                self._work_out(met)
            lengths = [len(each.words) for each in sentences]
            best, chances, unsure = self._chooser.chosen(met.prospects.filled, text, lengths)
            words = [word for each in sentences for word in each.words]
            forms, given, spaced, _, _ = zip(*words, strict=True)
            for form, row in zip(forms, best.tolist(), strict=True):
                if type(offer := met.readings[row]) is Offered:
                    met.readings[row] = self._finished(form, offer)
            readings = picked(met.readings, best)
            words = records(
                TextWord, zip(forms, readings, spaced, chances.tolist(), unsure.tolist(), strict=True)
            )
            return list(map(self._obeying, words, given)) if any(map(_morphemes, given)) else words

    def _work_out(self, met: MetWords) -> None:
        """The words that have waited longest. They stay in line if this is interrupted."""
        candidates = TaggedCandidates(met.waiting[0])
        prospects, kept = self._chooser.prospects(candidates.choices())
        met.readings.extend(candidates.offered(kept))
        met.prospects.add(prospects)
        met.waiting.popleft()

    def _obeying(self, word: TextWord, given: WordReading) -> TextWord:
        if not given.morphemes:
            return word
        reading = self._model.obeying(word.form, word.reading, given.morphemes)
        return word._replace(reading=reading, unsure=word.unsure or UNKNOWN in reading.gloss)

    def looked_up(self, form: str) -> WordReading | None:
        _, lemmas, bundle, tokens = self._known.attested(pieces_of([self._model.lower(form)]).keys)
        if not lemmas:
            return None
        tags = self._known.bundles[bundle[best := int(tokens.argmax())]]
        return WordReading(self._written(form, lemmas[best], tags), tags)

    def _finished(self, form: str, offered: Offered) -> WordReading:
        lemma = self._written(form, offered.lemma, offered.tags)
        return glossed(form, lemma, offered.tags, offered.attested or self._affixes(form, lemma, offered))

    def _affixes(self, form: str, lemma: str, offered: Offered) -> Affixes | None:
        """The word model's cut is slow to gloss, and adds to the rule's only where it shows a derivation."""
        proposal = offered.proposal
        if not (proposal or offered.usual) and len(form) > len(lemma):
            meaning = offered.lemma, offered.tags
            proposal = next(
                (each for each in self._model.proposals(form) if (each.lemma, each.tags) == meaning), None
            )
        if proposal and (proposal.is_derived or not offered.usual):
            return self._model.affixes(proposal)
        return offered.usual

    def _written(self, form: str, lemma: str, tags: str) -> str:
        return self._known.spelling.written(lemma, word_class(tags), form, self._model.lower(form))


def _word_model(model: "Model", ready: str | None) -> WordModel:
    return WordModel(model, READY_TEXTS[ready]().headwords if ready else None)
