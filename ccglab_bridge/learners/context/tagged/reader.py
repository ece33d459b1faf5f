"""Reading the words of sentences with what a treebank has shown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import numpy as np

from ccglab_bridge.data.ready_texts import READY_TEXTS
from ccglab_bridge.data.sentences.glosses import UNKNOWN
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading
from ccglab_bridge.learners.arrays import Indices, numbered
from ccglab_bridge.learners.context.affixes import affixes_of, glossed
from ccglab_bridge.learners.context.analysed import AnalysedWords
from ccglab_bridge.learners.context.choices import Lesson
from ccglab_bridge.learners.context.choosing import Chooser, Prospects
from ccglab_bridge.learners.context.tagged.candidates import Offered, TaggedCandidates
from ccglab_bridge.learners.context.tagged.offers import word_class
from ccglab_bridge.learners.context.tagged.plain_readings import affixes_among
from ccglab_bridge.learners.context.tagged.sources import OfferSources, Placed, placed_words
from ccglab_bridge.learners.context.tagged.treebank_words import TaggedEntry, TreebankWords
from ccglab_bridge.learners.context.text_keys import pieces_of
from ccglab_bridge.learners.remembered import Remembered

if TYPE_CHECKING:
    from ccglab_bridge.learners.normalized import Model

_REMEMBERED = 20_000
_WORDS_OF_A_LESSON = 4_000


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
        return cls(entries, ready, TreebankWords.of(entries, _analysed(model, ready), dictionary))

    def lessons(self, model: "Model", sentences: Sequence[Sentence]) -> tuple[list[Lesson], Indices]:
        """With each token's place among their words."""
        readings = [word.reading for sentence in sentences for word in sentence.words]
        words, text = numbered(list(zip(placed_words(sentences), readings, strict=True)))
        tokens, lessons = np.bincount(text), []
        for start in range(0, len(words), _WORDS_OF_A_LESSON):
            placed, right = zip(*words[start : start + _WORDS_OF_A_LESSON], strict=True)
            candidates = TaggedCandidates(
                OfferSources(self.known, _analysed(model, self.ready), placed, right)
            )
            lessons.append(Lesson(candidates.choices(), candidates.merits(), tokens[start:][: len(right)]))
        return lessons, text

    def reader(self, model: "Model", chooser: Chooser) -> "TaggedReader":
        return TaggedReader(self.known, _analysed(model, self.ready), chooser)


class TaggedReader:
    def __init__(self, known: TreebankWords, model: AnalysedWords, chooser: Chooser) -> None:
        self._known, self._model, self._chooser = known, model, chooser
        self._prospects = Remembered(self._new_prospects, _REMEMBERED)
        self._started: OfferSources | None = None

    def annotated(self, groups: Iterable[Sequence[Sentence]]) -> Iterator[TextWord]:
        """While one group's words are given out, another core searches those of the next."""
        placed = ((group, placed_words(group)) for group in chain(groups, [[]]))
        for (group, own), (_, following) in pairwise(placed):
            prospects = self._prospects(own)
            if new := self._prospects.lacking(following):
                self._started = OfferSources(self._known, self._model, new)
            yield from self._chosen(group, prospects)

    def _chosen(
        self, group: Sequence[Sentence], prospects: Sequence[Prospects[Offered]]
    ) -> Iterator[TextWord]:
        words = [word for sentence in group for word in sentence.words]
        chosen = self._chooser.chosen(prospects, [len(each.words) for each in group])
        for (form, given, spaced, _, _), offered, chance, unsure in zip(words, *chosen, strict=True):
            reading = offered.finished or self._finished(form, offered)
            if given.morphemes:
                reading = self._model.obeying(form, reading, given.morphemes)
                unsure |= UNKNOWN in reading.gloss
            yield TextWord(form, reading, spaced, chance, unsure)

    def looked_up(self, form: str) -> WordReading | None:
        _, lemmas, bundle, tokens = self._known.attested(pieces_of([self._model.lower(form)]).keys)
        if not lemmas:
            return None
        tags = self._known.bundles[bundle[best := int(tokens.argmax())]]
        return WordReading(self._written(form, lemmas[best], tags), tags)

    def _new_prospects(self, placed: Sequence[Placed]) -> list[Prospects[Offered]]:
        sources, self._started = self._started, None
        if not (sources and sources.placed == placed):
            sources = OfferSources(self._known, self._model, placed)
        candidates = TaggedCandidates(sources)
        return self._chooser.prospects(candidates.choices(), candidates.offered)

    def _finished(self, form: str, offered: Offered) -> WordReading:
        lemma, affixes = self._written(form, offered.lemma, offered.tags), offered.attested
        if not affixes and offered.analysis:
            affixes = affixes_of(offered.analysis, lemma)
        affixes = affixes or offered.usual
        if not affixes and len(form) > len(lemma):
            affixes = affixes_among(
                self._model.readings(form), form, offered.lemma, offered.tags, self._model
            )
        offered.finished = glossed(form, lemma, offered.tags, affixes)
        return offered.finished

    def _written(self, form: str, lemma: str, tags: str) -> str:
        return self._known.spelling.written(lemma, word_class(tags), form, self._model.lower(form))


def _analysed(model: "Model", ready: str | None) -> AnalysedWords:
    return AnalysedWords(model, READY_TEXTS[ready]().headwords if ready else None)
