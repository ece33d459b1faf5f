"""The errors that users see. The command line prints them without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class BridgeError(Exception):
    """The root of every error that this package raises on purpose."""


class InputError(BridgeError):
    """Bad input, with its place when that is known.

    Args:
        reason: What is wrong, and what to do about it.
        path: The file.
        line: Counted from 1.
        column: Counted from 1.
    """

    def __init__(
        self,
        reason: str,
        path: str | PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        place = ":".join(str(part) for part in (path, line, column) if part is not None)
        super().__init__(f"{place}: {reason}" if place else reason)
        self.reason = reason
        self.path = path
        self.line = line
        self.column = column


class LimitError(InputError):
    """The input is past a stated limit. A batch reports it and goes on."""


class EngineError(BridgeError):
    """An engine is missing, or failed."""


class ScoreOverflowError(EngineError):
    """CCGlab's single-float arithmetic overflowed; both engines raise this at the same point."""


@contextmanager
def in_file(path: str | PathLike[str] | None) -> Iterator[None]:
    """Give `path` to any `InputError` that names no file."""
    try:
        yield
    except InputError as error:
        if error.path:
            raise
        raise type(error)(error.reason, path, error.line, error.column) from None
