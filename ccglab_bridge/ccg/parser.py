"""Parsing with a grammar: counts, ranked meanings and their best derivations."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Category, Functor, atom
from ccglab_bridge.ccg.chart.backtrace import category_of, derivation_of, term_of, with_leaves
from ccglab_bridge.ccg.chart.cky import Chart, Words
from ccglab_bridge.ccg.chart.forest import Column, Lexeme, Packed, Tree
from ccglab_bridge.ccg.chart.inside import InsideScores
from ccglab_bridge.ccg.chart.lf_forest import with_lf
from ccglab_bridge.ccg.chart.ranking import Ranker
from ccglab_bridge.ccg.chart.term_store import TermId
from ccglab_bridge.ccg.derivations import Derivation, Meaning, Parse
from ccglab_bridge.ccg.grammar import Entry, Grammar
from ccglab_bridge.ccg.names import Name, symbol
from ccglab_bridge.ccg.terms import Const, Term, affix
from ccglab_bridge.errors import LimitError

_CACHED_PARTS = 1_000_000


def guessed_entries(word: Name) -> list[Entry]:
    """CCGlab's guess at an unknown word, in file order: it modifies whatever stands beside it."""
    anything, lf = atom("@X"), affix([Const(symbol(f"unknown-{word.text}"))])
    return [
        Entry(key, word, symbol("x"), Functor(anything, direction, anything, "*"), lf)
        for key, direction in ((-1, FORWARD), (-2, BACKWARD))
    ]


def _forms(columns: Sequence[Sequence[Entry]]) -> Words:
    return tuple(column[0].form if column else symbol("") for column in columns)


def _likeness(column: Column) -> tuple[object, list[int]]:
    """All that ranking looks at in a column but its constants, and those."""
    likeness: tuple[object, list[int]] | None = column.derived.get("likeness")
    if likeness is None:
        looks = [
            (each.constituent, each.template, each.weight, len(each.constants)) for each in column.lexemes
        ]
        constants = [constant for each in column.lexemes for constant in each.constants]
        likeness = column.derived["likeness"] = tuple(looks), constants
    return likeness


class _Answer(NamedTuple):
    columns: tuple[Column, ...]
    constants: list[int]
    derivations: int
    readings: list[tuple[float, InsideScores, float, TermId]]
    """Each with its score, sums, probability and logical form."""
    exact: bool


