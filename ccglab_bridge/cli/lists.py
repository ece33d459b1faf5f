"""A word list on standard input, in which one bad line does not stop the rest."""

import logging
import sys
from collections.abc import Iterator

from ccglab_bridge.cli.console import STDIN, input_lines
from ccglab_bridge.data.queries import is_list_header, list_cells

logger = logging.getLogger(__name__)


def listed_lines(expected: str) -> Iterator[tuple[str, str]]:
    """Each line with its place, such as `<stdin>:3: `, without blank rows or a header."""
    if sys.stdin.isatty():
        logger.info("Type %s on each line; Ctrl-D ends.", expected)
    for number, line in input_lines():
        if is_list_header(line):
            logger.info("%s:%d: read as a header", STDIN, number)
        elif list_cells(line):
            yield f"{STDIN}:{number}: ", line
