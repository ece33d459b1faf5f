"""The engine with real CCGlab."""

import json
import subprocess
from dataclasses import replace

import pytest

from ccglab_bridge.ccg.categories import Atom, Functor, atom
from ccglab_bridge.ccg.grammar import Entry, Grammar, Pair, Scoring
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import Apply, Const, affix
from ccglab_bridge.engines.ccglab.engine import CCGlabEngine
from ccglab_bridge.engines.ccglab.sbcl import Resources
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.python.engine import PythonEngine
from ccglab_bridge.errors import ScoreOverflowError
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs
from ccglab_bridge.formats.notation import read_lf, read_words
from ccglab_bridge.formats.source import grammar_from_source
from scripts.answers import answers, tree
from scripts.plain_ccglab import training_command
from scripts.random_grammars import random_trial
from scripts.record_ccglab import recorded
from tests.engines.ccglab.test_driver import AWKWARD


def grammar_for(engine, source, estimator="ccglab"):
    return replace(grammar_from_source(source), scoring=Scoring(estimator, engine.version))


def tree_text(nested):
    return f"({' '.join(map(tree_text, nested))})" if isinstance(nested, list) else str(nested)


def assert_ranks(engine, grammar, recorded_ranking):
    parses = engine.rank(grammar, [read_words(each["input"]) for each in recorded_ranking], None)
    for parse, expected in zip(parses, recorded_ranking, strict=True):
        # Recorded in order of first appearance, and the later wins a tie.
        lfs = sorted(expected.get("lfs", []), key=lambda lf: lf[1])[::-1]
        assert [(m.lf, m.score, m.derivations) for m in parse.meanings] == [
            (read_lf(a), b, c) for a, b, c in lfs
        ]
        assert parse.derivations == expected["derivations"]
        for best in parse.meanings[:1]:
            assert best.lf == read_lf(expected["best_lf"])
            assert best.derivation_score == expected["best_derivation"]["score"]
            assert tree(best.derivation) == tree_text(expected["best_derivation"]["tree"])


@pytest.mark.parametrize("number", [1, 2, 4, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18])
def test_case(engine, shared, number):
    [folder] = (shared / "ccglab/cases").glob(f"{number:02}-*")
    given, expected = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("params", f"expected-{engine.version}")
    )
    if "unsupported" in expected:
        pytest.skip("3.4 has no extrapolation")
    scoring = Scoring(
        "ccglab", engine.version, normal_form=engine.version == "7.3" and given["normal_form_7.3"]
    )
    settings = Settings(scoring, *map(given.get, ("iterations", "alpha0", "c", "beam", "beam_exp", "xp")))
    grammar, pairs = (
        replace(read_grammar(folder / "grammar.ind"), scoring=scoring),
        read_pairs(folder / "train.sup"),
    )
    assert_ranks(engine, grammar, expected.get("ranking_before_training", []))
    if "error" in expected:
        with pytest.raises(ScoreOverflowError):
            engine.train(grammar, pairs, settings)
    else:
        trained = engine.train(grammar, pairs, settings)
        assert {str(item.key): item.weight for item in trained.items} == expected["weights"]
        assert_ranks(engine, trained, expected["ranking"])


def test_shards_answer_as_plain_ccglab_did(engine):
    for trial, expected in recorded(engine.version):
        if not trial.settings.beam:
            assert answers(engine, trial) == expected


@pytest.mark.parametrize("seed", range(100, 110))
def test_the_engines_agree_on_a_random_grammar(engine, seed):
    trial = random_trial(seed, engine.version)
    assert answers(engine, trial) == answers(PythonEngine(), trial)


@pytest.mark.parametrize(
    "name", ["latin-balbus", "turkish-relatives", "corner", "dowty", "control-ecm-raised"]
)
def test_the_engines_train_real_grammars_alike(engine, shared, name):
    folder, scoring = shared / "ccglab/conformance" / name, Scoring("ccglab", engine.version)
    grammar = replace(read_grammar(folder / "grammar.ccg.lisp"), scoring=scoring)
    cases = json.loads((folder / "expected.json").read_bytes())["cases"]
    inputs = [read_words(case["input"]) for case in cases if "captures_free_variable" not in str(case)]
    pairs = [
        Pair(parse.words, each.lf)
        for parse in engine.rank(grammar, inputs, 2)
        for each in parse.meanings[-1:]
    ]
    trained = engine.train(grammar, pairs, Settings(scoring))
    assert trained == PythonEngine().train(grammar, pairs, Settings(scoring))
    assert len(pairs) > 2


