"""Measuring, padding and wrapping text by the columns that a terminal gives it."""

import re
import unicodedata
from functools import cache, lru_cache

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_BEYOND_LATIN = re.compile("[^\0-\xac\xae-\u02ff]")
"""Latin letters take one column each, which the soft hyphen and combining marks do not."""
_LONG_WORD = 24
_INNER_BREAK = re.compile(r"(?<=[,;|+])(?=.)|(?<=[])])(?=[/\\]|\){8})")


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that a word cannot move the cursor."""
    return text if text.isprintable() else _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


@cache
def _letter_width(letter: str) -> int:
    joins_a_hangul_syllable = "\u1160" <= letter <= "\u11ff"
    if unicodedata.category(letter) in ("Mn", "Me", "Cf") or joins_a_hangul_syllable:
        return 0
    return 2 if unicodedata.east_asian_width(letter) in "WF" else 1


def text_width(text: str) -> int:
    """Columns on a terminal: two for a wide character, none for a combining one."""
    return sum(map(_letter_width, text)) if _BEYOND_LATIN.search(text) else len(text)


def pad(text: str, width: int, align: str = "<") -> str:
    """`text` filled out to `width` columns; `align` is `<`, `^` or `>`."""
    spare = max(0, width - text_width(text))
    before = {"<": 0, "^": spare // 2, ">": spare}[align]
    return " " * before + text + " " * (spare - before)


def _pieces(text: str) -> list[tuple[str, str]]:
    """(the space before it, piece) for each stretch that stays on one line."""
    return [
        (" " * (place == 0), piece)
        for word in text.split(" ")
        for place, piece in enumerate(_INNER_BREAK.split(word) if len(word) > _LONG_WORD else [word])
    ]


@lru_cache(1 << 14)
def longest_word(text: str) -> int:
    """The narrowest width to which `text` can be wrapped."""
    return max(text_width(piece) for _, piece in _pieces(text))


def wrapped(text: str, width: int) -> list[str]:
    """`text` in lines of at most `width` columns, broken at spaces, and at punctuation in long words."""
    if text_width(text) <= width:
        return [text]
    (_, first), *pieces = _pieces(text)
    lines = [first]
    for space, piece in pieces:
        if text_width(lines[-1] + space + piece) <= width:
            lines[-1] += space + piece
        else:
            lines.append(piece)
    return lines


def paragraph(text: str, width: int | None, indent: str = "") -> str:
    """`text` wrapped to `width` (`None`: one line), with `indent` before every line."""
    lines = [printable(text)] if width is None else wrapped(printable(text), width - len(indent))
    return "\n".join(indent + line for line in lines)
