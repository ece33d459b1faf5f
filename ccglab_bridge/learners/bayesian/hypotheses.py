"""Section 3.3.1: the lexical items that a word could hold, and the parses that they allow."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, pairwise
from math import comb
from operator import itemgetter
from typing import NamedTuple

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Category, Direction, Functor, atom
from ccglab_bridge.ccg.grammar import Entry, Grammar, Scoring
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.rules import PRESETS
from ccglab_bridge.ccg.terms import Const, Term, affix
from ccglab_bridge.data.schemes import logical_form

# A parse scores the product of its weights, which `likelihood` gives when entries carry their logarithms.
SCORING = Scoring("likelihood", rules=PRESETS["application"])

_PERSON_AND_NUMBER = re.compile(r"(\w)\w*(\d[sp])")


class WordMeaning(NamedTuple):
    """A word's logical form: `dative(plural(adam))` is `N`, `adam`, `(plural, dative)`."""

    category: str
    root: str
    functions: tuple[str, ...] = ()

    @property
    def lf(self) -> Term:
        return logical_form(self.root, self.functions)

    @property
    def parts(self) -> int:
        return 1 + len(self.functions)

    @property
    def stages(self) -> list[str]:
        """The basic category of the root, then after each function: `N`, `N_plu`, `N_dat`."""
        return [self.category, *(f"{self.category}_{_abbreviation(name)}" for name in self.functions)]


class Observation(NamedTuple):
    """One input: `a-dam-la-ra : dative(plural(man))`."""

    units: tuple[str, ...]
    meaning: WordMeaning


class Hypothesis(NamedTuple):
    """`adam := N : adam`, or with a direction, `lar := N_plu\\N : λx.plural(x)`."""

    form: str
    constant: str
    result: str
    direction: Direction | None = None
    argument: str = ""

    @property
    def category(self) -> Category:
        if self.direction is None:
            return atom(self.result)
        return Functor(atom(self.result), self.direction, atom(self.argument))

    @property
    def lf(self) -> Term:
        return affix([Const(symbol(self.constant))]) if self.direction else Const(literal(self.constant))

    def entry(self, key: int, weight: float = 0.0, heading: str = "") -> Entry:
        tag = "aff" if self.direction else self.result.lower()
        return Entry(key, literal(self.form), symbol(tag), self.category, self.lf, weight, heading)

    def __str__(self) -> str:
        return f"{self.form} := {self.result}{self.direction or ''}{self.argument} : {self.constant}"


@cache
def _abbreviation(function: str) -> str:
    """The thesis's subscripts: `plu` for plural, `p1s` for possessive1s. Short tags stay whole."""
    if match := _PERSON_AND_NUMBER.fullmatch(function):
        return match[1] + match[2]
    return function[:3] if function.isalpha() and function.islower() else function


def clusterings(units: int, parts: int) -> Iterator[list[tuple[int, int]]]:
    """Every way to join so many neighbouring units into `parts` pieces, as (start, end): example (11)."""
    for cuts in combinations(range(1, units), parts - 1):
        yield list(pairwise([0, *cuts, units]))


def hypotheses(pieces: Sequence[str], meaning: WordMeaning) -> list[list[Hypothesis]]:
    """For each piece, all that directionality and type transparency allow: example (10)."""
    stages = meaning.stages
    columns = []
    for place, form in enumerate(pieces):
        directions = [BACKWARD] * (place > 0) + [FORWARD] * (place < len(pieces) - 1)
        functors = [
            Hypothesis(form, function, stages[own], direction, argument)
            for own, function in enumerate(meaning.functions, 1)
            for direction in directions
            for other, argument in enumerate(stages)
            if other != own
        ]
        columns.append([Hypothesis(form, meaning.root, meaning.category), *functors])
    return columns


class Place(NamedTuple):
    """A hypothesis about no word in particular: these units carry that part of the meaning, root first."""

    start: int
    end: int
    part: int
    direction: Direction | None


@dataclass(frozen=True)
class Shape:
    """The parses of every word with so many units and parts that yield the word's logical form."""

    places: tuple[Place, ...]
    parses: tuple[tuple[int, ...], ...]
    """Each as indices into `places`."""
    likelihoods: tuple[float, ...]
    """For each place, the share of the parses that use it: P(E | h)."""

    @cached_property
    def pickers(self) -> list[Callable[[Sequence[float]], tuple[float, ...]]]:
        """For each parse of several parts, a function from the weights of all places to those of its own."""
        return [itemgetter(*parse) for parse in self.parses]

    def filled(self, units: Sequence[str], meaning: WordMeaning) -> list[Hypothesis]:
        """The hypothesis at each place, for one word."""
        constants, stages = (meaning.root, *meaning.functions), meaning.stages
        arguments = ["", *stages]
        return [
            Hypothesis("".join(units[start:end]), constants[part], stages[part], direction, arguments[part])
            for start, end, part, direction in self.places
        ]


def count_parses(units: int, parts: int) -> int:
    """Clusterings, times a side for each function."""
    return comb(units - 1, parts - 1) << (parts - 1)


@cache
def shape(units: int, parts: int) -> Shape:
    parses = [
        [Place(*span, *role) for span, role in zip(spans, roles, strict=True)]
        for spans in clusterings(units, parts)
        for roles in _roles(parts)
    ]
    uses = Counter(place for parse in parses for place in parse)
    index = {place: number for number, place in enumerate(uses)}
    return Shape(
        tuple(uses),
        tuple(tuple(index[place] for place in parse) for parse in parses),
        tuple(count / len(parses) for count in uses.values()),
    )


@cache
def _roles(parts: int) -> list[list[tuple[int, Direction | None]]]:
    """Each parse that the chart finds for a word of `parts` pieces, as what each piece is in it."""
    names = [f"part{number}" for number in range(parts)]
    meaning = WordMeaning("X", names[0], tuple(names[1:]))
    by_key: list[Hypothesis] = []
    columns = []
    for column in hypotheses(names, meaning):
        columns.append([each.entry(key) for key, each in enumerate(column, len(by_key))])
        by_key += column
    derivations = Parser(Grammar((), SCORING)).derivations(columns, meaning.lf)
    parses = sorted([leaf.key for leaf in derivation.leaves()] for derivation in derivations)
    return [[(names.index(by_key[key].constant), by_key[key].direction) for key in keys] for keys in parses]
