"""Syntactic categories. `str` gives CCGlab's notation, with features sorted by name.

Two categories are equal when their `key`s are. Keys are plain tuples, which are quick to hash.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from ccglab_bridge.ccg.names import Name, symbol

Direction: TypeAlias = Literal["/", "\\"]
Modality: TypeAlias = Literal["", "^", "+", "*"]
"""Unrestricted, harmonic, crossing, application only."""

FORWARD: Direction = "/"
BACKWARD: Direction = "\\"


@dataclass(frozen=True, slots=True)
class Atom:
    """`NP[case=?c]`. A value that starts with `?` is a variable; a name with `@`, a meta-category."""

    name: Name = field(compare=False)
    features: tuple[tuple[Name, Name], ...] = field(default=(), compare=False)
    key: Hashable = field(init=False, repr=False)

    def __post_init__(self) -> None:
        in_any_order = frozenset([(name.key, value.key) for name, value in self.features])
        object.__setattr__(self, "key", (self.name.key, in_any_order))

    def __str__(self) -> str:
        if not self.features:
            return str(self.name)
        features = sorted(self.features, key=lambda feature: feature[0].key)
        return f"{self.name}[{','.join(f'{name}={value}' for name, value in features)}]"


@dataclass(frozen=True, slots=True)
class Singleton:
    """`"the bucket"`: an argument that only those very words satisfy."""

    words: tuple[Name, ...]

    @property
    def key(self) -> Hashable:
        return self.words

    def __str__(self) -> str:
        return '"' + " ".join(map(str, self.words)) + '"'


@dataclass(frozen=True, slots=True)
class Functor:
    """`result/argument` or `result\\argument`. A `lexical` functor has a double slash."""

    result: "Category" = field(compare=False)
    direction: Direction = field(compare=False)
    argument: "Category" = field(compare=False)
    modality: Modality = field(default="", compare=False)
    lexical: bool = field(default=False, compare=False)
    key: Hashable = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if self.lexical:
            object.__setattr__(self, "modality", "*")
        key = self.result.key, self.direction, self.argument.key, self.modality, self.lexical
        object.__setattr__(self, "key", key)

    @property
    def slash(self) -> str:
        return self.direction * 2 if self.lexical else self.direction + self.modality

    def __str__(self) -> str:
        return f"{_inner(self.result)}{self.slash}{_inner(self.argument)}"


Category: TypeAlias = Atom | Singleton | Functor


def _inner(category: Category) -> str:
    return f"({category})" if isinstance(category, Functor) else str(category)


def size(category: Category) -> int:
    """How many atoms it has."""
    return size(category.result) + size(category.argument) if isinstance(category, Functor) else 1


def head(category: Category) -> Atom | Singleton:
    """What is left once it has all its arguments."""
    while isinstance(category, Functor):
        category = category.result
    return category


def singletons(category: Category) -> tuple[Singleton, ...]:
    if isinstance(category, Functor):
        return singletons(category.result) + singletons(category.argument)
    return (category,) if isinstance(category, Singleton) else ()


def atom(name: str, /, **features: str) -> Atom:
    """`atom("N", case="dat")` is `N[case=dat]`."""
    return Atom(symbol(name), tuple((symbol(key), symbol(value)) for key, value in features.items()))
