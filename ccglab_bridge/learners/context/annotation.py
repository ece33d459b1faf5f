"""Reading each word of a text in its sentence."""

from collections.abc import Iterable, Iterator
from itertools import islice, tee
from typing import TYPE_CHECKING

from ccglab_bridge.data.sentences.glosses import bare
from ccglab_bridge.data.sentences.values import Sentence, sentence_groups
from ccglab_bridge.learners.context.word_by_word import WordByWord
from ccglab_bridge.learners.normalized import Model

if TYPE_CHECKING:
    from ccglab_bridge.learners.context.model import ContextModel

_WORDS_AT_ONCE = 5_000


def annotator(model: Model) -> "ContextModel | WordByWord":
    return model.context() if model.context else WordByWord(model)


def annotate(model: Model, text: str | Iterable[Sentence]) -> Iterator[Sentence]:
    """Sentences whose words each have a lemma, tags, morphemes and a gloss, as the text is read.

    Args:
        model: One learned from sentences chooses by context; one learned from a table, word by word.
        text: Plain text, or sentences from `read_sentences`, whose words and morphemes are kept.
    """
    reader = annotator(model)
    sentences = reader.tokenizer.sentences(text.splitlines()) if isinstance(text, str) else text
    given, shown = tee(sentences)
    spoken = (each if reader.glosses else _unpunctuated(each) for each in shown if each.words)
    words = reader.annotated(sentence_groups(spoken, _WORDS_AT_ONCE))
    for sentence in given:
        own = tuple(islice(words, len(sentence.words)))
        if sentence.fields:
            own = tuple(new._replace(form=old.form) for new, old in zip(own, sentence.words, strict=True))
        yield sentence.with_words(own)


def _unpunctuated(sentence: Sentence) -> Sentence:
    """Toolbox leaves punctuation on its words, where only a model of glossed text expects it."""
    if not sentence.fields:
        return sentence
    return sentence.with_words(tuple(word._replace(form=bare(word.form)) for word in sentence.words))
