"""A word's tags as one ordered value."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache

from ccglab_bridge.data.text import tidy

# The first that a table has separates its tags, so `N;IN+ESS` has two and `Noun+Pl` has two.
_SEPARATORS = ";|, +"
_SPACED_SEPARATOR = re.compile(r" ?([;|,=]) ?")
_INNERMOST_GROUP = re.compile(r"\([^()]*\)")
CLOSE = ")"


class Tags(str):
    """A tag bundle as its table spells it, such as `N;PL;DAT` or `pos=N,case=DAT`. It equals that text.

    >>> Tags("V;CAUS;CAUS;NOM(1,SG)").parts
    ('V', 'CAUS', 'CAUS', 'NOM(1,SG)')

    Args:
        text: The bundle.
        separator: The mark between its tags; by default the first of `;|, +` outside brackets.
    """

    parts: tuple[str, ...]
    """The tags in the order written. One may repeat, and one in brackets stays with its head."""
    separator: str

    def __new__(cls, text: str, separator: str | None = None) -> "Tags":
        if isinstance(text, Tags) and separator in (None, text.separator):
            return text
        return _parsed(str(text), separator)

    @classmethod
    def joined(cls, parts: Iterable[str], separator: str = ";") -> "Tags":
        return cls(separator.join(parts), separator)

    @classmethod
    def of_tokens(cls, tokens: Iterable[str], separator: str = ";") -> "Tags":
        """The inverse of `tokens`."""
        text = ""
        for token in tokens:
            text += token if token == CLOSE or text[-1:] in ("", "(") else separator + token
        return cls(text, separator)

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        """Nested tags laid flat: `N;ABL(PL;PSS(1,PL))` is `N`, `ABL(`, `PL`, `PSS(1,PL)`, `)`.

        A list between commas names one thing, such as a person and number, so it stays whole.
        """
        tokens: list[str] = []
        for part in self.parts:
            head, _, inside = part.partition("(")
            if head and inside[:-1] and set(_outline(part)[len(head) :]) == {"_"} and part.endswith(CLOSE):
                inner = Tags(inside[:-1], self.separator)
                if len(inner.parts) > 1 or "," not in _outline(inner):
                    tokens += [head + "(", *inner.tokens, CLOSE]
                    continue
            tokens.append(part)
        return tuple(tokens)

    @property
    def features(self) -> tuple[str, ...]:
        """`tokens` without their brackets: `N`, `ABL`, `PL`, `PSS(1,PL)`."""
        return tuple(token.removesuffix("(") for token in self.tokens if token != CLOSE)

    @property
    def part_of_speech(self) -> str:
        return self.parts[0] if self.parts else ""


@lru_cache(1 << 16)
def _parsed(text: str, separator: str | None) -> Tags:
    tags = str.__new__(Tags, text)
    tags.separator = separator or tag_separator([text])
    outline, parts, start = _outline(text), [], 0
    for piece in outline.split(tags.separator):
        parts.append(text[start : start + len(piece)].strip())
        start += len(piece) + 1
    tags.parts = tuple(filter(None, parts))
    return tags


def _outline(text: str) -> str:
    """`text` with whatever stands in brackets blanked out, letter for letter."""
    while _INNERMOST_GROUP.search(text):
        text = _INNERMOST_GROUP.sub(lambda group: "_" * len(group[0]), text)
    return text


def tag_separator(bundles: Collection[str]) -> str:
    """The mark that a table puts between its tags."""
    outlines = "".join(map(_outline, bundles))
    return next(filter(outlines.__contains__, _SEPARATORS), ";")


def table_tags(bundles: Collection[str]) -> dict[str, Tags]:
    """The bundles of one table, parsed alike: beside `N;PL`, a lone `IN+ESS` is one tag."""
    separator = tag_separator(bundles)
    # A bundle that lacks the table's mark may have been typed with another, but `+` also joins one tag.
    own = {bundle: tag_separator([bundle]) for bundle in bundles}
    return {bundle: Tags(bundle, separator if mark == "+" else mark) for bundle, mark in own.items()}


def tidy_tags(tags: str) -> str:
    return _SPACED_SEPARATOR.sub(r"\1", tidy(tags)).strip(";|,")
