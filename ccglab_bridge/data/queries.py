"""The lines of a word list: words to analyse, or lemmas with tags to inflect."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ccglab_bridge.data.columns import heading, is_bundle, split_cells
from ccglab_bridge.data.tables import split_segments, tidy_tags
from ccglab_bridge.errors import InputError

_SPREADSHEET_SEPARATOR = re.compile("[,;]")
_AFTER_LEMMA = re.compile("[,; ]")
_MOST_LEMMA_WORDS = 20


@dataclass(frozen=True, slots=True)
class WordQuery:
    word: str
    lemma: str | None = None
    segments: tuple[str, ...] | None = None


def list_cells(line: str) -> list[str]:
    """A line's cells, between tabs, or else between a spreadsheet's commas or semicolons."""
    mark = None if "\t" in line else _SPREADSHEET_SEPARATOR.search(line)
    return split_cells(line, mark[0] if mark else "\t")


def is_list_header(line: str) -> bool:
    """`word<TAB>lemma`, `Lemma,Tags` and the like. One cell alone may well be a word."""
    roles = list(map(heading, list_cells(line)))
    return None not in roles and len(set(roles)) > 1


def word_query(word: str, lemma: str | None = None, segments: str | None = None) -> WordQuery:
    cut = split_segments(segments, word) if segments else None
    if segments and cut is None:
        raise InputError(f"the segments {segments!r} do not spell {word!r}")
    return WordQuery(word, lemma or None, cut)


def read_word_query(line: str) -> WordQuery:
    """`word`, then perhaps its lemma, then perhaps its segments."""
    cells = list_cells(line.lstrip())
    if not 1 <= len(cells) <= 3 or any(map(is_bundle, cells[1:])):
        raise InputError("a line is word, or word<TAB>lemma, or word<TAB>lemma<TAB>segments")
    return word_query(*cells)


def read_lemma_query(line: str, are_tags: Callable[[str], bool]) -> tuple[str, str]:
    """The lemma and tags of a line, which may be a whole row of a table. `are_tags` knows the model's."""
    cells = [cell for cell in list_cells(line) if cell]
    if "\t" not in line:
        text = line.replace('"', "").strip()
        for mark in list(_AFTER_LEMMA.finditer(text))[:_MOST_LEMMA_WORDS]:
            if (tags := tidy_tags(text[mark.end() :])) and are_tags(tags):
                return split_cells(text[: mark.start()], "\t")[0] if mark.start() else "", tags
    if len(cells) == 2 and not is_bundle(cells[0]):
        return cells[0], tidy_tags(cells[1])
    bundles = [cell for cell in cells[1:] if is_bundle(cell)] or list(filter(are_tags, cells[1:]))
    if len(bundles) != 1:
        raise InputError("a line is lemma<TAB>tags")
    return cells[0], tidy_tags(bundles[0])
