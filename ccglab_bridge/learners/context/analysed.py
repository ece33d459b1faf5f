"""The word model's analyses as readings of running text, with their morphemes and Leipzig glosses."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

from ccglab_bridge.data.ready_texts import Headwords
from ccglab_bridge.data.sentences.glosses import (
    UNKNOWN,
    cut,
    is_punctuation,
    joined,
    one_morpheme,
    shared_letters,
)
from ccglab_bridge.data.sentences.universal import is_nominal, leipzig_label, split_tags
from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.lattice.model import LatticeModel
from ccglab_bridge.learners.model import Analysis

if TYPE_CHECKING:
    from ccglab_bridge.learners.normalized import Model


Analysed: TypeAlias = list[tuple[WordReading, Analysis]]

_BEST = 6


def as_analysed(form: str, lemma: str, tags: str) -> Sequence[WordReading]:
    return [WordReading(lemma, tags)]


class AnalysedWords:
    def __init__(self, model: "Model", headwords: Headwords = as_analysed) -> None:
        self._model, self._headwords = model, headwords

    def lower(self, text: str) -> str:
        """Lower case as the model has it, with one kind of apostrophe."""
        return self._model.spelling.lower(text).replace("’", "'")

    def readings(self, forms: Sequence[str], unseen: bool = False) -> list[Analysed]:
        """Each form's, best first. `unseen` takes the words as new to the model, though they may not be."""
        return [self._with_morphemes(form, None, unseen) for form in forms]

    def attested(self, form: str) -> Analysed:
        """Those that a lattice model remembers from training, which need no search."""
        learned, normal = self._model.learned, self._model.spelling.normal(form)
        return self._in_text(form, learned.attested(normal)) if isinstance(learned, LatticeModel) else []

    def _with_morphemes(self, form: str, morphemes: Sequence[str] | None, unseen: bool = False) -> Analysed:
        # The model refuses a word that is too long, or that its morphemes do not spell.
        with suppress(InputError):
            if not is_punctuation(form):
                return self._in_text(form, self._model.analyze(form, None, morphemes, _BEST, unseen=unseen))
        return []

    def _in_text(self, form: str, analyses: Sequence[Analysis]) -> Analysed:
        return [
            (reading, each) for each in analyses for reading in self._headwords(form, each.lemma, each.tags)
        ]

    def obeying(self, form: str, reading: WordReading, morphemes: str) -> WordReading:
        """`reading`, or another that has these morphemes, with one gloss for each."""
        parts, marks = cut(morphemes)
        found = [each for each in self._with_morphemes(form, parts) if len(each[1].segments) == len(parts)]
        if found:
            reading, analysis = next((each for each in found if each[0].tags == reading.tags), found[0])
            glosses = [gloss or UNKNOWN for gloss in _glosses(analysis)]
        else:
            whole = cut(glossed(form, reading, None).gloss)[0]
            glosses = [".".join(whole)] if len(parts) == 1 else [whole[0], *[UNKNOWN] * (len(parts) - 1)]
        return WordReading(reading.lemma, reading.tags, morphemes, joined(glosses, marks))


def glossed(form: str, reading: WordReading, analysis: Analysis | None) -> WordReading:
    """`reading` with the analysis's morphs; without one, with all its tags on what follows the lemma."""
    lemma, tags = reading.lemma, reading.tags
    if is_punctuation(form):
        return WordReading(lemma, tags, form, form)
    if analysis:
        pieces, glosses = _as_written(form, analysis.segments), _glosses(analysis, lemma)
    else:
        label, stem = leipzig_label(split_tags(tags), is_nominal(tags)), one_morpheme(lemma)
        shared = shared_letters(_plain(form), _plain(lemma))
        end = len(lemma) if shared and shared >= len(lemma) - 1 else len(form)
        pieces, glosses = [form[:end], form[end:]], [stem, label]
    morphs: list[str] = []
    meanings: list[str] = []
    for piece, gloss in zip(pieces, glosses, strict=True):
        # A piece that means nothing, or a meaning without letters, belongs to the morph before it.
        if morphs and not (gloss and meanings[-1] and one_morpheme(piece)):
            morphs[-1] += piece
            meanings[-1] = ".".join(filter(None, [meanings[-1], gloss]))
        else:
            morphs.append(piece)
            meanings.append(gloss)
    return WordReading(lemma, tags, "-".join(map(one_morpheme, morphs)), "-".join(meanings) or UNKNOWN)


def _plain(text: str) -> str:
    return text.replace("İ", "i").lower().replace("ı", "i")


def _glosses(analysis: Analysis, written_lemma: str = "") -> list[str]:
    nominal = is_nominal(analysis.tags)
    glosses = [leipzig_label(tags, nominal) for tags in analysis.segment_tags]
    root = one_morpheme(written_lemma if _plain(written_lemma) == _plain(analysis.lemma) else analysis.lemma)
    label = glosses[analysis.stem]
    glosses[analysis.stem] = f"{root}.{label}" if label else root
    return glosses


def _as_written(form: str, segments: Sequence[str]) -> Sequence[str]:
    """`form` cut as its normal spelling is. An apostrophe that that drops goes with the morph before it."""
    if "".join(segments) == form:
        return segments
    pieces, start = [], 0
    for segment in segments:
        end = start
        for letter in segment:
            end += 1 + (
                letter.isalnum() and not form[end : end + 1].isalnum() and form[end : end + 1] in "'’"
            )
        end += form[end : end + 1] in ("'", "’")
        pieces.append(form[start:end])
        start = end
    return pieces if start == len(form) else segments
