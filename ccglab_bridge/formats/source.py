"""CCGlab's text files: `.ccg` grammars and `.supervision`."""

import logging
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

from ccglab_bridge.ccg.grammar import Entry, Grammar, Item, Pair, Scoring, UnaryRule
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.comments import (
    STRAY_WEIGHT,
    comment_lines,
    comment_text,
    read_side_comment,
)
from ccglab_bridge.formats.header import header_text, read_header
from ccglab_bridge.formats.notation import Reader, UnexpectedToken, category_text, lf_text
from ccglab_bridge.formats.statements import STATEMENT, Statement, read_statements
from ccglab_bridge.formats.suites import suite_from_source
from ccglab_bridge.formats.tokens import name_token

logger = logging.getLogger(__name__)


def _read_item(reader: Reader, statement: Statement) -> Item:
    heading = comment_text(statement.above) if "%" in statement.above else ""
    if reader.accept("("):
        name = reader.name("the rule's name")
        reader.expect(")")
        source, source_lf = reader.category_and_lf()
        reader.expect("-->")
        category, lf = reader.category_and_lf()
        weight, key, note = _side_comment(reader, statement)
        return UnaryRule(key, name, source, category, lf, weight, heading, source_lf, note)
    form = reader.name("a word, or `(` and a rule's name")
    tag = reader.name("a part of speech")
    reader.expect(":=")
    category, lf = reader.category_and_lf()
    weight, key, note = _side_comment(reader, statement)
    return Entry(key, form, tag, category, lf, weight, heading, note)


def _side_comment(reader: Reader, statement: Statement) -> tuple[float, int, str]:
    """The weight, key and note. With no key, an item has its number."""
    try:
        weight, key, note = read_side_comment(statement.beside)
    except InputError as error:
        raise UnexpectedToken(reader.index, error.reason) from None
    return weight, statement.number if key is None else key, note


def grammar_from_source(text: str, path: str | Path = "<grammar>") -> Grammar:
    """Read `.ccg` text. Raises `SyntaxErrors` with every fault in it."""
    text = unicodedata.normalize("NFC", text)
    items, end = read_statements(text, path, _read_item, ":=")
    if not items:
        raise InputError("no entries; one looks like `ev n := N : !ev;`", path)
    if stray := STRAY_WEIGHT.search(text):
        raise InputError(
            "a weight on a line of its own belongs to no entry; put it after the entry's `;`",
            path,
            text.count("\n", 0, stray.start()) + 1,
        )
    # Entries added by hand can land on a key that a comment gives to another.
    seen: set[int] = set()
    spare = count(max(item.key for item in items) + 1)
    for index, item in enumerate(items):
        if item.key in seen:
            items[index] = replace(item, key=next(spare))
        seen.add(item.key)
    opening = STATEMENT.match(text)
    comment, gap, heading = (
        re.sub(r"\n\s*\n", "\n\n", opening["above"] if opening else "").lstrip().partition("\n\n")
    )
    if gap:
        items[0] = replace(items[0], heading=comment_text(heading))
    return Grammar(
        tuple(items), read_header(text, path), comment_text(comment) if gap else "", comment_text(text[end:])
    )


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
    lines += comment_lines(grammar.comment)
    for number, item in enumerate(grammar.items, 1):
        if lines and (item.heading or number == 1):
            lines.append("")
        lines += comment_lines(item.heading)
        key = f" key={item.key}" if item.key != number else ""
        weight = [f"weight={float(item.weight)!r}{key}"] if weighted or key else []
        beside = " ".join(weight + item.note.splitlines())
        lines.append(f"{item_text(item)}  % {beside}" if beside else item_text(item))
    if grammar.closing:
        lines += ["", *comment_lines(grammar.closing)]
    return "\n".join(lines) + "\n"


def pairs_from_source(text: str, path: str | Path = "<supervision>") -> list[Pair]:
    """Read `.supervision` text. Raises `SyntaxErrors` with every fault in it.

    The tests of a suite that give no meaning to learn are left out.
    """
    tests = suite_from_source(text, path)
    pairs = [Pair(each.words, each.lf, each.line) for each in tests if each.lf and not each.starred]
    if pairs and (others := [each.line for each in tests if each.starred or not each.lf]):
        logger.warning(
            "%s:%s: this and any other line with a `*` or no meaning is only a test; %d left out",
            path,
            others[0],
            len(others),
        )
    if not pairs:
        raise InputError("no pairs; one looks like `ev ler : !plu !ev;`", path)
    return pairs


def pair_text(pair: Pair) -> str:
    return f"{' '.join(map(name_token, pair.words))} : {lf_text(pair.lf)};"


def pairs_source(pairs: Iterable[Pair]) -> str:
    return "".join(pair_text(pair) + "\n" for pair in pairs)
