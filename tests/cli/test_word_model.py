"""`learn --lexicon`, `--lemmas`, `paradigm`, `inspect` and `convert` on a lattice model."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from ccglab_bridge import learn, load_model, read_table, save_model
from tests.learners.lattice.languages import trained, two_declensions

TABLE = Path(__file__).parents[2] / "grammars" / "turkish-words.tsv"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words") / "model"
    save_model(learn([row for row in read_table(TABLE) if row.tags != "N;PL;PSS1P;ABL"]), folder)
    return folder


def test_new_rows_extend_a_model_and_win(run, model, tmp_path):
    (more := tmp_path / "more.tsv").write_text(
        "saat\tsaatler\tN;PL;NOM\nkol\tkollor\tN;PL;NOM\n", encoding="utf-8"
    )
    assert run("learn", more, "--lexicon", model, "-o", tmp_path / "new").exit_code == 0
    new = load_model(tmp_path / "new")
    assert [new.generate(lemma, "N;PL;NOM")[0].form for lemma in ("saat", "kol", "göl")] == [
        "saatler",
        "kollor",
        "göller",
    ]
    assert new.generate("saat", "N;PL;LOC")[0].form == "saatlerde"
    assert new.knows("kitap")


def test_a_stem_added_to_the_grammar_counts_in_the_next_model(run, model, tmp_path):
    shutil.copytree(model, edited := tmp_path / "edited")
    with (edited / "grammar.ccg").open("a", encoding="utf-8") as grammar:
        grammar.write("zurna stem := N[slot=stem] : !zurna;\n")
    assert f"--lexicon {edited} -o NEW" in run("analyze", edited, "ev").stderr
    assert run("learn", TABLE, "--lexicon", edited, "-o", tmp_path / "new").exit_code == 0
    assert not load_model(tmp_path / "new").analyze("zurnalar")[0].guess


def test_a_dictionary_makes_lemmas_known(run, model, tmp_path):
    (lemmas := tmp_path / "lemmas.txt").write_text("kalem\nsahip\tNoun\n", encoding="utf-8")
    assert run("learn", TABLE, "--lemmas", lemmas, "-o", tmp_path / "new").exit_code == 0
    for folder, guess in ((model, True), (tmp_path / "new", False)):
        best = json.loads(run("analyze", folder, "kalemlerde", "--format", "json").stdout)["analyses"][0]
        assert (best["lemma"], best["guess"], best["new_lemma"]) == ("kalem", guess, guess)
    assert load_model(tmp_path / "new").analyze("kalem")[0].lemma == "kalem"


def test_a_paradigm_fills_cells_that_training_lacks(run, model):
    lines = run("paradigm", model, "göl", "PL").stdout.splitlines()
    assert set(lines[1].split()) == {"NOM", "ACC", "DAT", "LOC", "ABL"}
    assert "göllerimizden" in next(line for line in lines if line.startswith("N;PL;PSS1P "))
    cells = list(map(json.loads, run("paradigm", model, "göl", "--format", "json").stdout.splitlines()))
    assert {"lemma": "göl", "row": "N;SG", "column": "LOC", "tags": "N;SG;LOC", "form": "gölde"} in cells
    refused = run("paradigm", model, "göl", "N;DAT;ACC")
    assert (refused.exit_code, "exclude each other" in refused.stderr) == (1, True)


def test_inspect_shows_the_order_and_the_conditions(run, model):
    shown = run("inspect", model).stdout
    assert shown.index("PL\u00a0-l") < shown.index("PSS1P\u00a0-") < shown.index("LOC\u00a0-d")
    (plural,) = map(
        json.loads,
        run("inspect", model, "--allomorphs", "--function", "PL", "--format", "json").stdout.splitlines(),
    )
    ler = next(each for each in plural["allomorphs"] if each["form"] == "ler")
    assert ler["words"] > 5 and "-ler" in ler["example"]
    assert set(ler["condition"].removeprefix("nearest vowel ").split()) <= set("eiöü")
    assert "nearest vowel" in run("inspect", model, "--allomorphs").stdout


def test_the_grammar_enforces_harmony(run, model):
    assert "!PL !ev" in run("parse", model, "ev", "ler").stdout
    assert "no parse" in run("parse", model, "ev", "lar").stdout


def looked_up(att, words, *options):
    if not shutil.which("foma"):
        pytest.skip("foma is not installed")
    # HFST's name for a space is unknown to foma.
    att.write_text(att.read_text(encoding="utf-8").replace("@_SPACE_@", " "), encoding="utf-8")
    subprocess.run(
        [
            "foma",
            "-q",
            "-e",
            f"read att {att.name}",
            "-e",
            "save stack out.fst",
            "-s",
        ],
        cwd=att.parent,
        check=True,
    )
    answer = subprocess.run(
        ["flookup", *options, "out.fst"],
        input="\n".join(words) + "\n",
        cwd=att.parent,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return [
        {line.split("\t")[1] for line in block.splitlines()} for block in answer.stdout.strip().split("\n\n")
    ]


def test_foma_analyses_and_generates_with_the_transducer(run, model, tmp_path):
    assert run("convert", model, att := tmp_path / "out.att").exit_code == 0
    assert looked_up(att, ["göllerimizden", "evlar"]) == [{"göl+N+PL+PSS1P+ABL"}, {"+?"}]
    assert looked_up(att, ["kitap+N+SG+DAT"], "-i") == [{"kitaba"}]


@pytest.mark.parametrize("language", ["prefixing", "ablauting", "reduplicating"])
def test_the_transducer_keeps_prefixes_and_stems_together(language, tmp_path):
    learned, held_out, _ = trained(language)
    (att := tmp_path / "out.att").write_text(learned.composition.transducer(), encoding="utf-8")
    for row, found in zip(held_out, looked_up(att, [row.form for row in held_out]), strict=True):
        assert [sorted(each.split("+")) for each in found] == [sorted([row.lemma, *row.tags.parts])]


def test_the_transducer_keeps_declensions_apart(tmp_path):
    rows = two_declensions()
    (att := tmp_path / "out.att").write_text(
        learn(random.Random(1).sample(rows, 900)).composition.transducer(), encoding="utf-8"
    )
    datives = [row for row in rows if row.tags == "N;PL;DAT"][:30]
    found = looked_up(att, [f"{row.lemma}+N+PL+DAT" for row in datives], "-i")
    assert found == [{row.form} for row in datives]


def test_only_a_lattice_model_has_a_paradigm(run):
    result = run("paradigm", Path(__file__).parents[1] / "saved/format-1/syllable", "göl")
    assert (result.exit_code, "needs a lattice model" in result.stderr) == (1, True)


def test_a_file_of_words_is_not_analysed_as_a_word(run, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("words.txt", "evler"):
        (tmp_path / name).write_text("evde\n")
    refused = run("analyze", model, "words.txt")
    assert refused.exit_code == 2
    assert "< words.txt" in refused.stderr
    assert run("analyze", model, "evler").exit_code == 0