class Parser:
    """Parses under `grammar.scoring`. Keep one for many inputs: they share its work.

    Args:
        grammar: The grammar to parse with.
        expand_up_to: Under `ccglab` scoring, CCGlab's rounding and the order of its chart settle near
            ties, and its score for a unary rule over several words does not add up. There, inputs with
            up to this many derivations are scored one derivation at a time, as it does.
        always_expand: Score every input of up to that size so.
    """

    def __init__(self, grammar: Grammar, expand_up_to: int = 50_000, always_expand: bool = False) -> None:
        self.grammar = grammar
        self.lexicon: dict[Name, list[Entry]] = {}
        for entry in grammar.entries:
            self.lexicon.setdefault(entry.form, []).append(entry)
        self._expand_up_to = expand_up_to
        self._always_expand = always_expand
        self._forget()

    def _forget(self) -> None:
        self.chart = Chart(self.grammar.unary_rules, self.grammar.scoring)
        self._columns: dict[Name, Column] = {}
        fixed = dict.fromkeys(each for rule in self.chart.unary for each in rule.constants)
        self._fixed_numbers = {constant: number for number, constant in enumerate(fixed)}

    def unknown(self, words: Iterable[Name]) -> Words:
        return tuple(dict.fromkeys(word for word in words if word not in self.lexicon))

    def columns(self, words: Iterable[Name]) -> list[Column]:
        columns = []
        for word in words:
            column = self._columns.get(word)
            if column is None:
                guesses = guessed_entries(word) if self.grammar.scoring.guess_unknown else []
                column = self._columns[word] = self.chart.column(self.lexicon.get(word, guesses))
            columns.append(column)
        return columns

    def parse(
        self,
        words: Sequence[Name],
        best: int | None = 3,
        lf: Term | None = None,
        category: Category | None = None,
        by_category: bool = True,
    ) -> Parse:
        """The `best` meanings of `words` (`None`: all), one for each category and logical form.

        With `category`, only derivations of a matching category exist. With `lf`, only those with
        that logical form are counted and shown, though probabilities are still out of all. Without
        `by_category`, the categories of one logical form add up. Raises `LimitError`.
        """
        self._make_room()
        return self._parse(
            tuple(words), self.columns(words), self.unknown(words), best, lf, category, by_category
        )

    def parse_entries(
        self,
        columns: Sequence[Sequence[Entry]],
        best: int | None = 3,
        lf: Term | None = None,
        category: Category | None = None,
        by_category: bool = True,
    ) -> Parse:
        """As `parse`, with each token's entries given instead of looked up."""
        self._make_room()
        words = _forms(columns)
        return self._parse(words, list(map(self.chart.column, columns)), (), best, lf, category, by_category)

    def derivations(self, columns: Sequence[Sequence[Entry]], lf: Term | None = None) -> Iterator[Derivation]:
        """Every derivation over the given entries, or every one with logical form `lf`, one by one."""
        packed = self.chart.pack(list(map(self.chart.column, columns)), _forms(columns))
        if lf is not None:
            packed = with_lf(self.chart, packed, lf)
        return (
            derivation_of(self.chart, tree) for root in packed.forest.roots for tree in packed.trees(root)
        )

    def _make_room(self) -> None:
        if self.chart.size + len(self.chart.terms.nodes) > _CACHED_PARTS:
            self._forget()

    def _parse(
        self,
        words: Words,
        columns: list[Column],
        unknown: Words,
        best: int | None,
        lf: Term | None,
        category: Category | None,
        by_category: bool,
    ) -> Parse:
        packed = self.chart.pack(columns, words, category)
        if not packed.forest.roots:
            return Parse(words, unknown=unknown)
        # Inputs that differ only in the names of their constants have one answer, up to those names.
        numbers = dict(self._fixed_numbers)
        likenesses, constants = zip(*map(_likeness, packed.columns), strict=True)
        repeats = tuple([numbers.setdefault(each, len(numbers)) for column in constants for each in column])
        key = "answer", likenesses, repeats, best, by_category
        answer = None if lf else packed.forest.derived.get(key)
        if answer is None:
            answer = self._answer(packed, list(numbers), best, lf, by_category)
            if lf is None:
                packed.forest.derived[key] = answer
                self.chart.size += len(answer.readings) + len(repeats)
        return Parse(
            words, answer.derivations, self._meanings(answer, packed, numbers), answer.exact, unknown
        )

    def _answer(
        self, packed: Packed, constants: list[int], best: int | None, lf: Term | None, by_category: bool
    ) -> _Answer:
        ranker = Ranker(self.chart, packed, by_category)
        try:
            ranking = ranker.only(lf) if lf else ranker.best(best, self._expand_up_to, self._always_expand)
            readings = [
                (
                    score,
                    sums,
                    min(math.exp(sums.log_mass - ranking.log_mass), 1.0),
                    term_of(self.chart, sums.best),
                )
                for score, sums in ranking.readings[:best]
            ]
        except RecursionError:
            raise LimitError("a derivation has hundreds of unary steps, one above another") from None
        return _Answer(packed.columns, constants, ranking.derivations, readings, ranking.exact)

    def _meanings(self, answer: _Answer, packed: Packed, constants: Iterable[int]) -> tuple[Meaning, ...]:
        """`answer` in the words and constants of `packed`."""
        chart, values = self.chart, dict[TermId, Term]()
        names = {old: chart.constants[new] for old, new in zip(answer.constants, constants, strict=True)}

        def own_lexeme(token: int, lexeme: Lexeme) -> Lexeme:
            return packed.columns[token].lexemes[answer.columns[token].lexemes.index(lexeme)]

        def derive(tree: Tree) -> Derivation:
            return derivation_of(chart, with_leaves(tree, own_lexeme))

        return tuple(
            Meaning(
                category_of(chart, sums.best),
                chart.terms.unload(term, names, values),
                sums.derivations,
                score,
                probability,
                sums.best_score,
                partial(derive, sums.best),
            )
            for score, sums, probability, term in answer.readings
        )
