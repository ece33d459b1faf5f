"""Syllables: one vowel each, and a consonant before a vowel goes with that vowel."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from ccglab_bridge.errors import InputError

DEFAULT_VOWELS = "aeıioöuüâîû"
"""Those of Turkish."""


@lru_cache(maxsize=1 << 16)
def syllables(word: str, vowels: str = DEFAULT_VOWELS) -> tuple[str, ...]:
    """`adamlara` as `a dam la ra`."""
    nuclei = [at for at, letter in enumerate(word) if letter in vowels]
    starts = [max(previous + 1, nucleus - 1) for previous, nucleus in pairwise(nuclei)]
    return tuple(word[start:end] for start, end in pairwise([0, *starts, len(word)]))


def require_vowels(words: Sequence[str], vowels: str = DEFAULT_VOWELS) -> None:
    """Raise `InputError` for another script, in which every word would pass for one syllable."""
    if 2 * sum(not set(vowels).isdisjoint(word) for word in words) < len(words):
        raise InputError(f"syllables are cut at the vowels {vowels}, which most forms lack; give --vowels")
