import pytest

from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.engines.ccglab.engine import CCGlabEngine
from ccglab_bridge.engines.ccglab.install import find_ccglab
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.errors import EngineError, InputError
from ccglab_bridge.formats.source import grammar_from_source, pairs_from_source


def folder(path, version, more=""):
    """Only the line by which an install is recognised."""
    (path / "bin").mkdir(parents=True)
    (path / "bin/ccg.lisp").write_text(f'(defun which-ccglab () "CCGlab, version {version}") {more}')
    (path / "bin/ccglab").touch(mode=0o755)
    return path


def test_the_option_wins_over_the_variable_and_that_over_path(tmp_path, monkeypatch):
    named, variable, on_path = (folder(tmp_path / name, "7.3") for name in "abc")
    (tmp_path / "ccglab").symlink_to(on_path / "bin/ccglab")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CCGLAB_HOME", str(variable))
    assert find_ccglab(named).source == named / "bin/ccg.lisp"
    assert find_ccglab().source == variable / "bin/ccg.lisp"
    monkeypatch.delenv("CCGLAB_HOME")
    assert find_ccglab().source == on_path / "bin/ccg.lisp"


def test_what_is_missing_or_wrong_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CCGLAB_HOME", raising=False)
    for home, message in [
        (None, "CCGlab was not found"),
        (tmp_path, "has no bin/ccg.lisp"),
        (folder(tmp_path / "old", "5.2"), "is CCGlab 5.2; 3.4 or 7.3 is needed"),
        (folder(tmp_path / "good", "3.4"), "needs SBCL.*apt install sbcl"),
    ]:
        with pytest.raises(EngineError, match=message):
            CCGlabEngine(home)


@pytest.mark.parametrize(
    ("scoring", "error", "message"),
    [
        (Scoring("ccglab", "7.3"), EngineError, "asks for CCGlab 7.3, but .* is 3.4"),
        (Scoring("likelihood", "3.4"), InputError, "only with the `ccglab` estimator"),
        (Scoring("ccglab", "3.4", normal_form=True), EngineError, "3.4 has no normal-form parsing"),
        (Scoring("ccglab", "3.4"), EngineError, "(?s)SBCL stopped .* end of file.*ccg.lisp"),
    ],
)
def test_training_that_the_install_cannot_do_is_refused(sbcl, tmp_path, scoring, error, message):
    engine = CCGlabEngine(folder(tmp_path, "3.4", "(cut short"), cache=tmp_path / "cache")
    with pytest.raises(error, match=message):
        engine.train(grammar_from_source("a n := N : !a;"), pairs_from_source("a : !a;"), Settings(scoring))
