"""Lists of lists as flat arrays."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Column: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]
Item = TypeVar("Item")
Name = TypeVar("Name", bound=Hashable)


class RunningNumbers(dict[Name, int]):
    """Gives each new name the next number."""

    def __missing__(self, name: Name) -> int:
        self[name] = number = len(self)
        return number

    def of(self, names: Sequence[Name]) -> Indices:
        return np.fromiter(map(self.__getitem__, names), np.intp, len(names))


def numbered(names: Sequence[Name]) -> tuple[list[Name], Indices]:
    """The distinct names, and the place of each name among them."""
    numbers = RunningNumbers[Name]()
    places = numbers.of(names)
    return list(numbers), places


def picked(items: Sequence[Item], places: Indices) -> list[Item]:
    return list(map(items.__getitem__, places.tolist()))


def owners(sizes: Indices) -> Indices:
    """Whose each item is: `[2, 1]` gives `[0, 0, 1]`."""
    return np.repeat(np.arange(len(sizes)), sizes)


def stretches(starts: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """Ranges end to end, and whose each number is: `[5, 9]` and `[2, 1]` give `[0, 0, 1]` and `[5, 6, 9]`."""
    owner = owners(sizes)
    return owner, np.arange(len(owner)) + (starts + sizes - sizes.cumsum())[owner]


def distinct(values: NDArray[Any]) -> tuple[Indices, Indices]:
    """Where each distinct value first stands, in the order of the values, and which of those each is."""
    _, which = np.unique(values, return_inverse=True)
    first = np.full(which.max(initial=-1) + 1, len(values))
    np.minimum.at(first, which, np.arange(len(values)))
    return first, which


def largest(owner: Indices, values: NDArray[Any], most: int, least_share: float = 0) -> Indices:
    """The places of each owner's `most` largest values, in order; none under that share of its top."""
    top = np.zeros(owner.max(initial=0) + 1)
    np.maximum.at(top, owner, values.astype(float))
    places = np.flatnonzero(values >= least_share * top[owner])
    places = places[np.argsort(owner[places] - values[places] / (2 * top.max() or 1), kind="stable")]
    sizes = np.bincount(owner[places])
    return places[stretches(sizes.cumsum() - sizes, np.minimum(sizes, most))[1]]
