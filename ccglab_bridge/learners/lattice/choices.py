"""A log-linear model that picks one option from a menu, given cues from the context.

An option has several traits, one in each view of it: itself, its first letter and so on. A weight joins
a cue to a trait that the cue was seen with, so the options of different menus share what they learn.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

HALF = np.uint64(32)


def cues(*texts: str) -> list[int]:
    """Cues as numbers that are the same in every run."""
    return list(map(crc32, map(str.encode, texts)))


class Menu:
    """Options, each with one trait in every view, and perhaps with a score of its own."""

    def __init__(
        self, options: Sequence[str], traits: Iterable[Iterable[str]], scores: Sequence[float] = (0.0,)
    ) -> None:
        self.options = options
        numbers = [cues(*(f"{view}{trait}" for view, trait in enumerate(each))) for each in traits]
        self.traits = np.array(numbers, np.uint32)
        self.scores = np.array(scores)


class Question(NamedTuple):
    menu: Menu
    cues: Sequence[list[int]]
    """The cues for each view."""


@dataclass(frozen=True, slots=True)
class Chooser:
    keys: NDArray[np.uint64]
    """Sorted; the cue is the upper half and the trait the lower. The last is larger than any other."""
    weights: NDArray[np.float32]

    def log_probabilities(self, question: Question) -> list[float]:
        views = [view for view, some in enumerate(question.cues) for _ in some]
        keys = np.array([*chain(*question.cues)], np.uint64) << HALF | question.menu.traits[:, views]
        places = self.keys.searchsorted(keys)
        scores = (self.weights[places] * (self.keys[places] == keys)).sum(axis=1) + question.menu.scores
        result: list[float] = (scores - np.logaddexp.reduce(scores)).tolist()
        return result
