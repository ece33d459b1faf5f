"""The numbered lines of a file or of standard input, as they arrive and in flat memory."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeAlias

from ccglab_bridge import limits
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.files import HOLDS_NUL, NOT_UTF8, unreadable

NumberedLine: TypeAlias = tuple[int, str]
"""Counted from 1, and without its ending."""
Preview: TypeAlias = Callable[[list[str]], None]
"""It is shown the lines that arrive together, before the first of them is read."""

_BLOCK_BYTES = 1 << 18
_CODECS: dict[str, Callable[[IO[bytes], str], Any]] = {
    # No name and no time in the header, so that the same text gives the same bytes.
    ".gz": lambda file, mode: gzip.GzipFile("", mode, fileobj=file, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# The decoder turns each byte that is not UTF-8 into a lone surrogate.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPREADSHEET = (
    "is a spreadsheet (.xlsx, .xls, .ods) or another packed file, not text; "
    "save the sheet as CSV UTF-8, or unpack the file"
)


def plain_suffix(path: Path) -> str:
    """`.vec` for `words.vec.gz`."""
    return (Path(path.stem) if path.suffix.lower() in _CODECS else path).suffix.lower()


@contextmanager
def through_codec(path: Path, mode: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """`path`, compressed if its suffix says so, and the stored file beneath."""
    codec = _CODECS.get(path.suffix.lower())
    with path.open(mode) as stored, codec(stored, mode) if codec else stored as file:
        yield file, stored


@contextmanager
def open_input(path: str | Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """`through_codec` for reading, where a file that is absent, damaged or cut short is an `InputError`."""
    try:
        with through_codec(Path(path), "rb") as files:
            yield files
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise unreadable(path, error) from None


def file_lines(path: str | Path) -> Iterator[NumberedLine]:
    """The lines of a UTF-8 file, plain or `.gz`, `.bz2` or `.xz`."""
    with open_input(path) as (file, _):
        yield from numbered_lines(file.read, path)


def numbered_lines(
    read: Callable[[int], bytes], source: str | Path, preview: Preview | None = None
) -> Iterator[NumberedLine]:
    """The lines in the bytes that `read` gives, whatever their endings. `source` names them in errors."""
    utf8 = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    decode = io.IncrementalNewlineDecoder(utf8, translate=True).decode
    number, rest = 1, ""
    blocks = iter(partial(read, _BLOCK_BYTES), b"")
    while True:
        block = next(blocks, b"")
        if number == 1 and block.startswith(_OFFICE_FILES):
            raise InputError(_SPREADSHEET, source)
        text = decode(block, not block)
        fault = None if _is_text(text) else _NOT_TEXT.search(text)
        *lines, rest = (rest + text[: fault.start() if fault else None]).split("\n")
        if preview:
            preview(lines)
        yield from enumerate(lines, number)
        number += len(lines)
        if fault:
            raise InputError(HOLDS_NUL if fault[0] == "\0" else NOT_UTF8, source, number)
        if len(rest) > limits.LINE_LETTERS:
            raise LimitError(f"a line of over {limits.LINE_LETTERS:,} letters", source, number)
        if not block:
            break
    if rest:
        yield number, rest


def _is_text(text: str) -> bool:
    """Much quicker than the search."""
    try:
        return b"\0" not in text.encode()
    except UnicodeEncodeError:
        return False
