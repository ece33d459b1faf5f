"""What the network sees of a word's own letters, and of a probability."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ccglab_bridge.learners.arrays import Flags, Indices
from ccglab_bridge.learners.context.choices import Bags
from ccglab_bridge.learners.context.text_keys import Pieces, Texts, pieces_of

FAMILIAR = 3
"""A word seen so often is a feature itself."""
_LONGEST_PART = 5


class _Kinds(dict[int, str]):
    """For `str.translate`."""

    def __missing__(self, code: int) -> str:
        each = chr(code).replace("’", "'")
        self[code] = "A" if each.isupper() else "a" if each.isalpha() else "0" if each.isdigit() else each
        return self[code]


_KINDS = _Kinds()


def shape(form: str) -> str:
    """`Ankara'da` is `Aa'a`, and `3.5` is `0.0`."""
    return _without_repeats(form.translate(_KINDS))


@lru_cache(1 << 12)
def _without_repeats(kinds: str) -> str:
    return "".join(kind for kind, _ in groupby(kinds))[:5]


class WrittenWords:
    def __init__(self, forms: Sequence[str], lowers: Sequence[str], first: Flags) -> None:
        """`first` says whether each opens its sentence."""
        self.forms, self.lowers, self.first = forms, lowers, first
        self.texts = Texts.of(lowers)
        self.capital = np.array([form[0].isupper() for form in forms])
        self.alphabetic = np.fromiter(map(str.isalpha, forms), bool, len(forms))
        self.shapes = "shape " + pieces_of(list(map(shape, forms))) + " " + _digits(first)

    def features(self, tokens: Indices) -> Bags:
        """`tokens` says how often each was seen."""
        texts, parts = self.texts, range(1, _LONGEST_PART + 1)
        return Bags.of_columns(
            [
                np.where(tokens >= FAMILIAR, ("word " + texts.whole).keys, pieces_of(["rare"]).keys),
                self.shapes.keys,
                ("capital " + _digits(self.capital) + " " + _digits(self.first)).keys,
                *(("end " + texts.tails(size)).keys * (size < texts.sizes) for size in parts),
                *(("start " + texts.heads(size)).keys * (size < texts.sizes) for size in parts[1:]),
            ]
        )


def _digits(flags: Flags) -> Pieces:
    return pieces_of("01")[flags.astype(np.intp)]


def scaled_logs(probabilities: ArrayLike) -> Any:
    """From 0 for next to none to 3 for certainty."""
    return 3 + np.log(np.maximum(probabilities, np.exp(-9))) / 3
