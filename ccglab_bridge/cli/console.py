"""Standard input, and progress and warnings on standard error."""

import json
import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, TextIOWrapper
from pathlib import Path
from typing import cast

import click

from ccglab_bridge import progress
from ccglab_bridge.data.lines import NumberedLine, Preview, numbered_lines
from ccglab_bridge.errors import InputError

STDIN = "<stdin>"
_SECONDS_BETWEEN_LINES = 15
json_line = json.JSONEncoder(ensure_ascii=False).encode


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        click.echo(prefix + record.getMessage(), file=sys.stderr)


@contextmanager
def _bar(description: str, total: int | None) -> Iterator[progress.Advance]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(escape(description), total=total)
        yield lambda amount: bars.advance(task, amount)


@contextmanager
def _occasional_lines(description: str, total: int | None) -> Iterator[progress.Advance]:
    done, shown_at = 0, time.monotonic()

    def advance(amount: int) -> None:
        nonlocal done, shown_at
        done += amount
        if time.monotonic() - shown_at > _SECONDS_BETWEEN_LINES:
            shown_at = time.monotonic()
            click.echo(f"{description}: {f'{done / total:.0%}' if total else f'{done:,}'}", err=True)

    yield advance


def prepare_streams() -> None:
    """Write UTF-8 whatever the locale. Python gives `None` for a stream that the shell closed."""
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    if sys.stdout is None:
        sys.exit("Error: standard output is closed; to discard it, redirect it with > /dev/null")
    for stream in (sys.stdout, sys.stderr):
        cast(TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    cast(TextIOWrapper, sys.stdout).reconfigure(write_through=False)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        # Python would try again on its way out, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        error.filename = "standard output"
        raise


@contextmanager
def reporting() -> Iterator[None]:
    """Show the library's log and progress while a command runs."""
    logger, handler = logging.getLogger("ccglab_bridge"), _Handler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    previous = progress.display.set(_bar if sys.stderr.isatty() else _occasional_lines)
    try:
        yield
    finally:
        progress.display.reset(previous)
        logger.removeHandler(handler)
        _flush()


def input_lines(preview: Preview | None = None) -> Iterator[NumberedLine]:
    """The lines of standard input, as they arrive. What was echoed goes out before each wait for more."""
    if sys.stdin is None:
        raise InputError("standard input is closed; pipe the input in, or give it as arguments")

    def read(size: int) -> bytes:
        _flush()
        return cast(BufferedIOBase, sys.stdin.buffer).read1(size)

    return numbered_lines(read, STDIN, preview)


def echo_line(text: str) -> None:
    """Print without `click.echo`'s flush, which costs more than analysing a word."""
    sys.stdout.write(text + "\n")


def echo_json(value: object) -> None:
    echo_line(json_line(value))
