"""Which forms of a lexicon an unknown word might be meant for.

An index of letter trigrams shortlists the forms, so that a word costs the same in a lexicon of any size.
"""

import difflib
import heapq
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from ccglab_bridge.ccg.names import Name

_SHORTLIST = 30
_MOST_COUNTED = 2000


def _loosely(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.upper().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _trigrams(text: str) -> list[str]:
    padded = f"  {text}  "
    return list(dict.fromkeys(padded[start : start + 3] for start in range(len(padded) - 2)))


class Spellings:
    """Forms, with capitals and accents set aside."""

    def __init__(self, forms: Iterable[Name]) -> None:
        self._forms: dict[str, list[Name]] = {}
        for form in forms:
            self._forms.setdefault(_loosely(form.text), []).append(form)
        self._phrases: dict[str, list[str]] = {}
        for text in self._forms:
            for word in dict.fromkeys(text.split()) if " " in text else ():
                self._phrases.setdefault(word, []).append(text)
        self._near: dict[tuple[str, int], list[Name]] = {}

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders: dict[str, list[str]] = {}
        for text in self._forms:
            for trigram in _trigrams(text):
                holders.setdefault(trigram, []).append(text)
        return holders

    def _shortlist(self, loose: str) -> list[str]:
        """The forms that share most trigrams with `loose`, for their length. Rare trigrams count first."""
        shared: Counter[str] = Counter()
        room = _MOST_COUNTED
        for holders in sorted((self._holders.get(trigram, []) for trigram in _trigrams(loose)), key=len):
            if shared and len(holders) > room:
                break
            shared.update(holders[:room])
            room -= len(holders)
        return heapq.nlargest(_SHORTLIST, shared, key=lambda text: shared[text] / (len(text) + len(loose)))

    def longest_stem(self, word: Name) -> int:
        """The length of the longest form that `word` starts with, and goes on from; or 0."""
        loose = _loosely(word.text)
        return max((end for end in range(2, len(loose)) if loose[:end] in self._forms), default=0)

    def near(self, word: Name, most: int) -> list[Name]:
        """The closest forms, then those of several words that hold this one."""
        loose = _loosely(word.text)
        if (loose, most) not in self._near:
            close = difflib.get_close_matches(loose, self._shortlist(loose), most)
            close += [text for text in self._phrases.get(loose, ()) if text not in close]
            self._near[loose, most] = [form for text in close for form in self._forms[text]][:most]
        return self._near[loose, most]
