"""Running text, treebanks and glossed text, read a sentence at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Literal, TypeAlias

from ccglab_bridge.data.lines import NumberedLine, file_lines, plain_suffix
from ccglab_bridge.data.sentences.flextext import flextext_sentences, is_flextext
from ccglab_bridge.data.sentences.tokenizer import Tokenizer
from ccglab_bridge.data.sentences.toolbox import is_toolbox, toolbox_sentences
from ccglab_bridge.data.sentences.treebanks import from_conllu
from ccglab_bridge.data.sentences.values import Sentence
from ccglab_bridge.data.tables.conllu import conllu_sentences, is_conllu

TextFormat: TypeAlias = Literal["conllu", "toolbox", "flextext", "plain"]

_OPENING_LINES = 100


def text_format(opening: Sequence[NumberedLine], source: str | Path) -> TextFormat:
    """What a file holds, by its suffix and its first lines."""
    suffix = plain_suffix(Path(source))
    if suffix == ".flextext" or is_flextext(opening):
        return "flextext"
    if suffix == ".conllu" or is_conllu(opening):
        return "conllu"
    return "toolbox" if is_toolbox(opening) else "plain"


def file_format(path: str | Path) -> TextFormat:
    """`plain` also stands for a word table. A pipe can be read only once, so it counts as one."""
    if Path(path).exists() and not (Path(path).is_file() or Path(path).is_dir()):
        return "plain"
    return text_format(list(islice(file_lines(path), _OPENING_LINES)), path)


def sentences_of(
    lines: Iterable[NumberedLine], source: str | Path, tokenizer: Tokenizer | None = None
) -> tuple[TextFormat, Iterator[Sentence]]:
    """The format of some lines, and their sentences as they arrive. `tokenizer` cuts plain text."""
    rest = iter(lines)
    opening = list(islice(rest, _OPENING_LINES))
    found, whole = text_format(opening, source), chain(opening, rest)
    if found == "conllu":
        return found, map(from_conllu, conllu_sentences(whole, source))
    if found == "plain":
        return found, (tokenizer or Tokenizer()).sentences(text for _, text in whole)
    return found, (toolbox_sentences if found == "toolbox" else flextext_sentences)(whole, source)


def read_sentences(path: str | Path) -> Iterator[Sentence]:
    """The sentences of a file, one at a time.

    Args:
        path: CoNLL-U, Toolbox's markers, FLEx's `.flextext` or plain text, in UTF-8.
    """
    return sentences_of(file_lines(path), path)[1]
