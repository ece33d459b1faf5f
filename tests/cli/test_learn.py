"""`learn`, then `analyze`, `generate` and `evaluate` on what it wrote."""

import json
import subprocess
import sys
import unicodedata

import pytest

from ccglab_bridge.data.tables import read_table
from ccglab_bridge.files import shipped
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.store import load_model, save_model

TABLE = shipped("grammars") / "turkish-words.tsv"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for method in ("lattice", "morpheme"):
        save_model(learn(read_table(TABLE), method), folder / method)
    return folder


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("method", ["lattice", "morpheme", "syllable"])
def test_a_shouted_spreadsheet_gives_the_clean_files_model(run, tmp_path, method):
    lines = TABLE.read_text(encoding="utf-8").splitlines()
    lines[1::2] = [line.replace("i", "İ").upper() for line in lines[1::2]]
    saved = unicodedata.normalize("NFD", "\ufeffNouns\r\n" + "\r\n\r\n".join(lines).replace("\t", ","))
    (tmp_path / "saved.csv").write_bytes(saved.encode())
    for table, name in ((TABLE, "clean"), (tmp_path / "saved.csv", "saved")):
        assert run("learn", table, "-o", tmp_path / name, "--method", method).exit_code == 0
    assert (tmp_path / "saved/model.json").read_text() == (tmp_path / "clean/model.json").read_text()


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--passes", "2"], 2, "goes with --method morpheme or syllable"),
        (["--method", "morphogenlex"], 2, "needs --vectors"),
        (["--method", "morpheme"], 1, "words.tsv: the morpheme method needs a fourth column"),
        (["--method", "morphogenlex", "--threshold", "nan"], 2, "not a number"),
        (["-o", "words.tsv"], 1, "is also an input"),
        (["-o", "."], 1, "holds the input"),
    ],
)
def test_learn_refuses_and_writes_nothing(run, tmp_path, monkeypatch, options, status, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.tsv").write_text("ev\tevler\tN;PL\n")
    result = run("learn", "words.tsv", "-o", "model", *options)
    assert (result.exit_code, message in result.stderr) == (status, True)
    assert [path.name for path in tmp_path.iterdir()] == ["words.tsv"]


def test_analyze_reads_a_word_list_as_saved_and_agrees_with_the_api(run, models):
    listed = "\ufeffword,lemma\r\nİNEKLER\r\n\r\n IRMAKTA \tIrmak\r\nKol’da;kol\r\n"
    found = records(run("analyze", models / "lattice", "--format", "json", stdin=listed))
    assert [each["word"] for each in found] == ["İNEKLER", "IRMAKTA", "Kol’da"]
    best = [each["analyses"][0] for each in found]
    assert [(each["lemma"], each["tags"]) for each in best] == [
        ("inek", "N;PL;NOM"),
        ("ırmak", "N;SG;LOC"),
        ("kol", "N;SG;LOC"),
    ]
    own = load_model(models / "lattice").analyze("İNEKLER")[0]
    assert (best[0]["segments"], best[0]["lf"], best[0]["probability"]) == (
        ["inek", "ler"],
        str(own.lf),
        own.probability,
    )


def test_a_one_column_list_may_have_a_header(run, models):
    found = records(run("analyze", models / "lattice", "--format", "json", stdin="Word\nevler\n"))
    assert [each["word"] for each in found] == ["evler"]


def test_a_header_orders_the_columns_and_ends_the_title(run, models):
    listed = "Field notes\r# May 3\rnote,tags,lemma\rchecked,N;PL;DAT,kol\r"
    assert run("generate", models / "lattice", stdin=listed).stdout == "kol\tN;PL;DAT\tkollara\n"
    found = records(run("analyze", models / "lattice", "--format", "json", stdin="# May\nkol saati\nevler\n"))
    assert [each["word"] for each in found] == ["kol saati", "evler"]


def test_misses_are_explained_and_a_bad_line_does_not_stop_the_batch(run, models):
    listed = f"gölqq\t\tgöl qq\nde-göl\n{'a' * 500}\ngöl-e\n"
    result = run("analyze", models / "morpheme", "--format", "json", stdin=listed)
    uncovered, misplaced, overlong, right = records(result)
    assert "`qq`" in uncovered["reason"]
    assert "on its left" in misplaced["reason"]
    assert (overlong["analyses"], right["analyses"][0]["tags"]) == ([], "N;SG;DAT")
    assert (result.exit_code, "<stdin>:3: the word has 500 letters" in result.stderr) == (1, True)


def test_analyze_draws_the_derivation(run, models):
    assert r"N_plu\N" in run("analyze", models / "morpheme", "göller", "--segments", "göl ler").stdout
    page = run("analyze", models / "morpheme", "göl-ler", "100%-", "--format", "latex").stdout
    assert page.count(r"\begin{document}") == 1
    assert r"100\%" in page


def test_generate_takes_lines_in_any_usual_shape(run, models):
    listed = (
        'lemma\ttags\nkol\tN;PL;DAT\nKOL,n;dat;pl\n"kol";"N;PL;DAT"\nkol\tkollara\tN;PL;DAT\nkol N;PL;DAT\n'
    )
    lines = run("generate", models / "lattice", stdin=listed).stdout.splitlines()
    assert lines[0] == "kol\tN;PL;DAT\tkollara"
    assert [line.split("\t")[2] for line in lines] == ["kollara"] * 5


@pytest.mark.parametrize("listed", ["lemma;tags\nkol;N;PL\n", "id;lemma;tags\n1;kol;N;PL;DAT\n"])
def test_unquoted_tags_stay_whole_under_a_header(run, models, listed):
    assert (
        run("generate", models / "lattice", stdin=listed).stdout.split("\t")[1]
        == listed.split("kol;")[1].strip()
    )


def test_generate_keeps_a_line_for_each_miss(run, models):
    result = run("generate", models / "morpheme", stdin="masa\tN;PL;NOM\nev\nev\tN;DUAL\n")
    assert result.stdout.splitlines() == ["masa\tN;PL;NOM\t", "ev\t\t", "ev\tN;DUAL\t"]
    assert all(reason in result.stderr for reason in ("no root for 'masa'", "<stdin>:2", "no tag DUAL"))
    assert result.exit_code == 1


def test_generate_ranks_several_forms(run, models):
    (found,) = records(
        run("generate", models / "morpheme", "ev", "N;PL;NOM", "--best", 5, "--format", "json")
    )
    assert {each["form"] for each in found["forms"]} == {"evler", "evlar"}
    assert found["forms"][0]["probability"] >= found["forms"][1]["probability"]


def test_evaluate_prints_tables_or_json(run, models):
    result = run("evaluate", models / "morpheme", TABLE)
    assert "analysis, lemma not given" in result.stdout
    assert "160 of 160 test forms were seen" in result.stderr
    (scores,) = records(run("evaluate", models / "lattice", TABLE, "--task", "analysis", "--format", "json"))
    assert list(scores["tasks"]) == ["analysis"]
    assert scores["tasks"]["analysis"]["boundaries"]["f1"] > 90


def test_a_heading_with_nothing_below_it_is_a_word(run, models):
    found = records(run("analyze", models / "lattice", "--format", "json", stdin="word\n"))
    assert [each["word"] for each in found] == ["word"]
    for heading in ("word", "Lemma"):
        assert "read as a header" in run("analyze", models / "lattice", stdin=f"{heading}\nevler\n").stderr


@pytest.mark.parametrize(
    "asked",
    [("analyze", "g\udcf6l"), ("analyze", "g\udcf6l", "--format=json"), ("generate", "g\udcf6l", "N;PL;NOM")],
)
def test_an_argument_that_is_not_utf8_is_refused(models, asked):
    command = [sys.executable, "-m", "ccglab_bridge", asked[0], models / "lattice", *asked[1:]]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, "is not UTF-8" in result.stderr) == (1, True)


