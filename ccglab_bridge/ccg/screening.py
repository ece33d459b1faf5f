r"""Which rules are worth trying on two categories: a quick check (Kiefer et al. 1999) before matching.

Categories match only if they have the same head and as many arguments. `S/(S\NP)` wants an S with one
argument, and `(S\NP)/NP` is an S with two. So only a rule that passes on one slash can join them, and of
those their slashes allow `>B`. Heads that differ in their one feature cannot match either.
Sets of rules are bit masks, with bit i for `RULES[i]`.
"""

from collections import Counter
from typing import TypeAlias

from ccglab_bridge.ccg.categories import FORWARD, Atom, Category, Direction, Functor, Modality, Singleton
from ccglab_bridge.ccg.matching import is_meta, is_variable
from ccglab_bridge.ccg.rules import RULES

_Place: TypeAlias = tuple[int, Direction, Modality]
"""A slash, and how deep it stands: 1 for the outermost."""
_Mark: TypeAlias = tuple[str, str]
"""A head's only feature with its value, or two empty strings."""
_Want: TypeAlias = tuple[str | None, _Mark, int, dict[int, int]]
"""The head, mark and arity of a slash's argument, and its rules by how much higher the other's arity is."""

_APPLICATIONS = {rule.direction: 1 << index for index, rule in enumerate(RULES) if not rule.family}
_FORWARD_APPLICATION, _EITHER_APPLICATION = _APPLICATIONS[FORWARD], sum(_APPLICATIONS.values())


def _tables() -> tuple[dict[_Place, dict[int, int]], dict[_Place, int]]:
    """The rules that a slash allows at each depth: in the functor, and in the other category."""
    in_functor: dict[_Place, Counter[int]] = {}
    in_other: Counter[_Place] = Counter()
    for index, rule in enumerate(RULES):
        # S and L fill the functor's second slash. D matches only the result of its argument.
        depth, surplus = 2 if rule.family[:1] in ("S", "L") else 1, rule.depth - (rule.family[:1] == "D")
        for modality in rule.modalities:
            in_functor.setdefault((depth, rule.direction, modality), Counter())[surplus] += 1 << index
            in_other[rule.depth, rule.secondary_direction, modality] += 1 << index
    return {place: dict(rules) for place, rules in in_functor.items()}, dict(in_other)


_IN_FUNCTOR, _IN_OTHER = _tables()


class Sketch:
    """What the check needs of a category. A head of `None` may match any other."""

    __slots__ = ("arity", "backward", "forward", "head", "mark", "supplies", "takes_anything")

    def __init__(self, category: Category) -> None:
        self.forward: tuple[_Want, ...] = ()
        self.backward: tuple[_Want, ...] = ()
        self.supplies = _EITHER_APPLICATION
        self.takes_anything = 0
        """The application by which it takes a singleton or `@X`, whose category may be anything."""
        if isinstance(category, Functor) and (is_meta(category) or isinstance(category.argument, Singleton)):
            self.takes_anything = _APPLICATIONS[category.direction]
        depth = 0
        while isinstance(category, Functor):
            depth += 1
            place = depth, category.direction, category.modality
            self.supplies |= _IN_OTHER.get(place, 0)
            if by_surplus := _IN_FUNCTOR.get(place):
                want = _want(category.argument, by_surplus)
                if category.direction == FORWARD:
                    self.forward += (want,)
                else:
                    self.backward += (want,)
            category = category.result
        self.head, self.mark, self.arity = _head(category), _mark(category), depth


def _head(category: Atom | Singleton) -> str | None:
    return None if isinstance(category, Singleton) or is_variable(category.name) else category.name.key


def _mark(category: Atom | Singleton) -> _Mark:
    if isinstance(category, Singleton) or len(category.features) != 1 or is_variable(category.features[0][1]):
        return "", ""
    ((feature, value),) = category.features
    return feature.key, value.key


def _want(argument: Category, by_surplus: dict[int, int]) -> _Want:
    arity = 0
    while isinstance(argument, Functor):
        argument, arity = argument.result, arity + 1
    return _head(argument), _mark(argument), arity, by_surplus


def worth_trying(left: Sketch, right: Sketch) -> int:
    """Every rule that may succeed, and few others."""
    rules = left.takes_anything & _FORWARD_APPLICATION | right.takes_anything & ~_FORWARD_APPLICATION
    for wants, other in ((left.forward, right), (right.backward, left)):
        for head, (feature, value), arity, by_surplus in wants:
            if value != other.mark[1] and feature == other.mark[0]:
                continue
            if head == other.head or head is None or other.head is None:
                rules |= by_surplus.get(other.arity - arity, 0) & other.supplies
    return rules
