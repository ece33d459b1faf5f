"""Which separator a word table uses, where its rows begin, and what each column holds."""

import csv
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError

logger = logging.getLogger(__name__)

_SAMPLE = 500
MOST_TITLE_LINES = 10
_REVERSED_SHARE = 0.6
_ADD_HEADER = "add a header row that names lemma, form and tags"
_SPACES = "  "
_SEPARATORS = ("\t", ",", ";", "|", _SPACES, " ")
_BUNDLE = re.compile(r"[\w}\]] ?[;|=] ?[\w{]|^[A-Z0-9.]+(, ?[A-Z0-9.]+)+$")
_SINGLE_TAG = re.compile(r"[A-Z0-9{][A-Z0-9.+/_{}():-]*|\S+=\S+")
_HEADINGS = {
    "lemma": "lemma|lemmas|lemmata|lexeme|root|stem|base|baseform|headword|citationform|kök|gövde",
    "form": "(target|surface|inflected|word)?(form|word)s?|surface|inflected|inflection|target|token"
    "|biçim|kelime|sözcük",
    "tags": "(morph|morphological|target|unimorph)?(tags?|features?|feats|msd)|analysis|labels?|gloss|bundle"
    "|etiket|etiketler",
    "segments": "segments?|segmentation|segmented|morphs|morphemes|ekler",
}
_HEADING = re.compile("|".join(f"(?P<{role}>{names})" for role, names in _HEADINGS.items()))


class Line(NamedTuple):
    number: int
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Layout:
    """The column of each field, counted from 0."""

    lemma: int
    form: int
    tags: int
    segments: int | None = None
    width: int = 3

    def __str__(self) -> str:
        return ", ".join(sorted(("lemma", "form", "tags"), key=lambda name: getattr(self, name)))


def is_bundle(cell: str) -> bool:
    return bool(_BUNDLE.search(cell))


def heading(cell: str) -> str | None:
    """The field that a header cell names: `lemma`, `form`, `tags` or `segments`."""
    match = _HEADING.fullmatch(re.sub(r"[\W_]", "", cell.lower()))
    return match.lastgroup if match else None


def is_header(cells: Sequence[str]) -> bool:
    return not any(map(is_bundle, cells)) and {"lemma", "form", "tags"} <= set(map(heading, cells))


def split_cells(line: str, separator: str) -> list[str]:
    """The tidy cells of one line, unquoted as a spreadsheet quotes them, without empty ones at the end."""
    cells = re.split(" {2,}", line.strip()) if separator == _SPACES else line.split(separator)
    if separator == " ":
        cells = line.split()
    elif '"' in line and separator != _SPACES:
        try:
            cells = next(
                csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True, strict=True)
            )
        except csv.Error:
            cells = [re.sub(r'^ *"(.*)" *$', r"\1", cell) for cell in cells]
    cells = list(map(tidy, cells))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def split_lines(text: str) -> list[Line]:
    """The lines that hold something, cut at the separator that makes rows of most of them."""
    numbered = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(" \t,;")]
    sample = [line for _, line in numbered[:_SAMPLE]]
    separator = "\t"
    if 2 * sum("\t" in line.strip() for line in sample) <= len(sample):
        separator = max(
            _SEPARATORS, key=lambda each: sum(_row_likeness(row_cells(line, each)) for line in sample)
        )
    lines = [Line(number, cells) for number, line in numbered if (cells := row_cells(line, separator))]
    lines = [line for line in lines if not _is_comment(line.cells)]
    rows = [line.cells for line in lines if sum(map(bool, line.cells)) >= 3]
    margin = min((next(i for i, cell in enumerate(cells) if cell) for cells in rows), default=0)
    return [Line(number, cells if any(cells[:margin]) else cells[margin:]) for number, cells in lines]


def find_layout(lines: Sequence[Line], path: str | Path) -> tuple[Layout, Sequence[Line]]:
    """What the columns hold, and the lines below any title and header."""
    for index, line in enumerate(lines[:MOST_TITLE_LINES]):
        if is_header(line.cells) and not any(_is_row(above.cells) for above in lines[:index]):
            return _named_layout(line, path), lines[index + 1 :]
    layout = _guessed_layout(lines[:_SAMPLE], path)
    start = 0
    while start < min(MOST_TITLE_LINES, len(lines) - 1) and _is_title(
        lines[start], lines[start + 1 :], layout
    ):
        logger.info("%s:%d: read as a title or header, not as a row", path, lines[start].number)
        start += 1
    return layout, lines[start:]


