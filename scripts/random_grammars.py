"""Seeded random grammars over the whole notation, with inputs that make every rule fire."""

import random
from dataclasses import dataclass, replace

from ccglab_bridge.ccg.categories import (
    BACKWARD,
    FORWARD,
    Atom,
    Category,
    Direction,
    Functor,
    Singleton,
    atom,
)
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item, Pair, Scoring, UnaryRule, Version
from ccglab_bridge.ccg.names import Name, symbol
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.rules import PRESETS, RULE_NAMES, RULES, Rule
from ccglab_bridge.ccg.terms import Apply, Bound, Const, Lambda, Term
from ccglab_bridge.engines.protocol import Settings

_DIRECTIONS = (FORWARD, BACKWARD)


@dataclass(frozen=True, slots=True)
class Trial:
    """A training job, whose pairs' words also serve as inputs to parse."""

    grammar: Grammar
    pairs: list[Pair]
    settings: Settings

    @property
    def inputs(self) -> list[tuple[Name, ...]]:
        return [pair.words for pair in self.pairs]


class _Writer:
    """Grows inputs from a category downwards, by running the rules backwards."""

    def __init__(self, chance: random.Random, version: Version) -> None:
        self.chance = chance
        self.items: list[Item] = []
        self._singletons = version == "7.3"
        self._marked = chance.choice([0, 0.1, 0.4])
        self._weights = chance.choice([[1.0], [0.25, 0.5, 1.0], [-0.7, -0.31, 0.113, 0.37, 0.9, 1.21]])

    def sometimes(self, probability: float) -> bool:
        return self.chance.random() < probability

    def atom(self) -> Atom:
        return self.varied(atom(self.chance.choice("SN")))

    def varied(self, plain: Atom) -> Atom:
        values = {
            name: self.chance.choice(["p", "q", "?a", "?b"]) for name in "fg" if self.sometimes(self._marked)
        }
        return atom(plain.name.text, **values)

    def functor(self, result: Category, argument: Category, direction: Direction | None = None) -> Functor:
        direction = direction or self.chance.choice(_DIRECTIONS)
        if self.sometimes(self._marked / 5):
            return Functor(result, direction, argument, "*", lexical=True)
        if self.sometimes(self._marked):
            return Functor(result, direction, argument, self.chance.choice(["^", "+", "*"]))
        return Functor(result, direction, argument)

    def category(self, slashes: int) -> Category:
        if not slashes:
            return self.atom()
        return self.functor(self.category(slashes - 1), self.category(self.sometimes(0.15)))

    def _with_other_features(self, category: Category) -> Category:
        if isinstance(category, Functor):
            result, argument = map(self._with_other_features, (category.result, category.argument))
            return replace(category, result=result, argument=argument)
        return self.varied(category) if isinstance(category, Atom) and self.sometimes(0.4) else category

    def lf(self, category: Category) -> Term:
        """A simply typed term, so that every combination has a normal form."""
        arguments: list[Category] = []
        while isinstance(category, Functor):
            arguments.insert(0, category.argument)
            category = category.result
        uses = list(range(len(arguments)))
        self.chance.shuffle(uses)
        uses = uses[self.sometimes(0.06) :] + uses[: self.sometimes(0.06)]
        body: Term = Const(symbol(self.chance.choice("abcde")))
        for index in uses:
            applied = isinstance(arguments[index], Functor) and self.sometimes(0.5)
            body = Apply(body, Apply(Bound(index), Const(symbol("k"))) if applied else Bound(index))
        for _ in arguments:
            body = Lambda(body)
        return body

    def _add(self, word: Name, category: Category) -> None:
        key, weight = len(self.items) + 1, self.chance.choice(self._weights)
        self.items.append(Entry(key, word, symbol("x"), category, self.lf(category), weight))

    def word(self, category: Category) -> Name:
        known = [item.form for item in self.items if isinstance(item, Entry)]
        word = self.chance.choice(known) if known and self.sometimes(0.15) else symbol(f"w{len(self.items)}")
        for _ in range(self.chance.choice([1, 1, 2, 3])):
            self._add(word, self._with_other_features(category))
        if isinstance(category, Functor) and self.sometimes(0.3):
            self._add(word, replace(category, direction=self.chance.choice(_DIRECTIONS)))
        return word

    def unary_rule(self, source: Category, category: Category) -> None:
        key = len(self.items) + 1
        lf = self.lf(Functor(category, FORWARD, self.atom()))
        self.items.append(
            UnaryRule(key, symbol(f"r{key}"), source, category, lf, self.chance.choice(self._weights))
        )

    def _split(self, whole: Category, family: str, way: Direction, other_way: Direction) -> list[Category]:
        """A functor, and what it takes to give about `whole`."""
        link, functor = self.category(self.sometimes(0.1)), self.functor
        if not family:
            return [functor(whole, link, way), link]
        z, w, q = self.atom(), self.atom(), self.atom()
        x = whole.result if isinstance(whole, Functor) else whole
        z = whole.argument if isinstance(whole, Functor) and isinstance(whole.argument, Atom) else z
        other = functor(link, w if family in ("L", "S2") else z, other_way)
        for extra in {"B2": [w], "B3": [w, q], "S2": [z], "D2": [q]}.get(family, []):
            other = functor(other, extra)
        if family[0] == "B":
            return [functor(x, link, way), other]
        if family[0] == "D":
            return [functor(x, functor(link, w), way), other]
        return [functor(functor(x, link, way), z, other_way if family == "S" else None), other]

    def phrase(self, category: Category, length: int, rule: Rule | None = None) -> list[Name]:
        if self.sometimes(0.04):
            source = self.category(self.sometimes(0.3))
            self.unary_rule(source, category)
            category = source
        if length == 1:
            return [self.word(category)]
        rule = rule or self.chance.choice(RULES[:6] if self.sometimes(0.5) else RULES)
        first, second = self._split(category, rule.family, rule.direction, rule.secondary_direction)
        share = self.chance.randrange(1, length)
        taken = self.phrase(second, share)
        if self._singletons and self.sometimes(0.06):
            first = Functor(category, rule.direction, Singleton(tuple(taken)), "*")
        elif self.sometimes(0.08):
            meta = atom("@X")
            result = meta if self.sometimes(0.5) else self.functor(meta, meta)
            word = self.word(Functor(result, rule.direction, meta, "*"))
            return self._beside([word], taken, rule.direction)
        return self._beside(self.phrase(first, length - share), taken, rule.direction)

    @staticmethod
    def _beside(functor: list[Name], taken: list[Name], direction: Direction) -> list[Name]:
        return functor + taken if direction == FORWARD else taken + functor


