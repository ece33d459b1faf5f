"""Lambda terms. Bound variables are de Bruijn indices, so `==` ignores their names."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import TypeAlias

from ccglab_bridge.ccg.names import Name, is_bare, symbol

UNNAMED = Name("X", "x")
"""The variable of a lambda that nobody named; it is written as x, y, z... so as to shadow nothing."""


@dataclass(frozen=True, slots=True)
class Const:
    """`!name`."""

    name: Name

    def __hash__(self) -> int:
        return hash(self.name.key)

    def __str__(self) -> str:
        return f"!{self.name.text}" if is_bare(self.name.text) else f"!{self.name}"


@dataclass(frozen=True, slots=True)
class Free:
    """A name that no lambda binds; distinct from the constant of that name."""

    name: Name

    def __hash__(self) -> int:
        return hash(self.name.key)

    def __str__(self) -> str:
        return str(self.name)


@dataclass(frozen=True, slots=True)
class Bound:
    """The variable of the lambda that has `index` other lambdas between it and here."""

    index: int


@dataclass(frozen=True, slots=True)
class Lambda:
    body: "Term"
    variable: Name = field(default=UNNAMED, compare=False)

    def __str__(self) -> str:
        return canonical(self)


@dataclass(frozen=True, slots=True)
class Apply:
    function: "Term"
    argument: "Term"

    def __str__(self) -> str:
        return canonical(self)


Term: TypeAlias = Const | Free | Bound | Lambda | Apply

IDENTITY = Lambda(Bound(0), symbol("x"))


def wrap(core: Term, functions: Iterable[Term]) -> Term:
    """Apply `functions` to `core`, innermost first: `!loc (!plu !ev)`."""
    for function in functions:
        core = Apply(function, core)
    return core


def with_root(term: Term, root: Term) -> Term:
    """A wrapped term around another core."""
    return Apply(term.function, with_root(term.argument, root)) if isinstance(term, Apply) else root


@dataclass(frozen=True)
class Wrapping:
    """Constants that many terms are wrapped in, innermost first. Their text is worked out once."""

    functions: tuple[Const, ...] = ()

    def text_around(self, core: Term) -> str:
        """`str(wrap(core, functions))`."""
        before, _, after = self._around
        return f"{before}{core}{after}"

    @cached_property
    def _around(self) -> tuple[str, str, str]:
        return str(wrap(Free(UNNAMED), self.functions)).rpartition(str(UNNAMED))


def affix(functions: Iterable[Term]) -> Term:
    """The meaning of an affix that adds `functions`, innermost first: `\\x.!loc (!plu x)`."""
    return Lambda(wrap(Bound(0), functions))


def subterms(term: Term) -> Iterator[Term]:
    """`term` and everything in it, left to right."""
    waiting = [term]
    while waiting:
        term = waiting.pop()
        yield term
        if isinstance(term, Apply):
            waiting += (term.argument, term.function)
        elif isinstance(term, Lambda):
            waiting.append(term.body)


def constants(term: Term) -> list[Const]:
    """The constants of `term`, left to right: for a word, its functions outermost first, then its root."""
    return [part for part in subterms(term) if isinstance(part, Const)]


def leaves(term: Term) -> list[Const | Free]:
    """The constants and free names of `term`, left to right."""
    return [part for part in subterms(term) if isinstance(part, Const | Free)]


def canonical(term: Term) -> str:
    """Fully parenthesised, binders numbered from the left: `(\\x1.((!and x1) !john))`."""
    numbers = count(1)

    def show(part: Term, scope: tuple[int, ...]) -> str:
        if isinstance(part, Apply):
            return f"({show(part.function, scope)} {show(part.argument, scope)})"
        if isinstance(part, Lambda):
            number = next(numbers)
            return f"(\\x{number}.{show(part.body, (number, *scope))})"
        return f"x{scope[part.index]}" if isinstance(part, Bound) else str(part)

    return show(term, ())


def discards(term: Term) -> bool:
    """Whether some lambda in `term` ignores its argument."""
    used: list[bool] = []

    def visit(part: Term) -> bool:
        if isinstance(part, Apply):
            return visit(part.function) or visit(part.argument)
        if isinstance(part, Lambda):
            used.append(False)
            return visit(part.body) or not used.pop()
        if isinstance(part, Bound):
            used[-1 - part.index] = True
        return False

    return visit(term)
