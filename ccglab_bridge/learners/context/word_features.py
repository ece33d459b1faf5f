"""What the network sees of a word's own letters, and of a probability."""

from itertools import groupby
from math import log

import numpy as np
from numpy.typing import NDArray

FAMILIAR = 3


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
        f"word {lower}" if tokens >= FAMILIAR else "rare",
        f"shape {shape(form)} {first:d}",
        f"capital {form[0].isupper():d} {first:d}",
        *(f"end {lower[-size:]}" for size in range(1, min(6, len(lower)))),
        *(f"start {lower[:size]}" for size in range(2, min(6, len(lower)))),
    ]


def scaled_log(probability: float) -> float:
    """From 0 for next to none to 3 for certainty."""
    return max(0.0, 3 + log(probability) / 3) if probability else 0.0


def scaled_logs(probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    """`scaled_log` of each."""
    return 3 + np.log(np.maximum(probabilities, np.exp(-9))) / 3
