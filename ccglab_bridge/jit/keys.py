"""Integers that stand for structured names, and a hash table over them."""

from collections.abc import Mapping, MutableSequence, Sequence
from dataclasses import dataclass
from functools import cache

from ccglab_bridge.jit.registry import compilable

SEED, MULTIPLIER, MASK, SHIFT = 0x243F6A8885A308D3, 0x1E3779B97F4A7C15, (1 << 63) - 1, 32


def key(name: str, *parts: int | Sequence[int]) -> int:
    """A 63-bit hash, the same on every machine. Two keys in one model are taken never to collide."""
    value = _key_of_name(name)
    for part in parts:
        for number in (part,) if isinstance(part, int) else (*part, -len(part)):
            value = (value + number) * MULTIPLIER & MASK
            value ^= value >> SHIFT
    return value


@cache
def _key_of_name(name: str) -> int:
    return key("", name.encode()) if name else SEED


@compilable
@dataclass(slots=True)
class HashTable:
    """A map from keys to integers, by open addressing. An empty place has the key 0."""

    keys: MutableSequence[int]
    values: MutableSequence[int]
    size: int

    @classmethod
    def of(cls, entries: Mapping[int, int]) -> "HashTable":
        places = 1 << (2 * len(entries)).bit_length()
        table = cls([0] * places, [0] * places, 0)
        for name, value in entries.items():
            table.put(name, value)
        return table

    def get(self, name: int, default: int) -> int:
        place = self._place(name)
        return self.values[place] if self.keys[place] else default

    def put(self, name: int, value: int) -> None:
        place = self._place(name)
        if not self.keys[place]:
            if 2 * self.size >= len(self.keys):
                raise IndexError
            self.size += 1
        self.keys[place], self.values[place] = name, value

    def _place(self, name: int) -> int:
        last = len(self.keys) - 1
        place = name & last
        while self.keys[place] and self.keys[place] != name:
            place = (place + 1) & last
        return place
