import json
import random
import shutil
from itertools import product

import pytest

from ccglab_bridge.data.tables import read_table
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.engines.python.engine import PythonEngine
from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments.runs import read_json_lines
from ccglab_bridge.experiments.ustun import words
from ccglab_bridge.experiments.ustun.recipe import reproduce
from ccglab_bridge.experiments.ustun.sources import TABLES, find_sources
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs
from ccglab_bridge.learners.learn import learn

NOUNS = ["ev", "el", "göl", "köy", "dil", "göz", "gün", "yer"]
NUMBERS = {"SG": "", "PL": "ler"}
CASES = {"NOM": "", "ESS": "de", "ABL": "den", "DAT": "e"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A small language laid out as the thesis's data. `yerlere` is in no text."""
    folder = tmp_path_factory.mktemp("data")
    rows = [
        (noun, f"pos=N,case={case},num={number}", noun + NUMBERS[number] + CASES[case])
        for noun, number, case in product(NOUNS, NUMBERS, CASES)
    ]
    rows += [("gelmek", "pos=V,tense=PST,per=3,num=SG", "geldi")]
    (folder / "sigmorphon2016").mkdir()
    for name, part in zip(TABLES, (rows[:40] + rows[-1:], rows[38:52], rows[52:-1]), strict=True):
        text = "".join("\t".join(row) + "\n" for row in part)
        (folder / "sigmorphon2016" / name).write_text(text, encoding="utf-8")
    forms = [form for _, _, form in rows if form != "yerlere"] + ["gel"]
    lines = (" ".join(random.Random(line).sample(forms, 10)).title() + ".\n" for line in range(300))
    (folder / "corpus").mkdir()
    (folder / "corpus/text.txt").write_text("".join(lines), encoding="utf-8")
    return folder


@pytest.fixture(scope="module", autouse=True)
def few_test_words():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(words, "TEST_WORDS", 12)
        yield


@pytest.fixture(scope="module")
def finished(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    return out, reproduce(out, data, PythonEngine())


def test_every_row_is_accounted_for_and_no_test_word_was_trained_on(finished):
    out, results = finished
    assert (results["train_words"], results["test_words"], results["tuning_words"]) == (36, 12, 8)
    assert results["dropped"] == {"not inflected": 8, "a training form": 2, "not in the corpus": 1}
    assert len((out / "dropped.tsv").read_text(encoding="utf-8").splitlines()) == 12
    trained, tested = ({row.form for row in read_table(out / name)} for name in (words.TRAIN, words.TEST))
    assert not trained & tested
    forms = {entry.form.text for entry in read_grammar(out / "grammar.ccg").entries}
    assert {row.lemma for row in read_table(out / words.TEST)} <= forms


def test_the_figures_follow_from_the_recorded_words(finished):
    out, results = finished
    tested = read_json_lines(out / "test.jsonl")
    right = [word for word in tested if word["meanings"] and word["meanings"][0]["lf"] == word["lf"]]
    assert results["accuracy"] == round(100 * len(right) / 12, 2) > 40
    assert sum(results["errors"].values()) == 12 - len(right)
    assert results["lattice_accuracy"] == 100
    kept = [
        split for word in read_json_lines(out / "train.jsonl") for split in word["splits"] if split["kept"]
    ]
    pairs = [
        [token.text.lstrip("-") for token in pair.words] for pair in read_pairs(out / "train.supervision")
    ]
    assert [split["segments"] for split in kept] == pairs
    model = learn(read_table(out / words.TRAIN), "morphogenlex", vectors=out / "vectors.bin")
    assert all(model.analyze(word["word"], word["lemma"])[0].tags == word["tags"] for word in right)
    assert json.loads((out / "results.json").read_text(encoding="utf-8")) == results


def test_the_command_prints_the_tables_and_repeats_no_work(run, data, finished):
    out, results = finished
    result = run("reproduce", "ustun", "--data", data, "--engine", "python", "--out", out)
    assert result.stderr.startswith(
        "Data: SIGMORPHON 2016 Turkish, with vectors from text.txt\nEngine: python"
    )
    assert result.stderr.count(": unchanged") == len(list((out / "manifests").iterdir())) == 8
    for text in ("Table 4.4", "Table 6.1", "Table 6.2", "Table 6.3", "72.80", f"{results['accuracy']:.2f}"):
        assert text in result.stdout
    assert "Table 6.1" in (out / "report.html").read_text(encoding="utf-8")


def test_ready_vectors_give_the_same_bytes(data, finished, tmp_path):
    reproduce(tmp_path, data, PythonEngine(), vectors=finished[0] / "vectors.bin")
    for name in ("lexicon.ccg", "train.sup", "grammar.ccg", "test.jsonl"):
        assert (tmp_path / name).read_bytes() == (finished[0] / name).read_bytes()


def test_ccglab_agrees_and_reuses_the_vectors(data, finished, tmp_path, ccglab_homes, caplog):
    engines = [engine for home in ccglab_homes if (engine := choose_engine("ccglab", home)).version == "3.4"]
    if not engines:
        pytest.skip("no CCGlab 3.4")
    caplog.set_level("INFO")
    results = reproduce(tmp_path, data, engines[0])
    assert "embed: taken from an earlier run" in caplog.text
    assert results == finished[1] | {"engine": "ccglab"}
    assert read_grammar(tmp_path / "grammar.ccg") == read_grammar(finished[0] / "grammar.ccg")


def test_without_data_the_treebank_supplies_the_words(finished, tmp_path):
    assert find_sources(None).description.startswith("turkish-treebanks")
    results = reproduce(tmp_path, None, PythonEngine(), vectors=finished[0] / "vectors.bin")
    assert not results["comparable"]
    assert "not comparable" in results["notes"][0]
    assert "evde" in {row.form for name in (words.TRAIN, words.TEST) for row in read_table(tmp_path / name)}


def test_missing_data_is_explained(run, data, tmp_path):
    assert (
        "no such data folder"
        in run("reproduce", "ustun", "--data", tmp_path / "typo", "--out", tmp_path).stderr
    )
    shutil.copytree(data / "sigmorphon2016", tmp_path / "sigmorphon2016")
    with pytest.raises(InputError, match=r"no corpus or vectors.*fasttext"):
        find_sources(tmp_path)
    (tmp_path / "sigmorphon2016/turkish-task1-dev").unlink()
    with pytest.raises(InputError, match="turkish-task1-dev: is missing"):
        find_sources(tmp_path)


def test_the_ccglab_engine_never_falls_back(run, data, tmp_path):
    result = run(
        "reproduce", "ustun", "--data", data, "--engine", "ccglab", "--ccglab", data, "--out", tmp_path
    )
    assert result.exit_code == 1
    assert not list(tmp_path.iterdir())
