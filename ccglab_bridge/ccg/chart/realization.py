r"""Chart realization (Kay 1996; White 2006): every constituent that can grow into one logical form.

It is CKY with no string positions. Two signs may combine if together they use no constant more often
than the wanted form has it, and the result is kept if it can still become part of that form. For
`!see !bird !man`, `gör : \y\x.!see y x` takes `!bird`; with `!man` it is built, and dropped at once.

Entries with no constants could pile up for ever, so signs are taken in order of how many of those they
need, up to a bound. A sign is stored once, however it is reached, so the graph of signs can have cycles.
"""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ccglab_bridge import limits
from ccglab_bridge.ccg.chart.cky import Chart, Words
from ccglab_bridge.ccg.chart.forest import Lexeme
from ccglab_bridge.ccg.chart.lf_forest import numbered_lf
from ccglab_bridge.ccg.chart.lf_pruning import JUNK, GoldLfFilter
from ccglab_bridge.ccg.chart.term_store import NoNormalFormError, TermId
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.errors import LimitError

_COUNT_BITS = 10


class Phrase(NamedTuple):
    """Tokens that spell a sign, with their entries' total weight and how many have no meaning."""

    tokens: Words
    weight: float
    empty: int


class _SignKey(NamedTuple):
    constituent: int
    term: TermId
    stage: int
    """As in `Node`."""
    is_word: bool
    singleton: Words
    """The words of a singleton category, if it stands only for those."""


@dataclass(slots=True, eq=False)
class Sign:
    """A category with a logical form, and every way to build it."""

    key: _SignKey
    bag: int
    """How often it has each constant, `_COUNT_BITS` bits to each."""
    allowance: int
    """The most entries without a meaning that it may hold."""
    empty: int
    """The fewest that it needs."""
    phrases: list[Phrase] = field(default_factory=list)
    edges: list[tuple["Sign", "Sign | None", float]] = field(default_factory=list)
    """Two signs in order, or one with the weight of a unary rule."""
    is_done: bool = False


