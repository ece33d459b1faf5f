"""CCGlab's derivative for each pair, in its order of summation and in single floats.

CCGlab always parses with the stored weights, so a pair's derivative is the same in every pass. It is
the expected count of each key over the derivations with the pair's logical form, less that over all
derivations. Inputs whose entries differ only in their names share those expectations.
"""

import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge import limits, progress
from ccglab_bridge.ccg.ccglab_ranking import spell_out
from ccglab_bridge.ccg.expansion import DEPTH_BITS, Expansion, Indices, Singles, expanded_size
from ccglab_bridge.ccg.forest import Column, Lexeme, Packed
from ccglab_bridge.ccg.readings import by_template
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.reach import Example, Supervision, pair_name
from ccglab_bridge.errors import LimitError, ScoreOverflowError

_BATCH_ITEMS = 100_000
_ROWS_AT_ONCE = 16_384
_MOST_THREADS = 4


class Derivative(NamedTuple):
    """A pair's active keys, as places in the grammar, and their derivatives."""

    places: Indices
    values: Singles


def _sorted_results(expansion: Expansion) -> Indices:
    """By descending score; among equals, the later in the chart first."""
    bits = (expansion.score.take(expansion.results) + np.float32(0)).view(np.int32)
    keys = (bits ^ ((bits >> 31) & 0x7FFFFFFF)).astype(np.int64)
    keys <<= 32
    keys += np.arange(len(keys))
    keys.sort()
    return expansion.results.take(keys[::-1] & 0xFFFFFFFF)


def _expectations(
    expansion: Expansion, items: Indices, inputs: Sequence[Packed], rules: int
) -> list[tuple[Singles, NDArray[np.bool_]]]:
    """For each input, over those of `items` that are its own: the expected count of each lexeme and
    then of each unary rule, and which of them occur. A key met twice counts under its first lexeme."""
    length, lexemes = expansion.length, len(expansion.lexemes)
    sizes = [sum(len(column.lexemes) for column in packed.columns) for packed in inputs]
    owner = np.arange(len(inputs)).repeat(sizes)
    firsts: dict[tuple[int, Lexeme], int] = {}
    alias = np.array(
        [
            firsts.setdefault(each, index)
            for index, each in enumerate(zip(owner.tolist(), expansion.lexemes, strict=True))
        ]
    )
    sums, masses = np.zeros(lexemes + len(inputs) * rules, np.float32), np.zeros(len(inputs), np.float32)
    occurs = np.zeros(len(sums), np.bool_)
    for start in range(0, len(items), _ROWS_AT_ONCE):
        some = items[start : start + _ROWS_AT_ONCE]
        rows = expansion.leaves(some)
        slots, counts = (
            (rows >> DEPTH_BITS).astype(np.intp),
            (rows & (1 << DEPTH_BITS) - 1).astype(np.float32),
        )
        owners = owner.take(slots[:, 0])
        if len(firsts) < lexemes:
            slots[:, :length] = alias.take(slots[:, :length])
            for first, second in combinations(range(length), 2):
                same = np.flatnonzero(slots[:, first] == slots[:, second])
                counts[same, first] += counts[same, second]
                counts[same, second] = 0
        if rows.shape[1] > length:
            slots[:, length:] = lexemes + owners[:, None] * rules + np.arange(rules)
            counts[:, length:] = rows[:, length:] / 2
            occurs[slots[counts > 0]] = True
        else:
            occurs[slots.ravel()] = True
        exponentials = np.exp(expansion.score.take(some), dtype=np.float64).astype(np.float32)
        counts *= exponentials[:, None]
        # `add.at` adds one by one, in order, as CCGlab does; `sum` would not.
        np.add.at(sums, slots.ravel(), counts.ravel())
        np.add.at(masses, owners, exponentials)
    results = []
    for index, (end, size) in enumerate(zip(np.cumsum(sizes).tolist(), sizes, strict=True)):
        own = np.concatenate((alias[end - size : end], lexemes + index * rules + np.arange(rules)))
        mass = masses[index] or np.float32(1)
        results.append((sums[own] / (mass if np.isfinite(mass) else np.float32("nan")), occurs[own]))
    return results


