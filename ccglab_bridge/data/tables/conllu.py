"""CoNLL-U files, as tokens and as rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from conllu.exceptions import ParseException
from conllu.parser import parse_line

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError

# Under these names the library leaves the cells as text; its own FEATS parser drops a repeated feature.
_FIELDS = ("id", "form", "lemma", "upos", "own_tag", "features", "governor", "deprel", "graph", "notes")
_NOT_WORDS = {"PUNCT", "SYM", "X"}
_NOT_MODELS = {"Typo=Yes", "Foreign=Yes"}
_CELL_GAP = re.compile(r" *\t *")


@dataclass(frozen=True, slots=True)
class Token:
    form: str
    lemma: str | None
    upos: str
    xpos: str
    features: tuple[str, ...]
    """`Name=Value`, in the file's order."""
    joins_next: bool
    """Whether this is a non-final part of a derived word (the relation `ig`)."""
    line: int


def read_tokens(text: str, path: str | Path) -> Iterator[Token]:
    """The syntactic words of CoNLL-U text, without multiword ranges and empty nodes."""
    for number, raw in enumerate(text.split("\n"), 1):
        line = _CELL_GAP.sub("\t", raw.strip().lstrip("\ufeff"))
        if not line or line.startswith("#"):
            continue
        try:
            cells = parse_line(line, _FIELDS)
        except ParseException as error:
            raise InputError(f"not a CoNLL-U line: {error}", path, number) from None
        if len(cells) != len(_FIELDS):
            raise InputError(f"{len(cells)} fields instead of CoNLL-U's {len(_FIELDS)}", path, number)
        if isinstance(cells["id"], int):
            features = () if cells["features"] == "_" else tuple(cells["features"].split("|"))
            lemma = None if cells["lemma"] == "_" else tidy(cells["lemma"])
            joins_next = cells["deprel"] == "ig"
            yield Token(
                tidy(cells["form"]), lemma, cells["upos"], cells["own_tag"], features, joins_next, number
            )


def conllu_rows(text: str, path: str | Path) -> list[Row]:
    """A row for each word with a lemma, tagged `NOUN|Case=Dat|Number=Plur`."""
    return [
        Row(
            _without_compound_marks(token),
            "|".join((token.upos, *token.features)),
            token.form,
            line=token.line,
        )
        for token in read_tokens(text, path)
        if token.lemma
        and token.upos not in _NOT_WORDS
        and not token.joins_next
        and _NOT_MODELS.isdisjoint(token.features)
        and any(map(str.isalpha, token.form))
    ]


def _without_compound_marks(token: Token) -> str:
    """Some treebanks write `kirja#kauppa` for the lemma of `kirjakaupassa`."""
    lemma = token.lemma or ""
    return lemma if "#" in token.form else lemma.replace("#", "") or lemma
