from collections import Counter
from itertools import combinations_with_replacement, pairwise

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.optimize import minimize

from ccglab_bridge.data.rows import Row
from ccglab_bridge.learners.lattice import chains
from ccglab_bridge.learners.lattice.align import align
from ccglab_bridge.learners.lattice.choices import Menu, Question, cues
from ccglab_bridge.learners.lattice.descent import minimise
from ccglab_bridge.learners.lattice.edges import Edge, EdgeTable
from ccglab_bridge.learners.lattice.edits import actions_of, change_of, spell
from ccglab_bridge.learners.lattice.lessons import Lessons
from ccglab_bridge.learners.lattice.naming import distinct_names
from ccglab_bridge.learners.lattice.tagsets import word_classes
from tests.learners.lattice.languages import LANGUAGES

words = st.text("abcd", min_size=1, max_size=9)


@given(words, words)
def test_actions_and_changes_lead_from_lemma_to_stem_and_back(lemma, stem):
    assert spell(lemma, actions_of(lemma, stem)) == stem
    change = change_of(lemma, stem)
    assert change.apply(lemma) == stem
    assert change.inverse().apply(stem) == lemma


def test_a_change_carries_over_to_other_lemmas():
    assert change_of("kitap", "kitab").apply("dolap") == "dolab"
    assert change_of("väriliitu", "väriliidu").apply("katu") == "kadu"
    assert change_of("kitap", "kitab").apply("ev") is None


@pytest.mark.parametrize(("language", "harmony"), [("agglutinating", ["ae", "iı"]), ("prefixing", [])])
def test_vowels_and_harmony_are_found(language, harmony):
    rows = LANGUAGES[language]()[::3]
    sounds = align(Counter(rows)).sounds
    assert set(sounds.vowels) == set("aeıiou") & {letter for row in rows for letter in row.form}
    assert sorted("".join(sorted(each)) for each in sounds.harmony) == harmony


def test_first_tags_are_parts_of_speech_unless_they_share_their_lemmas():
    def classes(*bundles):
        return set(
            word_classes([Row(lemma, tags, lemma) for lemmas, tags in bundles for lemma in lemmas]).values()
        )

    assert classes(("abc", "N;SG"), ("abc", "N;PL"), ("ade", "V;PST"), ("de", "V.PTCP")) == {"N", "V"}
    assert len(classes(("abc", "SG;NOM"), ("abc", "PL;NOM"))) == 1


def test_the_lattice_sums_what_enumeration_sums():
    edge = Edge(("A", "B"), "xyz", (("", 0.0), ("x", 1.0)))
    table = EdgeTable(Counter([edge]))
    (batch,) = table.batches([edge], np.ones(len(table.slots), bool))
    arcs = np.triu(np.random.default_rng(1).random(batch.cells.shape))
    stems, expected = table.edit_prior[batch.edits], np.zeros_like(arcs)
    for cuts in combinations_with_replacement(range(4), 4):
        steps = [(0, slot, *span) for slot, span in enumerate(pairwise((*cuts, 3)))]
        for step in steps:
            expected[step] += stems[0, cuts[0]] * np.prod([arcs[each] for each in steps])
    posterior, _ = chains._in_order(batch, arcs, stems)
    assert posterior == pytest.approx(expected / expected[0, 0].sum())


def test_descent_finds_the_minimum_that_scipy_finds():
    matrix = np.random.default_rng(2).normal(size=(30, 6)).astype(np.float32)

    def loss(point):
        scores = matrix @ point + 1
        return float(np.logaddexp(0, scores).sum()), matrix.T @ (1 / (1 + np.exp(-scores)))

    found = minimise(loss, np.zeros(6, np.float32), 100)
    assert found == pytest.approx(minimize(loss, np.zeros(6), jac=True).x, abs=0.03)


def test_a_chooser_learns_frequencies_and_shares_traits_between_menus():
    locative, ablative = (
        Menu(pair, [(each, each[0]) for each in pair]) for pair in (["da", "ta"], ["dan", "tan"])
    )
    lessons = Lessons()
    for answer in ["ta"] * 75 + ["da"] * 25:
        lessons.add(Question(locative, (cues("locative"), cues("after p"))), answer, 1)
    chooser = lessons.fit()
    same = chooser.log_probabilities(Question(locative, (cues("locative"), cues("after p"))))
    assert np.exp(same) == pytest.approx([0.25, 0.75], abs=0.01)
    dan, tan = chooser.log_probabilities(Question(ablative, (cues("ablative"), cues("after p"))))
    assert tan > dan


def test_names_stay_distinct_once_lisp_has_read_them():
    names = distinct_names(["PL", "pl", "case=DAT", "case_DAT", "007", "nil", "+"])
    assert list(names.values()) == ["PL", "pl_2", "case_DAT", "case_DAT_2", "x007", "xnil", "x"]
