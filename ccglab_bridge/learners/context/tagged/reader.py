"""Reading the words of sentences with what a treebank has shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ccglab_bridge.data.ready_texts import READY_TEXTS
from ccglab_bridge.data.sentences.glosses import UNKNOWN, is_punctuation
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading
from ccglab_bridge.learners.context.affixes import affixes_of, glossed
from ccglab_bridge.learners.context.analysed import AnalysedWords
from ccglab_bridge.learners.context.arrays import Indices, numbered
from ccglab_bridge.learners.context.choices import Lesson
from ccglab_bridge.learners.context.choosing import Chooser, Prospects
from ccglab_bridge.learners.context.remembered import Remembered
from ccglab_bridge.learners.context.tagged.candidates import (
    ATTACHED,
    FIRST,
    WITHIN,
    Offered,
    Placed,
    TaggedCandidates,
)
from ccglab_bridge.learners.context.tagged.offers import word_class
from ccglab_bridge.learners.context.tagged.treebank_words import TaggedEntry, TreebankWords
from ccglab_bridge.learners.context.text_keys import pieces_of

if TYPE_CHECKING:
    from ccglab_bridge.learners.normalized import Model

_REMEMBERED = 40_000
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
        words, text = numbered(list(zip(_placed(sentences), readings, strict=True)))
        tokens, lessons = np.bincount(text), []
        for start in range(0, len(words), _WORDS_OF_A_LESSON):
            placed, right = zip(*words[start : start + _WORDS_OF_A_LESSON], strict=True)
            candidates = TaggedCandidates(self.known, _analysed(model, self.ready), placed, right)
            lessons.append(Lesson(candidates.choices(), candidates.merits(), tokens[start:][: len(right)]))
        return lessons, text

    def reader(self, model: "Model", chooser: Chooser) -> "TaggedReader":
        return TaggedReader(self.known, _analysed(model, self.ready), chooser)


class TaggedReader:
    def __init__(self, known: TreebankWords, model: AnalysedWords, chooser: Chooser) -> None:
        self._known, self._model, self._chooser = known, model, chooser
        self._prospects = Remembered(self._new_prospects, _REMEMBERED)

    def annotated(self, sentences: Sequence[Sentence]) -> Iterator[TextWord]:
        words = [word for sentence in sentences for word in sentence.words]
        chosen = self._chooser.chosen(
            self._prospects(_placed(sentences)), [len(each.words) for each in sentences]
        )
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
        candidates = TaggedCandidates(self._known, self._model, placed)
        return self._chooser.prospects(candidates.choices(), candidates.offered)

    def _finished(self, form: str, offered: Offered) -> WordReading:
        lemma, affixes = self._written(form, offered.lemma, offered.tags), offered.attested
        if not affixes:
            affixes = affixes_of(offered.analysis, lemma) if offered.analysis else offered.usual
        offered.finished = glossed(form, lemma, offered.tags, affixes)
        return offered.finished

    def _written(self, form: str, lemma: str, tags: str) -> str:
        return self._known.spelling.written(lemma, word_class(tags), form, self._model.lower(form))


def _analysed(model: "Model", ready: str | None) -> AnalysedWords:
    return AnalysedWords(model, READY_TEXTS[ready]().headwords if ready else None)


def _placed(sentences: Sequence[Sentence]) -> list[Placed]:
    placed: list[Placed] = []
    for sentence in sentences:
        start = len(placed)
        placed += [(word.form, WITHIN) for word in sentence.words]
        for at, word in enumerate(sentence.words, start):
            placed[at] = word.form, FIRST
            if not is_punctuation(word.form):
                break
        for token in sentence.multiword_tokens:
            for at in range(token.start + 1, token.end):
                placed[start + at] = sentence.words[at].form, ATTACHED
    return placed
