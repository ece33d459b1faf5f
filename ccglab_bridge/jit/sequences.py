"""Texts, stretches of a longer sequence, and short ranked lists."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from ccglab_bridge.jit.registry import compilable

Item = TypeVar("Item")
Scored = TypeVar("Scored", bound=tuple[Any, ...])
Text: TypeAlias = Sequence[int]
"""Code points."""


class Span(NamedTuple):
    start: int
    end: int
    """Not included."""


NOWHERE = Span(0, 0)
MOST_INT16 = (1 << 15) - 1


def letters_of(text: str) -> list[int]:
    return list(map(ord, text))


def text_of(letters: Iterable[int]) -> str:
    return "".join(map(chr, letters))


@compilable
def stored(store: list[Item], items: Iterable[Item]) -> Span:
    """Where `items` are, now that they are added to `store`."""
    start = len(store)
    for item in items:
        store.append(item)
    return Span(start, len(store))


@compilable
def keep_best(ranked: list[Scored], start: int, item: Scored, most: int) -> None:
    """From `start` on, `ranked` has the `most` items whose first field is highest. Ties go to the earlier."""
    if len(ranked) - start < most:
        ranked.append(item)
    elif item[0] <= ranked[-1][0]:
        return
    at = len(ranked) - 1
    while at > start and ranked[at - 1][0] < item[0]:
        ranked[at] = ranked[at - 1]
        at -= 1
    ranked[at] = item


@compilable
def contains(numbers: Sequence[int], wanted: int) -> bool:
    at = 0
    while at < len(numbers) and numbers[at] != wanted:
        at += 1
    return at < len(numbers)


def prefetch(items: Sequence[Any]) -> None:
    """Compiled, this starts to bring them from memory, so that the waits for many places overlap."""


def add_scaled(target: list[int], start: int, source: Sequence[int], scale: int) -> None:
    """Add `scale` times `source` to `target` from `start` on. Compiled, this takes vector instructions."""
    end = start + len(source)
    target[start:end] = [own + scale * added for own, added in zip(target[start:end], source, strict=True)]


def append_coarse(target: list[int], source: Sequence[int], bits: int) -> None:
    """Append `source` without its lowest `bits`, and cut off at the limits of 16 bits. Likewise."""
    target += [max(-MOST_INT16, min(MOST_INT16, number >> bits)) for number in source]


def rectified_dot(rectified: Sequence[int], other: Sequence[int]) -> int:
    """The dot product, with the negative numbers of the first taken as 0. Likewise; it must fit 32 bits."""
    return sum([own * factor for own, factor in zip(rectified, other, strict=False) if own > 0])
