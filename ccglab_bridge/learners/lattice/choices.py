"""A log-linear model that picks one option from a menu, given cues from the context.

An option has several traits, one for each view of it (itself, its first letter...). A weight joins
a cue to a trait that the cue was seen with, so options of different menus share what they learn.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

PENALTY = 0.1
ROUNDS = 40


@lru_cache(maxsize=1 << 16)
def _number(text: str) -> int:
    return crc32(text.encode())


def cues(*texts: str) -> list[int]:
    """Cues as numbers that are the same in every run."""
    return list(map(crc32, map(str.encode, texts)))


class Menu:
    """Options, each with one trait in every view."""

    def __init__(self, options: Sequence[str], traits: Iterable[Iterable[str]]) -> None:
        self.options = options
        numbers = [[_number(f"{view}{trait}") for view, trait in enumerate(each)] for each in traits]
        self.traits = np.array(numbers, np.uint32)


class Question(NamedTuple):
    menu: Menu
    cues: Sequence[list[int]]
    """The cues for each view."""


@dataclass(frozen=True, slots=True)
class Chooser:
    keys: NDArray[np.uint64]
    """Sorted; the cue is the upper half and the trait the lower."""
    weights: NDArray[np.float32]

    def log_probabilities(self, question: Question) -> list[float]:
        traits = question.menu.traits
        if not len(self.keys):
            return [-float(np.log(len(traits)))] * len(traits)
        views = [view for view, some in enumerate(question.cues) for _ in some]
        keys = np.array([*chain.from_iterable(question.cues)], np.uint64) << np.uint64(32) | traits[:, views]
        places = self.keys.searchsorted(keys)
        found = self.keys.take(places, mode="clip") == keys
        scores = (self.weights.take(places, mode="clip") * found).sum(axis=1, dtype=float)
        result: list[float] = (scores - np.logaddexp.reduce(scores)).tolist()
        return result


class Lessons:
    """Questions with their answers, gathered compactly for `fit`."""

    def __init__(self) -> None:
        from array import array

        self._menus: dict[Menu, int] = {}
        self._cues, self._sizes, self._views = array("I"), array("I"), array("B")
        self._asked, self._answers = array("I"), array("I")

    def add(self, question: Question, answer: int) -> None:
        self._asked.append(self._menus.setdefault(question.menu, len(self._menus)))
        self._answers.append(answer)
        for view, some in enumerate(question.cues):
            self._cues.extend(some)
            self._sizes.append(len(some))
            self._views.append(view)

    def fit(self) -> Chooser:
        """Maximise the answers' likelihood, less an L2 penalty."""
        from scipy.sparse import csr_array

        if not self._asked:
            return Chooser(np.zeros(0, np.uint64), np.zeros(0, np.float32))
        menus = list(self._menus)
        asked, answers = np.array(self._asked, np.intp), np.array(self._answers, np.intp)
        # A menu's distinct traits are its cells; a question scores each cell, and an option sums its own.
        traits = np.unique(np.concatenate([menu.traits.ravel() for menu in menus]))
        cell_of = np.full((len(menus), len(traits)), -1, np.int16)
        cells, cell_counts = [], []
        for number, menu in enumerate(menus):
            own, inverse = np.unique(menu.traits.ravel(), return_inverse=True)
            cell_of[number, traits.searchsorted(own)] = np.arange(len(own))
            cells.append(inverse)
            cell_counts.append(len(own))
        options, views = np.array([menu.traits.shape for menu in menus]).T
        menu_start = _starts(options * views)
        first_cell, first_option = _starts(np.array(cell_counts)[asked]), _starts(options[asked])
        spans = (options * views)[asked]
        to_options = csr_array(
            (
                np.ones(spans.sum(), np.float32),
                (
                    np.concatenate(cells)[_ranges(menu_start[asked], spans)] + first_cell[:-1].repeat(spans)
                ).astype(np.int32),
                _starts(views[asked].repeat(options[asked])).astype(np.int32),
            ),
            shape=(first_option[-1], first_cell[-1]),
        )

        sizes = np.array(self._sizes, np.intp)
        question = np.arange(len(asked)).repeat(views[asked])
        every_trait = np.concatenate([menu.traits.ravel() for menu in menus])
        right = every_trait[(menu_start[asked] + answers * views[asked])[question] + np.array(self._views)]
        keys = np.array(self._cues, np.uint64) << np.uint64(32) | right.repeat(sizes)
        keys, own_key, support = np.unique(keys, return_inverse=True, return_counts=True)
        _, first_key, cue_of, key_counts = np.unique(keys >> np.uint64(32), True, True, True)
        trait_of = traits.searchsorted(keys.astype(np.uint32)).astype(np.int32)
        question, cue = question.repeat(sizes), cue_of[own_key]
        rows, columns = [], []
        for start in range(0, len(cue), 1 << 17):
            part = slice(start, start + (1 << 17))
            counts = key_counts[cue[part]]
            column = _ranges(first_key[cue[part]], counts)
            cell = cell_of.take((asked[question[part]] * len(traits)).repeat(counts) + trait_of[column])
            offered = cell >= 0
            rows.append((first_cell[question[part]].repeat(counts) + cell)[offered].astype(np.int32))
            columns.append(column[offered].astype(np.int32))
        row, column = np.concatenate(rows), np.concatenate(columns)
        to_cells = csr_array(
            (np.ones(len(row), np.float32), (row, column)), shape=(first_cell[-1], len(keys))
        )
        STATS.append((len(asked), len(cue), len(keys), len(row)))
        chosen = first_option[:-1] + answers
        scale = (1 / np.sqrt(1 + support * SCALE)).astype(np.float32)

        def loss(point):
            weights = point * scale
            scores = to_options @ (to_cells @ weights)
            scores -= np.maximum.reduceat(scores, first_option[:-1]).repeat(options[asked])
            odds = np.exp(np.maximum(scores, -40))
            totals = np.add.reduceat(odds, first_option[:-1])
            odds /= totals.repeat(options[asked])
            odds[chosen] -= 1
            value = float((np.log(totals) - scores[chosen]).sum(dtype=float)) + PENALTY / 2 * _dot(
                weights, weights
            )
            return value, (to_cells.T @ (to_options.T @ odds) + PENALTY * weights) * scale

        weights = minimise(loss, len(keys)) * scale
        kept = np.abs(weights) > 0.003
        return Chooser(keys[kept], weights[kept])


