"""A cache of bounded size for answers that are worked out many at a time."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import filterfalse
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Remembered(Generic[Key, Value]):
    """It forgets what was not asked for in two rounds of `size` distinct keys."""

    def __init__(self, work_out: Callable[[list[Key]], Iterable[Value]], size: int) -> None:
        self._work_out, self._size = work_out, size
        self._recent: dict[Key, Value] = {}
        self._older: dict[Key, Value] = {}

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        if new := self.lacking(keys):
            self._recent.update(zip(new, self._work_out(new), strict=True))
        values = list(map(self._recent.__getitem__, keys))
        if len(self._recent) > self._size:
            self._older, self._recent = self._recent, {}
        return values

    def lacking(self, keys: Sequence[Key]) -> list[Key]:
        """The distinct keys that it would have to work out."""
        recent, older = self._recent, self._older
        absent = dict.fromkeys(filterfalse(recent.__contains__, keys))
        recent.update((key, older[key]) for key in absent if key in older)
        return [key for key in absent if key not in older]
