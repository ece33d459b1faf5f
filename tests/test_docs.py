"""The manual's examples run, and print what it says that they print."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import ccglab_bridge
from ccglab_bridge import limits
from ccglab_bridge.formats.compiled import grammar_from_compiled
from ccglab_bridge.formats.source import grammar_from_source, pairs_from_source

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
READERS = {"ccg": grammar_from_source, "supervision": pairs_from_source, "lisp": grammar_from_compiled}


def check_session(run, session):
    """Each `$` line is a command, fed by `printf ... |` or sent to `> file`; `...` skips output.

    It must succeed, unless it ends in a comment such as `# exits with 1`.
    """
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        words, stdin, target = shlex.split(command, comments=True), None, None
        if words[-2] == ">":
            *words, _, target = words
        if words[0] == "printf":
            stdin, words = words[1].replace("\\t", "\t").replace("\\n", "\n"), words[3:]
        printed = stdin
        if words:
            assert words[0] == "ccglab-bridge", command
            result = run(*words[1:], stdin=stdin)
            status = re.search(r"# exits with (\d)$", command)
            assert result.exit_code == int(status[1] if status else 0), f"{command}\n{result.output}"
            printed = result.stdout if target else result.output
        if target:
            Path(target).write_text(printed, encoding="utf-8")
        pattern = ".*?".join(re.escape("".join(part.split())) for part in shown.split("..."))
        assert re.search(pattern, "".join(printed.split())), f"{command}\n{printed}"


@pytest.mark.parametrize(
    "example", ["analyze no-model ev\n...", "analyze --no-option turkish\n...", "--version\nanother text"]
)
def test_a_wrong_example_is_caught(example, run):
    with pytest.raises(AssertionError):
        check_session(run, f"$ ccglab-bridge {example}\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, run, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
    shutil.copytree(ROOT / "grammars", tmp_path / "grammars")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    names = {}
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if language == "console":
            check_session(run, block)
        elif language == "python":
            exec(block, names)
        elif language in READERS:
            assert READERS[language](block)


def test_every_limit_is_stated():
    table = (ROOT / "docs/formats.md").read_text(encoding="utf-8").partition("## Limits")[2]
    stated = {int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", table)}
    assert [name for name, value in vars(limits).items() if name.isupper() and value not in stated] == []


def test_every_public_name_is_listed():
    listed = re.findall(r"`(\w+)`", (ROOT / "docs/api.md").read_text(encoding="utf-8"))
    assert set(ccglab_bridge.__all__) - set(listed) == set()
