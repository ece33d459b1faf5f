"""Every way in which a sentence may say its meaning: a forest of hybrid trees (Lu et al. 2008).

The meaning is split into pieces. A token says a piece, and takes its arguments in some order; or a rule
adds the piece in silence. Every other token is empty, and may be a cue of the phrase beside it, its host:

    texas    daki     en      buyuk        sehir     nedir
    !texas   !loc <   cue >   !largest >   !city <   empty       (< and >: where it looks)

`buyuk` stands between `sehir` and its argument, so those two join first, by crossed composition.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from itertools import chain, permutations
from typing import NamedTuple, TypeAlias

import numpy as np

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Category, Direction
from ccglab_bridge.learners.arrays import Indices
from ccglab_bridge.learners.sentences.counting import Doubles
from ccglab_bridge.learners.sentences.kinds import SENTENCE, Kinds
from ccglab_bridge.learners.sentences.meanings import Constant, Subtree
from ccglab_bridge.learners.sentences.pieces import MeaningPiece, Sense, pieces_of, sense_of
from ccglab_bridge.learners.sentences.spans import BARRED, NOTHING, Circuit, Product, Takes
from ccglab_bridge.learners.sentences.tokens import TrainingSentence

Order: TypeAlias = tuple[tuple[int, Direction], ...]
"""A piece's holes as it takes them."""
_Lacks: TypeAlias = tuple[tuple[Subtree, Direction], ...]

NO_ROOT = 0
"""The number of the root that a rule has."""
_NAME_WEIGHT = 0
"""The place of the weight that every name has, which is 1."""
_MOST_PERMUTED = 3
_MOST_CROSSED = 4
"""How far above an argument's place a functor may compose."""
_LENGTH_STEP = 4
_OPPOSITE: dict[Direction, Direction] = {FORWARD: BACKWARD, BACKWARD: FORWARD}


class Site(NamedTuple):
    """A place where a sense fits, with the kinds of its arguments there."""

    sentence: int
    sense: int
    arguments: tuple[Category, ...]


class Use(NamedTuple):
    site: int
    order: Order | None
    """None for a rule."""


class Host(NamedTuple):
    kind: Category
    direction: Direction
    """In which its cue finds it."""


class Rows(NamedTuple):
    """Each row is a token's root in a role, which is a use or a host. It has one of the circuits' weights."""

    weight: Indices
    sentence: Indices
    role: Indices
    root: Indices


@cache
def orders(holes: int) -> list[Order]:
    """Those to the right are taken first."""
    rows = permutations(range(holes)) if holes <= _MOST_PERMUTED else [range(holes), range(holes)[::-1]]
    return [
        tuple([(hole, FORWARD if number < right else BACKWARD) for number, hole in enumerate(row)])
        for row in rows
        for right in range(holes + 1)
    ]


def _beside(functor: int, argument: int, direction: Direction) -> Product:
    return (functor, argument) if direction == FORWARD else (argument, functor)


class Forests:
    """The forests of `sentences`, and what their weights stand for. The dictionaries give numbers."""

    def __init__(
        self, sentences: Sequence[TrainingSentence], kinds: Kinds, unsaid: Collection[Constant]
    ) -> None:
        self.sentences, self.kinds = sentences, kinds
        self.roots = {"": NO_ROOT}
        self.senses: dict[Sense, int] = {}
        self.hosts: dict[Host, int] = {}
        self.sites: list[Site] = []
        self.uses: list[Use] = []
        self._circuits: dict[int, list[Circuit]] = defaultdict(list)
        self.rows: list[tuple[int, int, int, bool]] = []
        """The sentence, the role, the root, and whether it is a cue."""
        for number, sentence in enumerate(sentences):
            _Forest(self, number).build(pieces_of(sentence, unsaid))
        *columns, is_cue = np.array(self.rows, dtype=np.intp).reshape(-1, 4).T
        table = np.array([np.arange(len(self.rows)) + _NAME_WEIGHT + 1, *columns])
        self.saying, self.cueing = Rows(*table[:, is_cue == 0]), Rows(*table[:, is_cue == 1])

    def counts(self, saying: Doubles, cueing: Doubles) -> tuple[Doubles, Doubles]:
        """How often each row is expected to be used, given these odds against being passed over."""
        weights, counts = np.ones(len(self.rows) + 2), np.zeros(len(self.rows) + 2)
        weights[self.saying.weight], weights[self.cueing.weight], weights[BARRED] = saying, cueing, 0
        for circuit in chain(*self._circuits.values()):
            circuit.add_counts(weights, counts)
        return counts[self.saying.weight], counts[self.cueing.weight]

    def circuit_for(self, tokens: int) -> Circuit:
        """Sentences of about one length are summed together."""
        length = tokens // _LENGTH_STEP * _LENGTH_STEP + _LENGTH_STEP - 1
        circuits = self._circuits[length]
        if not circuits or circuits[-1].is_full:
            circuits.append(Circuit(length))
        return circuits[-1]


