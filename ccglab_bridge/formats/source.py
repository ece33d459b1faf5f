"""CCGlab's text files: `.ccg` grammars and `.supervision`."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

from ccglab_bridge.ccg.grammar import Entry, Grammar, Item, Pair, Scoring, UnaryRule
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.header import HEADER, header_text, read_header
from ccglab_bridge.formats.notation import END, Reader, UnexpectedToken, category_text, lf_text
from ccglab_bridge.formats.syntax_errors import SyntaxErrors
from ccglab_bridge.formats.tokens import BARRED, STRING, TOKEN, is_name, name_token, read_weight

logger = logging.getLogger(__name__)
T = TypeVar("T")

_STATEMENT = re.compile(
    rf"""(?P<above>(?:\s++|%.*+)*+)
        (?P<body>(?:[^;%"|]++|%.*+|{STRING}|{BARRED}|["|])*+)
        (?P<end>;?)(?:[^\S\n]*+%(?P<beside>.*+))?""",
    re.VERBOSE,
)
_WEIGHT = re.compile(r"\s*weight\s*=\s*([-+]?[\d.]\S*)(?:\s+key\s*=\s*(\d{1,18})\b)?", re.IGNORECASE)


class _Statement(NamedTuple):
    number: int
    line: int
    above: str
    beside: str


def _read_statements(
    text: str, path: str | Path, read: Callable[[Reader, _Statement], T], mark: str
) -> list[T]:
    """Read everything that ends in `;`. `mark` is the token by which a run-on statement shows."""
    reader, values, faults = Reader(), list[T](), list[tuple[int, str]]()
    line, counted = 1, 0
    for found in _STATEMENT.finditer(text):
        above, body, end, beside = found.groups("")
        if not body and not end:
            break
        start = found.start("body")
        line, counted = line + text.count("\n", counted, start), start
        tokens = TOKEN.findall(body)
        if "%" in body or " =" in body or "\t=" in body:
            tokens = [":=" if token[0] == ":" and token[1:] else token for token in tokens if token[0] != "%"]
        if tokens[:1] == ["$"] and ":=" not in tokens[2:3]:
            if tokens[1:] or end:
                logger.warning("%s:%d: a lone $ ends the file; what follows it is not read", path, line)
            break
        reader.start([*tokens, end or END])
        try:
            value = read(reader, _Statement(len(values) + 1, line, above, beside))
            reader.expect(";")
            values.append(value)
        except UnexpectedToken as error:
            faults += _faults(
                text, found, reader, error, mark, lambda: read(reader, _Statement(0, 0, "", ""))
            )
    if faults:
        raise SyntaxErrors(text, path, faults)
    return values


def _faults(
    text: str,
    statement: re.Match[str],
    reader: Reader,
    error: UnexpectedToken,
    mark: str,
    read: Callable[[], object],
) -> list[tuple[int, str]]:
    """Place `error`, and go on to any statements that a missing `;` ran into this one."""
    spans = [token.span() for token in TOKEN.finditer(text, *statement.span("body")) if token[0][0] != "%"]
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


def _comment_text(comment: str) -> str:
    lines = (line.strip() for line in HEADER.sub("", comment).split("\n"))
    return "\n".join(line[1:].removeprefix(" ") for line in lines if line)


def _comment_lines(text: str) -> list[str]:
    return [f"% {line}".rstrip() for line in text.splitlines()]


def _read_item(reader: Reader, statement: _Statement) -> Item:
    heading = _comment_text(statement.above) if "%" in statement.above else ""
    if reader.accept("("):
        name = reader.name("the rule's name")
        reader.expect(")")
        source, source_lf = reader.category_and_lf()
        reader.expect("-->")
        category, lf = reader.category_and_lf()
        key, weight = _key_and_weight(reader, statement)
        return UnaryRule(key, name, source, category, lf, weight, heading, source_lf)
    form = reader.name("a word, or `(` and a rule's name")
    tag = reader.name("a part of speech")
    reader.expect(":=")
    category, lf = reader.category_and_lf()
    key, weight = _key_and_weight(reader, statement)
    return Entry(key, form, tag, category, lf, weight, heading)


def _key_and_weight(reader: Reader, statement: _Statement) -> tuple[int, float]:
    if not (found := _WEIGHT.match(statement.beside)):
        return statement.number, 1.0
    if (weight := read_weight(found[1])) is None:
        raise UnexpectedToken(
            reader.index, f"expected a weight such as 1.5 in the comment, found `{found[1]}`"
        )
    return int(found[2] or statement.number), weight


def grammar_from_source(text: str, path: str | Path = "<grammar>") -> Grammar:
    """Read `.ccg` text. Raises `SyntaxErrors` with every fault in it."""
    text = unicodedata.normalize("NFC", text)
    items = _read_statements(text, path, _read_item, ":=")
    if not items:
        raise InputError("no entries; one looks like `ev n := N : !ev;`", path)
    # Entries added by hand can land on a key that a comment gives to another.
    seen: set[int] = set()
    spare = count(max(item.key for item in items) + 1)
    for index, item in enumerate(items):
        if item.key in seen:
            items[index] = replace(item, key=next(spare))
        seen.add(item.key)
    opening = _STATEMENT.match(text)
    comment, gap, heading = (
        re.sub(r"\n\s*\n", "\n\n", opening["above"] if opening else "").lstrip().partition("\n\n")
    )
    if gap:
        items[0] = replace(items[0], heading=_comment_text(heading))
    return Grammar(tuple(items), read_header(text, path), _comment_text(comment) if gap else "")


def item_text(item: Item) -> str:
    """An entry or unary rule as a `.ccg` file has it, without its weight."""
    right = f"{category_text(item.category)} : {lf_text(item.lf)};"
    if isinstance(item, Entry):
        return f"{name_token(item.form)} {name_token(item.tag)} := {right}"
    return f"({name_token(item.name)}) {category_text(item.source)} : {lf_text(item.source_lf)} --> {right}"


def grammar_source(grammar: Grammar) -> str:
    """`.ccg` text. Weights, keys and scoring go in comments, so that CCGlab still reads it."""
    weighted = any(item.weight != 1.0 for item in grammar.items)
    lines = [f"% {header_text(grammar.scoring)}"] if weighted or grammar.scoring != Scoring() else []
    lines += _comment_lines(grammar.comment)
    for number, item in enumerate(grammar.items, 1):
        if lines and (item.heading or number == 1):
            lines.append("")
        lines += _comment_lines(item.heading)
        key = f" key={item.key}" if item.key != number else ""
        lines.append(item_text(item) + (f"  % weight={float(item.weight)!r}{key}" if weighted or key else ""))
    return "\n".join(lines) + "\n"


def _read_pair(reader: Reader, statement: _Statement) -> Pair:
    words = [reader.name("a word")]
    while is_name(reader.token):
        words.append(reader.name("a word"))
    reader.expect(":", "a word, or `:` and a logical form")
    return Pair(tuple(words), reader.lf(), statement.line)


def pairs_from_source(text: str, path: str | Path = "<supervision>") -> list[Pair]:
    """Read `.supervision` text. Raises `SyntaxErrors` with every fault in it."""
    pairs = _read_statements(unicodedata.normalize("NFC", text), path, _read_pair, ":")
    if not pairs:
        raise InputError("no pairs; one looks like `ev ler : !plu !ev;`", path)
    return pairs


def pair_text(pair: Pair) -> str:
    return f"{' '.join(map(name_token, pair.words))} : {lf_text(pair.lf)};"


def pairs_source(pairs: Iterable[Pair]) -> str:
    return "".join(pair_text(pair) + "\n" for pair in pairs)
