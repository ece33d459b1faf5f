"""Which forms of a lexicon an unknown word might be meant for."""

import difflib
import unicodedata
from collections.abc import Iterable

from ccglab_bridge.ccg.names import Name


def _loosely(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.upper().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class Spellings:
    """Forms, with capitals and accents set aside."""

    def __init__(self, forms: Iterable[Name]) -> None:
        self._forms: dict[str, list[Name]] = {}
        for form in forms:
            self._forms.setdefault(_loosely(form.text), []).append(form)
        self._near: dict[tuple[str, int], list[Name]] = {}

    def longest_stem(self, word: Name) -> int:
        """The length of the longest form that `word` starts with, and goes on from; or 0."""
        loose = _loosely(word.text)
        return max((end for end in range(2, len(loose)) if loose[:end] in self._forms), default=0)

    def near(self, word: Name, most: int) -> list[Name]:
        """The closest forms, then those of several words that hold this one."""
        loose = _loosely(word.text)
        if (loose, most) not in self._near:
            close = difflib.get_close_matches(loose, self._forms, most)
            close += [
                text for text in self._forms if " " in text and loose in text.split() and text not in close
            ]
            self._near[loose, most] = [form for text in close for form in self._forms[text]][:most]
        return self._near[loose, most]
