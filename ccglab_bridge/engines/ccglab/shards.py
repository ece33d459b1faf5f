"""Running requests on all cores, and keeping each reply so that a stopped run resumes."""

import hashlib
import logging
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ccglab_bridge import progress
from ccglab_bridge.engines.ccglab.decoding import read_reply
from ccglab_bridge.engines.ccglab.install import Install
from ccglab_bridge.engines.ccglab.sbcl import MORE_HEAP, Request, Resources, heap_error, replies
from ccglab_bridge.engines.protocol import AFTER_OVERFLOW
from ccglab_bridge.errors import BridgeError, EngineError, LimitError, ScoreOverflowError
from ccglab_bridge.files import shipped, write_text

logger = logging.getLogger(__name__)

_SECONDS_FOR_A_SHARD = 3600


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:32]


class Runner:
    """Answers requests with one CCGlab: in shards that are kept in `cache`, or plainly if that is None."""

    def __init__(self, sbcl: Path, install: Install, resources: Resources, cache: Path | None) -> None:
        self._sbcl, self._install, self._resources, self._cache = sbcl, install, resources, cache

    @property
    def _mode(self) -> str:
        return "plain" if self._cache is None else "shards"

    @cached_property
    def _folder(self) -> Path:
        """Named by all that a reply depends on, apart from its request."""
        assert self._cache is not None
        sources = [self._sbcl, self._install.source, *sorted(shipped("lisp").glob("*.lisp"))]
        folder = self._cache / f"{self._install.version}-{_digest(path.read_bytes() for path in sources)}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
        logger.warning("cannot write in %s, so CCGlab's work is not kept for later runs", self._cache)
        scratch = tempfile.mkdtemp()
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        return Path(scratch)

    def _shard(self, request: Request) -> Path:
        return self._folder / "shards" / f"{_digest([request.line.encode()])}.sexp"

    def _kept(self, request: Request) -> Any:
        """The value of an earlier run; None if there is none, or its file is damaged."""
        try:
            check, _, reply = self._shard(request).read_bytes().partition(b" ")
        except FileNotFoundError:
            return None
        return read_reply(reply.decode())[1] if check == _digest([reply]).encode() else None

    def _value(self, request: Request, reply: str) -> Any:
        status, *parts = read_reply(reply)
        if str(status) == ":done":
            if self._cache is not None:
                write_text(self._shard(request), f"{_digest([reply.encode()])} {reply}")
            return parts[0]
        kind, message = str(parts[0]), parts[1]
        if kind == ":heap":
            raise heap_error(request.about, self._resources.heap_mb)
        if kind == ":overflow":
            raise ScoreOverflowError(
                f"CCGlab's single floats overflowed while {request.about}: a score may not pass 88.72. "
                + AFTER_OVERFLOW
            )
        if kind == ":error":
            return EngineError(f"CCGlab failed: {' '.join(message.split())}")
        return LimitError(f"{message}; {MORE_HEAP}" if kind == ":size" else message)

    def run(self, title: str, requests: Sequence[Request], keep_going: bool = False) -> list[Any]:
        """The value of each request. With `keep_going`, that of one that fails by itself is its error."""
        values = [None if self._cache is None else self._kept(request) for request in requests]
        # Largest first, so that no core is left with a long job at the end.
        missing = [number for number, value in enumerate(values) if value is None]
        missing.sort(key=lambda number: -requests[number].size)
        if not missing:
            return values
        arguments: list[str | Path] = [self._mode, self._install.source]
        resources = self._resources
        if self._cache is not None:
            resources = replace(resources, timeout=resources.timeout or _SECONDS_FOR_A_SHARD)
        if len(missing) < len(requests):
            logger.info(
                "%s: %d of %d shards are already done", title, len(requests) - len(missing), len(requests)
            )
        todo = [requests[number] for number in missing]
        try:
            with (
                progress.task(title, sum(request.size for request in todo)) as advance,
                closing(replies(self._sbcl, arguments, todo, resources)) as answers,
            ):
                for number, reply in answers:
                    value = values[missing[number]] = self._value(todo[number], reply)
                    if isinstance(value, BridgeError) and not keep_going:
                        raise type(value)(f"stopped {todo[number].about}: {value}")
                    advance(todo[number].size)
        except KeyboardInterrupt:
            kept = "" if self._cache is None else "; finished shards are kept, and the same command resumes"
            logger.info("Stopped CCGlab%s", kept)
            raise
        return values
