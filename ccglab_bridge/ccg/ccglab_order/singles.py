"""CCGlab's single-float arithmetic, on one derivation or on an array of them.

Arrays of single floats round by themselves. For Python's floats, pass `single` as `rounded`.
"""

from array import array
from collections.abc import Callable
from typing import Any, SupportsFloat

_DIGITS = range(6, 10)
"""Any decimal of six digits has a single float of its own, and nine tell all of those apart."""


def single(number: float) -> float:
    """The nearest single float; past the largest, infinity."""
    return array("f", (number,))[0]


def shortest(number: SupportsFloat) -> float:
    """The shortest decimal that identifies the nearest single float, as Lisp prints it."""
    exact = single(float(number))
    for digits in _DIGITS:
        if single(decimal := float(f"{exact:.{digits}g}")) == exact:
            break
    return decimal


def _as_it_is(numbers: Any) -> Any:
    return numbers


def leaf_score(weight: Any, length: int) -> Any:
    """In an input of `length` tokens."""
    return weight if length == 1 else 2 * weight


def part_score(weight: Any, left: Any, right: Any, rounded: Callable[[Any], Any] = _as_it_is) -> Any:
    """What a binary step short of the whole input hands to its parent, from the scores of its two sides."""
    return rounded(rounded(weight + left) + right)


def wide_unary_score(
    weight: Any, below: Any, heavier: Any, width: int, rounded: Callable[[Any], Any] = _as_it_is
) -> Any:
    """That of a unary step over several tokens. `below` is its child's weight, and `heavier` the greater of
    the weights under that. A weightless child adds nothing."""
    share = rounded(rounded(heavier + rounded(below / width)) / (below + (below == 0))) * (below != 0)
    return rounded(weight + rounded(width * share))
