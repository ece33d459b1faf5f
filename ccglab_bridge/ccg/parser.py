"""Parsing with a grammar: counts, ranked meanings and their best derivations."""

import math
from collections.abc import Iterable, Iterator, Sequence

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Category, Functor, atom
from ccglab_bridge.ccg.chart import Chart, Words
from ccglab_bridge.ccg.derivations import Derivation, Meaning, Parse
from ccglab_bridge.ccg.forest import Column, Lexeme, Tree
from ccglab_bridge.ccg.grammar import Entry, Grammar
from ccglab_bridge.ccg.names import Name, symbol
from ccglab_bridge.ccg.ranking import Ranker
from ccglab_bridge.ccg.readings import with_lf
from ccglab_bridge.ccg.reduction import TermId
from ccglab_bridge.ccg.rules import RULE_NAMES
from ccglab_bridge.ccg.scores import Sums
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


class Parser:
    """Parses under `grammar.scoring`. Keep one for many inputs: they share its work.

    Under `ccglab` scoring, CCGlab's rounding and the order of its chart settle near ties, and its
    score for a unary rule over several words does not add up. There, inputs with up to
    `expand_up_to` derivations are scored one derivation at a time, as it does; with
    `always_expand`, all such inputs are.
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
        return (self._derivation(tree)[0] for root in packed.forest.roots for tree in packed.trees(root))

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
        ranker = Ranker(self.chart, packed, by_category)
        try:
            ranking = ranker.only(lf) if lf else ranker.best(best, self._expand_up_to, self._always_expand)
            meanings = [self._meaning(*reading, ranking.log_mass) for reading in ranking.readings[:best]]
        except RecursionError:
            raise LimitError("a derivation has hundreds of unary steps, one above another") from None
        return Parse(words, ranking.derivations, tuple(meanings), ranking.exact, unknown)

    def _meaning(self, score: float, sums: Sums, log_mass: float) -> Meaning:
        derivation, term = self._derivation(sums.best)
        probability = min(math.exp(sums.log_mass - log_mass), 1.0)
        return Meaning(
            derivation.category,
            self.chart.value(term),
            sums.derivations,
            score,
            probability,
            derivation,
            sums.best_score,
        )

    def _derivation(self, tree: Tree) -> tuple[Derivation, TermId]:
        chart = self.chart
        if isinstance(tree, Lexeme):
            return Derivation(tree.item.category, tree.item.lf, "", (), tree.item), chart.lf(tree)
        node, rule, left, right = tree
        first, term = self._derivation(left)
        if right is None:
            term, unary = chart.terms.apply(chart.lf(chart.unary[rule]), term), chart.unary_rules[rule]
            return Derivation(
                chart.category(node), self.chart.value(term), str(unary.name), (first,), unary
            ), term
        second, other = self._derivation(right)
        term = chart.combine_terms(rule, term, other)
        return Derivation(
            chart.category(node), self.chart.value(term), RULE_NAMES[rule], (first, second)
        ), term
