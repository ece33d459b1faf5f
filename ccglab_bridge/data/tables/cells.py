"""Lines cut into cells, and what a cell looks like."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ccglab_bridge.data.lines import NumberedLine
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError

SAMPLE = 500
_ALIGNED = "  "
_SEPARATORS = ("\t", ",", ";", "|", _ALIGNED, " ")
_BUNDLE = re.compile(r"[\w)}\]] ?; ?[\w{]|\| ?[\w\[\]]+ ?=|=.*,.*=|^[A-Z0-9.]+( ?[,|] ?[A-Z0-9.+]+)+$")
# PST, V.PTCP, 3SG, 1s, Noun+Pl, V 1 PST, Case=Dat; but not a count, nor a long word in capitals.
_TAGS = re.compile(
    r"(?![A-Z]{7,}$|[\d.,]+$)[A-Z\d{][A-Z\d.+/_{}(),:& -]*|\d[a-z.]+|[A-Z]\S*[+|]\S+|\S+=[A-Z\d{]\S*"
    r"|(?i:n|v|adj|noun|verb)[ .+]\S.*"
)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1b]")
_FENCE = re.compile(r"```\w*|sep=.")


class Line(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@lru_cache(1 << 12)
def is_bundle(cell: str) -> bool:
    """Whether this is several tags, beyond doubt."""
    return bool(_BUNDLE.search(cell))


def like_tags(cell: str) -> bool:
    return is_bundle(cell) or bool(_TAGS.fullmatch(cell))


def alike(lemma: str, form: str) -> bool:
    """Whether a form could be this lemma's: it holds the lemma's first letters."""
    start = letters(lemma)[: max(2, min(3, len(lemma) - 1))]
    return bool(start) and not is_bundle(form) and start in letters(form)


def letters(text: str) -> str:
    """Blind to every casing policy, since none is settled yet."""
    return re.sub("['’‘ʼʻ\u0307]", "", text.casefold()).replace("ı", "i")


def require_plain(text: str, line: int | None = None) -> None:
    if control := _CONTROL.search(text):
        raise InputError(
            f"holds the control character {control[0]!r}; save it as plain UTF-8 text", line=line
        )


def is_blank(text: str) -> bool:
    """Also true of a spreadsheet's empty row, its `sep=;`, and the fence round a pasted table."""
    return not text.strip(' \t,;"\x1a') or bool(_FENCE.fullmatch(text.strip()))


def split_cells(text: str, separator: str) -> list[str]:
    """The tidy cells of one line, unquoted as a spreadsheet quotes them, without empty ones at the end."""
    if separator in (" ", _ALIGNED):
        cells = re.split(f"{separator}+", text.strip())
    elif '"' in text:
        try:
            cells = next(
                csv.reader([text.strip(" ")], delimiter=separator, skipinitialspace=True, strict=True)
            )
        except csv.Error:
            cells = [re.sub(r'^ *"(.*)" *$', r"\1", cell) for cell in text.split(separator)]
    else:
        cells = text.split(separator)
    cells = list(map(tidy, cells))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def rejoin_tags(cells: list[str], separator: str) -> list[str]:
    """`ev,evler,N,PL` has three cells: the tags' own separator is the file's, and nothing quoted them."""
    if separator not in ",;| " or any(separator in cell or is_bundle(cell) for cell in cells):
        return cells

    def is_tag(cell: str) -> bool:
        # A form may be in capitals too, so it is told from a tag by its likeness to the lemma.
        return cell in ("1", "2", "3", "4") or (
            (like_tags(cell) or cell.isupper()) and not alike(cells[0], cell)
        )

    joined = cells[:1]
    for are_tags, run in groupby(cells[1:], is_tag):
        neighbours = list(run)
        joined += [separator.join(neighbours)] if are_tags else neighbours
    return joined


def table_separator(lines: Sequence[NumberedLine], is_header: Callable[[list[str]], bool]) -> str:
    """A tab, or else the mark that makes a header of one line, or rows of most."""
    sample = [text for _, text in lines[:SAMPLE]]
    if 2 * sum("\t" in text.strip() for text in sample) >= len(sample):
        return "\t"

    def row_likeness(text: str, separator: str) -> int:
        first, *others = [cell for cell in split_cells(text, separator) if cell] or [""]
        if len(others) > 1 and is_header([first, *others]):
            return len(sample) * 3
        return (len(others) > 1) * (1 + (not is_bundle(first)) + any(alike(first, cell) for cell in others))

    return max(_SEPARATORS, key=lambda each: sum(row_likeness(text, each) for text in sample))


def split_lines(
    numbered: Iterable[NumberedLine], is_header: Callable[[list[str]], bool]
) -> tuple[list[Line], str]:
    """The lines that hold something, in cells, and their separator."""
    lines = [(number, text) for number, text in numbered if not is_blank(text)]
    separator = table_separator(lines, is_header)
    split = [Line(number, cells) for number, text in lines if (cells := split_cells(text, separator))]
    return split, separator
