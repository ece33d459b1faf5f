"""Parsing with a grammar: counts, ranked meanings and their best derivations."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Category, Functor, atom
from ccglab_bridge.ccg.chart.backtrace import category_of, derivation_of, term_of, with_leaves
from ccglab_bridge.ccg.chart.cky import Chart, Spans, Words
from ccglab_bridge.ccg.chart.forest import Column, Lexeme, Packed, Tree
from ccglab_bridge.ccg.chart.inside import InsideScores
from ccglab_bridge.ccg.chart.lf_forest import with_lf
from ccglab_bridge.ccg.chart.ranking import Ranker
from ccglab_bridge.ccg.chart.term_store import TermId
from ccglab_bridge.ccg.derivations import Derivation, Meaning, Parse
from ccglab_bridge.ccg.grammar import Entry, Grammar, Scoring
from ccglab_bridge.ccg.names import Name, symbol
from ccglab_bridge.ccg.spellings import Spellings
from ccglab_bridge.ccg.terms import Const, Term, affix
from ccglab_bridge.ccg.written import Cuts, Cutter, is_affix
from ccglab_bridge.errors import LimitError

_CACHED_PARTS = 1_000_000
_ANY_ATOM = atom("?any")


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


class Tokens(NamedTuple):
    """An input as the chart takes it: a column and a form for each token, of any cut."""

    columns: Sequence[Column]
    forms: Words
    unknown: Words = ()
    cuts: Cuts | None = None

    @property
    def spans(self) -> Spans:
        """`None` if the tokens simply follow one another."""
        if self.cuts is None or self.last_place == len(self.forms) <= limits.INPUT_TOKENS:
            return None
        return tuple([(arc.start, arc.end) for arc in self.cuts.arcs])

    @property
    def last_place(self) -> int:
        return len(self.cuts.offsets) - 1 if self.cuts else len(self.forms)

    def goal(self, asked: Category | None) -> Category | None:
        """A skipped word may be just what a functor lacks, so the rest must be complete without it."""
        return _ANY_ATOM if asked is None and self.cuts and self.cuts.has_gap else asked

    def text(self, start: int, end: int) -> str:
        return self.cuts.written(start, end) if self.cuts else " ".join(map(str, self.forms[start:end]))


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
        self._switched: dict[Scoring, Parser] = {}
        self._forget()

    def _forget(self) -> None:
        self.chart = Chart(self.grammar.unary_rules, self.grammar.scoring)
        self._columns: dict[str, Column] = {}
        self._affix_columns: dict[Name, Column] = {}
        fixed = dict.fromkeys(each for rule in self.chart.unary for each in rule.constants)
        self._fixed_numbers = {constant: number for number, constant in enumerate(fixed)}

    @cached_property
    def _cutter(self) -> Cutter:
        return Cutter(self.grammar.entries, self.grammar.scoring.skip_unknown)

    def switched(self, scoring: Scoring) -> "Parser":
        """A parser of the same entries under other switches. It is kept, with its work."""
        if scoring not in self._switched:
            self._switched[scoring] = Parser(replace(self.grammar, scoring=scoring))
        self._switched[scoring].make_room()
        return self._switched[scoring]

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.lexicon)

    def unknown(self, words: Sequence[Name]) -> Words:
        """The words that have no entry or, if the grammar segments, no cut."""
        if self.grammar.scoring.segment:
            return self._cutter.cut(words).unknown
        return tuple({word: None for word in words if word not in self.lexicon})

    def tokens(self, words: Sequence[Name]) -> Tokens:
        if not self.grammar.scoring.segment:
            columns = self.columns(words)
            all_listed = all(column.lexemes for column in columns) and not self.grammar.scoring.guess_unknown
            return Tokens(columns, tuple(words), () if all_listed else self.unknown(words))
        cuts = self._cutter.cut(words)
        forms = tuple([arc.form for arc in cuts.arcs])
        columns = [
            self._affix_column(arc.form) if arc.only_affixes else column
            for arc, column in zip(cuts.arcs, self.columns(forms), strict=True)
        ]
        return Tokens(columns, forms, cuts.unknown, cuts)

    def _affix_column(self, form: Name) -> Column:
        if form not in self._affix_columns:
            pairs = zip(self.lexicon[form], self._columns[form.key].lexemes, strict=True)
            self._affix_columns[form] = Column.of([lexeme for entry, lexeme in pairs if is_affix(entry)])
        return self._affix_columns[form]

    def pack(self, words: Sequence[Name], category: Category | None = None) -> Packed:
        """The forest of every derivation of `words`, over every cut if the grammar segments."""
        tokens = self.tokens(words)
        return self.chart.pack(tokens.columns, tokens.forms, tokens.goal(category), tokens.spans)

    def columns(self, words: Iterable[Name]) -> list[Column]:
        columns = []
        for word in words:
            column = self._columns.get(word.key)
            if column is None:
                guesses = guessed_entries(word) if self.grammar.scoring.guess_unknown else []
                column = self._columns[word.key] = self.chart.column(self.lexicon.get(word, guesses))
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
        self.make_room()
        return self._parse(tuple(words), self.tokens(words), best, lf, category, by_category)

    def parse_entries(
        self,
        columns: Sequence[Sequence[Entry]],
        best: int | None = 3,
        lf: Term | None = None,
        category: Category | None = None,
        by_category: bool = True,
    ) -> Parse:
        """As `parse`, with each token's entries given instead of looked up."""
        self.make_room()
        words = _forms(columns)
        tokens = Tokens(list(map(self.chart.column, columns)), words)
        return self._parse(words, tokens, best, lf, category, by_category)

    def derivations(self, columns: Sequence[Sequence[Entry]], lf: Term | None = None) -> Iterator[Derivation]:
        """Every derivation over the given entries, or every one with logical form `lf`, one by one."""
        packed = self.chart.pack(list(map(self.chart.column, columns)), _forms(columns))
        if lf is not None:
            packed = with_lf(self.chart, packed, lf)
        return (
            derivation_of(self.chart, tree) for root in packed.forest.roots for tree in packed.trees(root)
        )

    def make_room(self) -> None:
        """Start a new `chart` if this one has grown large."""
        if self.chart.size + len(self.chart.terms.nodes) > _CACHED_PARTS:
            self._forget()

    def _parse(
        self,
        words: Words,
        tokens: Tokens,
        best: int | None,
        lf: Term | None,
        category: Category | None,
        by_category: bool,
    ) -> Parse:
        packed = self.chart.pack(tokens.columns, tokens.forms, tokens.goal(category), tokens.spans)
        unknown = tokens.unknown
        skipped = tokens.cuts.skipped if tokens.cuts else ()
        if not packed.forest.roots:
            return Parse(words, unknown=unknown, skipped=skipped)
        # Inputs that differ only in the names of their constants have one answer, up to those names.
        numbers = dict(self._fixed_numbers)
        likenesses, constants = zip(*map(_likeness, packed.columns), strict=True)
        repeats = tuple([numbers.setdefault(each, len(numbers)) for column in constants for each in column])
        key = "answer", likenesses, repeats, best, by_category
        is_shared = lf is None and not packed.forest.rival_cuts
        answer = packed.forest.derived.get(key) if is_shared else None
        if answer is None:
            answer = self._answer(packed, list(numbers), best, lf, by_category)
            if is_shared:
                packed.forest.derived[key] = answer
                self.chart.size += len(answer.readings) + len(repeats)
        return Parse(
            words, answer.derivations, self._meanings(answer, packed, numbers), answer.exact, unknown, skipped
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
        chart = self.chart
        values: dict[TermId, Term] = {}
        names = {old: chart.constants[new] for old, new in zip(answer.constants, constants, strict=True)}

        def own_lexeme(token: int, lexeme: Lexeme) -> Lexeme:
            return packed.columns[token].lexemes[answer.columns[token].lexemes.index(lexeme)]

        def derive(tree: Tree) -> Derivation:
            return derivation_of(chart, tree if packed.forest.rival_cuts else with_leaves(tree, own_lexeme))

        return tuple(
            Meaning(
                category_of(chart, sums.best),
                chart.terms.unload(term, names, values),
                sums.derivations,
                score,
                probability,
                sums.best_score,
                partial(derive, sums.best),
                self.grammar.scoring.estimator,
            )
            for score, sums, probability, term in answer.readings
        )
