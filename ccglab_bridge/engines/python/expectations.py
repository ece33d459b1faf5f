"""Expected counts of keys over derivations, in single floats and in CCGlab's order of summation."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge import progress
from ccglab_bridge.ccg.ccglab_order.expansion import DEPTH_BITS, Expansion, Indices, Singles
from ccglab_bridge.ccg.chart.forest import Lexeme, Packed

_BATCH_ITEMS = 100_000
_ROWS_AT_ONCE = 16_384
_MOST_THREADS = 4


class Expected(NamedTuple):
    """For an input's lexemes, token by token, and then for the unary rules. Overflow leaves inf or NaN."""

    counts: Singles
    occurs: NDArray[np.bool_]


def sorted_results(expansion: Expansion) -> Indices:
    """By descending score; among equals, the later in the chart first."""
    scores = expansion.score.take(expansion.results)
    scores += 0  # -0.0 becomes 0.0.
    # Sorting one integer, the score's bits above the place in the chart, is far quicker than `argsort`.
    bits = scores.view(np.int32)
    np.bitwise_xor(bits, 0x7FFFFFFF, out=bits, where=bits < 0)
    keys = np.left_shift(bits, 32, dtype=np.int64)
    keys += np.arange(len(keys), dtype=np.int32)
    keys.sort()
    keys &= 0xFFFFFFFF
    return expansion.results.take(keys)[::-1]


@np.errstate(all="ignore")
def expectations(
    expansion: Expansion, items: Indices, inputs: Sequence[Packed], rules: int
) -> list[Expected]:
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
        slots = np.right_shift(rows, DEPTH_BITS, dtype=np.intp)
        counts = (rows & (1 << DEPTH_BITS) - 1).astype(np.float32)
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
        if not (occurs.take(alias).all() and occurs[lexemes:].all()):
            occurs[slots[counts > 0] if rules else slots] = True
        exponentials = np.exp(expansion.score.take(some), dtype=np.float64).astype(np.float32)
        counts *= exponentials[:, None]
        # `add.at` adds one by one, in order, as CCGlab does; `sum` would not.
        np.add.at(sums, slots.ravel(), counts.ravel())
        np.add.at(masses, owners, exponentials)
    masses = np.where(masses == 0, 1, np.where(np.isfinite(masses), masses, np.nan)).astype(np.float32)
    # Lay each input's unary rules after its lexemes.
    owners = np.concatenate((owner, np.arange(len(inputs)).repeat(rules)))
    order = owners.argsort(kind="stable")
    source = np.concatenate((alias, np.arange(lexemes, len(sums))))[order]
    values, occurs = sums[source] / masses[owners[order]], occurs[source]
    ends = list(accumulate(size + rules for size in sizes))
    return [Expected(values[start:end], occurs[start:end]) for start, end in pairwise([0, *ends])]


def expectations_over_all(
    inputs: Sequence[Packed], sizes: Sequence[int], unary: Sequence[Lexeme]
) -> list[Expected]:
    """Over all derivations of each input. Small inputs of one length share numpy's overhead in a batch."""
    batches: list[list[int]] = []
    filled = length = 0
    # The largest go first: threads then finish together, and the rest reuse their memory.
    for index in sorted(range(len(inputs)), key=lambda each: (-inputs[each].forest.length, -sizes[each])):
        if filled + sizes[index] > _BATCH_ITEMS or inputs[index].forest.length != length:
            batches.append([])
            filled, length = 0, inputs[index].forest.length
        batches[-1].append(index)
        filled += sizes[index]

    def work(batch: list[int]) -> list[Expected]:
        together = [inputs[index] for index in batch]
        expansion = Expansion(together, unary)
        return expectations(expansion, sorted_results(expansion), together, len(unary))

    done: dict[int, Expected] = {}
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        results = pool.map(work, batches) if sum(sizes) > 4 * _BATCH_ITEMS else map(work, batches)
        with progress.task("Derivatives", sum(sizes)) as advance:
            for batch, result in zip(batches, results, strict=True):
                done.update(zip(batch, result, strict=True))
                advance(sum(sizes[index] for index in batch))
    finally:
        pool.shutdown(cancel_futures=True)
    return [done[index] for index in range(len(inputs))]
