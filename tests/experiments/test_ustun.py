import json
import random
import re
import shutil
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from ccglab_bridge.data.corpus.vectors import Vectors, read_vectors, write_vectors
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.engines.python.engine import PythonEngine
from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments.runs import read_json_lines, read_results
from ccglab_bridge.experiments.side_by_side import compare
from ccglab_bridge.experiments.ustun import words
from ccglab_bridge.experiments.ustun.recipe import reproduce
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.store import save_model

TABLES = [f"turkish-task1-{part}" for part in ("train", "dev", "test")]
NOUNS = ["ev", "el", "göl", "köy", "dil", "göz", "gün", "yer"]
NUMBERS = {"SG": "", "PL": "ler"}
CASES = {"NOM": "", "ESS": "de", "ABL": "den", "DAT": "e"}
FORMS = ["".join(parts) for parts in product(NOUNS, NUMBERS.values(), CASES.values())]


class Idle(PythonEngine):
    def train(self, grammar, pairs, settings):
        return super().train(grammar, pairs, replace(settings, iterations=0))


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


FEW = {"test_words": 12, "lattice": False}
FEW_OPTIONS = ["--engine", "python", "--set", "test_words=12", "--set", "lattice=false"]


@pytest.fixture(scope="module")
def finished(data, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    return out, reproduce(out, data, PythonEngine(), settings={"test_words": 12})


def stages_run_again(log, out):
    stages = {path.stem for path in (out / "manifests").iterdir()}
    return stages - set(re.findall(r"(\S+): unchanged", log))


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


def test_each_rung_leaves_a_project_and_its_own_answers(finished):
    out, results = finished
    assert [(rung["name"], rung["by"]) for rung in results["ladder"]] == [
        ("as-written", "thesis"),
        ("open-choices", "thesis"),
        ("morphotactics", "ours"),
        ("extended", "ours"),
    ]
    for rung in results["ladder"]:
        folder = out / "rungs" / rung["name"]
        assert read_grammar(folder / "lexicon.ind").items == read_grammar(folder / "lexicon.ccg").items
        assert read_pairs(folder / "train.sup") == read_pairs(folder / "train.supervision")
        right = sum(word["correct"] for word in read_json_lines(folder / "test.jsonl"))
        assert rung["interval"][0] < rung["accuracy"] == round(100 * right / 12, 2) <= rung["interval"][1]
    assert results["ladder"][1]["accuracy"] == results["accuracy"]
    assert results["ladder"][3]["accuracy"] == 100
    # -ler, -de, -den, -e and -di.
    assert results["coverage"]["true_morphemes"] == results["coverage"]["in_lexicon"] == 5
    [example] = (table for table in results["tables"] if table["id"] == "5.1")
    assert [row[-1] for row in example["rows"]] == [1] + [6] * 11


def test_too_few_test_words_are_not_comparable(finished):
    assert not finished[1]["comparable"]
    assert "12 test words, not 500" in finished[1]["notes"][0]


def test_the_command_ends_with_the_ladder_and_repeats_no_work(run, data, finished):
    out, results = finished
    result = run("reproduce", "ustun", "--data", data, *FEW_OPTIONS[:4], "--out", out)
    assert result.stderr.startswith(
        "Data: SIGMORPHON 2016 Turkish, with vectors from text.txt\nEngine: python"
    )
    assert not stages_run_again(result.stderr, out)
    assert f"{results['accuracy']:.2f}" in result.stdout
    assert result.stdout.split("\n\n")[-1].startswith("The ladder")
    assert len(result.stdout.splitlines()) < 60
    page = (out / "report.html").read_text(encoding="utf-8")
    assert all(f"Table {number}" in page for number in ("4.4", "5.1", "6.1", "6.2", "6.3"))


def test_a_setting_runs_only_the_stages_that_it_affects(data, finished, tmp_path, caplog):
    out = shutil.copytree(finished[0], tmp_path / "run")
    caplog.set_level("INFO")
    settings = {"test_words": 12, "as-written.alpha0": 0.0, "extended.candidates": "seen"}
    results = reproduce(out, data, PythonEngine(), settings=settings)
    assert stages_run_again(caplog.text, out) == {"as-written-test", "as-written-train", "extended-test"}
    assert "as-written.alpha0=0.0" in results["notes"][1]
    comparison = compare(finished[0], out)
    assert [name for name, rung in comparison.rungs.items() if not rung.agrees_within(0)] == ["as-written"]
    assert comparison.largest_difference == 0
    assert not comparison.agrees_within(0)


def test_an_edited_rung_is_replaced_only_by_force(run, data, finished, tmp_path):
    out = shutil.copytree(finished[0], tmp_path / "run")
    (edited := out / "rungs/extended/grammar.ccg").write_text("% mine\n")
    command = ["reproduce", "ustun", "--data", data, *FEW_OPTIONS[:4], "--out", out]
    assert "--force" in run(*command).stderr
    assert edited.read_text() == "% mine\n"
    assert run(*command, "--force").exit_code == 0
    assert edited.read_bytes() == (finished[0] / "rungs/extended/grammar.ccg").read_bytes()


def test_the_datas_ready_vectors_give_the_same_bytes(data, finished, tmp_path):
    shutil.copytree(data / "sigmorphon2016", tmp_path / "data/sigmorphon2016")
    write_vectors(read_vectors(finished[0] / "vectors.bin"), tmp_path / "data/cc.tr.300.vec.gz")
    results = reproduce(tmp_path / "run", tmp_path / "data", PythonEngine(), settings=FEW, seeds=2)
    for name in ("lexicon.ccg", "train.sup", "grammar.ccg", "test.jsonl", "rungs/extended/grammar.ccg"):
        assert (tmp_path / "run" / name).read_bytes() == (finished[0] / name).read_bytes()
    assert results["seeds"] == {"key": "test_seed", "values": [1, 2]}
    assert read_table(tmp_path / "run" / words.TEST) != read_table(tmp_path / "run/seeds/2" / words.TEST)


def test_seeds_keep_the_test_words_and_give_a_mean(data, tmp_path):
    results = reproduce(tmp_path, data, PythonEngine(), settings=FEW | {"word2vec.epochs": 5}, seeds=2)
    second = tmp_path / "seeds/2"
    assert (second / words.TEST).read_bytes() == (tmp_path / words.TEST).read_bytes()
    assert (second / "vectors.bin").read_bytes() != (tmp_path / "vectors.bin").read_bytes()
    for rung, again in zip(results["ladder"], read_results(second)["ladder"], strict=True):
        assert rung["mean"] == pytest.approx((rung["accuracy"] + again["accuracy"]) / 2, abs=0.01)
        assert rung["sd"] == pytest.approx(abs(rung["accuracy"] - again["accuracy"]) / 2**0.5, abs=0.01)


def test_ccglab_agrees_on_every_rung_and_reuses_the_vectors(data, finished, tmp_path, ccglab_homes, caplog):
    engines = [engine for home in ccglab_homes if (engine := choose_engine("ccglab", home)).version == "3.4"]
    if not engines:
        pytest.skip("no CCGlab 3.4")
    caplog.set_level("INFO")
    results = reproduce(tmp_path, data, engines[0], settings=FEW)
    assert "embed: taken from an earlier run" in caplog.text
    assert results["ladder"] == finished[1]["ladder"]
    assert compare(tmp_path, finished[0]).agrees_within(0)
    with pytest.raises(InputError, match="--engine python"):
        reproduce(tmp_path, data, engines[0], settings={"extended.estimator": "likelihood"})


def test_a_model_with_a_runs_weights_gives_its_answers(data, tmp_path):
    """Untrained, the run gives a function twice, which no bundle of tags can say."""
    write_vectors(Vectors(FORMS, np.ones((len(FORMS), 2), np.float32)), vectors := tmp_path / "same.bin")
    reproduce(tmp_path / "run", data, PythonEngine(), vectors=vectors, settings=FEW | {"iterations": 0})
    answers = [word["meanings"][0]["functions"] for word in read_json_lines(tmp_path / "run/test.jsonl")]
    assert any(len(set(functions)) < len(functions) for functions in answers)
    model = learn(read_table(tmp_path / "run" / words.TRAIN), "morphogenlex", vectors=vectors, engine=Idle())
    save_model(model, tmp_path / "model")
    comparison = compare(tmp_path / "run", tmp_path / "model")
    assert (comparison.largest_difference, len(comparison.answers), comparison.disagreements) == (0, 12, [])


def test_a_table_needs_no_scheme_and_no_vectors(run, tmp_path):
    """The case stands first among the tags, but last in the word."""
    stems = ["".join(letters) for letters in product("ktp", "ao", "lsm", "au")]
    endings = product({"SG": "", "PL": "i"}.items(), {"NOM": "", "IN+ESS": "ssa", "AT+ALL": "lle"}.items())
    rows = [f"{stem}\t{stem}{n[1]}{c[1]}\tN;{c[0]};{n[0]}\n" for (n, c), stem in product(endings, stems)]
    (tmp_path / "words.tsv").write_text("".join(rows))
    (tmp_path / "mine.toml").write_text('tables = "words.tsv"\n[extended]\norder = "shuffled"\n')
    result = run(
        "reproduce", "ustun", "--recipe", tmp_path / "mine.toml", *FEW_OPTIONS, "-o", tmp_path / "run"
    )
    assert "words.tsv, with no vectors" in result.stderr
    results = read_results(tmp_path / "run")
    assert (results["ladder"][3]["accuracy"], results["coverage"], results["comparable"]) == (
        100,
        None,
        False,
    )
    story = run("inspect", tmp_path / "run/rungs/extended", "--word", "kalaissa").stdout
    assert "!in_ess (!pl !kala)" in story
    assert "N[last=in_ess]" in story


def test_a_language_of_prefixes_is_told_so(tmp_path):
    stems = ["".join(letters) for letters in product("ktp", "ao", "lsm", "au")]
    rows = [
        f"{s}\t{s}ni\tN;LOC\n{s}\twi{s}\tN;PL\n{s}\tvi{s}\tN;DU\n{s}\t{s}\tN;SG\n{s}\tzi{s}\tN;TRI\n"
        for s in stems
    ]
    (tmp_path / "words.tsv").write_text("".join(rows))
    results = reproduce(
        tmp_path / "run", None, PythonEngine(), settings=FEW | {"tables": str(tmp_path / "words.tsv")}
    )
    assert "knows only suffixes" in results["notes"][-1]


def test_without_data_the_treebank_supplies_the_words(finished, tmp_path):
    results = reproduce(tmp_path, None, PythonEngine(), vectors=finished[0] / "vectors.bin", settings=FEW)
    assert results["data"].startswith("turkish-treebanks")
    assert "not comparable" in results["notes"][0]
    assert "evde" in {row.form for name in (words.TRAIN, words.TEST) for row in read_table(tmp_path / name)}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("treshold=0.3", "did you mean threshold?"),
        ("N=3", "N is iterations"),
        ("extended.threshold=0.3", "no key extended.threshold"),
        ("threshold=nan", "a number from -1 to 1"),
        ("iterations=2.5", "a whole number"),
        ("order=random", "one of fewest, table, shuffled"),
        ("rivals=yes", "true or false"),
        ("tables=[]", "a name, or a list"),
        ("tables=finnish", "no finnish-task1-train"),
        ("threshold", "KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_named_before_any_work(run, data, tmp_path, setting, message):
    result = run("reproduce", "ustun", "--data", data, "--set", setting, "--out", tmp_path / "run")
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert not list(tmp_path.iterdir())


def test_missing_data_is_explained(run, data, tmp_path):
    assert (
        "no such data folder" in run("reproduce", "ustun", "--data", tmp_path / "typo", "-o", tmp_path).stderr
    )
    shutil.copytree(data / "sigmorphon2016", tmp_path / "sigmorphon2016")
    assert (
        "no vectors. `make data`"
        in reproduce(tmp_path / "run", tmp_path, PythonEngine(), settings=FEW)["notes"][0]
    )
    (tmp_path / "sigmorphon2016/turkish-task1-dev").unlink()
    with pytest.raises(InputError, match="turkish-task1-dev: is missing"):
        reproduce(tmp_path / "run", tmp_path)


def test_the_ccglab_engine_never_falls_back(run, data, tmp_path):
    result = run(
        "reproduce", "ustun", "--data", data, "--engine", "ccglab", "--ccglab", data, "--out", tmp_path
    )
    assert result.exit_code == 1
    assert not list(tmp_path.iterdir())
