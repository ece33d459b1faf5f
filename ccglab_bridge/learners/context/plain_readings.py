"""Readings as the network ranks them, with plain lemmas in lower case, and as they are written out."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from ccglab_bridge.data.sentences.universal import PARTS_OF_SPEECH
from ccglab_bridge.data.sentences.values import TextWord, WordReading
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.context.analysed import Analysed, AnalysedWords, glossed
from ccglab_bridge.learners.context.lemma_spelling import LemmaSpelling, unmarked
from ccglab_bridge.learners.context.remembered import Remembered
from ccglab_bridge.learners.model import Analysis

_REMEMBERED = 20_000
# Analyses are large, and are mostly wanted again only for the same few sentences.
_REMEMBERED_ANALYSES = 2_000


@lru_cache(1 << 14)
def _is_one_word(tags: str) -> bool:
    """The word model also knows multiword tokens, whose tags have a part of speech for each word."""
    return "|" not in tags or PARTS_OF_SPEECH.isdisjoint(Tags(tags).parts[1:])


class PlainReadings:
    def __init__(self, counts: Mapping[tuple[str, WordReading], int], words: AnalysedWords) -> None:
        self._words, self.lower = words, lru_cache(_REMEMBERED)(words.lower)
        self._spelling = LemmaSpelling(counts, self.lower)
        self.analyses = Remembered(self._new_analyses, _REMEMBERED_ANALYSES)
        """For each form, and whether to take it as unseen: the word model's readings, best first."""
        self._finished = Remembered(self._newly_finished, _REMEMBERED)

    def of(self, form: str, reading: WordReading) -> WordReading:
        return WordReading(self.lower(unmarked(reading.lemma or form, form)), reading.tags)

    def written(self, form: str, reading: WordReading) -> WordReading:
        return WordReading(
            self._spelling.written(reading.lemma, reading.tags, form, self.lower(form)), reading.tags
        )

    def finished(self, words: Sequence[TextWord], readings: Sequence[WordReading]) -> list[WordReading]:
        """The words' chosen readings, with their morphemes and glosses."""
        whole = self._finished([(word.form, reading) for word, reading in zip(words, readings, strict=True)])
        return [
            self._words.obeying(word.form, reading, word.reading.morphemes)
            if word.reading.morphemes
            else reading
            for word, reading in zip(words, whole, strict=True)
        ]

    def _plain(self, form: str, found: Analysed) -> Analysed:
        return [(self.of(form, reading), each) for reading, each in found if _is_one_word(reading.tags)]

    def _new_analyses(self, asked: Sequence[tuple[str, bool]]) -> Iterator[Analysed]:
        found = {
            unseen: iter(self._words.readings([form for form, own in asked if own == unseen], unseen))
            for unseen in (False, True)
        }
        return (self._plain(form, next(found[unseen])) for form, unseen in asked)

    def _newly_finished(self, chosen: Sequence[tuple[str, WordReading]]) -> Iterator[WordReading]:
        """An attested reading has its morphemes from training, so only the others need a search."""
        attested = [
            _among(self._plain(form, self._words.attested(form)), reading) for form, reading in chosen
        ]
        asked = [(form, False) for (form, _), own in zip(chosen, attested, strict=True) if not own]
        searched = iter(self.analyses(asked))
        for (form, reading), own in zip(chosen, attested, strict=True):
            yield glossed(form, self.written(form, reading), own or _among(next(searched), reading))


def _among(found: Analysed, reading: WordReading) -> Analysis | None:
    for each, analysis in found:
        if each == reading:
            return analysis
    return None
