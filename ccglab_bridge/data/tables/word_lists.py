"""Lists, read as they arrive: words to analyse, lemmas with tags to inflect, and a user's lemmas."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ccglab_bridge.data.lines import NumberedLine
from ccglab_bridge.data.tables.cells import (
    Line,
    alike,
    is_blank,
    is_bundle,
    letters,
    like_tags,
    rejoin_tags,
    require_plain,
    split_cells,
)
from ccglab_bridge.data.tables.columns import MOST_TITLE_LINES, Layout, heading, is_header
from ccglab_bridge.data.tables.delimited import split_segments
from ccglab_bridge.data.tables.layouts import refuse
from ccglab_bridge.data.tags import tidy_tags
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError

logger = logging.getLogger(__name__)

_SPREADSHEET_SEPARATOR = re.compile("[,;]")
_AFTER_LEMMA = re.compile("[,; ]")
_TITLE_MARK = re.compile(r"[ #:=]")
_COUNTED = re.compile(r"\d+ \D+|\D+ \d+")
_NUMBER = re.compile(r" *\d[\d.,]* *")
_OTHERS = "--columns names other layouts"
_MOST_LEMMA_WORDS = 20


class WordQuery(NamedTuple):
    word: str
    lemma: str | None = None
    segments: tuple[str, ...] | None = None


def list_cells(text: str) -> list[str]:
    return split_cells(text, _separator(text))


def _separator(text: str, usual: str = "\t") -> str:
    """A tab, or else the header's separator, or else a spreadsheet's comma or semicolon."""
    marks = ("\t", usual, *_SPREADSHEET_SEPARATOR.findall(text))
    return next(filter(text.__contains__, marks), "\t")


def list_items(
    lines: Iterable[NumberedLine],
    fields: Sequence[str],
    lone_headings: Collection[str] = (),
    columns: str | Sequence[str] | None = None,
) -> Iterator[NumberedLine]:
    """The lines without blanks, comments, a header or titles above it. Named columns come as `fields`.

    Lines pass as they arrive, except opening ones that may yet prove to be titles. One of
    `lone_headings` is a header only if something stands below it.
    """
    layout = _list_layout(Layout.named(columns), fields, None) if columns else None
    held: list[NumberedLine] = []
    usual, opening, headed = "\t", True, False
    for number, text in lines:
        if not (opening or layout or held) and text.isalpha():
            yield number, text
            continue
        separator = _separator(text, usual)
        if is_blank(text) or not (cells := split_cells(text, separator)):
            continue
        line = Line(number, cells)
        # A line typed without its header's separator speaks for itself, if the order is the usual one.
        is_plain = (
            layout and not columns and usual not in text and "\t" not in text and layout.roles[0] == fields[0]
        )
        item = text if is_plain or not layout else _in_order(line, separator, layout, fields)
        if is_header(cells) or (opening and _names_one_column(cells, fields[0])):
            held, usual, opening, headed = [], separator, False, False
            layout = layout if columns else _list_layout(Layout.named(cells), fields, line)
        elif cells[0].startswith("# ") or (cells[0].startswith("#") and is_bundle(cells[-1])):
            continue
        elif opening and len(cells) == 1 and cells[0].lower() in lone_headings:
            opening, headed = False, True
            held.append((number, text))
        elif opening and len(held) < MOST_TITLE_LINES and _may_be_title(text, cells):
            held.append((number, item))
        else:
            if headed:
                logger.info("line %d: read as a header, not as a word", held[-1][0])
            else:
                yield from held
            held, opening, headed = [], False, False
            yield number, item
    yield from held


def _names_one_column(cells: Sequence[str], field: str) -> bool:
    """`word, Häufigkeit` is a header, but `formed, form` and `root, PL` are not."""
    others = [cell for cell in cells if heading(cell) != field]
    named = next((cell for cell in cells if heading(cell) == field), None)
    return bool(named and others) and not any(like_tags(cell) or alike(named or "", cell) for cell in others)


def _may_be_title(text: str, cells: Sequence[str]) -> bool:
    """Several words, or one that a spreadsheet padded with empty cells."""
    is_padded = len(cells) == 1 and text.endswith(("\t", ",", ";"))
    return bool(is_padded or _TITLE_MARK.search(cells[0])) and not any(map(is_bundle, cells))


def _list_layout(layout: Layout, fields: Sequence[str], header: Line | None) -> Layout:
    if header and "tags" in fields and not layout.sources["tags"]:
        layout = layout.with_tags_in(layout.columns(None))
    if fault := layout.fault(fields[:1]):
        if header:
            refuse(fault, header, ",".join(fields))
        raise InputError(f"--columns: {fault}")
    used = {column for field in fields for column in layout.sources[field]}
    if unused := [
        layout.label(column) for column, name in enumerate(layout.names) if name and column not in used
    ]:
        logger.info("Not used: %s", ", ".join(unused))
    return layout


def _in_order(line: Line, separator: str, layout: Layout, fields: Sequence[str]) -> str:
    """Cells that no column names come last, where the reader of the line refuses them."""
    width = len(layout.roles)
    line = Line(line.number, rejoin_tags(line.cells, separator)) if len(line.cells) > width else line
    return "\t".join([*(layout.field(line, name) for name in fields), *line.cells[width:]])


def word_query(word: str, lemma: str | None = None, segments: str | None = None) -> WordQuery:
    cut = split_segments(segments, word) if segments else None
    if segments and cut is None:
        raise InputError(f"the segments {segments!r} do not spell {word!r}")
    return WordQuery(word, lemma or None, cut)


def read_word_query(text: str) -> WordQuery:
    """`word`, then perhaps its lemma, then perhaps its segments."""
    if text.isalpha():
        return WordQuery(tidy(text))
    if _NUMBER.fullmatch(text):
        return WordQuery(text.strip())
    require_plain(text)
    has_tabs = "\t" in text
    cells = list_cells(text if text.count("\t") > 1 else text.lstrip())
    if not (1 <= len(cells) <= 3 and cells[0]) or any(map(is_bundle, cells[1:])):
        raise InputError(f"a line is word, or word<TAB>lemma, or word<TAB>lemma<TAB>segments; {_OTHERS}")
    word, lemma = cells[0], "".join(cells[1:2])
    has_count = (
        lemma
        and bool(_NUMBER.fullmatch(word)) != bool(_NUMBER.fullmatch(lemma))
        and not word.startswith(lemma)
    )
    if has_count or (not has_tabs and _COUNTED.fullmatch(word)):
        advice = "with a tab between them, --columns word,- or -,word skips the count"
        raise InputError(f"{tidy(text)!r} seems to be a word and its count; {advice}")
    # Without a tab, a comma may only be punctuation, the more so before a space.
    if (
        lemma
        and not has_tabs
        and not (letters(lemma) in letters(word) if ", " in text else alike(lemma, word))
    ):
        advice = "put one word on each line, and a tab before a lemma"
        raise InputError(f"{lemma!r} may be a second word or the lemma of {word!r}; {advice}")
    return word_query(*cells)


def read_lemma_query(text: str, are_tags: Callable[[str], bool]) -> tuple[str, str]:
    """The lemma and tags of a line, which may be a whole row of a table. `are_tags` knows the model's."""
    require_plain(text)
    separator = _separator(text)
    cells = split_cells(text, separator)
    if separator == "\t" and len(cells) > 2 and not cells[0]:
        cells = cells[1:] if not is_bundle(cells[1]) else cells
    if "\t" not in text:
        unquoted = text.replace('"', "").strip()
        marks = list(_AFTER_LEMMA.finditer(unquoted))[:_MOST_LEMMA_WORDS]
        splits = ([tidy(unquoted[: mark.start()]), tidy_tags(unquoted[mark.end() :])] for mark in marks)
        known = next((each for each in splits if each[1] and are_tags(each[1])), None)
        cells = (
            known if known and not _SPREADSHEET_SEPARATOR.search(known[0]) else rejoin_tags(cells, separator)
        )
        if are_tags(tidy_tags(unquoted)):
            cells = ["", unquoted]
    lemma, *others = cells or [""]
    others = list(filter(None, others))
    bundles = (
        others if len(others) == 1 else list(filter(is_bundle, others)) or list(filter(are_tags, others))
    )
    if others and not lemma:
        raise InputError("the lemma is empty; a line is lemma<TAB>tags")
    if (
        len(bundles) != 1
        or is_bundle(lemma)
        or any(like_tags(cell) and are_tags(cell) for cell in others if cell not in bundles)
    ):
        raise InputError(f"a line is lemma<TAB>tags; {_OTHERS}")
    return lemma, tidy_tags(bundles[0])
