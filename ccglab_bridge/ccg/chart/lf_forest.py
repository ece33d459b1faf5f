"""Splitting a forest's nodes by logical form.

Reduction never looks at which constant a leaf is. So `by_template` works on terms with numbered
slots, where entries that differ only in their constants stay packed together, and `with_lf` numbers
constants by their place in the wanted form, so that pairs alike but for their names share one forest.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from ccglab_bridge import limits
from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.chart.forest import Column, Forest, Lexeme, Node, Packed
from ccglab_bridge.ccg.chart.lf_pruning import JUNK, GoldLfFilter
from ccglab_bridge.ccg.chart.term_store import TermId, TermStore
from ccglab_bridge.ccg.terms import Term, discards
from ccglab_bridge.errors import LimitError

Slot: TypeAlias = tuple[int, int]
"""(token, index among its entry's constants), or (FIXED, a constant of a unary rule)."""
FIXED = -1


def _refine(
    chart: Chart,
    forest: Forest,
    columns: Sequence[Column],
    leaf_term: Callable[[int, TermId], TermId],
    unary_terms: Sequence[TermId],
    narrowed: Callable[[TermId], TermId | None] | None,
    by_leaves: bool,
    budget: int,
) -> list[tuple[Node, tuple[Node, ...]]] | None:
    """The split roots, each with its leaves if `by_leaves`; None past `budget` combinations."""
    split: dict[Node, list[tuple[Node, TermId, tuple[Node, ...]]]] = {}
    for node in forest.nodes:
        constituent = node.constituent
        if not node.edges:
            terms = [term for each, term in columns[node.column].shape if each == constituent]
            leaves = [Node(node.start, node.end, constituent, term, 0, node.column) for term in terms]
            split[node] = [(leaf, leaf_term(leaf.column, leaf.term), (leaf,) * by_leaves) for leaf in leaves]
            continue
        parts: dict[tuple[TermId, tuple[Node, ...]], Node] = {}
        for rule, left, right in node.edges:
            if not (lefts := split[left]):
                continue
            rights = split[right] if right else [(None, unary_terms[rule], ())]
            budget -= len(lefts) * len(rights)
            if budget < 0:
                return None
            for first, first_term, first_leaves in lefts:
                for second, second_term, second_leaves in rights:
                    if second is None:
                        made = chart.terms.apply(second_term, first_term)
                    else:
                        made = chart.combine_terms(rule, first_term, second_term)
                    if (term := narrowed(made) if narrowed else made) is not None:
                        part = parts.get(key := (term, first_leaves + second_leaves))
                        if part is None:
                            part = parts[key] = Node(node.start, node.end, constituent, term, node.stage)
                        part.edges.append((rule, first, second))
                        chart.size += 1
        split[node] = [(part, term, leaves) for (term, leaves), part in parts.items()] if parts else []
    return [(part, leaves) for root in forest.roots for part, _, leaves in split[root]]


class FormTemplate:
    """A root whose derivations share a logical form up to the choice of one entry for each token."""

    __slots__ = ("leaves", "outline", "root", "slots")

    def __init__(self, root: Node, leaves: tuple[Node, ...], outline: TermId, slots: Sequence[Slot]) -> None:
        """`slots` come by column, and are kept by token: by their leaf's place among `leaves`."""
        self.root = root
        self.leaves = leaves
        self.outline = outline
        tokens = {FIXED: FIXED} | {leaf.column: token for token, leaf in enumerate(leaves)}
        self.slots = tuple([(tokens[column], slot) for column, slot in slots])


def by_template(chart: Chart, packed: Packed, budget: int) -> tuple[Packed, list[FormTemplate]] | None:
    """The same derivations with one root for each `FormTemplate`; None past `budget` combinations."""
    columns = [_template_column(column) for column in packed.columns]
    key = "templates", budget, *[column.shape for column in columns]
    if key not in packed.forest.derived:
        packed.forest.derived[key] = _template_forest(chart, packed.forest, columns, budget)
    found = packed.forest.derived[key]
    return found and (Packed(found[0], tuple(columns)), found[1])


def _template_column(column: Column) -> Column:
    if "templates" not in column.derived:
        labels = [(lexeme.constituent, lexeme.template) for lexeme in column.lexemes]
        column.derived["templates"] = Column(column.lexemes, labels)
    split: Column = column.derived["templates"]
    return split


def _template_forest(
    chart: Chart, forest: Forest, columns: Sequence[Column], budget: int
) -> tuple[Forest, list[FormTemplate]] | None:
    terms = chart.terms

    def placed(token: int, template: TermId) -> TermId:
        slots = max(terms.outline(template)[1], default=-1) + 1
        return terms.relabel(template, tuple([(token, slot) for slot in range(slots)]))

    unary = [
        terms.relabel(rule.template, tuple((FIXED, each) for each in rule.constants)) for rule in chart.unary
    ]
    roots = _refine(chart, forest, columns, placed, unary, None, True, budget)
    if roots is None:
        return None
    templates = [
        FormTemplate(
            root, leaves, *terms.outline(root.term if root.edges else placed(root.column, root.term))
        )
        for root, leaves in roots
    ]
    return Forest(forest.length, [root for root, _ in roots], forest.rival_cuts), templates


def with_lf(chart: Chart, packed: Packed, lf: Term) -> Packed:
    """The derivations whose logical form is `lf`."""
    places: dict[int, int] = {}
    wanted = chart.terms.load(
        lf, lambda constant: places.setdefault(chart.constant_id(constant), len(places))
    )
    # Unless something can discard an argument, every constant of an entry reaches the result.
    prune = not chart.unary_discards and not any(map(_discards, packed.columns))
    columns = [_numbered_column(chart.terms, column, places, prune) for column in packed.columns]
    unary = tuple([numbered_lf(chart.terms, rule, places) for rule in chart.unary])
    key = wanted, prune, unary, *[column.shape for column in columns]
    forest = packed.forest.derived.get(key)
    if forest is None:
        narrowed = GoldLfFilter(chart.terms, wanted, can_discard=not prune).narrowed
        roots = _refine(
            chart, packed.forest, columns, lambda _, term: term, unary, narrowed, False, limits.CHART_EDGES
        )
        if roots is None:
            raise LimitError(
                f"seeking that logical form passes the limit of {limits.CHART_EDGES:,} combinations"
            )
        right = [root for root, _ in roots if root.term == wanted]
        forest = Forest(len(columns), right, packed.forest.rival_cuts)
        packed.forest.derived[key] = forest
    return Packed.of(forest, columns)


def _discards(column: Column) -> bool:
    if "discards" not in column.derived:
        column.derived["discards"] = any(discards(lexeme.item.lf) for lexeme in column.lexemes)
    return bool(column.derived["discards"])


def numbered_lf(terms: TermStore, lexeme: Lexeme, places: dict[int, int]) -> TermId:
    """Its logical form, with each constant labelled by its place in the wanted form, or as junk."""
    return terms.relabel(lexeme.template, tuple([places.get(each, JUNK) for each in lexeme.constants]))


def _numbered_column(terms: TermStore, column: Column, places: dict[int, int], prune: bool) -> Column:
    constants = column.derived.get("constants")
    if constants is None:
        constants = column.derived["constants"] = {
            each for lexeme in column.lexemes for each in lexeme.constants
        }
    key = prune, *[place for place in places.items() if place[0] in constants]
    numbered: Column | None = column.derived.get(key)
    if numbered is None:
        wanted = set(places)
        lexemes = [lexeme for lexeme in column.lexemes if not prune or wanted.issuperset(lexeme.constants)]
        labels = [(lexeme.constituent, numbered_lf(terms, lexeme, places)) for lexeme in lexemes]
        numbered = column.derived[key] = Column(lexemes, labels)
    return numbered
