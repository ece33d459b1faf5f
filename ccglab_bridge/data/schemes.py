"""Tag schemes: TOML files that turn a row's tags into a category and a logical form."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.terms import Const, Term, constants, wrap
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError, in_file
from ccglab_bridge.files import read_text, shipped

DEFAULT_SCHEME = "turkish"
NO_ROOT = "does not start with its root"

_NAME = re.compile(r"[^\W\d_]\w*")
_Alternatives = tuple[tuple[str, ...], ...]


def logical_form(root: str, functions: Sequence[str]) -> Term:
    """`!locative (!plural !ev)` from `ev` and its functions, innermost first."""
    return wrap(Const(literal(root)), (Const(symbol(function)) for function in functions))


def functions_of(lf: Term) -> tuple[str, ...]:
    """The functions of a word's logical form, innermost first."""
    return tuple(constant.name.text for constant in reversed(constants(lf)[:-1]))


@dataclass(frozen=True, slots=True)
class RootedWord:
    """A row as MorphoGenLex takes it: the root is known, the other boundaries are not."""

    form: str
    lemma: str
    root: str
    """The lemma without its citation ending: `git` for `gitmek`."""
    stem: str
    """The root as the form spells it: `gid` in `gidiyor`."""
    category: str
    functions: tuple[str, ...] = ()
    """Innermost first."""
    tags: str = ""

    @property
    def lf(self) -> Term:
        return logical_form(self.root, self.functions)

    def row(self, segments: tuple[str, ...] | None = None) -> Row:
        return Row(self.lemma, self.tags, self.form, segments)


def _holds(alternatives: _Alternatives, tags: set[str]) -> bool:
    return any(tags.issuperset(alternative) for alternative in alternatives)


def _spellings(tag: str) -> set[str]:
    return {tag.upper(), tag.rpartition("=")[2].upper()}


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    when: _Alternatives
    unless: _Alternatives
    form: re.Pattern[str]


@dataclass(frozen=True, slots=True)
class WordClass:
    category: str
    when: _Alternatives
    known_tags: frozenset[str]
    functions: tuple[Function, ...]
    lemma_ending: re.Pattern[str]
    stem_changes: tuple[tuple[re.Pattern[str], str], ...]

    def root(self, lemma: str) -> str:
        return self.lemma_ending.sub("", lemma) or lemma

    def stems(self, root: str) -> Iterator[str]:
        """The ways to spell `root` before a suffix, itself first."""
        yield root
        for pattern, replacement in self.stem_changes:
            if (stem := pattern.sub(replacement, root)) not in ("", root):
                yield stem

    def bare_word(self, form: str, lemma: str) -> RootedWord | None:
        """`form` with its root found and no functions yet; `None` if it does not start with that root."""
        root = self.root(lemma)
        stem = next(filter(form.startswith, self.stems(root)), None)
        return None if stem is None else RootedWord(form, lemma, root, stem, self.category)


_Match = tuple[WordClass, list[Function]] | str


@dataclass(frozen=True, slots=True)
class Scheme:
    classes: tuple[WordClass, ...]
    source: str
    """The file's text, which a model keeps."""
    _matches: dict[str, _Match] = field(default_factory=dict, init=False, compare=False, repr=False)

    def _match(self, tags: str) -> _Match:
        written = Tags(tags).features
        present = {spelling for tag in written for spelling in _spellings(tag)}
        # The first tag has the first say, or VerbForm=Part would make a verb a particle.
        leading = {spelling for tag in written[:1] for spelling in _spellings(tag)}
        found = next(
            (each for tags in (leading, present) for each in self.classes if _holds(each.when, tags)), None
        )
        if found is None:
            return "part of speech outside the scheme"
        if any(found.known_tags.isdisjoint(_spellings(tag)) for tag in written):
            return "tag outside the scheme"
        fired = [each for each in found.functions if _holds(each.when, present)]
        return found, [each for each in fired if not _holds(each.unless, present)]

    def functions(self, tags: str, form: str | None = None) -> tuple[WordClass, tuple[str, ...]] | str:
        """A bundle's class and functions, innermost first, or the reason why it has none.

        Without `form`, a function that the scheme lists in several places takes its last.
        """
        if tags not in self._matches:
            self._matches[tags] = self._match(tags)
        if isinstance(match := self._matches[tags], str):
            return match
        found, fired = match
        if form is None:
            return found, tuple(dict.fromkeys(each.name for each in reversed(fired)))[::-1]
        return found, tuple(dict.fromkeys(each.name for each in fired if each.form.search(form)))

    def word(self, row: Row) -> RootedWord | str:
        """The word of a row in normal spelling, or the reason why it has none."""
        meaning = self.functions(row.tags, row.form)
        if isinstance(meaning, str):
            return meaning
        found, functions = meaning
        if not functions:
            return "not inflected"
        if " " in row.form:
            return "more than one word"
        if (bare := found.bare_word(row.form, row.lemma)) is None:
            return NO_ROOT
        if len(row.form) - len(bare.stem) < len(functions):
            return "fewer letters than functions"
        return RootedWord(row.form, row.lemma, bare.root, bare.stem, found.category, functions, row.tags)


