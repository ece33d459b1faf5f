"""Entries and rules for the senses that the alignment found, and for their likely variants.

The lexicon is factored (Kwiatkowski et al. 2011). A lexeme is a token with the constant that it says. It
is tried in every frame of such constants, in every order, and with every kind of argument. An entry is
proposed if the pairs used it, or if as many new pairs can be expected to.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from ccglab_bridge.ccg.categories import Category, Functor
from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.grammar import Item, Scoring, UnaryRule
from ccglab_bridge.ccg.terms import Apply, Bound, Lambda, Term
from ccglab_bridge.learners.sentences.alignment import POSSIBLE, TokenAlignment
from ccglab_bridge.learners.sentences.forests import NO_ROOT, Order, Site, Use, orders
from ccglab_bridge.learners.sentences.kinds import general
from ccglab_bridge.learners.sentences.meanings import SLOT, Head, replaced
from ccglab_bridge.learners.sentences.pieces import Frame, Sense
from ccglab_bridge.learners.sentences.proposals import SILENT, Proposal, new_entry
from ccglab_bridge.learners.sentences.saying import BEGINNING, SayingModel
from ccglab_bridge.learners.sentences.selection import KindChoice, KindSelection
from ccglab_bridge.learners.sentences.tokens import Vocabulary

_USED, _SURE = 0.3, 0.8
"""Expected counts: of an entry that is kept, and of a lexeme that is lent."""
_LEAST_EXPECTED = 0.05
"""Uses of an entry for a token that was seen once."""
_RARITY = 0.3
"""The power of a token's count by which that grows. A rare token has had little chance to show its uses."""
_STANDING_IN = 2.0
"""An entry that takes any kind stands in for those that get none, so its uses count for more."""
_LEAST_INNER = 0.01
"""Of a sense that no pair has."""
_PRUNING = 1.5
"""How far below what it needed to be proposed, in log weight, training may take an entry that stays."""

_Lexeme: TypeAlias = tuple[int, Head | Sense]
"""A root's number with a core, or with a sense that has none or is silent."""


class _Candidate(NamedTuple):
    root: int
    sense: Sense
    order: Order | None
    choices: tuple[KindChoice, ...]
    inner: float
    """The chance of what the sense has in its own places."""

    @property
    def arguments(self) -> tuple[Category, ...]:
        return tuple([each.category for each in self.choices])

    @property
    def takes_any_kind(self) -> bool:
        return bool(self.order) and all(kind == general(kind) for kind in self.arguments)

    @property
    def is_loose(self) -> bool:
        return any(each.is_loose for each in self.choices)


def _lf(sense: Sense, order: Order | None) -> Term:
    """It takes its holes in `order`. It is not reduced."""
    constant = sense.core.constant if sense.core else None
    term = replaced(sense.frame.lf, {SLOT: constant}) if constant else sense.frame.lf
    last_first = [hole for hole, _ in reversed(order or ())]
    for hole in sorted(last_first):
        term = Apply(term, Bound(last_first.index(hole)))
    for _ in last_first:
        term = Lambda(term)
    return term


