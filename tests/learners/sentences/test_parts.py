"""The learner's steps, each against something independent."""

import re
from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy.special import gammaln

from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.terms import IDENTITY, Apply, wrap
from ccglab_bridge.formats.notation import read_lf
from ccglab_bridge.formats.source import pairs_from_source
from ccglab_bridge.learners.sentences.counting import Tally
from ccglab_bridge.learners.sentences.learn import learn_grammar
from ccglab_bridge.learners.sentences.meanings import piece, tree_of
from ccglab_bridge.learners.sentences.merging import merged
from ccglab_bridge.learners.sentences.morphs import cut_words
from ccglab_bridge.learners.sentences.spans import NOTHING, Circuit, Takes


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


def test_a_circuit_counts_as_listing_every_derivation_does():
    """Two words in either order, any cues after the first, and a rule if the second comes first."""
    tokens, circuit = 5, Circuit(7)
    weights = np.random.default_rng(0).uniform(0.1, 3, 3 * tokens + 1)
    places = np.arange(3 * tokens).reshape(3, tokens).tolist()
    first, second = (circuit.leaf(Takes.ONE_TOKEN, each) for each in places[:2])
    cued = circuit.gate([(first, circuit.leaf(Takes.ANY_TOKENS, places[2]))])
    ruled = circuit.gate([(circuit.leaf(Takes.NO_TOKEN, [3 * tokens]), second)])
    circuit.add_sentence(
        circuit.gate([(circuit.gate([(cued, second), (ruled, cued)]), NOTHING)]), tokens, 2.0
    )

    counts, total = np.zeros_like(weights), 0.0
    for roles in map("".join, product("12c-", repeat=tokens)):
        if re.fullmatch("1c*2|21c*", roles.replace("-", "")):
            used = [places["12c".index(role)][at] for at, role in enumerate(roles) if role != "-"]
            used += [3 * tokens] * (roles.index("2") < roles.index("1"))
            counts[used] += weights[used].prod()
            total += weights[used].prod()
    found = np.zeros(len(weights) + 1)
    circuit.add_counts(np.append(weights, 0), found)
    assert found[:-1] == pytest.approx(2 * counts / total)


def test_a_tally_leaves_out_the_rows_own_sentence():
    tally = Tally(groups=np.array([0, 0, 0, 1]), sentences=np.array([0, 0, 1, 1]))
    assert tally(np.array([1.0, 2.0, 4.0, 8.0])).tolist() == [4.0, 4.0, 3.0, 0.0]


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


def test_a_word_that_is_empty_only_before_another_is_its_cue():
    kinds = {
        "population": "population",
        "population density": "density",
        "density": "density",
        "area": "area",
    }
    lines = [
        f"{opening} the {words} of {name} : !{lf} !{name};"
        for words, lf in kinds.items()
        for opening, name in product(["what is", "tell me"], ["ohio", "utah", "iowa", "idaho"])
    ]
    added = learn_grammar(pairs_from_source("\n".join(lines))).grammar.entries
    readings = {(str(each.category), each.lf) for each in added if each.form.text == "population"}
    assert ("Main[kind=density]/Main[kind=density]", IDENTITY) in readings
    assert read_lf(r"\x.!density x") not in {lf for _, lf in readings}


def test_merging_equals_trying_every_pair_of_clusters_at_every_step():
    def evidence(counts, prior):
        return (gammaln(counts + prior) - gammaln(prior)).sum() - gammaln(counts.sum() + 4) + gammaln(4)

    for seed in range(20):
        chance = np.random.default_rng(seed)
        counts = chance.poisson(chance.gamma(0.3, 9, (12, 6))) + np.tile(np.eye(6, dtype=int), (2, 1))
        prior, clusters = 4 * counts.sum(axis=0) / counts.sum(), [[row] for row in range(len(counts))]

        def gain(pair, counts=counts, prior=prior):
            first, second = (counts[each].sum(axis=0) for each in pair)
            return round(
                evidence(first + second, prior) - evidence(first, prior) - evidence(second, prior), 6
            )

        while clusters[1:] and gain(best := max(combinations(clusters, 2), key=gain)) > -4:
            best[0].extend(best[1])
            clusters.remove(best[1])
        assert merged([{place: each for place, each in enumerate(row) if each} for row in counts]) == clusters
