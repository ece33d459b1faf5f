"""A user's list of lemmas, each perhaps with its part of speech."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from ccglab_bridge.data.lines import NumberedLine, file_lines
from ccglab_bridge.data.tables.cells import like_tags, require_plain
from ccglab_bridge.data.tables.columns import heading, is_header
from ccglab_bridge.data.tables.layouts import mostly
from ccglab_bridge.data.tables.word_lists import list_cells, list_items
from ccglab_bridge.errors import InputError, in_file

logger = logging.getLogger(__name__)

_ZEMBEREK = re.compile(r"(.*?)\s*\[(\s*\w+\s*:.*)\]\s*")
_ZEMBEREK_CLASS = re.compile(r"\bP\s*:\s*(\w+)")
_CLASSES = (
    "n|v|adj|adv|noun|verb|adjective|adverb|propn|pro|pron|pronoun|num|det|adp|prep|postp|conj|intj|interj"
    "|punc|punct"
)
_CLASS = re.compile(rf"({_CLASSES})\.?", re.IGNORECASE)
_CLASS_AFTER_SPACE = re.compile(rf"([^\t,;]*[^\s,;]) +[(\[]?({_CLASS.pattern})[)\]]?\s*", re.IGNORECASE)
_ADVICE = (
    "a line is a lemma, or lemma<TAB>part of speech; for other columns, add a header that names lemma and pos"
)


def read_lemmas(path: str | Path) -> list[tuple[str, str | None]]:
    """Each lemma of a list, once, with its part of speech as the file writes it.

    Args:
        path: Lines of `kitap`, `kitap<TAB>N`, `kitap,N`, `kitap N` or Zemberek's `kitap [P:Noun]`, or
            columns under a header that names `lemma` or `word`, and `pos`.
    """
    with in_file(path):
        items = list_items(_plain_lines(path), ("lemma", "tags"), ("lemma", "lemmas", "word", "words"))
        lines = [(number, cells) for number, text in items if (cells := list_cells(text))]
    for number, cells in lines:
        if len(cells) > 2 or not cells[0]:
            raise InputError(_ADVICE, path, number)
    classes = [cell for _, cells in lines for cell in cells[1:]]
    if are_counts := mostly(str.isdecimal, classes):
        logger.info("%s: column 2 holds numbers, and is not used", path)
    # Parts of speech are few, so they recur; glosses do not.
    elif 2 * len(set(classes)) > len(classes) and not mostly(
        lambda cell: like_tags(cell) or _CLASS.fullmatch(cell), classes
    ):
        number, cells = next((number, cells) for number, cells in lines if cells[1:])
        raise InputError(f"{cells[1]!r} does not seem to be a part of speech; {_ADVICE}", path, number)
    lemmas = [
        (cells[0], cells[1] if cells[1:] and not are_counts else None)
        for _, cells in lines
        if any(map(str.isalpha, cells[0]))
    ]
    if not lemmas:
        raise InputError(f"holds no lemmas; {_ADVICE}", path)
    return list(dict.fromkeys(lemmas))


def _plain_lines(path: str | Path) -> Iterator[NumberedLine]:
    """The lines without comments, and with a tab before each part of speech."""
    for number, text in file_lines(path):
        require_plain(text, number)
        if text.lstrip().startswith("#"):
            continue
        if entry := _ZEMBEREK.fullmatch(text):
            found = _ZEMBEREK_CLASS.search(entry[2])
            yield number, f"{entry[1]}\t{found[1] if found else ''}"
        elif entry := _CLASS_AFTER_SPACE.fullmatch(text):
            yield number, f"{entry[1]}\t{entry[2]}"
        elif is_header(cells := list_cells(text)) and "lemma" not in map(heading, cells):
            yield number, "\t".join("lemma" if heading(cell) == "form" else cell for cell in cells)
        else:
            yield number, text
