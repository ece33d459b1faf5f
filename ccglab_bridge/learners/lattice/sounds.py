"""Vowels, found from how letters alternate, and the shapes that hide them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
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
    from numpy.typing import NDArray

    neighbours = Counter(pairwise(" ".join(sorted(set(words))).lower()))
    pairs = {
        pair: count
        for pair, count in neighbours.items()
        if pair[0] != pair[1] and all(category(letter)[0] in "LM" for letter in pair)
    }
    letters = sorted({letter for pair in pairs for letter in pair})
    if not letters:
        return ""
    number = {letter: index for index, letter in enumerate(letters)}
    table = np.zeros((len(letters), len(letters)))
    for (first, second), count in pairs.items():
        table[number[first], number[second]] = count
    table = np.sqrt(table + table.T)
    degree = table.sum(axis=1)
    scale = 1 / np.sqrt(degree + degree.mean() / 4)
    side = np.linalg.eigh(table * scale * scale[:, None])[1][:, 0] > 0
    if side.all() or not side.any():
        return ""
    tokens = np.array([sum(n for pair, n in pairs.items() if pair[0] == letter) + 1 for letter in letters])
    initial = np.array([neighbours[" ", letter] + 0.01 for letter in letters])

    def consonantal(members: NDArray[np.bool_]) -> float:
        variety = tokens[members].sum() ** 2 / (tokens[members] ** 2).sum()
        return float(variety * initial[members].sum() / tokens[members].sum())

    if consonantal(side) > consonantal(~side):
        side = ~side
    return "".join(letter for letter, is_vowel in zip(letters, side, strict=True) if is_vowel)
