"""Splitting one meaning into pieces, one for each token that says something.

This is the splitting of Kwiatkowski et al. (2010), led by the alignment so that it is done once. A beam
search anchors constants to tokens. Each silent constant joins the piece above or below it. The best
anchoring whose pieces the chart can put together, in the order of their tokens, is the split:

    texas    daki            en   buyuk           sehir
    !texas   \\x.!loc x <     -    \\x.!largest x >  \\x.!city x <      (< and >: where the argument is)
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Category, Direction, Functor, atom
from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.grammar import Entry, Scoring
from ccglab_bridge.ccg.names import symbol
from ccglab_bridge.ccg.terms import IDENTITY
from ccglab_bridge.learners.sentences.alignment import Links, align
from ccglab_bridge.learners.sentences.meanings import Constant, Head, Subtree
from ccglab_bridge.learners.sentences.tokens import TrainingSentence

_BEAM = 24
_TOKENS_TRIED = 4
_DISTANCE_COST = 0.2
"""In log odds, for each token between a constant's anchor and that of the constant above it."""
_NEARLY_ALWAYS = 0.8
_COMPOSITION_COST = 0.5
_USUALLY = 0.7
_MOST_SPLITS = 4
_MARGIN = 2.0
"""How far below the best, in log odds, a split still counts."""

Anchors: TypeAlias = dict[Subtree, int]
"""The position of the token that says each constant."""


class Hole(NamedTuple):
    tree: Subtree
    direction: Direction


class MeaningPiece(NamedTuple):
    """The token at `position` says the constant of `core`, and means `top` without `holes`."""

    position: int
    core: Subtree
    top: Subtree
    holes: tuple[Hole, ...]
    """In the order that it takes them: those to its right and then those to its left, nearest first."""
    composing: int
    """How many of its slashes, from the outermost, must compose because other tokens stand in the way."""


class MeaningSplit(NamedTuple):
    sentence: TrainingSentence
    pieces: list[MeaningPiece]
    """Without those of the seed."""
    share: float
    """Its probability among the sentence's splits."""
    is_best: bool


def functor(result: Category, arguments: Sequence[tuple[Direction, Category]], composing: int) -> Category:
    """What takes `arguments` in that order. Only `composing` slashes compose, which keeps the chart small."""
    for number, (direction, argument) in enumerate(reversed(arguments)):
        result = Functor(result, direction, argument, "" if number >= len(arguments) - composing else "*")
    return result


def _anchorings(sentence: TrainingSentence, links: Links) -> Iterator[tuple[float, Anchors]]:
    """The likeliest first, then the best with ever fewer anchors."""
    named = {tree: each.position for tree, each in sentence.named.items()}
    beam: list[tuple[float, Anchors]] = [(0.0, {})]
    for tree in sentence.tree.walk():
        if tree in named:
            options, grown = [(named[tree], 0.0)], []
        elif tree in links:
            options, grown = sorted(links[tree].items(), key=lambda link: -link[1])[:_TOKENS_TRIED], beam[:]
        else:
            continue
        for score, anchors in beam:
            above = next((anchors[each] for each in tree.above() if each in anchors), None)
            for position, odds in options:
                if position not in anchors.values():
                    gap = 0 if above is None else abs(position - above) - 1
                    grown.append((score + odds - _DISTANCE_COST * gap, anchors | {tree: position}))
        beam = sorted(grown, key=lambda each: -each[0])[:_BEAM]
    yield from beam
    _, best = beam[0]
    for weakest in sorted((tree for tree in best if tree in links), key=lambda tree: links[tree][best[tree]]):
        best = {tree: position for tree, position in best.items() if tree is not weakest}
        yield -math.inf, best
    # One token can always take the seed's names as arguments, and mean all the rest.
    for tree in list(links)[:1]:
        yield from (
            (-math.inf, named | {tree: each})
            for each in sorted(links[tree], key=lambda each: -links[tree][each])
        )


def _composing(core: Subtree, top: Subtree, holes: Sequence[Hole], order: Sequence[Subtree]) -> int:
    """`order` has the sentence's anchored constants, by their tokens."""

    def is_interrupted(tree: Subtree) -> bool:
        ranks = [order.index(each) for each in tree.walk() if each in order]
        return max(ranks) - min(ranks) >= len(ranks)

    # What stands before even the first argument, as a tense suffix does, passes all of them on.
    if holes and order[order.index(core) + (1 if holes[0].direction == FORWARD else -1)] not in top.walk():
        return len(holes)
    return int(any(map(is_interrupted, [top, *(hole.tree for hole in holes)])))


