"""The pieces of a meaning that one token may say.

`!largest (!city !all)` may be one piece, or `\\x.!largest x` and `!city !all`. The last is the constant
`!city` in a frame that other constants can have too (Kwiatkowski et al. 2011).
"""

import math
import re
from collections.abc import Collection, Hashable, Sequence
from itertools import product
from typing import NamedTuple

from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.learners.sentences.meanings import SLOT, ArgumentPlace, Constant, Head, Subtree, piece
from ccglab_bridge.learners.sentences.tokens import TrainingSentence

_MOST_SAID = 2
"""Constants in one piece, unless a sentence has too few tokens for that."""
_MOST_PARTS = 4
"""Its holes and the constants that it says, unless one constant has that many arguments."""
_MOST_PIECES = 30
"""With one top. The smallest are kept."""


class MeaningPiece(NamedTuple):
    """What `top` means without `holes`. It has the constants of `said`, and others that need no saying."""

    top: Subtree
    holes: tuple[Subtree, ...] = ()
    said: tuple[Subtree, ...] = ()
    unsaid: tuple[Subtree, ...] = ()


class Frame(NamedTuple):
    """A piece with `SLOT` for its core, if it has one."""

    lf: Term
    """It takes its holes from the left of the meaning to the right."""
    top: Head
    inner: tuple[tuple[ArgumentPlace, Head], ...]
    """The argument places that it fills itself, and with what."""
    holes: tuple[ArgumentPlace, ...]


class Sense(NamedTuple):
    """A piece, wherever it stands."""

    frame: Frame
    core: Head | None
    """The only constant that it says, unless it is a whole name or says several."""
    said: tuple[Head, ...]

    @property
    def top(self) -> Head:
        return self._head(self.frame.top)

    @property
    def inner(self) -> list[tuple[ArgumentPlace, Head]]:
        return [(self._place(place), self._head(head)) for place, head in self.frame.inner]

    @property
    def holes(self) -> list[ArgumentPlace]:
        return list(map(self._place, self.frame.holes))

    @property
    def content(self) -> Hashable:
        """Senses with one content have the same tokens."""
        if self.core:
            return self.core.constant, bool(self.core.arity)
        return self.said if self.said[1:] else self.frame.lf

    @property
    def family(self) -> Hashable:
        """Functions whose names start with one word, as `!big` and `!big_one`, are often said alike."""
        if self.core and self.core.constant and self.core.arity:
            return re.split(r"(?<=.)[\W_]", self.core.constant.name.text)[0]
        return self.content

    def _head(self, part: Head) -> Head:
        return self.core if self.core and part.constant is SLOT else part

    def _place(self, place: ArgumentPlace) -> ArgumentPlace:
        return place._replace(constant=self.core.constant) if self.core and place.constant is SLOT else place


def sense_of(each: MeaningPiece, sentence: TrainingSentence) -> Sense:
    has_core = (
        len(each.said) == 1 and each.said[0].constant and each.said[0] not in sentence.new_names.values()
    )
    core = each.said[0] if has_core else None

    def head(tree: Subtree) -> Head:
        return tree.outline._replace(constant=SLOT) if tree is core else tree.outline

    def place(tree: Subtree) -> ArgumentPlace:
        assert tree.place
        return tree.place._replace(constant=SLOT) if tree.parent is core else tree.place

    inner = [tree for tree in (*each.said, *each.unsaid) if tree is not each.top and tree.constant]
    frame = Frame(
        piece(each.top, each.holes, core),
        head(each.top),
        tuple([(place(tree), head(tree)) for tree in inner]),
        tuple(map(place, each.holes)),
    )
    return Sense(frame, core.outline if core else None, tuple([tree.outline for tree in each.said]))


def _joined(top: Subtree, parts: Sequence[MeaningPiece]) -> MeaningPiece:
    _, holes, said, unsaid = zip(*parts, strict=True)
    return MeaningPiece(top, sum(holes, ()), sum(said, ()), sum(unsaid, ()))


def pieces_of(sentence: TrainingSentence, unsaid: Collection[Constant]) -> dict[Subtree, list[MeaningPiece]]:
    """By their tops, arguments first."""
    names = set(sentence.new_names.values())
    trees = [tree for tree in sentence.unnamed() if tree.parent not in names]
    sayable = {tree for tree in trees if tree in names or (tree.constant and tree.constant not in unsaid)}
    spoken = {above for tree in [*sayable, *sentence.named] for above in (tree, *tree.above())}
    most_said = max(_MOST_SAID, math.ceil(len(sayable) / max(len(sentence.positions()), 1)))
    found: dict[Subtree, list[MeaningPiece]] = {}
    for tree in reversed(trees):
        grown = [MeaningPiece(tree, said=(tree,)) if tree in sayable else MeaningPiece(tree, unsaid=(tree,))]
        for argument in () if tree in names else tree.arguments:
            ways = [MeaningPiece(argument, holes=(argument,))] * (argument in spoken) + found.get(
                argument, []
            )
            least, *others = [_joined(tree, parts) for parts in product(grown, ways)] or grown
            small = [each for each in others if len(each.holes) + len(each.said) <= _MOST_PARTS]
            small = sorted(
                (each for each in small if len(each.said) <= most_said), key=lambda each: len(each.said)
            )
            grown = [least, *small[:_MOST_PIECES]]
        found[tree] = grown
    # One token can always take the seed's names as arguments, and mean all the rest.
    holes = tuple([tree for tree in sentence.tree.walk() if tree in sentence.named])
    if trees and not any(each.said and each.holes == holes for each in found[sentence.tree]):
        found[sentence.tree].append(
            MeaningPiece(sentence.tree, holes, tuple([each for each in trees if each.constant]))
        )
    return found
