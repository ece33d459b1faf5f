import json

import pytest

from tests.small_run import write_run

A = r"""
ev n := N[a=1,b=2] : !ev;
i aff := N\N : \x.!acc x;  % weight=3.0
i aff := N\N : \x.!poss x;  % weight=2.0
"""
B = r"""
I AFF := n\n : \y.!POSS y;  % weight=2.75
i aff := N\N : \x.!acc x;  % weight=2.5
ev n := N[b=2,a=1] : !ev;
"""


@pytest.fixture
def grammars(tmp_path):
    (tmp_path / "a.ccg").write_text(A)
    (tmp_path / "b.ccg").write_text(B)
    return tmp_path / "a.ccg", tmp_path / "b.ccg"


def compared(run, *arguments):
    return json.loads(run("compare", *arguments, "--format", "json").stdout)


def test_entries_match_by_content(run, grammars):
    found = compared(run, *grammars)
    assert (found["shared"], found["only_a"], found["only_b"]) == (3, [], [])
    assert [(d["a"]["key"], d["b"]["key"], d["difference"]) for d in found["differences"]] == [
        (3, 1, 0.75),
        (2, 2, -0.5),
    ]
    assert found["rank_correlation"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("options", "status"), [([], 0), (["--tolerance", 0.75], 0), (["--tolerance", 0], 1)]
)
def test_tolerance_sets_the_exit_status(run, grammars, options, status):
    assert run("compare", *grammars, *options).exit_code == status


def test_an_entry_in_one_only_is_past_any_tolerance(run, grammars):
    grammars[1].write_text(B + "el n := N : !el;")
    result = run("compare", *grammars, "--tolerance", 100)
    assert result.exit_code == 1
    assert "!el" in result.stdout.split("Only in B")[2]
    assert run("compare", *grammars, "--format", "csv").stdout.endswith("el,n,!el,,1.0,\n")


def test_a_grammar_equals_its_compiled_form(run, small_run, tmp_path):
    run("convert", small_run / "grammar.ccg", tmp_path / "g.ind")
    assert run("compare", small_run, tmp_path / "g.ind", "--tolerance", 1e-6).exit_code == 0


def test_grammars_disagree_on_supervision(run, grammars, tmp_path):
    (tmp_path / "t.supervision").write_text("ev i : !acc !ev;\nev : !ev;\n")
    found = compared(run, *grammars, "--test", tmp_path / "t.supervision")
    assert found["test_words"] == 2
    assert found["disagreements"] == [
        {"word": "ev i", "right": "(!acc !ev)", "a": "(!acc !ev)", "b": "(!POSS !ev)"}
    ]


def test_runs_are_compared_on_their_test_words(run, small_run, tmp_path):
    untrained = write_run(tmp_path / "run", iterations=0)
    with_run, with_its_grammar = (compared(run, small_run, b) for b in (untrained, untrained / "grammar.ccg"))
    assert with_run["test_words"] == with_its_grammar["test_words"] == 5
    assert len(with_run["disagreements"]) == len(with_its_grammar["disagreements"]) > 0
    assert with_run["rank_correlation"] is None
    assert compared(run, small_run, small_run)["disagreements"] == []


def test_models_disagree_on_a_word_table(run, grammars, tmp_path):
    for tag in ("ACC", "POSS"):
        rows = [f"{root}\t{root}i\tN;{tag}\n{root}\t{root}ler\tN;PL\n" for root in ("ev", "el", "diş")]
        (tmp_path / f"{tag}.tsv").write_text("".join(rows), "utf-8")
        run("learn", tmp_path / f"{tag}.tsv", "-o", tmp_path / tag)
    (tmp_path / "test.tsv").write_text("kek\tkeki\tN;ACC\nkek\tkekler\tN;PL\n")
    found = compared(run, tmp_path / "ACC", tmp_path / "POSS", "--test", tmp_path / "test.tsv")
    assert found["disagreements"] == [{"word": "keki", "right": "N;ACC", "a": "N;ACC", "b": "N;POSS"}]
    assert "has no model" in run("compare", *grammars, "--test", tmp_path / "test.tsv").stderr


def test_a_models_tags_are_read_as_the_runs_functions(run, small_run, tmp_path):
    rows = [f"{root}\t{root}ler\tN;LOC\n{root}\t{root}lerde\tN;PLU\n" for root in ("ev", "el", "göl")]
    (tmp_path / "t.tsv").write_text("".join(rows), "utf-8")
    run("learn", tmp_path / "t.tsv", "-o", tmp_path / "model")
    first = compared(run, tmp_path / "model", small_run)["disagreements"][0]
    assert (first["word"], first["a"], first["b"]) == ("göllerde", "(!plu !göl)", "(!loc (!plu !göl))")
