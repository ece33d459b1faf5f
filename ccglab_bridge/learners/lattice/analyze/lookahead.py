"""Searching for words before they are asked for, in other threads: compiled code leaves Python free."""

import os
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import filterfalse, islice
from threading import Event, Thread, main_thread
from typing import Generic, TypeAlias, TypeVar

Query = TypeVar("Query", bound=Hashable)
Answer = TypeVar("Answer")
Searcher: TypeAlias = Callable[[Sequence[Query]], Sequence[Answer]]
_FIRST_BATCH, _BATCH = 128, 1024
"""Between two batches a thread waits for Python's lock, so they soon grow."""
_MOST_THREADS = 2
"""Each has caches of its own, and one thread must still turn all their answers into objects."""
_KEPT = 1 << 17
"""When there are so many answers, the older half is forgotten."""


class _Batch(Generic[Query, Answer]):
    def __init__(self, queries: Sequence[Query]) -> None:
        self.queries, self.done = queries, Event()
        self.answers: Sequence[Answer] = ()
        """None, if its search failed or was interrupted."""


class Lookahead(Generic[Query, Answer]):
    def __init__(self, own: Searcher[Query, Answer], another: Callable[[], Searcher[Query, Answer]]) -> None:
        """`own` is for the thread that asks. Each of the others has `another()`."""
        spare_cores = max(1, (os.cpu_count() or 1) - 1)
        self._own, self._idle = own, [another() for _ in range(min(_MOST_THREADS, spare_cores))]
        self._answers: dict[Query, Answer] = {}
        self._batches: dict[Query, _Batch[Query, Answer]] = {}
        self._waiting = deque[_Batch[Query, Answer]]()

    def lacking(self, queries: Iterable[Query]) -> list[Query]:
        """The distinct ones that are neither answered nor started."""
        unanswered = filterfalse(self._answers.__contains__, dict.fromkeys(queries))
        return list(filterfalse(self._batches.__contains__, unanswered))

    def start(self, queries: Sequence[Query]) -> None:
        if len(self._batches) >= _KEPT:
            self._batches.clear()
        rest, size = iter(queries), _BATCH if self._waiting else _FIRST_BATCH
        while some := list(islice(rest, size)):
            batch, size = _Batch[Query, Answer](some), min(2 * size, _BATCH)
            self._batches.update(dict.fromkeys(some, batch))
            self._waiting.append(batch)
            with suppress(IndexError):
                Thread(target=self._work, args=[self._idle.pop()]).start()

    def answer(self, query: Query) -> Answer:
        if (known := self._answers.get(query)) is not None:
            return known
        found: dict[Query, Answer] = {}
        if batch := self._batches.get(query):
            # Rather than wait, this thread searches too.
            while not batch.done.is_set() and self._search_next(self._own):
                pass
            batch.done.wait()
            found.update(zip(batch.queries, batch.answers, strict=False))
            for each in batch.queries:
                self._batches.pop(each, None)
        if query not in found:
            (found[query],) = self._own([query])
        if len(self._answers) >= _KEPT:
            self._answers = dict(islice(self._answers.copy().items(), _KEPT // 2, None))
        self._answers.update(found)
        return found[query]

    def _work(self, search: Searcher[Query, Answer]) -> None:
        # A word that fails here is searched again when it is asked for, and its error is raised then.
        with suppress(Exception):
            # A program that has ended must not wait for answers that nobody will read.
            while main_thread().is_alive() and self._search_next(search):
                pass
        self._idle.append(search)

    def _search_next(self, search: Searcher[Query, Answer]) -> bool:
        """Answer a waiting batch, if there is one."""
        try:
            batch = self._waiting.popleft()
        except IndexError:
            return False
        try:
            batch.answers = search(batch.queries)
        finally:
            batch.done.set()
        return True
