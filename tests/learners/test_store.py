import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.turkish import ready_rows
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.bayesian.model import BayesianModel
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.store import load_model, save_model

ROWS = [Row("Van", "N;NOM", "Van"), Row("Van", "N;LOC", "Van'da"), Row("kız", "N;NOM", "kız")]


@pytest.fixture
def saved(tmp_path):
    save_model(learn(ROWS, "syllable"), tmp_path / "model")
    return tmp_path / "model"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_loaded_model_keeps_its_spelling_and_training_forms(saved):
    model = load_model(saved)
    assert model.generate("VAN", "n; loc")[0].form == "Van'da"
    assert model.analyze("KIZDA")[0].lemma == "kız"
    assert model.forms == {"van", "vanda", "kız"}


def test_a_model_replaces_a_model_with_the_same_bytes(saved):
    before = contents(saved.parent)
    save_model(load_model(saved), saved)
    assert contents(saved.parent) == before


def test_a_failed_save_leaves_the_earlier_model(saved, monkeypatch):
    def fill_disk(self, folder):
        raise OSError(28, "No space left on device", str(folder / "beliefs.json"))

    before = contents(saved.parent)
    monkeypatch.setattr(BayesianModel, "save", fill_disk)
    with pytest.raises(OSError, match="No space") as failure:
        save_model(learn(ROWS[:1], "syllable"), saved)
    assert failure.value.filename == str(saved)
    assert contents(saved.parent) == before


def test_an_edited_model_is_kept_unless_forced(saved):
    (saved / "grammar.ccg").write_text("% corrected")
    (saved / "notes.txt").write_text("mine")
    before = contents(saved.parent)
    with pytest.raises(InputError, match=r"grammar\.ccg: was edited.*--lexicon.*--force"):
        save_model(learn(ROWS, "syllable"), saved)
    assert contents(saved.parent) == before
    save_model(learn(ROWS, "syllable"), saved, force=True)
    assert load_model(saved).method == "syllable"
    assert (saved / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("target", ["model", ".", "model/notes.txt"])
def test_nothing_that_is_not_ours_is_overwritten(saved, target):
    (saved / "notes.txt").write_text("mine")
    before = contents(saved.parent)
    with pytest.raises(InputError, match="choose another"):
        save_model(learn(ROWS, "syllable"), saved.parent / target)
    assert contents(saved.parent) == before


def from_the_future(folder):
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | {"format": 99}))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "beliefs.json").unlink(), r"beliefs\.json is missing"),
        (lambda folder: (folder / "grammar.ccg").write_text(""), r"grammar\.ccg has changed"),
        (lambda folder: (folder / "model.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "model.json").write_text("[]"), "not the manifest"),
        (lambda folder: (folder / "model.json").unlink(), "not a model"),
        (shutil.rmtree, "no such model"),
        (from_the_future, "upgrade"),
    ],
)
def test_a_damaged_or_newer_model_says_so(saved, damage, message):
    damage(saved)
    with pytest.raises(InputError, match=message):
        load_model(saved)


def test_the_ready_model_is_learned_once_and_again_if_damaged(tmp_path, monkeypatch):
    reads = []
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(ready_rows, "ready_rows", lambda: reads.append(1) or ROWS)
    with ThreadPoolExecutor(3) as pool:
        models = list(pool.map(load_model, ["turkish"] * 3))
    assert [model.analyze("Van’da")[0].tags for model in models] == ["N;LOC"] * 3
    assert len(reads) == 1
    next(tmp_path.rglob("table.json")).write_text("")
    assert load_model("turkish").knows("van")
    assert len(reads) == 2


def test_the_ready_model_works_where_no_cache_can_be_made(tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    monkeypatch.setattr(ready_rows, "ready_rows", lambda: ROWS)
    assert load_model("turkish").knows("kız")
    assert "cannot keep the model" in caplog.text
