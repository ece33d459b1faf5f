"""The learner's steps, each against something independent."""

from itertools import combinations, permutations

import numpy as np
import pytest

from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.terms import Apply, wrap
from ccglab_bridge.formats.notation import read_lf
from ccglab_bridge.formats.source import pairs_from_source
from ccglab_bridge.learners.sentences.alignment import _link_probabilities
from ccglab_bridge.learners.sentences.learn import learn_grammar
from ccglab_bridge.learners.sentences.meanings import piece, tree_of
from ccglab_bridge.learners.sentences.morphs import cut_words


@pytest.mark.parametrize(
    "text", [r"\x.!and (!state x) (!exists (\y.!and (!city y) (!loc y x)))", r"\p\x.!f (p x !a) (\y.p y x)"]
)
def test_the_pieces_of_any_split_give_the_meaning_back(text):
    tree = tree_of(read_lf(text))
    for first, second in permutations(list(tree.walk())[1:], 2):
        if first in second.above():
            whole = wrap(piece(second, ()), [piece(first, [second]), piece(tree, [first])])
        elif second not in first.above():
            whole = Apply(Apply(piece(tree, [first, second]), piece(first, ())), piece(second, ()))
        else:
            continue
        assert Chart([], Scoring()).normal_form(whole) == read_lf(text)


def test_belief_propagation_is_near_the_sum_over_all_matchings():
    odds = np.array([[9.0, 0.5, 0.1], [4.0, 2.0, 0.3], [0.2, 0.1, 6.0]])
    exact, total = np.zeros((3, 3)), 0.0
    for size in range(4):
        for rows in combinations(range(3), size):
            for columns in permutations(range(3), size):
                links = np.array(rows, int), np.array(columns, int)
                total += odds[links].prod()
                exact[links] += odds[links].prod()
    found = _link_probabilities(odds.ravel(), *np.indices((3, 3)).reshape(2, -1))
    assert found == pytest.approx(exact.ravel() / total, abs=0.04)


def test_words_share_a_stem_only_if_they_share_a_meaning():
    meanings = dict.fromkeys(["nehir", "nehri", "nehirler", "nehirlerin"], "!river")
    meanings |= {"uzun": "!longest", "uzunlugu": "!len", "nedir": "!what"}
    cuts = cut_words([([word], [read_lf(lf)]) for word, lf in meanings.items()] * 4)
    shown = {word: "-".join([cut.stem, *cut.suffixes]) for word, cut in cuts.items()}
    assert list(shown.values()) == [
        "nehir",
        "nehr-i",
        "nehir-ler",
        "nehir-ler-in",
        "uzun",
        "uzunlugu",
        "nedir",
    ]
    assert cuts["nehri"].root == cuts["nehir"].root


def test_a_word_that_is_empty_only_before_another_makes_a_phrase():
    kinds = {
        "population": "population",
        "population density": "density",
        "density": "density",
        "area": "area",
    }
    names = ["ohio", "utah", "iowa", "idaho", "maine", "texas", "nevada", "alaska", "hawaii", "oregon"]
    text = "\n".join(f"{words} {name} : !{lf} !{name};" for words, lf in kinds.items() for name in names)
    phrases = [each for each in learn_grammar(pairs_from_source(text)).added if each.tag.text == "phrase"]
    assert {(each.form.text, each.lf) for each in phrases} == {
        ("population density", read_lf(r"\x.!density x"))
    }
