"""A kernel as compiled code sees it: three words for each field, which point into numpy's arrays.

A number or a dataclass takes the first word. A sequence has its address, its length and its capacity.
"""

from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.jit.keys import HashTable
from ccglab_bridge.jit.storage import dtype_of

FIELD_WORDS = 3
ADDRESS, LENGTH, CAPACITY = range(FIELD_WORDS)
_FIRST_LIST_BYTES, _FIRST_KEYS, _GROWTH = 2 << 20, 1 << 14, 4
"""Memory costs nothing until it is written to, which a list does from its start and a dictionary all over."""


class _List:
    def __init__(self, words: NDArray[np.int64], dtype: np.dtype[Any]) -> None:
        self._words, self._dtype = words, dtype
        self.renew(_FIRST_LIST_BYTES // dtype.itemsize)

    @property
    def used(self) -> int:
        return int(self._words[LENGTH])

    def renew(self, capacity: int) -> None:
        self.capacity, self.array = capacity, np.empty(capacity, self._dtype)
        self._words[:] = self.array.ctypes.data, 0, capacity


class _Dictionary:
    """A `HashTable`, which is full when half of its places are taken."""

    def __init__(self) -> None:
        self.block = np.zeros((len(fields(HashTable)), FIELD_WORDS), np.int64)
        self.renew(_FIRST_KEYS)

    @property
    def used(self) -> int:
        return int(self.block[-1, 0])

    def renew(self, capacity: int) -> None:
        self.capacity, self.array = capacity, np.zeros(4 * capacity, np.int64)
        self.block[:] = (self.array.ctypes.data, len(self.array), len(self.array)), (0, 0, 0)


class Mirror:
    def __init__(self, kernel: Any) -> None:
        self._blocks: dict[int, NDArray[np.int64]] = {}
        self._constant: list[NDArray[Any]] = []
        self._scratch: dict[tuple[int, str], _List | _Dictionary] = {}
        self.address = self._mirrored(kernel)

    @property
    def is_full(self) -> bool:
        return any(each.used == each.capacity for each in self._scratch.values())

    def contents(self, owner: Any, name: str) -> NDArray[Any]:
        items = self._scratch[id(owner), name]
        return items.array[: items.used]

    def empty(self, most_bytes: float) -> None:
        """Forget all that is cached. What was filling up gets more room, up to `most_bytes`."""
        for each in self._scratch.values():
            grows = _GROWTH * each.used > each.capacity and _GROWTH * each.array.nbytes <= most_bytes
            each.renew(each.capacity * (_GROWTH if grows else 1))

    def _mirrored(self, thing: Any) -> int:
        if id(thing) not in self._blocks:
            block = self._blocks[id(thing)] = np.zeros((len(fields(thing)), FIELD_WORDS), np.int64)
            for words, field in zip(block, fields(thing), strict=True):
                self._fill(words, field.type, thing, field.name)
        return int(self._blocks[id(thing)].ctypes.data)

    def _fill(self, words: NDArray[np.int64], annotation: Any, owner: Any, name: str) -> None:
        value = getattr(owner, name)
        if is_dataclass(annotation):
            words[ADDRESS] = self._mirrored(value)
        elif get_origin(annotation) is dict:
            dictionary = self._scratch[id(owner), name] = _Dictionary()
            words[ADDRESS] = dictionary.block.ctypes.data
        elif get_origin(annotation) is list:
            self._scratch[id(owner), name] = _List(words, dtype_of(*get_args(annotation)))
        elif get_origin(annotation):
            self._constant.append(array := np.ascontiguousarray(value, dtype_of(*get_args(annotation))))
            words[:] = array.ctypes.data, len(array), len(array)
        else:
            words.view(dtype_of(annotation))[0] = value
