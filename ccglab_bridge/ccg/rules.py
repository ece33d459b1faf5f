"""CCGlab's 31 binary rules, in the order that it tries them, and what each version switches on."""

from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Direction, Functor, Modality
from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.terms import Apply, Bound, Lambda, Term
from ccglab_bridge.errors import InputError


@dataclass(frozen=True)
class Rule:
    """`direction` is where the functor looks; `family` is "" for application."""

    direction: Direction
    family: str = ""
    crossed: bool = False

    @cached_property
    def name(self) -> str:
        arrow = ">" if self.direction == FORWARD else "<"
        return arrow + self.family[:1] + "x" * self.crossed + self.family[1:]

    @cached_property
    def depth(self) -> int:
        """How many slashes of the other category it passes on."""
        return int(self.family[1:] or 1) if self.family else 0

    @cached_property
    def secondary_direction(self) -> Direction:
        return FORWARD if (self.direction == FORWARD) != self.crossed else BACKWARD

    @cached_property
    def modalities(self) -> tuple[Modality, ...]:
        """Those of the slashes that it works on."""
        if not self.family:
            return get_args(Modality)
        return "", "+" if self.crossed else "^"

    def allows(self, functor: Functor, direction: Direction) -> bool:
        return functor.direction == direction and functor.modality in self.modalities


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
