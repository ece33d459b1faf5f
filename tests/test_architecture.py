"""Imports point one way, and light commands stay light."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

import ccglab_bridge

PACKAGE = Path(ccglab_bridge.__file__).parent
LAYERS = [
    ["ccg", "jit"],
    ["formats"],
    ["engines", "data"],
    ["evaluation", "learners"],
    ["views", "experiments"],
    ["cli"],
]
HEIGHT = {package: height for height, layer in enumerate(LAYERS) for package in layer}


def imported(path, root=PACKAGE):
    """Every name that a module imports, in full."""
    package = ["ccglab_bridge", *path.relative_to(root).parts[:-1]]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def upward_imports(root):
    uses = {
        (package, name.split(".")[1])
        for package in HEIGHT
        for path in (root / package).rglob("*.py")
        for name in imported(path, root)
        if name.startswith("ccglab_bridge.") and name.split(".")[1] in HEIGHT.keys() - {package}
    }
    return {(user, used) for user, used in uses if HEIGHT[used] > HEIGHT[user] or (used, user) in uses}


def users_of(module, root=PACKAGE):
    """The top-level folders that import `module` or anything in it."""
    return {
        path.relative_to(root).parts[0]
        for path in root.rglob("*.py")
        if any(f"{name}.".startswith(f"{module}.") for name in imported(path, root))
    }


def test_imports_point_one_way():
    assert not upward_imports(PACKAGE)


def test_only_the_command_line_uses_click():
    assert users_of("click") == {"cli"}


def test_only_one_package_uses_numba():
    assert users_of("numba") == {"jit"}


def test_only_data_and_experiments_know_turkish():
    assert users_of("ccglab_bridge.data.turkish") == {"data", "experiments"}


def test_the_guards_catch_what_they_are_for(tmp_path):
    (tmp_path / "ccg").mkdir()
    (tmp_path / "ccg/terms.py").write_text("from ..views import tables\nfrom click import echo\n")
    assert upward_imports(tmp_path) == {("ccg", "views")}
    assert users_of("click", tmp_path) == {"ccg"}


def test_no_module_needs_unix_to_be_imported():
    for module in ("fcntl", "resource", "pwd", "termios"):
        assert not users_of(module)


def test_a_name_is_defined_once():
    classes = Counter(
        node.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in classes.items() if count > 1] == []


def test_help_and_parse_load_no_heavy_library():
    script = "import sys, ccglab_bridge.cli.parse; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"gensim", "jinja2", "matplotlib", "numpy", "rich", "scipy"} & set(loaded)
