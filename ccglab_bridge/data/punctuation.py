"""Punctuation round a word, told from marks that a table uses as letters."""

import unicodedata
from collections import Counter
from collections.abc import Collection

# A few abbreviations do not make the full stop a letter.
_LETTER_SHARE = 0.01


def is_punctuation(text: str) -> bool:
    return all(unicodedata.category(mark)[0] == "P" for mark in text)


def edge_marks(forms: Collection[str]) -> frozenset[str]:
    """The characters that many of the forms with a mark in them begin or end with."""
    marked = (form for form in forms if not form.isalpha() and not is_punctuation(form))
    edges = Counter(mark for form in marked for mark in {form[0], form[-1]})
    return frozenset(mark for mark, count in edges.items() if count > _LETTER_SHARE * len(forms))


def unpunctuated(word: str, letters: Collection[str]) -> str:
    """`“geldi.”` as `geldi`. Marks among `letters` stay, and so does a word of marks alone."""
    marks = "".join(mark for mark in word if is_punctuation(mark) and mark not in letters)
    return word.strip(marks + " ") or word
