"""The Python engine against training and ranking recorded from CCGlab, bit for bit."""

import json
from dataclasses import replace

import pytest

from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.python.engine import PythonEngine, pair_derivatives
from ccglab_bridge.errors import InputError, ScoreOverflowError
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs
from ccglab_bridge.formats.notation import read_lf, read_words

CASES = [1, 2, 4, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18]


def tree(derivation):
    return [derivation.rule, *map(tree, derivation.children)] if derivation.children else derivation.item.key


def check_ranking(grammar, recorded):
    inputs = [read_words(each["input"]) for each in recorded]
    for words, parse, expected in zip(
        inputs, PythonEngine().rank(grammar, inputs, None), recorded, strict=True
    ):
        assert parse.derivations == expected["derivations"]
        if expected["best_lf"] is None:
            assert not parse.meanings
            continue
        best = parse.meanings[0]
        assert (best.lf, best.score) == (read_lf(expected["best_lf"]), expected["best_lf_score"])
        assert tree(best.derivation) == expected["best_derivation"]["tree"]
        assert best.derivation_score == expected["best_derivation"]["score"]
        totals = {read_lf(lf): (score, count) for lf, score, count in expected["lfs"]}
        assert {each.lf: (each.score, each.derivations) for each in parse.meanings} == totals
        assert Parser(grammar).parse(words, best=1).meanings[0].lf == best.lf


@pytest.mark.parametrize("version", ["3.4", "7.3"])
@pytest.mark.parametrize("number", CASES)
def test_case(shared, number, version):
    (folder,) = (shared / "ccglab/cases").glob(f"{number:02}-*")
    params = json.loads((folder / "params.json").read_text(encoding="utf-8"))
    expected = json.loads((folder / f"expected-{version}.json").read_text(encoding="utf-8"))
    scoring = Scoring("ccglab", version, normal_form=params["normal_form_7.3"] if version == "7.3" else None)
    options = [params[name] for name in ("iterations", "alpha0", "c", "beam", "beam_exp", "xp")]
    if "unsupported" in expected:
        with pytest.raises(InputError, match="extrapolation"):
            Settings(scoring, *options)
        return
    grammar, pairs = read_grammar(folder / "grammar.ind"), read_pairs(folder / "train.sup")
    settings = Settings(scoring, *options)
    if "ranking_before_training" in expected:
        check_ranking(replace(grammar, scoring=scoring), expected["ranking_before_training"])
    if "error" in expected:
        with pytest.raises(ScoreOverflowError):
            PythonEngine().train(grammar, pairs, settings)
        return
    trained = PythonEngine().train(grammar, pairs, settings)
    assert {str(item.key): item.weight for item in trained.items} == expected["weights"]
    assert list(map(len, pair_derivatives(grammar, pairs, settings))) == expected["active_keys_per_pair"]
    check_ranking(trained, expected["ranking"])
