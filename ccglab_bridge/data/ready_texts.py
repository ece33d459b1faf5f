"""The sentences from which the ready models learn to read words in context."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeAlias

from ccglab_bridge.data.sentences.values import Sentence, WordReading

Headwords: TypeAlias = Callable[[str, str, str], Sequence[WordReading]]
"""From a word with its lemma and tags, to the readings that running text has for that analysis."""
Listed: TypeAlias = tuple[str, str]
"""A dictionary's lemma, in lower case, with its part of speech."""


class ReadyText(NamedTuple):
    sentences: Callable[[], list[Sentence]]
    headwords: Headwords
    abbreviations: Sequence[str]
    dictionary: Callable[[], Collection[Listed]]


def _turkish() -> ReadyText:
    from ccglab_bridge.data.turkish.dictionary import listed_words
    from ccglab_bridge.data.turkish.headwords import headwords
    from ccglab_bridge.data.turkish.ready_sentences import ABBREVIATIONS, ready_sentences

    return ReadyText(ready_sentences, headwords, ABBREVIATIONS, listed_words)


READY_TEXTS: dict[str, Callable[[], ReadyText]] = {"turkish": _turkish}
