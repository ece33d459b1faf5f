"""Algorithm 3.1: a lexicon that changes with each word heard."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import exp, log, prod
from typing import TypeAlias

from ccglab_bridge.ccg.categories import Atom, Functor
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item
from ccglab_bridge.ccg.terms import constants
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.bayesian.hypotheses import SCORING, Hypothesis, Observation, Shape, shape

INITIAL_WEIGHT = 0.1
RATE = 0.02
_TIE = 1 - 1e-12

Lexicon: TypeAlias = dict[Hypothesis, float]
"""Each item with the belief, between 0 and 1, that it is part of the language."""


@lru_cache(maxsize=1 << 14)
def _candidates(word: Observation) -> tuple[Shape, list[Hypothesis]]:
    forest = shape(len(word.units), word.meaning.parts)
    return forest, forest.filled(*word)


def update(lexicon: Lexicon, word: Observation) -> list[Hypothesis]:
    """Strengthen the items of the word's best parse, and return them. A tie teaches nothing."""
    forest, candidates = _candidates(word)
    weights = [lexicon.get(candidate, INITIAL_WEIGHT) for candidate in candidates]
    winner = forest.parses[0]
    if len(forest.parses) > 1:
        scores = [prod(pick(weights)) for pick in forest.pickers]
        second, best = sorted(scores)[-2:]
        if second >= best * _TIE:
            return []
        winner = forest.parses[scores.index(best)]
    for place in winner:
        # The thesis's prior times likelihood could only lower a weight, so the likelihood scales a step to 1.
        lexicon[candidates[place]] = weights[place] + RATE * forest.likelihoods[place] * (1 - weights[place])
    return [candidates[place] for place in winner]


def in_order(lexicon: Mapping[Hypothesis, float]) -> Sequence[Hypothesis]:
    """Affixes by meaning and category, then roots. An item's place, from 1, is its key in the grammar."""
    return sorted(
        lexicon,
        key=lambda item: (
            not item.direction,
            item.constant,
            item.result,
            item.argument,
            item.form,
            item.direction or "",
        ),
    )


def as_grammar(lexicon: Mapping[Hypothesis, float]) -> Grammar:
    entries, previous = [], ""
    for key, item in enumerate(in_order(lexicon), 1):
        group = item.constant if item.direction else "roots"
        entries.append(item.entry(key, log(lexicon[item]), group if group != previous else ""))
        previous = group
    comment = (
        "A lexicon after Çöltekin (2006). Each weight is the natural logarithm of the belief in its entry."
    )
    return Grammar(tuple(entries), SCORING, comment)


def from_grammar(grammar: Grammar) -> Lexicon:
    """A lexicon to start from. Weights are beliefs, or their logarithms if none is above 0."""
    logarithms = all(item.weight <= 0 for item in grammar.items)
    lexicon = {}
    for item in grammar.items:
        weight = exp(item.weight) if logarithms else item.weight
        if not 0 < weight <= 1:
            raise InputError(
                f"entry {item.key} of the initial lexicon weighs {item.weight}; a belief is in (0, 1]"
            )
        lexicon[_hypothesis(item)] = weight
    return lexicon


def _hypothesis(item: Item) -> Hypothesis:
    names = [constant.name.text for constant in constants(item.lf)]
    found = None
    if isinstance(item, Entry) and len(names) == 1:
        match item.category:
            case Atom(name):
                found = Hypothesis(item.form.text, names[0], name.text)
            case Functor(Atom(result), direction, Atom(argument)):
                found = Hypothesis(item.form.text.strip("-"), names[0], result.text, direction, argument.text)
    if found is None or (found.category, found.lf) != (item.category, item.lf):
        raise InputError(
            f"entry {item.key} of the initial lexicon is neither a root (ev n := N : !ev;) "
            "nor an affix (ler aff := N_plu\\N : \\x.!plural x;)"
        )
    return found
