"""Learning a word model and its context model from a treebank or from glossed text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ccglab_bridge import limits, progress
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.sentences.glosses import bare
from ccglab_bridge.data.sentences.tokenizer import Tokenizer
from ccglab_bridge.data.sentences.treebanks import to_conllu
from ccglab_bridge.data.sentences.values import Sentence, WordReading
from ccglab_bridge.data.tables.conllu import sentence_rows
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.context.glossed.entries import glossed_entries, glossed_rows, is_glossed
from ccglab_bridge.learners.context.glossed.reader import GlossedLexicon
from ccglab_bridge.learners.context.glossed.translations import Cues
from ccglab_bridge.learners.context.model import ContextModel
from ccglab_bridge.learners.context.tagged.reader import TaggedLexicon
from ccglab_bridge.learners.context.tagged.treebank_words import TaggedEntry
from ccglab_bridge.learners.context.training import fit
from ccglab_bridge.learners.lattice.settings import FOR_TEXT
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.normalized import Model


def learn_text(sentences: Iterable[Sentence], **options: Any) -> Model:
    """A lattice model of the sentences' words, which also knows how to choose by context.

    Args:
        sentences: From `read_sentences`: a treebank or glossed text. Some words may be unanalysed.
        **options: As for `learn`.
    """
    given = list(sentences)
    tagged = [each for each in given if any(word.reading.tags for word in each.words)]
    glossed = [
        each
        for each in given
        if any(is_glossed(word.reading) and not word.reading.tags for word in each.words)
    ]
    if tagged and glossed:
        raise InputError("a treebank and glossed text do not mix; learn a model from each")
    if not (tagged or glossed):
        raise InputError(r"no word has tags or a gloss to learn from; give CoNLL-U, or glosses in \g")
    if tagged:
        model = learn(_rows(tagged), **_with_settings(options))
        context = learn_context(model, tagged, Tokenizer.learned(tagged))
    else:
        lexicon = GlossedLexicon(glossed_entries(glossed), Cues.of(glossed))
        model = learn(list(glossed_rows(lexicon.entries)), **_with_settings(options))
        context = _fitted(
            model, lexicon, _cut_and_uncut(glossed), Tokenizer.learned(list(map(_bare, glossed)))
        )
    return replace(model, context=lambda: context)


def learn_context(
    model: Model, sentences: Sequence[Sentence], tokenizer: Tokenizer, ready: str | None = None
) -> ContextModel:
    """For a word model that has learned these tagged sentences' words."""
    counts = Counter(
        (word.form, *word.reading[:2]) for each in sentences for word in each.words if word.reading.tags
    )
    lexicon = TaggedLexicon.of([TaggedEntry(*each, tokens) for each, tokens in counts.items()], ready, model)
    return _fitted(model, lexicon, sentences, tokenizer)


def _with_settings(options: dict[str, Any]) -> dict[str, Any]:
    """A model that is extended keeps its own."""
    return options if options.get("lexicon") else {"settings": FOR_TEXT} | options


def _rows(sentences: Sequence[Sentence]) -> list[Row]:
    """In a treebank without lemmas, each word stands as its own."""
    rows = [row for each in sentences for row in sentence_rows(each.conllu or to_conllu(each, 0))] or [
        Row(word.form, word.reading.tags, word.form)
        for each in sentences
        for word in each.words
        if word.reading.tags
    ]
    return [row for row in rows if max(len(row.form), len(row.lemma)) <= limits.WORD_LETTERS]


def _bare(sentence: Sentence) -> Sentence:
    return replace(sentence, words=tuple(word._replace(form=bare(word.form)) for word in sentence.words))


def _cut_and_uncut(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Each segmented sentence also without its morphemes, since new text may come either way."""
    return [*sentences] + [
        replace(
            each,
            words=tuple(word._replace(reading=WordReading(gloss=word.reading.gloss)) for word in each.words),
        )
        for each in sentences
        if any(word.reading.morphemes for word in each.words)
    ]


def _fitted(
    model: Model, lexicon: TaggedLexicon | GlossedLexicon, sentences: Sequence[Sentence], tokenizer: Tokenizer
) -> ContextModel:
    with progress.task("Reading the sentences"):
        lessons, text = lexicon.lessons(model, sentences)
    ranker = fit(lessons, text, [len(each.words) for each in sentences], lexicon.evidence_dropout)
    return ContextModel(model, lexicon, tokenizer, ranker)
