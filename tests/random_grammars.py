"""Seeded random grammars, and a slow parser that lists every derivation, as an oracle."""

import random
from typing import NamedTuple

from ccglab_bridge.ccg.categories import Functor
from ccglab_bridge.ccg.combining import Constituent, RuleSet
from ccglab_bridge.ccg.grammar import Grammar, Scoring
from ccglab_bridge.ccg.matching import bind, match
from ccglab_bridge.ccg.names import symbol
from ccglab_bridge.ccg.rules import RULES, combinator
from ccglab_bridge.ccg.terms import Apply, Bound, Lambda
from ccglab_bridge.formats.source import grammar_from_source

MEANINGS = {
    "A": ["!a", "!b", "!f !a"],
    "A[n=1]": ["!a"],
    "B": ["!b"],
    "A/A": [r"\x.!f x", r"\x.!g x", r"\x.!f (!g x)", "&i"],
    "A\\A": [r"\x.!f x", r"\x.!g x", r"\x.!g x x", r"\x.!b"],
    "B\\*A[n=?v]": [r"\x.!f x", r"\x.!g x"],
    "(A\\A)/A": [r"\x\y.!f x y", r"\x\y.!f y x", r"\x\y.!g (!f x) y"],
    "A/(A\\A)": [r"\p.p !a", r"\p.!f (\x.p x)"],
}
UNARY = [r"(down) B : x --> A : \x.!g x;", r"(up) A : x --> A/(A\A) : \x\p.p x;"]


def random_case(seed, estimator, unary=True):
    """A grammar with random weights, and inputs for it."""
    rng = random.Random(seed)
    lines = [
        f"w{word} x := {category} : {rng.choice(MEANINGS[category])};"
        for word in range(3)
        for category in rng.choices(list(MEANINGS), [5, 1, 1, 4, 5, 1, 2, 1], k=rng.randint(2, 4))
    ]
    lines += rng.sample(UNARY, rng.choice([0, 0, 1, 2]) * unary)
    items = grammar_from_source("\n".join(lines)).items
    scoring = Scoring(estimator, rng.choice(["3.4", "7.3"]), normal_form=rng.random() < 0.5)
    grammar = Grammar(items).reweighted({item.key: round(rng.uniform(-1, 2), 2) for item in items}, scoring)
    return grammar, [[symbol(f"w{rng.randrange(3)}") for _ in range(length)] for length in (1, 2, 3, 3, 4)]


def _map_variables(term, change, depth=0):
    if isinstance(term, Apply):
        return Apply(
            _map_variables(term.function, change, depth), _map_variables(term.argument, change, depth)
        )
    if isinstance(term, Lambda):
        return Lambda(_map_variables(term.body, change, depth + 1))
    return change(term.index, depth) if isinstance(term, Bound) and term.index >= depth else term


def normal_form(term):
    if isinstance(term, Lambda):
        return Lambda(normal_form(term.body))
    if not isinstance(term, Apply):
        return term
    function = normal_form(term.function)
    if not isinstance(function, Lambda):
        return Apply(function, normal_form(term.argument))

    def substitute(index, depth):
        return (
            Bound(index - 1)
            if index > depth
            else _map_variables(term.argument, lambda i, _: Bound(i + depth))
        )

    return normal_form(_map_variables(function.body, substitute))


class Listed(NamedTuple):
    constituent: Constituent
    lf: object
    uses: tuple
    """(item, depth) for each leaf and unary rule."""

    def score(self, estimator):
        return sum(item.weight * (depth + 1 if estimator == "ccglab" else 1) for item, depth in self.uses)


def list_derivations(grammar, words):
    rules, cells = RuleSet(grammar.scoring), {}
    for width in range(1, len(words) + 1):
        for start in range(len(words) - width + 1):
            entries = [entry for entry in grammar.entries if width == 1 and entry.form == words[start]]
            cell = [Listed(Constituent(entry.category, True), entry.lf, ((entry, 0),)) for entry in entries]
            for middle in range(start + 1, start + width):
                for left in cells[start, middle]:
                    for right in cells[middle, start + width]:
                        cell += _combined(rules, grammar.scoring, left, right)
            for rule in grammar.unary_rules:
                cell += [
                    Listed(
                        Constituent(bind(rule.category, found[1]), width == 1),
                        normal_form(Apply(rule.lf, child.lf)),
                        (*child.uses, (rule, 0)),
                    )
                    for child in cell
                    if (found := match(child.constituent.category, rule.source))
                ]
            cells[start, start + width] = cell
    return cells[0, len(words)]


def _combined(rules, scoring, left, right):
    for index, constituent in rules.combine(left.constituent, right.constituent, ((), ()), rules.active):
        functor, other = (left, right) if RULES[index].direction == "/" else (right, left)
        assert isinstance(functor.constituent.category, Functor)
        function = Apply(combinator(RULES[index], scoring), functor.lf) if RULES[index].family else functor.lf
        uses = tuple((item, depth + 1) for item, depth in left.uses + right.uses)
        yield Listed(constituent, normal_form(Apply(function, other.lf)), uses)
