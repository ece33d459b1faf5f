"""Choosing how to find a forest's best meanings: by search, as CCGlab does, or by guessing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import NamedTuple, TypeAlias

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.ccglab_order.one_by_one import Place, leaf_place, rank_one_by_one, step_place
from ccglab_bridge.ccg.chart.backtrace import category_of
from ccglab_bridge.ccg.chart.best_first import Choice, Found, best_first, fewest_forms
from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.chart.forest import Node, Packed
from ccglab_bridge.ccg.chart.inside import Inside, InsideScores, add_up
from ccglab_bridge.ccg.chart.kbest import likely_lfs
from ccglab_bridge.ccg.chart.lf_forest import FormTemplate, by_template, with_lf
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.errors import LimitError

TEMPLATE_BUDGET = 60_000
"""Combinations of partial logical forms that proving the best few meanings may take."""
QUICK_BUDGET = 2_000
LISTING_BUDGET = 200
"""Derivations, partial ones too, up to which listing them is quicker than arrays."""
_FEW = 1_000
_EXTRA_CANDIDATES = 8
_MOST_GUESSED = 50
_TOO_MANY = "the input has too many meanings to list them all; ask for the best few"
_NEAR_TIE = 1e-4
_MOST_TIED = 100
_LARGEST_WHOLE_SINGLE = 2**24

_Form: TypeAlias = tuple[float, list[InsideScores]]
"""A logical form's score, and its derivations: all together, or category by category."""


class Ranking(NamedTuple):
    derivations: int
    readings: list[tuple[float, InsideScores]]
    """Best first, each with the score that ranks it."""
    log_mass: float
    exact: bool


def _has_ties(forms: list[_Form]) -> bool:
    return any(math.isclose(first[0], second[0], abs_tol=1e-9) for first, second in pairwise(forms))


def _first_place(packed: Packed, template: FormTemplate, choices: Sequence[Choice]) -> Place:
    """Where the first of these derivations stands in CCGlab's chart."""
    places = {
        leaf: leaf_place(column, choice.lexemes[-1])
        for leaf, column, choice in zip(template.leaves, packed.columns, choices, strict=True)
    }

    def place(node: Node) -> Place:
        if node not in places:
            places[node] = min(
                [
                    step_place(node, rule, left, place(left), place(right) if right else None)
                    for rule, left, right in node.edges
                ]
            )
        return places[node]

    return place(template.root)


