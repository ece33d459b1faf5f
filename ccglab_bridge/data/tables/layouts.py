"""A table's layout: by `--columns`, by its header, or by cells that leave no doubt. Otherwise, a refusal."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NoReturn

from ccglab_bridge.data.tables.cells import SAMPLE, Line, alike, is_bundle, like_tags
from ccglab_bridge.data.tables.columns import MOST_TITLE_LINES, Layout, heading, is_header
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.errors import InputError
from ccglab_bridge.wording import counted

FIELDS = ("lemma", "form", "tags")
_DERIVATION = re.compile(r"(N|V|ADJ|ADV|U):(N|V|ADJ|ADV|U)")


def refuse(doubt: str, line: Line, example: str = "lemma,form,tags") -> NoReturn:
    saw = " | ".join(line.cells)[:120]
    advice = f"Say what each column holds, as in --columns {example}, or add a header that does"
    raise InputError(f"{doubt}; this line reads: {saw}. {advice}", line=line.number)


def mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return 2 * sum(map(bool, map(test, cells))) > len(cells)


def filled(lines: Sequence[Line], column: int) -> list[str]:
    return [cell for line in lines if (cell := line.cell(column))]


def find_header(lines: Sequence[Line]) -> int | None:
    """The place of the fullest header that stands above every row."""
    headers = []
    for place, line in enumerate(lines[:MOST_TITLE_LINES]):
        if is_header(line.cells):
            headers.append((len(set(map(heading, line.cells)) - {None}), place))
        elif _has_bundle(line):
            break
    return max(headers)[1] if headers else None


def header_layout(header: Line, rows: Sequence[Line]) -> Layout:
    layout = Layout.named(header.cells)
    for column in layout.columns("feature"):
        if header.cells[column].lower() == "number" and mostly(str.isdecimal, filled(rows, column)):
            layout = layout.with_role(column, "aside")
    unknown = [column for column in layout.columns(None) if filled(rows, column)]
    lemma = min(layout.columns("lemma"), default=0)
    like = [column for column in unknown if _tag_likeness(rows, column, lemma)]
    if like == unknown:
        layout = layout.with_tags_in(unknown)
    if fault := layout.fault(FIELDS):
        likely = layout.with_tags_in(like)
        if unknown and not layout.columns("lemma"):
            likely = likely.with_role(unknown[0], "lemma")
        refuse(fault, header, ",".join(FIELDS) if likely.fault(FIELDS) else str(likely))
    return _without_lost_tags(layout, rows)


def evident_layout(rows: Sequence[Line]) -> Layout:
    """UniMorph's lemma, form, tags or SIGMORPHON's lemma, tags, form; then perhaps segments."""
    full = [line for line in rows if sum(map(bool, line.cells)) >= len(FIELDS)]
    if not full:
        count = sum(map(bool, rows[0].cells))
        raise InputError(
            f"{counted(count, 'field')} instead of 3; a row is lemma, form, tags, between tabs",
            line=rows[0].number,
        )
    shown = next(filter(_has_bundle, full), full[0])
    width = max(len(line.cells) for line in full)
    used = [column for column in range(width) if filled(full, column)]
    words = [column for column in used if not mostly(str.isdecimal, filled(full, column))]
    lemma, second, third, *more = words if len(words) >= len(FIELDS) else used
    if kind := _other_kind(full, second, third, more):
        raise InputError(f"is not a table of inflections but {kind}", line=shown.number)
    likeness = {column: _tag_likeness(full, column, lemma) for column in (second, third)}
    if mostly(is_bundle, filled(full, lemma)):
        refuse("the tags come first, which leaves the order of lemma and form open", shown, "tags,lemma,form")
    if likeness[second] == likeness[third]:
        wide = " (in a paradigm with a form in each column, give each its tags: 'lemma,V;PST,V;PTCP')"
        refuse("cannot tell which column holds the tags" + wide * (not any(map(_has_bundle, full))), shown)
    form, tags = sorted(likeness, key=likeness.__getitem__)
    has_counts = any(column > tags for column in set(used) - set(words))
    if has_counts and (
        short := [line for line in full if len(line.cells) < width and line.cells[-1][-1].isdigit()]
    ):
        refuse("cannot tell whether the last number is a tag or a count; quote the tags", short[0])
    roles = {lemma: "lemma", form: "form", tags: "tags"}
    for column in more[:1]:
        if 2 * sum(
            alike(line.cell(column), line.cell(form)) or alike(line.cell(lemma), line.cell(column))
            for line in full
        ) > len(filled(full, column)):
            roles[column] = "segments"
    return _without_lost_tags(Layout(("",) * width, tuple(map(roles.get, range(width)))), full)


def is_title(line: Line, below: Sequence[Line], layout: Layout, told: bool) -> bool:
    """Whether an opening line is a title, or a header in words of its own. `told` is by `--columns`."""
    lemma, tags = layout.field(line, "lemma"), layout.field(line, "tags")
    like_a_row = any(alike(lemma, cell) for cell in line.cells if cell is not lemma)
    is_shouted = lemma.isupper() and not like_a_row
    if _has_bundle(line) or (like_tags(tags) and not heading(tags) and not is_shouted):
        return False
    named = zip(map(heading, line.cells), layout.roles, strict=False)
    if not told and tags and any(name in ("lemma", "form") and name != role for name, role in named):
        refuse("this header names too few columns, and not in the usual order", line, "form,lemma,tags")
    if "cell" in layout.roles or not tags:
        return not like_a_row or bool(heading(lemma))
    bundles = [layout.field(other, "tags") for other in below[:SAMPLE]]
    if any(tag in Tags(bundle).parts for bundle in set(bundles) for tag in Tags(tags).parts[:1]):
        return False
    stands_out = mostly(like_tags, bundles)
    if stands_out == like_a_row and not told:
        refuse("cannot tell whether this is a header or a row", line, str(layout))
    return stands_out or bool(heading(tags))


def _has_bundle(line: Line) -> bool:
    cells = line.cells[1:] or line.cells[0].split()[2:]
    return any(is_bundle(cell) and (" " not in cell or cell.isupper()) for cell in cells)


def _tag_likeness(rows: Sequence[Line], column: int, lemma: int) -> int:
    """0 unless most cells are spelled as tags are, or recur under different lemmas as only tags do."""
    pairs = [(line.cell(lemma), line.cell(column)) for line in rows]
    lemmas = Counter(cell for _, cell in set(pairs))
    cells = [
        cell for own, cell in pairs if not alike(own, cell) and not alike(cell, own) and not cell.isdecimal()
    ]
    tests = (is_bundle, like_tags, lambda cell: like_tags(cell) or (cell and lemmas[cell] > 1))
    return sum(2 * sum(map(bool, map(test, cells))) > len(rows) for test in tests)


def _other_kind(rows: Sequence[Line], second: int, third: int, more: Sequence[int]) -> str | None:
    if mostly(_DERIVATION.fullmatch, filled(rows, third)):
        return "of derivations, as in UniMorph's .derivations files"
    if any(" @@" in cell for cell in filled(rows, second)):
        return "of segmentations, as in SIGMORPHON 2022's task; it has no lemmas or tags"
    if more and all(mostly(is_bundle, filled(rows, column)) for column in (0, third)):
        return "of pairs of forms, as in SIGMORPHON 2016's task 2; use the files of task 1"
    return None


def _without_lost_tags(layout: Layout, rows: Sequence[Line]) -> Layout:
    """Refuse to drop a column that may hold tags. Of three signs of that, two are enough."""
    bundles = [layout.field(line, "tags") for line in rows]
    lone_tags = not mostly(lambda tags: len(Tags(tags).parts) > 1, bundles)
    for column in layout.columns(None, "aside"):
        cells, unnamed = filled(rows, column), layout.roles[column] is None
        if cells and lone_tags + mostly(like_tags, cells) + unnamed > 1:
            shown = next(line for line in rows if line.cell(column))
            refuse(f"{layout.label(column)} may hold more tags", shown, str(layout.with_role(column, "tags")))
    return layout
