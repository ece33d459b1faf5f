"""Counting with arrays: rows that have equal keys form a group."""

from collections.abc import Hashable, Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.arrays import Indices, numbered

Doubles: TypeAlias = NDArray[np.float64]


def numbers_of(values: Iterable[Hashable]) -> Indices:
    """Equal values get equal numbers, from 0 up."""
    return numbered(list(values))[1]


def paired(first: Indices, second: Indices) -> Indices:
    """Rows get equal numbers if both their keys are equal."""
    return np.unique(first * (second.max(initial=0) + 1) + second, return_inverse=True)[1]


class Tally:
    """For each row, the sum over its group without the rows of its own sentence.

    If a sentence counted for itself, a rare word would say whatever is left over.
    """

    def __init__(self, groups: Indices, sentences: Indices) -> None:
        self._groups, self._own = groups, paired(groups, sentences)

    def __call__(self, counts: Doubles) -> Doubles:
        everywhere, own = np.bincount(self._groups, counts), np.bincount(self._own, counts)
        return np.asarray(everywhere[self._groups] - own[self._own], np.float64).clip(0)
