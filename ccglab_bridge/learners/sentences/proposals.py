"""An entry or a rule that training may keep, and the simplest of them."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.grammar import Entry, Item, UnaryRule
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.terms import IDENTITY, Term, affix
from ccglab_bridge.ccg.written import STEM_TAG
from ccglab_bridge.learners.sentences.kinds import SENTENCE
from ccglab_bridge.learners.sentences.meanings import Constant, tree_of
from ccglab_bridge.learners.sentences.selection import KindSelection

EMPTY, PREFIX, SUFFIX = symbol("empty"), symbol("prefix"), symbol("suffix")
"""The tags of new entries other than stems. An empty one adds nothing to the meaning."""
SILENT, WHOLE = symbol("silent"), symbol("sentence")
"""The names of new rules."""


class Proposal(NamedTuple):
    """Its item's weight is the log of its chance in the generative model.

    Items that share a feature share that part of the weight which training adds, so what one sentence
    teaches about `nehr` also holds for `nehir`.
    """

    item: Item
    features: tuple[Hashable, ...]
    least_weight: float = -math.inf
    """It is pruned if training takes it below this."""
    is_reserve: bool = False
    """It is only there for sentences that nothing else parses, so training leaves it out of the chart."""


def new_entry(text: str, category: Category, lf: Term, weight: float) -> Entry:
    tag = SUFFIX if text[0] == "-" else PREFIX if text[-1] == "-" else STEM_TAG
    return Entry(0, literal(text), EMPTY if lf == IDENTITY else tag, category, lf, weight)


def seed_items(items: Sequence[Item]) -> list[Proposal]:
    """What `!stateid !ohio` teaches also holds for a name that no pair has."""
    return [Proposal(item, ("seed", ("seed", tree_of(item.lf).head), ("seed", item.key))) for item in items]


def sentence_rules(selection: KindSelection, wrapper: Constant | None) -> list[Proposal]:
    """Unary rules that make a sentence of a whole meaning, unless all of those are `S` already."""
    choices = selection.choices[None]
    if [each.category for each in choices] == [SENTENCE] and not wrapper:
        return []
    lf = affix([wrapper]) if wrapper else IDENTITY
    rules = [UnaryRule(0, WHOLE, each.category, SENTENCE, lf, math.log(each.chance)) for each in choices]
    return [Proposal(rule, (("whole", rule.source),)) for rule in rules]
