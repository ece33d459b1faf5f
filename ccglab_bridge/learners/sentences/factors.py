"""A generative model of the splits, whose factors make a factored lexicon (Kwiatkowski et al. 2011).

A piece is a lexeme, which is a token with its constant, in a template, which is all the rest:

    P(constant | kind) P(token | constant) P(template | token, constant) P(arguments' kinds | their places)

Each factor backs off: a token to the others that say its constant, and a constant to the others of its
kind. So `towns`, seen once as `N/N : \\x.!city x`, can also be `N : !city !all`.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Category, Direction
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.learners.sentences.kinds import Kinds, general
from ccglab_bridge.learners.sentences.meanings import SLOT, ArgumentPlace, Head, piece
from ccglab_bridge.learners.sentences.phrases import Collocations
from ccglab_bridge.learners.sentences.splitting import MeaningPiece, MeaningSplit

Context = TypeVar("Context", bound=Hashable)
Outcome = TypeVar("Outcome", bound=Hashable)
Arguments: TypeAlias = tuple[Category, ...]

_POOL_COUNT = 2.0
"""How many observations the constants of one kind count for, beside a constant's own."""
_CONSTANT_COUNT = 3.0
"""The same for a constant's templates, beside those of one of its tokens."""
_IN_PHRASE = 0.1
"""How much a word's being empty inside a phrase says of it elsewhere."""


class EntryTemplate(NamedTuple):
    lf: Term
    """With `SLOT` for the lexeme's constant."""
    top: Head | None
    """None if the lexeme's constant is outermost."""
    places: tuple[ArgumentPlace, ...]
    """Of its arguments, in the order that it takes them."""
    directions: tuple[Direction, ...]
    composing: int

    def places_of(self, head: Head) -> list[ArgumentPlace]:
        return [
            each._replace(constant=head.constant) if each.constant == SLOT else each for each in self.places
        ]


class Use(NamedTuple):
    """A template with the categories of its arguments."""

    template: EntryTemplate
    arguments: Arguments
    likelihood: float
    novelty: float | None
    """If it takes any kind of argument: the chance that one is of a kind not seen there."""


def _template(each: MeaningPiece) -> EntryTemplate:
    holes = [hole.tree for hole in each.holes]
    places = [
        hole.place._replace(constant=SLOT) if hole.parent is each.core else hole.place
        for hole in holes
        if hole.place
    ]
    top = None if each.top is each.core else each.top.outline
    directions = tuple([hole.direction for hole in each.holes])
    return EntryTemplate(piece(each.top, holes, each.core), top, tuple(places), directions, each.composing)


class _Smoothed(Generic[Context, Outcome]):
    """P(outcome | context), backed off to the contexts of one pool."""

    def __init__(self) -> None:
        self._own: dict[Context, dict[Outcome, float]] = {}
        self._pooled: dict[Hashable, dict[Outcome, float]] = {}

    def add(self, context: Context, pool: Hashable, outcome: Outcome, count: float) -> None:
        own, pooled = self._own.setdefault(context, {}), self._pooled.setdefault(pool, {})
        before = own.get(outcome, 0)
        own[outcome] = before + count
        # Square roots, so that a frequent context does not stand for its whole pool.
        pooled[outcome] = pooled.get(outcome, 0) + math.sqrt(before + count) - math.sqrt(before)

    def given(self, context: Context, pool: Hashable) -> dict[Outcome, float]:
        own, pooled = self._own.get(context, {}), self._pooled.get(pool, {})
        votes, total = sum(pooled.values()), sum(own.values()) + _POOL_COUNT
        return {
            each: (own.get(each, 0) + _POOL_COUNT * vote / votes) / total for each, vote in pooled.items()
        }

    def novelty(self, context: Context) -> float:
        """Witten and Bell's (1991) chance of an outcome that `context` has not had."""
        own = self._own.get(context, {})
        return (len(own) + 1) / (sum(own.values()) + len(own) + 1)


