"""Cutting the letters on one side of a stem into morphs for the tags, by expectation maximisation.

Everything here reads outward from the stem, so prefixes arrive reversed. A tag may be silent, and has
a second slot for when it is expressed twice. The first rounds let the slots stand in any order; the
order that they settle on is then fixed, and later rounds sum exactly over the lattice of cuts.
Each edge is scored by the counts of the others, so that no morph can rest on one word alone.
"""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ccglab_bridge.learners.lattice.edges import EMPTY, NO_MORPH, Batch, Edge, EdgeTable, Floats
from ccglab_bridge.learners.lattice.seams import Chain, tidy_seams

SAMPLE = 600
"""The early rounds see this many different edges at most."""
FREE_ROUNDS = (0.0,) * 10 + tuple(0.7 * step / 8 for step in range(1, 9))
ORDERED_ROUNDS = (0.7,) * 6 + (0.0,) * 3
FINAL_ROUNDS = (0.0,) * 3
"""For each round, the share of a morph's spelling cost that its users must pay between them.

That cost breaks up long morphs that a few words keep alive for each other.
"""
SPARE_SLOT = 0.3
"""The odds against a morph in a second slot, or for a tag that every word has."""
_SILENCE_PRIOR = 0.3
_TINY = 1e-300


class Cuts(NamedTuple):
    order: list[str]
    """The slots, from the stem outward."""
    morphs: dict[Edge, Chain]
    """The morphs that are not silent; they spell the end of the edge."""


