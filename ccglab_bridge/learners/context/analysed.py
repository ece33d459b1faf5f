"""The word model's analyses as readings of running text."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

from ccglab_bridge.data.ready_texts import Headwords
from ccglab_bridge.data.sentences.glosses import UNKNOWN, cut, is_punctuation, joined, one_morpheme
from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.context.affixes import affixes_of, glossed, morph_glosses
from ccglab_bridge.learners.model import Analysis

if TYPE_CHECKING:
    from ccglab_bridge.learners.normalized import Model


Analysed: TypeAlias = list[tuple[str, str, Analysis]]
"""Each analysis after its lemma and tags in running text."""

BEST = 3


class AnalysedWords:
    def __init__(self, model: "Model", headwords: Headwords | None = None) -> None:
        self._model, self._headwords = model, headwords

    def analyses(
        self, form: str, morphemes: Sequence[str] | None = None, unseen: bool = False
    ) -> list[Analysis]:
        """Best first. `unseen` takes the word as new to the model, though it may not be."""
        # The model refuses a word that is too long, or that its morphemes do not spell.
        with suppress(InputError):
            if not is_punctuation(form):
                return self._model.analyze(form, None, morphemes, BEST, unseen=unseen)
        return []

    def readings(self, form: str, morphemes: Sequence[str] | None = None) -> Analysed:
        return self._in_text(form, self.analyses(form, morphemes))

    def obeying(self, form: str, reading: WordReading, morphemes: str) -> WordReading:
        """`reading`, or another that has these morphemes, with one gloss for each."""
        parts, marks = cut(morphemes)
        lemma, tags = reading[:2]
        found = [each for each in self.readings(form, parts) if len(each[2].segments) == len(parts)]
        if found:
            lemma, tags, analysis = next((each for each in found if each[1] == tags), found[0])
            root = one_morpheme(affixes_of(analysis, lemma).root or lemma)
            glosses = morph_glosses(analysis.segment_tags, analysis.tags, analysis.stem, root)
        else:
            whole = cut(glossed(form, lemma, tags, None).gloss)[0]
            glosses = [".".join(whole)] if len(parts) == 1 else [whole[0], *[UNKNOWN] * (len(parts) - 1)]
        return WordReading(lemma, tags, morphemes, joined([gloss or UNKNOWN for gloss in glosses], marks))

    def _in_text(self, form: str, analyses: Sequence[Analysis]) -> Analysed:
        if not self._headwords:
            return [(each.lemma, each.tags, each) for each in analyses]
        return [
            (reading.lemma, reading.tags, each)
            for each in analyses
            for reading in self._headwords(form, each.lemma, each.tags)
        ]
