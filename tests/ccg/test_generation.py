"""Generation is held to parsing every short token sequence."""

import json
from dataclasses import replace
from itertools import product

import pytest

from ccglab_bridge import LimitError, Parser, Scoring, read_category, read_grammar, read_lf, read_words
from ccglab_bridge.ccg.generation import Realizer
from ccglab_bridge.files import shipped
from ccglab_bridge.formats.ccglab_files import read_pairs
from ccglab_bridge.formats.source import grammar_from_source

SMALL = r"""
ada n := NP : !ada;  cats n := NP : !cats;  mogs n := NP : !cats; % weight=2
sees v := (S\NP)/NP : \y\x.!see y x;  spots v := (S\NP)\NP : \y\x.!see y x;
and c := (@X\*@X)/*@X : \q\p.!and p q;
(t) NP : x --> S/(S\NP) : \x\p.p x;
"""


def realizer(source):
    return Realizer(Parser(replace(grammar_from_source(source), scoring=Scoring("likelihood"))))


def said(generator, lf, *options, **more):
    return [" ".join(map(str, each.tokens)) for each in generator.realize(read_lf(lf), *options, **more)]


def test_it_finds_just_the_sequences_that_parse_to_the_form():
    generator, expected = realizer(SMALL), {}
    parser = generator.parser
    for tokens in (each for length in (1, 2, 3) for each in product(parser.lexicon, repeat=length)):
        for meaning in parser.parse(tokens, None).meanings:
            expected.setdefault(meaning.lf, set()).add(tokens)
    assert len(expected) > 30
    for lf, sequences in expected.items():
        assert {each.tokens for each in generator.realize(lf, 50)} == sequences


def test_the_heavier_synonym_leads_unless_it_is_read_as_something_else():
    assert said(realizer(SMALL), "!cats", 2) == ["mogs", "cats"]
    assert said(realizer(SMALL + "mogs n := NP : !rugs; % weight=5"), "!cats", 2) == ["cats", "mogs"]


def test_entries_with_no_meaning_are_used_sparingly_and_within_the_bound():
    generator = realizer(r"dog n := N : !dog; the d := NP/N : \x.x; um f := @X/*@X : \x.x;")
    assert sorted(said(generator, "!dog", 9, empty=1)) == ["dog", "the dog", "um dog"]
    assert said(generator, "!dog") == ["dog"]
    assert said(generator, "!dog", 9, read_category("NP"))[0] == "the dog"
    assert max(len(each.split()) for each in said(generator, "!dog", 99)) == 3
    assert said(generator, "!dog", 1, read_category("NP"), 0) == []
    assert "not as S" in generator.explain(read_lf("!dog"), read_category("S"))


def test_an_ignored_argument_is_still_said():
    assert said(realizer(r"it n := IT : !it; rains v := S\IT : \x.!rain;"), "!rain") == ["it rains"]
    english = Realizer(Parser(read_grammar(shipped("grammars") / "english.ccg")))
    assert said(english, r"(\x.!die x) !ada") == ["ada kicks the bucket"]
    assert said(english, "!fly !ada") == []
    assert english.explain(read_lf("!fly !ada")) == "no entry has !fly"


def test_every_meaning_of_the_fragment_s_suite_is_said_as_the_suite_says_it():
    parser = Parser(read_grammar(shipped("grammars") / "turkish-clauses.ccg"))
    for pair in read_pairs(shipped("grammars") / "turkish-clauses.supervision"):
        [found] = Realizer(parser).realize(pair.lf)
        assert found.tokens == parser.parse(pair.words, lf=pair.lf).meanings[0].tokens


def test_past_a_limit_it_refuses(monkeypatch):
    with pytest.raises(LimitError, match="60 constants"):
        said(realizer(SMALL), "!and " + " !ada" * 60)
    monkeypatch.setattr("ccglab_bridge.limits.GENERATION_PAIRS", 20)
    with pytest.raises(LimitError, match="combinations"):
        said(realizer(SMALL), "!see !ada !cats")


@pytest.mark.parametrize("name", ["idioms", "combinators", "control-ecm-raised", "turkish-relatives"])
def test_what_a_real_grammar_parses_it_can_generate(shared, name):
    folder = shared / "ccglab/conformance" / name
    generator = Realizer(Parser(read_grammar(folder / "grammar.ccg.lisp")))
    for case in json.loads((folder / "expected.json").read_text(encoding="utf-8"))["cases"]:
        for meaning in generator.parser.parse(read_words(case["input"]), 1).meanings:
            assert generator.realize(meaning.lf), case["input"]
