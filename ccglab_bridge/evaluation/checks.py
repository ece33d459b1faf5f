"""Faults in a grammar and its supervision, each with its cause."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ccglab_bridge.ccg.categories import Atom, Category, Functor, Singleton, head
from ccglab_bridge.ccg.grammar import Grammar, Item, Pair, UnaryRule
from ccglab_bridge.ccg.matching import is_meta, is_variable, match
from ccglab_bridge.ccg.names import Name, fold
from ccglab_bridge.engines.supervision import unreachable
from ccglab_bridge.evaluation.compare import sign


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Literal["duplicate", "unusable", "unreachable"]
    subject: Item | Pair
    cause: str
    """The same words for every finding of one sort, so that they can be counted."""
    reason: str


def duplicates(grammar: Grammar) -> list[Finding]:
    """Items that repeat an earlier one. Tags do not count, because no rule reads them."""
    first: dict[Hashable, Item] = {}
    return [
        Finding("duplicate", item, "same form, category and meaning", f"repeats entry {original.key}")
        for item in grammar.items
        if (original := first.setdefault(sign(item), item)) is not item
    ]


def _arguments(category: Category) -> Iterator[Category]:
    while isinstance(category, Functor):
        yield category.argument
        category = category.result


def _leaves(category: Category) -> Iterator[Atom | Singleton]:
    yield head(category)
    for argument in _arguments(category):
        yield from _leaves(argument)


def _is_open(category: Atom | Singleton) -> bool:
    return isinstance(category, Atom) and (is_meta(category) or is_variable(category.name))


class _Supply:
    """Everything that a grammar might yield. It errs towards more, so what is missing surely is."""

    def __init__(self, grammar: Grammar) -> None:
        self.words = {fold(entry.form.text) for entry in grammar.entries}
        self.atoms: dict[Name, set[Atom]] = {}

    def add(self, categories: Iterable[Category]) -> None:
        for category in categories:
            if isinstance(category, Atom):
                self.atoms.setdefault(category.name, set()).add(category)

    def lack(self, argument: Category) -> tuple[str, str] | None:
        """The cause and reason for which `argument` cannot be had."""
        wanted = head(argument)
        if isinstance(wanted, Singleton):
            absent = [word for word in wanted.words if fold(word.text) not in self.words]
            if absent and fold(" ".join(word.text for word in wanted.words)) not in self.words:
                return "needs a word that has no entry", f"needs {wanted}, but {absent[0]} has no entry"
            return None
        if _is_open(wanted):
            return None
        offers = self.atoms.get(wanted.name)
        if not offers:
            return "needs a category that nothing yields", f"nothing yields {wanted}"
        if all(match(wanted, offer) is None for offer in offers):
            found = ", ".join(sorted(map(str, offers))[:3])
            return "needs features that nothing has", f"needs {wanted}, but there is only {found}"
        return None


def _needs(item: Item) -> tuple[Category, ...]:
    return (*([item.source] if isinstance(item, UnaryRule) else []), *_arguments(item.category))


def unusable(grammar: Grammar) -> list[Finding]:
    """Functors that can never get an argument, and unary rules that never apply."""
    shapes = [(head(item.category), _needs(item)) for item in grammar.items]
    waiting = set(shapes)
    # `S/@X` takes anything and `@X/NP` yields anything; `(@X\@X)/@X` only passes on what it took.
    open_ended = any(_is_open(result) != any(map(_is_open, map(head, needs))) for result, needs in waiting)
    if open_ended or grammar.scoring.guess_unknown:
        return []
    supply = _Supply(grammar)
    # Whatever takes S/NP leaves that NP unfilled, so a functor can be used with no NP in the grammar.
    unfilled = (inner for _, needs in waiting for need in needs for inner in _arguments(need))
    gaps = {leaf for category in unfilled for leaf in _leaves(category)}
    supply.add(gaps)
    while ready := {shape for shape in waiting if all(n in gaps or not supply.lack(n) for n in shape[1])}:
        supply.add(result for result, _ in ready)
        waiting -= ready
    lacks = {
        shape: next(lack for need in shape[1] if need not in gaps and (lack := supply.lack(need)))
        for shape in waiting
    }
    return [
        Finding("unusable", item, *lacks[shape])
        for item, shape in zip(grammar.items, shapes, strict=True)
        if shape in lacks
    ]


def check(grammar: Grammar, pairs: Sequence[Pair] = ()) -> list[Finding]:
    """Duplicate entries, entries that can never be used, and the pairs that no parse reaches.

    Args:
        grammar: The grammar to check.
        pairs: Supervision that it should derive.
    """
    lost = unreachable(grammar, pairs, grammar.scoring) if pairs else []
    return [
        *duplicates(grammar),
        *unusable(grammar),
        *(Finding("unreachable", each.pair, each.cause, each.reason) for each in lost),
    ]
