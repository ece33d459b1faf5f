"""Word vectors, and their files: word2vec text and binary, fastText `.vec`, plain or compressed."""

import logging
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge import limits, progress
from ccglab_bridge.data.corpus.streams import byte_blocks, open_output, text_blocks
from ccglab_bridge.data.lines import plain_suffix
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.files import replacing

logger = logging.getLogger(__name__)

Matrix: TypeAlias = NDArray[np.float32]
_Row: TypeAlias = tuple[str, bytes | str, int]
"""A word, its numbers as stored, and its line."""

_FLOAT = np.dtype("<f4")
_HEADER = re.compile(rb"(\d+) (\d+) *\r?\n")
_TEXT_ROW = re.compile(rb"\s*[^\r\n]*?(?:[ \t]+[-+]?[\d.][-+\d.,eE]*)+[ \t]*(?:[\r\n]|$)")
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_OTHER_FORMATS = {
    b"\xba\x16\x4f\x2f": "is a fastText model; use the .vec file that comes with it",
    b"\x80": "is a pickle, which is unsafe to open; save it with gensim's save_word2vec_format",
}
_PROBE_BYTES = 1 << 14


class Vectors:
    """One row of `matrix` for each of `words`."""

    def __init__(self, words: Sequence[str], matrix: Matrix) -> None:
        self.words = words
        self.matrix = matrix
        self._rows = {word: row for row, word in enumerate(words)}
        self._units: dict[str, NDArray[np.float64]] = {}

    def __contains__(self, word: object) -> bool:
        return word in self._rows

    def __len__(self) -> int:
        return len(self.words)

    def _unit(self, word: str) -> NDArray[np.float64]:
        if word not in self._units:
            vector = self.matrix[self._rows[word]].astype(np.float64)
            self._units[word] = vector / (np.sqrt(vector @ vector) or 1.0)
        return self._units[word]

    def cosine(self, first: str, second: str) -> float | None:
        """`None` if either word has no vector. Six places, so that no machine's last bit breaks a tie."""
        if first not in self._rows or second not in self._rows:
            return None
        return round(float(self._unit(first) @ self._unit(second)), 6)


def _require_count(found: int, promised: int, path: Path) -> None:
    if found != promised:
        raise InputError(f"the header promises {promised:,} vectors, but the file has {found:,}", path, 1)


def _binary_rows(path: Path, header: re.Match[bytes]) -> Iterator[_Row]:
    size = int(header[2]) * _FLOAT.itemsize
    if int(header[2]) > limits.VECTOR_DIMENSIONS:
        raise LimitError(f"has vectors of over {limits.VECTOR_DIMENSIONS:,} dimensions", path, 1)
    count, rest, start = 0, b"", header.end()
    with progress.task("Reading vectors", path.stat().st_size) as advance:
        for block, stored in byte_blocks(path):
            block = rest + block
            while (space := block.find(b" ", start)) >= 0 and (end := space + 1 + size) <= len(block):
                count += 1
                try:
                    word = block[start:space].lstrip(b"\n").decode()
                except UnicodeDecodeError:
                    raise InputError("this vector's word is not UTF-8", path, count + 1) from None
                yield word, block[space + 1 : end], count + 1
                start = end
            rest, start = block[start:], 0
            if len(rest) > size + _PROBE_BYTES:
                raise InputError(
                    "no word ends here, so this is not word2vec's binary format", path, count + 2
                )
            advance(stored)
    _require_count(count, int(header[1]), path)


def _text_lines(path: Path) -> Iterator[tuple[int, str]]:
    """With single spaces. Most lines are not wanted, so none is cut into its numbers here."""
    number = 0
    with progress.task("Reading vectors", path.stat().st_size) as advance:
        for text, stored in text_blocks(path):
            # Only spaces and tabs separate: fastText's words may hold other white space.
            lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", " ").removesuffix("\n")
            for line in lines.split("\n") if text else ():
                number += 1
                if fields := line.strip(" "):
                    yield number, " ".join(filter(None, fields.split(" "))) if "  " in fields else fields
            advance(stored)


