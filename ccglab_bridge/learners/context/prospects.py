"""Words after the network's first pass, which does not depend on their sentences."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.arrays import Flags, Floats, Indices

_GROWTH = 3
"""Room costs no memory until it is written to."""


class Prospects(NamedTuple):
    """Two fields with a row for each word, then four with one for each candidate.

    The numbers of the networks stand side by side.
    """

    vectors: Floats
    sizes: Indices
    """How many candidates the word has."""
    supported: Floats
    scores: Floats
    classes: Indices
    guesses: Flags

    def first(self, words: int) -> "Prospects":
        rows = self.sizes[:words].sum()
        of_candidates = self.supported[:rows], self.scores[:rows], self.classes[:rows], self.guesses[:rows]
        return Prospects(self.vectors[:words], self.sizes[:words], *of_candidates)


class GrowingProspects:
    """More words are added without copying the earlier ones each time."""

    def __init__(self) -> None:
        self._room: list[NDArray[Any]] = []
        self._ends = [0] * len(Prospects._fields)

    def __len__(self) -> int:
        return self._ends[0]

    @property
    def filled(self) -> Prospects:
        return Prospects._make(room[:end] for room, end in zip(self._room, self._ends, strict=True))

    def add(self, more: Sequence[NDArray[Any]]) -> None:
        """`more` is `Prospects`."""
        self._room = list(map(_written, self._room or more, self._ends, more))
        self._ends = [end + len(added) for end, added in zip(self._ends, more, strict=True)]


def _written(room: NDArray[Any], start: int, added: NDArray[Any]) -> NDArray[Any]:
    end = start + len(added)
    if end > len(room):
        earlier, room = room[:start], np.empty((_GROWTH * end, *room.shape[1:]), room.dtype)
        room[:start] = earlier
    room[start:end] = added
    return room