def cut(edges: Counter[Edge]) -> Cuts:
    """The order of the slots, and the likeliest cuts of every edge."""
    table = EdgeTable(edges)
    aligner = _Aligner(table)
    step = -(-len(edges) // SAMPLE)
    batches = table.batches(list(edges)[::step], np.ones(len(table.slots), bool))
    for spelling in FREE_ROUNDS:
        aligner.improve(batches, spelling, ordered=False)
    order = aligner.settle_order(batches)
    for batch in batches:
        batch.put_in_order(order)
    for spelling in ORDERED_ROUNDS:
        aligner.improve(batches, spelling, ordered=True)
    if step > 1:
        batches = table.batches(list(edges), ~table.second | (aligner.overt > 1))
        for batch in batches:
            batch.put_in_order(order)
        for spelling in FINAL_ROUNDS:
            aligner.improve(batches, spelling, ordered=True)
    morphs = {
        edge: found for batch in batches for edge, found in zip(batch.edges, aligner.best(batch), strict=True)
    }
    chains: Counter[Chain] = Counter()
    for edge, chain in morphs.items():
        chains[chain] += edges[edge]
    tidied = tidy_seams(chains)
    return Cuts(
        [table.slots[slot] for slot in order], {edge: tidied[chain] for edge, chain in morphs.items()}
    )


class _Aligner:
    def __init__(self, table: EdgeTable) -> None:
        self.table = table
        self.thrift = np.where(table.second | table.everywhere, SPARE_SLOT, 1.0)
        self.thrift[0] = 0
        self.counts: Floats = np.zeros(0)
        self.edit_counts = self.overt = self.counts

    def improve(self, batches: list[Batch], spelling: float, ordered: bool) -> None:
        """One round. Each batch moves only half way to its new posterior, or the rounds would oscillate."""
        table = self.table
        counts, edits = np.zeros(len(table.slots) * len(table.log_prior)), np.zeros(len(table.edit_prior))
        for batch in batches:
            arcs, stems = (_in_order if ordered else _in_any_order)(batch, *self._odds(batch, spelling))
            if batch.arcs.size:
                arcs, stems = (arcs + batch.arcs) / 2, (stems + batch.stems) / 2
            likely = arcs > 1e-9
            batch.arcs, batch.stems = arcs * likely, stems
            np.add.at(counts, batch.cells[likely], (arcs * batch.weights[:, None, None, None])[likely])
            np.add.at(edits, batch.edits, stems * batch.weights[:, None])
        self.counts, self.edit_counts = counts.reshape(len(table.slots), -1), edits
        self.overt = self.counts[:, EMPTY + 1 :].sum(axis=1)

    def _odds(self, batch: Batch, spelling: float, left_out: float = 1) -> tuple[Floats, Floats]:
        """The probability of each morph in each slot, and of each end of the stem."""
        table, slots = self.table, batch.slots
        diagonal = np.arange(batch.morphs.shape[1])
        prior = table.edit_prior[batch.edits]
        if not self.counts.size:
            short = 3 * 0.7 ** np.maximum(2, np.abs(diagonal - diagonal[:, None])) ** 1.5
            arcs = (short * (batch.morphs != NO_MORPH))[:, None] * self.thrift[slots][:, :, None, None]
            arcs[:, :, diagonal, diagonal] = 1
            return arcs, prior
        others, edits = self.counts.take(batch.cells), self.edit_counts[batch.edits]
        silent, overt = self.counts[slots, EMPTY], self.overt[slots]
        if batch.arcs.size:
            own_silence = left_out * batch.arcs[:, :, diagonal, diagonal].sum(axis=2)
            silent, overt = np.maximum(silent - own_silence, 0), np.maximum(overt - left_out + own_silence, 0)
            others = np.maximum(others - left_out * batch.arcs, 0)
            edits = np.maximum(edits - batch.stems, 0)
        log_prior = table.log_prior[batch.morphs][:, None]
        if spelling:
            seen = others > 0
            others[seen] *= np.exp(
                spelling * np.broadcast_to(log_prior, seen.shape)[seen] / (others[seen] + 1)
            )
        silence = (silent + _SILENCE_PRIOR) / (silent + overt + 2 * _SILENCE_PRIOR)
        arcs = others + np.exp(0.85 * log_prior)
        arcs *= ((1 - silence) / (overt + 1) * self.thrift[slots])[:, :, None, None]
        arcs[:, :, diagonal, diagonal] = np.where(slots > 0, silence, 1)[:, :, None]
        return arcs, (edits + 0.1 * prior) / self.edit_counts.sum() * prior ** (0.1 + spelling / (edits + 1))

    def settle_order(self, batches: list[Batch]) -> list[int]:
        """The order that agrees best with where the free rounds put each slot's morph."""
        size = len(self.table.slots)
        votes, place = np.zeros((size, size)), np.zeros(size)
        for batch in batches:
            starts = np.triu(batch.arcs, 1).sum(axis=3)
            later = starts[:, :, ::-1].cumsum(axis=2)[:, :, ::-1] - starts
            before = np.einsum("n,nai,nbi->nab", batch.weights, starts, later)
            np.add.at(votes, (batch.slots[:, :, None], batch.slots[:, None, :]), before)
            np.add.at(place, batch.slots, before.sum(axis=1) - before.sum(axis=2))
        order = [int(slot) for slot in np.round(place / (self.overt + 0.1), 6).argsort(kind="stable") if slot]
        gain = np.round(votes - votes.T, 6)
        for slot in order * 3:
            at = order.index(slot)
            del order[at]
            agreement = np.concatenate([[0], gain[order, slot].cumsum()])
            order.insert(int(agreement.argmax()) if agreement.max() > agreement[at] + 0.01 else at, slot)
        return order

    def best(self, batch: Batch) -> list[Chain]:
        """Each edge's likeliest morphs, by Viterbi's algorithm."""
        odds, stems = self._odds(batch, 0, left_out=0.9)
        with np.errstate(divide="ignore"):
            arcs, best = np.log(odds).round(6), np.log(stems).round(6)
        came_from = []
        for slot in range(arcs.shape[1]):
            scores = best[:, :, None] + arcs[:, slot]
            came_from.append(scores.argmax(axis=1))
            best = scores.max(axis=1)
        path = [batch.last.argmax(axis=1)]
        for pointers in reversed(came_from):
            path.append(pointers[np.arange(len(best)), path[-1]])
        return [
            tuple(
                (self.table.slots[slot], edge.letters[start:end])
                for slot, (start, end) in zip(slots, pairwise(cuts), strict=True)
                if start < end
            )
            for edge, slots, cuts in zip(
                batch.edges, batch.slots.tolist(), np.array(path[::-1]).T.tolist(), strict=True
            )
        ]


def _in_any_order(batch: Batch, arcs: Floats, stems: Floats) -> tuple[Floats, Floats]:
    """Expected morphs and stem ends. Sinkhorn's scaling keeps each slot to one morph on average."""
    silence = arcs[:, :, 0, 0].copy()
    arcs = np.triu(arcs, 1)
    for _ in range(3):
        steps = np.einsum("nk,nkij->nij", batch.shares, arcs)
        forward, backward = stems.copy(), batch.last.copy()
        for at in range(1, stems.shape[1]):
            forward[:, at] += np.einsum("ni,ni->n", forward, steps[:, :, at])
            backward[:, -1 - at] += np.einsum("nj,nj->n", backward, steps[:, -1 - at])
        backward /= (stems * backward).sum(axis=1, keepdims=True) + _TINY
        through = forward[:, :, None] * backward[:, None, :]
        batch.shares = 1 / (np.einsum("nkij,nij->nk", arcs, through) + silence)
    arcs *= through[:, None]
    arcs[:, :, 0, 0] = silence
    return arcs * batch.shares[:, :, None, None], stems * backward


def _in_order(batch: Batch, arcs: Floats, stems: Floats) -> tuple[Floats, Floats]:
    """Expected morphs and stem ends, by the forward-backward algorithm."""
    forward = [stems]
    for slot in range(arcs.shape[1]):
        forward.append(np.einsum("ni,nij->nj", forward[-1], arcs[:, slot]))
    backward = batch.last / ((forward[-1] * batch.last).sum(axis=1, keepdims=True) + _TINY)
    for slot in reversed(range(arcs.shape[1])):
        onward = arcs[:, slot] * backward[:, None, :]
        arcs[:, slot] = onward * forward[slot][:, :, None]
        backward = onward.sum(axis=2)
    return arcs, stems * backward
