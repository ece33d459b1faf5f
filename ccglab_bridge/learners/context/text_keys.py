"""Texts as 64-bit numbers, thousands at a time: the polynomial hash of Karp and Rabin (1987).

    key(text) = Σ letter[i] · Bⁱ⁺¹  (mod 2⁶⁴)

The key of any part of a text follows from running sums, and that of two texts joined from their own. So
`"end " + words.tails(3)` has the key of `end ler` for `evler`, though no such string is made. Two texts in
one model are taken never to share a key. Saved models hold keys, so the constants must not change.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.arrays import Flags, Indices, stretches

Keys: TypeAlias = NDArray[np.uint64]

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 1 << 64)
_PAIRING = np.uint64(0xD6E8FEB86659FD93)


def paired(first: Keys | Indices, second: Keys | Indices) -> Keys:
    """One key for two keys or numbers."""
    keys: Keys = (first.astype(np.uint64) * _PAIRING + second.astype(np.uint64)) * _PAIRING
    return keys


@dataclass(frozen=True, slots=True)
class Pieces:
    """Texts of which only the keys are known. `+` joins them one by one."""

    keys: Keys
    scales: Keys
    """B to the power of each one's length."""

    def __getitem__(self, rows: Indices) -> "Pieces":
        return Pieces(self.keys[rows], self.scales[rows])

    def __add__(self, other: "Pieces | str") -> "Pieces":
        after = _constant(other) if isinstance(other, str) else other
        return Pieces(self.keys + self.scales * after.keys, self.scales * after.scales)

    def __radd__(self, other: str) -> "Pieces":
        return _constant(other) + self


@cache
def _constant(text: str) -> Pieces:
    return pieces_of([text])


def pieces_of(texts: Sequence[str]) -> Pieces:
    return Texts.of(texts).whole


def _powers(base: int, highest: int) -> Keys:
    factors = np.full(highest + 1, base, np.uint64)
    factors[0] = 1
    return factors.cumprod()


class Texts:
    """Texts end to end. In each method, `rows` says which of them are meant."""

    def __init__(self, letters: NDArray[np.uint32], sizes: Indices) -> None:
        self.letters, self.sizes = letters, sizes
        self.starts: Indices = sizes.cumsum() - sizes
        self._powers, self._inverses = _powers(_BASE, len(letters)), _powers(_INVERSE, len(letters))
        self._sums = np.zeros(len(letters) + 1, np.uint64)
        np.cumsum(letters * self._powers[1:], out=self._sums[1:])

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        letters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<u4")
        return cls(letters, np.fromiter(map(len, texts), np.intp, len(texts)))

    @cached_property
    def whole(self) -> Pieces:
        return self.between(slice(None), 0, self.sizes)

    def between(self, rows: Indices | slice, start: Indices | int, end: Indices) -> Pieces:
        """`text[start:end]`, where both lie within the text."""
        first, last = self.starts[rows] + start, self.starts[rows] + end
        keys = (self._sums[last] - self._sums[first]) * self._inverses[first]
        return Pieces(keys, self._powers[last - first])

    def heads(self, size: Indices | int, rows: Indices | slice = slice(None)) -> Pieces:
        return self.between(rows, 0, np.minimum(size, self.sizes[rows]))

    def tails(self, size: Indices | int, rows: Indices | slice = slice(None)) -> Pieces:
        return self.between(rows, np.maximum(self.sizes[rows] - size, 0), self.sizes[rows])

    def after(self, start: Indices, rows: Indices | slice = slice(None)) -> Pieces:
        return self.between(rows, start, self.sizes[rows])

    def cuts(self, among: Flags | bool = True) -> tuple[Indices, Indices]:
        """The place after each letter, with its text's row."""
        return stretches(np.ones_like(self.sizes), self.sizes * among)
