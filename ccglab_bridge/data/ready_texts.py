"""The sentences from which the ready models learn to read words in context."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from ccglab_bridge.data.sentences.values import Sentence, WordReading

Headwords: TypeAlias = Callable[[str, str, str], Sequence[WordReading]]
"""From a word with its lemma and tags, to the readings that running text has for that analysis."""


class ReadyText(NamedTuple):
    sentences: Callable[[], list[Sentence]]
    headwords: Headwords
    abbreviations: Sequence[str]


def _turkish() -> ReadyText:
    from ccglab_bridge.data.turkish.headwords import headwords
    from ccglab_bridge.data.turkish.ready_sentences import ABBREVIATIONS, ready_sentences

    return ReadyText(ready_sentences, headwords, ABBREVIATIONS)


READY_TEXTS: dict[str, Callable[[], ReadyText]] = {"turkish": _turkish}
