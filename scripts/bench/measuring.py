"""Timing one process, with its peak memory, and the rows of the table."""

import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

import psutil

Argument = str | int | Path

_REPEAT_BELOW_SECONDS = 4
_REPEATS = 3


class SkippedError(Exception):
    """A benchmark lacks its data, CCGlab or a peer."""


class FailedError(Exception):
    """A timed process failed, or two that should agree do not."""


@dataclass(frozen=True, slots=True)
class Measure:
    seconds: float
    """The whole process, by the wall clock."""
    cpu_seconds: float
    """Of the process and its children. Other work on the machine changes this far less."""
    megabytes: float
    """Peak resident memory of the process and its children together."""
    output: str

    @property
    def inner_seconds(self) -> float:
        """The timed call alone, which such a process prints last."""
        return float(self.output.split()[-1])

    @property
    def answer(self) -> str:
        """What it prints before that, for checking that a peer did the same job."""
        return self.output.split()[-2]


@dataclass(frozen=True, slots=True)
class Row:
    work: str
    input: str
    command: Measure | None = None
    api: Measure | None = None
    peer_name: str = ""
    peer: Measure | None = None
    note: str = ""


def beside(row: Row, peer_name: str, run_peer: Callable[[], Measure]) -> Row:
    """`row` with its peer's measure, or with the reason why that peer cannot run."""
    try:
        return replace(row, peer_name=peer_name, peer=run_peer())
    except SkippedError as reason:
        return replace(row, note="; ".join(filter(None, [row.note, f"{peer_name} skipped: {reason}"])))


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _watch_memory(pid: int, finished: threading.Event, peak: list[int]) -> None:
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        family, listed_at = [root], time.monotonic()
        while not finished.wait(0.01):
            # Listing children costs more than asking their size.
            if time.monotonic() - listed_at > 0.2:
                family, listed_at = [root, *root.children(recursive=True)], time.monotonic()
            total = 0
            for process in family:
                with suppress(psutil.Error):
                    total += process.memory_info().rss
            peak[0] = max(peak[0], total)


def _once(command: Sequence[Argument], stdin: Path | None, variables: Mapping[str, str]) -> Measure:
    finished, peak = threading.Event(), [0]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | dict(variables)
    with Path(stdin or os.devnull).open("rb") as source, tempfile.TemporaryFile() as output:
        start, cpu_start = time.perf_counter(), _children_cpu_seconds()
        with subprocess.Popen(
            list(map(str, command)), stdin=source, stdout=output, stderr=subprocess.PIPE, env=environment
        ) as process:
            watcher = threading.Thread(target=_watch_memory, args=(process.pid, finished, peak), daemon=True)
            watcher.start()
            errors = process.communicate()[1].decode(errors="replace")
            seconds, cpu_seconds = time.perf_counter() - start, _children_cpu_seconds() - cpu_start
        finished.set()
        watcher.join()
        if process.returncode:
            raise FailedError(f"`{' '.join(map(str, command))[:200]}` failed: {errors.strip()[-400:]}")
        output.seek(max(0, output.tell() - 1000))
        return Measure(seconds, cpu_seconds, peak[0] / 1e6, output.read().decode(errors="replace"))


def measure(
    command: Sequence[Argument],
    stdin: Path | None = None,
    variables: Mapping[str, str] | None = None,
    before: Callable[[], object] = lambda: None,
) -> Measure:
    """Run `command`, calling `before` ahead of each run. A short one gives the best of a few."""
    runs: list[Measure] = []
    while len(runs) < _REPEATS and all(run.seconds < _REPEAT_BELOW_SECONDS for run in runs):
        before()
        runs.append(_once(command, stdin, variables or {}))
    return min(runs, key=lambda run: run.seconds)


def bridge(*arguments: Argument) -> list[Argument]:
    return [Path(sys.executable).with_name("ccglab-bridge"), *arguments]


def call(name: str, *arguments: Argument) -> list[Argument]:
    """The command that times one function of `calls`."""
    return [sys.executable, "-m", "scripts.bench.timed", "calls", name, *arguments]


def peer_call(name: str, *arguments: Argument, needs: str = "") -> Measure:
    """Time one function of `peers`, which `needs` that package."""
    if needs and not find_spec(needs):
        raise SkippedError(f"needs {needs}: pip install '.[bench]'")
    return measure([sys.executable, "-m", "scripts.bench.timed", "peers", name, *arguments])
