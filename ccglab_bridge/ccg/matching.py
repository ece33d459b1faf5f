"""Matching categories as CCGlab does.

There is no unification. A variable takes the other side's value, and that value then fills every
variable of the same *feature* on its own side. Two variables never link; a missing feature matches.
"""

from typing import TypeAlias

from ccglab_bridge.ccg.categories import Atom, Category, Functor, Singleton
from ccglab_bridge.ccg.names import Name

Bindings: TypeAlias = dict[Name, Name]
Match: TypeAlias = tuple[Bindings, Bindings]

# CCGlab keeps an atom's name as one more feature, so the name can be a variable too.
_NAME = Name("", "")


def is_variable(name: Name) -> bool:
    return name.key[:1] == "?"


def is_meta(category: Category) -> bool:
    """`@X`, or a functor that takes one. Such functors only apply."""
    if isinstance(category, Functor):
        category = category.argument
    return isinstance(category, Atom) and category.name.key[:1] == "@"


def match(first: Category, second: Category) -> Match | None:
    """What each side's variables learn from the other, or None if the two clash."""
    found: Match = ({}, {})
    return found if _match(first, second, found) else None


def _match(first: Category, second: Category, found: Match) -> bool:
    if isinstance(first, Atom):
        return isinstance(second, Atom) and _match_atoms(first, second, found)
    if isinstance(first, Singleton):
        return first == second
    return (
        isinstance(second, Functor)
        and first.direction == second.direction
        and (first.modality == second.modality or not first.modality or not second.modality)
        and _match(first.result, second.result, found)
        and _match(first.argument, second.argument, found)
    )


def _match_atoms(first: Atom, second: Atom, found: Match) -> bool:
    if not _match_values(_NAME, first.name, second.name, found) or is_meta(first) or is_meta(second):
        return False
    if not (first.features and second.features):
        return True
    others = dict(second.features)
    return all(
        _match_values(feature, value, others[feature], found)
        for feature, value in first.features
        if feature in others
    )


def _match_values(feature: Name, first: Name, second: Name, found: Match) -> bool:
    if is_variable(first):
        if not is_variable(second):
            found[0].setdefault(feature, second)
    elif is_variable(second):
        found[1].setdefault(feature, first)
    elif first.key != second.key:
        return False
    return True


def bind(category: Category, bindings: Bindings) -> Category:
    if not bindings or isinstance(category, Singleton):
        return category
    if isinstance(category, Functor):
        result, argument = bind(category.result, bindings), bind(category.argument, bindings)
        return Functor(result, category.direction, argument, category.modality, category.lexical)

    def filled(feature: Name, value: Name) -> Name:
        return bindings.get(feature, value) if is_variable(value) else value

    features = tuple((feature, filled(feature, value)) for feature, value in category.features)
    return Atom(filled(_NAME, category.name), features)


def instantiate(meta: Category, value: Category) -> Category:
    """`meta` with `value` in place of every atom."""
    if not isinstance(meta, Functor):
        return value
    result, argument = instantiate(meta.result, value), instantiate(meta.argument, value)
    return Functor(result, meta.direction, argument, meta.modality, meta.lexical)
