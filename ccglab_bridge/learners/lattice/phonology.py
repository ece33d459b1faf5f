"""What spelling shows of a language's phonology: its vowels, and which of them alternate in harmony."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations, compress
from math import lgamma
from unicodedata import category

from ccglab_bridge.learners.lattice.sounds import NEUTRAL, is_usually_vowel, likeness, sound_of

VOWEL = "\x02"
"""Stands for any vowel in a skeleton."""
ANY_VOWEL = ord(VOWEL)
_AS_USUAL = 0.75
_DIRICHLET = 0.3
_MERGER_LOG_ODDS = 4.0


class Phonology:
    def __init__(self, vowels: str, harmony: Sequence[str] = ()) -> None:
        self.vowels = vowels
        self.harmony = harmony
        """Sets of vowels among which the previous vowel chooses."""
        self._merge = {ord(vowel): members[0] for members in harmony for vowel in members}
        self._hide = dict.fromkeys(map(ord, vowels), VOWEL)

    def skeleton(self, text: str) -> str:
        """`text` with its vowels hidden, so that `lar` and `ler` teach each other."""
        return text.translate(self._hide)

    def archiphonemic(self, text: str) -> str:
        """`text` with one vowel for each harmony set."""
        return text.translate(self._merge)

    def kind(self, letter: str) -> str:
        """`V` for a vowel, `C` for any other letter, and nothing for no letter."""
        return letter and ("V" if letter in self.vowels else "C")

    def sound(self, letter: str) -> int:
        """Its usual traits, but a vowel is neutral only if there is harmony and it takes no part."""
        is_neutral = self.harmony and ord(letter) not in self._merge
        return sound_of(letter, letter in self.vowels) & ~(0 if is_neutral else NEUTRAL)

    def vowels_of(self, text: str) -> str:
        return "".join(filter(self.vowels.__contains__, text))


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
    _, vowels = min(
        (round(variety, 9), "".join(compress(letters, side)))
        for variety, side in zip(varieties, sides, strict=True)
    )
    return _mended(vowels, dict(zip(letters, tokens.tolist(), strict=True)))


def _mended(vowels: str, counts: Mapping[str, float]) -> str:
    """Where most letters fall as they usually do, so do the rest: a rare one has too few neighbours."""
    hints = {letter: hint for letter in counts if (hint := is_usually_vowel(letter)) is not None}
    agreeing = sum(counts[letter] for letter, hint in hints.items() if hint == (letter in vowels))
    if agreeing < _AS_USUAL * sum(counts.values()):
        return vowels
    return "".join([letter for letter in counts if hints.get(letter, letter in vowels)])


def harmony_sets(words: Iterable[tuple[str, str]], phonology: Phonology) -> list[str]:
    """Sets of vowels among which the previous vowel chooses, from (stem, affixes) read outward.

    Two sets merge while that makes the affixes' vowels likelier under this model: the neighbouring
    letters choose a set, and the previous vowel chooses its member. Those that sound alike merge first.
    """
    sites: dict[str, Counter[str]] = {vowel: Counter() for vowel in phonology.vowels}
    triggers: dict[str, Counter[str]] = {vowel: Counter() for vowel in phonology.vowels}
    for (previous, affixes), count in Counter(
        (phonology.vowels_of(stem)[-1:], text) for stem, text in words
    ).items():
        shape = f"^{phonology.skeleton(affixes)}$"
        for at, letter in enumerate(affixes):
            if letter in sites:
                sites[letter][shape[at : at + 3]] += count
                triggers[letter][previous] += count
                previous = letter

    @cache
    def evidence(members: str) -> float:
        here = sum((sites[vowel] for vowel in members), Counter[str]())
        after = sum((triggers[vowel] for vowel in members), Counter[str]())
        width = _DIRICHLET * len(members)
        return (
            sum(_rising(width, count) for count in here.values())
            + sum(_rising(_DIRICHLET, count) for vowel in members for count in triggers[vowel].values())
            - sum(_rising(width, count) for count in after.values())
        )

    sets = [vowel for vowel in phonology.vowels if sites[vowel]]
    while mergers := [
        (likeness(one + other), gain, one, other)
        for one, other in combinations(sets, 2)
        if (gain := evidence(one + other) - evidence(one) - evidence(other)) >= _MERGER_LOG_ODDS
    ]:
        _, _, one, other = max(mergers)
        sets = [*(each for each in sets if each not in (one, other)), one + other]
    return sorted(each for each in sets if len(each) > 1)


def _rising(start: float, steps: int) -> float:
    return lgamma(start + steps) - lgamma(start)
