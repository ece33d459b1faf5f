"""CCGlab's compiled files: `.ded`, `.ind` and `.ccg.lisp` grammars, and `.sup`."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from ccglab_bridge.ccg.categories import Atom, Category, Direction, Functor, Modality, Singleton
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item, Pair, Scoring, UnaryRule
from ccglab_bridge.ccg.names import Name, symbol
from ccglab_bridge.ccg.terms import Apply, Bound, Const, Free, Lambda, Term
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.header import header_text, read_header
from ccglab_bridge.formats.lisp_data import Datum, datum_text, read_data
from ccglab_bridge.formats.notation import binder_name
from ccglab_bridge.formats.syntax_errors import SyntaxErrors
from ccglab_bridge.formats.tokens import (
    constant_string,
    name_token,
    read_constant,
    read_name,
    read_weight,
    string_text,
)

T = TypeVar("T")

DIRECTIONS: dict[str, Direction] = {"FS": "/", "BS": "\\"}
MODALITIES: dict[str, Modality] = {"ALL": "", "HARMONIC": "^", "CROSS": "+", "STAR": "*"}
_LISP_NAMES = {value: name for table in (DIRECTIONS, MODALITIES) for name, value in table.items()}
_SMALLEST_SINGLE_FLOAT = 1.2e-38


def _expected(what: str, datum: Datum) -> InputError:
    return InputError(f"expected {what}, found `{datum_text(datum)}`")


def _list(datum: Datum, what: str) -> tuple[Datum, ...]:
    if isinstance(datum, tuple):
        return datum
    if datum.upper() == "NIL":
        return ()
    raise _expected(what, datum)


def _fields(datum: Datum) -> dict[str, Datum]:
    fields = {}
    for pair in _list(datum, "a list of (NAME value) pairs"):
        if not pair or (isinstance(pair, str) and pair.upper() == "NIL"):
            # Lisp's lookup passes over these, and CCGlab's type-raising compiler leaves them round `@X`.
            continue
        if isinstance(pair, str) or len(pair) != 2 or not isinstance(name := pair[0], str):
            raise _expected("a (NAME value) pair", pair)
        fields[name.upper()] = pair[1]
    return fields


def _field(fields: dict[str, Datum], name: str) -> Datum:
    if name not in fields:
        raise InputError(f"expected a ({name} ...) field")
    return fields[name]


def _choice(fields: dict[str, Datum], name: str, table: dict[str, T]) -> T:
    datum = _field(fields, name)
    if not isinstance(datum, str) or datum.upper() not in table:
        raise _expected(" or ".join(table), datum)
    return table[datum.upper()]


class _Decoder:
    """Lists to `ccg` values, each distinct one decoded once."""

    def __init__(self) -> None:
        self.name = cache(self._name)
        self.category = cache(self._category)
        self.term = cache(self._term)
        self._keys: set[int] = set()

    def _name(self, datum: Datum) -> Name:
        if not isinstance(datum, str):
            raise _expected("a name", datum)
        return read_name(datum)

    def _category(self, datum: Datum) -> Category:
        parts = _list(datum, "a category")
        if len(parts) > 3 and any(part and str(part[0]).upper() == "DIR" for part in parts[1:-1]):
            slash = _fields(parts[1:-1])
            direction, modality = _choice(slash, "DIR", DIRECTIONS), _choice(slash, "MODAL", MODALITIES)
            lexical = str(slash.get("LEX", "NIL")).upper() != "NIL"
            return Functor(self.category(parts[0]), direction, self.category(parts[-1]), modality, lexical)
        fields = _fields(datum)
        name = _field(fields, "BCAT")
        if isinstance(name, tuple):
            return Singleton(tuple(map(self.name, name)))
        if name[0] == '"':
            return Singleton(tuple(map(symbol, string_text(name).split())))
        features = {}
        for pair in _list(fields.get("FEATS", ()), "a list of features"):
            if isinstance(pair, str) or len(pair) != 2:
                raise _expected("a (feature value) pair", pair)
            features[self.name(pair[0])] = self.name(pair[1])
        return Atom(self.name(name), tuple(features.items()))

    def _term(self, datum: Datum, scope: tuple[Name, ...] = ()) -> Term:
        if isinstance(datum, str):
            name = self.name(datum)
            if name in scope:
                return Bound(scope.index(name))
            if datum[0] == "!" and datum[1:]:
                return Const(self.name(datum[1:]))
            return Const(read_constant(name.text)) if name.is_quoted else Free(name)
        if len(datum) == 2:
            return Apply(self.term(datum[0], scope), self.term(datum[1], scope))
        if len(datum) == 3 and str(datum[0]).upper() == "LAM":
            variable = self.name(datum[1])
            return Lambda(self.term(datum[2], (variable, *scope)), variable)
        raise _expected("a name, (function argument) or (LAM variable body)", datum)

    def item(self, datum: Datum, line: int) -> Item:
        fields = _fields(datum)
        key, param = _field(fields, "KEY"), _field(fields, "PARAM")
        if not (isinstance(key, str) and key.isdecimal() and len(key) < 19):
            raise _expected("a whole number as KEY", key)
        if int(key) in self._keys:
            raise InputError(f"key {key} is used twice")
        self._keys.add(int(key))
        if not isinstance(param, str) or (weight := read_weight(param)) is None:
            raise _expected("a number that fits a single float as PARAM", param)
        if "INSYN" in fields:
            source, category = self.category(fields["INSYN"]), self.category(_field(fields, "OUTSYN"))
            name, lf = self.name(_field(fields, "INDEX")), self.term(_field(fields, "OUTSEM"))
            return UnaryRule(
                int(key), name, source, category, lf, weight, "", self.term(fields.get("INSEM", "LF"))
            )
        form, tag = self.name(_field(fields, "PHON")), self.name(_field(fields, "MORPH"))
        category, lf = self.category(_field(fields, "SYN")), self.term(_field(fields, "SEM"))
        return Entry(int(key), form, tag, category, lf, weight)

    def pair(self, datum: Datum, line: int) -> Pair:
        if isinstance(datum, str) or len(datum) != 2 or isinstance(datum[0], str) or not datum[0]:
            raise _expected("((word ...) logical-form)", datum)
        return Pair(tuple(map(self.name, datum[0])), self.term(datum[1]), line)


def _decode_all(
    records: Sequence[Datum], lines: list[int], decode: Callable[[Datum, int], T], text: str, path: str | Path
) -> list[T]:
    values, faults = [], []
    opening_lines, line = iter(lines), 1
    for record in records:
        line = next(opening_lines, line) if isinstance(record, tuple) else line
        try:
            values.append(decode(record, line))
        except InputError as error:
            faults.append((line, error.reason))
    if faults:
        starts = [0, *(index + 1 for index, letter in enumerate(text) if letter == "\n")]
        raise SyntaxErrors(text, path, [(starts[line - 1], reason) for line, reason in faults])
    return values


def grammar_from_compiled(text: str, path: str | Path = "<grammar>") -> Grammar:
    text = unicodedata.normalize("NFC", text)
    forms, lines = read_data(text, path, record_depth=2)
    form = forms[0] if len(forms) == 1 else ()
    if len(form) != 3 or str(form[1]).upper() != "*CCG-GRAMMAR*":
        reason = "expected one (DEFPARAMETER *CCG-GRAMMAR* '(...)) form and nothing else"
        if forms and "ERROR BEFORE" in datum_text(tuple(forms)).upper():
            reason = "holds CCGlab's report of a syntax error, not a grammar; read the .ccg source instead"
        elif not forms:
            reason = "is empty"
        raise InputError(reason, path, 1)
    records = form[2]
    if len(records) == 2 and str(records[0]).upper() == "QUOTE":
        records = records[1]
    if isinstance(records, str) or not records:
        raise InputError("no entries", path, 1)
    return Grammar(tuple(_decode_all(records, lines, _Decoder().item, text, path)), read_header(text, path))


def pairs_from_compiled(text: str, path: str | Path = "<supervision>") -> list[Pair]:
    text = unicodedata.normalize("NFC", text)
    forms, lines = read_data(text, path, record_depth=1)
    if len(forms) != 1 or isinstance(forms[0], str) or not forms[0]:
        raise InputError('expected one list of pairs, such as (((EV LER) ("PLU" "EV")))', path, 1)
    return _decode_all(forms[0], lines, _Decoder().pair, text, path)


def lisp_category(category: Category, spell: Callable[[Name], str] = name_token) -> str:
    """`category` as CCGlab holds it. `spell` is asked about each name, left to right."""
    if isinstance(category, Functor):
        slash = f"(DIR {_LISP_NAMES[category.direction]}) (MODAL {_LISP_NAMES[category.modality]})"
        lexical = " (LEX T)" if category.lexical else ""
        result, argument = lisp_category(category.result, spell), lisp_category(category.argument, spell)
        return f"({result} {slash}{lexical} {argument})"
    if isinstance(category, Singleton):
        return f"((BCAT ({' '.join(map(spell, category.words))})) (BCONST T) (FEATS NIL))"
    name = spell(category.name)
    features = " ".join(f"({spell(feature)} {spell(value)})" for feature, value in category.features)
    return f"((BCAT {name}) (FEATS {f'({features})' if features else 'NIL'}))"


def lisp_term(term: Term, scope: tuple[Name, ...] = ()) -> str:
    if isinstance(term, Apply):
        return f"({lisp_term(term.function, scope)} {lisp_term(term.argument, scope)})"
    if isinstance(term, Lambda):
        name = binder_name(term, scope)
        return f"(LAM {name_token(name)} {lisp_term(term.body, (name, *scope))})"
    if isinstance(term, Bound):
        return name_token(scope[term.index])
    return constant_string(term.name) if isinstance(term, Const) else name_token(term.name)


def _lisp_item(item: Item) -> str:
    category, lf = lisp_category(item.category), lisp_term(item.lf)
    if isinstance(item, Entry):
        middle = f"(PHON {name_token(item.form)}) (MORPH {name_token(item.tag)}) (SYN {category}) (SEM {lf})"
    else:
        source = f"(INSYN {lisp_category(item.source)}) (INSEM {lisp_term(item.source_lf)})"
        middle = f"{source} (OUTSYN {category}) (OUTSEM {lf}) (INDEX {name_token(item.name)})"
    # Lisp's reader signals an error on a number too small for a single float.
    weight = float(item.weight) if abs(item.weight) > _SMALLEST_SINGLE_FLOAT else 0.0
    return f"((KEY {item.key}) {middle} (PARAM {weight!r}))"


def compiled_grammar_text(grammar: Grammar) -> str:
    header = f";; {header_text(grammar.scoring)}\n" if grammar.scoring != Scoring() else ""
    return f"{header}(DEFPARAMETER *CCG-GRAMMAR* '(\n" + "\n".join(map(_lisp_item, grammar.items)) + "\n))\n"


def compiled_pairs_text(pairs: Iterable[Pair]) -> str:
    lines = (f"(({' '.join(map(name_token, pair.words))}) {lisp_term(pair.lf)})\n" for pair in pairs)
    return f"(\n{''.join(lines)})\n"
