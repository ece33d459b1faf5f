"""Raw text to one line of lower-case words per line, in constant memory.

A word is a run of letters. Apostrophes inside it go (`Van'da` is `vanda`) and other punctuation
separates words. Noise is dropped whole: words with a digit, overlong words, addresses and HTML tags.
"""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge import progress
from ccglab_bridge.data.corpus.streams import expand_folders, open_output, read_ahead, text_blocks
from ccglab_bridge.data.orthography import turkish_lower
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import refuse_overwrite, replacing

LONGEST_WORD = 50
"""Letters. The longest words in real Turkish text have about forty."""

Codes: TypeAlias = NDArray[np.uint32]
Places: TypeAlias = NDArray[np.intp]

# What a character becomes. A letter becomes its lower case, which is above all of these.
_UNSEEN, _COMBINING, _SILENT, _ADDRESS, _PUNCTUATION = range(5)
_NEWLINE, _SPACE, _DIGIT = map(ord, "\n 0")
_APOSTROPHES = "'’‘ʼ`´"
_TAG = re.compile(r"""</?[A-Za-z]\w*(?: +[\w:-]+=(?:"[^"<>\n]*"|'[^'<>\n]*'))* */?>""")
_ENTITY = re.compile(r"&#?\w{1,10};")


@dataclass(frozen=True, slots=True)
class Cleaned:
    """What `clean` wrote, and how many runs of letters and digits it dropped as noise."""

    lines: int = 0
    tokens: int = 0
    dropped: int = 0

    def __add__(self, other: "Cleaned") -> "Cleaned":
        return Cleaned(self.lines + other.lines, self.tokens + other.tokens, self.dropped + other.dropped)


def _without_markup(text: str) -> str:
    text = _TAG.sub(" ", text) if "<" in text else text
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def _code_points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)


def _covering(starts: Places, ends: Places, size: int) -> NDArray[np.bool_]:
    """A mask of ordered, disjoint ranges."""
    edges = np.concatenate(([0], np.column_stack((starts, ends)).ravel(), [size]))
    return np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))


class Cleaner:
    """Cleans blocks of text as arrays: a loop over the words would be ten times slower."""

    def __init__(self, turkish: bool = True) -> None:
        self._lower = turkish_lower if turkish else str.lower
        self._table = np.zeros(0x110000, dtype=np.uint32)

    def _classify(self, character: str) -> int:
        kind = unicodedata.category(character)
        if character in _APOSTROPHES or kind == "Cf":
            return _SILENT
        if kind[0] == "M":
            return _COMBINING
        if kind[0] == "L":
            return ord(self._lower(character)[0])
        if kind[0] == "N" or character == "\ufffd":
            return _DIGIT
        if character.isspace():
            return _NEWLINE if character in "\r\n" else _SPACE
        return _ADDRESS if character == "@" else _PUNCTUATION

    def _lookup(self, text: str) -> Codes:
        points = _code_points(text)
        codes = self._table.take(points, mode="wrap")
        if codes.min() == _UNSEEN:
            for point in np.unique(points[codes == _UNSEEN]).tolist():
                self._table[point] = self._classify(chr(point))
            codes = self._table.take(points)
        return codes

    def _codes(self, text: str) -> Codes:
        codes = self._lookup(text)
        if codes.min() == _COMBINING:
            # A dot above `i` is what a careless lower-casing leaves of `İ`.
            text = unicodedata.normalize("NFC", text).replace("i\u0307", "i")
            codes = self._lookup(text)
            codes = np.where(codes == _COMBINING, _code_points(text), codes)
        spoken: Codes = codes[codes != _SILENT]
        return spoken

    def clean(self, text: str) -> tuple[str, Cleaned]:
        """The cleaned lines of `text`, without empty ones."""
        codes = self._codes("\n" + _without_markup(text).replace("://", "@").replace("www.", "@") + "\n")
        in_word = codes >= _DIGIT
        edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        noise = self._noise(codes, starts, ends)
        keep = in_word & ~_covering(starts[noise], ends[noise], len(codes))
        ends = ends[~noise]
        words_before = np.searchsorted(ends, np.flatnonzero(codes == _NEWLINE), side="right")
        line_ends = ends[words_before[np.diff(words_before, prepend=0) > 0] - 1]
        keep[ends] = True
        codes[ends] = _SPACE
        codes[line_ends] = _NEWLINE
        counts = Cleaned(len(line_ends), len(ends), int(np.count_nonzero(noise)))
        return str(codes.compress(keep).data, "utf-32-le"), counts

    @staticmethod
    def _noise(codes: Codes, starts: Places, ends: Places) -> NDArray[np.bool_]:
        noise = ends - starts > LONGEST_WORD
        noise[np.searchsorted(ends, np.flatnonzero(codes == _DIGIT))] = True
        if len(marks := np.flatnonzero(codes == _ADDRESS)):
            blanks = np.flatnonzero((codes == _SPACE) | (codes == _NEWLINE))
            after = np.unique(np.searchsorted(blanks, marks))
            first, last = np.searchsorted(starts, blanks[after - 1]), np.searchsorted(starts, blanks[after])
            noise |= _covering(first, last, len(noise))
        return noise


def cleaned_blocks(files: Sequence[Path], turkish: bool, description: str) -> Iterator[tuple[str, Cleaned]]:
    """The cleaned text of `files`, some whole lines at a time."""
    cleaner = Cleaner(turkish)
    with progress.task(description, sum(path.stat().st_size for path in files)) as advance:
        for text, size in read_ahead(block for path in files for block in text_blocks(path)):
            yield cleaner.clean(text)
            advance(size)


def clean(sources: Iterable[str | Path], output: str | Path, turkish: bool = True) -> Cleaned:
    """Clean plain, gzip, bzip2 or xz files, or folders of them, into the one file `output`.

    With `turkish`, `I` lowers to `ı`.
    """
    files = expand_folders(sources)
    refuse_overwrite(output, files)
    total = Cleaned()
    with replacing(output) as scratch, open_output(scratch) as file:
        for text, counts in cleaned_blocks(files, turkish, "Cleaning"):
            file.write(text.encode())
            total += counts
        if not total.tokens:
            raise InputError("holds no words", ", ".join(map(str, files)))
    return total
