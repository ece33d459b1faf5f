"""Reading and writing text so that nothing is misread and nothing is lost."""

import hashlib
import logging
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from ccglab_bridge.errors import InputError

logger = logging.getLogger(__name__)

NOT_UTF8 = "not UTF-8 text; save the file as UTF-8"
HOLDS_NUL = f"holds the control character NUL, so it is {NOT_UTF8}"
PARTIAL = ".partial"
_SECONDS_IN_A_DAY = 86_400


def decode(data: bytes, source: str | Path, first_line: int = 1) -> str:
    """UTF-8 bytes as text, without a byte-order mark; anything else is an error naming the line."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + error.object.count(b"\n", 0, error.start)
        raise InputError(NOT_UTF8, source, line) from None


def unreadable(path: str | Path, error: Exception) -> InputError:
    """The error to raise for `error`. The manual's examples are inside the package, if it is installed."""
    reason = f"cannot read: {getattr(error, 'strerror', None) or error}"
    example = shipped("grammars") / Path(path).name
    if isinstance(error, FileNotFoundError) and Path(path).parent == Path("grammars") and example.is_file():
        reason += f"; the manual's examples are in {example.parent}, which you can copy here"
    return InputError(reason, path)


def read_text(path: str | Path) -> str:
    """A UTF-8 file's text, with every line ending as a line feed."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None
    text = decode(data, path).replace("\r\n", "\n").replace("\r", "\n")
    if (nul := text.find("\0")) >= 0:
        raise InputError(HOLDS_NUL, path, text.count("\n", 0, nul) + 1)
    return text


def _is_abandoned(scratch: Path, process: int) -> bool:
    if os.name != "posix":
        # Windows has no harmless signal with which to ask.
        return time.time() - scratch.stat().st_mtime > _SECONDS_IN_A_DAY
    try:
        os.kill(process, 0)
    except (ProcessLookupError, OverflowError):
        return True
    return process == os.getpid()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def clear_leftovers(target: Path) -> None:
    """Remove what killed writers of `target` left. A folder caught in mid-swap is put back first."""
    name = re.escape(target.name)
    # The second shape, with no process number, is what release 0.1 left beside a model.
    scratch_name = re.compile(rf"\{PARTIAL}-(?:(\d+)-{name}|{name}-\w{{8}})")
    beside = os.listdir(target.parent) if os.access(target.parent, os.R_OK) else []  # noqa: PTH208
    for found in filter(None, map(scratch_name.fullmatch, beside)):
        leftover = target.with_name(found[0])
        with suppress(OSError):
            if not found[1] or _is_abandoned(leftover, int(found[1])):
                if (leftover / "old").is_dir() and not target.exists():
                    (leftover / "old").rename(target)
                _remove(leftover)


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    """Yield a free name, with the same suffix, for a file or folder that is removed after the block."""
    target.parent.mkdir(parents=True, exist_ok=True)
    clear_leftovers(target)
    scratch = target.with_name(f"{PARTIAL}-{os.getpid()}-{target.name}")
    try:
        yield scratch
    finally:
        _remove(scratch)


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path, with the same suffix, that replaces `path` if the block succeeds."""
    target = Path(path).resolve()
    # /dev/stdout can resolve to a file that the shell is appending to.
    is_stream = str(Path(path).absolute().parent) in ("/dev", "/dev/fd", "/proc/self/fd")
    if is_stream or (target.exists() and not target.is_file()):
        raise InputError("is not a regular file; name a file to write", path)
    with scratch_beside(target) as scratch:
        try:
            yield scratch
            scratch.replace(target)
        except OSError as error:
            if error.filename in (None, str(scratch)):
                error.filename = str(path)
            raise


def write_text(path: str | Path, text: str) -> None:
    """Write UTF-8 atomically: readers see the old file or the whole new one."""
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())


def refuse_overwrite(output: str | Path, inputs: Iterable[str | Path]) -> None:
    """Raise `InputError` if `output` is one of `inputs`, under any name."""
    target = Path(output)
    if target.exists() and any(Path(each).exists() and target.samefile(each) for each in inputs):
        raise InputError("is also an input; choose another output name", output)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ccglab-bridge"


@contextmanager
def locked(path: Path, waiting: str = "") -> Iterator[None]:
    """Hold the lock file `path`, waiting for any other process that has it. Death releases it."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("%s", waiting or f"Waiting for another run to finish with {path.parent}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@cache
def code_checksum() -> str:
    """Changes with this package's code and shipped tables, which in a checkout change without the version."""
    sources = [*Path(__file__).parent.rglob("*.py"), *shipped("grammars").rglob("*.tsv")]
    return checksum_of(sorted(sources))


def checksum_of(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()


def shipped(folder: str) -> Path:
    """`lisp` or `grammars`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
