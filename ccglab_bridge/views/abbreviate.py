"""Hiding the long feature lists of generated grammars, which no one can read at a glance."""

from dataclasses import replace
from operator import is_

from ccglab_bridge.ccg.categories import Atom, Category, Functor
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Item, UnaryRule
from ccglab_bridge.ccg.names import Name, fold

_MOST_FEATURES = 4


def abridged(category: Category) -> Category:
    """`category` with `N[…]` for each atom that has more than four features. For display only."""
    if isinstance(category, Functor):
        result, argument = abridged(category.result), abridged(category.argument)
        if result is not category.result or argument is not category.argument:
            return replace(category, result=result, argument=argument)
    if isinstance(category, Atom) and len(category.features) > _MOST_FEATURES:
        text = f"{category.name}[…]"
        return Atom(Name(fold(text), text))
    return category


def abridged_item(item: Item) -> Item:
    item = replace(item, category=abridged(item.category))
    return replace(item, source=abridged(item.source)) if isinstance(item, UnaryRule) else item


def abridged_derivation(derivation: Derivation) -> Derivation:
    category, children = abridged(derivation.category), tuple(map(abridged_derivation, derivation.children))
    if category is derivation.category and all(map(is_, children, derivation.children)):
        return derivation
    return Derivation(category, derivation.lf, derivation.rule, children, derivation.item)