@dataclass(slots=True)
class Ranker:
    """Ranks one input. See `Parser` for the options."""

    chart: Chart
    packed: Packed
    by_category: bool

    @property
    def _additive(self) -> bool:
        return self.chart.scoring.estimator == "ccglab"

    @property
    def _follows_ccglab(self) -> bool:
        """CCGlab never sees rival cuts, so for those there is no rounding or order of its to follow."""
        return self._additive and not self.packed.forest.rival_cuts

    def only(self, lf: Term) -> Ranking:
        forms = self._with_lf(lf)
        derivations = sum(sums.derivations for _, parts in forms for sums in parts)
        log_mass = self._whole().log_mass
        return Ranking(derivations, self._readings(forms, log_mass), log_mass, self._adds_up())

    def best(self, how_many: int | None, expand_up_to: int, always_expand: bool) -> Ranking:
        exact = self._adds_up()
        if (always_expand or not exact) and (listed := self._listed(how_many, expand_up_to)):
            return listed
        whole = self._whole()
        if whole.derivations == 1 and exact and not always_expand:
            return Ranking(1, [(self._score(whole), whole)], whole.log_mass, True)
        wanted = min(how_many or whole.derivations, limits.LISTED_MEANINGS + 1)
        can_expand = self._follows_ccglab and whole.derivations <= expand_up_to
        budget = limits.CHART_EDGES if can_expand or wanted > _FEW else TEMPLATE_BUDGET
        forms, log_mass, templated, guess = None, whole.log_mass, None, None
        if not self._additive and how_many and wanted <= _MOST_GUESSED:
            # A trained grammar puts nearly all mass on a few meanings, which is often the quicker proof.
            templated = by_template(self.chart, self.packed, QUICK_BUDGET)
            guess = None if templated else self._guess(whole, wanted)
            if guess and guess[1] and not _has_ties(guess[0]):
                return Ranking(whole.derivations, self._readings(guess[0], log_mass), log_mass, True)
        if templated := templated or by_template(self.chart, self.packed, budget):
            if wanted > limits.LISTED_MEANINGS and fewest_forms(self.chart, *templated) >= wanted:
                raise LimitError(_TOO_MANY)
            if not can_expand or (exact and not always_expand):
                forms = self._search(*templated, wanted, as_ccglab=can_expand)
            if forms is None and can_expand:
                if listed := self._listed(how_many, expand_up_to):
                    return listed
                from ccglab_bridge.ccg.ccglab_order.ranking import rank_as_ccglab

                log_mass, every_form = rank_as_ccglab(self.chart, *templated, self.by_category)
                forms, exact = list(islice(every_form, wanted)), True
        if forms is None and how_many is not None:
            forms, exact = guess or self._guess(whole, wanted)
        if forms is None or len(forms) > limits.LISTED_MEANINGS:
            raise LimitError(_TOO_MANY)
        return Ranking(whole.derivations, self._readings(forms, log_mass), log_mass, exact)

    def _listed(self, how_many: int | None, expand_up_to: int) -> Ranking | None:
        """As CCGlab ranks them, if the derivations are few."""
        counts = self.packed.counts()
        derivations = sum([counts[root] for root in self.packed.forest.roots])
        if not self._follows_ccglab or derivations > expand_up_to or sum(counts.values()) > LISTING_BUDGET:
            return None
        log_mass, forms = rank_one_by_one(self.chart, self.packed, self.by_category)
        return Ranking(derivations, self._readings(list(islice(forms, how_many)), log_mass), log_mass, True)

    def _whole(self) -> InsideScores:
        return Inside(self.chart, self.packed.lexemes).over(self.packed.forest.roots)

    def _adds_up(self) -> bool:
        """Whether a derivation's score is a weighted sum, as everything on the packed forest assumes."""
        forest = self.packed.forest
        wide_unary = (node.stage and node.end - node.start > 1 for node in forest.nodes)
        return not (self._follows_ccglab and forest.has_unary and any(wide_unary))

    def _search(
        self, packed: Packed, templates: list[FormTemplate], wanted: int, as_ccglab: bool
    ) -> list[_Form] | None:
        """None if the search gives up or, with `as_ccglab`, if CCGlab's order would take longer to find."""
        found: list[Found] = []
        tied = False
        for each in best_first(self.chart, packed, templates, self.by_category and not self._additive):
            if each is None or len(found) > wanted + _MOST_TIED:
                return None
            last = found[-1].score if found else math.inf
            if as_ccglab and math.isclose(each.score, last, rel_tol=_NEAR_TIE, abs_tol=_NEAR_TIE):
                tied = (tied or self._has_whole_weights()) and found[0].score < _LARGEST_WHOLE_SINGLE
                if not tied:
                    return None
            elif len(found) >= wanted:
                break
            found.append(each)
            if len(found) == wanted and not as_ccglab:
                break
        if tied:
            found.sort(
                key=lambda each: (each.score, min(_first_place(packed, *m) for m in each.members)),
                reverse=True,
            )
        members = ([self._chosen(*member) for member in each.members] for each in found[:wanted])
        return [self._form(self._grouped(roots)) for roots in members]

    def _has_whole_weights(self) -> bool:
        """If so, as in an untrained grammar, CCGlab rounds nothing and only its chart's order breaks ties."""
        lexemes = chain(self.chart.unary, *(column.lexemes for column in self.packed.columns))
        return all(lexeme.weight >= 0 and lexeme.weight % 1 == 0 for lexeme in lexemes)

    def _chosen(self, template: FormTemplate, choices: Sequence[Choice]) -> tuple[Node, InsideScores]:
        chosen = dict(zip(template.leaves, choices, strict=True))
        summer = Inside(self.chart, lambda leaf: chosen[leaf].lexemes)
        return template.root, summer.over([template.root])

    def _guess(self, whole: InsideScores, wanted: int) -> tuple[list[_Form], bool]:
        """Score the heaviest derivations' forms exactly. They are proved best if little mass is left."""
        forms: list[_Form] = []
        unseen = 1.0
        for term in likely_lfs(self.chart, self.packed, min(wanted, _MOST_GUESSED) + _EXTRA_CANDIDATES):
            new = self._with_lf(self.chart.value(term))
            forms = sorted(forms + new, key=lambda form: -form[0])
            unseen -= sum(math.exp(sums.log_mass - whole.log_mass) for _, parts in new for sums in parts)
            # A meaning that was not tried could only be as likely as all that is left.
            to_beat = forms[wanted - 1][0] if len(forms) >= wanted else -math.inf
            if not self._additive and math.exp(to_beat - whole.log_mass) > unseen + 1e-9:
                return forms[:wanted], True
        return forms[:wanted], False

    def _with_lf(self, lf: Term) -> list[_Form]:
        wanted = with_lf(self.chart, self.packed, lf)
        summer = Inside(self.chart, wanted.lexemes)
        parts = self._grouped([(root, summer.over([root])) for root in wanted.forest.roots])
        if self._additive:
            return [self._form(parts)] if parts else []
        return sorted((self._form([sums]) for sums in parts), key=lambda form: -form[0])

    def _grouped(self, roots: Sequence[tuple[Node, InsideScores]]) -> list[InsideScores]:
        groups: dict[Category | None, list[InsideScores]] = {}
        for root, sums in roots:
            category = self.chart.category(root) if self.by_category and len(roots) > 1 else None
            groups.setdefault(category, []).append(sums)
        return list(map(add_up, groups.values()))

    def _score(self, sums: InsideScores) -> float:
        return sums.total if self._additive else sums.log_mass

    def _form(self, parts: list[InsideScores]) -> _Form:
        return self._score(add_up(parts)), parts

    def _readings(self, forms: list[_Form], log_mass: float) -> list[tuple[float, InsideScores]]:
        """The categories of one form go by probability, then by name."""

        def order(sums: InsideScores) -> tuple[float, str]:
            return -round(math.exp(sums.log_mass - log_mass), 6), str(category_of(self.chart, sums.best))

        return [
            (score, sums)
            for score, parts in forms
            for sums in (sorted(parts, key=order) if parts[1:] else parts)
        ]
