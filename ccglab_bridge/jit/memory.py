"""A kernel as compiled code sees it: three words for each field, which point into numpy's arrays.

A number or a dataclass takes the first word. A sequence has its address, its length and its capacity.
"""

from dataclasses import Field, fields, is_dataclass
from typing import Any, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.jit.keys import HashTable
from ccglab_bridge.jit.storage import dtype_of
from ccglab_bridge.jit.vectors import Vector

FIELD_WORDS = 3
ADDRESS, LENGTH, CAPACITY = range(FIELD_WORDS)
ROOMY = {"bytes": 16 << 20}
"""As a field's metadata: this list is a large cache."""
_LIST_BYTES, _KEYS = 2 << 20, 1 << 16
"""Memory costs nothing until it is written to, which a list does from its start and a dictionary all over."""
_GROWTH = 4


class _List:
    def __init__(self, words: NDArray[np.int64], dtype: np.dtype[Any], size: int) -> None:
        self._words, self._dtype = words, dtype
        self.renew(size // dtype.itemsize)

    @property
    def used(self) -> int:
        return int(self._words[LENGTH])

    def renew(self, capacity: int) -> None:
        self.capacity, self.array = capacity, np.empty(capacity, self._dtype)
        self._words[:] = self.array.ctypes.data, 0, capacity

    def clear(self) -> None:
        self._words[LENGTH] = 0


class _Dictionary:
    """A `HashTable`, which is full when half of its places are taken."""

    def __init__(self) -> None:
        self.block = np.zeros((len(fields(HashTable)), FIELD_WORDS), np.int64)
        self.renew(_KEYS)

    @property
    def used(self) -> int:
        return int(self.block[-1, 0])

    def renew(self, capacity: int) -> None:
        self.capacity, self.array = capacity, np.zeros(4 * capacity, np.int64)
        self._sieve = np.zeros(2 * capacity, np.uint8)
        self.block[:] = _extent(self.array), _extent(self._sieve), (0, 0, 0)

    def clear(self) -> None:
        if self.used:
            self.array[:] = self._sieve[:] = self.block[-1] = 0


def _extent(array: NDArray[Any]) -> tuple[int, int, int]:
    return array.ctypes.data, len(array), len(array)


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

    def empty(self, grow: bool) -> None:
        """Forget all that is cached. With `grow`, what was filling up gets more room."""
        for each in self._scratch.values():
            if grow and _GROWTH * each.used > each.capacity:
                each.renew(_GROWTH * each.capacity)
            else:
                each.clear()

    def _mirrored(self, thing: Any) -> int:
        if id(thing) not in self._blocks:
            block = self._blocks[id(thing)] = np.zeros((len(fields(thing)), FIELD_WORDS), np.int64)
            for words, field in zip(block, fields(thing), strict=True):
                self._fill(words, field, thing)
        return int(self._blocks[id(thing)].ctypes.data)

    def _fill(self, words: NDArray[np.int64], field: Field[Any], owner: Any) -> None:
        annotation: Any = field.type
        name = field.name
        value = getattr(owner, name)
        if is_dataclass(annotation):
            words[ADDRESS] = self._mirrored(value)
        elif annotation is Vector:
            words[:] = _extent(value)
        elif get_origin(annotation) is dict:
            dictionary = self._scratch[id(owner), name] = _Dictionary()
            words[ADDRESS] = dictionary.block.ctypes.data
        elif get_origin(annotation) is list:
            size = field.metadata.get("bytes", _LIST_BYTES)
            self._scratch[id(owner), name] = _List(words, dtype_of(*get_args(annotation)), size)
        elif get_origin(annotation):
            self._constant.append(array := np.ascontiguousarray(value, dtype_of(*get_args(annotation))))
            words[:] = _extent(array)
        else:
            words.view(dtype_of(annotation))[0] = value
