"""`evaluate`, `generate` and `type-raise` on a grammar."""

import json
import os
import shutil

from ccglab_bridge.cli import suite
from ccglab_bridge.files import shipped

GRAMMAR, SUITE = (shipped("grammars") / f"turkish-clauses.{suffix}" for suffix in ("ccg", "supervision"))


def test_a_suite_exits_with_1_on_a_failure(run):
    assert run("evaluate", GRAMMAR, SUITE).exit_code == 0
    result = run("evaluate", GRAMMAR, SUITE, "--no-segment", "--format", "json")
    assert result.exit_code == 1
    assert "parses with --segment" in json.loads(result.stdout)["failures"][0]["reasons"][-1]
    assert run("evaluate", "turkish", "table.tsv", "--watch").exit_code == 2


def test_watch_runs_again_on_each_save_and_outlives_a_syntax_error(run, tmp_path, monkeypatch):
    grammar, text = shutil.copy(GRAMMAR, tmp_path / "g.ccg"), GRAMMAR.read_text(encoding="utf-8")
    saves = [text + "oops", None, text.replace("gül ", "gul "), None, None]

    def editor(seconds):
        if not saves:
            raise KeyboardInterrupt
        if saved := saves.pop(0):
            grammar.write_text(saved, encoding="utf-8")
            os.utime(grammar, (len(saves), len(saves)))

    monkeypatch.setattr(suite.time, "sleep", editor)
    result = run("evaluate", grammar, SUITE, "--watch")
    assert (result.stderr.count("Watching"), result.stderr.count("Error"), result.exit_code) == (3, 1, 1)
    assert "31 passed" in result.stdout and "unknown word `güldü`" in result.stdout


def test_generate_answers_every_line(run):
    result = run("generate", GRAMMAR, stdin="% a note\n!past (!come !girl);\n!fly !bird\n(\n")
    assert result.stdout == "!past (!come !girl)\tkız gel -di\n!fly !bird\t\n(\t\n"
    assert "no entry has !fly" in result.stderr and "Error: <stdin>:4" in result.stderr
    assert result.exit_code == 1


def test_type_raising_lets_clusters_coordinate(run, tmp_path):
    (tmp_path / "s.supervision").write_text("adam kıza kuşu ve kadına koyunu verdi;", encoding="utf-8")
    assert run("type-raise", GRAMMAR, "--tags", "v", "-o", tmp_path / "raised.ccg").exit_code == 0
    codes = [
        run("evaluate", each, tmp_path / "s.supervision").exit_code
        for each in (GRAMMAR, tmp_path / "raised.ccg")
    ]
    assert codes == [1, 0]
    assert run("evaluate", tmp_path / "raised.ccg", SUITE).exit_code == 0
