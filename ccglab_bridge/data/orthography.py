"""A model's policy for capitals and apostrophes, settled from a table and kept with its model.

Learners see `Normalizer.normal` text only. Lemmas and forms get the table's spelling back on the way out.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.data.text import tidy

_TYPED_APOSTROPHES = "'’‘"
_LETTER_APOSTROPHES = "ʼʻ"
_APOSTROPHES = _TYPED_APOSTROPHES + _LETTER_APOSTROPHES
_APOSTROPHE = re.compile(f"[{_APOSTROPHES}]")
_DOTLESS_ALPHABET = re.compile("[ıİğĞ]")
# A few foreign names, loans or trade marks must not decide for a whole table.
_DECIDING_SHARE = 0.03
_COMMON_WORD_SHARE = 0.005
_INNER_CAPITAL_SHARE = 0.2


def turkish_lower(text: str) -> str:
    """NFC lower case in which `I` is `ı` and `İ` is `i`."""
    return unicodedata.normalize("NFC", text).replace("I", "ı").replace("İ", "i").lower()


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
class Normalizer:
    dotless: bool = False
    """Whether `I` is the capital of `ı`."""
    folds_case: bool = True
    """False where capitals are letters of their own, as in a transliteration."""
    drops_apostrophe: Literal["always", "in names", "never"] = "in names"
    apostrophes: str = "'"
    """The table's usual apostrophe, then any that it keeps apart from it as letters."""
    written: Mapping[str, tuple[Written, ...]] = field(default_factory=dict)
    """For lemmas that some row writes with a capital or a dropped apostrophe; commonest first."""
    lemmas: frozenset[str] = frozenset()

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Normalizer":
        """The policy that a table's own text calls for."""
        texts = [f"{row.lemma} {row.form}" for row in rows]
        dotless = _is_dotless(texts)
        folds_case = sum(map(_has_inner_capital, texts)) <= _INNER_CAPITAL_SHARE * len(texts)
        words = [word for text in texts if _APOSTROPHE.search(text) for word in text.split()]
        if dotless:
            # Even a lower-cased `van'da` has none in its lemma, as Azerbaijani `mə'na` does.
            in_lemmas = sum(_apostrophe_is_letter(row.lemma) for row in rows)
            as_letter = in_lemmas > _DECIDING_SHARE * len(rows)
        else:
            as_letter = any(map(_apostrophe_is_letter, words))
        counts = Counter(_APOSTROPHE.findall("".join(words)))
        usual = max(_APOSTROPHES, key=counts.__getitem__)
        letters = "".join(mark for mark in _LETTER_APOSTROPHES if counts[mark] and mark != usual)
        policy = cls(
            dotless,
            folds_case,
            "never" if as_letter else "always" if dotless else "in names",
            usual + letters,
        )
        lemmas = frozenset(policy.normal(lemma) for lemma in {row.lemma for row in rows})
        return replace(policy, written=policy._written_lemmas(rows), lemmas=lemmas)

    def normal(self, text: str) -> str:
        """`text` as learners see it: `Van’da` is `vanda`, `IRMAK` is `ırmak` or `irmak`."""
        if text.isascii() and text.isalpha() and text.islower():
            return text
        text = tidy(text)
        if _APOSTROPHE.search(text):
            text = " ".join(map(self._settle_apostrophes, text.split()))
        return self._lower(text)

    def normal_segments(self, segments: Sequence[str]) -> tuple[str, ...]:
        """The normal spelling of a word, cut where `segments` cut it."""
        whole = self.normal("".join(segments))
        ends = [len(self.normal(start)) for start in accumulate(segments)]
        return tuple(whole[start:end] for start, end in pairwise([0, *ends]) if start < end)

    def normal_rows(self, rows: Iterable[Row]) -> list[Row]:
        return [
            Row(
                self.normal(row.lemma),
                row.tags,
                self.normal(row.form),
                row.segments and self.normal_segments(row.segments),
                row.line,
            )
            for row in rows
        ]

    def lemma_as_written(self, lemma: str, tags: str, typed: str = "") -> str:
        """A normal lemma as the table writes it. `typed` is the word or lemma that the user gave."""
        if lemma in self.written:
            return self._choose(lemma, tags, typed).lemma
        if lemma in self.lemmas or not self._keeps_typing(typed):
            return lemma
        return self._respell(lemma, tidy(typed))

    def form_as_written(self, form: str, lemma: str, tags: str) -> str:
        """A normal form of `lemma` (as the user typed it), spelled as the table would spell it."""
        key = self.normal(lemma)
        if key in self.written:
            _, _, stem, marked = self._choose(key, tags, lemma)
        elif key in self.lemmas or not self._keeps_typing(lemma):
            return form
        else:
            stem = tidy(lemma)
            marked = stem[:1].isupper() and self._marks_names
        suffix = form[len(key) :] if marked and form.startswith(key) else ""
        return stem + self.apostrophes[0] + suffix if suffix.strip() else self._respell(form, stem)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"lemmas": sorted(self.lemmas)}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Normalizer":
        written = {lemma: tuple(Written(*way) for way in ways) for lemma, ways in saved["written"].items()}
        return cls(**{**saved, "written": written, "lemmas": frozenset(saved["lemmas"])})

    def _lower(self, text: str) -> str:
        if not self.folds_case:
            return text
        return turkish_lower(text) if self.dotless else text.replace("İ", "i").lower()

    def _settle_apostrophes(self, word: str) -> str:
        in_name = self.drops_apostrophe == "in names" and not word[0].islower()
        if self.drops_apostrophe == "always" or in_name:
            return _APOSTROPHE.sub("", word) or word
        return _APOSTROPHE.sub(lambda m: m[0] if m[0] in self.apostrophes else self.apostrophes[0], word)

    def _written_lemmas(self, rows: Sequence[Row]) -> dict[str, tuple[Written, ...]]:
        by_lemma: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            by_lemma[self.normal(row.lemma)].append(row)
        written = {}
        for key, group in sorted(by_lemma.items()):
            if all(row.lemma == key and not _APOSTROPHE.search(row.form) for row in group):
                continue
            # A form that adds nothing cannot show an apostrophe, nor tell DNS from a shouted word.
            telling = [row for row in group if self.normal(row.form) != key]
            votes = Counter(self._as_written(key, row) for row in telling or group)
            ways = tuple(sorted(votes, key=lambda way: (-votes[way], way)))
            if any(way[1:] != (key, key, False) for way in ways):
                written[key] = ways
        return written

    def _as_written(self, key: str, row: Row) -> Written:
        lemma, form = row.lemma, row.form
        if form.isupper():
            lemma, form = self._lower(lemma), self._lower(form)
        elif form.islower():
            lemma = self._lower(lemma)
        head = _APOSTROPHE.split(form)[0]
        marked = head != form and self.normal(head) == key and not _APOSTROPHE.search(self.normal(row.form))
        return Written(row.tags.part_of_speech, lemma, head if marked else lemma, marked)

    def _choose(self, key: str, tags: str, typed: str) -> Written:
        """The commonest way under this part of speech; the user's own capital settles `Deniz` or `deniz`."""
        part_of_speech, capital = Tags(tags).part_of_speech, typed[:1].isupper() and not typed.isupper()
        return max(
            self.written[key],
            key=lambda way: (
                way.part_of_speech == part_of_speech,
                way.stem[:1].isupper() if capital else not way.lemma[:1].isupper(),
            ),
        )

    def _keeps_typing(self, text: str) -> bool:
        """Whether a new word's capitals and apostrophes are of a kind that the table writes."""
        if text.isupper():
            return len(text) <= self._longest_abbreviation
        return bool(self._names) or text.islower()

    @cached_property
    def _names(self) -> list[Written]:
        return [ways[0] for ways in self.written.values() if not ways[0].stem.islower()]

    @cached_property
    def _marks_names(self) -> bool:
        return 2 * sum(way.marked for way in self._names) > len(self._names)

    @cached_property
    def _longest_abbreviation(self) -> int:
        return max((len(way.lemma) for way in self._names if way.lemma.isupper()), default=0)

    def _respell(self, text: str, pattern: str) -> str:
        """Normal `text` with the capitals and apostrophes of `pattern`, as far as their words agree."""
        words = text.split(" ")
        for model in pattern.split():
            if (plain := self.normal(model)) == model:
                continue
            agreement = [_shared_start(word, plain) for word in words]
            index = agreement.index(max(agreement))
            if agreement[index]:
                words[index] = self._copy_spelling(words[index], model, agreement[index])
        return " ".join(words)

    def _copy_spelling(self, word: str, model: str, letters: int) -> str:
        spelled, position = "", 0
        for letter in model:
            if position == letters:
                break
            if letter in _APOSTROPHES and word[position] not in _APOSTROPHES:
                spelled += self.apostrophes[0]
                continue
            own = word[position]
            if letter.isupper():
                own = letter if self._lower(letter) == own else own.upper()
            spelled += own
            position += 1
        return spelled + word[position:]


TURKISH = Normalizer(dotless=True, drops_apostrophe="always")


def _is_dotless(texts: Sequence[str]) -> bool:
    telling = [text for text in texts if _DOTLESS_ALPHABET.search(text)]
    common = sum(text.islower() or text.isupper() for text in telling)
    return len(telling) > _DECIDING_SHARE * len(texts) or common > _COMMON_WORD_SHARE * len(texts)


def _apostrophe_is_letter(word: str) -> bool:
    """Whether it has one that ends no name or number. Scripts without capitals mark no names."""
    first = word.lstrip(_APOSTROPHES)[:1]
    return first.isalpha() and not first.isupper() and bool(_APOSTROPHE.search(word))


def _has_inner_capital(text: str) -> bool:
    return not text.islower() and any(a.islower() and b.isupper() for a, b in pairwise(text))


def _shared_start(first: str, second: str) -> int:
    """How many letters two words begin with alike, accents apart, so that `Apfel` reaches `äpfel`."""
    for count, letters in enumerate(zip(first, second, strict=False)):
        if len({unicodedata.normalize("NFD", letter)[0] for letter in letters}) > 1:
            return count
    return min(len(first), len(second))
