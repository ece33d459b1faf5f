"""The category that each family of rules builds from two functors, quirks of CCGlab's included.

`functor` is the one whose slash the rule is named for. `old` asks for CCGlab 3.4's behaviour.
"""

from collections.abc import Callable

from ccglab_bridge.ccg.categories import FORWARD, Category, Functor
from ccglab_bridge.ccg.matching import Bindings, bind, is_meta, match
from ccglab_bridge.ccg.rules import Rule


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
    spine = _spine(other, rule.depth)
    if not (
        spine and rule.allows(functor, rule.direction) and rule.allows(spine[-1], rule.secondary_direction)
    ):
        return None
    if (old and other.modality == "*") or not (found := match(functor.argument, spine[-1].result)):
        return None
    return _pass_on(spine, bind(functor.result, found[0]), found[1])


def _substitute(rule: Rule, functor: Functor, other: Functor, old: bool) -> Category | None:
    """(X/Y)/Z  Y/Z => X/Z, and (X/Y)|Z  (Y/W)|Z => (X/W)|Z"""
    spine, inner, way = _spine(other, rule.depth), functor.result, rule.secondary_direction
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
    spine, wanted = _spine(other, rule.depth), functor.argument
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


SCHEMAS: dict[str, Callable[[Rule, Functor, Functor, bool], Category | None]] = {
    "B": _compose,
    "S": _substitute,
    "L": _lose,
    "D": _subcompose,
}
"""By the first letter of a rule's family."""
