"""A word list on standard input."""

import logging
import sys
from collections.abc import Collection, Iterator, Sequence

from ccglab_bridge.cli.console import STDIN, input_lines
from ccglab_bridge.data.tables.word_lists import list_items

logger = logging.getLogger(__name__)


def listed_lines(fields: Sequence[str], lone_headings: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each input with its place, such as `<stdin>:3: `. Typed input has no title or header."""
    if sys.stdin.isatty():
        logger.info("Reading from the keyboard, one input per line; Ctrl-D ends.")
        lines: Iterator[tuple[int, str]] = (each for each in input_lines() if each[1].strip())
    else:
        lines = list_items(input_lines(), fields, lone_headings)
    return ((f"{STDIN}:{number}: ", line) for number, line in lines)
