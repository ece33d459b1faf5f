import pytest

from ccglab_bridge import InputError, Scoring, Settings, choose_engine, read_grammar, read_pairs, train
from ccglab_bridge.ccg.z_scores import z_score
from ccglab_bridge.files import shipped
from ccglab_bridge.formats.source import grammar_from_source

NOUNS, PAIRS = shipped("grammars") / "turkish-nouns.ccg", shipped("grammars") / "turkish-nouns.supervision"
ITEMS = [f"{form} n := N : !a;" for form in "aaabcc"] + ["(r) N : x --> S : x;"] * 2
WEIGHTED = grammar_from_source(
    "\n".join(f"{item} % weight={w}" for item, w in zip(ITEMS, "12634479", strict=True))
)


def weights(grammar):
    return [item.weight for item in grammar.items]


def test_z_scores_are_those_that_ccglab_7_3_gives():
    assert weights(z_score(WEIGHTED)) == [-1.4, -1.0, 0.6, -0.6, -0.2, -0.2, 1.0, 1.8]
    assert weights(z_score(WEIGHTED, per_form=True)) == [-0.92582, -0.46291, 1.38873, 0, 0, 0, -1, 1]
    assert z_score(read_grammar(NOUNS)) == read_grammar(NOUNS)


def test_a_cutoff_keeps_what_reaches_it():
    assert [item.key for item in z_score(WEIGHTED, cutoff=0.6).items] == [3, 7, 8]
    with pytest.raises(InputError, match="drops every entry"):
        z_score(WEIGHTED, cutoff=2)


def test_the_advice_after_an_overflow_can_be_followed(run, tmp_path):
    run("train", NOUNS, PAIRS, "--alpha0", 20, "-o", tmp_path / "once.ccg")
    again = "train", tmp_path / "once.ccg", PAIRS, "--alpha0", 1, "-o", tmp_path / "twice.ccg"
    assert "--z-score" in run(*again).stderr
    result = run(*again, "--z-score", "--trace", "--iterations", 2)
    assert (result.exit_code, result.stdout.count("of 9 pairs rank their meaning first")) == (0, 2)


def check_passes(engine, scoring):
    passes = []
    trained = train(NOUNS, PAIRS, Settings(scoring, 3), engine, passes.append)
    assert [each.number for each in passes] == [1, 2, 3]
    assert passes[0].grammar == train(NOUNS, PAIRS, Settings(scoring, 1)) != passes[2].grammar == trained


def test_a_trace_has_the_weights_of_each_shorter_run():
    check_passes("python", Scoring())
    passes = []
    train(NOUNS, read_pairs(PAIRS), trace=passes.append)
    assert passes[0].log_likelihood < passes[-1].log_likelihood < 0


def test_so_has_ccglab_s(ccglab_homes):
    engine = choose_engine("ccglab", ccglab_homes[0])
    check_passes(engine, Scoring(version=engine.version))
