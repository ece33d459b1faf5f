"""Parsing with a grammar: counts, ranked meanings and their best derivations."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from ccglab_bridge import limits
from ccglab_bridge.ccg.candidates import likely_lfs
from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Category, Functor, atom
from ccglab_bridge.ccg.chart import Chart, Words
from ccglab_bridge.ccg.derivations import Derivation, Meaning, Parse
from ccglab_bridge.ccg.forest import Column, Lexeme, Node, Packed, Tree
from ccglab_bridge.ccg.grammar import Entry, Grammar
from ccglab_bridge.ccg.names import Name, symbol
from ccglab_bridge.ccg.readings import Template, by_template, with_lf
from ccglab_bridge.ccg.reduction import TermId
from ccglab_bridge.ccg.rules import RULE_NAMES
from ccglab_bridge.ccg.scores import Summer, Sums, add_up
from ccglab_bridge.ccg.search import Choice, Found, best_first
from ccglab_bridge.ccg.terms import Const, Term, affix
from ccglab_bridge.errors import LimitError

TEMPLATE_BUDGET = 60_000
"""Combinations of partial logical forms that the proof of the best meanings may take."""
_EXTRA_CANDIDATES = 8
_MOST_GUESSED = 50
_CACHED_PARTS = 1_000_000

_Ranked: TypeAlias = tuple[float, list[Sums]]
"""A logical form's score, and its derivations: all together, or category by category."""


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
        self._additive = grammar.scoring.estimator == "ccglab"
        self._expand_up_to = expand_up_to
        self._always_expand = always_expand
        self._forget()

    def _forget(self) -> None:
        self.chart = Chart(self.grammar.unary_rules, self.grammar.scoring)
        self._columns: dict[Name, Column] = {}
        self._values: dict[TermId, Term] = {}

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
        whole = Summer(self.chart, packed.lexemes).over(packed.forest.roots)
        derivations, log_mass, exact = whole.derivations, whole.log_mass, self._adds_up(packed)
        if lf is not None:
            ranked = self._with_lf(packed, lf, by_category)
            derivations = sum(sums.derivations for _, parts in ranked for sums in parts)
        elif derivations == 1 and exact and not self._always_expand:
            ranked = [self._ranked([whole])]
        else:
            ranked, log_mass, exact = self._rank(packed, whole, best, by_category)
        scored = [
            (score, sums) for score, parts in ranked for sums in sorted(parts, key=self._score, reverse=True)
        ]
        meanings = tuple(self._meaning(score, sums, log_mass) for score, sums in scored[:best])
        return Parse(words, derivations, meanings, exact, unknown)

    def _adds_up(self, packed: Packed) -> bool:
        """Whether a derivation's score is a weighted sum, as everything on the packed forest assumes."""
        wide_unary = (node.stage and node.end - node.start > 1 for node in packed.forest.nodes)
        return not (self._additive and packed.forest.has_unary and any(wide_unary))

    def _rank(
        self, packed: Packed, whole: Sums, best: int | None, by_category: bool
    ) -> tuple[list[_Ranked], float, bool]:
        """The best forms, the log mass of all, and whether they are proved the best."""
        wanted = limits.LISTED_MEANINGS + 1 if best is None else min(best, limits.LISTED_MEANINGS + 1)
        can_expand = self._additive and whole.derivations <= self._expand_up_to
        budget = limits.CHART_EDGES if can_expand or wanted > 100 else TEMPLATE_BUDGET
        ranked: list[_Ranked] | None = None
        log_mass, exact = whole.log_mass, self._adds_up(packed)
        if templated := by_template(self.chart, packed, budget):
            if not (can_expand and (self._always_expand or not exact)):
                ranked = self._search(*templated, wanted, can_expand, by_category)
            if ranked is None and can_expand:
                from ccglab_bridge.ccg.ccglab_ranking import rank_as_ccglab

                log_mass, forms = rank_as_ccglab(self.chart, *templated, by_category)
                ranked, exact = list(islice(forms, wanted)), True
        if ranked is None:
            ranked, exact = self._guess(packed, whole, wanted, by_category)
        if len(ranked) > limits.LISTED_MEANINGS:
            raise LimitError(f"the input has more than {limits.LISTED_MEANINGS:,} meanings; ask for fewer")
        return ranked, log_mass, exact

    def _search(
        self, packed: Packed, templates: list[Template], wanted: int, refuse_ties: bool, by_category: bool
    ) -> list[_Ranked] | None:
        """None if the search gives up or, with `refuse_ties`, if rounding could change the order."""
        found: list[Found] = []
        for each in islice(
            best_first(self.chart, packed, templates, by_category and not self._additive),
            wanted + refuse_ties,
        ):
            if each is None or (
                refuse_ties
                and found
                and math.isclose(each.score, found[-1].score, rel_tol=1e-4, abs_tol=1e-4)
            ):
                return None
            found.append(each)
        return [
            self._ranked(
                self._grouped(
                    [(template.root, self._chosen(template, choices)) for template, choices in each.members],
                    by_category,
                )
            )
            for each in found[:wanted]
        ]

    def _chosen(self, template: Template, choices: Sequence[Choice]) -> Sums:
        return Summer(self.chart, lambda leaf: choices[leaf.start].lexemes).over([template.root])

    def _guess(
        self, packed: Packed, whole: Sums, wanted: int, by_category: bool
    ) -> tuple[list[_Ranked], bool]:
        """Score the heaviest derivations' forms exactly. They are proved best if little mass is left."""
        if wanted > limits.LISTED_MEANINGS:
            raise LimitError("the input has too many meanings to list them all; ask for the best few")
        wanted = min(wanted, _MOST_GUESSED)
        ranked: list[_Ranked] = []
        for term in likely_lfs(self.chart, packed, wanted + _EXTRA_CANDIDATES):
            ranked += self._with_lf(packed, self._value(term), by_category)
        ranked.sort(key=lambda each: -each[0])
        unseen = 1 - sum(math.exp(sums.log_mass - whole.log_mass) for _, parts in ranked for sums in parts)
        last = ranked[:wanted][-1][0]
        return ranked[:wanted], not self._additive and math.exp(last - whole.log_mass) > unseen + 1e-9

    def _with_lf(self, packed: Packed, lf: Term, by_category: bool) -> list[_Ranked]:
        wanted = with_lf(self.chart, packed, lf)
        summer = Summer(self.chart, wanted.lexemes)
        parts = self._grouped([(root, summer.over([root])) for root in wanted.forest.roots], by_category)
        if self._additive:
            return [self._ranked(parts)] if parts else []
        return sorted((self._ranked([sums]) for sums in parts), key=lambda each: -each[0])

    def _grouped(self, roots: Sequence[tuple[Node, Sums]], by_category: bool) -> list[Sums]:
        groups: dict[Category | None, list[Sums]] = {}
        for root, sums in roots:
            groups.setdefault(
                self.chart.category(root) if by_category and len(roots) > 1 else None, []
            ).append(sums)
        return list(map(add_up, groups.values()))

    def _score(self, sums: Sums) -> float:
        return sums.total if self._additive else sums.log_mass

    def _ranked(self, parts: list[Sums]) -> _Ranked:
        return self._score(add_up(parts)), parts

    def _meaning(self, score: float, sums: Sums, log_mass: float) -> Meaning:
        derivation, term = self._derivation(sums.best)
        probability = min(math.exp(sums.log_mass - log_mass), 1.0)
        return Meaning(
            derivation.category,
            self._value(term),
            sums.derivations,
            score,
            probability,
            derivation,
            sums.best_score,
        )

    def _value(self, term: TermId) -> Term:
        return self.chart.terms.unload(term, self.chart.constants, self._values)

    def _derivation(self, tree: Tree) -> tuple[Derivation, TermId]:
        chart = self.chart
        if isinstance(tree, Lexeme):
            return Derivation(tree.item.category, tree.item.lf, "", (), tree.item), chart.lf(tree)
        node, rule, left, right = tree
        first, term = self._derivation(left)
        if right is None:
            term, unary = chart.terms.apply(chart.lf(chart.unary[rule]), term), chart.unary_rules[rule]
            return Derivation(chart.category(node), self._value(term), str(unary.name), (first,), unary), term
        second, other = self._derivation(right)
        term = chart.combine_terms(rule, term, other)
        return Derivation(chart.category(node), self._value(term), RULE_NAMES[rule], (first, second)), term
