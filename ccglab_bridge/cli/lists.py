"""A word list on standard input."""

import logging
import sys
from collections.abc import Collection, Iterator, Sequence

from ccglab_bridge.cli.console import STDIN, input_lines
from ccglab_bridge.data.lines import Preview
from ccglab_bridge.data.tables.word_lists import list_items
from ccglab_bridge.errors import in_file

logger = logging.getLogger(__name__)


def listed_lines(
    fields: Sequence[str],
    lone_headings: Collection[str] = (),
    columns: str | None = None,
    preview: Preview | None = None,
) -> Iterator[tuple[str, str]]:
    """Each input with its place, such as `<stdin>:3: `. Typed input has no title or header."""
    lines = input_lines(preview)
    if sys.stdin.isatty() and not columns:
        logger.info("Reading from the keyboard, one input per line; Ctrl-D ends.")
        lines = ((number, text) for number, text in lines if text.strip())
    else:
        lines = list_items(lines, fields, lone_headings, columns)
    with in_file(STDIN):
        for number, text in lines:
            yield f"{STDIN}:{number}: ", text
