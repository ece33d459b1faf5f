"""Turkish syllables."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from ccglab_bridge.errors import InputError

VOWELS = "aeıioöuüâîû"

_VOWEL = re.compile(f"[{VOWELS}]")


@lru_cache(maxsize=1 << 16)
def syllables(word: str) -> tuple[str, ...]:
    """`adamlara` as `a dam la ra`: one vowel each, and a consonant before a vowel goes with that vowel."""
    vowels = [match.start() for match in _VOWEL.finditer(word)]
    starts = [max(previous + 1, vowel - 1) for previous, vowel in pairwise(vowels)]
    return tuple(word[start:end] for start, end in pairwise([0, *starts, len(word)]))


def require_vowels(words: Sequence[str]) -> None:
    """Raise `InputError` for another script, in which every word would pass for one syllable."""
    if 2 * sum(1 for word in words if _VOWEL.search(word)) < len(words):
        raise InputError(
            f"syllables are cut at the Turkish vowels ({VOWELS}), which most forms lack; use another method"
        )