class SplitModel:
    """Expected counts over `splits`. Tokens with one root are counted together, and a phrase is a root."""

    def __init__(self, splits: Sequence[MeaningSplit], kinds: Kinds) -> None:
        self.kinds = kinds
        self.texts: dict[str, dict[str, None]] = defaultdict(dict)
        """The tokens of each root."""
        self.seen: dict[str, float] = defaultdict(float)
        self.empty: dict[str, float] = defaultdict(float)
        self.lexemes: dict[Head, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self.said: dict[Head, float] = defaultdict(float)
        self.said_of_kind: dict[Category, float] = defaultdict(float)
        self.attested: dict[tuple[str, Head], dict[tuple[EntryTemplate, Arguments], None]] = defaultdict(dict)
        """The pieces of each sentence's best split."""
        self.attested_empty: set[tuple[str, Direction]] = set()
        """Empty tokens, with the direction of the rest: forward, unless nothing more is said."""
        self._templates = _Smoothed[Head, EntryTemplate]()
        self._own_templates: dict[tuple[str, Head, EntryTemplate], float] = defaultdict(float)
        self._arguments = _Smoothed[ArgumentPlace, Category]()
        self._pools: dict[ArgumentPlace, Hashable] = {}
        phrases = Collocations(splits)
        for split in splits:
            self._count_arguments(split)
            self._count_tokens(
                split, {position: each.text for position, each in phrases.within(split).items()}
            )

    def _pool(self, head: Head) -> Hashable:
        """Whose templates it may borrow. Relations are so few that all of one atom pool theirs."""
        kind = self.kinds.by_head[head]
        return kind if head.arity < 2 else general(kind), head.arity

    def _count_arguments(self, split: MeaningSplit) -> None:
        sentence = split.sentence
        cores = [*(each.core for each in split.pieces), *sentence.named]
        for tree in dict.fromkeys(tree for core in cores for tree in (core, *core.above())):
            if tree.parent and (place := tree.place):
                pool = self.kinds.of(tree.parent, sentence), place.argument, place.variables
                pooled = self._pools.setdefault(place, pool)
                self._arguments.add(place, pooled, self.kinds.of(tree, sentence), split.share)

    def _count_tokens(self, split: MeaningSplit, phrases: dict[int, str]) -> None:
        sentence, share, pieces = split.sentence, split.share, {each.position: each for each in split.pieces}
        last = max([*pieces, *(each.position for each in sentence.named.values())])
        for position in sentence.positions():
            token, each, phrase = sentence.tokens[position], pieces.get(position), phrases.get(position)
            self.texts[token.root][token.text] = None
            self.seen[token.root] += share
            if each is None:
                self.empty[token.root] += share * (_IN_PHRASE if phrase else 1)
                self.attested_empty.add((token.text, FORWARD if position < last else BACKWARD))
                continue
            head, template = each.core.outline, _template(each)
            self.said[head] += share
            self.said_of_kind[self.kinds.by_head[head]] += share
            self._templates.add(head, self._pool(head), template, share)
            if phrase:
                self.texts[phrase][phrase] = None
                self.seen[phrase] += share
            for root in (token.root, phrase) if phrase else (token.root,):
                self.lexemes[head][root] += share
                self._own_templates[root, head, template] += share
            if split.is_best:
                arguments = tuple([self.kinds.of(hole.tree, sentence) for hole in each.holes])
                self.attested[token.text, head][template, arguments] = None

    def _likelihoods(self, head: Head, root: str) -> dict[EntryTemplate, float]:
        count = self.lexemes[head][root] + _CONSTANT_COUNT
        return {
            template: (self._own_templates.get((root, head, template), 0) + _CONSTANT_COUNT * shared) / count
            for template, shared in self._templates.given(head, self._pool(head)).items()
        }

    def _kinds_in(self, place: ArgumentPlace) -> dict[Category, float]:
        return self._arguments.given(place, self._pools.get(place))

    def uses(self, head: Head, root: str, least: float) -> Iterator[Use]:
        """The uses of a lexeme whose P(use | lexeme) is at `least`."""
        for template, likelihood in self._likelihoods(head, root).items():
            exact = list(map(self._kinds_in, template.places_of(head))) if likelihood >= least else [{}]
            for arguments, share in _combinations(exact, likelihood, least).items():
                yield Use(template, arguments, share, None)
            for arguments in _combinations(list(map(_without_kinds, exact)), likelihood, least):
                if (use := self.loose_use(head, root, template, arguments)).novelty:
                    yield use

    def loose_use(self, head: Head, root: str, template: EntryTemplate, arguments: Arguments) -> Use:
        """The use that takes any kind of each of `arguments`."""
        likelihood, novelties = self._likelihoods(head, root)[template], []
        for place, argument in zip(template.places_of(head), arguments, strict=True):
            likelihood *= _without_kinds(self._kinds_in(place))[argument]
            if argument not in self._kinds_in(place):
                novelties.append(self._arguments.novelty(place))
        return Use(template, arguments, likelihood, math.prod(novelties) if novelties else None)


def _without_kinds(shares: dict[Category, float]) -> dict[Category, float]:
    sums: dict[Category, float] = defaultdict(float)
    for category, share in shares.items():
        sums[general(category)] += share
    return sums


def _combinations(
    choices: Sequence[dict[Category, float]], start: float, least: float
) -> dict[Arguments, float]:
    """One category from each of `choices`, where `start` times their shares is at `least`."""
    found: dict[Arguments, float] = {(): start}
    for shares in choices:
        found = {
            (*before, category): so_far * share
            for before, so_far in found.items()
            for category, share in shares.items()
            if so_far * share >= least
        }
    return found
