"""Readings as the network ranks them, with plain lemmas in lower case."""

from collections.abc import Iterator
from functools import lru_cache

from ccglab_bridge.data.sentences.universal import PARTS_OF_SPEECH
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.context.affixes import Affixes, affixes_of
from ccglab_bridge.learners.context.analysed import Analysed, AnalysedWords
from ccglab_bridge.learners.context.tagged.lemma_spelling import unmarked
from ccglab_bridge.learners.model import Analysis


def plain_lemma(form: str, lemma: str, words: AnalysedWords) -> str:
    if lemma.isalpha():
        return words.lower(lemma)
    return words.lower(unmarked(lemma or form, form))


def plain_readings(form: str, found: Analysed, words: AnalysedWords) -> Iterator[tuple[str, str, Analysis]]:
    return (
        (plain_lemma(form, lemma, words), tags, each) for lemma, tags, each in found if _is_one_word(tags)
    )


def affixes_among(found: Analysed, form: str, plain: str, tags: str, words: AnalysedWords) -> Affixes | None:
    """Those of the analysis that has this plain lemma and these tags, if one has."""
    for lemma, own, analysis in found:
        if own == tags and plain_lemma(form, lemma, words) == plain:
            return affixes_of(analysis, lemma)
    return None


@lru_cache(1 << 14)
def _is_one_word(tags: str) -> bool:
    """The word model also knows multiword tokens, whose tags have a part of speech for each word."""
    return "|" not in tags or PARTS_OF_SPEECH.isdisjoint(Tags(tags).parts[1:])
