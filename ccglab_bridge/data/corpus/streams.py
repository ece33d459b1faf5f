"""Files too large to hold in memory, plain or compressed, read a block at a time."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

from ccglab_bridge.data.lines import open_input, plain_suffix, through_codec
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.files import decode

BLOCK_BYTES = 1 << 17
"""Small enough that the arrays made from a block stay in the processor's cache."""

_Item = TypeVar("_Item")
_ARCHIVES = {".zip", ".tar", ".tgz", ".7z", ".rar", ".zst"}


def expand_folders(sources: Iterable[str | Path]) -> list[Path]:
    """The files named, and the visible files under each folder named, in order of name."""
    files: list[Path] = []
    for source in map(Path, sources):
        if not source.exists():
            raise InputError("no such file or folder", source)
        if not source.is_dir():
            files.append(source)
            continue
        inside = [
            path
            for path in sorted(source.rglob("*"))
            if path.is_file() and not any(part.startswith(".") for part in path.relative_to(source).parts)
        ]
        if not inside:
            raise InputError("holds no files", source)
        files += inside
    return files


@contextmanager
def open_output(path: Path) -> Iterator[IO[bytes]]:
    """`path` for writing, compressed if its suffix says so."""
    with through_codec(path, "wb") as (file, _):
        yield file


def byte_blocks(path: Path) -> Iterator[tuple[bytes, int]]:
    """The decompressed bytes of `path`, each block with the number of stored bytes that it took."""
    if plain_suffix(path) in _ARCHIVES:
        raise InputError("is an archive; unpack it first (.gz, .bz2 and .xz files are read directly)", path)
    with open_input(path) as (file, stored):
        done = 0
        while block := file.read(BLOCK_BYTES):
            position = stored.tell() if stored.seekable() else done + len(block)
            yield block, position - done
            done = position


def text_blocks(path: Path) -> Iterator[tuple[str, int]]:
    """As `byte_blocks`, decoded and cut after a line or, in a very long line, after a word."""
    line, rest = 1, b""
    for block, size in byte_blocks(path):
        block = rest + block
        cut = block.rfind(b"\n") + 1
        if not cut and len(block) >= BLOCK_BYTES:
            cut = block.rfind(b"\r") + 1 or block.rfind(b" ") + 1
            if not cut:
                raise LimitError(
                    f"{len(block):,} bytes without a space; this is not running text", path, line
                )
        yield decode(block[:cut], path, line), size
        line += block.count(b"\n")
        rest = block[cut:]
    yield decode(rest, path, line), 0


def read_ahead(items: Iterator[_Item]) -> Iterator[_Item]:
    """`items`, each fetched while the one before is in use: decompression releases the interpreter."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
