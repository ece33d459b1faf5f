"""The letters on one side of a stem, laid out as arrays for `chains` to cut."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.lattice.words import SECOND

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intp]

EMPTY, NO_MORPH = 0, 1
_BATCH_CELLS = 200_000
"""Arrays of this size stay in the processor's cache."""


class Edge(NamedTuple):
    """One side of a word. The stem may end before any of the first letters, one for each of `edits`."""

    tags: tuple[str, ...]
    letters: str
    edits: tuple[tuple[str, float], ...]
    """What ending the stem there does to the lemma, and its cost before any learning."""


@dataclass(slots=True)
class Batch:
    """Edges of much the same length. The axes are edge, slot, start and end; slot and edit 0 pad."""

    edges: list[Edge]
    weights: Floats
    slots: Integers
    edits: Integers
    morphs: Integers
    """The number of the morph between each two positions."""
    cells: Integers
    """Each arc's place in a flat table of slots by morphs."""
    last: Floats
    """1 at the position after the last letter."""
    shares: Floats
    """The scale of each slot, while slots have no order."""
    arcs: Floats = field(default_factory=lambda: np.zeros(0))
    stems: Floats = field(default_factory=lambda: np.zeros(0))
    """With `arcs`, the last posterior: what each edge added to the counts."""

    def put_in_order(self, order: list[int]) -> None:
        rank = np.argsort([*order, 0])
        moves = np.arange(len(self.edges))[:, None], rank[self.slots].argsort(axis=1, kind="stable")
        self.slots, self.cells = self.slots[moves], self.cells[moves]
        if self.arcs.size:
            self.arcs = self.arcs[moves]


class EdgeTable:
    """Numbers for the slots, edits and morphs of some edges, with their prior probabilities."""

    def __init__(self, edges: Counter[Edge]) -> None:
        self._weights = edges
        uses = Counter(tag for edge in edges for tag in edge.tags)
        tags = sorted(uses)
        self.slots = ["", *tags, *(tag + SECOND for tag in tags)]
        self._slots = {tag: (number, number + len(tags)) for number, tag in enumerate(tags, 1)}
        self.second = np.arange(len(self.slots)) > len(tags)
        self.everywhere = np.array([uses[slot] == len(edges) for slot in self.slots])

        edits = dict(sorted({edit for edge in edges for edit in edge.edits}))
        self._edits = {edit: number for number, edit in enumerate(edits, 1)}
        self.edit_prior = np.exp(-np.array([np.inf, *edits.values()]))

        morphs = {"": EMPTY, "\x00": NO_MORPH}
        self._spans = {
            text: [
                morphs.setdefault(text[start:end], len(morphs))
                for start in range(len(text) + 1)
                for end in range(start, len(text) + 1)
            ]
            for text in dict.fromkeys(edge.letters for edge in edges)
        }
        letters = Counter("".join(self._spans))
        cost = {letter: log(0.5 * count / letters.total()) for letter, count in letters.items()}
        prior = [0.0, -np.inf]
        for morph in list(morphs)[2:]:
            prior.append(prior[morphs[morph[:-1]]] + cost[morph[-1]])
        self.log_prior = np.array(prior)

    def batches(self, edges: Sequence[Edge], usable: NDArray[np.bool_]) -> list[Batch]:
        """`edges` with those of their slots that are `usable`."""
        slots = {
            tags: [slot for tag in tags for slot in self._slots[tag] if usable[slot]]
            for tags in {edge.tags for edge in edges}
        }
        by_size = defaultdict(list)
        for edge in edges:
            by_size[(len(edge.letters) // 3 + 1) * 3].append(edge)
        batches = []
        for size, group in sorted(by_size.items()):
            group.sort(key=lambda edge: -len(slots[edge.tags]))
            step = 1 + _BATCH_CELLS // (size * size * len(slots[group[0].tags]))
            batches += [self._batch(group[at : at + step], size, slots) for at in range(0, len(group), step)]
        return batches

    def _batch(self, edges: list[Edge], size: int, slots_of: dict[tuple[str, ...], list[int]]) -> Batch:
        slots = np.zeros((len(edges), len(slots_of[edges[0].tags])), np.intp)
        edits = np.zeros((len(edges), size), np.intp)
        morphs = np.full((len(edges), size, size), NO_MORPH, np.intp)
        lengths = np.array([len(edge.letters) for edge in edges])
        for row, edge in enumerate(edges):
            slots[row, : len(slots_of[edge.tags])] = slots_of[edge.tags]
            edits[row, : len(edge.edits)] = [self._edits[edit] for edit, _ in edge.edits]
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            starts, ends = np.triu_indices(length + 1)
            morphs[rows[:, None], starts, ends] = [self._spans[edges[row].letters] for row in rows]
        # A repeated edge counts for less than its words, since the morphs must serve rare bundles too.
        weights = np.sqrt([self._weights[edge] for edge in edges])
        cells = slots[:, :, None, None] * len(self.log_prior) + morphs[:, None]
        return Batch(edges, weights, slots, edits, morphs, cells, np.eye(size)[lengths], np.ones(slots.shape))
