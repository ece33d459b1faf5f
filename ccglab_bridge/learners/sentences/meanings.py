"""Logical forms as trees, and the pieces that they split into.

Splitting is lambda lifting (Johnsson 1985): a piece takes each subtree that was cut out of it as an
argument, and a subtree takes the variables that are bound above it. Cutting `!border x !texas` out of
`\\x.!and (!state x) (!border x !texas)` leaves `\\p\\x.!and (!state x) (p x)`, and the subtree means
`\\x.!border x !texas`. So applying the pieces to each other gives the logical form back.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, TypeAlias

from ccglab_bridge.ccg.names import symbol
from ccglab_bridge.ccg.terms import Apply, Bound, Const, Free, Lambda, Term, subterms

Constant: TypeAlias = Const | Free
Variable: TypeAlias = int

SLOT = Free(symbol("the constant"))
"""Where a template takes its constant. No file can spell this name."""


class Head(NamedTuple):
    """What a subtree's category depends on."""

    constant: Constant | None
    """None for a variable."""
    arity: int
    variables: int
    """How many lambdas its meaning starts with, once it is cut out."""


class ArgumentPlace(NamedTuple):
    """An argument place of a constant, for meanings of so many variables."""

    constant: Constant | None
    argument: int
    variables: int


@dataclass(eq=False, slots=True)
class Subtree:
    """`\\binders.head arguments`. Each place in a logical form is its own subtree."""

    term: Term
    binders: tuple[Variable, ...]
    head: Constant | Variable
    arguments: tuple["Subtree", ...]
    free: tuple[Variable, ...]
    """The variables in it that are bound above it, outermost first."""
    parent: "Subtree | None" = None

    @property
    def constant(self) -> Constant | None:
        return None if isinstance(self.head, int) else self.head

    @property
    def outline(self) -> Head:
        return Head(self.constant, len(self.arguments), len(self.free) + len(self.binders))

    @property
    def place(self) -> ArgumentPlace | None:
        """None for a whole meaning."""
        parent = self.parent
        return (
            ArgumentPlace(parent.constant, parent.arguments.index(self), self.outline.variables)
            if parent
            else None
        )

    def walk(self) -> Iterator["Subtree"]:
        """This subtree and all below it, parents first."""
        yield self
        for argument in self.arguments:
            yield from argument.walk()

    def above(self) -> Iterator["Subtree"]:
        """Its ancestors, nearest first."""
        ancestor = self.parent
        while ancestor:
            yield ancestor
            ancestor = ancestor.parent


def tree_of(lf: Term) -> Subtree:
    """The tree of a logical form in normal form."""
    fresh = count()

    def build(term: Term, scope: tuple[Variable, ...]) -> Subtree:
        body, binders, applied = term, list[Variable](), list[Term]()
        while isinstance(body, Lambda):
            binders.append(next(fresh))
            body, scope = body.body, (binders[-1], *scope)
        while isinstance(body, Apply):
            applied.insert(0, body.argument)
            body = body.function
        assert not isinstance(body, Lambda)
        head = scope[body.index] if isinstance(body, Bound) else body
        arguments = tuple([build(argument, scope) for argument in applied])
        used = {variable for argument in arguments for variable in argument.free}
        if isinstance(head, int):
            used.add(head)
        tree = Subtree(term, tuple(binders), head, arguments, tuple(sorted(used.difference(binders))))
        for argument in arguments:
            argument.parent = tree
        return tree

    return build(lf, ())


def piece(top: Subtree, holes: Sequence[Subtree], core: Subtree | None = None) -> Term:
    """What `top` means without `holes`, which it takes in that order. `SLOT` replaces `core`'s constant."""

    def under_lambdas(body: Term, how_many: int) -> Term:
        for _ in range(how_many):
            body = Lambda(body)
        return body

    def build(tree: Subtree, scope: tuple[Variable | Subtree, ...]) -> Term:
        term: Term
        if tree in holes:
            term = Bound(scope.index(tree))
            for variable in tree.free:
                term = Apply(term, Bound(scope.index(variable)))
            return term
        scope = (*reversed(tree.binders), *scope)
        term = Bound(scope.index(tree.head)) if isinstance(tree.head, int) else tree.head
        if tree is core:
            term = SLOT
        for argument in tree.arguments:
            term = Apply(term, build(argument, scope))
        return under_lambdas(term, len(tree.binders))

    taken: list[Variable | Subtree] = [*holes, *top.free]
    return under_lambdas(build(top, tuple(reversed(taken))), len(taken))


def replaced(term: Term, values: dict[Constant, Constant]) -> Term:
    """`term` with other constants for some of its own."""
    if isinstance(term, Apply):
        return Apply(replaced(term.function, values), replaced(term.argument, values))
    if isinstance(term, Lambda):
        return Lambda(replaced(term.body, values), term.variable)
    return term if isinstance(term, Bound) else values.get(term, term)


def constants_of(term: Term) -> list[Constant]:
    """Each once, from the left."""
    return list(dict.fromkeys(part for part in subterms(term) if isinstance(part, Const | Free)))


def abstracted(term: Term, part: Term) -> Term | None:
    """The function that makes `term` of `part`; None if `part` is not in it."""
    tree = tree_of(term)
    hole = next((each for each in tree.walk() if piece(each, ()) == part), None)
    return piece(tree, [hole]) if hole else None
