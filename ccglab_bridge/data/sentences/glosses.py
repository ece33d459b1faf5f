"""The notation of interlinear glosses (the Leipzig Glossing Rules), and of the tokens that they gloss."""

import re
import unicodedata
from collections.abc import Sequence

UNKNOWN = "***"
"""Toolbox's mark for a morpheme without a gloss."""

_BOUNDARY = re.compile(r"([-=])")
_GAP = re.compile(r"[-= ]+")
_APOSTROPHES = "'’‘"


def cut(text: str) -> tuple[list[str], list[str]]:
    """`ev-de=mi` as its morphemes, and the marks between them. A lone `-` is one morpheme."""
    parts = _BOUNDARY.split(text)
    return (parts[::2], parts[1::2]) if all(parts) else ([text], [])


def joined(parts: Sequence[str], marks: Sequence[str]) -> str:
    """The inverse of `cut`."""
    return "".join(part + mark for part, mark in zip(parts, [*marks, ""], strict=True))


def one_morpheme(text: str, glue: str = "_") -> str:
    """`text` without the marks and spaces that would make it two."""
    return text if text.isalpha() else _GAP.sub(glue, text.strip("-= "))


def is_label(gloss: str) -> bool:
    """Whether a gloss is grammatical, as `3SG` is, and not a translation."""
    return gloss.isupper() and gloss != "I"


def bare(token: str) -> str:
    """A token without the punctuation round it; punctuation alone stays. Apostrophes may be letters."""
    if token.isalpha():
        return token
    marks = "".join(
        each for each in token if unicodedata.category(each)[0] == "P" and each not in _APOSTROPHES
    )
    return token.strip(marks) or token


def mark_class(token: str) -> str:
    """UD's part of speech for a token without letters or digits."""
    return "SYM" if unicodedata.category(token[0])[0] == "S" else "PUNCT"


def is_punctuation(token: str) -> bool:
    return not (token.isalpha() or any(map(str.isalnum, token)))
