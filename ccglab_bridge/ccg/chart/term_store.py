"""Beta-normal terms as small integers, so that comparing and sharing them costs nothing."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeAlias

from ccglab_bridge import limits
from ccglab_bridge.ccg.terms import Apply, Bound, Const, Free, Lambda, Term
from ccglab_bridge.errors import LimitError

TermId: TypeAlias = int
VARIABLE, LEAF, LAMBDA, APPLY = range(4)


class NoNormalFormError(LimitError):
    def __init__(self) -> None:
        super().__init__(
            "a logical form never reduces, or grows past the limit of "
            f"{limits.TERM_SIZE:,} parts or {limits.TERM_DEPTH} levels"
        )


class TermStore:
    """Every term made here is in normal form and is stored once.

    `nodes[id]` is (VARIABLE, index, 0), (LEAF, label, 0), (LAMBDA, body, 0) or (APPLY, function, argument).
    A leaf stands for a constant or free name; reduction never looks at its label.
    """

    def __init__(self) -> None:
        self.nodes: list[tuple[int, Any, int]] = []
        self._ids: dict[tuple[int, Any, int], TermId] = {}
        self._reach: list[int] = []  # How many enclosing lambdas a term refers to.
        self._size: list[int] = []
        self._depth: list[int] = []
        self._reduced: dict[tuple[TermId, TermId], TermId] = {}
        self._relabelled: dict[tuple[TermId, tuple[Hashable, ...]], TermId] = {}
        self._outlines: dict[TermId, tuple[TermId, tuple[Any, ...]]] = {}
        self._steps = 0
        self._innermost = self._variable(0)

    def _add(self, node: tuple[int, Any, int], reach: int, size: int, depth: int) -> TermId:
        if size > limits.TERM_SIZE or depth > limits.TERM_DEPTH:
            raise NoNormalFormError
        term = self._ids[node] = len(self.nodes)
        self.nodes.append(node)
        self._reach.append(reach)
        self._size.append(size)
        self._depth.append(depth)
        return term

    def _variable(self, index: int) -> TermId:
        term = self._ids.get(node := (VARIABLE, index, 0))
        return self._add(node, index + 1, 1, 1) if term is None else term

    def leaf(self, label: Hashable) -> TermId:
        term = self._ids.get(node := (LEAF, label, 0))
        return self._add(node, 0, 1, 1) if term is None else term

    def abstract(self, body: TermId) -> TermId:
        term = self._ids.get(node := (LAMBDA, body, 0))
        if term is None:
            reach = self._reach[body]
            return self._add(node, reach and reach - 1, self._size[body] + 1, self._depth[body] + 1)
        return term

    def _apply(self, function: TermId, argument: TermId) -> TermId:
        kind, body, _ = self.nodes[function]
        if kind == LAMBDA:
            if argument == self._innermost and not self._reach[function]:
                return TermId(body)
            term = self._reduced.get((function, argument))
            if term is None:
                self._steps += 1
                if self._steps > limits.TERM_SIZE:
                    raise NoNormalFormError
                term = self._reduced[function, argument] = self._substitute(body, 0, argument, {})
            return term
        term = self._ids.get(node := (APPLY, function, argument))
        if term is None:
            reach, other_reach = self._reach[function], self._reach[argument]
            depth, other_depth = self._depth[function], self._depth[argument]
            return self._add(
                node,
                reach if reach > other_reach else other_reach,
                self._size[function] + self._size[argument] + 1,
                (depth if depth > other_depth else other_depth) + 1,
            )
        return term

    def _substitute(
        self, term: TermId, index: int, value: TermId, done: dict[tuple[int, int], TermId]
    ) -> TermId:
        """Put `value` for variable `index`, reducing whatever that exposes."""
        if self._reach[term] <= index:
            return term
        kind, first, second = self.nodes[term]
        if kind == VARIABLE:
            if first != index:
                return self._variable(first - 1)
            return self._shift(value, index, 0) if index and self._reach[value] else value
        if kind == LAMBDA:
            return self.abstract(self._substitute(first, index + 1, value, done))
        result = done.get((term, index))
        if result is None:
            if self._reach[first] > index:
                first = self._substitute(first, index, value, done)
            if self._reach[second] > index:
                second = self._substitute(second, index, value, done)
            result = done[term, index] = self._apply(first, second)
        return result

    def _shift(self, term: TermId, by: int, below: int) -> TermId:
        if self._reach[term] <= below:
            return term
        kind, first, second = self.nodes[term]
        if kind == VARIABLE:
            return self._variable(first + by)
        if kind == LAMBDA:
            return self.abstract(self._shift(first, by, below + 1))
        return self._apply(self._shift(first, by, below), self._shift(second, by, below))

    def apply(self, function: TermId, argument: TermId) -> TermId:
        self._steps = 0
        try:
            return self._apply(function, argument)
        except RecursionError:
            raise NoNormalFormError from None

    def call(self, combinator: Term, first: TermId, second: TermId) -> TermId:
        """`combinator first second`, in one step. The three are closed, and the combinator has no leaves."""

        def build(part: Term, binders: int) -> TermId:
            if isinstance(part, Apply):
                return self.apply(build(part.function, binders), build(part.argument, binders))
            if isinstance(part, Lambda):
                body = build(part.body, binders + 1)
                return body if binders < 2 else self.abstract(body)
            assert isinstance(part, Bound)
            bound_by = binders - 1 - part.index
            return (first, second)[bound_by] if bound_by < 2 else self._variable(part.index)

        return build(combinator, 0)

    def load(self, term: Term, label: Callable[[Const | Free], Hashable]) -> TermId:
        """The normal form of `term`. `label` is asked about each leaf, left to right."""
        if isinstance(term, Apply):
            return self.apply(self.load(term.function, label), self.load(term.argument, label))
        if isinstance(term, Lambda):
            return self.abstract(self.load(term.body, label))
        return self._variable(term.index) if isinstance(term, Bound) else self.leaf(label(term))

    def unload(
        self, term: TermId, leaves: Sequence[Term] | Mapping[int, Term], done: dict[TermId, Term]
    ) -> Term:
        """The value of a term whose labels are indices into `leaves`. `done` may be kept between calls."""
        value = done.get(term)
        if value is None:
            kind, first, second = self.nodes[term]
            if kind == APPLY:
                value = Apply(self.unload(first, leaves, done), self.unload(second, leaves, done))
            elif kind == LAMBDA:
                value = Lambda(self.unload(first, leaves, done))
            else:
                value = leaves[first] if kind == LEAF else Bound(first)
            done[term] = value
        return value

    def relabel(self, term: TermId, labels: tuple[Hashable, ...]) -> TermId:
        """`term` with `labels[i]` in place of each label i."""
        result = self._relabelled.get((term, labels))
        if result is None:
            kind, first, second = self.nodes[term]
            if kind == APPLY:
                result = self._apply(self.relabel(first, labels), self.relabel(second, labels))
            elif kind == LAMBDA:
                result = self.abstract(self.relabel(first, labels))
            else:
                result = self.leaf(labels[first]) if kind == LEAF else term
            self._relabelled[term, labels] = result
        return result

    def outline(self, term: TermId) -> tuple[TermId, tuple[Any, ...]]:
        """`term` with its labels erased, and those labels from left to right."""
        outline = self._outlines.get(term)
        if outline is None:
            kind, first, second = self.nodes[term]
            if kind == APPLY:
                (function, left), (argument, right) = self.outline(first), self.outline(second)
                outline = self._apply(function, argument), left + right
            elif kind == LAMBDA:
                body, labels = self.outline(first)
                outline = self.abstract(body), labels
            else:
                outline = (self.leaf(None), (first,)) if kind == LEAF else (term, ())
            self._outlines[term] = outline
        return outline