class MeaningfulItems:
    def __init__(self, alignment: TokenAlignment, selection: KindSelection, vocabulary: Vocabulary) -> None:
        self._alignment, self._selection, self._vocabulary = alignment, selection, vocabulary
        self._kinds, self._rows = selection.kinds.by_head, alignment.rows
        self._lexemes: dict[_Lexeme, float] = defaultdict(float)
        self._frames: dict[Hashable, dict[Frame, float]] = defaultdict(lambda: defaultdict(float))
        self._used: dict[Hashable, float] = defaultdict(float)
        self._chart = Chart([], Scoring())
        rows = self._rows
        for use, root, count in zip(
            rows.use.tolist(), rows.root.tolist(), alignment.counts.tolist(), strict=True
        ):
            site, order = rows.uses[use]
            sense = rows.senses[rows.sites[site].sense]
            self._used[root, sense, order, rows.sites[site].arguments] += count
            if sense.core and root != NO_ROOT:
                self._lexemes[root, sense.core] += count
                self._frames[self._pool(sense.core)][sense.frame] += count
            else:
                self._lexemes[root, sense] += count

    def _pool(self, core: Head) -> Hashable:
        """Whose frames it may borrow."""
        return general(self._kinds[core]), core.arity, core.variables

    def _lent(self) -> Iterator[_Lexeme]:
        """A sure lexeme lends its root to its constant's family, and its meaning to roots like its own."""
        roots, families = (
            self._rows.roots,
            {each.core: each.family for each in self._rows.senses if each.core},
        )
        members, alike = defaultdict[Hashable, list[Head]](list), defaultdict[str, list[int]](list)
        for core, family in families.items():
            members[family].append(core)
        for number, text in enumerate(roots):
            alike[text[:BEGINNING]].append(number)
        for (root, meaning), count in self._lexemes.items():
            if count > _SURE and root != NO_ROOT:
                if isinstance(meaning, Head):
                    yield from ((root, core) for core in members[families[meaning]])
                for other in alike[roots[root][:BEGINNING]]:
                    if roots[other].startswith(roots[root]) or roots[root].startswith(roots[other]):
                        yield other, meaning

    def _senses(self, meaning: Head | Sense) -> list[Sense]:
        if isinstance(meaning, Sense):
            return [meaning]
        frames = self._frames[self._pool(meaning)]
        return [Sense(frame, meaning, (meaning,)) for frame, count in frames.items() if count > POSSIBLE]

    def _candidates(self) -> Iterator[_Candidate]:
        selection, seen = self._selection, set(self._rows.senses)
        phrases = {kind for site in self._rows.sites for kind in site.arguments}
        phrases |= {self._kinds[sense.top] for sense in seen if sense.top in self._kinds}
        unspoken = set(self._kinds.values()) - phrases
        found = [lexeme for lexeme, count in self._lexemes.items() if count > POSSIBLE]
        for root, meaning in dict.fromkeys([*found, *self._lent()]):
            for sense in self._senses(meaning):
                inner = math.prod(selection.chance(*each) for each in sense.inner)
                if inner < _LEAST_INNER and sense not in seen:
                    continue
                places = [selection.choices.get(place, []) for place in sense.holes]
                places = [[each for each in choices if each.category not in unspoken] for choices in places]
                for choices in product(*places):
                    for order in [None] if root == NO_ROOT else orders(len(choices)):
                        yield _Candidate(root, sense, order, choices, inner)

    def _chances(self, candidates: list[_Candidate]) -> list[float]:
        """What the model gives them, as the rows of one more sentence."""
        rows, new = self._rows, np.arange(len(candidates))
        numbers, sentence = (
            {sense: number for number, sense in enumerate(rows.senses)},
            len(rows.sentence_counts),
        )
        sites = [
            Site(sentence, numbers.setdefault(each.sense, len(numbers)), each.arguments)
            for each in candidates
        ]
        extended = rows._replace(
            use=np.append(rows.use, len(rows.uses) + new),
            root=np.append(rows.root, np.array([each.root for each in candidates], dtype=np.intp)),
            uses=[
                *rows.uses,
                *(Use(site, each.order) for site, each in enumerate(candidates, len(rows.sites))),
            ],
            sites=[*rows.sites, *sites],
            senses=list(numbers),
            sentence_counts=np.append(rows.sentence_counts, 0),
        )
        chances = SayingModel(extended).chances(np.append(self._alignment.counts, 0 * new))
        return list(chances[len(rows.use) :].tolist())

    def _expected(self, candidates: list[_Candidate], chances: list[float]) -> list[float]:
        """How often each would be used in as many new pairs."""
        counts, of_any_kinds = [], defaultdict[Hashable, float](float)
        for each, chance in zip(candidates, chances, strict=True):
            shares = math.prod(choice.share for choice in each.choices)
            counts.append(self._selection.heads[each.sense.top] * each.inner * chance * shares)
            of_any_kinds[each.root, each.sense, each.order] += counts[-1]
        return [
            of_any_kinds[each.root, each.sense, each.order] * _STANDING_IN if each.takes_any_kind else count
            for each, count in zip(candidates, counts, strict=True)
        ]

    def proposals(self) -> list[Proposal]:
        candidates = list(self._candidates())
        chances = self._chances(candidates)
        found: dict[Item, Proposal] = {}
        for each, chance, count in zip(candidates, chances, self._expected(candidates, chances), strict=True):
            least = _LEAST_EXPECTED * self._vocabulary.counts.get(self._rows.roots[each.root], 1) ** _RARITY
            if (used := self._used.get((each.root, each.sense, each.order, each.arguments), 0)) > _USED:
                count = max(count, used, 2 * least)
            # A loose rule would take the output of every rule before it.
            if count > least and not (each.root == NO_ROOT and each.is_loose):
                slack, features = math.log(count / least) + _PRUNING, self._features(each)
                for item in self._items(each, chance):
                    found.setdefault(item.reweighted(0), Proposal(item, features, item.weight - slack))
        return list(found.values())

    def _items(self, each: _Candidate, chance: float) -> list[Item]:
        """A rule, or an entry for each spelling of the root."""
        root, sense, order, choices, inner = each
        category, lf = self._kinds[sense.top], self._chart.normal_form(_lf(sense, order))
        chance *= inner * self._selection.share_of_kind(sense.top) * math.prod(one.chance for one in choices)
        weight = math.log(chance)
        if order is None:
            return [UnaryRule(0, SILENT, choices[0].category, category, lf, weight)]
        for hole, direction in reversed(order):
            # Entries that take any kind would all compose with each other, and fill the chart.
            category = Functor(category, direction, choices[hole].category, "*" if each.is_loose else "")
        return [
            new_entry(text, category, lf, weight) for text in self._vocabulary.texts[self._rows.roots[root]]
        ]

    def _features(self, each: _Candidate) -> tuple[Hashable, ...]:
        root, sense, order, _, _ = each
        fills = [(place, self._kinds[head]) for place, head in sense.inner]
        fills += zip(sense.holes, each.arguments, strict=True)
        return (
            ("lexeme", root, sense.content),
            ("family", root, sense.family),
            ("content", sense.content),
            ("order", sense.content, order),
            ("lexeme's order", root, sense.content, order),
            *(("fill", fill) for fill in fills),
            *(("order's fill", order, fill) for fill in fills),
            *(("root's fill", root, fill) for fill in fills),
        )
