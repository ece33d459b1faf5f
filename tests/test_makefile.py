"""The Makefile, run with stand-ins for Python, pip and the command, which only log their arguments."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

PYTHON = """#!/bin/sh
case "$1 $2" in
"-c "*) echo "(3, {minor})" ;;
"-m venv")
    [ "$3" != --clear ] || rm -rf .venv
    mkdir -p .venv/bin
    [ -e .venv/bin/python ] || cp "$0" .venv/bin/python
    printf '#!/bin/sh\\n[ "$(.venv/bin/python -c .)" != "(3, 14)" ]\\n' > .venv/bin/pip
    printf '#!/bin/sh\\necho "$@" >> calls\\n' > .venv/bin/ccglab-bridge
    chmod +x .venv/bin/* ;;
esac
"""


@pytest.fixture
def make(tmp_path):
    if not shutil.which("make"):
        pytest.skip("make is not installed")
    shutil.copy(Path(__file__).parents[1] / "Makefile", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    for minor in (12, 13, 14):
        (tmp_path / f"python3.{minor}").write_text(PYTHON.format(minor=minor))
        (tmp_path / f"python3.{minor}").chmod(0o755)

    def invoke(*arguments):
        # make takes its variables, such as VECTORS, from the environment too.
        bare = {"PATH": os.environ["PATH"]}
        return subprocess.run(["make", *arguments], cwd=tmp_path, env=bare, capture_output=True).returncode

    return invoke


def test_a_venv_from_another_python_is_replaced_and_a_good_one_is_kept(make, tmp_path):
    assert make("train", "PYTHON=./python3.14") != 0
    assert make("train", "PYTHON=./python3.13") == 0
    (mark := tmp_path / ".venv/mark").touch()
    assert make("train") == make("train", "PYTHON=./python3.13") == 0
    assert mark.exists()
    assert make("train", "PYTHON=./python3.12") == 0
    assert not mark.exists()


def test_compare_runs_the_same_job_with_both_engines(make, tmp_path):
    assert make("data", "compare", "PYTHON=./python3.13", "SET=c=0.2 order=table") == 0
    job = "reproduce ustun --data data --set c=0.2 --set order=table"
    assert (tmp_path / "calls").read_text().splitlines() == [
        "download --data data --vectors",
        f"{job} --engine ccglab --out runs/ustun",
        f"{job} --engine python --out runs/ustun-python",
        "compare runs/ustun runs/ustun-python --tolerance 0",
    ]