class SignChart:
    """Give it entries and singletons, then ask for its `rounds`."""

    def __init__(self, chart: Chart, lf: Term, empty_per_constant: int) -> None:
        self._chart = chart
        self._per_constant = empty_per_constant
        self.places: dict[int, int] = {}
        self._wanted = chart.terms.load(
            lf, lambda constant: self.places.setdefault(chart.constant_id(constant), len(self.places))
        )
        self._filter = GoldLfFilter(chart.terms, self._wanted, can_discard=False)
        self._junk = chart.terms.leaf(JUNK)
        self._unary = [numbered_lf(chart.terms, rule, self.places) for rule in chart.unary]
        self._bags: dict[TermId, tuple[int, int]] = {self._junk: (0, 0)}
        # Taking a bag from the wanted one borrows a guard bit wherever it has too many of a constant.
        self._guards = sum(1 << (_COUNT_BITS * (place + 1) - 1) for place in self.places.values())
        self._room = self._bag(self._wanted)[0] | self._guards
        self._signs: dict[_SignKey, Sign] = {}
        self._agenda: dict[int, list[Sign]] = {}
        self._done: dict[tuple[int, Words], list[Sign]] = {}
        self._partners: dict[tuple[int, Words], list[tuple[list[Sign], bool, int, int]]] = {}
        self._tried = 0

    def _bag(self, term: TermId) -> tuple[int, int]:
        """The constants of `term` as a bag, and their number."""
        if term not in self._bags:
            labels = self._chart.terms.outline(term)[1]
            self._bags[term] = sum([1 << _COUNT_BITS * label for label in labels]), len(labels)
        return self._bags[term]

    def _sign(self, key: _SignKey, empty: int) -> Sign | None:
        sign = self._signs.get(key)
        if sign is None:
            bag, size = self._bag(key.term)
            allowance = self._per_constant * max(size, 1)
            if empty > allowance or (self._room - bag) & self._guards != self._guards:
                return None
            sign = self._signs[key] = Sign(key, bag, allowance, empty)
        elif empty >= sign.empty:
            return sign
        sign.empty = empty
        self._agenda.setdefault(empty, []).append(sign)
        return sign

    def add_entry(self, lexeme: Lexeme, form: Words, to_discard: bool = False) -> None:
        """With `to_discard`, only as an argument that a functor ignores, as in `it rains`."""
        term = (
            self._junk
            if to_discard
            else self._filter.narrowed(numbered_lf(self._chart.terms, lexeme, self.places))
        )
        empty = int(to_discard or not lexeme.constants)
        if term is not None and (sign := self._sign(_SignKey(lexeme.constituent, term, 0, True, ()), empty)):
            sign.phrases.append(Phrase(form, lexeme.weight, empty))

    def add_singleton(self, words: Words, constituent: int, terms: Iterable[TermId]) -> None:
        """`terms` are what the words mean, with the chart's constants as labels."""
        labels = tuple([self.places.get(constant, JUNK) for constant in range(len(self._chart.constants))])
        kept = [self._filter.narrowed(self._chart.terms.relabel(term, labels)) for term in terms]
        for term in (self._junk, *kept):
            # The functor that names these words is what licenses them, so they do not count as empty.
            if term is not None and (
                sign := self._sign(_SignKey(constituent, term, len(self._unary), False, words), 0)
            ):
                sign.phrases.append(Phrase(words, 0.0, 0))

    def rounds(self) -> Iterator[tuple[int, list[Sign]]]:
        """The signs with the wanted form, each time that all with so many empty entries are built.

        Raises `LimitError`.
        """
        roots: list[Sign] = []
        while self._agenda:
            waiting = self._agenda[fewest := min(self._agenda)]
            while waiting:
                if not (sign := waiting.pop()).is_done:
                    sign.is_done = True
                    self._raise(sign)
                    self._combine(sign)
                    if sign.key.term == self._wanted and not sign.key.singleton:
                        roots.append(sign)
            del self._agenda[fewest]
            yield fewest if self._agenda else sys.maxsize, roots

    def _raise(self, sign: Sign) -> None:
        terms, key = self._chart.terms, sign.key
        for rule, constituent in self._chart.raisings(key.constituent, key.is_word):
            if (
                rule >= key.stage
                and (term := self._filter.narrowed(terms.apply(self._unary[rule], key.term))) is not None
            ):
                made = self._sign(_SignKey(constituent, term, rule + 1, key.is_word, ()), sign.empty)
                if made:
                    made.edges.append((sign, None, self._chart.unary[rule].weight))

    def _file(self, sign: Sign) -> list[tuple[list[Sign], bool, int, int]]:
        """Put it among its category's signs. Returns their partners, each with its side, rule and result."""
        own = sign.key.constituent, sign.key.singleton
        if own not in self._done:
            self._done[own], self._partners[own] = [], []
            self._count(4 * len(self._done))
            for other in self._done:
                for left, right in {(own, other): None, (other, own): None}:
                    for rule, made in self._chart.combinations(left[0], right[0], (left[1], right[1])):
                        self._partners[left].append((self._done[right], True, rule, made))
                        self._partners[right].append((self._done[left], False, rule, made))
        self._done[own].append(sign)
        return self._partners[own]

    def _combine(self, sign: Sign) -> None:
        room, guards, combine_terms = self._room - sign.bag, self._guards, self._chart.combine_terms
        for others, on_right, rule, constituent in self._file(sign):
            fitting = [other for other in others if (room - other.bag) & guards == guards]
            self._count(len(fitting) + len(others) // 32)
            for other in fitting:
                left, right = (sign, other) if on_right else (other, sign)
                try:
                    term = self._filter.narrowed(combine_terms(rule, left.key.term, right.key.term))
                except NoNormalFormError:
                    continue
                if term is not None and (
                    made := self._sign(_SignKey(constituent, term, 0, False, ()), sign.empty + other.empty)
                ):
                    made.edges.append((left, right, 0.0))

    def _count(self, tried: int) -> None:
        self._tried += tried
        if self._tried > limits.GENERATION_PAIRS:
            raise LimitError(
                f"generating passes the limit of {limits.GENERATION_PAIRS:,} combinations; "
                "try fewer --rules or --empty"
            )
