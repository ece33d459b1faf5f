"""Glossing the words of sentences with what glossed text has shown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from ccglab_bridge.data.sentences.glosses import UNKNOWN, cut
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading, sentence_groups
from ccglab_bridge.learners.arrays import Indices, picked
from ccglab_bridge.learners.context.choices import Lesson
from ccglab_bridge.learners.context.choosing import Chooser
from ccglab_bridge.learners.context.glossed.candidates import GlossedWords
from ccglab_bridge.learners.context.glossed.entries import GlossedEntry, is_glossed
from ccglab_bridge.learners.context.glossed.translations import Cues

if TYPE_CHECKING:
    from ccglab_bridge.learners.normalized import Model

_WORDS_OF_A_LESSON = 4_000


@dataclass(frozen=True)
class GlossedLexicon:
    entries: Sequence[GlossedEntry]
    cues: Cues
    evidence_dropout = 0.0

    def lessons(self, model: "Model", sentences: Sequence[Sentence]) -> tuple[list[Lesson], Indices]:
        """With each token's place among their words. The translation makes every token a word of its own."""
        known, lessons = GlossedWords(self.entries, self.cues), []
        for group in sentence_groups(sentences, _WORDS_OF_A_LESSON):
            choices, candidates = known.choices(group, leave_out=True)
            words = zip((word for sentence in group for word in sentence.words), candidates, strict=True)
            merits = [_merit(each.reading.gloss, word.reading) for word, own in words for each in own]
            lessons.append(Lesson(choices, np.array(merits), np.ones_like(choices.sizes)))
        return lessons, np.arange(sum(len(each.words) for each in sentences))

    def reader(self, model: "Model", chooser: Chooser) -> "GlossedReader":
        return GlossedReader(GlossedWords(self.entries, self.cues), chooser)


def _merit(gloss: str, right: WordReading) -> float:
    """Owning that a stem is unknown is better than a wrong gloss. A word without one teaches nothing."""
    if not is_glossed(right):
        return 0.0
    glosses, wanted = cut(gloss)[0], cut(right.gloss)[0]
    differences = len(set(glosses) ^ set(wanted)) + abs(len(glosses) - len(wanted))
    return (gloss == right.gloss) + (UNKNOWN in glosses) / 2 - differences


class GlossedReader:
    def __init__(self, known: GlossedWords, chooser: Chooser) -> None:
        self._known, self._chooser, self.looked_up = known, chooser, known.looked_up

    def annotated(self, groups: Iterable[Sequence[Sentence]]) -> Iterator[TextWord]:
        return chain.from_iterable(map(self._annotated, groups))

    def _annotated(self, sentences: Sequence[Sentence]) -> Iterator[TextWord]:
        choices, candidates = self._known.choices(sentences, leave_out=False)
        readings = [each.reading for own in candidates for each in own]
        prospects, kept = self._chooser.prospects(choices)
        words = [word for sentence in sentences for word in sentence.words]
        best, chances, doubts = self._chooser.chosen(
            prospects, np.arange(len(words)), [len(each.words) for each in sentences]
        )
        chosen = picked(readings, kept[best]), chances.tolist(), doubts.tolist()
        for (form, given, spaced, _, _), found, chance, unsure in zip(words, *chosen, strict=True):
            reading = found._replace(morphemes=given.morphemes or found.morphemes)
            yield TextWord(form, reading, spaced, chance, unsure or UNKNOWN in reading.gloss)
