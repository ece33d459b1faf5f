"""Weights, headers and notes as people type them."""

import pytest

from ccglab_bridge import InputError, Scoring, read_category
from ccglab_bridge.formats.compiled import grammar_from_compiled
from ccglab_bridge.formats.source import grammar_from_source, grammar_source, pairs_from_source
from ccglab_bridge.formats.suites import suite_from_source

ENTRY = "su n := N : !water;"


@pytest.mark.parametrize(
    ("comment", "weight", "note"),
    [
        ("from the survey; weight=0.5", 0.5, "from the survey"),
        ("weight=−3", -3, ""),
        ("Weight: .25, a guess", 0.25, "a guess"),
        ("weight 4", 4, ""),
        ("rare (weight = 1e-2)", 0.01, "rare"),
        ("weight: heavy syllable", 1, "weight: heavy syllable"),
        ("syllable-weight=2", 1, "syllable-weight=2"),
    ],
)
def test_a_weight_is_read_wherever_it_stands_in_its_comment(comment, weight, note):
    [entry] = grammar_from_source(f"{ENTRY} % {comment}").items
    assert (entry.weight, entry.note) == (weight, note)


@pytest.mark.parametrize(
    "second_line",
    [
        f"{ENTRY} % weight=2,5",
        f"{ENTRY} % weight=high",
        f"{ENTRY} % weight=1, weight=2",
        "% weight=2",
        "% ccglab-bridge: estimator likelihood",
        "% ccglab-bridge: version=7.3 (new) estimator=likelihood",
        "% ccglab-bridge: segmnt=on",
    ],
)
def test_what_is_unclear_is_an_error_with_its_line(second_line):
    with pytest.raises(InputError, match=r"g\.ccg:2"):
        grammar_from_source(f"{ENTRY}\n{second_line}\n{ENTRY}", "g.ccg")


@pytest.mark.parametrize(
    "header",
    [
        "ccglab-bridge: estimator=likelihood rules=>,< (after the workshop)",
        "ccglab-bridge: estimator = likelihood, rules = >, <",
        "ccglab-bridge estimator=likelihood\n% ccglab-bridge: rules=application",
    ],
)
def test_a_header_is_read_as_typed(header):
    grammar = grammar_from_source(f"% {header}\n% ccglab-bridge: what a name\n\n{ENTRY}")
    assert grammar.scoring == Scoring("likelihood", rules=frozenset("<>"))
    assert ("workshop" in grammar.comment) == ("workshop" in header)


def test_every_comment_survives_new_weights():
    text = (
        f"% top\n\n% above\n{ENTRY} % beside\n(r) N : x % inside\n --> NP : \\x.x; % weight=2 rule\n% below\n"
    )
    grammar = grammar_from_source(text).reweighted({1: 3.0, 2: 4.0}, Scoring())
    written = grammar_source(grammar)
    assert all(
        each in written for each in ("top", "above", "weight=3.0 beside", "4.0 inside rule", "% below")
    )
    assert grammar_source(grammar_from_source(written)) == written


def test_empty_lists_among_a_compiled_rule_s_fields_are_passed_over():
    meta = "(NIL (BCAT @X) NIL)"
    raised = f"({meta} (DIR FS) (MODAL ALL) {meta})"
    rule = f"((INDEX R) (KEY 1) (PARAM 1.0) (OUTSEM A) (INSYN {meta}) (OUTSYN {raised}))"
    [read] = grammar_from_compiled(f"(DEFPARAMETER *CCG-GRAMMAR* '({rule}))").items
    assert read.category == read_category("@X/@X")


def test_a_suite_has_three_kinds_of_test_and_its_pairs_can_train(caplog):
    text = "su aktı.;\n% category=S\n*aktı su;\nsu aktı : !flow !water;"
    tests = [(len(each.words), each.starred, str(each.category)) for each in suite_from_source(text)]
    assert tests == [(3, False, "None"), (2, True, "S"), (2, False, "S")]
    assert [pair.line for pair in pairs_from_source(text)] == [4]
    assert "2 left out" in caplog.text


@pytest.mark.parametrize(
    "text", ["* aktı su\nsu aktı;", "su\n* aktı su;", "* su\nsu aktı : !flow;", "su aktı"]
)
def test_a_forgotten_semicolon_in_a_suite_is_an_error(text):
    with pytest.raises(InputError, match=r"<suite>:1:.*`;`"):
        suite_from_source(text)
