"""The supervision that every learner takes."""

from collections.abc import Collection
from dataclasses import dataclass, field

# The first that a bundle has separates its tags, so `N;IN+ESS` has two and `Noun+Pl` has two.
_SEPARATORS = ";|, +"


@dataclass(frozen=True, slots=True)
class Row:
    """One word with its analysis. Text is NFC."""

    lemma: str
    tags: str
    """As the table spells them: `N;PL;DAT`, `pos=N,case=DAT,num=PL` or `NOUN|Case=Dat|Number=Plur`."""
    form: str
    segments: tuple[str, ...] | None = None
    line: int | None = field(default=None, compare=False)


def split_tags(tags: str) -> tuple[str, ...]:
    """The single tags of a bundle, in the order written."""
    separator = next(filter(tags.__contains__, _SEPARATORS), ";")
    return tuple(tag for part in tags.split(separator) if (tag := part.strip()))


def tag_separator(bundles: Collection[str]) -> str:
    """The mark that a table puts between its tags."""
    return next((mark for mark in _SEPARATORS if any(mark in bundle for bundle in bundles)), ";")
