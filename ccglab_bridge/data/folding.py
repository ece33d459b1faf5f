"""The *normal* spelling that learners see: without the capitals and apostrophes that tell no words apart."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.text import tidy

_LETTER_APOSTROPHES = "ʼʻ"
_APOSTROPHES = "'’‘" + _LETTER_APOSTROPHES
APOSTROPHE = re.compile(f"[{_APOSTROPHES}]")
_LETTER = re.compile(f"[{_APOSTROPHES}]*.")
_DOTLESS_ALPHABET = re.compile("[ıİğĞ]")
# A few foreign names, loans or trade marks must not decide for a whole table.
_DECIDING_SHARE = 0.03
_COMMON_WORD_SHARE = 0.005
_INNER_CAPITAL_SHARE = 0.2


def turkish_lower(text: str) -> str:
    """NFC lower case in which `I` is `ı` and `İ` is `i`."""
    return unicodedata.normalize("NFC", text).replace("I", "ı").replace("İ", "i").lower()


@dataclass(frozen=True)
class Folding:
    dotless: bool = False
    """Whether `I` is the capital of `ı`."""
    folds_case: bool = True
    """False where capitals are letters of their own, as in a transliteration."""
    drops_apostrophe: Literal["always", "in names", "never"] = "in names"
    apostrophes: str = "'"
    """The table's usual apostrophe, then any that it keeps apart from it as letters."""

    def normal(self, text: str) -> str:
        """`text` as learners see it: `Van’da` is `vanda`, `IRMAK` is `ırmak` or `irmak`."""
        if is_plain(text):
            return text
        text = tidy(text)
        if APOSTROPHE.search(text):
            text = " ".join(map(self._settle_apostrophes, text.split()))
        return self.lower(text)

    def normal_segments(self, segments: Sequence[str]) -> tuple[str, ...]:
        """The normal spelling of a word, cut where `segments` cut it."""
        whole = self.normal("".join(segments))
        if whole == "".join(segments):
            return tuple(filter(None, segments))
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

    def lower(self, text: str) -> str:
        if not self.folds_case:
            return text
        # Python lowers İ to an i with a second dot, and people's scripts pass that on.
        return (turkish_lower(text) if self.dotless else text.lower()).replace("i\u0307", "i")

    def upper(self, text: str) -> str:
        return (text.replace("i", "İ") if self.dotless else text).upper()

    def respell(self, text: str, pattern: str) -> str:
        """Normal `text` with the capitals and apostrophes of `pattern`, wherever their letters agree."""
        plain = self.normal(pattern)
        if text.startswith(plain):
            return pattern + text[len(plain) :]
        if pattern[1:] == plain[1:] and text[:1] == plain[:1] and len(self.lower(pattern[0])) == 1:
            return pattern[0] + text[1:]
        if plain.startswith(text) and self.lower(pattern[: len(text)]) == text:
            return pattern[: len(text)]
        from difflib import SequenceMatcher

        # What stands in `pattern` for each normal letter; a dropped apostrophe goes with the next one.
        pieces = list(pattern) if len(pattern) == len(plain) else _LETTER.findall(pattern)
        letters = list(text)
        if len(pieces) == len(plain):
            for here, there, size in SequenceMatcher(None, _bare(text), _bare(plain)).get_matching_blocks():
                # One letter in common is chance, unless it opens the word.
                for step in range(size if size > 1 or here == there == 0 else 0):
                    own, piece = text[here + step], pieces[there + step]
                    if own == plain[there + step]:
                        letters[here + step] = piece
                    elif piece[-1].isupper():
                        letters[here + step] = self.upper(own)
        return "".join(letters)

    def _settle_apostrophes(self, word: str) -> str:
        in_name = self.drops_apostrophe == "in names" and not word[0].islower()
        if self.drops_apostrophe == "always" or in_name:
            return APOSTROPHE.sub("", word) or word
        return APOSTROPHE.sub(lambda m: m[0] if m[0] in self.apostrophes else self.apostrophes[0], word)


def is_plain(text: str) -> bool:
    """Whether `text` is letters that no policy changes. Most words are, so this is kept quick."""
    if not text.isalpha() or text.lower() != text:
        return False
    return text.isascii() or (unicodedata.is_normalized("NFC", text) and not APOSTROPHE.search(text))


def table_folding(rows: Sequence[Row]) -> Folding:
    """The policy that a table's own text calls for."""
    texts = [f"{row.lemma} {row.form}" for row in rows]
    dotless = _is_dotless(texts)
    inner = [row for row, text in zip(rows, texts, strict=True) if _has_inner_capital(text)]
    in_affixes = sum(row.lemma.islower() and not row.form[0].isupper() for row in inner)
    folds_case = len(inner) <= _INNER_CAPITAL_SHARE * len(rows) and in_affixes <= _DECIDING_SHARE * len(rows)
    words = [word for text in texts if APOSTROPHE.search(text) for word in text.split()]
    if dotless:
        # Even a lower-cased `van'da` has none in its lemma, as Azerbaijani `mə'na` does.
        as_letter = sum(_apostrophe_is_letter(row.lemma) for row in rows) > _DECIDING_SHARE * len(rows)
    else:
        as_letter = any(map(_apostrophe_is_letter, words)) or (bool(words) and _apostrophe_tells_apart(rows))
    counts = Counter(APOSTROPHE.findall("".join(words)))
    usual = max(_APOSTROPHES, key=counts.__getitem__)
    letters = "".join(mark for mark in _LETTER_APOSTROPHES if counts[mark] and mark != usual)
    drops: Literal["always", "in names", "never"] = "always" if dotless else "in names"
    return Folding(dotless, folds_case, "never" if as_letter else drops, usual + letters)


def _is_dotless(texts: Sequence[str]) -> bool:
    telling = [text for text in texts if _DOTLESS_ALPHABET.search(text)]
    common = sum(text.islower() or text.isupper() for text in telling)
    return len(telling) > _DECIDING_SHARE * len(texts) or common > _COMMON_WORD_SHARE * len(texts)


def _apostrophe_is_letter(word: str) -> bool:
    """Whether it has one that ends no name or number. Scripts without capitals mark no names."""
    first = word.lstrip(_APOSTROPHES)[:1]
    return first.isalpha() and not first.isupper() and bool(APOSTROPHE.search(word))


def _apostrophe_tells_apart(rows: Sequence[Row]) -> bool:
    """Whether some forms differ in nothing else, and in their tags: John's, Johns."""
    tags: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        tags[row.form].add(row.tags)
    marked = [form for form in tags if APOSTROPHE.search(form)]
    twins = sum(bool(tags.get(APOSTROPHE.sub("", form), set()) - tags[form]) for form in marked)
    return twins > _DECIDING_SHARE * len(marked)


def _has_inner_capital(text: str) -> bool:
    return not text.islower() and any(a.islower() and b.isupper() for a, b in pairwise(text))


def _bare(text: str) -> list[str]:
    """The letters without their accents, so that `Apfel` reaches `äpfel`."""
    return [unicodedata.normalize("NFD", letter)[0] for letter in text]
