"""Reading a text file of statements that end in `;`, and placing every fault in it."""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from ccglab_bridge.formats.notation import END, Reader, UnexpectedToken
from ccglab_bridge.formats.syntax_errors import SyntaxErrors
from ccglab_bridge.formats.tokens import BARRED, STRING, TOKEN

logger = logging.getLogger(__name__)
T = TypeVar("T")

STATEMENT = re.compile(
    rf"""(?P<above>(?:\s++|%.*+)*+)
        (?P<body>(?:[^;%"|]++|%.*+|{STRING}|{BARRED}|["|])*+)
        (?P<end>;?)(?:[^\S\n]*+%(?P<beside>.*+))?""",
    re.VERBOSE,
)


class Statement(NamedTuple):
    number: int
    line: int
    above: str
    """The comments and white space before it."""
    beside: str
    """The comments inside it and on the line of its `;`."""
    text: str


def read_statements(
    text: str, path: str | Path, read: Callable[[Reader, Statement], T], mark: str
) -> tuple[list[T], int]:
    """Everything that ends in `;`, and where the last ends. By `mark` a run-on statement shows."""
    reader, values, faults = Reader(), list[T](), list[tuple[int, str]]()
    line, counted, read_to = 1, 0, 0
    for found in STATEMENT.finditer(text):
        above, body, end, beside = found.groups("")
        if not body and not end:
            break
        start = found.start("body")
        line, counted = line + text.count("\n", counted, start), start
        tokens = TOKEN.findall(body)
        if "%" in body:
            beside = " ".join([*(token[1:].strip() for token in tokens if token[0] == "%"), beside.strip()])
        if "%" in body or " =" in body or "\t=" in body:
            tokens = [":=" if token[0] == ":" and token[1:] else token for token in tokens if token[0] != "%"]
        if tokens[:1] == ["$"] and ":=" not in tokens[2:3]:
            if tokens[1:] or end:
                logger.warning("%s:%d: a lone $ ends the file; what follows it is not read", path, line)
            break
        reader.start([*tokens, end or END])
        read_to = found.end()
        try:
            value = read(reader, Statement(len(values) + 1, line, above, beside, body))
            reader.expect(";")
            values.append(value)
        except UnexpectedToken as error:
            faults += _faults(
                text, found, reader, error, mark, lambda: read(reader, Statement(0, 0, "", "", ""))
            )
    if faults:
        raise SyntaxErrors(text, path, faults)
    return values, read_to


def _faults(
    text: str,
    statement: re.Match[str],
    reader: Reader,
    error: UnexpectedToken,
    mark: str,
    read: Callable[[], object],
) -> list[tuple[int, str]]:
    """Place `error`, and go on to any statements that a missing `;` ran into this one."""
    spans = [
        token.span()
        for token in TOKEN.finditer(text, *statement.span("body"))
        if not token[0].startswith("%")
    ]
    last = statement.end("body") if statement["end"] else spans[-1][1]
    offsets = [start for start, _ in spans] + [last, last]
    tokens, faults, begin = reader.tokens, list[tuple[int, str]](), 0
    while True:
        try:
            following = tokens.index(mark, max(error.index, begin + 3))
        except ValueError:
            return [*faults, (offsets[error.index], error.reason)]
        # The next statement starts its line, or else (in a grammar) two names before its mark.
        line_start = text.rfind("\n", 0, offsets[following])
        resume = following - 2
        while resume > begin and offsets[resume - 1] > line_start > offsets[begin]:
            resume -= 1
        resume += offsets[resume] < line_start and mark == ":"
        if resume <= begin or (offsets[begin] > line_start and (mark == ":" or error.index < following)):
            return [*faults, (offsets[error.index], error.reason)]
        missing = error.index >= resume
        faults.append(
            (spans[resume - 1][1], "expected `;`") if missing else (offsets[error.index], error.reason)
        )
        reader.start(tokens, begin := resume)
        try:
            read()
            reader.expect(";")
            return faults
        except UnexpectedToken as next_error:
            error = next_error
