"""Atomic categories, found by clustering the constants that fill the same argument places.

`!city` and `!lake` both stand under `!largest`, `!major` and `!count`, so `merging` makes them one kind,
named after one of its constants. Kinds that ever share a place share an atom, and differ in a feature:
`N[kind=city]`, `N[kind=state]`. So a plain `N` takes either.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, TypeAlias

from ccglab_bridge.ccg.categories import Atom, Category, atom
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.ccg.names import Name, is_bare, symbol
from ccglab_bridge.learners.sentences.meanings import ArgumentPlace, Head, Subtree, tree_of
from ccglab_bridge.learners.sentences.merging import merged
from ccglab_bridge.learners.sentences.tokens import TrainingSentence

SENTENCE = atom("S")
_KIND = symbol("kind")

_MOST_APART = 60
"""Functions that may each keep a kind. Every kind costs entries in what takes it."""
_ATOM_NAMES = (("NP", "N"), ("Pred",), ("Rel",))
"""By how many variables their meanings take."""

_Fills: TypeAlias = dict[Head, Counter[ArgumentPlace | None]]
"""How often each head fills each place. None is the place of a whole meaning."""


class Kinds(NamedTuple):
    by_head: dict[Head, Category]

    def of(self, tree: Subtree, sentence: TrainingSentence) -> Category:
        return sentence.named[tree].entry.category if tree in sentence.named else self.by_head[tree.outline]


def general(category: Category) -> Category:
    """What matches every kind of the same atom."""
    return Atom(category.name) if isinstance(category, Atom) else category


def _merged(groups: list[list[Head]], fills: _Fills) -> list[list[Head]]:
    seen = [sum((fills[head] for head in group), Counter()) for group in groups]
    return [[head for number in cluster for head in groups[number]] for cluster in merged(seen)]


def _clusters(heads: Sequence[Head], fills: _Fills, apart: Collection[Head]) -> list[list[Head]]:
    """Heads with the very same places start as one cluster, which leaves few to compare."""
    alike: dict[frozenset[ArgumentPlace | None], list[Head]] = {}
    for head in heads:
        if head not in apart:
            alike.setdefault(frozenset(fills[head]), []).append(head)
    return [[head] for head in heads if head in apart] + (_merged([*alike.values()], fills) if alike else [])


class _Connected(NamedTuple):
    variables: int
    places: set[ArgumentPlace | None]
    heads: list[Head]


def _types(fills: _Fills) -> list[list[Head]]:
    """The heads that shared places connect, the commonest group first."""
    groups: list[_Connected] = []
    for head, seen in fills.items():
        places, heads = set(seen), [head]
        for other in [each for each in groups if each.variables == head.variables and each.places & places]:
            groups.remove(other)
            places, heads = places | other.places, other.heads + heads
        groups.append(_Connected(head.variables, places, heads))
    return sorted(
        (each.heads for each in groups), key=lambda heads: -sum(fills[each].total() for each in heads)
    )


def fresh_name(wishes: Sequence[str], taken: set[Name]) -> str:
    """The first of `wishes` that is not `taken`, or the last with a number. It is then taken."""
    plain = [re.sub(r"^[\W\d_]+|\W", "", wish) for wish in wishes]
    numbered = (f"{plain[-1] or 'x'}{number}" for number in count(2))
    names = (name for each in (plain, numbered) for name in each)
    name = next(name for name in names if is_bare(name) and symbol(name) not in taken)
    taken.add(symbol(name))
    return name


def with_kinds(names: Sequence[Entry]) -> list[Entry]:
    """Names such as `!stateid !ohio` and `!riverid !ohio` get a feature, so that a verb can choose."""
    heads = [tree.constant if tree.arguments else None for tree in (tree_of(each.lf) for each in names)]
    if len(set(heads)) < 2:
        return list(names)
    taken = set[Name]()
    values = {head: fresh_name([head.name.text if head else "name"], taken) for head in dict.fromkeys(heads)}

    def refined(entry: Entry, value: str) -> Entry:
        category = entry.category
        if not isinstance(category, Atom) or _KIND in dict(category.features):
            return entry
        return replace(entry, category=Atom(category.name, (*category.features, (_KIND, symbol(value)))))

    return [refined(entry, values[head]) for entry, head in zip(names, heads, strict=True)]


def _seeded(sentences: Iterable[TrainingSentence], fills: _Fills) -> dict[Head, Category]:
    """A head that the seed's names usually have keeps their category, so that a new name gets it too."""
    seen: dict[Head, Counter[Category]] = {}
    for sentence in sentences:
        for tree, named in sentence.named.items():
            seen.setdefault(tree.outline, Counter())[named.entry.category] += 1
    usual = {head: each for head, each in seen.items() if 2 * each.total() >= fills[head].total()}
    return {head: each.most_common(1)[0][0] for head, each in usual.items()}


def find_kinds(
    sentences: Sequence[TrainingSentence], atoms: Collection[Name], is_wrapped: bool, wordy: bool
) -> Kinds:
    """The category of each head. A new atom is none of `atoms`, unless it is `S`.

    If whole meanings are of one kind, and nothing `is_wrapped` round them, that kind is `S`.
    In `wordy` sentences the commonest functions each keep a kind, since each may have its own cues.
    """
    fills: _Fills = {}
    for sentence in sentences:
        for tree in sentence.fillers():
            fills.setdefault(tree.outline, Counter())[tree.place] += 1
    kinds = _seeded(sentences, fills)
    functions = sorted((head for head in fills if head.arity), key=lambda head: -fills[head].total())
    apart = set(functions[:_MOST_APART] if wordy else ())
    wholes = {head for head, seen in fills.items() if None in seen}
    taken = {*atoms, SENTENCE.name}
    for connected in _types(fills):
        named = [kinds[head] for head in connected if head in kinds]
        heads = [head for head in connected if head not in kinds]
        if not heads:
            continue
        clusters = _clusters(heads, fills, apart)
        is_main = wholes.issubset(heads) and not is_wrapped
        if is_main and len(clusters) == 1:
            kinds |= dict.fromkeys(heads, SENTENCE)
            continue
        shared = [each for each in named if isinstance(each, Atom) and _KIND in dict(each.features)]
        values = {dict(each.features)[_KIND] for each in shared}
        wishes = ["Main"] if is_main else _ATOM_NAMES[min(heads[0].variables, 2)]
        name = shared[0].name if shared else symbol(fresh_name(wishes, taken))
        for cluster in clusters:
            constant = max(cluster, key=lambda head: (not head.arity, fills[head].total())).constant
            value = symbol(fresh_name([constant.name.text if constant else "variable"], values))
            kinds |= dict.fromkeys(cluster, Atom(name, ((_KIND, value),) if shared or clusters[1:] else ()))
    return Kinds(kinds)
