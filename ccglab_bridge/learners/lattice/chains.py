"""Cutting the letters on one side of a stem into one morph for each tag, by expectation maximisation.

Everything here reads outward from the stem, so prefixes arrive reversed. A tag's morph may be
empty. The first rounds let the tags stand in any order; the order that they settle on is then
fixed, and the remaining rounds sum exactly over the lattice of cuts.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intp]

FREE_ROUNDS = 10
ORDERED_ROUNDS = 10
SAMPLE = 700
"""The early rounds see this many different edges at most."""
_EMPTY, _NO_MORPH = 0, 1
_TINY = 1e-300
DISCOUNT = 0.5
VOWEL = 1.0
PRIOR = 1.0
SOFT = 3


class Edge(NamedTuple):
    """One side of a word. The stem may end before any of the first letters, one for each of `edits`."""

    tags: tuple[str, ...]
    letters: str
    edits: tuple[tuple[str, float], ...]
    """What ending the stem there does to the lemma, and how unlikely that is before any learning."""


class Cuts(NamedTuple):
    order: list[str]
    """The tags, from the stem outward."""
    ends: dict[Edge, list[int]]
    """Where the stem ends, then where each tag's morph ends, in that order."""
    likelihood: float


@dataclass(slots=True)
class _Batch:
    """Edges of much the same length, as arrays. Tag 0 and edit 0 are padding."""

    edges: list[Edge]
    weights: Floats
    tags: Integers
    edits: Integers
    morphs: Integers
    """The number of the morph between each two positions."""
    last: Floats
    """1 at the position after the last letter."""
    shares: Floats
    """In the free rounds, the scale that keeps each tag to one morph."""


