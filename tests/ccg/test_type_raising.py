import json

import pytest

from ccglab_bridge import InputError, Parser, read_category, read_grammar, read_words
from ccglab_bridge.ccg.type_raising import type_raise
from ccglab_bridge.engines.ccglab.install import find_ccglab
from ccglab_bridge.formats.source import grammar_from_source
from scripts.plain_ccglab import type_raised


def verbs(categories):
    return grammar_from_source("".join(f"w v := {each} : !w;" for each in categories.split()))


# What CCGlab 7.3's compiler answers, but for rules that never apply.
@pytest.mark.parametrize(
    ("categories", "expected"),
    [
        (r"(S\NP)/NP S", r"NP>(S\NP)\((S\NP)/NP)"),
        (r"S\NP[a=1] S\NP[a=2]", r"NP[a=1]>S/(S\NP[a=1]) NP[a=2]>S/(S\NP[a=2])"),
        (r"S\NP[a=1] S\NP", r"NP>S/(S\NP)"),
        (r"S\NP[a=1,b=1] S\NP[a=1,c=2]", r"NP[a=1]>S/(S\NP[a=1,c=2])"),
        (r"S\NP[a=?x] S\NP[a=1]", r"NP[a=1]>S/(S\NP[a=1])"),
        (r"S\NP[a=?x] S\NP[a=?x]", r"NP>S/(S\NP[a=?x])"),
        (r"S\NP S\NP[a=1] S\NP[a=2]", r"NP[a=1]>S/(S\NP[a=1]) NP>S/(S\NP[a=2])"),
        (r"S/*NP S/NP S/^NP", r"NP>S\*(S/*NP) NP>S\^(S/^NP)"),
        (r'S//NP S/"up" S/@X', r"NP>S\*(S//NP)"),
    ],
)
def test_rules_are_derived_and_merged_as_in_ccglab(categories, expected):
    rules = {(rule.source, rule.category) for rule in type_raise(verbs(categories), ["v"]).unary_rules}
    assert rules == {tuple(map(read_category, each.split(">"))) for each in expected.split()}


def test_a_merge_that_loses_features_is_named_and_can_be_left_out(caplog):
    grammar = verbs(r"S\NP S\NP[a=1]")
    assert len(type_raise(grammar, ["v"], merge=False).unary_rules) == 2
    assert not caplog.text
    raised = type_raise(grammar, ["V"])
    assert "T1: merged" in caplog.text
    assert type_raise(raised, ["v"]) == raised
    with pytest.raises(InputError, match="no entry is tagged tv; the tags are v"):
        type_raise(grammar, ["tv"])


def test_it_allows_the_parses_that_the_real_compiler_allows(shared, ccglab_homes, tmp_path):
    installs = [each for each in map(find_ccglab, ccglab_homes) if each.version == "7.3"]
    if not installs:
        pytest.skip("no CCGlab 7.3 is named")
    folders = [
        shared / "ccglab/conformance" / name for name in ("idioms", "control-ecm", "turkish-relatives")
    ]
    grammars = [read_grammar(folder / "grammar.ccg.lisp") for folder in folders]
    for folder, grammar, real in zip(
        folders, grammars, type_raised(installs[0], grammars, tmp_path), strict=True
    ):
        parsers = Parser(type_raise(grammar, {entry.tag.text for entry in grammar.entries})), Parser(real)
        for case in json.loads((folder / "expected.json").read_text(encoding="utf-8"))["cases"]:
            if len(words := read_words(case["input"])) < 7:
                ours, theirs = (
                    {(m.category, m.lf, m.derivations) for m in p.parse(words, None).meanings}
                    for p in parsers
                )
                assert ours == theirs, case["input"]