def _text_rows(path: Path) -> Iterator[_Row]:
    lines = _text_lines(path)
    if (first := next(lines, None)) is None:
        return
    promised = None
    word, _, numbers = first[1].partition(" ")
    if word.isdecimal() and numbers.isdecimal():
        promised, width = int(word), int(numbers)
    else:
        width, lines = first[1].count(" "), chain([first], lines)
        _numbers(numbers or word, path, first[0])
        logger.warning("%s:%d: no header of the form `count dimensions`; read as a vector", path, first[0])
    count = 0
    for number, line in lines:
        if (found := line.count(" ")) != width:
            raise InputError(f"expected a word and {width} numbers, found {found}", path, number)
        count += 1
        word, _, numbers = line.partition(" ")
        yield word, numbers, number
    if promised is not None:
        _require_count(count, promised, path)


def _numbers(stored: bytes | str, path: Path, line: int) -> bytes:
    if isinstance(stored, bytes):
        return stored
    try:
        with np.errstate(over="ignore"):
            return np.array(stored.split(" "), dtype=_FLOAT).tobytes()
    except ValueError as error:
        found = str(error).rpartition(": ")[2]
        raise InputError(f"expected a word, then numbers such as 0.25; found {found}", path, line) from None


def _rows(path: Path) -> Iterator[_Row]:
    start = next(byte_blocks(path), (b"", 0))[0][:_PROBE_BYTES]
    for magic, reason in _OTHER_FORMATS.items():
        if start.startswith(magic):
            raise InputError(reason, path)
    header = _HEADER.match(start)
    if header is None:
        return _text_rows(path)
    like_text = plain_suffix(path) in (".txt", ".vec") or _TEXT_ROW.match(start, header.end())
    return _text_rows(path) if like_text and not _NOT_TEXT.search(start) else _binary_rows(path, header)


class _Found(NamedTuple):
    numbers: bytes
    line: int
    respelled: bool


def read_vectors(
    path: str | Path,
    normal: Callable[[str], str] | None = None,
    wanted: Container[str] | None = None,
) -> Vectors:
    """The vectors of a file, whose format is told from its content.

    `normal` respells the words; of several that fall together, the one already so spelled wins, or
    else the first. Only words that are `wanted` take memory.
    """
    path = Path(path)
    found: dict[str, _Found] = {}
    empty = True
    for written, stored, line in _rows(path):
        empty = False
        word = written
        if normal and not (written.isalpha() and written.islower()):
            # fastText has words of, or with, other white space, which no file could hold as a plain space.
            word = respelled if (respelled := normal(written)) and " " not in respelled else written
        if wanted is not None and word not in wanted:
            continue
        if word not in found or (word == written and found[word].respelled):
            found[word] = _Found(_numbers(stored, path, line), line, word != written)
    if empty:
        raise InputError("holds no vectors", path)
    numbers = np.frombuffer(b"".join(each.numbers for each in found.values()), dtype=_FLOAT)
    words = list(found)
    matrix = numbers.reshape(len(words), -1 if words else 0)
    if not (finite := np.isfinite(matrix).all(axis=1)).all():
        word = words[int(finite.argmin())]
        raise InputError(f"the vector of {word} holds a value that is not finite", path, found[word].line)
    return Vectors(words, matrix)


def _stored_rows(vectors: Vectors, binary: bool) -> Iterable[bytes]:
    rows = zip(vectors.words, vectors.matrix.astype(_FLOAT, copy=False), strict=True)
    if binary:
        return (word.encode() + b" " + row.tobytes() + b"\n" for word, row in rows)
    # Nine digits give back the same single float.
    numbers = " %.9g" * vectors.matrix.shape[1] + "\n"
    return ((word + numbers % tuple(row.tolist())).encode() for word, row in rows)


def write_vectors(vectors: Vectors, path: str | Path) -> None:
    """In word2vec's binary format for a name that ends in `.bin`, otherwise in its text format."""
    with replacing(path) as scratch, open_output(scratch) as file:
        file.write(f"{len(vectors)} {vectors.matrix.shape[1]}\n".encode())
        file.writelines(_stored_rows(vectors, plain_suffix(Path(path)) == ".bin"))
