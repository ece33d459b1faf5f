"""What the network sees of a word's own letters, and of a probability."""

from itertools import groupby
from math import log

_FAMILIAR = 3


def shape(form: str) -> str:
    """`Ankara'da` is `Aa'a`, and `3.5` is `0.0`."""
    if form.isalpha() and form.islower():
        return "a"
    kinds = (
        "A" if each.isupper() else "a" if each.isalpha() else "0" if each.isdigit() else each
        for each in form.replace("’", "'")
    )
    return "".join(kind for kind, _ in groupby(kinds))[:5]


def word_features(form: str, lower: str, first: bool, tokens: int) -> list[str]:
    """`first` says whether it opens its sentence, and `tokens` how often it was seen."""
    return [
        f"word {lower}" if tokens >= _FAMILIAR else "rare",
        f"shape {shape(form)} {first:d}",
        *(f"end {lower[-size:]}" for size in range(1, min(6, len(lower)))),
        *(f"start {lower[:size]}" for size in range(2, min(6, len(lower)))),
    ]


def scaled_log(probability: float) -> float:
    """From 0 for next to none to 3 for certainty."""
    return max(0.0, 3 + log(probability) / 3) if probability else 0.0
