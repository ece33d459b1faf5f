"""From one tree of a forest to the values that users see."""

from collections.abc import Callable

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.chart.forest import Lexeme, Tree
from ccglab_bridge.ccg.chart.term_store import TermId
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.rules import RULE_NAMES


def category_of(chart: Chart, tree: Tree) -> Category:
    return tree.item.category if isinstance(tree, Lexeme) else chart.category(tree[0])


def term_of(chart: Chart, tree: Tree) -> TermId:
    if isinstance(tree, Lexeme):
        return chart.lf(tree)
    _, rule, left, right = tree
    return chart.step(rule, term_of(chart, left), None if right is None else term_of(chart, right))


def with_leaves(tree: Tree, replace: Callable[[int, Lexeme], Lexeme], start: int = 0) -> Tree:
    """`tree` with `replace(token, lexeme)` at each leaf."""
    if isinstance(tree, Lexeme):
        return replace(start, tree)
    node, rule, left, right = tree
    middle = start + 1 if isinstance(left, Lexeme) else left[0].end
    second = None if right is None else with_leaves(right, replace, middle)
    return node, rule, with_leaves(left, replace, start), second


def derivation_of(chart: Chart, tree: Tree) -> Derivation:
    def build(part: Tree) -> tuple[Derivation, TermId]:
        if isinstance(part, Lexeme):
            return Derivation(part.item.category, part.item.lf, "", (), part.item), chart.lf(part)
        node, rule, left, right = part
        children, terms = zip(build(left), *([] if right is None else [build(right)]), strict=True)
        term, unary = chart.step(rule, *terms), chart.unary_rules[rule] if right is None else None
        name = str(unary.name) if unary else RULE_NAMES[rule]
        return Derivation(chart.category(node), chart.value(term), name, children, unary), term

    return build(tree)[0]
