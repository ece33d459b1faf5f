"""Which vowels are one vowel in different company, as `a` and `e` are in `lar` and `ler`."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import combinations
from math import lgamma

from ccglab_bridge.learners.lattice.sounds import Sounds

SMOOTHING = 0.3
GAIN = 4.0
"""The log odds that a merger must win."""


def harmony_sets(edges: Iterable[tuple[str, str]], sounds: Sounds) -> list[str]:
    """Sets of vowels among which the previous vowel chooses, from (stem, affixes) read outward.

    Two sets merge while that makes the affixes' vowels likelier under this model: the neighbouring
    letters choose a set, and the previous vowel chooses its member.
    """
    sites: dict[str, Counter[str]] = {vowel: Counter() for vowel in sounds.vowels}
    triggers: dict[str, Counter[str]] = {vowel: Counter() for vowel in sounds.vowels}
    for (previous, affixes), count in Counter(
        (sounds.vowels_of(stem)[-1:], text) for stem, text in edges
    ).items():
        shape = f"^{sounds.shape(affixes)}$"
        for at, letter in enumerate(affixes):
            if letter in sites:
                sites[letter][shape[at : at + 3]] += count
                triggers[letter][previous] += count
                previous = letter

    @cache
    def evidence(members: str) -> float:
        here = sum((sites[vowel] for vowel in members), Counter[str]())
        after = sum((triggers[vowel] for vowel in members), Counter[str]())
        width = SMOOTHING * len(members)
        return (
            sum(_rising(width, count) for count in here.values())
            + sum(_rising(SMOOTHING, count) for vowel in members for count in triggers[vowel].values())
            - sum(_rising(width, count) for count in after.values())
        )

    sets = [vowel for vowel in sounds.vowels if sites[vowel]]
    while len(sets) > 1:
        gain, one, other = max(
            (evidence(one + other) - evidence(one) - evidence(other), one, other)
            for one, other in combinations(sets, 2)
        )
        if gain < GAIN:
            break
        sets = [*(each for each in sets if each not in (one, other)), one + other]
    return sorted(each for each in sets if len(each) > 1)


def _rising(start: float, steps: int) -> float:
    return lgamma(start + steps) - lgamma(start)
