"""The entries and rules that training chooses among, each with its features and its first weight.

That weight is the log of what `factors` gives the entry. Entries that share a feature share that part
of the weight which training adds, so what one sentence teaches about `nehr` also holds for `nehir`.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Atom, Category, Functor, atom
from ccglab_bridge.ccg.grammar import Entry, Item, UnaryRule
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.terms import IDENTITY, Term, affix
from ccglab_bridge.learners.sentences.factors import SplitModel
from ccglab_bridge.learners.sentences.kinds import SENTENCE, Kinds, general
from ccglab_bridge.learners.sentences.meanings import SLOT, Constant, Head, replaced, tree_of
from ccglab_bridge.learners.sentences.splitting import functor
from ccglab_bridge.learners.sentences.tokens import TrainingSentence

EMPTY = symbol("empty")
"""The tag of an entry that adds nothing to the meaning."""

_LEAST_LIKELY = 0.02
"""Of a reading among those of its token, unless a pair needs it."""
_ANY_KIND = -2.0
"""The log of the share that one kind has of those not seen in a place."""
_PASSING_OVER = -2.0
"""An empty word may join any of the phrases that it opens, and should not gain by that."""
_UNSEEN_EMPTY = -4.0
_UNSEEN_COUNT = 0.1
_WORDY = 0.1
"""The share of empty words from which any token may turn out empty."""
_ANYTHING = atom("@X")
_EMPTY_CATEGORIES = {
    FORWARD: Functor(_ANYTHING, FORWARD, _ANYTHING, "*"),
    BACKWARD: Functor(SENTENCE, BACKWARD, SENTENCE, "*"),
}
"""An empty token joins what follows it or, at the end, the sentence. More choice only fills the chart."""


class Proposal(NamedTuple):
    item: Item
    features: tuple[Hashable, ...]
    parts: tuple[Hashable, ...] = ()
    """Its lexeme and its template. It is pruned with either."""
    is_reserve: bool = False
    """It is only there for sentences that nothing else parses, so training leaves it out of the chart."""


def _entry(text: str, category: Category, lf: Term, weight: float) -> Entry:
    tag = "suffix" if text[0] == "-" else "prefix" if text[-1] == "-" else "phrase" if " " in text else "stem"
    return Entry(0, literal(text), EMPTY if lf == IDENTITY else symbol(tag), category, lf, weight)


def _meaningful(factors: SplitModel, head: Head, root: str) -> Iterator[Proposal]:
    assert head.constant
    kind, count = factors.kinds.by_head[head], factors.lexemes[head][root]
    uses = list(factors.uses(head, root, _LEAST_LIKELY * factors.seen[root] / count))
    listed = {(use.template, use.arguments) for use in uses}
    for text in factors.texts[root]:
        # A rare argument is left to an entry that takes any kind, so training finds how often that is needed.
        rare = [each for each in factors.attested[text, head] if each not in listed]
        loose = dict.fromkeys((template, tuple(map(general, arguments))) for template, arguments in rare)
        needed = [factors.loose_use(head, root, *each) for each in loose if each not in listed]
        for template, arguments, likelihood, novelty in uses + needed:
            weight = math.log(count / (factors.said_of_kind[kind] + 1) * likelihood)
            features: tuple[Hashable, ...] = (
                ("lexeme", root, head),
                ("beginning", root[:4], head),
                ("template", template),
                ("constant's template", head, template),
                ("lexeme's template", root, head, template),
                ("constant's arguments", head, template.lf, arguments),
                ("lexeme's arguments", root, head, template.lf, arguments),
            )
            if novelty:
                weight, features = weight + math.log(novelty) + _ANY_KIND, (*features, "any kind")
            slots = list(zip(template.directions, arguments, strict=True))
            category = functor(factors.kinds.by_head[template.top or head], slots, template.composing)
            yield Proposal(
                _entry(text, category, replaced(template.lf, {SLOT: head.constant}), weight),
                features,
                ((root, head), template),
            )


def _meaningless(factors: SplitModel) -> Iterator[Proposal]:
    total = sum(factors.empty.values())
    words = [root for root, texts in factors.texts.items() if any(text.strip("-") == text for text in texts)]
    is_wordy = sum(factors.empty.get(root, 0) for root in words) > _WORDY * sum(
        map(factors.seen.__getitem__, words)
    )
    for root, texts in factors.texts.items():
        weight = math.log((factors.empty.get(root, 0) + _UNSEEN_COUNT) / (total + 1)) + _PASSING_OVER
        for text in texts if " " not in root else ():
            for direction, category in _EMPTY_CATEGORIES.items():
                is_reserve = (text, direction) not in factors.attested_empty
                if is_wordy or not is_reserve:
                    entry = _entry(text, category, IDENTITY, weight + _UNSEEN_EMPTY * is_reserve)
                    yield Proposal(
                        entry, ("empty", ("empty", root), ("empty", text, direction)), (), is_reserve
                    )


def new_entries(factors: SplitModel) -> list[Proposal]:
    """Entries that derive each sentence's best split, and their likely variants."""
    lexemes = [(head, root) for head, roots in factors.lexemes.items() for root in roots]
    proposals = [each for head, root in lexemes for each in _meaningful(factors, head, root)]
    found: dict[Item, Proposal] = {}
    # One entry may come of two lexemes, if it has two constants.
    for each in sorted([*proposals, *_meaningless(factors)], key=lambda each: -each.item.weight):
        found.setdefault(each.item.reweighted(0), each)
    return list(found.values())


def seed_items(items: Sequence[Item]) -> list[Proposal]:
    """What `!stateid !ohio` teaches also holds for a name that no pair has."""
    return [Proposal(item, ("seed", ("seed", tree_of(item.lf).head), ("seed", item.key))) for item in items]


def sentence_rules(
    sentences: Sequence[TrainingSentence], kinds: Kinds, wrapper: Constant | None
) -> list[Proposal]:
    """Unary rules that make a sentence of a whole meaning, unless all of those are `S` already."""
    seen = Counter(kinds.of(sentence.tree, sentence) for sentence in sentences)
    if set(seen) == {SENTENCE} and not wrapper:
        return []
    weights = {category: math.log(count / len(sentences)) for category, count in seen.items()}
    for category in seen:
        if isinstance(category, Atom) and category.features:
            weights.setdefault(general(category), math.log(_UNSEEN_COUNT / len(sentences)))
    lf = affix([wrapper]) if wrapper else IDENTITY
    return [
        Proposal(UnaryRule(0, symbol("sentence"), category, SENTENCE, lf, weight), (("whole", category),))
        for category, weight in weights.items()
    ]
