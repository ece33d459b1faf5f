"""Searching words in other threads, a batch at a time, before they are asked for."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread, main_thread
from typing import Generic, TypeVar

from ccglab_bridge.learners.lattice.settings import CACHED

Answer = TypeVar("Answer")
_BATCH = 512
"""Between two batches a thread waits for Python's lock, so they must not be small."""
_MOST_THREADS = 4
"""Each has caches of its own, and one thread must still turn all their answers into objects."""


class Lookahead(Generic[Answer]):
    def __init__(self, new_search: Callable[[], Callable[[Sequence[str]], Answer]]) -> None:
        spare_cores = max(1, (os.cpu_count() or 1) - 1)
        self._searches = [new_search() for _ in range(min(_MOST_THREADS, spare_cores))]
        self._batches: dict[str, tuple[Sequence[str], Future[Answer | None]]] = {}

    def start(self, words: Sequence[str]) -> None:
        if len(self._batches) >= 2 * CACHED:
            self._batches.clear()
        words = [word for word in words if word not in self._batches]
        waiting = deque(
            (words[at : at + _BATCH], Future[Answer | None]()) for at in range(0, len(words), _BATCH)
        )
        for batch in waiting:
            self._batches.update(dict.fromkeys(batch[0], batch))
        for search in self._searches[: len(waiting)]:
            Thread(target=_work, args=[search, waiting]).start()

    def take(self, word: str) -> Answer | None:
        """The answer for the whole batch that has `word`, if one has. It is given once."""
        if (batch := self._batches.get(word)) is None:
            return None
        words, answer = batch
        for each in words:
            self._batches.pop(each, None)
        return answer.result()


def _work(
    search: Callable[[Sequence[str]], Answer], waiting: deque[tuple[Sequence[str], Future[Answer | None]]]
) -> None:
    with suppress(IndexError):
        while True:
            words, answer = waiting.popleft()
            try:
                # A program that has ended must not wait for answers that nobody will read.
                answer.set_result(search(words) if main_thread().is_alive() else None)
            except Exception as error:
                answer.set_exception(error)
