"""The rows of a table whose cells stand between tabs, commas or the like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ccglab_bridge.data.lines import NumberedLine
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables.cells import SAMPLE, Line, is_bundle, letters, rejoin_tags, split_lines
from ccglab_bridge.data.tables.columns import MOST_TITLE_LINES, Layout, is_header
from ccglab_bridge.data.tables.direction import is_swapped, pairs_forms
from ccglab_bridge.data.tables.layouts import (
    FIELDS,
    evident_layout,
    filled,
    find_header,
    header_layout,
    is_title,
    refuse,
)
from ccglab_bridge.data.tags import tidy_tags
from ccglab_bridge.errors import InputError
from ccglab_bridge.wording import counted

_SEGMENT_MARKS = ("|", "-", "+", " ", "–", "·", "/", ".", "=")
_tidy_tags = lru_cache(1 << 14)(tidy_tags)


@dataclass(frozen=True, slots=True)
class TableReading:
    """A table's rows, and all that the user should hear about how they were read."""

    layout: str
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    left_out: dict[str, list[int]] = field(default_factory=dict)
    """Line numbers, by reason."""


def split_segments(text: str, form: str) -> tuple[str, ...] | None:
    """`ev-ler`, `ev ler`, `ev+ler` or `ev|ler` as the segments of `form`; None if they spell another word."""
    for marked in (text, text.replace("=", "-")):
        for mark in _SEGMENT_MARKS:
            for pieces in ([piece.strip() for piece in marked.split(mark)], marked.split(mark)):
                if letters("".join(pieces)) == letters(form):
                    return tuple(filter(None, pieces))
    return None


def delimited_rows(numbered: Sequence[NumberedLine], columns: str | Sequence[str] | None) -> TableReading:
    lines, separator = split_lines(numbered, is_header)
    place = find_header(lines)
    header = None if place is None else lines[place]
    titles, below = ([], lines) if place is None else (lines[:place], lines[place + 1 :])
    told = Layout.named(columns) if columns else None
    if told and (fault := told.fault(FIELDS)):
        raise InputError(f"--columns: {fault}")
    width = len(told.roles) if told else len(header.cells) if header else len(FIELDS)
    body, commented = [], []
    for line in below:
        if _is_comment(line.cells):
            commented += [line.number] * (len(line.cells) >= len(FIELDS))
        else:
            body.append(
                Line(line.number, rejoin_tags(line.cells, separator)) if len(line.cells) > width else line
            )
    if not (body or header):
        return TableReading("", [])
    layout = told or (header_layout(header, body[:SAMPLE]) if header else evident_layout(body[:SAMPLE]))
    while (
        not header
        and len(titles) < MOST_TITLE_LINES
        and body[1:]
        and is_title(body[0], body[1:], layout, bool(told))
    ):
        titles.append(body.pop(0))
    is_named = bool(told or header)
    rows = [row for line in body for row in _rows(line, layout, is_named)]
    if not is_named:
        _require_lemmas_first(rows, layout, body)
    notes = [f"line {line.number} is a title or header" for line in titles if not _is_comment(line.cells)]
    notes += [
        f"{layout.label(column)} is not used"
        for column in layout.columns(None, "aside")
        if filled(body, column)
    ]
    if underlying := sum(letters("".join(row.segments)) != letters(row.form) for row in rows if row.segments):
        notes.append(
            f"the segments of {underlying:,} do not spell their form, and are read as underlying forms"
        )
    authority = " by --columns" if told else " by its header" if header else ""
    return TableReading(
        f"{layout}{authority}", rows, notes, {"commented out with #": commented} if commented else {}
    )


def _is_comment(cells: Sequence[str]) -> bool:
    """A hashtag is a lemma if its form is one too."""
    first = cells[0] or next(filter(None, cells))
    return (
        first[0] == "#"
        and first.upper() != "#N/A"
        and not any(cell.startswith(first[:2]) for cell in cells[cells.index(first) + 1 :])
    )


def _rows(line: Line, layout: Layout, is_named: bool) -> Iterator[Row]:
    lemma, form, tags = (layout.field(line, name) for name in FIELDS)
    if len(line.cells) > len(layout.roles):
        refuse(f"{len(line.cells)} fields instead of {len(layout.roles)}", line, str(layout))
    if not is_bundle(tags):
        if is_header(line.cells):
            if Layout.named(line.cells).columns("lemma", "form") != layout.columns("lemma", "form"):
                raise InputError(
                    "a second header orders the columns differently; split the file", line=line.number
                )
            return
        if lemma and (cells := layout.columns("cell")):
            yield from (
                Row(lemma, _tidy_tags(layout.names[at]), line.cell(at) or "-", line=line.number)
                for at in cells
            )
            return
        if is_bundle(form) and not is_bundle(lemma) and tags:
            raise InputError(
                f"tags {form!r} stand where the form should; a row is {layout}", line=line.number
            )
    tags = _tidy_tags(tags)
    if not (lemma and form and tags):
        count, needed = len(line.cells), 1 + max(layout.columns(*FIELDS))
        short = f"{counted(count, 'field')} instead of {needed}"
        empty = f"the {FIELDS[[lemma, form, tags].index('')]} field is empty"
        raise InputError(f"{short if count < needed else empty}; a row is {layout}", line=line.number)
    if (cut := layout.field(line, "segments")) and "|" in tags and "=" not in tags:
        # UniMorph's .segmentations put a bar between the tags of one morpheme and the next: V|PST;3;SG.
        tags = tags.replace("|", ";")
    yield Row(
        lemma,
        tags,
        form,
        _segments(cut, form, line, layout, is_named) if cut.strip("-_") else None,
        line.number,
    )


def _segments(cut: str, form: str, line: Line, layout: Layout, is_named: bool) -> tuple[str, ...]:
    if surface := split_segments(cut, form):
        return surface
    # Unless the column is named, only UniMorph's bars tell underlying forms from a slip or another word.
    if not (is_named or "|" in cut or cut == layout.field(line, "lemma")):
        refuse(
            f"the segments {cut!r} do not spell the form {form!r}, so they may be underlying forms",
            line,
            str(layout),
        )
    mark = next(filter(cut.__contains__, _SEGMENT_MARKS), "|")
    return tuple(filter(None, map(str.strip, cut.split(mark))))


def _require_lemmas_first(rows: Sequence[Row], layout: Layout, body: Sequence[Line]) -> None:
    shown = next(
        (line for line in body if layout.field(line, "lemma") != layout.field(line, "form")), body[0]
    )
    if is_swapped(rows):
        exchanged = {"lemma": "form", "form": "lemma"}
        example = ",".join(exchanged.get(role, role) for role in str(layout).split(","))
        refuse("the first column seems to hold forms, not lemmas", shown, example)
    if rows and "=" in rows[0].tags and layout.columns("tags") < layout.columns("form") and pairs_forms(rows):
        kind = "seems to pair inflected forms, as SIGMORPHON 2016's task 3 does, and to hold no lemmas"
        refuse(f"{kind}; use the files of task 1", shown, str(layout))
