"""Categories, logical forms and words in CCGlab's text notation."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice, takewhile
from typing import TypeVar

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import Atom, Category, Direction, Functor, Modality, Singleton
from ccglab_bridge.ccg.names import Name, escaped, quoted, symbol
from ccglab_bridge.ccg.terms import IDENTITY, UNNAMED, Apply, Bound, Const, Free, Lambda, Term, subterms
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.tokens import (
    STRING,
    TOKEN,
    constant_string,
    is_name,
    name_token,
    read_constant,
    read_name,
    string_text,
)

T = TypeVar("T")

END = ""
_LONGEST_REMEMBERED = 500
_DIRECTIONS: dict[str, Direction] = {"/": "/", "\\": "\\"}
_MODALITIES: dict[str, Modality] = {"^": "^", "+": "+", "*": "*", ".": ""}
_WORD = re.compile(rf"(?P<quoted>{STRING})(?!\S)|\S+")


class UnexpectedToken(Exception):
    """The reader's place, as a token index; whoever has the text turns it into a line and column."""

    def __init__(self, index: int, reason: str) -> None:
        self.index = index
        self.reason = reason


class Reader:
    """Recursive descent over tokens that end with `END`. One reader spells each name one way."""

    def __init__(self) -> None:
        self.tokens = [END]
        self.index = 0
        self._spellings: dict[tuple[str, str], Name] = {}
        self._categories: dict[tuple[str, ...], Category] = {}
        self._terms: dict[tuple[str, ...], Term] = {}

    def start(self, tokens: list[str], index: int = 0) -> None:
        self.tokens, self.index = tokens, index

    @property
    def token(self) -> str:
        return self.tokens[self.index]

    def expected(self, what: str) -> UnexpectedToken:
        found = {END: "the end", '"': 'a " that is never closed', "|": "a | that is never closed"}
        return UnexpectedToken(
            self.index, f"expected {what}, found {found.get(self.token, f'`{self.token}`')}"
        )

    def accept(self, token: str) -> bool:
        found = self.tokens[self.index] == token
        self.index += found
        return found

    def expect(self, token: str, what: str = "") -> None:
        if not self.accept(token):
            raise self.expected(what or f"`{token}`")

    def name(self, what: str) -> Name:
        token = self.tokens[self.index]
        if not is_name(token):
            raise self.expected(what)
        self.index += 1
        return read_name(token)

    def _spelled(self, role: str, name: Name) -> Name:
        return self._spellings.setdefault((role, name.key), name)

    def _deeper(self, depth: int) -> int:
        if depth >= limits.NESTING:
            raise UnexpectedToken(self.index, f"nested more than {limits.NESTING} deep")
        return depth + 1

    def _remembered(self, known: dict[tuple[str, ...], T], end: int, read: Callable[[], T]) -> T:
        """Generated lexicons repeat a few categories and terms thousands of times."""
        if end - self.index > _LONGEST_REMEMBERED:
            return read()
        stretch = tuple(self.tokens[self.index : end])
        if (value := known.get(stretch)) is not None:
            self.index = end
            return value
        value = read()
        if self.index == end:
            known[stretch] = value
        return value

    def category_and_lf(self) -> tuple[Category, Term]:
        tokens = self.tokens
        nearby = tokens[self.index : self.index + _LONGEST_REMEMBERED]
        colon = self.index + nearby.index(":") if ":" in nearby else len(tokens)
        category = self._remembered(self._categories, colon, self.category)
        self.expect(":", "a slash, or `:` and a logical form")
        return category, self._remembered(self._terms, len(tokens) - 1, self.lf)

    def category(self, depth: int = 0) -> Category:
        category = self._operand(depth)
        while direction := _DIRECTIONS.get(self.token):
            depth = self._deeper(depth)
            self.index += 1
            lexical = self.accept(direction)
            modality = None if lexical else _MODALITIES.get(self.token)
            self.index += modality is not None
            category = Functor(category, direction, self._operand(depth), modality or "", lexical)
        return category

    def _operand(self, depth: int) -> Category:
        if self.accept("("):
            category = self.category(self._deeper(depth))
            self.expect(")", "a slash or `)`")
            return category
        name = self.name("a category")
        if name.is_quoted:
            return Singleton(tuple(self._spelled("singleton", symbol(word)) for word in name.text.split()))
        features: dict[Name, Name] = {}
        if self.accept("["):
            while not features or self.accept(","):
                feature = self._spelled("feature", self.name("a feature's name"))
                self.expect("=")
                features[feature] = self._spelled("value", self.name("a feature's value"))
            self.expect("]", "`,` or `]`")
        return Atom(self._spelled("atom", name), tuple(features.items()))

    def lf(self, scope: tuple[Name, ...] = (), depth: int = 0) -> Term:
        if self.accept("\\"):
            variable = self.name("a variable")
            self.accept(".")
            return Lambda(self.lf((variable, *scope), self._deeper(depth)), variable)
        term = self._argument(scope, depth)
        while self.token in ("(", "!", "&i") or is_name(self.token):
            depth = self._deeper(depth)
            term = Apply(term, self._argument(scope, depth))
        return term

    def _argument(self, scope: tuple[Name, ...], depth: int) -> Term:
        if self.accept("("):
            term = self.lf(scope, self._deeper(depth))
            self.expect(")")
            return term
        if self.accept("&i"):
            return IDENTITY
        if self.accept("!"):
            return Const(self._spelled("constant", self.name("a constant's name")))
        name = self.name("a logical form")
        if name in scope:
            return Bound(scope.index(name))
        if name.is_quoted:
            return Const(self._spelled("constant", read_constant(name.text)))
        return Free(self._spelled("free", name))


