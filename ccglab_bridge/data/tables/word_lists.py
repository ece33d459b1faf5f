"""The lines of a word list: words to analyse, or lemmas with tags to inflect."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ccglab_bridge.data.tables import split_segments
from ccglab_bridge.data.tables.sniffing import MOST_TITLE_LINES, heading, is_bundle, row_cells, split_cells
from ccglab_bridge.data.tags import tidy_tags
from ccglab_bridge.errors import InputError

logger = logging.getLogger(__name__)

_SPREADSHEET_SEPARATOR = re.compile("[,;]")
_AFTER_LEMMA = re.compile("[,; ]")
_TITLE_MARK = re.compile(r"[ #:=]")
_MOST_LEMMA_WORDS = 20


@dataclass(frozen=True, slots=True)
class WordQuery:
    word: str
    lemma: str | None = None
    segments: tuple[str, ...] | None = None


def list_cells(line: str, separator: str | None = None) -> list[str]:
    return row_cells(line, separator) if separator else split_cells(line, _separator(line))


def _separator(line: str) -> str:
    """A tab, or else a spreadsheet's comma or semicolon."""
    mark = None if "\t" in line else _SPREADSHEET_SEPARATOR.search(line)
    return mark[0] if mark else "\t"


def list_items(
    lines: Iterable[tuple[int, str]], fields: Sequence[str], lone_headings: Collection[str] = ()
) -> Iterator[tuple[int, str]]:
    """Numbered lines without blanks, comments, a header or titles above it; under a header, as `fields`.

    Lines pass as they arrive, except opening ones that may yet prove to be titles. One of
    `lone_headings` is a header only if something stands below it.
    """
    held: list[tuple[int, str]] = []
    columns: list[int] = []
    separator = None
    opening, headed = True, False
    for number, line in ((number, part) for number, text in lines for part in text.split("\r")):
        if not (cells := list_cells(line, separator)) or cells[0].startswith("# "):
            continue
        roles = [heading(cell) for cell in cells] if number <= MOST_TITLE_LINES and not columns else []
        if fields[0] in roles and len(set(roles) - {None}) > 1:
            held, opening, headed = [], False, False
            if roles != list(fields[: len(roles)]):
                columns = [roles.index(field) if field in roles else len(roles) for field in fields]
                separator = _separator(line)
        elif opening and len(cells) == 1 and cells[0].lower() in lone_headings:
            opening, headed = False, True
            held.append((number, line.lstrip()))
        elif opening and len(held) < MOST_TITLE_LINES and _may_be_title(cells):
            held.append((number, line.lstrip()))
        else:
            if headed:
                logger.info("line %d: read as a header, not as a word", held[-1][0])
            else:
                yield from held
            held, opening, headed = [], False, False
            yield (
                number,
                "\t".join("".join(cells[at : at + 1]) for at in columns) if columns else line.lstrip(),
            )
    yield from held


def _may_be_title(cells: Sequence[str]) -> bool:
    return bool(_TITLE_MARK.search(cells[0])) and not any(map(is_bundle, cells))


def word_query(word: str, lemma: str | None = None, segments: str | None = None) -> WordQuery:
    cut = split_segments(segments, word) if segments else None
    if segments and cut is None:
        raise InputError(f"the segments {segments!r} do not spell {word!r}")
    return WordQuery(word, lemma or None, cut)


def read_word_query(line: str) -> WordQuery:
    """`word`, then perhaps its lemma, then perhaps its segments."""
    cells = list_cells(line)
    if not (1 <= len(cells) <= 3 and cells[0]) or any(map(is_bundle, cells[1:])):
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
