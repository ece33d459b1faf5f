"""The reference table of Turkish noun suffixes. It prepares and judges data; no learner may read it."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.syllables import DEFAULT_VOWELS
from ccglab_bridge.files import read_text, shipped

SuffixSlot = Mapping[str, frozenset[str]]
"""The allomorphs of each tag that can fill one place after the root."""

_HIGH_VOWELS = "ıiuü"


@dataclass(frozen=True, slots=True)
class Allomorphs:
    noun_slots: tuple[SuffixSlot, ...]
    pronoun_slots: tuple[SuffixSlot, ...]
    pronouns: Mapping[str, str]
    stems: Mapping[str, str]
    softened: Mapping[str, str]
    derivational: frozenset[str]
    verbal: frozenset[str]
    existential: frozenset[str]
    not_nouns: frozenset[str]

    def readings(self, stem: str, suffixes: Sequence[str]) -> list[tuple[str, ...]]:
        """Every way to give each suffix a tag, in the order number, possessive, case."""
        return [tags for cut, tags in self.cuts(stem, "".join(suffixes)) if cut == tuple(suffixes)]

    def cuts(self, stem: str, ending: str) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
        """Every way to cut what follows `stem` into suffixes, with their tags."""
        return _cuts(ending, self.pronoun_slots if stem in self.pronouns else self.noun_slots)

    def lemmas(self, stem: str) -> Iterator[str]:
        """What a stem may stand for: itself, `kitap` for `kitab`, `burun` for `burn`, `hak` for `hakk`."""
        if listed := self.pronouns.get(stem) or self.stems.get(stem):
            yield listed
        for spelled in dict.fromkeys([stem, stem[:-1] + self.softened.get(stem[-1], stem[-1])]):
            yield spelled
            if len(stem) > 2 and set(stem[-2:]).isdisjoint(DEFAULT_VOWELS):
                yield from (spelled[:-1] + vowel + spelled[-1] for vowel in _HIGH_VOWELS)
        if stem[-1] == stem[-2:-1]:
            yield stem[:-1]

    def segment(self, row: Row) -> Row | None:
        """A tagged noun in normal spelling with its segments, if the table can cut it to fit its tags."""
        tags = [tag for tag in row.tags.parts if tag not in ("N", "SG", "NOM")]
        # One -leri serves both the plural and "their".
        wanted = tuple(tag for tag in tags if tag != "PL" or "PSS3P" not in tags)
        for length in range(min(len(row.lemma) + 1, len(row.form)), 0, -1):
            stem = row.form[:length]
            if row.lemma in self.lemmas(stem):
                for suffixes, found in self.cuts(stem, row.form[length:]):
                    if found == wanted:
                        return self.noun_row(row.lemma, (stem, *suffixes), found)
        return None

    def noun_row(self, lemma: str, segments: tuple[str, ...], tags: Sequence[str]) -> Row:
        """A row in UniMorph's manner, which also names the number and case that have no suffix."""
        number = [] if "PL" in tags else ["SG"]
        case = [] if tags and tags[-1] in self.noun_slots[-1] else ["NOM"]
        return Row(lemma, ";".join(["N", *number, *tags, *case]), "".join(segments), segments)


def _cuts(ending: str, slots: Sequence[SuffixSlot]) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    if not ending:
        yield (), ()
        return
    for place, slot in enumerate(slots, 1):
        for tag, allomorphs in slot.items():
            for length in range(1, len(ending) + 1):
                if ending[:length] in allomorphs:
                    for suffixes, tags in _cuts(ending[length:], slots[place:]):
                        yield (ending[:length], *suffixes), (tag, *tags)


@cache
def turkish_allomorphs() -> Allomorphs:
    table = tomllib.loads(read_text(shipped("grammars") / "reference" / "turkish-nouns.toml"))
    number, possessive, case, pronoun_case = (
        {tag: frozenset(forms.split()) for tag, forms in table[slot].items()}
        for slot in ("number", "possessive", "case", "pronoun_case")
    )
    return Allomorphs(
        (number, possessive, case),
        (number, {tag: forms | pronoun_case.get(tag, frozenset()) for tag, forms in case.items()}),
        table["pronouns"],
        table["stems"],
        table["softened"],
        *(frozenset(table[name].split()) for name in ("derivational", "verbal", "existential", "not_nouns")),
    )
