import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.small_run import MARKUP


def test_the_same_run_gives_the_same_bytes_anywhere(run, small_run, tmp_path):
    assert run("report", small_run).stdout == f"{small_run / 'report.html'}\n"
    moved = shutil.copytree(small_run, tmp_path / "moved", ignore=shutil.ignore_patterns("report.html"))
    (tmp_path / "matplotlibrc").write_text("axes.facecolor: black\n")
    command = [sys.executable, "-m", "ccglab_bridge", "report", "moved"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": "7", "LC_ALL": "C"}, check=True)
    assert (moved / "report.html").read_bytes() == (small_run / "report.html").read_bytes()


def test_the_page_is_drawn_again_only_when_the_run_changes(run, small_run, tmp_path):
    run("report", small_run)
    folder = shutil.copytree(small_run, tmp_path / "run")
    page = folder / "report.html"
    before = page.stat().st_ino
    run("report", folder)
    assert page.stat().st_ino == before
    for optional in ("train.jsonl", "test.jsonl", "dropped.tsv"):
        (folder / optional).unlink()
    run("report", folder)
    assert 'id="wrong"' not in page.read_text("utf-8")


def test_export_writes_each_table_and_plot(run, small_run, tmp_path):
    assert run("report", small_run, "--export", tmp_path).exit_code == 0
    plots = {path.stem: ElementTree.parse(path) for path in tmp_path.glob("*.svg")}
    assert set(plots) == {"accuracy-by-suffixes", "confusion-matrix", "cosines", "curve-passes", "heat-map"}
    assert {MARKUP[0], "$_%"} <= set(plots["curve-passes"].getroot().itertext())
    assert "Threshold 0.25" in plots["cosines"].getroot().itertext()
    assert "'=1+1,1,72.8\n" in (tmp_path / "table-6-1.csv").read_text("utf-8")
    assert r"50\%\_a\textbackslash{}b & 1 & 72.80" in (tmp_path / "table-6-1.tex").read_text("utf-8")
    assert (tmp_path / "accuracy-by-suffixes.csv").read_text().splitlines()[1:] == ["1,3,0,3", "2,2,1,1"]


def test_nothing_of_the_users_is_overwritten(run, small_run, tmp_path):
    (tmp_path / "lexicon.csv").write_text("mine")
    assert "holds other files" in run("report", small_run, "--export", tmp_path).stderr
    assert "end its name in .html" in run("report", small_run, "-o", small_run / "grammar.ccg").stderr
    assert "not a run folder" in run("report", tmp_path).stderr
    assert (tmp_path / "lexicon.csv").read_text() == "mine"


@pytest.mark.parametrize(("name", "text"), [("test.jsonl", '{"word": "ev"}'), ("results.json", "{}")])
def test_a_damaged_run_is_named(run, small_run, tmp_path, name, text):
    folder = shutil.copytree(small_run, tmp_path / "run")
    (folder / name).write_text(text)
    result = run("report", folder)
    assert result.exit_code == 1
    assert f"{name}: the run is damaged" in result.stderr


@pytest.mark.parametrize("name", ["paper/table-6-1.tex", "run/report.html"])
def test_an_edited_export_or_page_is_kept_unless_forced(run, small_run, tmp_path, name):
    folder = shutil.copytree(small_run, tmp_path / "run")
    command = ("report", folder, "--export", tmp_path / "paper")
    run(*command)
    (tmp_path / name).write_text("my caption")
    assert f"{name}: was edited" in run(*command).stderr
    assert (tmp_path / name).read_text() == "my caption"
    assert run(*command, "--force").exit_code == 0
    assert (tmp_path / name).read_text("utf-8") != "my caption"
