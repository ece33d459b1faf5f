"""SBCL processes: their arguments, replies, failures, time-outs and clean-up."""

import logging
import os
import selectors
import subprocess
import tempfile
import time
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ccglab_bridge.errors import EngineError, InputError
from ccglab_bridge.files import shipped

logger = logging.getLogger(__name__)

HEAP_VARIABLE = "CCGLAB_BRIDGE_HEAP_MB"
PROCESSES_VARIABLE = "CCGLAB_BRIDGE_PROCESSES"
TIMEOUT_VARIABLE = "CCGLAB_BRIDGE_TIMEOUT"
MORE_HEAP = f"set {HEAP_VARIABLE} higher, or use --engine python"


def _setting(variable: str) -> int | None:
    text = os.environ.get(variable, "").strip()
    if text and not (text.isdecimal() and int(text) > 0):
        raise InputError(f"{variable} must be a positive whole number, not {text!r}")
    return int(text) if text else None


@dataclass(frozen=True, slots=True)
class Resources:
    """What SBCL may use. Each default can be changed by an environment variable."""

    heap_mb: int = field(default_factory=lambda: _setting(HEAP_VARIABLE) or 3800)
    """For each process."""
    processes: int | None = field(default_factory=lambda: _setting(PROCESSES_VARIABLE))
    """None: one for each core, while their heaps fit in memory."""
    timeout: float | None = field(default_factory=lambda: _setting(TIMEOUT_VARIABLE))
    """Seconds for one request. None: an hour for a shard, and no limit for plain CCGlab."""

    @property
    def most_processes(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        memory_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
        return self.processes or max(1, min(cores, memory_mb // self.heap_mb))


@dataclass(frozen=True, slots=True)
class Request:
    line: str
    about: str
    """What it is for, in words that an error can show."""
    size: int = 1
    """A rough measure of the work."""


class Process:
    """One SBCL running the driver with `arguments`. Leaving the `with` block kills it."""

    def __init__(self, sbcl: Path, arguments: Sequence[str | Path], heap_mb: int) -> None:
        self._heap_mb = heap_mb
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        runtime = ["--dynamic-space-size", str(heap_mb), "--control-stack-size", "32", "--disable-ldb"]
        script = ["--script", str(shipped("lisp") / "main.lisp"), str(os.getpid()), *map(str, arguments)]
        # Its own session keeps Ctrl-C from it, which could leave it hanging; we kill it instead.
        self._child = subprocess.Popen(
            [sbcl, *runtime, *script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,
        )
        assert self._child.stdin and self._child.stdout
        self._input, self.output = self._child.stdin, self._child.stdout
        self._received = bytearray()

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self._child.kill()
        self._child.wait()
        with suppress(BrokenPipeError):
            self._input.close()
        self.output.close()
        self._log.close()

    def send(self, request: Request) -> None:
        logger.debug("SBCL %d: %s", self._child.pid, request.about)
        # If it has died, `receive` says why.
        with suppress(BrokenPipeError):
            self._input.write(request.line.encode() + b"\n")
            self._input.flush()

    def receive(self, about: str) -> str | None:
        """Read what is ready; the reply, once it is whole. Raises `EngineError` if SBCL has died."""
        chunk = os.read(self.output.fileno(), 1 << 20)
        self._received += chunk
        if not chunk:
            raise self._failure(about)
        # Anything else is the runtime's last words.
        if not (chunk.endswith(b"\n") and self._received.startswith(b"(:")):
            return None
        reply, self._received = self._received.decode(errors="replace"), bytearray()
        return reply

    def _failure(self, about: str) -> EngineError:
        status = self._child.wait()
        self._log.seek(0)
        said = self._log.read().decode(errors="replace")
        if "Heap exhausted" in said:
            return heap_error(about, self._heap_mb)
        how = f"was killed by signal {-status}" if status < 0 else f"stopped with exit code {status}"
        words = " ".join(said.partition("Backtrace for")[0].split())[-600:]
        return EngineError(f"SBCL {how} while {about}" + (f": {words}" if words else ""))


def sbcl_version(sbcl: Path) -> str:
    """`2.2.9`, as that SBCL gives it. Raises `EngineError` if it does not run."""
    try:
        said = subprocess.run([sbcl, "--version"], capture_output=True, check=True, timeout=30).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise EngineError(f"{sbcl} does not run: {error}") from None
    return said.decode(errors="replace").removeprefix("SBCL").strip()


def heap_error(about: str, heap_mb: int) -> EngineError:
    return EngineError(f"SBCL ran out of its {heap_mb:,} MB heap while {about}; {MORE_HEAP}")


def replies(
    sbcl: Path, arguments: Sequence[str | Path], requests: Sequence[Request], resources: Resources
) -> Generator[tuple[int, str], None, None]:
    """The number and reply of each request, as they finish. Closing the generator stops every process.

    Raises `EngineError` if a process dies or a request outlasts the time-out.
    """
    waiting = deque(range(len(requests)))
    busy: dict[Process, tuple[int, float]] = {}

    def assign(process: Process) -> None:
        busy[process] = waiting.popleft(), time.monotonic()
        process.send(requests[busy[process][0]])

    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        count = min(resources.most_processes, len(requests))
        processes = [stack.enter_context(Process(sbcl, arguments, resources.heap_mb)) for _ in range(count)]
        for process in processes:
            selector.register(process.output, selectors.EVENT_READ, process)
            assign(process)
        while busy:
            oldest, since = min(busy.values(), key=lambda job: job[1])
            left = None if resources.timeout is None else since + resources.timeout - time.monotonic()
            if left is not None and left <= 0:
                raise EngineError(
                    f"CCGlab took more than {resources.timeout:g} s {requests[oldest].about}; "
                    f"set {TIMEOUT_VARIABLE} higher, or use --engine python"
                )
            for key, _ in selector.select(left):
                process = key.data
                number = busy[process][0]
                if (reply := process.receive(requests[number].about)) is None:
                    continue
                del busy[process]
                if waiting:
                    assign(process)
                else:
                    selector.unregister(process.output)
                yield number, reply
