"""Leaving out the affixes that no word can take, such as `-umuz` after `-lar`, which has no round vowel."""

from collections.abc import Sequence

from ccglab_bridge.ccg.categories import Atom, Functor
from ccglab_bridge.ccg.grammar import Entry


def usable_affixes(affixes: Sequence[Entry], stems: Sequence[Entry]) -> list[Entry]:
    """Those whose argument is reached from some stem. A variable is taken to match anything."""
    functors = {entry.category for entry in affixes if isinstance(entry.category, Functor)}
    waiting = {each.argument: _values(each.argument) for each in functors if isinstance(each.argument, Atom)}
    new, reached = {entry.category for entry in stems}, set()
    while new:
        given = [(each.name, _values(each)) for each in new if isinstance(each, Atom)]
        reached |= new
        waiting = {
            argument: needs
            for argument, needs in waiting.items()
            if not any(name == argument.name and _agree(needs, values) for name, values in given)
        }
        new = {each.result for each in functors if each.argument not in waiting} - reached
    usable = {each for each in functors if each.argument not in waiting}
    return [entry for entry in affixes if entry.category in usable]


def _values(category: Atom) -> dict[str, str]:
    return {name.key: value.key for name, value in category.features if not value.key.startswith("?")}


def _agree(needs: dict[str, str], values: dict[str, str]) -> bool:
    return all(values.get(name, value) == value for name, value in needs.items())
