"""The driver's replies as Python values."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import sexpdata

from ccglab_bridge.ccg.categories import Atom, Category, Functor, Singleton
from ccglab_bridge.ccg.ccglab_order.singles import shortest
from ccglab_bridge.ccg.derivations import Derivation, Meaning
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.ccg.names import Name, symbol
from ccglab_bridge.ccg.parser import guessed_entries
from ccglab_bridge.ccg.terms import Apply, Bound, Const, Free, Lambda, Term, constants
from ccglab_bridge.engines.ccglab.encoding import Job
from ccglab_bridge.formats.compiled import DIRECTIONS, MODALITIES


def read_reply(text: str) -> list[Any]:
    """A reply as nested lists of numbers and strings."""
    reply: list[Any] = sexpdata.loads(text, true=None)
    return reply


class Decoder:
    """Reads the readings of one input, giving back the names that `job` numbered."""

    def __init__(self, job: Job, words: Sequence[Name]) -> None:
        self._names, self._items, self._words = job.names, job.items, words

    def _name(self, text: str) -> Name:
        name = self._names.get(text.lstrip("?@"))
        # Only the meta-category of a guessed word is not one of ours.
        return name if isinstance(name, Name) else symbol(text.upper())

    def _category(self, data: list[Any]) -> Category:
        kind, *parts = data
        if str(kind) == ":functor":
            result, direction, modality, lexical, argument = parts
            slash, mark = DIRECTIONS[str(direction).upper()], MODALITIES[str(modality).upper()]
            return Functor(self._category(result), slash, self._category(argument), mark, bool(lexical))
        if str(kind) == ":singleton":
            return Singleton(tuple(map(self._name, parts)))
        features = ((self._name(feature), self._name(value)) for feature, value in parts[1:])
        return Atom(self._name(parts[0]), tuple(sorted(features, key=lambda feature: feature[0].key)))

    def _term(self, data: Any) -> Term:
        if isinstance(data, int):
            return Bound(data)
        if isinstance(data, str):
            name = self._names[str(data)]
            assert isinstance(name, Const | Free)
            return name
        kind, *parts = data
        if str(kind) == ":guess":
            return constants(guessed_entries(self._name(parts[0]))[0].lf)[0]
        return Lambda(self._term(parts[0])) if str(kind) == ":lambda" else Apply(*map(self._term, parts))

    def _derivation(self, data: list[Any], start: int) -> Derivation:
        rule, key, category_data, term_data, *below = data
        category, lf = self._category(category_data), self._term(term_data)
        item = self._items[key - 1] if key else None
        if not below:
            item = item or next(e for e in guessed_entries(self._words[start]) if e.category == category)
            return Derivation(item.category, item.lf, item=item)
        children = []
        for child in below:
            children.append(self._derivation(child, start))
            start += len(list(children[-1].leaves()))
        # 3.4 calls subcomposition O.
        name = rule.replace("O", "D") if item is None or isinstance(item, Entry) else str(item.name)
        return Derivation(category, lf, name, tuple(children), item)

    def _meaning(self, reading: list[Any]) -> Meaning:
        count, total, probability, score, tree = reading
        derivation = self._derivation(tree, 0)
        category, lf = derivation.category, self._term(tree[3])
        return Meaning(category, lf, count, shortest(total), probability, shortest(score), lambda: derivation)

    def meanings(self, readings: list[Any]) -> tuple[Meaning, ...]:
        """CCGlab ranks logical forms only. The categories of one go by probability, then by name."""
        by_form = groupby(map(self._meaning, readings), key=lambda meaning: meaning.lf)
        return tuple(
            meaning
            for _, meanings in by_form
            for meaning in sorted(
                meanings, key=lambda each: (-round(each.probability, 6), str(each.category))
            )
        )
