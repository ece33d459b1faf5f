"""Searching words in other threads, a batch at a time, before they are asked for."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import islice
from threading import Lock, Thread, main_thread
from typing import Generic, TypeVar

from ccglab_bridge.learners.lattice.settings import CACHED

Answer = TypeVar("Answer")
_FIRST_BATCH, _BATCH = 128, 1024
"""Between two batches a thread waits for Python's lock, so they soon grow."""
_MOST_THREADS = 4
"""Each has caches of its own, and one thread must still turn all their answers into objects."""


class Lookahead(Generic[Answer]):
    def __init__(self, new_search: Callable[[], Callable[[Sequence[str]], Answer]]) -> None:
        spare_cores = max(1, (os.cpu_count() or 1) - 1)
        self._idle = [new_search() for _ in range(min(_MOST_THREADS, spare_cores))]
        self._batches: dict[str, tuple[Sequence[str], Future[Answer | None]]] = {}
        self._waiting = deque[tuple[Sequence[str], Future[Answer | None]]]()
        self._lock = Lock()

    def start(self, words: Sequence[str]) -> None:
        if len(self._batches) >= 2 * CACHED:
            self._batches.clear()
        rest = (word for word in words if word not in self._batches)
        size = _BATCH if self._waiting else _FIRST_BATCH
        while some := list(islice(rest, size)):
            batch, size = (some, Future[Answer | None]()), min(2 * size, _BATCH)
            self._batches.update(dict.fromkeys(some, batch))
            with self._lock:
                self._waiting.append(batch)
                search = self._idle.pop() if self._idle else None
            if search:
                Thread(target=self._work, args=[search]).start()

    def take(self, word: str) -> Answer | None:
        """The answer for the whole batch that has `word`, if one has. It is given once."""
        if (batch := self._batches.get(word)) is None:
            return None
        words, answer = batch
        for each in words:
            self._batches.pop(each, None)
        return answer.result()

    def _work(self, search: Callable[[Sequence[str]], Answer]) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._idle.append(search)
                    return
                words, answer = self._waiting.popleft()
            try:
                # A program that has ended must not wait for answers that nobody will read.
                answer.set_result(search(words) if main_thread().is_alive() else None)
            except Exception as error:
                answer.set_exception(error)
