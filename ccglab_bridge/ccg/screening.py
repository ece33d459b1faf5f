r"""Which rules are worth trying on two categories: a quick check (Kiefer et al. 1999) before matching.

Categories match only if they have the same head and as many arguments. `S/(S\NP)` wants an S with one
argument, and `(S\NP)/NP` is an S with two. So only a rule that passes on one slash can join them, and of
those their slashes allow `>B`. Heads that differ in the value of a feature cannot match either.

Sets of heads are bit masks with a byte for each class. Its bits are the roles that a category with such a
head can have: argument without or with slashes, or composed by a forward or a backward slash. There are four
for each side's slashes. Two neighbours can combine only if the first's `as_left` shares a bit with the
second's `as_right`, and so can two whole cells.
Sets of rules are bit masks too, with bit i for `RULES[i]`.
"""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple, TypeAlias

from ccglab_bridge.ccg.categories import (
    BACKWARD,
    FORWARD,
    Atom,
    Category,
    Direction,
    Functor,
    Modality,
    Singleton,
)
from ccglab_bridge.ccg.matching import is_meta, is_variable
from ccglab_bridge.ccg.rules import RULES

_Place: TypeAlias = tuple[int, Direction, Modality]
"""A slash, and how deep it stands: 1 for the outermost."""
_Want: TypeAlias = tuple[int, int, dict[int, int]]
"""The heads and the arity that a slash takes, and its rules by how much higher the other's arity is."""

_APPLICATIONS = {rule.direction: 1 << index for index, rule in enumerate(RULES) if not rule.family}
_FORWARD_APPLICATION, _EITHER_APPLICATION = _APPLICATIONS[FORWARD], sum(_APPLICATIONS.values())
_PASSING_FORWARD, _PASSING_BACKWARD = (
    sum([1 << index for index, rule in enumerate(RULES) if rule.family and rule.secondary_direction == way])
    for way in (FORWARD, BACKWARD)
)
_ATOM, _FUNCTOR, _COMPOSED_FORWARD, _COMPOSED_BACKWARD = 1, 2, 4, 8
_ROLES = 4
_ANY_HEAD, _VARIABLE_HEAD = 1, 1 << 2 * _ROLES
"""Every head is in the first class, and every slash takes the second."""
_CLASSES = 500
"""Further classes share these bits, which only lets more pairs through."""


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


class Heads(NamedTuple):
    """Sets of classes of heads: those that one head is in, and those of the heads that may match it."""

    own: int
    wanted: int


class HeadClasses:
    """A class is a name, a name with one value of the first feature that it was met with, or with none."""

    def __init__(self) -> None:
        self._bits: dict[Hashable, int] = {}
        self._features: dict[str, str] = {}
        self._known: dict[Hashable, Heads] = {}

    def __getitem__(self, atom: Atom | Singleton) -> Heads:
        heads = self._known.get(atom.key)
        if heads is None:
            heads = self._known[atom.key] = self._classify(atom)
        return heads

    def _bit(self, *name: str) -> int:
        return self._bits.setdefault(name, 1 << 2 * _ROLES * (2 + len(self._bits) % _CLASSES))

    def _classify(self, atom: Atom | Singleton) -> Heads:
        if isinstance(atom, Singleton) or is_variable(atom.name):
            return Heads(_ANY_HEAD | _VARIABLE_HEAD, _ANY_HEAD)
        name, values = atom.name.key, []
        if atom.features:
            first = self._features.setdefault(name, atom.features[0][0].key)
            values = [value for feature, value in atom.features if feature.key == first]
        named, unmarked = self._bit(name), self._bit(name, "")
        if len(values) != 1 or is_variable(values[0]):
            return Heads(_ANY_HEAD | named | unmarked, _VARIABLE_HEAD | named)
        marked = self._bit(name, values[0].key)
        return Heads(_ANY_HEAD | named | marked, _VARIABLE_HEAD | unmarked | marked)


def _roles(rules: int, arity: int) -> int:
    """Those that `rules` give the other category. Application takes it with so many slashes."""
    return (
        (rules & _EITHER_APPLICATION and (_FUNCTOR if arity else _ATOM))
        | (rules & _PASSING_FORWARD and _COMPOSED_FORWARD)
        | (rules & _PASSING_BACKWARD and _COMPOSED_BACKWARD)
    )


class Sketch:
    """What the check needs of a category, when the rules `active` are on."""

    __slots__ = ("arity", "as_left", "as_right", "backward", "forward", "head", "supplies", "takes_anything")

    def __init__(self, category: Category, classes: HeadClasses, active: int) -> None:
        self.forward: tuple[_Want, ...] = ()
        self.backward: tuple[_Want, ...] = ()
        self.supplies = _EITHER_APPLICATION
        self.takes_anything = 0
        """The application by which it takes a singleton or `@X`, whose category may be anything."""
        wanted = {FORWARD: 0, BACKWARD: 0}
        if isinstance(category, Functor) and (is_meta(category) or isinstance(category.argument, Singleton)):
            self.takes_anything = _APPLICATIONS[category.direction]
            wanted[category.direction] = _ANY_HEAD * (_ATOM | _FUNCTOR)
        depth = 0
        while isinstance(category, Functor):
            depth += 1
            place = depth, category.direction, category.modality
            self.supplies |= _IN_OTHER.get(place, 0)
            if by_surplus := _IN_FUNCTOR.get(place):
                argument, arity = category.argument, 0
                while isinstance(argument, Functor):
                    argument, arity = argument.result, arity + 1
                heads = classes[argument].wanted
                wanted[category.direction] |= heads * _roles(sum(by_surplus.values()) & active, arity)
                if category.direction == FORWARD:
                    self.forward += ((heads, arity, by_surplus),)
                else:
                    self.backward += ((heads, arity, by_surplus),)
            category = category.result
        self.head, self.arity = classes[category].own, depth
        offered = self.head * _roles(self.supplies, depth)
        self.as_left, self.as_right = (
            wanted[FORWARD] | offered << _ROLES,
            offered | wanted[BACKWARD] << _ROLES,
        )


def worth_trying(left: Sketch, right: Sketch) -> int:
    """Every rule that may succeed, and few others."""
    rules = left.takes_anything & _FORWARD_APPLICATION | right.takes_anything & ~_FORWARD_APPLICATION
    for wants, other in ((left.forward, right), (right.backward, left)):
        for heads, arity, by_surplus in wants:
            if heads & other.head:
                rules |= by_surplus.get(other.arity - arity, 0) & other.supplies
    return rules