class _Aligner:
    def __init__(self, edges: Counter[Edge]) -> None:
        self.weights = edges
        self.tags = {tag: n for n, tag in enumerate(sorted({t for edge in edges for t in edge.tags}), 1)}
        edits = dict(sorted({edit for edge in edges for edit in edge.edits}))
        self.edits = {edit: number for number, edit in enumerate(edits, 1)}
        self.edit_prior = np.array([0.0, *np.exp(-np.array(list(edits.values())))])
        morphs = {"": _EMPTY, "\x00": _NO_MORPH}
        self.spans = {
            text: [
                morphs.setdefault(text[start:end], len(morphs))
                for start in range(len(text) + 1)
                for end in range(start, len(text) + 1)
            ]
            for text in dict.fromkeys(edge.letters for edge in edges)
        }
        letters = Counter("".join(self.spans))
        share = {letter: 0.5 * count / letters.total() for letter, count in letters.items()}
        prior = [0.5, 0.0]
        for morph in list(morphs)[2:]:
            prior.append(prior[morphs[morph[:-1]]] * share[morph[-1]])
        self.prior = np.array(prior)
        self.emit = np.zeros((len(self.tags) + 1, len(morphs)))
        self.emit[1:] = 0.5
        self.emit[:, _EMPTY], self.emit[:, _NO_MORPH] = 1, 0
        self.edit = self.edit_prior.copy()

    def batches(self, edges: Sequence[Edge]) -> list[_Batch]:
        by_size = defaultdict(list)
        for edge in edges:
            by_size[(len(edge.letters) // 3 + 1) * 3].append(edge)
        return [self._batch(group, size) for size, group in sorted(by_size.items())]

    def _batch(self, edges: list[Edge], size: int) -> _Batch:
        tags = np.zeros((len(edges), max(len(edge.tags) for edge in edges)), np.intp)
        edits = np.zeros((len(edges), size), np.intp)
        morphs = np.full((len(edges), size, size), _NO_MORPH, np.intp)
        lengths = np.array([len(edge.letters) for edge in edges])
        for row, edge in enumerate(edges):
            tags[row, : len(edge.tags)] = [self.tags[tag] for tag in edge.tags]
            edits[row, : len(edge.edits)] = [self.edits[edit] for edit, _ in edge.edits]
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            starts, ends = np.triu_indices(length + 1)
            morphs[rows[:, None], starts, ends] = [self.spans[edges[row].letters] for row in rows]
        weights = np.array([self.weights[edge] for edge in edges], float)
        return _Batch(edges, weights, tags, edits, morphs, np.eye(size)[lengths], np.ones(tags.shape))

    def _cells(self, batch: _Batch) -> Integers:
        """For each edge, tag, start and end, the place in `emit`."""
        return batch.tags[:, :, None, None] * self.emit.shape[1] + batch.morphs[:, None]

    def free_posterior(self, batch: _Batch) -> tuple[Floats, Floats]:
        """Expected morphs and stem ends with the tags in any order, by Sinkhorn's scaling."""
        size = batch.last.shape[1]
        arcs = self.emit.take(self._cells(batch)) * np.triu(np.ones((size, size)), 1)
        silence = self.emit[batch.tags, _EMPTY]
        first = self.edit[batch.edits]
        for _ in range(3):
            steps = np.einsum("nk,nkij->nij", batch.shares, arcs)
            forward, backward = first.copy(), batch.last.copy()
            for at in range(1, size):
                forward[:, at] += np.einsum("ni,ni->n", forward, steps[:, :, at])
                backward[:, -1 - at] += np.einsum("nj,nj->n", backward, steps[:, -1 - at])
            backward /= (first * backward).sum(axis=1, keepdims=True) + _TINY
            through = forward[:, :, None] * backward[:, None, :]
            used = np.einsum("nkij,nij->nk", arcs, through) + silence
            batch.shares = 1 / (used + 1e-30)
        posterior = arcs * through[:, None] * batch.shares[:, :, None, None]
        posterior[:, :, 0, 0] = silence * batch.shares
        return posterior, first * backward

    def ordered_posterior(self, batch: _Batch) -> tuple[Floats, Floats]:
        """Expected morphs and stem ends with the tags in order, by the forward-backward algorithm."""
        arcs = self.emit.take(self._cells(batch))
        forward = [self.edit[batch.edits]]
        for slot in range(arcs.shape[1]):
            forward.append(np.einsum("ni,nij->nj", forward[-1], arcs[:, slot]))
        total = (forward[-1] * batch.last).sum(axis=1, keepdims=True) + _TINY
        backward = batch.last / total
        for slot in reversed(range(arcs.shape[1])):
            onward = arcs[:, slot] * backward[:, None, :]
            arcs[:, slot] = onward * forward[slot][:, :, None]
            backward = onward.sum(axis=2)
        return arcs, forward[0] * backward

    def improve(self, batches: list[_Batch], ordered: bool, discount: float) -> None:
        """One round. The discount starves morphs that only one word supports."""
        morphs, edits = np.zeros(self.emit.size), np.zeros(self.edit.size)
        for batch in batches:
            arcs, stems = self.ordered_posterior(batch) if ordered else self.free_posterior(batch)
            arcs *= batch.weights[:, None, None, None]
            likely = arcs > 1e-6
            np.add.at(morphs, self._cells(batch)[likely], arcs[likely])
            np.add.at(edits, batch.edits, stems * batch.weights[:, None])
        self.emit[1:] = _smoothed(morphs.reshape(self.emit.shape)[1:], self.prior, discount)
        self.edit = _smoothed(edits, self.edit_prior * 0.1, discount)

    def settle_order(self, batches: list[_Batch]) -> list[str]:
        """The order that agrees best with where the free rounds put each tag's morph."""
        size = len(self.tags) + 1
        votes, place, mass = np.zeros((size, size)), np.zeros(size), np.zeros(size)
        for batch in batches:
            arcs, _ = self.free_posterior(batch)
            arcs[:, :, 0, 0] = 0
            starts = arcs.sum(axis=3)
            later = starts[:, :, ::-1].cumsum(axis=2)[:, :, ::-1] - starts
            before = np.einsum("n,nai,nbi->nab", batch.weights, starts, later)
            np.add.at(votes, (batch.tags[:, :, None], batch.tags[:, None, :]), before)
            np.add.at(place, batch.tags, before.sum(axis=1) - before.sum(axis=2))
            np.add.at(mass, batch.tags, starts.sum(axis=2) * batch.weights[:, None])
        order = [int(tag) for tag in np.argsort(np.round(place / (mass + 0.1), 6), kind="stable") if tag]
        gain = np.round(votes - votes.T, 6)
        for tag in order * 3:
            at = order.index(tag)
            del order[at]
            agreement = np.concatenate([[0], gain[order, tag].cumsum()])
            order.insert(int(agreement.argmax()) if agreement.max() > agreement[at] + 0.01 else at, tag)
        names = list(self.tags)
        return [names[tag - 1] for tag in order]

    def put_in_order(self, batches: list[_Batch], order: list[str]) -> None:
        rank = np.full(len(order) + 1, len(order))
        rank[[self.tags[tag] for tag in order]] = np.arange(len(order))
        for batch in batches:
            batch.tags = np.take_along_axis(batch.tags, rank[batch.tags].argsort(axis=1, kind="stable"), 1)

    def best_cuts(self, batches: list[_Batch]) -> tuple[dict[Edge, list[int]], float]:
        with np.errstate(divide="ignore"):
            emit, edit = np.log(self.emit).round(6), np.log(self.edit).round(6)
        ends, likelihood = {}, 0.0
        for batch in batches:
            arcs, best, came_from = emit.take(self._cells(batch)), edit[batch.edits], []
            for slot in range(arcs.shape[1]):
                scores = best[:, :, None] + arcs[:, slot]
                came_from.append(scores.argmax(axis=1))
                best = scores.max(axis=1)
            rows, path = np.arange(len(best)), [batch.last.argmax(axis=1)]
            likelihood += float(best[rows, path[0]] @ batch.weights)
            for pointers in reversed(came_from):
                path.append(pointers[rows, path[-1]])
            for edge, cuts in zip(batch.edges, np.array(path[::-1]).T.tolist(), strict=True):
                ends[edge] = cuts[: len(edge.tags) + 1]
        return ends, likelihood


def _smoothed(counts: Floats, prior: Floats, discount: float) -> Floats:
    kept = counts * counts / (counts + discount) if discount else counts
    total: Floats = counts.sum(axis=-1, keepdims=True) + PRIOR
    return (kept + PRIOR * prior + 1e-200 * (prior > 0)) / total


def cut(edges: Counter[Edge]) -> Cuts:
    """The order of the tags, and the likeliest cuts of every edge."""
    aligner = _Aligner(edges)
    everything = list(edges)
    step = -(-len(everything) // SAMPLE)
    sample = aligner.batches(everything[::step])
    for round_number in range(FREE_ROUNDS):
        aligner.improve(sample, ordered=False, discount=DISCOUNT * (round_number >= SOFT))
    order = aligner.settle_order(sample)
    aligner.put_in_order(sample, order)
    for _ in range(ORDERED_ROUNDS):
        aligner.improve(sample, ordered=True, discount=DISCOUNT)
    if step > 1:
        sample = aligner.batches(everything)
        aligner.put_in_order(sample, order)
        for _ in range(2):
            aligner.improve(sample, ordered=True, discount=DISCOUNT)
    return Cuts(order, *aligner.best_cuts(sample))