class _Forest:
    """One sentence's part of `forests`."""

    def __init__(self, forests: Forests, number: int) -> None:
        self._forests, self._number, self._sentence = forests, number, forests.sentences[number]
        tokens, roots = self._sentence.tokens, forests.roots
        self._circuit = forests.circuit_for(len(tokens))
        self._roots = {at: roots.setdefault(tokens[at].root, len(roots)) for at in self._sentence.positions()}
        self._kinds = {tree: forests.kinds.of(tree, self._sentence) for tree in self._sentence.fillers()}
        self._cues: dict[Host, int] = {}
        self._phrases: dict[Subtree, dict[_Lacks, int]] = defaultdict(dict)
        """What means each subtree, by the arguments that it still lacks."""

    def build(self, pieces: dict[Subtree, list[MeaningPiece]]) -> None:
        sentence = self._sentence
        for tree, named in sentence.named.items():
            name = self._circuit.leaf(Takes.ONE_TOKEN, [BARRED] * named.position + [_NAME_WEIGHT])
            self._finish(tree, {(): [(name, NOTHING)]})
        for top, own in pieces.items():
            ways: dict[_Lacks, list[Product]] = defaultdict(list)
            for each in own:
                if all(self._phrases[hole] for hole in each.holes):
                    self._add_piece(each, ways)
            self._compose(top, ways)
            self._finish(top, ways)
        if whole := self._phrases[sentence.tree].get(()):
            root = self._cued(whole, SENTENCE, FORWARD, BACKWARD)
            self._circuit.add_sentence(root, len(sentence.tokens), sentence.count)

    def _leaf(self, takes: Takes, role: int) -> int:
        rows, weights = self._forests.rows, [BARRED] * len(self._sentence.tokens)
        for position, root in ({0: NO_ROOT} if takes == Takes.NO_TOKEN else self._roots).items():
            rows.append((self._number, role, root, takes == Takes.ANY_TOKENS))
            weights[position] = _NAME_WEIGHT + len(rows)
        return self._circuit.leaf(takes, weights)

    def _use(self, order: Order | None) -> int:
        """Of the latest site."""
        forests = self._forests
        forests.uses.append(Use(len(forests.sites) - 1, order))
        return self._leaf(Takes.NO_TOKEN if order is None else Takes.ONE_TOKEN, len(forests.uses) - 1)

    def _cued(self, value: int, kind: Category, *sides: Direction) -> int:
        """`value` with any cues on its `sides`."""
        hosts = self._forests.hosts
        for side in sides:
            host = Host(kind, _OPPOSITE[side])
            if host not in self._cues:
                self._cues[host] = self._leaf(Takes.ANY_TOKENS, hosts.setdefault(host, len(hosts)))
            value = self._circuit.gate([_beside(value, self._cues[host], side)])
        return value

    def _add_piece(self, each: MeaningPiece, ways: dict[_Lacks, list[Product]]) -> None:
        forests, holes = self._forests, each.holes
        can_be_rule = len(holes) == 1 and each.said in ((), (each.top,)) and each.top.constant
        if not (each.said or can_be_rule):
            return
        sense = forests.senses.setdefault(sense_of(each, self._sentence), len(forests.senses))
        forests.sites.append(Site(self._number, sense, tuple([self._kinds[hole] for hole in holes])))
        if can_be_rule:
            ways[()].append((self._use(None), self._phrases[holes[0]][()]))
        for order in orders(len(holes)) if each.said else ():
            ways[tuple([(holes[hole], side) for hole, side in order])].append((self._use(order), NOTHING))

    def _compose(self, top: Subtree, ways: dict[_Lacks, list[Product]]) -> None:
        """Let each token of one argument take it unfinished, from between it and what it lacks."""
        functors = {
            lacks: self._circuit.gate(products) for lacks, products in ways.items() if len(lacks) == 1
        }
        ways |= {lacks: [(functor, NOTHING)] for lacks, functor in functors.items()}
        for ((hole, direction),), functor in functors.items():
            crossed = {
                lacks: value
                for lacks, value in self._phrases[hole].items()
                if {side for _, side in lacks} == {_OPPOSITE[direction]}
                and list(lacks[0][0].above()).index(top) < _MOST_CROSSED
            }
            cued = self._cued(functor, self._kinds[top], direction) if crossed else NOTHING
            for lacks, value in crossed.items():
                ways[lacks].append(_beside(cued, value, direction))

    def _finish(self, top: Subtree, ways: dict[_Lacks, list[Product]]) -> None:
        """Let each phrase take its next argument, those that lack most first."""
        for missing in range(max(map(len, ways), default=0), 0, -1):
            for lacks in [each for each in ways if len(each) == missing]:
                value, (hole, direction), rest = self._circuit.gate(ways[lacks]), lacks[0], lacks[1:]
                value = value if rest else self._cued(value, self._kinds[top], direction)
                self._phrases[top][lacks] = value
                ways[rest].append(_beside(value, self._phrases[hole][()], direction))
        if ways:
            self._phrases[top][()] = self._cued(
                self._circuit.gate(ways[()]), self._kinds[top], FORWARD, BACKWARD
            )
