"""Annotating with a model of a word table, which has seen no sentences: each word gets its best analysis."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ccglab_bridge.data.sentences.glosses import UNKNOWN, is_punctuation, mark_class
from ccglab_bridge.data.sentences.tokenizer import Tokenizer
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.context.affixes import affixes_of, glossed
from ccglab_bridge.learners.context.analysed import Analysed, AnalysedWords
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.remembered import Remembered

SURE = 0.8
"""A reading of lower probability is marked for checking."""

_REMEMBERED = 20_000


class WordByWord:
    tokenizer = Tokenizer()
    glosses = False

    def __init__(self, model: Model) -> None:
        if model.needs_lemma or model.needs_segments:
            needs = "lemma" if model.needs_lemma else "segments"
            raise InputError(
                f"a {model.method} model needs each word's {needs}, so it cannot read running text"
            )
        self._model, self._words = model, AnalysedWords(model)
        self._best = Remembered(self._new_best, _REMEMBERED)

    def annotated(self, groups: Iterable[Sequence[Sentence]]) -> Iterator[TextWord]:
        return chain.from_iterable(map(self._annotated, groups))

    def _annotated(self, sentences: Sequence[Sentence]) -> Iterator[TextWord]:
        words = [word for sentence in sentences for word in sentence.words]
        for word, found in zip(words, self._best([word.form for word in words]), strict=True):
            best = found._replace(space_after=word.space_after)
            if morphemes := word.reading.morphemes:
                reading = self._words.obeying(word.form, best.reading, morphemes)
                best = best._replace(reading=reading, unsure=best.unsure or UNKNOWN in reading.gloss)
            yield best

    def looked_up(self, form: str) -> WordReading | None:
        """The form's best reading, if the table had it."""
        return (
            self._best([form])[0].reading if self._model.spelling.normal(form) in self._model.forms else None
        )

    def _new_best(self, forms: Sequence[str]) -> Iterator[TextWord]:
        self._model.expect(forms)
        return (_best_of(form, self._words.readings(form)) for form in forms)


def _best_of(form: str, found: Analysed) -> TextWord:
    for lemma, tags, analysis in found:
        if not (analysis.guess and form[-1].isdigit()):
            unsure = analysis.guess or analysis.probability < SURE
            reading = glossed(form, lemma, tags, affixes_of(analysis, lemma))
            return TextWord(form, reading, True, analysis.probability, unsure)
    tags = mark_class(form) if is_punctuation(form) else "X" if any(map(str.isalpha, form)) else "NUM"
    return TextWord(form, glossed(form, form, tags, None), unsure=tags == "X")
