"""What a language's writing needs that no table of words can show. A ready model has it as data."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple


class Spoken(NamedTuple):
    """A stem whose suffixes follow its sound, not its spelling: `THY'ye`, `1990'da`."""

    pattern: str
    """A regular expression that the whole stem matches."""
    stem: str
    """A stem in normal spelling that ends in the same sounds."""
    part_of_speech: str


@dataclass(frozen=True)
class Conventions:
    spoken: tuple[Spoken, ...] = ()
    """The first that matches holds."""
    inside_names: tuple[str, ...] = ()
    """Tags of the suffixes that may stand before an apostrophe: `Bakanlığ-ı'na`."""
    tag_synonyms: tuple[tuple[str, str], ...] = ()
    """Regular expressions over a bundle, each with the replacement that gives the table's own bundle."""
    citation_endings: tuple[tuple[str, str], ...] = ()
    """Parts of speech, each with an ending that dictionaries add to the lemma: `gel-mek`."""

    def own_lemma(self, lemma: str, part_of_speech: str | None) -> tuple[str, str | None]:
        """A normal lemma without its citation ending, and the part of speech that is given or implied."""
        for category, ending in self.citation_endings:
            if lemma.endswith(ending) and len(lemma) > len(ending) and part_of_speech in (None, category):
                return lemma.removesuffix(ending), category
        return lemma, part_of_speech

    def spoken_as(self, stem: str) -> Spoken | None:
        found = self._any_spoken.fullmatch(stem) if self.spoken else None
        return self.spoken[found.lastindex - 1] if found and found.lastindex else None

    def own_bundle(self, tags: str) -> str:
        for pattern, replacement in self.tag_synonyms:
            tags = re.sub(pattern, replacement, tags)
        return tags

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Conventions":
        return cls(
            tuple(Spoken(*each) for each in saved.get("spoken", ())),
            tuple(saved.get("inside_names", ())),
            tuple((old, new) for old, new in saved.get("tag_synonyms", ())),
            tuple((category, ending) for category, ending in saved.get("citation_endings", ())),
        )

    @cached_property
    def _any_spoken(self) -> re.Pattern[str]:
        """One group for each pattern; the patterns have none of their own."""
        return re.compile("|".join(f"({each.pattern})" for each in self.spoken))
