"""Constants that the notation needs and no token says.

One kind fills a place that would be empty, as `!all` in `!state !all`. The other only passes variables
on, as `!and` in `\\x.!and (!state x) (!big x)`. Whichever word happened to be near would seem to say
them, so they are kept out of the alignment, unless some token does go closely with them.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence

from ccglab_bridge.learners.sentences.meanings import Constant, Subtree
from ccglab_bridge.learners.sentences.tokens import TrainingSentence

_NEARLY_ALWAYS = 0.8
_CLOSE_CORRELATION = 0.75
_FULL = 0.75
"""Constants to a token."""


def _passes_variables(tree: Subtree) -> bool:
    """Whether it joins open propositions, or quantifies inside one."""
    propositions = [each for each in tree.arguments if each.arguments and each.free]
    return len(propositions) > 1 or any(each.binders for each in propositions)


def _fillers(sentences: Sequence[TrainingSentence]) -> set[Constant]:
    """The constants without arguments that are nearly the only such ones wherever they stand."""
    by_parent: dict[Constant | None, Counter[Constant]] = {}
    for sentence in sentences:
        for tree, constant in sentence.places().items():
            if tree.parent and not tree.arguments and tree not in sentence.new_names:
                by_parent.setdefault(tree.parent.constant, Counter())[constant] += 1
    own, rivals = Counter[Constant](), Counter[Constant]()
    for seen in by_parent.values():
        own.update(seen)
        rivals.update(dict.fromkeys(seen, seen.total()))
    return {leaf for leaf, count in own.items() if count > _NEARLY_ALWAYS * (rivals[leaf] + 1)}


def is_wordy(sentences: Sequence[TrainingSentence], unsaid: Collection[Constant]) -> bool:
    """Whether many of their tokens must be empty."""
    constants = sum(constant not in unsaid for each in sentences for constant in each.places().values())
    return constants < _FULL * sum(len(each.positions()) for each in sentences)


def unsaid_constants(sentences: Sequence[TrainingSentence]) -> set[Constant]:
    places = [sentence.places() for sentence in sentences]
    uses = Counter(constant for each in places for constant in each.values())
    passing = Counter(
        constant for each in places for tree, constant in each.items() if _passes_variables(tree)
    )
    suspects = _fillers(sentences) | {each for each, count in passing.items() if 2 * count > uses[each]}
    roots = [{each.tokens[position].root for position in each.positions()} for each in sentences]
    seen, total = Counter(root for each in roots for root in each), len(sentences) + 1

    def is_marked(constant: Constant) -> bool:
        having = [tokens for tokens, each in zip(roots, places, strict=True) if constant in each.values()]
        spread = len(having) * (total - len(having))
        return any(
            both * total - seen[root] * len(having)
            > _CLOSE_CORRELATION * math.sqrt(spread * seen[root] * (total - seen[root]))
            for root, both in Counter(root for tokens in having for root in tokens).items()
        )

    return {constant for constant in suspects if not is_marked(constant)}
