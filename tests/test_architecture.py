"""Imports point one way, and light commands stay light."""

import ast
import subprocess
import sys
from pathlib import Path

import ccglab_bridge

PACKAGE = Path(ccglab_bridge.__file__).parent
LAYERS = [
    ["ccg"],
    ["formats"],
    ["engines", "data"],
    ["evaluation", "learners"],
    ["views", "experiments"],
    ["cli"],
]
HEIGHT = {package: height for height, layer in enumerate(LAYERS) for package in layer}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_point_one_way():
    uses = {
        (package, name.split(".")[1])
        for package in HEIGHT
        for path in (PACKAGE / package).rglob("*.py")
        for name in imported(path)
        if name.startswith("ccglab_bridge.") and name.split(".")[1] in HEIGHT.keys() - {package}
    }
    assert ("formats", "ccg") in uses
    assert not {(user, used) for user, used in uses if HEIGHT[used] > HEIGHT[user] or (used, user) in uses}


def test_only_the_command_line_uses_click():
    users = {
        path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py") if "click" in imported(path)
    }
    assert users == {"cli"}


def test_help_and_parse_load_no_heavy_library():
    script = "import sys, ccglab_bridge.cli.parse; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"gensim", "jinja2", "matplotlib", "numpy", "rich", "scipy"} & set(loaded)
