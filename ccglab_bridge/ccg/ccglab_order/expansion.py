"""Every derivation of some forests as arrays, scored in single floats exactly as CCGlab scores them.

CCGlab's sums depend on the order of its chart, which is: by unary stage, then by left part, then by
right part, then by rule, with a token's entries in reverse file order. Items are stored node by
node; `_rank` gives their places in that order.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge import limits
from ccglab_bridge.ccg.ccglab_order.singles import leaf_score, part_score, wide_unary_score
from ccglab_bridge.ccg.chart.forest import Forest, Lexeme, Node, Packed, Tree
from ccglab_bridge.ccg.rules import RULES
from ccglab_bridge.errors import LimitError

Ints: TypeAlias = NDArray[np.int32]
Indices: TypeAlias = NDArray[np.intp]
Singles: TypeAlias = NDArray[np.float32]

DEPTH_BITS = 10
_STAGES = 1 << 20
_RULES = len(RULES)
_LEVEL, _RULE, _PARENT, _LEFT, _RIGHT = range(5)
"""The columns of a table of edges."""
_NOTHING = 0
"""The item, and the node, that stands in for a unary step's missing right part."""


def expanded_size(packed: Packed) -> int:
    """The items that expanding `packed` makes. Raises `LimitError` if that is too many."""
    items = sum(packed.counts().values())
    if items * packed.forest.length > limits.EXPANDED_LEAVES:
        raise LimitError(
            f"CCGlab's arithmetic needs all {items:,} derivations of the input and its parts; the limit for "
            f"{packed.forest.length} tokens is {limits.EXPANDED_LEAVES // packed.forest.length:,}"
        )
    return items


def _edge_table(forest: Forest) -> Indices:
    """A row for each edge. Nodes count from 1 in the forest's order."""
    table: Indices | None = forest.derived.get("edges")
    if table is None:
        number = {node: index for index, node in enumerate([None, *forest.nodes])}
        rows = [
            ((node.end - node.start) * _STAGES + node.stage, rule, number[node], number[left], number[right])
            for node in forest.nodes
            for rule, left, right in node.edges
        ]
        table = forest.derived["edges"] = np.array(rows, dtype=np.intp).reshape(-1, 5)
    return table


def _runs(starts: Indices, lengths: Indices) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    shifts: Ints = (starts - (lengths.cumsum() - lengths)).astype(np.int32).repeat(lengths)
    shifts += np.arange(len(shifts), dtype=np.int32)
    return shifts