STATS = []
SCALE = 0.1


def _dot(a, b):
    return float(np.einsum("i,i", a, b))


def minimise(loss, size):
    point = np.zeros(size, np.float32)
    value, gradient = loss(point)
    history = []
    for _ in range(ROUNDS):
        direction, pulls = -gradient, []
        for step, bend, curve in reversed(history):
            pulls.append(_dot(step, direction) / curve)
            direction -= pulls[-1] * bend
        if history:
            direction *= history[-1][2] / _dot(history[-1][1], history[-1][1])
        else:
            direction *= 0.05
        for (step, bend, curve), pull in zip(history, reversed(pulls)):
            direction += (pull - _dot(bend, direction) / curve) * step
        for _ in range(12):
            new_value, new_gradient = loss(point + direction)
            if new_value <= value + 1e-4 * _dot(gradient, direction):
                break
            direction *= 0.3
        else:
            break
        bend = new_gradient - gradient
        if (curve := _dot(direction, bend)) > 0:
            history = [*history[-4:], (direction, bend, curve)]
        point += direction
        settled = value - new_value < 1e-4 * value
        value, gradient = new_value, new_gradient
        if settled:
            break
    return point


def _starts(sizes: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.concatenate([[0], sizes.cumsum()])


def _ranges(starts: NDArray[np.intp], sizes: NDArray[np.intp]) -> NDArray[np.intp]:
    """Every number of every range, in one array."""
    ends = sizes.cumsum()
    return np.arange(ends[-1]) + (starts - ends + sizes).repeat(sizes)
