"""`.supervision` text as a test suite: `words;`, `* words;` and `words : lf;`."""

import re
import unicodedata
from pathlib import Path

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.grammar import Judgment
from ccglab_bridge.ccg.names import symbol
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.notation import Reader, UnexpectedToken, lf_text, read_category
from ccglab_bridge.formats.statements import Statement, read_statements
from ccglab_bridge.formats.tokens import TOKEN, is_name

_GOAL = re.compile(r"^[ \t]*%+[ \t]*category[ \t]*=([^%\n]*)", re.MULTILINE | re.IGNORECASE)
_PUNCTUATION = (".", ",")


class _SuiteReader:
    """A comment `% category=S` holds for the tests below it; `% category=` ends it."""

    def __init__(self, path: str | Path) -> None:
        self._path = path
        self._category: Category | None = None

    def test(self, reader: Reader, statement: Statement) -> Judgment:
        for found in _GOAL.finditer(statement.above) if "%" in statement.above else ():
            try:
                self._category = read_category(found[1].strip()) if found[1].strip() else None
            except InputError as error:
                line = statement.line - statement.above.count("\n", found.start())
                raise InputError(error.reason, self._path, line) from None
        starred = reader.accept("*")
        words = [reader.name("a word")]
        while is_name(reader.token) or reader.token in _PUNCTUATION:
            mark = reader.token
            words.append(
                symbol(mark) if mark in _PUNCTUATION and reader.accept(mark) else reader.name("a word")
            )
        # A forgotten `;` would join two sentences, and a starred pair of them would always pass.
        if starred or reader.token != ":":
            first_line = TOKEN.findall(statement.text.partition("\n")[0])
            length = sum(token[0] != "%" for token in first_line)
            if 0 < length < reader.index + (reader.token == "*"):
                raise UnexpectedToken(length - 1, "expected `;` at the end of this line")
        if reader.token == ";":
            return Judgment(tuple(words), None, starred, self._category, statement.line)
        reader.expect(":", "a word, `;`, or `:` and a logical form")
        return Judgment(tuple(words), reader.lf(), starred, self._category, statement.line)


def suite_from_source(text: str, path: str | Path = "<suite>") -> list[Judgment]:
    """Raises `SyntaxErrors` with every fault in `text`."""
    return read_statements(unicodedata.normalize("NFC", text), path, _SuiteReader(path).test, ":")[0]


def judgment_text(test: Judgment) -> str:
    meaning = f" : {lf_text(test.lf)}" if test.lf else ""
    return "* " * test.starred + " ".join(map(str, test.words)) + meaning