def test_ccglab_itself_trains_on_the_files_that_we_write(engine, tmp_path):
    trial = random_trial(7, engine.version)
    grammar = replace(trial.grammar, scoring=Scoring("ccglab", engine.version))
    command, output = training_command(engine.install, grammar, trial.pairs, tmp_path)
    subprocess.run(command, check=True, capture_output=True)
    trained = engine.train(grammar, trial.pairs, Settings(grammar.scoring))
    assert read_grammar(output).items == trained.items != grammar.items


def test_any_word_keeps_its_spelling_and_stays_distinct(engine):
    names, suffix, noun = (
        list(map(literal, AWKWARD)),
        literal("-s"),
        Atom(literal("nil"), ((literal("dir"), literal("t")),)),
    )
    entries = [Entry(key, name, name, noun, Const(name)) for key, name in enumerate(names, 2)]
    plural = Entry(1, suffix, suffix, Functor(noun, "\\", noun), affix([Const(suffix)]))
    grammar = Grammar((plural, *entries), Scoring("ccglab", engine.version))
    found = [
        each for parse in engine.rank(grammar, [(name, suffix) for name in names]) for each in parse.meanings
    ]
    assert [each.lf for each in found] == [Apply(Const(suffix), Const(name)) for name in names]
    assert [each.lf.argument.name.text for each in found] == AWKWARD
    assert {str(each.category) for each in found} == {str(noun)}


@pytest.mark.parametrize("estimator", ["ccglab", "likelihood"])
@pytest.mark.parametrize("category", [None, atom("NP")])
def test_parse_splits_by_category_as_the_python_parser_does(engine, estimator, category):
    grammar = grammar_for(
        engine,
        r"""Ev n := N : !Ev; ler a := N\N : \x.!Plu x; ler a := Np[Num=pl]\N : \x.!Plu x;
            ler a := Np[Num=pl]\N : \x.!Poss x;""",
        estimator,
    )
    grammar = grammar.reweighted({1: 1, 2: 0.25, 3: 0.5, 4: 0.625}, grammar.scoring)
    [parse] = engine.parse(grammar, [read_words("ev ler")], 3, category)
    expected = Parser(grammar).parse(read_words("ev ler"), 3, category=category)
    assert parse.derivations == expected.derivations == (2 if category else 3)
    for ours, theirs in zip(parse.meanings, expected.meanings, strict=True):
        assert (str(ours.category), str(ours.lf)) == (str(theirs.category), str(theirs.lf))
        assert ours.derivation == theirs.derivation
        assert (ours.score, ours.probability) == pytest.approx((theirs.score, theirs.probability))


def test_a_free_variable_is_captured_as_ccglab_captures_it(engine):
    [parse] = engine.rank(grammar_for(engine, r"a n := S/S : \p.!a p x;"), [read_words("a a")])
    assert str(parse.meanings[0].lf) == r"(\x1.((!a ((!a x1) x1)) x1))"


def test_a_division_by_zero_costs_only_its_input(engine, caplog):
    grammar = grammar_for(engine, r"a n := N/N : \x.!a x; b n := N : !b; (r) N : lf --> S : \x.!r x;")
    parses = engine.rank(
        grammar.reweighted({1: 0, 2: 0, 3: 0}, grammar.scoring), [read_words("a b"), read_words("b")]
    )
    assert [(parse.exact, parse.derivations) for parse in parses] == [(False, 0), (True, 2)]
    assert "stopped parsing `a b`: CCGlab divides by zero" in caplog.text


def test_inputs_past_a_limit_are_reported_and_the_rest_are_parsed(engine, caplog):
    source = (
        r"a n := N : !a; grow n := N/M : \x.x x x; grown n := M : \x.x x x;" + r"s a := N\N : \x.!s x;" * 12
    )
    source += r"twice a := N\*N : \x.!and x x;"
    small = CCGlabEngine(engine.install.source.parent, resources=Resources(heap_mb=200, processes=1))
    inputs = list(
        map(read_words, ["a s s s s s s", "grow grown", "a " * 61, "a" + " twice" * 40, "a s", "a b"])
    )
    parses = small.rank(grammar_for(engine, source), inputs)
    assert [(p.exact, p.derivations) for p in parses] == [(False, 0)] * 4 + [(True, 12), (True, 0)]
    assert parses[-1].unknown == read_words("b")
    for message in (
        "more than 655,360 derivations",
        "no normal form",
        "more than 60 tokens",
        "100,000 parts",
    ):
        assert message in caplog.text