def test_syllables_are_not_sought_in_another_script(run, tmp_path):
    (tmp_path / "ru.tsv").write_text("стол\tстол\tN;SG\nстол\tстолы\tN;PL\n", encoding="utf-8")
    result = run("learn", tmp_path / "ru.tsv", "-o", tmp_path / "model", "--method", "syllable")
    assert (result.exit_code, "--vowels" in result.stderr) == (1, True)


@pytest.mark.parametrize("mark", [" ", "+"])
def test_tags_between_spaces_or_plus_signs_are_learned_one_by_one(run, tmp_path, mark):
    lines = TABLE.read_text(encoding="utf-8").splitlines(keepends=True)
    table = "".join(line.replace(";", mark) for line in lines if "N;PL;DAT" not in line)
    (tmp_path / "words.tsv").write_text(table, encoding="utf-8")
    run("learn", tmp_path / "words.tsv", "-o", tmp_path / "model")
    unseen = mark.join(["N", "PL", "DAT"])
    assert run("generate", tmp_path / "model", "kol", unseen).stdout == f"kol\t{unseen}\tkollara\n"
    (found,) = records(run("analyze", tmp_path / "model", "evde", "--format", "json"))
    assert found["analyses"][0]["tags"] == mark.join(["N", "SG", "LOC"])
