from ccglab_bridge.experiments.coltekin.lexicon_overlap import Matches, matches, reference_lexicon
from ccglab_bridge.learners.bayesian.hypotheses import Hypothesis, Observation, WordMeaning


def test_the_reference_lexicon_is_example_7():
    words = [Observation(("adam", "lar", "a"), WordMeaning("N", "man", ("plural", "dative")))]
    assert set(map(str, reference_lexicon(words))) == {
        "adam := N : man",
        r"lar := N_plu\N : plural",
        r"a := N_dat\N_plu : dative",
    }


def test_exact_loose_and_meaning_matches():
    def roots(*pairs):
        return [Hypothesis(*pair.split(), "N") for pair in pairs]

    first = roots("tren train", "çay tea", "kedi cat", "su water")
    second = roots("tren train", "tre train", "ça tea", "pisi cat", "su tea")
    assert matches(first, second) == Matches(exact=1, loose=3, meaning=3)
