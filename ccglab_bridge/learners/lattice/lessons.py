"""Fitting a `Chooser` to questions and their answers."""

from array import array
from collections.abc import Hashable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ccglab_bridge.learners.lattice.choices import HALF, Chooser, Menu, Question
from ccglab_bridge.learners.lattice.descent import Vector, dot, minimise
from ccglab_bridge.learners.lattice.edges import Integers

PENALTY = 0.01
RARE_CUE = 40
"""The penalty on a cue doubles when it was seen only this often."""
ROUNDS = 40, 120
"""The fewest and the most; in between, as many as `WORK` multiplications allow."""
WORK = 500_000_000
FEW_QUESTIONS = 3000
NEGLIGIBLE = 0.01
STREAK, STRIDE = 12, 4
"""After a streak of equal answers in one situation, only one question in a stride is kept."""
_CHUNK = 1 << 17


class Lessons:
    """Questions with their answers, gathered compactly."""

    def __init__(self) -> None:
        self._menus: dict[Menu, int] = {}
        self._streaks: dict[Hashable, tuple[str, int]] = {}
        self._cues, self._sizes = array("I"), array("I")
        self._asked, self._answers, self._weights = array("I"), array("I"), array("B")

    def worth(self, situation: Hashable, answer: str) -> int:
        """How many questions the next one stands for; 0 if it is too much like the last to be asked."""
        last, streak = self._streaks.get(situation, (answer, 0))
        streak = streak + 1 if last == answer else 1
        self._streaks[situation] = answer, streak
        return 1 if streak <= STREAK else 0 if (streak - STREAK) % STRIDE else STRIDE

    def add(self, question: Question, answer: str, weight: int) -> None:
        self._asked.append(self._menus.setdefault(question.menu, len(self._menus)))
        self._answers.append(question.menu.options.index(answer))
        self._weights.append(weight)
        for some in question.cues:
            self._cues.extend(some)
            self._sizes.append(len(some))

    def fit(self) -> Chooser:
        """Maximise the answers' likelihood, less a penalty on the weights' squares."""
        last = np.array([np.iinfo(np.uint64).max], np.uint64)
        if not self._asked:
            return Chooser(last, np.zeros(1, np.float32))
        design = _Design(list(self._menus), np.array(self._asked, np.intp), np.array(self._answers, np.intp))
        keys, support, to_cells = design.join(np.array(self._cues, np.uint64), np.array(self._sizes, np.intp))
        cue = np.unique(keys >> HALF, return_inverse=True)[1]
        penalty = PENALTY * (1 + RARE_CUE / np.bincount(cue, support)[cue])
        solve = partial(design.solve, to_cells, np.array(self._weights, np.float32), support)
        weights = solve(penalty.astype(np.float32))
        if len(self._asked) < FEW_QUESTIONS:
            # Many cues fit a few answers by chance. Penalising the weak gives their weight to the strong.
            weights = solve((penalty * (3 / (np.abs(weights) + 0.05)) ** 0.6).astype(np.float32))
        kept = np.abs(weights) > NEGLIGIBLE
        return Chooser(np.append(keys[kept], last), np.append(weights[kept], np.float32(0)))


class _Design:
    """A menu's distinct traits are its cells. Weights score each question's cells, and cells its options."""

    def __init__(self, menus: list[Menu], asked: Integers, answers: Integers) -> None:
        self.asked = asked
        every_trait = np.concatenate([menu.traits.ravel() for menu in menus])
        self.traits = np.unique(every_trait)
        self.cell_of = np.full((len(menus), len(self.traits)), -1, np.int16)
        cells = []
        for number, menu in enumerate(menus):
            own, inverse = np.unique(menu.traits.ravel(), return_inverse=True)
            self.cell_of[number, self.traits.searchsorted(own)] = np.arange(len(own))
            cells.append(inverse)
        options, views = np.array([menu.traits.shape for menu in menus]).T
        first_trait = _starts(options * views)[asked]
        self.options, self.views = options[asked], views[asked]
        self.first_cell = _starts(self.cell_of.max(axis=1)[asked].astype(np.intp) + 1)
        self.first_option = _starts(self.options)[:-1]
        self.chosen = self.first_option + answers
        self.right_traits = every_trait[_ranges(first_trait + answers * self.views, self.views)]
        spans = self.options * self.views
        columns = np.concatenate(cells)[_ranges(first_trait, spans)] + self.first_cell[:-1].repeat(spans)
        rows = _starts(self.views.repeat(self.options))
        self.to_options = csr_array(
            (np.ones(len(columns), np.float32), columns.astype(np.int32), rows.astype(np.int32)),
            shape=(len(rows) - 1, self.first_cell[-1]),
        )

    def join(
        self, cues: NDArray[np.uint64], sizes: Integers
    ) -> tuple[NDArray[np.uint64], Integers, csr_array[np.float32]]:
        """The pairs of cue and right trait, how often each occurs, and the cells that each one scores."""
        keys, own_key, support = np.unique(
            cues << HALF | self.right_traits.repeat(sizes), return_inverse=True, return_counts=True
        )
        _, first_key, cue_of, key_counts = np.unique(keys >> HALF, True, True, True)
        trait_of = self.traits.searchsorted(keys.astype(np.uint32)).astype(np.int32)
        question = np.arange(len(self.asked), dtype=np.int32).repeat(self.views).repeat(sizes)
        rows, columns = [], []
        for start in range(0, len(cues), _CHUNK):
            cue, asking = cue_of[own_key[start : start + _CHUNK]], question[start : start + _CHUNK]
            counts = key_counts[cue]
            column = _ranges(first_key[cue], counts)
            cell = self.cell_of.take(
                (self.asked[asking] * len(self.traits)).repeat(counts) + trait_of[column]
            )
            offered = cell >= 0
            rows.append((self.first_cell[asking].repeat(counts) + cell)[offered].astype(np.int32))
            columns.append(column[offered].astype(np.int32))
        places = np.concatenate(rows), np.concatenate(columns)
        del rows, columns, own_key
        ones = np.ones(len(places[0]), np.float32)
        return keys, support, csr_array((ones, places), shape=(self.first_cell[-1], len(keys)))

    def solve(
        self, to_cells: csr_array[np.float32], examples: Vector, support: Integers, penalty: Vector
    ) -> Vector:
        # Common cues have steep gradients; measuring each weight in its own unit evens that out.
        unit = (1 / np.sqrt(1 + support / 15 + 5 * penalty)).astype(np.float32)

        def loss(point: Vector) -> tuple[float, Vector]:
            weights = point * unit
            scores = self.to_options @ (to_cells @ weights)
            scores -= np.maximum.reduceat(scores, self.first_option).repeat(self.options)
            errors = np.exp(np.maximum(scores, -40))
            totals = np.add.reduceat(errors, self.first_option)
            errors *= (examples / totals).repeat(self.options)
            errors[self.chosen] -= examples
            pull = penalty * weights
            value = dot(examples, np.log(totals) - scores[self.chosen]) + dot(weights, pull) / 2
            return value, (to_cells.T @ (self.to_options.T @ errors) + pull) * unit

        rounds = int(np.clip(WORK / to_cells.nnz, *ROUNDS))
        return minimise(loss, np.zeros(len(unit), np.float32), rounds) * unit


def _starts(sizes: Integers) -> Integers:
    return np.concatenate([[0], sizes.cumsum()])


def _ranges(starts: Integers, sizes: Integers) -> Integers:
    """Every number of every range, in one array."""
    ends = sizes.cumsum()
    numbers: Integers = np.arange(ends[-1]) + (starts - ends + sizes).repeat(sizes)
    return numbers
