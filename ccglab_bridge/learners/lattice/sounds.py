"""Vowels, found from how letters alternate, and the shapes that hide them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from unicodedata import category

HIDDEN_VOWEL = "\x02"


class Sounds:
    def __init__(self, vowels: str, harmony: Sequence[str] = ()) -> None:
        self.vowels = vowels
        self.harmony = harmony
        """Sets of vowels among which the previous vowel chooses."""
        self._merge = {ord(vowel): members[0] for members in harmony for vowel in members}
        self._hide = dict.fromkeys(map(ord, vowels), HIDDEN_VOWEL)

    def shape(self, text: str) -> str:
        """`text` with its vowels hidden, so that `lar` and `ler` teach each other."""
        return text.translate(self._hide)

    def unharmonised(self, text: str) -> str:
        """`text` with one vowel for each harmony set."""
        return text.translate(self._merge)

    def kind(self, letter: str) -> str:
        """`V` for a vowel, `C` for any other letter, and nothing for no letter."""
        return letter and ("V" if letter in self.vowels else "C")

    def vowels_of(self, text: str) -> str:
        return "".join([letter for letter in text if letter in self.vowels])


def find_vowels(words: Iterable[str]) -> str:
    """Split the letters into the two sets that most often stand side by side.

    The split is the sign of the last eigenvector of the normalised table of neighbours. The set
    that is less varied, and less often opens a word, is the vowels.
    """
    import numpy as np

    # Each stretch of four letters counts once, so that a common affix does not outweigh the stems.
    padded = {f"  {word.lower()}  " for word in words}
    stretches = {word[at : at + 4] for word in padded for at in range(len(word) - 3)}
    letters = sorted(letter for letter in set("".join(stretches)) if category(letter)[0] in "LM")
    number = {letter: index for index, letter in enumerate(letters)}
    table, initial = np.zeros((len(letters), len(letters))), np.full(len(letters), 0.01)
    for (first, second), count in Counter((each[1], each[2]) for each in stretches).items():
        if first == " " and second in number:
            initial[number[second]] += count
        elif first != second and first in number and second in number:
            table[number[first], number[second]] = count
    if not table.any():
        return ""
    tokens = table.sum(axis=1) + 1
    table = np.sqrt(table + table.T)
    degree = table.sum(axis=1)
    scale = 1 / np.sqrt(degree + degree.mean() / 4)
    vector = np.linalg.eigh(table * scale * scale[:, None])[1][:, 0]
    sides = [vector > 1e-9, vector < -1e-9]
    varieties = [tokens[side].sum() * initial[side].sum() / (tokens[side] ** 2).sum() for side in sides]
    return min(
        (round(variety, 9), "".join(compress(letters, side)))
        for variety, side in zip(varieties, sides, strict=True)
    )[1]