def row_cells(line: str, separator: str) -> list[str]:
    """Cells, with tags rejoined where their own separator is the file's and nothing quoted them."""
    cells = split_cells(line, separator)
    if separator not in ",;|" or len(cells) <= 3 or any(separator in cell for cell in cells):
        return cells
    if separator == "," and not any("=" in cell for cell in cells[1:]):
        return cells
    # UniMorph's form may be in capitals too, so it is told from a tag by its likeness to the lemma.
    joined = cells[:1]
    for are_tags, run in groupby(cells[1:], lambda cell: _is_tag(cell) and not _alike(cells[0], cell)):
        neighbours = list(run)
        joined += [separator.join(neighbours)] if are_tags else neighbours
    return joined


def _is_tag(cell: str) -> bool:
    return bool(_SINGLE_TAG.fullmatch(cell))


def _is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith("#") and not is_header(cells) and not (len(cells) > 2 and _is_row(cells))


def _row_likeness(cells: Sequence[str]) -> int:
    filled = [cell for cell in cells if cell]
    if len(filled) < 3:
        return 0
    if is_header(cells):
        return _SAMPLE
    return 1 + (not is_bundle(filled[0])) + any(_alike(filled[0], cell) for cell in filled[1:])


def _alike(lemma: str, form: str) -> bool:
    """Whether a form could be this lemma's: it holds the lemma's first letters."""
    start = lemma.casefold()[:3]
    return bool(start) and "=" not in form and start[: max(2, len(lemma) - 1)] in form.casefold()


def _opening(cell: str) -> str:
    return "".join(filter(str.isalnum, cell))[:2].upper()


def _is_row(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and any(is_bundle(cell) and " " not in cell for cell in cells[1:])


def _is_title(line: Line, below: Sequence[Line], layout: Layout) -> bool:
    cells = line.cells
    if len(cells) == 1:
        words = cells[0].split()
        return not (len(words) > 2 and _is_row(words))
    if _is_row(cells) or any(_alike(cells[0], cell) for cell in cells[1:]):
        return False
    bundles = [other.cells[layout.tags] for other in below[:_SAMPLE] if len(other.cells) > layout.tags]
    known = {tag for bundle in bundles for tag in Tags(bundle).parts}
    if any(_is_tag(cell) and cell.isupper() and not heading(cell) for cell in cells[1:]):
        return False
    # Outside the column of tags, the 1 of `Table 1` is no tag.
    return not any(
        known.intersection(Tags(cell).parts)
        for column, cell in enumerate(cells)
        if column == layout.tags or " " not in cell
    )


def _named_layout(header: Line, path: str | Path) -> Layout:
    roles = list(map(heading, header.cells))
    for role in _HEADINGS:
        if roles.count(role) > 1:
            names = " and ".join(repr(cell) for cell in header.cells if heading(cell) == role)
            raise InputError(f"both {names} could be the {role} column; rename one", path, header.number)
    segments = roles.index("segments") if "segments" in roles else None
    return Layout(roles.index("lemma"), roles.index("form"), roles.index("tags"), segments, len(roles))


def _guessed_layout(sample: Sequence[Line], path: str | Path) -> Layout:
    rows = [line for line in sample if len(line.cells) >= 3]
    if not rows:
        first = sample[0]
        count = f"{len(first.cells)} field{'s' * (len(first.cells) != 1)}"
        raise InputError(
            f"{count} instead of 3; a row is lemma, form, tags, between tabs", path, first.number
        )

    def tag_likeness(column: int) -> int:
        return sum(
            2 * is_bundle(cells[column]) + _is_tag(cells[column]) - 2 * _alike(cells[0], cells[column])
            for _, cells in rows
        )

    second, third = tag_likeness(1), tag_likeness(2)
    if second == third or 2 * sum(is_bundle(cells[0]) or cells[0].isdigit() for _, cells in rows) > len(rows):
        raise InputError(f"cannot tell which column holds what; {_ADD_HEADER}", path, rows[0].number)
    form, tags = (2, 1) if second > third else (1, 2)
    inflected = [
        (cells[0].casefold(), cells[form].casefold()) for _, cells in rows if cells[0] != cells[form]
    ]
    if len(inflected) > 2 and sum(other in first for first, other in inflected) > _REVERSED_SHARE * len(
        inflected
    ):
        raise InputError(
            f"the first column seems to hold forms, not lemmas; {_ADD_HEADER}", path, rows[0].number
        )
    wide = [cells for _, cells in rows if len(cells) > 3]
    if wide and not any(_opening(cells[form]) == _opening(cells[3]) for cells in wide):
        logger.info("%s: column 4 does not hold segments, and is not used", path)
        return Layout(0, form, tags, None, max(map(len, wide)))
    return Layout(0, form, tags, 3, 4)
