"""Trying the binary rules on two constituents, in CCGlab's order and under Eisner's (1996) normal form."""

from typing import NamedTuple, TypeAlias

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import FORWARD, Category, Direction, Functor, Singleton, size
from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.matching import bind, instantiate, is_meta, match
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.rules import RULE_NAMES, RULES, Rule, active_rules, uses_normal_form
from ccglab_bridge.ccg.schemas import SCHEMAS
from ccglab_bridge.errors import LimitError

_BOTH_FIRE = {(">Bx", "<Bx"), (">Sx2", "<Sx2")}


class Constituent(NamedTuple):
    """All that the rules look at."""

    category: Category
    lexical: bool = False
    composed: Direction | None = None
    """With normal form on, the direction of the rule other than application that built it."""


Outcome: TypeAlias = tuple[int, Constituent]
"""An index into `RULES`, and what that rule builds."""


class RuleSet:
    """The binary rules under one set of switches. Sets of rules are bit masks, with bit i for `RULES[i]`."""

    def __init__(self, scoring: Scoring) -> None:
        names = active_rules(scoring)
        self.active = sum([1 << index for index, name in enumerate(RULE_NAMES) if name in names])
        self._old = scoring.version == "3.4"
        self._normal_form = uses_normal_form(scoring)

    def combine(
        self,
        left: Constituent,
        right: Constituent,
        words: tuple[tuple[Name, ...], tuple[Name, ...]],
        rules: int,
    ) -> list[Outcome]:
        """What the first of `rules` to succeed builds. `words` are each side's, for singleton arguments."""
        outcomes: list[Outcome] = []
        last_resort = None
        while rules:
            index = (rules & -rules).bit_length() - 1
            rules &= rules - 1
            rule = RULES[index]
            if outcomes and (self._old or (RULE_NAMES[outcomes[0][0]], rule.name) not in _BOTH_FIRE):
                break
            forward = rule.direction == FORWARD
            first, other = (left, right) if forward else (right, left)
            functor = first.category
            # Normal form looks at the functor, except that every L rule looks at the left side.
            if (
                not isinstance(functor, Functor)
                or (left if rule.family == "L" else first).composed == rule.direction
            ):
                continue
            if rule.family:
                made = self._compose(rule, functor, other.category)
            elif functor.direction != rule.direction:
                continue
            elif is_meta(functor):
                if not (last_resort or is_meta(other.category)):
                    last_resort = index, functor, other.category
                continue
            else:
                made = self._apply(functor, other, words[forward])
            if made is not None:
                outcomes.append((index, made))
        return outcomes if outcomes or not last_resort else [_apply_meta(*last_resort)]

    def _apply(self, functor: Functor, other: Constituent, words: tuple[Name, ...]) -> Constituent | None:
        if functor.lexical and not other.lexical:
            return None
        if isinstance(functor.argument, Singleton):
            fits = functor.argument.words == words and not self._old
            return Constituent(functor.result, functor.lexical) if fits else None
        found = match(functor.argument, other.category)
        return Constituent(bind(functor.result, found[0]), functor.lexical) if found else None

    def _compose(self, rule: Rule, functor: Functor, other: Category) -> Constituent | None:
        if not isinstance(other, Functor) or is_meta(functor) or is_meta(other):
            return None
        result = SCHEMAS[rule.family[0]](rule, functor, other, self._old)
        composed = rule.direction if self._normal_form else None
        return None if result is None else Constituent(result, False, composed)


def _apply_meta(index: int, functor: Functor, argument: Category) -> Outcome:
    """CCGlab tries a functor that takes `@X` after every other rule."""
    if size(functor.result) * size(argument) > limits.CATEGORY_SIZE:
        raise LimitError(f"{functor} makes a category of over {limits.CATEGORY_SIZE:,} atoms")
    return index, Constituent(instantiate(functor.result, argument))