class _Table:
    """One TOML table, checked as it is read."""

    def __init__(self, value: object, place: str, keys: Sequence[str] | None = None) -> None:
        if not isinstance(value, dict):
            raise InputError(f"{place} must be a table")
        if keys is not None and (unknown := [key for key in value if key not in keys]):
            raise InputError(f"{place} has the unknown key {unknown[0]}; its keys are {', '.join(keys)}")
        self.values: Mapping[str, Any] = value
        self.place = place

    def texts(self, key: str) -> list[str]:
        value = self.values.get(key, [])
        texts = [value] if isinstance(value, str) else value
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise InputError(f'{key} of {self.place} must be text in quotes, or a list such as ["PL"]')
        return [tidy(text) for text in texts]

    def alternatives(self, key: str, required: bool = False) -> _Alternatives:
        found = tuple(tuple(text.upper().split()) for text in self.texts(key) if text)
        if required and not found:
            raise InputError(f'{self.place} needs its tags, as in {key} = ["PL"]')
        return found

    def pattern(self, text: str, replacement: str = "") -> re.Pattern[str]:
        try:
            pattern = re.compile(text)
            pattern.sub(replacement, "")
        except (re.error, IndexError) as error:
            raise InputError(f"{self.place}: bad regular expression {text}: {error}") from None
        return pattern


def _name(text: str, place: str) -> str:
    if not _NAME.fullmatch(text):
        raise InputError(f"{place} needs a name of letters and digits, starting with a letter")
    return text


def _function(value: object, place: str) -> Function:
    table = _Table(value, place, ("name", "when", "unless", "form"))
    return Function(
        _name(" ".join(table.texts("name")), place),
        table.alternatives("when", required=True),
        table.alternatives("unless"),
        table.pattern("|".join(table.texts("form"))),
    )


def _word_class(category: str, value: object) -> WordClass:
    table = _Table(value, f"[{category}]", ("when", "silent", "lemma_ending", "functions", "stems"))
    listed = table.values.get("functions")
    if not isinstance(listed, list) or not listed:
        raise InputError(f"[{category}] needs a list of functions")
    functions = [_function(each, f"function {n} of [{category}]") for n, each in enumerate(listed, 1)]
    when = table.alternatives("when", required=True)
    named = [*when, *table.alternatives("silent"), *(tags for each in functions for tags in each.when)]
    stems = _Table(table.values.get("stems", {}), f"[{category}.stems]")
    return WordClass(
        _name(category, f"[{category}]"),
        when,
        frozenset(tag for tags in named for tag in tags),
        tuple(functions),
        table.pattern("|".join(table.texts("lemma_ending"))),
        tuple((stems.pattern(tidy(old), new), new) for old in stems.values for new in stems.texts(old)),
    )


def scheme_path(scheme: str | Path | None = None) -> Path:
    """The shipped scheme's file for its name, or else the path given."""
    if not scheme or scheme == DEFAULT_SCHEME:
        return shipped("grammars") / f"{DEFAULT_SCHEME}.toml"
    return Path(scheme)


def read_scheme(scheme: str | Path | None = None) -> Scheme:
    """A scheme file, or a shipped scheme by name; by default `turkish`."""
    path = scheme_path(scheme)
    return scheme_from_source(read_text(path), path)


def scheme_from_source(source: str, path: Path | None = None) -> Scheme:
    try:
        tables = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not TOML: {error}", path) from None
    with in_file(path):
        classes = tuple(_word_class(name, table) for name, table in tables.items())
    if not classes:
        raise InputError("names no category; start with a table such as [N]", path)
    return Scheme(classes, source)
