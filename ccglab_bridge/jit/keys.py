"""Integers that stand for structured names, and a hash table over them."""

from collections.abc import Mapping, MutableSequence, Sequence
from dataclasses import dataclass
from functools import cache

from ccglab_bridge.jit.registry import compilable
from ccglab_bridge.jit.sequences import prefetch
from ccglab_bridge.jit.storage import Byte

SEED, MULTIPLIER, MASK, SHIFT = 0x243F6A8885A308D3, 0x1E3779B97F4A7C15, (1 << 63) - 1, 32
_SIEVE_BIT = 60
"""A key's top three bits say which bit of a byte it sets."""


def key(name: str, *parts: int | Sequence[int]) -> int:
    """A 63-bit hash, the same on every machine. Two keys in one model are taken never to collide."""
    value = key_of_name(name)
    for part in parts:
        for number in (part,) if isinstance(part, int) else (*part, -len(part)):
            value = (value + number) * MULTIPLIER & MASK
    # A polynomial is linear, and some callers add keys up, so its bits are stirred.
    value = (value ^ value >> SHIFT) * MULTIPLIER & MASK
    return value ^ value >> SHIFT


@cache
def key_of_name(name: str) -> int:
    return key("", name.encode()) if name else SEED


@compilable
@dataclass(slots=True)
class HashTable:
    """A map from keys to integers, by open addressing."""

    cells: MutableSequence[int]
    """Each key is followed by its value, so one read from memory finds both. An empty place has the key 0."""
    sieve: MutableSequence[Byte]
    """A byte for each place, in which each key sets one bit. So most absent keys need no read of `cells`."""
    size: int

    @classmethod
    def of(cls, entries: Mapping[int, int]) -> "HashTable":
        places = 1 << (2 * len(entries)).bit_length()
        table = cls([0] * (2 * places), [0] * places, 0)
        for name, value in entries.items():
            table.put(name, value)
        return table

    def get(self, name: int, default: int) -> int:
        if not self.sieve[name >> SHIFT & len(self.sieve) - 1] & 1 << (name >> _SIEVE_BIT):
            return default
        place = self._place(name)
        return self.cells[place + 1] if self.cells[place] else default

    def expect(self, name: int) -> None:
        """`get` will soon be asked for it."""
        place, byte = name & len(self.cells) - 2, name >> SHIFT & len(self.sieve) - 1
        prefetch(self.cells[place : place + 1])
        prefetch(self.sieve[byte : byte + 1])

    def put(self, name: int, value: int) -> None:
        place = self._place(name)
        if not self.cells[place]:
            if 4 * self.size >= len(self.cells):
                raise IndexError
            self.size += 1
            self.sieve[name >> SHIFT & len(self.sieve) - 1] |= 1 << (name >> _SIEVE_BIT)
        self.cells[place], self.cells[place + 1] = name, value

    def _place(self, name: int) -> int:
        last = len(self.cells) - 2
        place = name & last
        while self.cells[place] and self.cells[place] != name:
            place = (place + 2) & last
        return place
