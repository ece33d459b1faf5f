"""`import ccglab_bridge` gives what users need, and the module paths of earlier manuals still lead there."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

import ccglab_bridge as bridge

GRAMMARS = Path(__file__).parents[1] / "grammars"
RELEASED_PATHS = """
    ccg.failure.explain ccg.grammar.Scoring ccg.parser.Parser data.corpus.clean data.download.download
    data.embedding.embed data.tables.read_table engines.ccglab.engine.CCGlabEngine
    engines.choose.choose_engine engines.protocol.Settings errors.BridgeError evaluation.browsing.Selection
    evaluation.browsing.allomorphs evaluation.checks.check evaluation.metrics.evaluate
    experiments.coltekin.reproduce experiments.readiness.examine experiments.saved.Saved
    experiments.side_by_side.compare experiments.stories.entry_story experiments.stories.word_stories
    experiments.ustun.recipe.reproduce formats.ccglab_files.convert formats.ccglab_files.read_grammar
    formats.notation.read_words learners.learn.learn learners.morphogenlex.stages.genlex
    learners.morphogenlex.stages.segment learners.store.load_model learners.store.save_model progress.display
    views.derivations.derivation_text views.lexicons.entries_table views.report.export_report
    views.report.write_report
"""


@pytest.mark.parametrize("path", RELEASED_PATHS.split())
def test_a_released_path_holds_the_real_code(path):
    found = resolve_name(f"ccglab_bridge.{path}")
    assert f"ccglab_bridge.{path}".startswith(getattr(found, "__module__", "ccglab_bridge"))


@pytest.mark.parametrize("name", bridge.__all__)
def test_a_public_name_documents_its_arguments(name):
    value = getattr(bridge, name)
    assert value.__doc__
    if inspect.isfunction(value):
        assert all(f"{argument}: " in value.__doc__ for argument in inspect.signature(value).parameters)


def test_type_checkers_see_the_same_names():
    nodes = ast.walk(ast.parse(inspect.getsource(bridge)))
    assert (
        sorted(node.asname for node in nodes if isinstance(node, ast.alias) and node.asname) == bridge.__all__
    )


def test_importing_the_package_loads_no_parser_or_learner():
    script = "import sys, ccglab_bridge; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "ccglab_bridge.learners" not in loaded
    assert "ccglab_bridge.ccg.parser" not in loaded


def test_train_takes_files():
    trained = bridge.train(GRAMMARS / "turkish-nouns.ccg", GRAMMARS / "turkish-nouns.supervision")
    best = bridge.Parser(trained).parse(bridge.read_words("göl ler den")).meanings[0]
    assert (trained.scoring.estimator, bridge.lf_text(best.lf)) == ("likelihood", "!ablative (!plural !lake)")
