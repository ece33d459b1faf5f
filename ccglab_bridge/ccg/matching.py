"""Matching categories as CCGlab does.

There is no unification. A variable takes the other side's value, and that value then fills every
variable of the same *feature* on its own side. Two variables never link; a missing feature matches.
"""

from typing import TypeAlias

from ccglab_bridge.ccg.categories import Atom, Category, Functor, Singleton
from ccglab_bridge.ccg.names import Name

Bindings: TypeAlias = dict[str, Name]
"""Values, by the key of their feature."""
Match: TypeAlias = tuple[Bindings, Bindings]

# CCGlab keeps an atom's name as one more feature, so the name can be a variable too.
_NAME = ""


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
    if first.name.key != second.name.key and not _match_variable(_NAME, first.name, second.name, found):
        return False
    if "@" in (first.name.key[:1], second.name.key[:1]):
        return False
    if first.features and second.features:
        others = {feature.key: value for feature, value in second.features}
        for feature, value in first.features:
            other = others.get(feature.key, value)
            if other.key != value.key and not _match_variable(feature.key, value, other, found):
                return False
    return True


def _match_variable(feature: str, first: Name, second: Name, found: Match) -> bool:
    """Two different values match if either is a variable."""
    if not is_variable(second):
        if not is_variable(first):
            return False
        found[0].setdefault(feature, second)
    elif not is_variable(first):
        found[1].setdefault(feature, first)
    return True


def bind(category: Category, bindings: Bindings) -> Category:
    if not bindings or isinstance(category, Singleton):
        return category
    if isinstance(category, Functor):
        result, argument = bind(category.result, bindings), bind(category.argument, bindings)
        if result is category.result and argument is category.argument:
            return category
        return Functor(result, category.direction, argument, category.modality, category.lexical)
    name, features = category.name, category.features
    if _NAME in bindings and is_variable(name):
        name = bindings[_NAME]
    for index, (feature, value) in enumerate(features):
        if feature.key in bindings and is_variable(value):
            features = (*features[:index], (feature, bindings[feature.key]), *features[index + 1 :])
    return category if name is category.name and features is category.features else Atom(name, features)


def instantiate(meta: Category, value: Category) -> Category:
    """`meta` with `value` in place of every atom."""
    if not isinstance(meta, Functor):
        return value
    result, argument = instantiate(meta.result, value), instantiate(meta.argument, value)
    return Functor(result, meta.direction, argument, meta.modality, meta.lexical)
