"""All that the parser built for an input: every derivation, and the chart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.chart.backtrace import derivation_of
from ccglab_bridge.ccg.chart.forest import Forest, Node, Packed
from ccglab_bridge.ccg.chart.kbest import by_lf, heaviest_trees
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.matching import match
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import Term


@dataclass(frozen=True, slots=True)
class ChartRow:
    """One category over tokens `start` to `end` (exclusive); for written words, between those cuts."""

    start: int
    end: int
    text: str
    category: Category
    derivations: int
    used: bool
    """Whether it is part of a derivation of the whole input."""
    lfs: tuple[Term, ...]
    """Those of its heaviest derivations."""
    has_more_lfs: bool


def all_derivations(
    parser: Parser, words: Sequence[Name], category: Category | None = None
) -> Iterator[Derivation]:
    """Every derivation, one at a time, by the sum of its entries' weights and heaviest first.

    Args:
        parser: Holds the grammar.
        words: The input.
        category: Keep only derivations of a matching category.
    """
    chart = parser.chart
    return (derivation_of(chart, tree) for tree in heaviest_trees(chart, parser.pack(words, category)))


def chart_rows(
    parser: Parser, words: Sequence[Name], category: Category | None = None, lfs: int = 3
) -> Iterator[ChartRow]:
    """Every constituent, shortest first, whether or not the input parses.

    Args:
        parser: Holds the grammar.
        words: The input.
        category: What the whole input should be, for `ChartRow.used`.
        lfs: The most logical forms to give for each.
    """
    chart, tokens = parser.chart, parser.tokens(words)
    cells = chart.cells(tokens.columns, tokens.forms, tokens.spans)
    length, whole = len(tokens.columns), cells.get((0, tokens.last_place), [])
    goal = tokens.goal(category)
    roots = [root for root in whole if goal is None or match(goal, chart.category(root))]
    used = set(Forest(length, roots).nodes)
    packed = Packed.of(Forest(length, [node for nodes in cells.values() for node in nodes]), tokens.columns)
    counts, forms = packed.counts(), by_lf(chart, packed)
    for start, end in sorted(cells, key=lambda span: (span[1] - span[0], span)):
        groups: dict[Category, list[Node]] = {}
        for node in cells[start, end]:
            groups.setdefault(chart.category(node), []).append(node)
        for each, nodes in groups.items():
            terms = [chart.value(found.value) for found in islice(forms.over(nodes), lfs + 1)] if lfs else []
            derivations, is_used = sum(counts[node] for node in nodes), not used.isdisjoint(nodes)
            text = tokens.text(start, end)
            yield ChartRow(start, end, text, each, derivations, is_used, tuple(terms[:lfs]), len(terms) > lfs)
