"""All of a file's syntax errors, reported at once."""

import re
from collections.abc import Sequence
from pathlib import Path

from ccglab_bridge.errors import InputError

_MOST_SHOWN = 100
_CONTEXT = 60
_HINTS = {
    r"\x1b": "the file holds terminal colour codes",
    r"^\s*(#|//)": "a comment starts with `%`",
    "λ": "a lambda is written `\\`",
    "[“”„]": 'quotes must be straight: `"`',
    "→|[–—]>": "an arrow is written `-->`",
    "[：；（）＝／＼]": "marks must not be full-width",
}
"""For a faulty line that came from a paper, a word processor or another notation."""


class SyntaxErrors(InputError):
    """`errors` has one `InputError` for each fault; `path`, `line` and `column` are the first one's."""

    def __init__(self, text: str, path: str | Path, faults: Sequence[tuple[int, str]]) -> None:
        """`faults` are offsets into `text`, ascending, each with its reason."""
        self.errors: list[InputError] = []
        self._excerpts: list[str] = []
        line, previous = 1, 0
        for offset, reason in faults:
            line, previous = line + text.count("\n", previous, offset), offset
            start = text.rfind("\n", 0, offset) + 1
            before = text[max(start, offset - _CONTEXT) : offset]
            shown = before + text[offset : offset + _CONTEXT].partition("\n")[0]
            hints = [hint for pattern, hint in _HINTS.items() if re.search(pattern, shown.partition("%")[0])]
            self.errors.append(InputError("; ".join([reason, *hints]), path, line, offset - start + 1))
            printable = "".join(letter if letter.isprintable() else " " for letter in shown)
            self._excerpts.append(f"    {printable}\n    {' ' * len(before)}^")
        first = self.errors[0]
        super().__init__(first.reason, path, first.line, first.column)

    def __str__(self) -> str:
        lines = [
            f"{error}\n{excerpt}" if number < _MOST_SHOWN else str(error)
            for number, (error, excerpt) in enumerate(zip(self.errors, self._excerpts, strict=True))
        ]
        return "\n".join([f"{len(lines)} errors in {self.path}", *lines] if len(lines) > 1 else lines)
