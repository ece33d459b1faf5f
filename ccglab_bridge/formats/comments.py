"""The comments of a `.ccg` file: the weights that they hold, and the rest, which is kept as it is."""

import re
from typing import NamedTuple

from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.header import without_header
from ccglab_bridge.formats.tokens import read_weight

# `weight=` always states a weight. `weight:` does before a number, and `weight` if that is all.
_WEIGHT = re.compile(
    r"""(?<![\w-])weight(?:\s*=|\s*:(?=\s*[-+−–]?\.?\d)|(?<=^weight)(?=\s+[-+−–]?[\d.,]+$))
        \s*(?P<weight>[^\s;)%]*?)[,.]?(?=[\s;)%]|$)
        (?:[\s;]+key\s*[=:]\s*(?P<key>\d{1,18})\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
STRAY_WEIGHT = re.compile(r"^[ \t]*%+[ \t]*weight[ \t]*[=:][ \t]*[-+−–]?\.?\d", re.IGNORECASE | re.MULTILINE)


class SideComment(NamedTuple):
    weight: float = 1.0
    key: int | None = None
    note: str = ""


def read_side_comment(text: str) -> SideComment:
    """`checked; weight=2.5 key=7` has all three parts."""
    text = text.strip()
    if not (found := _WEIGHT.search(text)):
        return SideComment(note=text)
    weight = read_weight(found["weight"].replace("−", "-").replace("–", "-"))
    if weight is None:
        raise InputError(f"expected a weight such as 1.5 in the comment, found `{found['weight']}`")
    before, after = text[: found.start()], text[found.end() :]
    if _WEIGHT.search(after):
        raise InputError("the comment gives two weights; keep one")
    note = f"{before.rstrip(' ;,%')} {after.lstrip(' ;,%')}".replace("( )", "").strip()
    return SideComment(weight, int(found["key"]) if found["key"] else None, note)


def comment_text(comment: str) -> str:
    """Whole lines of comment, without their `%` and without the header's settings."""
    lines = (line.strip() for line in without_header(comment).split("\n"))
    return "\n".join(line.removeprefix("%").removeprefix(" ") for line in lines if line)


def comment_lines(text: str) -> list[str]:
    return [f"% {line}".rstrip() for line in text.splitlines()]
