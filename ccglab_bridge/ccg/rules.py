"""CCGlab's 31 binary rules, in the order that it tries them, and what each version switches on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import (
    BACKWARD,
    FORWARD,
    Category,
    Direction,
    Functor,
    Singleton,
    head,
    size,
)
from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.matching import Bindings, bind, instantiate, is_meta, match
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.terms import Apply, Bound, Lambda, Term
from ccglab_bridge.errors import InputError, LimitError


@dataclass(frozen=True, slots=True)
class Rule:
    """`direction` is where the functor looks; `family` is "" for application."""

    direction: Direction
    family: str = ""
    crossed: bool = False

    @property
    def name(self) -> str:
        arrow = ">" if self.direction == FORWARD else "<"
        return arrow + self.family[:1] + "x" * self.crossed + self.family[1:]

    @property
    def secondary_direction(self) -> Direction:
        return FORWARD if (self.direction == FORWARD) != self.crossed else BACKWARD

    def allows(self, functor: Functor, direction: Direction) -> bool:
        return functor.direction == direction and functor.modality in ("", "+" if self.crossed else "^")


def _four(family: str) -> list[Rule]:
    return [Rule(way, family, crossed) for crossed in (False, True) for way in (FORWARD, BACKWARD)]


RULES = (
    Rule(FORWARD),
    Rule(BACKWARD),
    *(rule for family in ("B", "S", "L", "D", "B2", "S2") for rule in _four(family)),
    Rule(FORWARD, "D2"),
    *_four("B3"),
)
RULE_NAMES = tuple(rule.name for rule in RULES)

PRESETS = {
    "application": frozenset({">", "<"}),
    "simple": frozenset(r.name for r in RULES if r.family[:1] in ("", "B") and not r.crossed),
    "basic": frozenset(r.name for r in RULES if r.family[:1] in ("", "B", "S")),
    "experimental": frozenset(RULE_NAMES),
}


def rules_named(text: str) -> frozenset[str]:
    """The rules in a comma-separated list of rules and presets; a leading `-` takes one away."""
    known = {name.lower(): frozenset({name}) for name in RULE_NAMES} | PRESETS
    chosen: frozenset[str] = frozenset()
    for name in text.replace(",", " ").split():
        rules = known.get(name.lower().removeprefix("-"))
        if rules is None:
            raise InputError(f"unknown rule {name!r}; choose from {', '.join([*PRESETS, *RULE_NAMES])}")
        chosen = chosen - rules if name.startswith("-") else chosen | rules
    return chosen


def active_rules(scoring: Scoring) -> frozenset[str]:
    if scoring.version == "7.3":
        return PRESETS["basic"] if scoring.rules is None else scoring.rules
    default = PRESETS["basic"] | {rule.name for rule in _four("D")}
    return default if scoring.rules is None else scoring.rules - {">D2"}


def uses_normal_form(scoring: Scoring) -> bool:
    return scoring.version == "7.3" if scoring.normal_form is None else scoring.normal_form


def _combinator(variables: str, body: object) -> Term:
    """`\\f\\g\\variables.body`, where a tuple is an application and a list `[x, body]` a lambda."""

    def build(part: object, scope: str) -> Term:
        if isinstance(part, list):
            return Lambda(build(part[1], part[0] + scope))
        if isinstance(part, tuple):
            return Apply(build(part[:-1] if len(part) > 2 else part[0], scope), build(part[-1], scope))
        return Bound(scope.index(str(part)))

    for variable in reversed("fg" + variables):
        body = [variable, body]
    return build(body, "")


_COMBINATORS = {
    "B": _combinator("x", ("f", ("g", "x"))),
    "B2": _combinator("xy", ("f", ("g", "x", "y"))),
    "B3": _combinator("xyz", ("f", ("g", "x", "y", "z"))),
    "S": _combinator("x", ("f", "x", ("g", "x"))),
    "S2": _combinator("xy", ("f", "x", ("g", "x", "y"))),
    "L": _combinator("wz", ("f", "z", ("g", "w"))),
    "D": _combinator("h", ("f", ["x", ("g", ("h", "x"))])),
    "D2": _combinator("qh", ("f", ["x", ("g", "q", ("h", "x"))])),
}
_OLD_LOST_COMBINATOR = _combinator("zw", ("f", "z", ("g", "w")))


def combinator(rule: Rule, scoring: Scoring) -> Term:
    """What a rule other than application applies to the functor's logical form, then to the other's."""
    if rule.family == "L" and scoring.version == "3.4":
        return _OLD_LOST_COMBINATOR
    return _COMBINATORS[rule.family]


def _like(slash: Functor, result: Category, argument: Category) -> Functor:
    return Functor(result, slash.direction, argument, slash.modality)


def _spine(category: Functor, length: int) -> list[Functor] | None:
    """`category` and the functors that are its results, outermost first, if there are `length`."""
    spine = [category]
    while len(spine) < length:
        if not isinstance(result := spine[-1].result, Functor):
            return None
        spine.append(result)
    return spine


def _pass_on(spine: list[Functor], result: Category, bindings: Bindings) -> Category:
    for slash in reversed(spine):
        result = _like(slash, result, bind(slash.argument, bindings))
    return result


def _compose(rule: Rule, functor: Functor, other: Functor, old: bool) -> Category | None:
    """X/Y  Y/Z|... => X/Z|..."""
    spine = _spine(other, int(rule.family[1:] or 1))
    if not (
        spine and rule.allows(functor, rule.direction) and rule.allows(spine[-1], rule.secondary_direction)
    ):
        return None
    if (old and other.modality == "*") or not (found := match(functor.argument, spine[-1].result)):
        return None
    return _pass_on(spine, bind(functor.result, found[0]), found[1])


def _substitute(rule: Rule, functor: Functor, other: Functor, old: bool) -> Category | None:
    """(X/Y)/Z  Y/Z => X/Z, and (X/Y)|Z  (Y/W)|Z => (X/W)|Z"""
    spine, inner, way = _spine(other, int(rule.family[1:] or 1)), functor.result, rule.secondary_direction
    if not (spine and isinstance(inner, Functor) and rule.allows(inner, rule.direction)):
        return None
    if not rule.allows(spine[-1], way) or (len(spine) == 1 and not rule.allows(functor, way)):
        return None
    shared, taken = match(functor.argument, other.argument), match(inner.argument, spine[-1].result)
    if not (shared and taken) or (old and other.modality == "*"):
        return None
    return _pass_on(spine, bind(inner.result, taken[0] | shared[0]), taken[1] | shared[1])


def _lose(rule: Rule, functor: Functor, other: Functor, old: bool) -> Category | None:
    """(X/Y)|Z  Y/W => (X|Z)/W, which 3.4 makes (X/W)|Z"""
    inner = functor.result
    if not (isinstance(inner, Functor) and rule.allows(inner, rule.direction)):
        return None
    if not (rule.allows(other, rule.secondary_direction) and (found := match(inner.argument, other.result))):
        return None
    # 7.3's backward rules exchange the two sides' bindings.
    own, others = found if old or rule.direction == FORWARD else found[::-1]
    result, kept, gained = bind(inner.result, own), bind(functor.argument, own), bind(other.argument, others)
    if old:
        return _like(functor, _like(other, result, gained), kept)
    return _like(other, _like(functor, result, kept), gained)


def _subcompose(rule: Rule, functor: Functor, other: Functor, old: bool) -> Category | None:
    """X/(Y|Z)  Y/W => X/(W|Z), and X/(Y|Z)  (Y/W)|Q => (X/(W|Z))|Q"""
    spine, wanted = _spine(other, int(rule.family[1:] or 1)), functor.argument
    if not (spine and isinstance(wanted, Functor) and rule.allows(functor, rule.direction)):
        return None
    if not rule.allows(spine[-1], rule.secondary_direction):
        return None
    if len(spine) > 1 and (is_meta(wanted) or is_meta(spine[-1])):
        return None
    if not (found := match(wanted.result, spine[-1].result)):
        return None
    argument = _like(wanted, bind(spine[-1].argument, found[1]), bind(wanted.argument, found[0]))
    result = _like(other if len(spine) == 1 else functor, bind(functor.result, found[0]), argument)
    return _pass_on(spine[:-1], result, found[1])


_Schema: TypeAlias = Callable[[Rule, Functor, Functor, bool], Category | None]
_SCHEMAS: dict[str, _Schema] = {"B": _compose, "S": _substitute, "L": _lose, "D": _subcompose}
_BOTH_FIRE = {(">Bx", "<Bx"), (">Sx2", "<Sx2")}


_Profile: TypeAlias = tuple[Direction | None, Direction | None]


def _looks(slash: Category, offered: Category) -> Direction | None:
    return slash.direction if isinstance(slash, Functor) and match(head(slash.argument), offered) else None


def _profile(functor: Functor, other: Functor) -> _Profile:
    """Where its outer slash looks (for B and D) and its next (for S and L), if `other` could supply them.

    Every rule matches results of that slash's argument and of `other`, so their heads must match.
    """
    offered = head(other)
    return _looks(functor, offered), _looks(functor.result, offered)


class Constituent(NamedTuple):
    """All that the rules look at."""

    category: Category
    lexical: bool = False
    composed: Direction | None = None
    """With normal form on, the direction of the rule other than application that built it."""


Outcome: TypeAlias = tuple[int, Constituent]
"""An index into `RULES`, and what that rule builds."""


class RuleSet:
    """The binary rules under one set of switches."""

    def __init__(self, scoring: Scoring) -> None:
        active = active_rules(scoring)
        on = [(index, rule) for index, rule in enumerate(RULES) if rule.name in active]
        self._applications = [(index, rule) for index, rule in on if not rule.family]
        self._others = [(index, rule, _SCHEMAS[rule.family[0]]) for index, rule in on if rule.family]
        self._candidates: dict[tuple[_Profile, _Profile], list[tuple[int, Rule, _Schema]]] = {}
        self._old = scoring.version == "3.4"
        self._normal_form = uses_normal_form(scoring)

    def combine(
        self, left: Constituent, right: Constituent, words: tuple[tuple[Name, ...], tuple[Name, ...]]
    ) -> tuple[Outcome, ...]:
        """What the first rule to succeed builds. `words` are each side's, for singleton arguments."""
        appliers = [
            (index, functor.category, other, other_words)
            for index, rule in self._applications
            for functor, other, other_words in [
                (left, right, words[1]) if rule.direction == FORWARD else (right, left, words[0])
            ]
            if isinstance(functor.category, Functor)
            and functor.category.direction == rule.direction != functor.composed
        ]
        for index, category, other, other_words in appliers:
            if (result := self._apply(category, other, other_words)) is not None:
                return ((index, Constituent(result, category.lexical)),)
        if outcomes := self._combine_functors(left, right):
            return outcomes
        for index, category, other, _ in appliers:
            if is_meta(category) and not is_meta(other.category):
                if size(category.result) * size(other.category) > limits.CATEGORY_SIZE:
                    raise LimitError(f"{category} makes a category of over {limits.CATEGORY_SIZE:,} atoms")
                return ((index, Constituent(instantiate(category.result, other.category))),)
        return ()

    def _apply(self, functor: Functor, other: Constituent, words: tuple[Name, ...]) -> Category | None:
        if functor.lexical and not other.lexical:
            return None
        if isinstance(functor.argument, Singleton):
            return functor.result if functor.argument.words == words and not self._old else None
        found = match(functor.argument, other.category)
        return bind(functor.result, found[0]) if found else None

    def _worth_trying(self, left: _Profile, right: _Profile) -> list[tuple[int, Rule, _Schema]]:
        if (left, right) not in self._candidates:
            self._candidates[left, right] = [
                (index, rule, schema)
                for index, rule, schema in self._others
                if (left if rule.direction == FORWARD else right)[rule.family[0] in "SL"] == rule.direction
            ]
        return self._candidates[left, right]

    def _combine_functors(self, left: Constituent, right: Constituent) -> tuple[Outcome, ...]:
        first, second = left.category, right.category
        if (
            not (isinstance(first, Functor) and isinstance(second, Functor))
            or is_meta(first)
            or is_meta(second)
        ):
            return ()
        outcomes: list[Outcome] = []
        for index, rule, schema in self._worth_trying(_profile(first, second), _profile(second, first)):
            if outcomes and (self._old or (RULE_NAMES[outcomes[0][0]], rule.name) not in _BOTH_FIRE):
                break
            forward = rule.direction == FORWARD
            # Normal form looks at the functor, except that every L rule looks at the left side.
            if (left if forward or rule.family == "L" else right).composed == rule.direction:
                continue
            result = (
                schema(rule, first, second, self._old) if forward else schema(rule, second, first, self._old)
            )
            if result is not None:
                outcomes.append(
                    (index, Constituent(result, False, rule.direction if self._normal_form else None))
                )
        return tuple(outcomes)
