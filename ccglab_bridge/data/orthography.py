"""A table's own spelling, given back to the normal text that learners see.

One rule covers most words: a form has its lemma's capitals, and a name has an apostrophe before its suffixes
if the table's names do. Each row that the rule would not give back is kept whole, so that every row returns
as it was written.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from ccglab_bridge.data.capitals import Kept, is_shouted, without_stray_capitals
from ccglab_bridge.data.conventions import Conventions
from ccglab_bridge.data.folding import APOSTROPHE, Folding, table_folding, turkish_lower
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.data.text import tidy

__all__ = ["TURKISH", "Normalizer", "lower_cases", "turkish_lower"]

# A table with this many rows like `van`, `Van'da` leaves the capital off all its names' lemmas.
_MANY_NAMES = 20
_USUAL_ABBREVIATION = 3


def lower_cases(text: str) -> tuple[str, str]:
    """Both ways to read capitals where the language is unknown: `I` may be that of `i` or of `ı`."""
    return text.lower(), turkish_lower(text)


class Written(NamedTuple):
    """How a table writes one lemma under one part of speech."""

    part_of_speech: str
    lemma: str
    stem: str
    """The lemma as it stands in its forms: `Van` where a treebank pairs `van` with `Van'da`."""
    marked: bool
    """Whether an apostrophe follows the stem."""


@dataclass(frozen=True)
class Normalizer(Folding):
    lemmas: frozenset[str] = frozenset()
    written: Mapping[str, tuple[Written, ...]] = field(default_factory=dict)
    """For lemmas that some row writes with a capital or a dropped apostrophe; commonest first."""
    unmarked: frozenset[str] = frozenset()
    """The first two tags of the bundles in which names go without their apostrophe: `N PL` for `Türkler`."""
    kept: tuple[Kept, ...] = ()
    """The rows that the rule misspells, or that only their spelling tells from others; commonest first."""
    in_capitals: bool = False
    """Whether the whole table is in capitals."""
    conventions: Conventions = field(default_factory=Conventions)

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Normalizer":
        in_capitals = bool(rows) and all(row.form.isupper() and row.lemma.isupper() for row in rows)
        return cls(**asdict(table_folding(rows)), in_capitals=in_capitals).extended(rows)

    def extended(self, rows: Sequence[Row]) -> "Normalizer":
        """With `rows` added under the same policy. Where they differ from the earlier rows, they win."""
        counts = without_stray_capitals(rows, self)
        normal = {row: self._normal_row(row) for row in counts}
        by_lemma: dict[str, list[Kept]] = defaultdict(list)
        for row, plain in normal.items():
            by_lemma[plain.lemma].append(row)
        names = [row for row, plain in normal.items() if self._is_suffixed_name(row, plain)]
        votes = _marking_votes(names)
        marks = self._marks_names if self._names else any(net > 0 for net in votes.values())
        unmarked = {start for start, net in votes.items() if net < 0 and marks}
        new = replace(self, unmarked=self.unmarked.difference(votes) | unmarked)
        written = dict(self.written)
        lowers_names = sum(row.lemma.islower() and row.form[0].isupper() for row in names) > _MANY_NAMES
        for key, group in sorted(by_lemma.items()):
            if key in written or any(row != normal[row] for row in group):
                ways = new._ways(key, group, marks, lowers_names)
                settled = {way.part_of_speech for way in ways}
                written[key] = (*ways, *(w for w in written.get(key, ()) if w.part_of_speech not in settled))
                if all(way[1:] == (key, key, False) for way in written[key]):
                    del written[key]
        new = replace(new, written=written, lemmas=self.lemmas.union(by_lemma))
        cells = {(plain.lemma, plain.tags) for plain in normal.values()}
        earlier = (row for row in self.kept if (self.normal(row.lemma), row.tags) not in cells)
        odd = new._odd_rows(normal)
        return replace(new, kept=(*(row for row, _ in counts.most_common() if row in odd), *earlier))

    def way_of(self, lemma: str, tags: str, typed: str) -> Written | None:
        """How to write a normal lemma, if not as it is. `typed` is the user's spelling of it."""
        if lemma in self.written:
            # The commonest way under this part of speech; the user's capital settles `Deniz` or `deniz`.
            part_of_speech, capital = Tags(tags).part_of_speech, typed[:1].isupper() and not typed.isupper()
            return max(
                self.written[lemma],
                key=lambda way: (
                    way.part_of_speech == part_of_speech,
                    way.lemma == typed,
                    way.stem[:1].isupper() if capital else not way.lemma[:1].isupper(),
                ),
            )
        if lemma in self.lemmas or typed == lemma or self._is_shouted(typed):
            return None
        stem = self.respell(lemma, tidy(typed))
        is_name = stem[:1].isupper() and Tags(tags).part_of_speech in self.name_classes
        return Written("", stem, stem, is_name and self._marks_names)

    def lemma_as_written(self, lemma: str, tags: str, word: str) -> str:
        """The normal lemma of a reading of `word`, as the table writes it."""
        if self.kept:
            for row in self.kept_by_form.get(word, ()):
                if row.tags == tags and self.normal(row.lemma) == lemma:
                    return row.lemma
        way = self.way_of(lemma, tags, word)
        if (
            way
            and lemma not in self.written
            and word[:1].isupper()
            and not self._may_be_name(word, way, tags)
        ):
            way = None
        return self.cased(way.lemma if way else lemma)

    def form_as_written(self, form: str, lemma: str, tags: str) -> str:
        """A normal form of `lemma` (as the user typed it), spelled as the table would spell it."""
        key = self.normal(lemma)
        way = self.way_of(key, tags, lemma)
        if way is None:
            return self.cased(form)
        # Before an apostrophe a name keeps its last letter: Zonguldak'a, though it sounds as zonguldağa.
        suffix = form[len(key) :] if form.startswith(key[:-1]) else ""
        if way.marked and suffix.strip() and _start(tags) not in self.unmarked:
            return self.cased(way.stem + self.apostrophes[0] + suffix)
        return self.cased(self.respell(form, way.stem))

    def cased(self, text: str) -> str:
        return self.upper(text) if self.in_capitals else text

    @cached_property
    def kept_by_form(self) -> dict[str, list[Kept]]:
        rows: dict[str, list[Kept]] = {}
        for row in self.kept:
            rows.setdefault(row.form, []).append(row)
        return rows

    @cached_property
    def kept_forms(self) -> dict[tuple[str, str], list[str]]:
        """By lemma and tags."""
        forms: dict[tuple[str, str], list[str]] = {}
        for row in self.kept:
            forms.setdefault((row.lemma, row.tags), []).append(row.form)
        return forms

    @cached_property
    def name_classes(self) -> frozenset[str]:
        """The parts of speech of the names that take an apostrophe."""
        return frozenset(way.part_of_speech for ways in self.written.values() for way in ways if way.marked)

    def to_json(self) -> dict[str, Any]:
        sets = {"lemmas": sorted(self.lemmas), "unmarked": sorted(self.unmarked)}
        return asdict(replace(self, lemmas=frozenset())) | sets

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Normalizer":
        """Format 1 has no `unmarked`, `kept` or `conventions`."""
        values = {
            "lemmas": frozenset(saved["lemmas"]),
            "written": {key: tuple(Written(*way) for way in ways) for key, ways in saved["written"].items()},
            "unmarked": frozenset(saved.get("unmarked", ())),
            "kept": tuple(Kept(*row) for row in saved.get("kept", ())),
            "conventions": Conventions.from_json(saved.get("conventions", {})),
        }
        return cls(**{**saved, **values})

    def _normal_row(self, row: Kept) -> Kept:
        return Kept(self.normal(row.lemma), row.tags, self.normal(row.form))

    def _is_suffixed_name(self, row: Kept, plain: Kept) -> bool:
        named = not row.form[0].islower() or bool(APOSTROPHE.search(row.form))
        dropped = not APOSTROPHE.search(plain.form + row.lemma)
        return named and dropped and row.form != plain.form != plain.lemma and row.form[0].isalpha()

    def _ways(self, key: str, rows: Sequence[Kept], marks: bool, lowers_names: bool) -> list[Written]:
        """The ways in which `rows` write one lemma, commonest first."""
        stems: Counter[tuple[str, str, str]] = Counter()
        net: Counter[str] = Counter()
        for row in rows:
            plain, head = self.normal(row.form), APOSTROPHE.split(row.form)[0]
            marked = head != row.form and self.normal(head) == key and not APOSTROPHE.search(plain)
            lemma = self.lower(row.lemma) if self.in_capitals or is_shouted(row) else row.lemma
            stem = head if marked else row.form if lowers_names and plain == lemma else lemma
            stems[Tags(row.tags).part_of_speech, lemma, stem] += 1 + marked
            if plain != key and _start(row.tags) not in self.unmarked:
                net[stem] += 1 if marked else -1
        return [
            Written(*way, net[way[2]] > 0 or (net[way[2]] == 0 and marks and way[2][0].isupper()))
            for way in sorted(stems, key=lambda way: (-stems[way], way))
        ]

    def _odd_rows(self, normal: Mapping[Kept, Kept]) -> set[Kept]:
        """The rows that the rule misspells, with every row that folding mixes up with another."""
        odd = {
            row
            for row, plain in normal.items()
            if (row != plain or plain.lemma in self.written)
            and (
                self.form_as_written(plain.form, row.lemma, row.tags) != row.form
                or self.lemma_as_written(plain.lemma, row.tags, row.form) != row.lemma
            )
        }
        cells = {(normal[row].lemma, row.tags) for row in odd}
        first_lemma: dict[tuple[str, str], str] = {}
        first_form: dict[str, str] = {}
        forms = set()
        for row, plain in normal.items():
            if first_lemma.setdefault((plain.lemma, row.tags), row.lemma) != row.lemma:
                cells.add((plain.lemma, row.tags))
            if first_form.setdefault(plain.form, row.form) != row.form:
                forms.add(plain.form)
        cells.update((plain.lemma, plain.tags) for plain in normal.values() if plain.form in forms)
        return {row for row, plain in normal.items() if (plain.lemma, plain.tags) in cells}

    def _may_be_name(self, word: str, way: Written, tags: str) -> bool:
        """A capital only opens a sentence if the table has no names, or would give this one an apostrophe."""
        if not self._marks_names or APOSTROPHE.search(word):
            return bool(self._names)
        return way.marked and (word == way.stem or _start(tags) in self.unmarked)

    def _is_shouted(self, text: str) -> bool:
        return self.folds_case and text.isupper() and len(text) > self._longest_abbreviation

    @cached_property
    def _names(self) -> list[Written]:
        return [way for ways in self.written.values() for way in ways if not way.stem.islower()]

    @cached_property
    def _marks_names(self) -> bool:
        return 2 * sum(way.marked for way in self._names) > len(self._names)

    @cached_property
    def _longest_abbreviation(self) -> int:
        return max([_USUAL_ABBREVIATION, *(len(way.stem) for way in self._names if way.stem.isupper())])


TURKISH = Normalizer(dotless=True, drops_apostrophe="always")


def _start(tags: str) -> str:
    return " ".join(Tags(tags).parts[:2])


def _marking_votes(rows: Iterable[Kept]) -> Counter[str]:
    """For the start of each bundle, how many more of these rows have an apostrophe than lack one."""
    votes: Counter[str] = Counter()
    for row in rows:
        votes[_start(row.tags)] += 1 if APOSTROPHE.search(row.form) else -1
    return votes