def _scoring(chance: random.Random, version: Version) -> Scoring:
    some = frozenset(name for name in RULE_NAMES if chance.random() < 0.7)
    rules = chance.choice([None, PRESETS["experimental"], PRESETS["experimental"], some])
    if version == "3.4":
        # Its L rules lose a modality, which the Python engine keeps on purpose.
        return Scoring("ccglab", version, rules and frozenset(name for name in rules if "L" not in name))
    return Scoring("ccglab", version, rules, chance.random() < 0.5, chance.random() < 0.2)


def random_trial(seed: int, version: Version, phrases: int = 6, most_derivations: int = 300) -> Trial:
    chance = random.Random(f"{version} {seed}")
    scoring, writer = _scoring(chance, version), _Writer(chance, version)
    inputs = [
        tuple(
            writer.phrase(writer.category(chance.choice([0, 0, 1, 2])), chance.choice([1, 2, 2, 3, 3, 4, 5]))
        )
        for _ in range(phrases)
    ]
    # A few seeds in a row try every rule.
    inputs += [tuple(writer.phrase(writer.atom(), 2, RULES[(5 * seed + n) % len(RULES)])) for n in range(5)]
    inputs += [tuple(chance.sample(inputs[0], len(inputs[0]))), (*inputs[1][:2], symbol("unheard"))]
    grammar = Grammar(tuple(writer.items), scoring)
    parser = Parser(grammar)
    inputs = [words for words in inputs if parser.parse(words, 1).derivations <= most_derivations]
    pairs = []
    for words in inputs:
        # Sorted, so that the choice does not depend on how the parser ranks them.
        lfs = sorted({meaning.lf for meaning in parser.parse(words, None).meanings}, key=str)
        usable = lfs and not parser.unknown(words) and writer.sometimes(0.9)
        pairs.append(Pair(words, chance.choice(lfs) if usable else Const(symbol("unreached"))))
    settings = Settings(
        scoring,
        iterations=chance.choice([1, 3]),
        alpha0=chance.choice([0.1, 0.5]),
        c=chance.choice([0.1, 1.0]),
        beam=writer.sometimes(0.15),
        beam_exponent=chance.choice([0.9, 0.6]),
        extrapolate=version == "7.3" and writer.sometimes(0.15),
    )
    return Trial(grammar, pairs, settings)
