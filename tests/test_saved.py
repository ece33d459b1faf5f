"""What earlier releases saved still opens, whole. The samples in `saved/` are never regenerated."""

import json
from pathlib import Path

import pytest

from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.formats.ccglab_files import read_grammar
from ccglab_bridge.learners.store import load_model, save_model

SAVED = Path(__file__).with_name("saved") / "format-1"


@pytest.mark.parametrize("name", ["trained.ccg", "trained.ind"])
def test_a_trained_grammar(name):
    grammar = read_grammar(SAVED / name)
    assert grammar.scoring == Scoring("likelihood", "7.3", frozenset({">", "<"}), normal_form=False)
    assert (len(grammar.items), round(grammar.items[6].weight, 3)) == (12, 2.947)


@pytest.mark.parametrize("method", ["lattice", "morphogenlex", "morpheme", "syllable"])
def test_a_model(method):
    model = load_model(SAVED / method)
    segments = ("göl", "ler", "de") if method == "morpheme" else None
    assert model.method == method
    assert model.analyze("göllerde", "göl", segments)[0].tags == "N;PL;LOC"
    assert model.generate("göl", "N;PL;LOC")[0].form == "göllerde"
    assert method == "lattice" or model.grammar == read_grammar(SAVED / method / "grammar.ccg")


def test_a_lattice_model_of_format_1_gives_back_its_rows(tmp_path):
    save_model(load_model(SAVED / "lattice"), tmp_path / "again")
    for model in map(load_model, (SAVED / "lattice", tmp_path / "again")):
        for lemma, tags, _, _, stem, _, suffixes in json.loads((SAVED / "lattice/words.json").read_bytes())[
            "words"
        ]:
            form = stem + "".join(text for _, text in suffixes)
            assert model.generate(lemma, tags)[0].form == form
            assert (model.analyze(form)[0].lemma, model.analyze(form)[0].tags) == (lemma, tags)


def test_a_run(run, tmp_path):
    assert "ev-ler-de" in run("inspect", SAVED / "run", "--word", "evlerde").stdout
    assert run("compare", SAVED / "run", SAVED / "run/grammar.ccg", "--tolerance", 0).exit_code == 0
    assert run("report", SAVED / "run", "-o", tmp_path / "report.html").exit_code == 0
    assert "Table 6.1" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_lattice_model_of_format_2_has_its_words_spelling_and_dictionary():
    model = load_model(SAVED.with_name("format-2") / "lattice")
    asked = {("göl", "N;PL;LOC"): "göllerde", ("su", "N;SG;DAT"): "suya", ("Van", "N;SG;LOC"): "Van'da"}
    for (lemma, tags), form in asked.items():
        assert model.generate(lemma, tags)[0].form == form
        assert (model.analyze(form)[0].lemma, model.analyze(form)[0].tags) == (lemma, tags)
    assert [model.analyze(word)[0].guess for word in ("karlarda", "narlarda")] == [False, True]


def test_a_lattice_model_of_format_2_with_its_tables_inflects_and_derives():
    """This fails if a change to the tables or to their keys leaves `EDITION` as it was."""
    model = load_model(SAVED.with_name("format-2") / "lattice-with-tables")
    asked = {
        ("göz", "N;PL;LOC"): "gözlerde",
        ("kol", "N;PL;PSS1P;LOC"): "kollarımızda",
        ("el", "N;PL;DAT"): "ellere",
    }
    for (lemma, tags), form in asked.items():
        assert model.generate(lemma, tags)[0].form == form
        best = model.analyze(form)[0]
        assert (best.lemma, best.tags, model.derive(best).lf) == (lemma, tags, best.lf)
