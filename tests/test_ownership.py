import os
import subprocess
import sys

import pytest

from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments.runs import RESULTS, open_run, write_json
from ccglab_bridge.files import clear_leftovers, write_text
from ccglab_bridge.ownership import record_beside, replacing_folder, require_our_folder, writing_files


def contents(folder):
    return {path.name: path.read_text() for path in folder.glob("[!.]*") if path.is_file()}


def write_project(folder, text, **options):
    with writing_files(record_beside(folder / "lex"), **options) as scratch:
        write_text(scratch / "lex.ccg", text)
        write_text(scratch / "lex.ind", text)


def test_files_beside_a_stem_are_replaced_only_while_they_are_ours(tmp_path):
    (tmp_path / "lex.ind").write_text("by hand")
    with pytest.raises(InputError, match=r"lex\.ind: was not written by this command.*--force"):
        write_project(tmp_path, "one")
    assert [path.name for path in tmp_path.iterdir()] == ["lex.ind"]
    write_project(tmp_path, "one", force=True)
    write_project(tmp_path, "two")
    (tmp_path / "lex.ccg").write_text("corrected")
    with pytest.raises(InputError, match=r"lex\.ccg: was edited"):
        write_project(tmp_path, "three")
    assert contents(tmp_path) == {"lex.ccg": "corrected", "lex.ind": "two"}
    write_project(tmp_path, "three", named=["lex.ccg"])
    record_beside(tmp_path / "lex").unlink()
    write_project(tmp_path, "three")
    assert contents(tmp_path) == {"lex.ccg": "three", "lex.ind": "three"}


def reproduce(out, seed, force=False, meanwhile=lambda: None):
    def work(folder):
        (folder / "grammar.ccg").write_text(str(seed))
        (folder / f"seed-{seed}.txt").touch()

    with open_run(out, "test", force) as run:
        run.stage("train", work, settings={"seed": seed})
        meanwhile()
        write_json(run / RESULTS, {"seed": seed})


@pytest.mark.parametrize("name", ["grammar.ccg", RESULTS, "seed-1.txt", "seed-2.txt"])
def test_a_rerun_keeps_an_edit_unless_forced(tmp_path, name):
    reproduce(tmp_path, 1)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name}: was (edited|not written)"):
        reproduce(tmp_path, 2)
    assert contents(tmp_path) == before
    reproduce(tmp_path, 2, force=True)
    assert "mine" not in contents(tmp_path).values()
    reproduce(tmp_path, 3)


def test_an_edit_made_during_a_rerun_is_kept(tmp_path):
    reproduce(tmp_path, 1)
    with pytest.raises(InputError, match="was edited"):
        reproduce(tmp_path, 2, meanwhile=lambda: write_text(tmp_path / "grammar.ccg", "mine"))
    assert contents(tmp_path)["grammar.ccg"] == "mine"


def test_a_file_managers_clutter_does_not_make_a_folder_someone_elses(tmp_path):
    (tmp_path / ".DS_Store").touch()
    require_our_folder(tmp_path, "model", has_record=False)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="holds other files"):
        require_our_folder(tmp_path, "model", has_record=False)


def test_replacing_a_folder_carries_over_what_was_never_ours(tmp_path):
    for name in ("old.json", "grammar.ccg", "notes.txt"):
        write_text(tmp_path / "model" / name, "old")
    with replacing_folder(tmp_path / "model", ["old.json", "grammar.ccg"]) as new:
        write_text(new / "grammar.ccg", "new")
    assert contents(tmp_path / "model") == {"grammar.ccg": "new", "notes.txt": "old"}


@pytest.mark.skipif(os.name != "posix", reason="needs kill -9")
def test_what_a_killed_writer_left_is_cleared_next_time(tmp_path):
    model = tmp_path / "model"
    write_text(model / "grammar.ccg", "old")
    killed_in_mid_swap = (
        "import os, pathlib, sys; from ccglab_bridge.ownership import replacing_folder\n"
        "with replacing_folder(model := pathlib.Path(sys.argv[1]), []) as new:\n"
        "    model.rename(new.with_name('old')); os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", killed_in_mid_swap, model], check=False)
    assert [path.name[:8] for path in tmp_path.iterdir()] == [".partial"]
    (at_work := tmp_path / f".partial-{os.getppid()}-model").mkdir()
    clear_leftovers(model)
    assert set(tmp_path.iterdir()) == {model, at_work}
    assert contents(model) == {"grammar.ccg": "old"}
