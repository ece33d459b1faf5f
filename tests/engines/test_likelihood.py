import math
import random
from dataclasses import replace

import numpy as np
import pytest

from ccglab_bridge.ccg.grammar import Pair, Scoring
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.python.engine import PythonEngine, pair_derivatives
from ccglab_bridge.engines.python.likelihood import Likelihood
from ccglab_bridge.engines.supervision import Supervision, unreachable
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.source import grammar_from_source, pairs_from_source
from tests.random_grammars import list_derivations, random_case


def random_job(seed):
    grammar, inputs = random_case(seed, "likelihood")
    listed = [(tuple(words), found) for words in inputs if (found := list_derivations(grammar, words))]
    return grammar, [Pair(words, random.Random(seed).choice(found).lf) for words, found in listed]


@pytest.mark.parametrize("seed", range(15))
def test_value_by_enumeration_and_gradient_by_finite_differences(seed):
    grammar, pairs = random_job(seed)
    supervision = Supervision(grammar, pairs, grammar.scoring)
    likelihood = Likelihood(supervision.chart, supervision.examples, grammar.items)
    weights = np.array([item.weight for item in grammar.items])
    value, gradient = likelihood(weights)
    expected = 0
    for pair in pairs:
        masses = [
            (each.lf, math.exp(each.score("likelihood"))) for each in list_derivations(grammar, pair.words)
        ]
        expected += math.log(
            sum(mass for lf, mass in masses if lf == pair.lf) / sum(mass for _, mass in masses)
        )
    assert value == pytest.approx(expected)
    steps = np.eye(len(weights)) * 1e-5
    slopes = [(likelihood(weights + step)[0] - likelihood(weights - step)[0]) / 2e-5 for step in steps]
    assert gradient == pytest.approx(slopes, abs=1e-6)
    by_pair = pair_derivatives(grammar, pairs, Settings(grammar.scoring))
    assert [sum(each.get(item.key, 0) for each in by_pair) for item in grammar.items] == pytest.approx(
        gradient
    )


GRAMMAR = grammar_from_source(
    r"""ev n := N : !ev; el n := N : !el; su n := N : !su; % weight=500.5
    i s := N\N : \x.!acc x; i s := N\N : \x.!poss x; ler s := N\N : \x.!plu x;"""
)


def test_probabilities_become_the_relative_frequencies_and_unused_entries_keep_their_weights():
    pairs = pairs_from_source("ev i : !acc !ev;" * 3 + "el i : !poss !el;")
    trained = PythonEngine().train(GRAMMAR, pairs, Settings(l2=0))
    (parse,) = PythonEngine().rank(trained, [pairs[0].words])
    assert [meaning.probability for meaning in parse.meanings] == pytest.approx([0.75, 0.25], abs=1e-4)
    assert trained.items[2].weight == 500.5


def test_large_weights_do_not_overflow():
    pairs = pairs_from_source("su i : !poss !su;")
    trained = PythonEngine().train(GRAMMAR, pairs, Settings())
    assert PythonEngine().rank(trained, [pairs[0].words])[0].meanings[0].lf == pairs[0].lf


@pytest.mark.parametrize("estimator", ["likelihood", "ccglab"])
def test_trains_around_guessed_words(estimator):
    scoring = Scoring(estimator, guess_unknown=True)
    pairs = pairs_from_source("ev i mi : !unknown-mi (!poss !ev);")
    trained = PythonEngine().train(replace(GRAMMAR, scoring=scoring), pairs, Settings(scoring))
    assert trained.items[4].weight > 1 > trained.items[3].weight


@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        ("ev de : !acc !ev;", "unknown word"),
        ("ev i : !dat !ev;", "constant in no entry"),
        ('ev i : "Acc" !ev;', "letter case"),
        ("ev i : acc !ev;", "missing or extra !"),
        ("i ev : !acc !ev;", "no parse"),
        ("ev i : !plu !ev;", "constant in other words' entries"),
        ("ev ler i : !plu (!acc !ev);", "wrong structure"),
        ("ev" + " i" * 60 + " : !ev;", "past a limit"),
    ],
)
def test_names_an_unreachable_pair_with_its_cause(pair, cause, caplog):
    pairs = pairs_from_source(f"ev i : !acc !ev;\n{pair}")
    assert [(each.index, each.cause) for each in unreachable(GRAMMAR, pairs, Scoring())] == [(1, cause)]
    PythonEngine().train(GRAMMAR, pairs, Settings())
    assert "1 of 2 pairs" in caplog.text and "line 2 (" in caplog.text
    with pytest.raises(InputError, match="any pair"):
        PythonEngine().train(GRAMMAR, pairs[1:], Settings())


def test_the_ccglab_estimator_leaves_no_pair_out():
    pairs = pairs_from_source("ev i : !acc !ev;\nev" + " i" * 60 + " : !ev;")
    with pytest.raises(InputError, match=r"line 2 .* limit of 60 tokens"):
        PythonEngine().train(GRAMMAR, pairs, Settings(Scoring("ccglab")))
