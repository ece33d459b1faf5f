"""Tables that are asked for thousands of keys at once, and are saved as they are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.arrays import Indices, stretches
from ccglab_bridge.learners.context.text_keys import Keys

ABSENT = -1
_LAST_KEY = np.array([(1 << 64) - 1], np.uint64)


@dataclass(frozen=True)
class KeyIndex:
    """Keys are spread evenly, so their highest bits say where to start looking."""

    keys: Keys
    """In order, and ended by one that no search can pass."""

    @classmethod
    def of(cls, keys: Keys) -> tuple["KeyIndex", Indices]:
        """The index of the distinct keys, and the place of each key in it."""
        ordered, places = np.unique(keys, return_inverse=True)
        return cls(np.append(ordered, _LAST_KEY)), places

    def __len__(self) -> int:
        return len(self.keys) - 1

    def find(self, keys: Keys) -> Indices:
        """Each key's place, or `ABSENT`. Arrays by place therefore end with an item for absent keys."""
        places = self._starts[self._buckets(keys)]
        behind = np.flatnonzero(self.keys[places] < keys)
        while len(behind):
            places[behind] += 1
            behind = behind[self.keys[places[behind]] < keys[behind]]
        return np.where(self.keys[places] == keys, places, ABSENT)

    def _buckets(self, keys: Keys) -> Indices:
        return (keys >> np.uint64(64 - len(self.keys).bit_length())).view(np.intp)

    @cached_property
    def _starts(self) -> Indices:
        sizes = np.bincount(self._buckets(self.keys))
        starts: Indices = sizes.cumsum() - sizes
        return starts


@dataclass(frozen=True)
class KeyCounts:
    index: KeyIndex
    counts: NDArray[np.int32]

    @classmethod
    def of(cls, keys: Keys, weights: Indices | None = None) -> "KeyCounts":
        index, places = KeyIndex.of(keys)
        return cls(index, np.bincount(places, weights, len(index) + 1).astype(np.int32))

    def __getitem__(self, keys: Keys) -> Indices:
        return self.counts[self.index.find(keys)].astype(np.intp)


@dataclass(frozen=True)
class KeyLists:
    """For each key, some numbers."""

    index: KeyIndex
    starts: NDArray[np.int32]
    numbers: NDArray[np.int32]

    @classmethod
    def of(cls, keys: Keys, numbers: Indices) -> "KeyLists":
        index, places = KeyIndex.of(keys)
        starts = np.append(0, np.bincount(places).cumsum()).astype(np.int32)
        return cls(index, starts, numbers[np.argsort(places, kind="stable")].astype(np.int32))

    def __getitem__(self, keys: Keys) -> tuple[Indices, Indices]:
        """Every number of these keys, after the place of its key among them."""
        places = self.index.find(keys)
        asked = np.flatnonzero(places != ABSENT)
        starts = self.starts[places[asked]].astype(np.intp)
        owner, at = stretches(starts, self.starts[places[asked] + 1] - starts)
        return asked[owner], self.numbers[at].astype(np.intp)
