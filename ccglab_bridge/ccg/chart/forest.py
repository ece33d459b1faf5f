"""Packed forests: every derivation of an input, with shared parts stored once.

A forest knows nothing of entries. Its leaves are *classes* of entries, and a `Column` says which
entries of one token fall in each class. Inputs whose tokens have the same classes share one forest.

Written words can be cut in rival ways. Then there is a column for each piece of any cut, positions are the
places between pieces, and a derivation uses only the columns along one path.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from ccglab_bridge.ccg.chart.term_store import TermId
from ccglab_bridge.ccg.grammar import Entry, Item
from ccglab_bridge.ccg.names import Name

NO_TERM: TermId = -1

Label: TypeAlias = tuple[int, TermId]
"""A class of entries: a constituent's number in the chart, and a term or `NO_TERM`."""
Edge: TypeAlias = "tuple[int, Node, Node | None]"
"""(index into `RULES`, left, right), or (index of a unary rule, child, None)."""
Tree: TypeAlias = "Lexeme | tuple[Node, int, Tree, Tree | None]"
"""One derivation: a lexeme, or a node with the rule and the children chosen."""


class Node:
    """The derivations of tokens `start` to `end` (exclusive) that share a label. A leaf has no edges.

    `stage` is 0, or one more than the index of the unary rule that built the node. A leaf's
    `column` is the index of its column.
    """

    __slots__ = ("column", "constituent", "edges", "end", "stage", "start", "term")

    def __init__(
        self, start: int, end: int, constituent: int, term: TermId = NO_TERM, stage: int = 0, column: int = -1
    ) -> None:
        self.start = start
        self.end = end
        self.constituent = constituent
        self.term = term
        self.stage = stage
        self.column = column
        self.edges: list[Edge] = []

    @property
    def label(self) -> Label:
        return self.constituent, self.term


def _children_first(node: Node) -> tuple[int, int]:
    return node.end - node.start, node.stage


class Forest:
    """The nodes that `roots` reach, leaves first and children before parents.

    `length` counts the columns. Unless there are `rival_cuts`, every derivation uses each once, in order.
    """

    def __init__(self, length: int, roots: Sequence[Node], rival_cuts: bool = False) -> None:
        self.length = length
        self.rival_cuts = rival_cuts
        self.roots = roots
        self.leaves: list[Node] = []
        self.labels: list[list[Label]] = [[] for _ in range(length)]
        """Those of each column's leaves."""
        self.has_unary = False
        found, seen, inner = list(roots), set(roots), []
        for node in found:
            if not node.edges:
                self.leaves.append(node)
                self.labels[node.column].append(node.label)
                continue
            inner.append(node)
            self.has_unary |= node.stage > 0
            for _, left, right in node.edges:
                if left not in seen:
                    seen.add(left)
                    found.append(left)
                if right is not None and right not in seen:
                    seen.add(right)
                    found.append(right)
        inner.sort(key=_children_first)
        self.nodes = self.leaves + inner
        self.derived: dict[Any, Any] = {}
        """Whatever readers compute from the forest alone, kept for the next input that shares it."""


@dataclass(slots=True, eq=False)
class Lexeme:
    """An entry or unary rule as the chart sees it."""

    item: Item
    weight: float
    constituent: int
    template: TermId
    """Its logical form, with leaves labelled 0, 1, ... in place of `constants`."""
    constants: tuple[int, ...]


class Column:
    """One token's lexemes in file order, each with its class."""

    __slots__ = ("classes", "derived", "labels", "lexemes", "shape")

    def __init__(self, lexemes: Sequence[Lexeme], labels: Sequence[Label]) -> None:
        self.lexemes = lexemes
        self.labels = labels
        self.classes: dict[Label, list[Lexeme]] = {}
        for index, label in enumerate(labels):
            self.classes.setdefault(label, []).append(lexemes[index])
        self.shape = tuple(self.classes)
        self.derived: dict[Any, Any] = {}

    @classmethod
    def of(cls, lexemes: Sequence[Lexeme]) -> "Column":
        """With one class for each constituent."""
        return cls(lexemes, [(lexeme.constituent, NO_TERM) for lexeme in lexemes])

    def only(self, wanted: Sequence[Label]) -> "Column":
        """This column without the classes that are not among `wanted`, which has none twice."""
        if len(wanted) == len(self.shape):
            return self
        column: Column | None = self.derived.get(labels := frozenset(wanted))
        if column is None:
            kept = [index for index, label in enumerate(self.labels) if label in labels]
            column = Column([self.lexemes[index] for index in kept], [self.labels[index] for index in kept])
            self.derived[labels] = column
        return column


class Packed(NamedTuple):
    """A forest with its leaves filled in. Every lexeme in `columns` is in some derivation."""

    forest: Forest
    columns: tuple[Column, ...]

    @classmethod
    def of(cls, forest: Forest, columns: Iterable[Column]) -> "Packed":
        if not forest.roots:
            return cls(forest, (Column((), ()),) * forest.length)
        return cls(forest, tuple(map(Column.only, columns, forest.labels)))

    def forms(self) -> tuple[Name, ...]:
        """The form of each column that a derivation uses."""
        firsts = [column.lexemes[0].item for column in self.columns if column.lexemes]
        return tuple([item.form for item in firsts if isinstance(item, Entry)])

    def lexemes(self, leaf: Node) -> Sequence[Lexeme]:
        return self.columns[leaf.column].classes[leaf.constituent, leaf.term]

    def trees(self, node: Node) -> Iterator[Tree]:
        if not node.edges:
            yield from self.lexemes(node)
        for rule, left, right in node.edges:
            for first in self.trees(left):
                for second in self.trees(right) if right else [None]:
                    yield node, rule, first, second

    def counts(self) -> dict[Node, int]:
        """How many derivations each node stands for."""
        counts: dict[Node, int] = {}
        for node in self.forest.nodes:
            ways = sum([counts[left] * (counts[right] if right else 1) for _, left, right in node.edges])
            counts[node] = ways or len(self.lexemes(node))
        return counts
