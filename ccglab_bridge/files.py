"""Reading and writing text so that nothing is misread and nothing is lost."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from ccglab_bridge.errors import InputError

logger = logging.getLogger(__name__)


def decode(data: bytes, source: str | Path, first_line: int = 1) -> str:
    """UTF-8 bytes as text, without a byte-order mark; anything else is an error naming the line."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + error.object.count(b"\n", 0, error.start)
        raise InputError("not UTF-8 text; save the file as UTF-8", source, line) from None


def read_text(path: str | Path) -> str:
    """A UTF-8 file's text, with every line ending as a line feed."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", path) from None
    return decode(data, path).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path, with the same suffix, that replaces `path` if the block succeeds."""
    target = Path(path).resolve()
    # /dev/stdout can resolve to a file that the shell is appending to.
    is_stream = str(Path(path).absolute().parent) in ("/dev", "/dev/fd", "/proc/self/fd")
    if is_stream or (target.exists() and not target.is_file()):
        raise InputError("is not a regular file; name a file to write", path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".partial-{os.getpid()}-{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    except OSError as error:
        if error.filename in (None, str(scratch)):
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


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
def locked(path: Path) -> Iterator[None]:
    """Hold the lock file `path`, waiting for any other process that has it. Death releases it."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("Waiting for another run to finish with %s", path.parent)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@cache
def code_checksum() -> str:
    """Changes with this package's code and shipped tables, which in a checkout change without the version."""
    sources = [*Path(__file__).parent.rglob("*.py"), *shipped("grammars").rglob("*.tsv")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()


def shipped(folder: str) -> Path:
    """`lisp` or `grammars`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
