"""Searching for words before they are asked for, in other threads: compiled code leaves Python free."""

import os
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import filterfalse, islice
from threading import Event, Thread, main_thread
from time import monotonic
from typing import Generic, TypeAlias, TypeVar

Query = TypeVar("Query", bound=Hashable)
Answer = TypeVar("Answer")
Searcher: TypeAlias = Callable[[Sequence[Query]], Sequence[Answer]]
_FIRST_BATCH, _BATCH = 128, 1024
"""Between two batches a thread waits for Python's lock, so they soon grow."""
_FEWEST = 8
"""Fewer queries, as of lines that come one at a time, are not worth a thread."""
_PATIENCE = 0.1
"""Once it has waited so many seconds in all, the thread that asks searches too. Its caches start cold."""
_MOST_THREADS = 2
"""Each has caches of its own, and one thread must still turn all their answers into objects."""
_KEPT = 1 << 16
"""Of the queries that were started earlier, so many are remembered."""
_KEPT_UNEXPECTED = 16
"""A word is often asked for again at once, for more of its readings."""


class _Batch(Generic[Query, Answer]):
    def __init__(self, queries: Sequence[Query]) -> None:
        self.queries, self.done = queries, Event()
        self.answers: dict[Query, Answer] = {}
        """It stays empty if the search fails or is interrupted."""


class Lookahead(Generic[Query, Answer]):
    def __init__(self, own: Searcher[Query, Answer], another: Callable[[], Searcher[Query, Answer]]) -> None:
        """`own` is for the thread that asks. Each of the others has `another()`."""
        spare_cores = max(1, (os.cpu_count() or 1) - 1)
        self._own, self._idle = own, [another() for _ in range(min(_MOST_THREADS, spare_cores))]
        self._alone = lru_cache(_KEPT_UNEXPECTED)(lambda query: own([query])[0])
        self._batch_of: dict[Query, _Batch[Query, Answer]] = {}
        self._started = deque[_Batch[Query, Answer]]()
        self._waiting = deque[_Batch[Query, Answer]]()
        self._waited = 0.0

    def lacking(self, queries: Iterable[Query]) -> list[Query]:
        """The distinct ones that were not started."""
        return list(dict.fromkeys(filterfalse(self._batch_of.__contains__, queries)))

    def start(self, queries: Sequence[Query]) -> None:
        if len(queries) < _FEWEST:
            return
        while len(self._batch_of) > _KEPT:
            for query in self._started.popleft().queries:
                self._batch_of.pop(query, None)
        rest, size = iter(queries), _BATCH if self._waiting else _FIRST_BATCH
        while some := list(islice(rest, size)):
            batch, size = _Batch[Query, Answer](some), min(2 * size, _BATCH)
            self._started.append(batch)
            self._waiting.append(batch)
            self._batch_of.update(dict.fromkeys(some, batch))
            with suppress(IndexError):
                Thread(target=self._work, args=[self._idle.pop()]).start()

    def answer(self, query: Query) -> Answer:
        if (batch := self._batch_of.get(query)) is None:
            return self._alone(query)
        if not batch.answers:
            self._await(batch)
        return batch.answers[query] if batch.answers else self._alone(query)

    def _await(self, batch: _Batch[Query, Answer]) -> None:
        start = monotonic()
        is_done = batch.done.wait(_PATIENCE - self._waited)
        self._waited += monotonic() - start
        while not is_done:
            is_done = batch.done.is_set() if self._search_next(self._own) else batch.done.wait()

    def _work(self, search: Searcher[Query, Answer]) -> None:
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
            # A query that fails here is searched again when it is asked for, and its error is raised then.
            with suppress(Exception):
                batch.answers = dict(zip(batch.queries, search(batch.queries), strict=True))
        finally:
            batch.done.set()
        return True