def _read_whole(text: str, read: Callable[[Reader], T]) -> T:
    reader = Reader()
    reader.start([*TOKEN.findall(unicodedata.normalize("NFC", text)), END])
    try:
        value = read(reader)
        if reader.token != END:
            raise reader.expected("the end")
    except UnexpectedToken as error:
        raise InputError(f"in `{text}`: {error.reason}") from None
    return value


def read_category(text: str) -> Category:
    """A category in CCGlab's notation.

    Args:
        text: Such as `S/NP[num=sg]`.
    """
    return _read_whole(text, Reader.category)


def read_lf(text: str) -> Term:
    """A logical form in CCGlab's notation.

    Args:
        text: Such as `!see !ada !cats`.
    """
    return _read_whole(text, Reader.lf)


def _words(text: str) -> Iterator[Name]:
    for found in _WORD.finditer(unicodedata.normalize("NFC", text)):
        yield read_name(found[0]) if found.lastgroup else symbol(found[0])


def read_words(text: str) -> tuple[Name, ...]:
    """An input for `Parser.parse`.

    Args:
        text: White space parts words, and a double-quoted stretch is one word.
    """
    return tuple(_words(text))


def as_listed(word: Name, known: Container[Name]) -> Name:
    """A word that the grammar has only in quotes is found without them."""
    return quoted(word.text) if word not in known and quoted(word.text) in known else word


def read_input(text: str, known: Container[Name]) -> tuple[Name, ...]:
    """As `read_words`, with each word `as_listed`. Reading stops once there are too many words to parse."""
    return tuple(as_listed(word, known) for word in islice(_words(text), limits.INPUT_TOKENS + 1))


def _unstarred(words: tuple[Name, ...], known: Container[Name]) -> tuple[Name, ...]:
    """Without the star by which linguists mark a bad sentence, unless the grammar has such a word."""
    if not words or words[0] in known or words[0].is_quoted or not words[0].text.startswith("*"):
        return words
    return read_input(words[0].text.lstrip("*"), known) + words[1:]


def read_line(text: str, known: Container[Name]) -> tuple[Name, ...]:
    """The words of one line of a list of inputs, without any leading `*` or `%` comment."""
    words = read_input(text, known)
    return _unstarred(
        tuple(takewhile(lambda word: word.text[:1] != "%" or word.is_quoted or word in known, words)), known
    )


def read_arguments(arguments: Iterable[str], known: Container[Name]) -> tuple[Name, ...]:
    """The words of a command line, where the shell has taken the quotes off an entry with spaces."""
    words: list[Name] = []
    for argument in arguments:
        whole = quoted(unicodedata.normalize("NFC", argument))
        words += [whole] if whole in known and argument.split() != [argument] else read_input(argument, known)
    return _unstarred(tuple(words), known)


def category_text(category: Category) -> str:
    """`category` as a `.ccg` file has it."""

    def operand(part: Category) -> str:
        return f"({category_text(part)})" if isinstance(part, Functor) else category_text(part)

    if isinstance(category, Functor):
        return operand(category.result) + category.slash + operand(category.argument)
    if isinstance(category, Singleton):
        return escaped(" ".join(word.text for word in category.words), '"')
    features = ",".join(f"{name_token(name)}={name_token(value)}" for name, value in category.features)
    return name_token(category.name) + (f"[{features}]" if features else "")


def _names_used(term: Term, scope: tuple[Name | None, ...]) -> set[Name | None]:
    if isinstance(term, Apply):
        return _names_used(term.function, scope) | _names_used(term.argument, scope)
    if isinstance(term, Lambda):
        return _names_used(term.body, (None, *scope))
    if isinstance(term, Bound):
        return {scope[term.index]}
    return {term.name} if isinstance(term, Free) else set()


def binder_name(term: Lambda, scope: tuple[Name, ...]) -> Name:
    """The lambda's own variable, or another if that would capture a name in its body."""
    if not scope and not any(isinstance(part, Free) for part in subterms(term)):
        return term.variable
    taken = _names_used(term, scope) | set(scope if term.variable is UNNAMED else ())
    if term.variable not in taken:
        return term.variable
    fresh = (symbol(f"{'xyzw'[number % 4]}{number // 4 or ''}") for number in range(len(taken) + 1))
    return next(name for name in fresh if name not in taken)


def _constant_text(name: Name) -> str:
    if name.is_quoted and string_text(string := constant_string(name)) == name.text:
        return string
    return "!" + name_token(name)


def lf_text(term: Term, scope: tuple[Name, ...] = ()) -> str:
    """A logical form as a `.ccg` file has it: `\\x.!loc (!plu x)`.

    Args:
        term: The logical form.
        scope: The names of the variables that are bound around it, if it is part of another.
    """
    if isinstance(term, Apply):
        function, argument = lf_text(term.function, scope), lf_text(term.argument, scope)
        function = f"({function})" if isinstance(term.function, Lambda) else function
        return (
            f"{function} ({argument})"
            if isinstance(term.argument, (Apply, Lambda))
            else f"{function} {argument}"
        )
    if isinstance(term, Lambda):
        name = binder_name(term, scope)
        dot = "" if isinstance(term.body, Lambda) else "."
        return f"\\{name_token(name)}{dot}{lf_text(term.body, (name, *scope))}"
    if isinstance(term, Bound):
        return name_token(scope[term.index])
    return _constant_text(term.name) if isinstance(term, Const) else name_token(term.name)
