"""Real grammars against the parses recorded from CCGlab 7.3."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.names import fold
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.formats.ccglab_files import read_grammar
from ccglab_bridge.formats.compiled import compiled_grammar_text
from ccglab_bridge.formats.notation import read_words

GRAMMARS = """combinators control-ecm control-ecm-raised corner dowty hello-world idioms latin-balbus noqnoc
    pftl turkish-relatives turkish-segments unary-rule""".split()  # noqa: SIM905


@pytest.mark.parametrize("name", [name for name in GRAMMARS if name != "control-ecm-raised"])
def test_source_compiles_to_the_authors_file(shared, name):
    folder = shared / "ccglab/conformance" / name
    source, compiled = read_grammar(folder / "grammar.ccg"), read_grammar(folder / "grammar.ccg.lisp")
    assert source == compiled
    assert fold(compiled_grammar_text(source)) == fold(compiled_grammar_text(compiled))


@pytest.mark.parametrize("estimator", ["ccglab", "likelihood"])
@pytest.mark.parametrize("name", GRAMMARS)
def test_every_recorded_run(shared, name, estimator):
    folder = shared / "ccglab/conformance" / name
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    grammar = read_grammar(folder / "grammar.ccg.lisp")
    parsers = {
        (rules, normal_form): Parser(
            replace(grammar, scoring=Scoring(estimator, "7.3", frozenset(names), normal_form))
        )
        for rules, names in expected["rule_sets"].items()
        for normal_form in (True, False)
    }
    for case in expected["cases"]:
        for run in case["runs"]:
            parse = parsers[run["rules"], run["normal_form"]].parse(read_words(case["input"]), best=None)
            assert parse.derivations == run["derivations"], case["input"]
            assert {word.key for word in parse.unknown} == set(case.get("unknown_tokens", []))
            if not run.get("captures_free_variable"):
                ours = Counter(
                    (fold(str(m.category)), fold(str(m.lf)), m.derivations) for m in parse.meanings
                )
                theirs = Counter((fold(r["category"]), fold(r["lf"]), r["count"]) for r in run["results"])
                assert ours == theirs, case["input"]
