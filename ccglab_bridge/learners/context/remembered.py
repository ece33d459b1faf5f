"""A cache of bounded size for answers that are worked out many at a time."""

from collections.abc import Callable, Hashable, Iterable, Sequence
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
        if len(self._recent) > self._size:
            self._older, self._recent = self._recent, {}
        recent, older = self._recent, self._older
        absent = dict.fromkeys([key for key in keys if key not in recent])
        recent.update((key, older[key]) for key in absent if key in older)
        if new := [key for key in absent if key not in older]:
            recent.update(zip(new, self._work_out(new), strict=True))
        return list(map(recent.__getitem__, keys))