class Derivatives:
    def __init__(self, supervision: Supervision, settings: Settings) -> None:
        self._supervision = supervision
        self._settings = settings
        self._unary = supervision.chart.unary
        items = supervision.parser.grammar.items
        self._place = {item.key: place for place, item in enumerate(items)}
        self._unary_places = self._places(self._unary)
        # One more than the grammar has, for the guessed entries of unknown words.
        self._scratch = np.zeros(len(items) + 1, np.float32)
        self._columns: dict[Column, tuple[int, Indices]] = {}
        self._signatures: dict[object, int] = {}

    def _places(self, lexemes: Sequence[Lexeme]) -> Indices:
        return np.array([self._place.get(lexeme.item.key, -1) for lexeme in lexemes], dtype=np.intp)

    def _describe(self, packed: Packed, example: Example) -> tuple[object, Indices]:
        """All that the expectations depend on, and the places that they belong to."""
        described = []
        for column in packed.columns:
            known = self._columns.get(column)
            if known is None:
                signature = (*column.labels, *[lexeme.weight for lexeme in column.lexemes])
                number = self._signatures.setdefault(signature, len(self._signatures))
                known = self._columns[column] = number, self._places(column.lexemes)
            described.append(known)
        numbers, places = zip(*described, strict=True)
        words = [word.key for word in example.pair.words]
        return (packed.forest, numbers, tuple(map(words.index, words))), np.concatenate(
            (*places, self._unary_places)
        )

    def compute(self) -> list[Derivative]:
        examples = self._supervision.examples
        with np.errstate(over="ignore", invalid="ignore", under="ignore"):
            found = self._with_beam(examples) if self._settings.beam else self._without_beam(examples)
            derivatives = list(found)
        for index, (example, derivative) in enumerate(zip(examples, derivatives, strict=True)):
            if not np.isfinite(derivative.values).all():
                raise ScoreOverflowError(
                    f"floating-point overflow on {pair_name(example.pair, index)}: CCGlab exponentiates "
                    "single floats, which fail above a score of 88.7. Start from smaller weights, or use "
                    "the likelihood estimator"
                )
        return derivatives

    def _size(self, packed: Packed, example: Example, index: int) -> int:
        try:
            return expanded_size(packed)
        except LimitError as error:
            raise LimitError(
                f"{pair_name(example.pair, index)}: {error}; use the likelihood estimator"
            ) from None

    def _without_beam(self, examples: Sequence[Example]) -> Iterator[Derivative]:
        jobs: dict[object, tuple[Packed, int]] = {}
        described = []
        for index, example in enumerate(examples):
            sides = [side for side in (example.every, example.right) if side.forest.roots]
            described.append([self._describe(side, example) for side in sides])
            for side, (key, _) in zip(sides, described[-1], strict=True):
                if key not in jobs:
                    jobs[key] = side, self._size(side, example, index)
        done = self._run(jobs)
        for sides_described in described:
            if not sides_described:
                yield Derivative(np.zeros(0, np.intp), np.zeros(0, np.float32))
                continue
            key, places = sides_described[0]
            right = [(right_places, done[right_key][0]) for right_key, right_places in sides_described[1:]]
            yield self._difference(places, *done[key], right)

    def _difference(
        self, places: Indices, every: Singles, active: NDArray[np.bool_], right: list[tuple[Indices, Singles]]
    ) -> Derivative:
        self._scratch[places] = 0
        for right_places, values in right:
            self._scratch[right_places] = values
        values, kept = self._scratch[places] - every, active & (places >= 0)
        return Derivative(places[kept], values[kept])

    def _run(self, jobs: dict[object, tuple[Packed, int]]) -> dict[object, tuple[Singles, NDArray[np.bool_]]]:
        """Small jobs of one length share a batch, so that numpy's overhead is paid once."""
        batches: list[list[object]] = []
        filled = length = 0
        for key in sorted(jobs, key=lambda key: (jobs[key][0].forest.length, jobs[key][1])):
            packed, size = jobs[key]
            if filled + size > _BATCH_ITEMS or packed.forest.length != length:
                batches.append([])
                filled, length = 0, packed.forest.length
            batches[-1].append(key)
            filled += size

        def work(batch: list[object]) -> list[tuple[Singles, NDArray[np.bool_]]]:
            inputs = [jobs[key][0] for key in batch]
            with np.errstate(over="ignore", invalid="ignore", under="ignore"):
                expansion = Expansion(inputs, self._unary)
                return _expectations(expansion, _sorted_results(expansion), inputs, len(self._unary))

        done: dict[object, tuple[Singles, NDArray[np.bool_]]] = {}
        total = sum(size for _, size in jobs.values())
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        try:
            results = pool.map(work, batches) if total > 4 * _BATCH_ITEMS else map(work, batches)
            with progress.task("Derivatives", total) as advance:
                for batch, result in zip(batches, results, strict=True):
                    done.update(zip(batch, result, strict=True))
                    advance(sum(jobs[key][1] for key in batch))
        finally:
            pool.shutdown(cancel_futures=True)
        return done

    def _with_beam(self, examples: Sequence[Example]) -> Iterator[Derivative]:
        chart = self._supervision.chart
        with progress.task("Derivatives", len(examples)) as advance:
            for index, example in enumerate(examples):
                advance(1)
                if not example.every.forest.roots:
                    yield Derivative(np.zeros(0, np.intp), np.zeros(0, np.float32))
                    continue
                self._size(example.every, example, index)
                if not (templated := by_template(chart, example.every, limits.CHART_EDGES)):
                    raise LimitError(f"{pair_name(example.pair, index)}: too many logical forms for the beam")
                packed, templates = templated
                expansion = Expansion([packed], self._unary)
                results = _sorted_results(expansion)
                kept = results[
                    : math.ceil(np.float32(len(results) ** float(np.float32(self._settings.beam_exponent))))
                ]
                outline, constants = chart.terms.outline(chart.terms.load(example.pair.lf, chart.constant_id))
                spelled = zip(spell_out(expansion, templates, kept), (outline, *constants), strict=False)
                right = kept[np.logical_and.reduce([column == wanted for column, wanted in spelled])]
                places = self._describe(packed, example)[1]
                every, active = _expectations(expansion, kept, [packed], len(self._unary))[0]
                if len(kept) < len(results) and chart.scoring.version == "7.3":
                    # 7.3 walks the grammar in order and stops at the first key that no kept result has.
                    active &= places < np.setdiff1d(np.arange(len(self._scratch)), places[active])[0]
                right_values = _expectations(expansion, right, [packed], len(self._unary))[0][0]
                yield self._difference(places, every, active, [(places, right_values)])
