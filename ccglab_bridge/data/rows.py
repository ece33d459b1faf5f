"""The supervision that every learner takes."""

from collections.abc import Collection
from dataclasses import dataclass, field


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
    """The single tags of a bundle in any of the three spellings, in the order written."""
    separator = ";" if ";" in tags else "|" if "|" in tags else ","
    return tuple(tag for part in tags.split(separator) if (tag := part.strip()))


def tag_separator(bundles: Collection[str]) -> str:
    """The mark that a table puts between its tags."""
    return next((mark for mark in ";|," if any(mark in bundle for bundle in bundles)), ";")
