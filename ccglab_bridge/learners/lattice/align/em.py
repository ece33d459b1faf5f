"""A first guess at each slot's morphs and place, by expectation maximisation with the slots in any order.

The forward-backward algorithm sums over the cuts of each string, and Sinkhorn's scaling keeps each
slot to one morph on average. Each string is scored by the counts of the others, so that no morph can
rest on one word alone. From `lerde` (PL, LOC), `ler` (PL) and `de` (LOC) it expects PL to be `ler`,
and to begin before LOC does.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.lattice.align.affix_strings import AffixString
from ccglab_bridge.learners.lattice.settings import LatticeSettings
from ccglab_bridge.learners.lattice.slot_order import Slot

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intp]

_EMPTY, _NO_MORPH = 0, 1
_BATCH_CELLS = 200_000
"""Arrays of this size stay in the processor's cache."""
_TINY = 1e-300


class Expectations(NamedTuple):
    morphs: dict[Slot, dict[str, float]]
    """How often each slot has each morph; the empty one is its silence."""
    stem_ends: dict[str, float]
    precedence: Counter[tuple[Slot, Slot, bool]]
    """How often one slot's morph stands inside another's, and whether the tags were written in that order."""


@dataclass(slots=True)
class _Batch:
    """Strings of much the same length. The axes are string, slot, start and end; slot and edit 0 pad."""

    slots: Integers
    edits: Integers
    morphs: Integers
    """The number of the morph between each two positions."""
    last: Floats
    """1 at the position after the last letter."""
    scales: Floats
    arcs: Floats = field(default_factory=lambda: np.zeros(0))
    stems: Floats = field(default_factory=lambda: np.zeros(0))
    """With `arcs`, the last posterior: what each string added to the counts."""


def expect(
    strings: Sequence[AffixString],
    slots: dict[Slot, float],
    letter_costs: dict[str, float],
    settings: LatticeSettings,
) -> Expectations:
    """`slots` has the prior odds of a morph in each."""
    aligner = _Aligner(strings, slots, letter_costs, settings)
    half = settings.em_rounds // 2
    for number in range(settings.em_rounds):
        # Later rounds make a morph's users pay for its spelling, which breaks up long and rare morphs.
        aligner.improve(0.7 * max(0, number - half) / max(1, settings.em_rounds - 1 - half))
    return aligner.expectations()