class _Splitter:
    def __init__(self, sentences: Sequence[TrainingSentence], scoring: Scoring) -> None:
        self._chart = Chart([], scoring)
        self._seen: Counter[str] = Counter()
        self._seen_with: Counter[tuple[str, Constant | None]] = Counter()
        self._parents: dict[Head, Counter[Constant | None]] = {}
        for sentence in sentences:
            for tree in sentence.unnamed():
                above = tree.parent.constant if tree.parent else None
                self._parents.setdefault(tree.outline, Counter())[above] += 1
            roots, constants = {token.root for token in sentence.tokens}, set(sentence.places().values())
            self._seen.update(roots)
            self._seen_with.update((root, constant) for root in roots for constant in constants)

    def split(self, sentence: TrainingSentence, links: Links) -> list[MeaningSplit]:
        found: list[tuple[float, list[MeaningPiece]]] = []
        for score, anchors in _anchorings(sentence, links):
            if found and (len(found) == _MOST_SPLITS or score <= max(each for each, _ in found) - _MARGIN):
                break
            pieces = self._pieces(sentence, anchors)
            if pieces and self._combine(pieces, sentence.tree):
                score -= _COMPOSITION_COST * sum(each.composing for each in pieces)
                found.append((score, [each for each in pieces if each.core not in sentence.named]))
        if not found:
            return []
        found.sort(key=lambda each: -each[0])
        best_score, best_pieces = found[0]
        masses = [math.exp(score - best_score) if found[1:] else 1.0 for score, _ in found]
        return [
            MeaningSplit(sentence, pieces, mass / sum(masses), pieces is best_pieces)
            for (_, pieces), mass in zip(found, masses, strict=True)
        ]

    def _pieces(self, sentence: TrainingSentence, anchors: Anchors) -> list[MeaningPiece]:
        """In the order of their tokens; none if a silent constant has no piece to join."""

        def implies(core: Subtree, silent: Subtree) -> float:
            root = sentence.tokens[anchors[core]].root
            return self._seen_with[root, silent.constant] / (self._seen[root] + 0.2)

        cores = {tree: tree for tree in anchors}
        """By the top of their piece."""
        for tree in reversed(sentence.unnamed()):
            branches = [each for each in tree.arguments if not anchors.keys().isdisjoint(each.walk())]
            below = next((each for each in branches if each in cores and each not in sentence.named), None)
            if tree in anchors or below is None:
                continue
            above = next((each for each in tree.above() if each in anchors), None)
            parents = self._parents[below.outline]
            if (
                above is None
                or parents[tree.constant] > _USUALLY * parents.total()
                or len(branches) > 1
                or sentence.new_names.get(below) is tree
                or implies(cores[below], tree) > max(implies(above, tree), _NEARLY_ALWAYS)
            ):
                cores[tree] = cores.pop(below)
        if sentence.tree not in cores:
            return []
        holes: dict[Subtree, list[Subtree]] = {top: [] for top in cores}
        for top in sorted(cores, key=lambda top: anchors[cores[top]]):
            if top is not sentence.tree:
                holes[next(each for each in top.above() if each in cores)].append(top)
        order = sorted(anchors, key=anchors.__getitem__)
        pieces = []
        for top, core in cores.items():
            right = [Hole(each, FORWARD) for each in holes[top] if anchors[cores[each]] > anchors[core]]
            left = [Hole(each, BACKWARD) for each in holes[top] if anchors[cores[each]] < anchors[core]]
            taken = (*right, *reversed(left))
            pieces.append(MeaningPiece(anchors[core], core, top, taken, _composing(core, top, taken, order)))
        return sorted(pieces, key=lambda each: each.position)

    def _combine(self, pieces: Sequence[MeaningPiece], whole: Subtree) -> bool:
        """Whether they parse, when each has a category of its own."""
        atoms = {each.top: atom(f"P{number}") for number, each in enumerate(pieces)}
        name, columns = symbol("piece"), []
        for each in pieces:
            category = functor(
                atoms[each.top], [(hole.direction, atoms[hole.tree]) for hole in each.holes], each.composing
            )
            columns.append(self._chart.column([Entry(0, name, name, category, IDENTITY)]))
        return bool(self._chart.pack(columns, (name,) * len(columns), atoms[whole]).forest.roots)


def split_all(sentences: Sequence[TrainingSentence], scoring: Scoring) -> list[MeaningSplit]:
    """The likeliest splits of each sentence under the rules of `scoring`."""
    splitter = _Splitter(sentences, scoring)
    linked = zip(sentences, align(sentences), strict=True)
    return [split for sentence, links in linked for split in splitter.split(sentence, links)]
