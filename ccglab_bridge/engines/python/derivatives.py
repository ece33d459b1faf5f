"""CCGlab's derivative for each pair, in its order of summation and in single floats.

CCGlab always parses with the stored weights, so a pair's derivative is the same in every pass. It is
the expected count of each key over the derivations with the pair's logical form, less that over all
derivations. Inputs whose entries differ only in their names share those expectations.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from ccglab_bridge import limits, progress
from ccglab_bridge.ccg.ccglab_order.expansion import Expansion, Indices, Singles, expanded_size
from ccglab_bridge.ccg.ccglab_order.ranking import spell_out
from ccglab_bridge.ccg.chart.forest import Column, Lexeme, Packed
from ccglab_bridge.ccg.chart.lf_forest import by_template
from ccglab_bridge.engines.protocol import AFTER_OVERFLOW, Settings
from ccglab_bridge.engines.python.expectations import (
    Expected,
    expectations,
    expectations_over_all,
    sorted_results,
)
from ccglab_bridge.engines.supervision import Example, Supervision, pair_name
from ccglab_bridge.errors import LimitError, ScoreOverflowError

_NOTHING = Expected(np.zeros(0, np.float32), np.zeros(0, np.bool_))


class Derivative(NamedTuple):
    """A pair's active keys, as places in the grammar, and their derivatives."""

    places: Indices
    values: Singles


class _Side(NamedTuple):
    """One term of a pair's derivative."""

    places: list[int]
    expected: Expected


def _end_to_end(sides: Sequence[_Side]) -> tuple[Indices, Indices, Expected]:
    """The pair and the place of each expectation, and those."""
    pairs = np.arange(len(sides)).repeat([len(side.places) for side in sides])
    places = np.fromiter(chain.from_iterable(side.places for side in sides), np.intp, len(pairs))
    counts, occurs = zip(*(side.expected for side in sides), strict=True)
    return pairs, places, Expected(np.concatenate(counts), np.concatenate(occurs))


class Derivatives:
    def __init__(self, supervision: Supervision, settings: Settings) -> None:
        self._examples = supervision.examples
        self._chart = supervision.chart
        self._settings = settings
        self._place = {item.key: place for place, item in enumerate(supervision.parser.grammar.items)}
        self._guessed = len(self._place)
        """The place of the guessed entries of unknown words, which are not trained."""
        self._unary_places = self._places(self._chart.unary)
        self._columns: dict[Column, tuple[int, list[int]]] = {}
        self._signatures: dict[object, int] = {}

    @np.errstate(all="ignore")
    def compute(self) -> list[Derivative]:
        sides = list(self._with_beam() if self._settings.beam else self._without_beam())
        pairs, places, every = _end_to_end(sides[::2])
        right_pairs, right_places, right = _end_to_end(sides[1::2])
        active = every.occurs & (places != self._guessed)
        pairs, places, values = pairs[active], places[active], -every.counts[active]
        if len(right_pairs):
            wanted, offered = (
                pairs * (self._guessed + 1) + places,
                right_pairs * (self._guessed + 1) + right_places,
            )
            order = offered.argsort()
            nearest = order.take(offered[order].searchsorted(wanted), mode="clip")
            values += np.where(offered[nearest] == wanted, right.counts[nearest], 0)
        if not np.isfinite(values).all():
            raise ScoreOverflowError(
                f"floating-point overflow on {self._name(pairs[np.isfinite(values).argmin()])}: CCGlab "
                f"exponentiates single floats, which fail above a score of 88.7. {AFTER_OVERFLOW}"
            )
        ends = accumulate(np.bincount(pairs, minlength=len(self._examples)).tolist(), initial=0)
        return [Derivative(places[start:end], values[start:end]) for start, end in pairwise(ends)]

    def _name(self, index: int) -> str:
        return pair_name(self._examples[index].pair, index)

    def _places(self, lexemes: Iterable[Lexeme]) -> list[int]:
        return [self._place.get(lexeme.item.key, self._guessed) for lexeme in lexemes]

    def _describe(self, packed: Packed) -> tuple[tuple[int, ...], list[int]]:
        """A number for each column that says all that sums depend on, and the places of the lexemes."""
        numbers, places = [], []
        for column in packed.columns:
            known = self._columns.get(column)
            if known is None:
                signature = (*column.labels, *[lexeme.weight for lexeme in column.lexemes])
                number = self._signatures.setdefault(signature, len(self._signatures))
                known = self._columns[column] = number, self._places(column.lexemes)
            numbers.append(known[0])
            places += known[1]
        return tuple(numbers), places + self._unary_places

    def _size(self, packed: Packed, index: int) -> int:
        try:
            return expanded_size(packed)
        except LimitError as error:
            raise LimitError(f"{self._name(index)}: {error}; use the likelihood estimator") from None

    def _without_beam(self) -> Iterator[_Side]:
        """Each pair's side for all derivations, then its side for the right ones."""
        jobs: dict[object, int] = {}
        inputs, sizes, sides = list[Packed](), list[int](), list[tuple[list[int], int]]()
        for index, example in enumerate(self._examples):
            words = [form.key for form in example.full.forms()]
            repeats = tuple(map(words.index, words))
            for packed in (example.full, example.gold):
                if not packed.forest.roots:
                    sides.append(([], -1))
                    continue
                numbers, places = self._describe(packed)
                sides.append((places, jobs.setdefault((packed.forest, numbers, repeats), len(inputs))))
                if len(jobs) > len(inputs):
                    inputs.append(packed)
                    sizes.append(self._size(packed, index))
        done = [*expectations_over_all(inputs, sizes, self._chart.unary), _NOTHING]
        return (_Side(places, done[job]) for places, job in sides)

    def _with_beam(self) -> Iterator[_Side]:
        with progress.task("Derivatives", len(self._examples)) as advance:
            for index, example in enumerate(self._examples):
                yield from (
                    self._beam(example, index) if example.full.forest.roots else [_Side([], _NOTHING)] * 2
                )
                advance(1)

    def _beam(self, example: Example, index: int) -> list[_Side]:
        chart = self._chart
        self._size(example.full, index)
        if not (templated := by_template(chart, example.full, limits.CHART_EDGES)):
            raise LimitError(f"{self._name(index)}: too many logical forms for the beam")
        packed, templates = templated
        expansion = Expansion([packed], chart.unary)
        results = sorted_results(expansion)
        kept = results[
            : math.ceil(np.float32(len(results) ** float(np.float32(self._settings.beam_exponent))))
        ]
        outline, constants = chart.terms.outline(chart.terms.load(example.pair.lf, chart.constant_id))
        spelled = zip(spell_out(expansion, templates, kept), (outline, *constants), strict=False)
        right = kept[np.logical_and.reduce([column == wanted for column, wanted in spelled])]
        places = self._describe(packed)[1]
        sides = [
            _Side(places, expectations(expansion, some, [packed], len(chart.unary))[0])
            for some in (kept, right)
        ]
        if len(kept) < len(results) and chart.scoring.version == "7.3":
            # 7.3 walks the grammar in order and stops at the first key that no kept result has.
            active, where = sides[0].expected.occurs, np.array(places)
            active &= where < np.setdiff1d(np.arange(self._guessed + 2), where[active])[0]
        return sides