class _Aligner:
    def __init__(
        self,
        strings: Sequence[AffixString],
        slots: dict[Slot, float],
        letter_costs: dict[str, float],
        settings: LatticeSettings,
    ) -> None:
        self.silence_prior = settings.silence_prior
        self.edit_weight = settings.edit_weight
        self.slots = list(slots)
        self.thrift = np.array([0, *slots.values()])
        self.slots_of: dict[str, list[int]] = defaultdict(list)
        for number, slot in enumerate(slots, 1):
            self.slots_of[slot.tag].append(number)
        edits = dict(sorted({edit for string in strings for edit in string.stem_ends}))
        self.edits = {edit: number for number, edit in enumerate(edits, 1)}
        self.edit_prior = np.exp(-np.array([np.inf, *edits.values()]))
        self.morphs = {"": _EMPTY, "\x00": _NO_MORPH}
        by_size = defaultdict(list)
        for string in strings:
            by_size[(len(string.letters) // 3 + 1) * 3].append(string)
        self.batches = []
        for size, group in sorted(by_size.items()):
            group.sort(key=lambda string: -len(string.tags))
            step = 1 + _BATCH_CELLS // (size * size * 2 * len(group[0].tags))
            self.batches += [self._batch(group[at : at + step], size) for at in range(0, len(group), step)]
        costs = [sum(map(letter_costs.__getitem__, morph)) for morph in list(self.morphs)[2:]]
        self.log_prior = -np.array([0, np.inf, *costs])
        self.counts: Floats = np.zeros(0)
        self.edit_counts = self.overt = self.counts

    def _batch(self, strings: list[AffixString], size: int) -> _Batch:
        slots = np.zeros((len(strings), 2 * len(strings[0].tags)), np.intp)
        edits = np.zeros((len(strings), size), np.intp)
        morphs = np.full((len(strings), size, size), _NO_MORPH, np.intp)
        for row, (tags, letters, stem_ends, cuts) in enumerate(strings):
            own = [number for tag in tags for number in self.slots_of[tag]]
            slots[row, : len(own)] = own
            edits[row, : len(stem_ends)] = [self.edits[edit] for edit, _ in stem_ends]
            spans = [*pairwise(cuts)] or [(i, j) for j in range(len(letters) + 1) for i in range(j)]
            numbers = [self.morphs.setdefault(letters[i:j], len(self.morphs)) for i, j in spans]
            morphs[row, [i for i, _ in spans], [j for _, j in spans]] = numbers
        last = np.eye(size)[[len(string.letters) for string in strings]]
        return _Batch(slots, edits, morphs, last, np.ones(slots.shape))

    def _cells(self, batch: _Batch) -> Integers:
        """Each arc's place in a flat table of slots by morphs."""
        cells = batch.slots[:, :, None, None] * len(self.morphs) + batch.morphs[:, None]
        cells[:, :, 0, 0] = batch.slots * len(self.morphs) + _EMPTY
        return cells

    def improve(self, spelling: float) -> None:
        """One round. Each batch moves only half way to its new posterior, or the rounds would oscillate."""
        counts, edits = np.zeros(len(self.thrift) * len(self.morphs)), np.zeros(len(self.edit_prior))
        for batch in self.batches:
            cells = self._cells(batch)
            arcs, stems = _posterior(batch, *self._odds(batch, cells, spelling))
            if batch.arcs.size:
                arcs, stems = (arcs + batch.arcs) / 2, (stems + batch.stems) / 2
            likely = arcs > 1e-9
            batch.arcs, batch.stems = arcs * likely, stems
            np.add.at(counts, cells[likely], arcs[likely])
            np.add.at(edits, batch.edits, stems)
        self.counts, self.edit_counts = counts.reshape(len(self.thrift), -1), edits
        self.overt = self.counts[:, _EMPTY + 1 :].sum(axis=1)

    def _odds(self, batch: _Batch, cells: Integers, spelling: float) -> tuple[Floats, Floats, Floats]:
        """The probability of each morph in each slot, of each slot's silence, and of each end of the stem."""
        slots, prior = batch.slots, self.edit_prior[batch.edits]
        if not self.counts.size:
            at = np.arange(batch.morphs.shape[1])
            short = 3 * 0.7 ** np.maximum(2, np.abs(at - at[:, None])) ** 1.5
            arcs = (short * (batch.morphs != _NO_MORPH))[:, None] * self.thrift[slots][:, :, None, None]
            return arcs, np.ones(slots.shape), prior
        others = np.maximum(self.counts.take(cells) - batch.arcs, 0)
        silent = others[:, :, 0, 0].copy()
        overt = np.maximum(self.overt[slots] - 1 + batch.arcs[:, :, 0, 0], 0)
        edits = np.maximum(self.edit_counts[batch.edits] - batch.stems, 0)
        log_prior = self.log_prior[batch.morphs][:, None]
        if spelling:
            seen = others > 0
            others[seen] *= np.exp(
                spelling * np.broadcast_to(log_prior, seen.shape)[seen] / (others[seen] + 1)
            )
        silence = (silent + self.silence_prior) / (silent + overt + 2 * self.silence_prior)
        arcs = others + np.exp(0.85 * log_prior)
        arcs *= ((1 - silence) / (overt + 1) * self.thrift[slots])[:, :, None, None]
        stems = (
            (edits + 0.1 * prior) / (self.edit_counts.sum() + _TINY) * prior ** (0.1 + spelling / (edits + 1))
        )
        return arcs, np.where(slots > 0, silence, 1), stems**self.edit_weight

    def expectations(self) -> Expectations:
        votes = np.zeros((len(self.thrift), len(self.thrift), 2))
        for batch in self.batches:
            starts = np.triu(batch.arcs, 1).sum(axis=3)
            later = starts[:, :, ::-1].cumsum(axis=2)[:, :, ::-1] - starts
            as_written = np.triu(np.ones((starts.shape[1],) * 2, np.intp), 1)[None]
            places = batch.slots[:, :, None], batch.slots[:, None, :], as_written
            np.add.at(votes, places, np.einsum("nai,nbi->nab", starts, later))
        precedence = Counter[tuple[Slot, Slot, bool]]()
        for inner, outer, written in np.argwhere(votes > 0.01).tolist():
            precedence[self.slots[inner - 1], self.slots[outer - 1], bool(written)] = votes[
                inner, outer, written
            ].round(6)
        texts = list(self.morphs)
        morphs = {
            slot: {texts[morph]: round(float(counts[morph]), 6) for morph in np.flatnonzero(counts > 0.05)}
            for slot, counts in zip(self.slots, self.counts[1:], strict=True)
        }
        return Expectations(
            morphs, dict(zip(self.edits, self.edit_counts[1:].round(6).tolist(), strict=True)), precedence
        )


def _posterior(batch: _Batch, arcs: Floats, silence: Floats, stems: Floats) -> tuple[Floats, Floats]:
    """Expected morphs, with each slot's silence at its arc from 0 to 0, and expected stem ends."""
    arcs = np.triu(arcs, 1)
    for _ in range(3):
        steps = np.einsum("nk,nkij->nij", batch.scales, arcs)
        forward, backward = stems.copy(), batch.last.copy()
        for at in range(1, stems.shape[1]):
            forward[:, at] += np.einsum("ni,ni->n", forward, steps[:, :, at])
            backward[:, -1 - at] += np.einsum("nj,nj->n", backward, steps[:, -1 - at])
        backward /= (stems * backward).sum(axis=1, keepdims=True) + _TINY
        through = forward[:, :, None] * backward[:, None, :]
        batch.scales = 1 / (np.einsum("nkij,nij->nk", arcs, through) + silence)
    arcs *= through[:, None]
    arcs[:, :, 0, 0] = silence
    return arcs * batch.scales[:, :, None, None], stems * backward