class Expansion:
    """The derivations of inputs of one length.

    `results` are the whole derivations; those of any one input stand in CCGlab's order.
    `lexemes` numbers the columns' lexemes, input by input and token by token.
    """

    @np.errstate(all="ignore")
    def __init__(self, inputs: Sequence[Packed], unary: Sequence[Lexeme]) -> None:
        self.length = inputs[0].forest.length
        self.lexemes = [lexeme for packed in inputs for column in packed.columns for lexeme in column.lexemes]
        self._unary_weights = np.array([rule.weight for rule in unary], dtype=np.float32)
        self._has_unary = any(packed.forest.has_unary for packed in inputs)
        self._nodes: list[Node] = [Node(0, 0, 0)]
        edges, is_root, leaf_nodes, leaf_tokens = self._number_nodes(inputs)
        levels = np.split(edges, np.flatnonzero(np.diff(edges[:, _LEVEL])) + 1) if len(edges) else []
        self._count = np.bincount(leaf_nodes, minlength=len(self._nodes))
        self._count[_NOTHING] = 1
        for level in levels:
            np.add.at(
                self._count, level[:, _PARENT], self._count[level[:, _LEFT]] * self._count[level[:, _RIGHT]]
            )
        # With no unary step above them, whole derivations are never parts, so less is kept of them.
        total = int(self._count.sum())
        self._parts = total if self._has_unary or not levels else total - int(self._count[is_root].sum())
        self._start = np.zeros(len(self._nodes), dtype=np.intp)
        self._left, self._right = np.zeros(total, np.int32), np.zeros(total, np.int32)
        # Items come in blocks that share a node and a rule: nothing, each leaf's lexeme, then each edge's.
        sizes = self._count[edges[:, _LEFT]] * self._count[edges[:, _RIGHT]]
        self._block_ends = np.concatenate((np.ones(1 + len(leaf_nodes), np.intp), sizes)).cumsum()
        self._block_nodes = np.concatenate(([_NOTHING], np.sort(leaf_nodes), edges[:, _PARENT]))
        self._edge_rules = edges[:, _RULE]
        self.score = np.zeros(total, np.float32)
        """CCGlab's inner product; for a part, the value that it hands to its parent."""
        self._weight = np.zeros(self._parts, np.float32)
        self._rank = np.zeros(self._parts, np.int64)
        self._rows = np.zeros((self._parts, self.length + len(unary) * self._has_unary), np.int32)
        self._filled = 1
        ordered = [self._add_leaves(leaf_nodes, leaf_tokens), *map(self._add_level, levels)]
        if self._parts < total:
            self.results = ordered[-1]
        else:
            everything = np.concatenate(ordered)
            self.results = everything[is_root[self.roots(everything)[1]]]

    def _number_nodes(self, inputs: Sequence[Packed]) -> tuple[Indices, NDArray[np.bool_], Indices, Indices]:
        tables, offsets, roots, leaf_nodes, leaf_tokens = [], [], [], [], []
        for forest, columns in inputs:
            number = {node: index for index, node in enumerate(forest.nodes, len(self._nodes))}
            tables.append(_edge_table(forest))
            offsets.append(len(self._nodes) - 1)
            self._nodes += forest.nodes
            roots += [number[root] for root in forest.roots]
            leaves = {(leaf.start, leaf.label): number[leaf] for leaf in forest.leaves}
            for token, column in enumerate(columns):
                leaf_nodes += [leaves[token, label] for label in column.labels]
                leaf_tokens += [token] * len(column.labels)
        edges = np.concatenate(tables)
        shifts = np.repeat(offsets, [len(table) for table in tables])
        edges[:, _PARENT:] += shifts[:, None] * (edges[:, _PARENT:] != _NOTHING)
        is_root = np.zeros(len(self._nodes), dtype=np.bool_)
        is_root[roots] = True
        return (
            edges[edges[:, _LEVEL].argsort(kind="stable")],
            is_root,
            np.array(leaf_nodes),
            np.array(leaf_tokens),
        )

    def _add_leaves(self, nodes: Indices, tokens: Indices) -> Indices:
        lexemes = nodes.argsort(kind="stable")
        items = np.arange(1, len(nodes) + 1)
        self._start[nodes[lexemes][::-1]] = items[::-1]
        self._weight[items] = np.array([lexeme.weight for lexeme in self.lexemes], dtype=np.float32)[lexemes]
        self.score[items] = leaf_score(self._weight[items], self.length)
        self._rows[items, tokens[lexemes]] = (lexemes << DEPTH_BITS) + 1
        self._rank[items] = len(nodes) - lexemes
        self._filled += len(nodes)
        return items[lexemes.argsort()[::-1]]

    def _add_level(self, edges: Indices) -> Indices:
        """Build the items of one width and stage, and return them in CCGlab's order."""
        width, stage = divmod(int(edges[0, _LEVEL]), _STAGES)
        _, rules, parents, lefts, rights = edges.T
        left_counts, right_counts = self._count[lefts], self._count[rights]
        sizes, run_lengths = left_counts * right_counts, right_counts.repeat(left_counts)
        first = self._filled
        self._filled += int(sizes.sum())
        new = slice(first, self._filled)
        self._start[parents[::-1]] = (first + sizes.cumsum() - sizes)[::-1]
        left_items = _runs(self._start[lefts], left_counts)
        self._left[new] = left_items.repeat(run_lengths)
        self._right[new] = _runs(self._start[rights].repeat(left_counts), run_lengths)
        left, right = self._left[new], self._right[new]
        left_places = self._rank.take(left_items) * self._parts * _RULES
        if not stage:
            left_places += rules.repeat(left_counts)
        places = left_places.repeat(run_lengths)
        places += (self._rank[:first] * _RULES).take(right)
        # The places come in long sorted runs, which the stable sort only has to merge.
        order: Indices = places.argsort(kind="stable")
        order += first
        if stage:
            self._score_unary(new, width, stage - 1)
        elif width == self.length:
            np.add(
                self.score.take(left_items).repeat(run_lengths), self.score.take(right), out=self.score[new]
            )
        else:
            self._weight[new] = self._weight.take(left) + self._weight.take(right)
            self.score[new] = part_score(self._weight[new], self.score.take(left), self.score.take(right))
        if first < self._parts:
            if width == self.length:
                # CCGlab overwrites a whole derivation's weight with its score before a unary rule reads it.
                self._weight[new] = self.score[new]
            self._rank[order] = np.arange(first, self._filled)
            rows = self._rows.take(left, axis=0) + self._rows.take(right, axis=0)
            rows[:, : self.length] += rows[:, : self.length] > 0
            if stage:
                rows[:, self.length + stage - 1] += width
            self._rows[new] = rows
        return order

    def _score_unary(self, new: slice, width: int, rule: int) -> None:
        child = self._left[new]
        below = self._weight[child]
        self._weight[new] = self.score[new] = below + self._unary_weights[rule]
        if width > 1:
            first, second = self._left[child], self._right[child]
            heavier = np.maximum(
                self._weight[first], self._weight[np.where(second == _NOTHING, first, second)]
            )
            self.score[new] = wide_unary_score(self._weight[new], below, heavier, width)

    def leaves(self, items: Indices) -> Ints:
        """A row for each whole derivation. Token by token: its lexeme's number, shifted left by
        `DEPTH_BITS`, plus CCGlab's count of it. Then twice the count of each unary rule, if any is used."""
        if self._parts == len(self.score):
            return self._rows.take(items, axis=0)
        rows = self._rows.take(self._left.take(items), axis=0)
        rows += self._rows.take(self._right.take(items), axis=0)
        rows += 1
        return rows

    def roots(self, items: Indices) -> tuple[list[Node], Indices]:
        """The nodes, and the index among them of each item's."""
        return self._nodes, self._block_nodes.take(self._block_ends.searchsorted(items, side="right"))

    def tree(self, item: int) -> Tree:
        block = self._block_ends.searchsorted(item, side="right")
        node = self._nodes[self._block_nodes[block]]
        if not node.edges:
            return self.lexemes[int(self._rows[item, node.start]) >> DEPTH_BITS]
        rule = int(self._edge_rules[block - 1 - len(self.lexemes)])
        right = None if node.stage else self.tree(self._right[item])
        return node, rule, self.tree(self._left[item]), right
