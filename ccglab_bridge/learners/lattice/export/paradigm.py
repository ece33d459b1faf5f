"""Which cells a lemma's table has: the bundles of its class, with a set of rival tags across the top.

A cell that training lacks is filled, unless the gap is too regular to be chance: the imperative has no
first person, though both are common.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

from ccglab_bridge.data.tags import CLOSE
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphotactics import END
from ccglab_bridge.learners.lattice.rivals import Rivals
from ccglab_bridge.learners.model import ParadigmCell

_Tokens: TypeAlias = tuple[str, ...]
_MOST_COLUMNS = 8
_RARE_COLUMN = 0.1
_MISSED = 4.0
"""What chance would have shown this often, and training never does, is taken not to exist."""


class _Place(NamedTuple):
    row: _Tokens
    column: str


class ParadigmLayout:
    def __init__(self, factors: Factors, word_class: str) -> None:
        classes = factors.classes
        self._factors = factors
        self._word_class = word_class
        self._morphotactics = factors.morphotactics(classes.groups[word_class])
        self._dimensions = self._morphotactics.dimensions
        self._own = Counter[_Tokens]()
        for tags, count in factors.bundles.items():
            if classes.class_of(tags) == word_class:
                self._own[tags.tokens] += count
        self._rivals = Rivals(self._own, self._dimensions)
        self._uses = Counter[str]()
        for tokens, count in self._own.items():
            self._uses.update(dict.fromkeys(tokens, count))
        self._runs = Counter(run for tokens in self._own for size in (1, 2, 3) for run in _runs(tokens, size))

    def cells(self, wanted: Sequence[str]) -> list[ParadigmCell]:
        """Row by row, the simplest first. Each has the `wanted` tags, even if training never had it so."""
        bundles = self._having(wanted, strictly=True) or self._having(wanted, strictly=False)
        columns = self._columns(bundles, wanted)
        known = {_place(tokens, columns): tokens for tokens, _ in reversed(bundles.most_common())}
        inflected = {row for row, column in known if column}
        optional = 2 * sum((row, "") in known for row in inflected) > len(inflected)
        cells, bundle = [], self._factors.bundle
        for row in sorted({row for row, _ in known}, key=lambda row: (len(row), [*map(self._rank, row)])):
            for column in ["", *columns]:
                tokens = known.get(_Place(row, column))
                if not tokens and (optional or (column and row in inflected)):
                    tokens = self._by_analogy(row, column)
                if tokens:
                    cells.append(ParadigmCell(bundle(row).replace("()", "(_)"), column, bundle(tokens)))
        return cells

    def _rank(self, tag: str) -> tuple[int, int, str]:
        """A sort key that keeps rivals together, the commonest first."""
        uses = self._uses
        return -max(uses[each] for each in (tag, *self._rivals.of(tag)[:3])), -uses[tag], tag

    def _having(self, wanted: Sequence[str], strictly: bool) -> Counter[_Tokens]:
        """The bundles that have `wanted` or can take it. `strictly`, only beside known neighbours."""
        stretches = self._factors.classes.stretches
        derived = [category for category, _ in stretches((self._word_class, *wanted))]
        found = Counter[_Tokens]()
        for tokens, count in self._own.items():
            # A word of another class is another word, unless it was asked for.
            if [category for category, _ in stretches(tokens)] != derived:
                continue
            added = list((Counter(wanted) - Counter(tokens)).elements())
            if any(rival in tokens for tag in added for rival in self._rivals.of(tag)):
                continue
            merged = tokens
            for tag in added:
                merged = self._with(merged, tag)
            fits = all(map(self._runs.get, _runs(merged, 2))) and self._is_plausible(merged, added)
            if merged in self._own or ((fits or not strictly) and not self._dimensions.conflict(merged)):
                found[merged] += count
        return found

    def _by_analogy(self, row: _Tokens, column: str) -> _Tokens | None:
        tokens = self._with(row, column) if column else row
        is_plausible = self._is_plausible(tokens, [column] if column else [])
        return tokens if is_plausible and not self._dimensions.conflict(tokens) else None

    def _with(self, tokens: _Tokens, tag: str) -> _Tokens:
        """`tokens` with `tag` in its likeliest place."""
        chance = self._morphotactics.chance
        return max(
            ((*tokens[:at], tag, *tokens[at:]) for at in range(len(tokens), 0, -1)),
            key=lambda each: prod(chance(each[:at], step) for at, step in enumerate((*each[1:], END), 1)),
        )

    def _is_plausible(self, tokens: _Tokens, added: Sequence[str]) -> bool:
        runs, uses, words = self._runs, self._uses, self._own.total()
        strangers = [pair for pair in product(added, tokens[1:]) if not self._dimensions.meet(*pair)]
        # Tags that stand apart may miss each other for reasons of meaning alone, so that takes more evidence.
        missed = [
            uses[one] * uses[other] / words / abs(tokens.index(one) - tokens.index(other)) ** 2
            for one, other in strangers
            if one != other
        ]
        missed += [
            runs[run[:2]] * runs[run[1:]] / (runs[run[1:2]] or 1) for run in _runs(tokens, 3) if not runs[run]
        ]
        return max(missed, default=0) < _MISSED

    def _columns(self, bundles: Counter[_Tokens], wanted: Sequence[str]) -> list[str]:
        """The set of rivals that saves most rows."""
        uses = Counter(
            tag
            for tokens in bundles
            for tag in tokens[1:]
            if tag not in wanted and not tag.endswith("(") and tag != CLOSE
        )
        choices = []
        for seed in sorted(uses):
            members = [seed]
            for tag in self._rivals.of(seed):
                if uses[seed] >= uses[tag] > _RARE_COLUMN * uses[seed] and not any(
                    self._dimensions.meet(tag, each) for each in members
                ):
                    members.append(tag)
            if 1 < len(members) <= _MOST_COLUMNS:
                choices.append(members)
        best = max(choices, key=lambda tags: sum(uses[tag] for tag in tags) * (1 - 1 / len(tags)), default=[])
        # Persons read best in their own order, and singulars first.
        if all(re.search(r"\d", tag) for tag in best):
            return sorted(best, key=lambda tag: ("SG" not in tag, tag.endswith("P"), tag))
        return sorted(best, key=lambda tag: (not tag.endswith(("SG", "NOM")), -self._uses[tag], tag))


def _place(tokens: _Tokens, columns: Sequence[str]) -> _Place:
    for at in range(len(tokens) - 1, 0, -1):
        if tokens[at] in columns:
            return _Place(tokens[:at] + tokens[at + 1 :], tokens[at])
    return _Place(tokens, "")


def _runs(tokens: _Tokens, size: int) -> list[_Tokens]:
    ended = (*tokens, END)
    return [ended[at : at + size] for at in range(len(ended) - size + 1)]
