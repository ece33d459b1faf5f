r"""Which rules are worth trying on two categories: a quick check (Kiefer et al. 1999) before matching.

Categories match only if they have the same head and as many arguments. `S/(S\NP)` wants an S with one
argument, and `(S\NP)/NP` is an S with two. So only a rule that passes on one slash can join them, and of
those their slashes allow `>B`. Sets of rules are bit masks, with bit i for `RULES[i]`.
"""

from collections import Counter
from typing import TypeAlias

from ccglab_bridge.ccg.categories import (
    BACKWARD,
    FORWARD,
    Category,
    Direction,
    Functor,
    Modality,
    Singleton,
)
from ccglab_bridge.ccg.matching import is_meta, is_variable
from ccglab_bridge.ccg.rules import RULES

_Slash: TypeAlias = tuple[Direction, Modality]
_Want: TypeAlias = tuple[str | None, int, Counter[int]]
"""The head and arity of a slash's argument, and its rules by how much higher the other's arity is."""

_APPLICATIONS = {rule.direction: 1 << index for index, rule in enumerate(RULES) if not rule.family}


def _tables() -> tuple[dict[tuple[int, _Slash], Counter[int]], Counter[tuple[int, _Slash]]]:
    """The rules that a slash allows at each depth: in the functor, and in the other category."""
    in_functor: dict[tuple[int, _Slash], Counter[int]] = {}
    in_other: Counter[tuple[int, _Slash]] = Counter()
    for index, rule in enumerate(RULES):
        # S and L fill the functor's second slash. D matches only the result of its argument.
        depth, surplus = 2 if rule.family[:1] in ("S", "L") else 1, rule.depth - (rule.family[:1] == "D")
        for modality in rule.modalities:
            in_functor.setdefault((depth, (rule.direction, modality)), Counter())[surplus] += 1 << index
            in_other[rule.depth, (rule.secondary_direction, modality)] += 1 << index
    return in_functor, in_other


_IN_FUNCTOR, _IN_OTHER = _tables()


class Sketch:
    """What the check needs of a category. A head of `None` may match any other."""

    __slots__ = ("arity", "head", "supplies", "takes_anything", "wants")

    def __init__(self, category: Category) -> None:
        self.wants: dict[Direction, list[_Want]] = {FORWARD: [], BACKWARD: []}
        self.supplies = _APPLICATIONS[FORWARD] | _APPLICATIONS[BACKWARD]
        self.takes_anything = 0
        """The application by which it takes a singleton or `@X`, whose category may be anything."""
        if isinstance(category, Functor) and (is_meta(category) or isinstance(category.argument, Singleton)):
            self.takes_anything = _APPLICATIONS[category.direction]
        self.head, self.arity = _head_and_arity(category)
        depth = 0
        while isinstance(category, Functor):
            depth += 1
            place = depth, (category.direction, category.modality)
            self.supplies |= _IN_OTHER.get(place, 0)
            if place in _IN_FUNCTOR:
                self.wants[category.direction].append(
                    (*_head_and_arity(category.argument), _IN_FUNCTOR[place])
                )
            category = category.result


def _head_and_arity(category: Category) -> tuple[str | None, int]:
    arity = 0
    while isinstance(category, Functor):
        category, arity = category.result, arity + 1
    if isinstance(category, Singleton) or is_variable(category.name):
        return None, arity
    return category.name.key, arity


def worth_trying(left: Sketch, right: Sketch) -> int:
    """Every rule that may succeed, and few others."""
    rules = left.takes_anything & _APPLICATIONS[FORWARD] | right.takes_anything & _APPLICATIONS[BACKWARD]
    for wants, other in ((left.wants[FORWARD], right), (right.wants[BACKWARD], left)):
        for head, arity, by_surplus in wants:
            if head == other.head or head is None or other.head is None:
                rules |= by_surplus.get(other.arity - arity, 0) & other.supplies
    return rules
