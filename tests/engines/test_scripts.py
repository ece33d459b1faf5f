"""`make compare` and `make bench`."""

import sys

import pytest
from click.testing import CliRunner

from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.engines.supervision import unreachable
from scripts import compare_engines


def test_the_default_job_can_be_learned():
    grammar, pairs = compare_engines.example_job()
    assert len(pairs) == 59
    assert not unreachable(grammar, pairs, Scoring("ccglab", "3.4"))


def test_compare_shows_agreement_and_both_times(ccglab_homes):
    result = CliRunner().invoke(compare_engines.main, ["--ccglab", str(ccglab_homes[0])])
    assert result.exit_code == 0
    shown = " ".join(result.stdout.split())
    assert "B: Python" in shown and "Weights that differ 0" in shown and "On which they disagree 0" in shown


def test_compare_without_ccglab_says_what_is_missing(tmp_path):
    result = CliRunner().invoke(compare_engines.main, ["--ccglab", str(tmp_path)])
    assert result.exit_code == 1
    assert "is not a CCGlab folder" in result.stderr


def test_the_bench_counts_a_childs_memory_and_reports_its_failure():
    measuring = pytest.importorskip("scripts.bench.measuring", reason="psutil is not installed")
    child = "import time; held = b'x' * 80_000_000; time.sleep(1.1); print(7, 0.25)"
    parent = "import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])"
    measure = measuring.measure([sys.executable, "-c", parent, child])
    assert measure.megabytes > 80
    assert (measure.answer, measure.inner_seconds) == ("7", 0.25)
    with pytest.raises(measuring.FailedError, match="no luck"):
        measuring.measure([sys.executable, "-c", "raise SystemExit('no ' + 'luck')"])


def test_the_bench_keeps_our_row_when_its_peer_is_absent():
    measuring = pytest.importorskip("scripts.bench.measuring", reason="psutil is not installed")
    ours = measuring.Row("work", "input", note="9 words/s")
    row = measuring.beside(ours, "Rival", lambda: measuring.peer_call("learn", needs="no_such_peer"))
    assert row.peer is None
    assert row.note.startswith("9 words/s; Rival skipped: needs no_such_peer")


def test_the_bench_skips_what_lacks_its_data(tmp_path):
    bench = pytest.importorskip("scripts.bench.__main__", reason="psutil is not installed")
    result = CliRunner().invoke(bench.main, ["--shared", str(tmp_path), "train", "help"])
    assert result.exit_code == 0
    assert "| `--help` |" in result.stdout
    assert "`train`: " in result.stdout and "18-real-150 is absent" in result.stdout
