"""A word with where it stands, which is all that its candidates depend on."""

from collections.abc import Sequence
from typing import TypeAlias

from ccglab_bridge.data.sentences.glosses import is_punctuation
from ccglab_bridge.data.sentences.values import Sentence

Placed: TypeAlias = str
"""A form, and perhaps one of the marks below. A text is quicker to look up than a pair."""
FIRST = "\nfirst"
"""In its sentence, but for punctuation."""
ATTACHED = "\nattached"
"""After another word of its multiword token."""


def placed_words(sentences: Sequence[Sentence]) -> list[Placed]:
    placed, start = [word.form for sentence in sentences for word in sentence.words], 0
    for sentence in sentences:
        for at, word in enumerate(sentence.words, start):
            placed[at] += FIRST
            if not is_punctuation(word.form):
                break
        for token in sentence.multiword_tokens:
            for at in range(token.start + 1, token.end):
                placed[start + at] = sentence.words[at].form + ATTACHED
        start += len(sentence.words)
    return placed


def form_of(placed: Placed) -> str:
    return placed.removesuffix(FIRST).removesuffix(ATTACHED)
