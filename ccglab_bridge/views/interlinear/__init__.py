"""Annotated sentences in each output format, piece by piece as they come."""

import json
from collections.abc import Callable, Iterable, Iterator

from ccglab_bridge.data.sentences.toolbox import to_toolbox
from ccglab_bridge.data.sentences.treebanks import to_conllu
from ccglab_bridge.data.sentences.universal import universal_tags
from ccglab_bridge.data.sentences.values import Sentence, TextWord
from ccglab_bridge.errors import InputError
from ccglab_bridge.views.interlinear.typeset import aligned_text, html_page, latex_examples

STYLES = ("text", "conllu", "igt", "json", "latex", "html")


def format_sentences(sentences: Iterable[Sentence], style: str = "text", width: int = 80) -> Iterator[str]:
    """Pieces of text that together make one document.

    Args:
        sentences: From `annotate`.
        style: `text` (aligned glosses), `conllu`, `igt` (Toolbox's markers), `json`, `latex` or `html`.
        width: Where `text` wraps.
    """
    spoken = (sentence for sentence in sentences if sentence.words)
    writers: dict[str, Callable[[], Iterator[str]]] = {
        "text": lambda: (aligned_text(sentence, width) + "\n\n" for sentence in spoken),
        "conllu": lambda: _conllu(sentences),
        "igt": lambda: (to_toolbox(each) + "\n" for each in sentences if each.words or each.fields),
        "json": lambda: (json.dumps(_sentence_json(each), ensure_ascii=False) + "\n" for each in spoken),
        "latex": lambda: latex_examples(spoken),
        "html": lambda: html_page(spoken),
    }
    if style not in writers:
        raise InputError(f"no format {style!r}; choose from {', '.join(STYLES)}")
    return writers[style]()


def _conllu(sentences: Iterable[Sentence]) -> Iterator[str]:
    kept = (sentence for sentence in sentences if sentence.words or sentence.conllu)
    return (str(to_conllu(sentence, number)) for number, sentence in enumerate(kept, 1))


def _sentence_json(sentence: Sentence) -> dict[str, object]:
    joined = [{"form": each.form, "start": each.start, "end": each.end} for each in sentence.multiword_tokens]
    words = list(map(_word_json, sentence.words))
    return {
        "text": sentence.text,
        "translation": sentence.translation,
        "words": words,
        "multiword_tokens": joined,
    }


def _word_json(word: TextWord) -> dict[str, object]:
    upos, feats = universal_tags(word.reading.tags)
    chance = word.probability and round(word.probability, 4)
    return {
        "form": word.form,
        **word.reading._asdict(),
        "upos": upos,
        "feats": feats,
        "probability": chance,
        "unsure": word.unsure,
    }
