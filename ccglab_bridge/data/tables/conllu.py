"""CoNLL-U and CoNLL-U Plus (universaldependencies.org/format.html), as sentences and as rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from ccglab_bridge.data.lines import NumberedLine, file_lines
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables.cells import require_plain
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError, in_file
from ccglab_bridge.wording import counted

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_WIDTH = len(COLUMNS)
_DECLARED_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)", re.IGNORECASE)
_TOKEN_LINE = re.compile(r"\s*\d+(-\d+)? *(\t[^\t]+){9}")
_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
_LATER_IDS = frozenset(map(str, range(2, 100)))
_NOT_WORDS = {"PUNCT", "SYM", "X"}
_NOT_MODELS = {"Typo=Yes", "Foreign=Yes"}
_CLITIC_CLASSES = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}


class Token(Struct, frozen=True, gc=False):
    """One line: a word, a multiword range or an empty node. Each cell is as written, and `_` if absent."""

    id: str
    form: str
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: str = "_"
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"
    others: tuple[str, ...] = ()
    """The cells of CoNLL-U Plus's further columns, in the file's order."""
    line: int = 0

    @property
    def is_word(self) -> bool:
        return self.id.isdecimal()

    @property
    def span(self) -> range:
        """The IDs of the words that a multiword token covers; empty for any other line."""
        first, dash, last = self.id.partition("-")
        return range(int(first), int(last) + 1) if dash else range(0)

    @property
    def features(self) -> tuple[str, ...]:
        """`Name=Value`, in the file's order."""
        return () if self.feats == "_" else tuple(self.feats.split("|"))

    @property
    def joins_next(self) -> bool:
        """Whether this is a non-final part of a derived word (the relation `ig`)."""
        return self.deprel == "ig"


@dataclass(frozen=True, slots=True)
class ConlluSentence:
    comments: tuple[str, ...]
    """Whole lines, each with its `#`."""
    tokens: tuple[Token, ...]
    columns: tuple[str, ...] = COLUMNS

    def written_tokens(self) -> Iterator[tuple[Token, list[Token]]]:
        """Each token of the text with its words: a multiword token has several, any other has itself."""
        words = {int(token.id): token for token in self.tokens if token.is_word}
        covered = range(0)
        for token in self.tokens:
            if span := token.span:
                covered = span
                yield token, [word for number, word in words.items() if number in span]
            elif token.is_word and int(token.id) not in covered:
                yield token, [token]

    def __str__(self) -> str:
        """The sentence in its file's columns, with the blank line that ends it."""
        if self.columns is COLUMNS:
            return "\n".join(
                [*self.comments, *["\t".join(astuple(each)[:_WIDTH]) for each in self.tokens], "\n"]
            )
        names = (*COLUMNS, *(name for name in self.columns if name not in COLUMNS))
        cells = (
            dict(zip(names, astuple(token)[:_WIDTH] + token.others, strict=False)) for token in self.tokens
        )
        lines = ("\t".join(str(each.get(name, "_")) for name in self.columns) for each in cells)
        return "\n".join((*self.comments, *lines)) + "\n\n"


def is_conllu(opening: Iterable[NumberedLine]) -> bool:
    """Whether a file's first lines are CoNLL-U."""
    return any(_DECLARED_COLUMNS.match(text) or _TOKEN_LINE.match(text) for _, text in opening)


def read_conllu(path: str | Path) -> Iterator[ConlluSentence]:
    """The sentences of a file, plain or compressed, one at a time."""
    return conllu_sentences(file_lines(path), path)


def conllu_sentences(lines: Iterable[NumberedLine], source: str | Path) -> Iterator[ConlluSentence]:
    """Each sentence as soon as it ends. Comments after the last one make a sentence without tokens."""
    columns: tuple[str, ...] = COLUMNS
    comments: list[str] = []
    tokens: list[Token] = []
    for number, raw in lines:
        cells: list[Any] = raw.split("\t")
        # Most lines are words that need no tidying, in the middle of a sentence.
        if (
            len(cells) == _WIDTH
            and cells[0] in _LATER_IDS
            and columns is COLUMNS
            and all(cells)
            and " " not in raw
            and "\xa0" not in raw
            and not raw[-1].isspace()
        ):
            cells += (), number
            tokens.append(Token(*cells))
            continue
        text = raw.lstrip("\ufeff").strip()
        # Without its blank line, a sentence ends where the numbering starts again.
        restarts = text.startswith(("1\t", "1-")) and tokens and tokens[-1].is_word and columns[0] == "ID"
        if tokens and (not text or restarts):
            yield ConlluSentence(tuple(comments), tuple(tokens), columns)
            comments, tokens = [], []
        if text.startswith("#") and (columns[0] == "ID" or "\t" not in text):
            comments.append(text)
            if declared := _DECLARED_COLUMNS.match(text):
                columns = tuple(declared[1].upper().split())
                if "FORM" not in columns:
                    raise InputError("global.columns names no FORM column", source, number)
        elif text:
            tokens.append(_token(text, columns, len(tokens) + 1, source, number))
    if tokens or comments:
        yield ConlluSentence(tuple(comments), tuple(tokens), columns)


def _token(text: str, columns: Sequence[str], position: int, source: str | Path, line: int) -> Token:
    cells: list[Any] = text.split("\t")
    if len(cells) != len(columns):
        with in_file(source):
            require_plain(text, line)
        found = counted(len(cells), "field")
        raise InputError(f"{found} instead of CoNLL-U's {len(columns)}, between tabs", source, line)
    if " " in text or "" in cells or "\xa0" in text:
        cells = [cell.strip() or "_" for cell in cells]
    others: tuple[str, ...] = ()
    if columns is not COLUMNS:
        named = {"ID": str(position)} | dict(zip(columns, cells, strict=True))
        cells, others = [named.pop(name, "_") for name in COLUMNS], tuple(named.values())
    if not _ID.fullmatch(cells[0]):
        raise InputError(f"not a CoNLL-U line: {cells[0]!r} is no ID, such as 1, 1-2 or 1.1", source, line)
    cells += others, line
    return Token(*cells)


def sentence_rows(sentence: ConlluSentence) -> Iterator[Row]:
    """A row for each word with a lemma, and one more for each multiword token."""
    for token, words in sentence.written_tokens():
        rows = [token_row(word, [word]) for word in words]
        yield from filter(None, [token_row(token, words), *rows] if token.span else rows)


def token_row(token: Token, words: Sequence[Token]) -> Row | None:
    """`evde` is `ev`, `NOUN|Case=Loc`. Punctuation, symbols, typos and foreign words have no row.

    A multiword token has the lemma and tags of its host, then the tags of each clitic: `evdeydi` is
    `ev`, `NOUN|Case=Loc|AUX|Tense=Past`.
    """
    host = min(words, key=lambda word: word.upos in _CLITIC_CLASSES, default=None)
    if host is None or host.lemma == "_" or host.upos in _NOT_WORDS or host.joins_next:
        return None
    in_order = [host, *(word for word in words if word is not host)]
    tags = [tag for word in in_order for tag in (_part_of_speech(word), *word.features) if tag != "_"]
    if not (tags and _NOT_MODELS.isdisjoint(tags) and any(map(str.isalpha, token.form))):
        return None
    return Row(tidy(host.lemma), "|".join(tags), tidy(token.form), line=token.line)


def _part_of_speech(word: Token) -> str:
    return word.xpos if word.upos == "_" else word.upos
