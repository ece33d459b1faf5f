"""`learn` on supervision."""

import pytest

from ccglab_bridge.files import shipped

SEED = shipped("grammars") / "english.ccg"


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "new.supervision"
    path.write_text("Ada barks : !bark !ada;\nada sleeps : !fly !bob;\n", encoding="utf-8")
    return path


def test_additions_go_to_standard_output_and_unexplained_pairs_are_named(run, pairs, tmp_path):
    result = run("learn", pairs, "--lexicon", SEED, "-o", tmp_path / "out.ccg")
    assert result.stdout == "barks v := S\\NP[num=sg] : \\x.!bark x;\n"
    assert "new.supervision, line 2 (ada sleeps : !fly !bob): no entry has !fly" in result.stderr
    assert "!bark !ada" in run("parse", tmp_path / "out.ccg", "ada", "barks").stdout


def test_the_seed_is_never_overwritten(run, pairs, tmp_path):
    seed = tmp_path / "seed.ccg"
    seed.write_bytes(SEED.read_bytes())
    assert "is also an input" in run("learn", pairs, "--lexicon", seed, "-o", seed).stderr
    assert seed.read_bytes() == SEED.read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [("model", [], "must end in .ccg"), ("out.ccg", ["--passes", "2"], "--passes is for a word table")],
)
def test_what_suits_only_a_word_table_is_refused(run, pairs, tmp_path, name, options, message):
    result = run("learn", pairs, "-o", tmp_path / name, *options)
    assert result.exit_code
    assert message in result.stderr
    assert not (tmp_path / name).exists()
