import math
from collections import defaultdict
from dataclasses import replace
from itertools import product

import pytest

from ccglab_bridge.ccg.chart import ranking
from ccglab_bridge.ccg.combining import RuleSet
from ccglab_bridge.ccg.failure import explain
from ccglab_bridge.ccg.grammar import Grammar, Scoring
from ccglab_bridge.ccg.names import symbol
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.rules import PRESETS, RULE_NAMES, rules_named
from ccglab_bridge.ccg.spellings import Spellings
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.formats.notation import read_category, read_lf, read_words
from ccglab_bridge.formats.source import grammar_from_source
from tests.random_grammars import list_derivations, random_case


def parser_for(source, **scoring):
    return Parser(replace(grammar_from_source(source), scoring=Scoring(**scoring)))


def readings(source, text, **scoring):
    parse = parser_for(source, **scoring).parse(read_words(text), best=None)
    return [(str(meaning.category), str(meaning.lf)) for meaning in parse.meanings]


def scores_by_lf(grammar, words):
    scores = defaultdict(list)
    for derivation in list_derivations(grammar, words):
        scores[derivation.lf].append(derivation.score(grammar.scoring.estimator))
    return scores


@pytest.mark.parametrize(("estimator", "expand"), [("likelihood", 0), ("ccglab", 0), ("ccglab", 10**6)])
def test_chart_sums_equal_those_of_listing_every_derivation(estimator, expand):
    checked = 0
    for seed in range(20):
        grammar, inputs = random_case(seed, estimator, unary=estimator == "likelihood")
        parser = Parser(grammar, expand_up_to=expand, always_expand=bool(expand))
        for words in inputs:
            listed = scores_by_lf(grammar, words)
            mass = sum(math.exp(score) for scores in listed.values() for score in scores)
            parse = parser.parse(words, best=None, by_category=False)
            assert parse.exact
            assert parse.derivations == sum(map(len, listed.values()))
            assert len(parse.meanings) == len(listed)
            for meaning in parse.meanings:
                scores = listed[meaning.lf]
                own_mass = sum(map(math.exp, scores))
                total = sum(scores) if estimator == "ccglab" else math.log(own_mass)
                assert meaning.derivations == len(scores)
                found = meaning.score, meaning.probability, meaning.derivation_score
                assert found == pytest.approx((total, own_mass / mass, max(scores)), abs=1e-4)
                assert parser.parse(words, lf=meaning.lf).derivations == len(scores)
                checked += 1
            ranked = [round(meaning.score, 6) for meaning in parse.meanings]
            assert ranked == sorted(ranked, reverse=True)
            assert parser.parse(words, best=2, by_category=False).meanings == parse.meanings[:2]
    assert checked > 500


@pytest.mark.parametrize("weights", [[1.0], [0.0, 1.0, 2.0], [0.1, 0.3]])
def test_ties_fall_as_they_do_when_every_derivation_is_scored(weights):
    for seed in range(30):
        grammar, inputs = random_case(seed, "ccglab")
        tied = {item.key: weights[item.key % len(weights)] for item in grammar.items}
        grammar = grammar.reweighted(tied, grammar.scoring)
        quick, thorough = Parser(grammar), Parser(grammar, always_expand=True)
        for words in inputs:
            ours, expected = quick.parse(words).meanings, thorough.parse(words).meanings
            assert [(each.category, each.lf) for each in ours] == [
                (each.category, each.lf) for each in expected
            ]


def test_listing_a_few_derivations_gives_the_scores_and_trees_of_the_arrays(monkeypatch):
    def ranked(grammar, inputs):
        parser = Parser(grammar, always_expand=True)
        meanings = [each for words in inputs for each in parser.parse(words).meanings]
        return [(each.score, each.derivation_score, each.derivation) for each in meanings]

    cases = [random_case(seed, "ccglab") for seed in range(30)]
    listed = [ranked(*case) for case in cases]
    monkeypatch.setattr(ranking, "LISTING_BUDGET", 0)
    assert listed == [ranked(*case) for case in cases]
    assert sum(map(len, listed)) > 200


@pytest.mark.parametrize("names", ["experimental", "application", ">,<,>Bx,<B2", "<S,>D,<Lx"])
def test_screening_lets_through_every_rule_that_succeeds(names):
    atoms = ["S", "N", "N[f=a]", "N[f=b]", "N[f=?v]", "N[g=a]", "N[g=b,f=a]", "?c", "?c[f=b]"]
    shapes = ["{}", "S/{}", r"S\{}", "{}/S", r"({}\S)/N", r"(S/{})\S", r"S/({}\S)", r"{}\*N"]
    texts = [shape.format(each) for shape in shapes for each in atoms] + [r"@X\*@X", r"(@X\@X)/@X"]
    chart = Parser(Grammar((), Scoring(rules=rules_named(names)))).chart
    entries = grammar_from_source("".join(f"w x := {text} : !w;" for text in texts)).entries
    columns, rules, joined = [chart.column([each]) for each in entries], RuleSet(chart.scoring), 0
    for pair in product(columns, repeat=2):
        sides = [chart.constituents[column.shape[0][0]] for column in pair]
        expected = {made.category for _, made in rules.combine(*sides, ((), ()), rules.active)}
        assert set(map(chart.category, chart.pack(pair, read_words("w w")).forest.roots)) == expected
        joined += bool(expected)
    assert joined > (500 if names == "experimental" else 100)


def test_an_answer_does_not_depend_on_earlier_inputs():
    source = r"""a n := N : !a; b n := N : !b; (up) N : x --> M : \x.!a x;
        p s := N\N : \x.!f x; p s := N/N : \x.!g x; q s := N\N : \x.!g x; q s := N/N : \x.!h x;"""
    shared = parser_for(source, estimator="likelihood")
    for text in ["a p q", "b p q", "b q p", "a q q", "b p p", "q b p"]:
        ours = shared.parse(read_words(text), best=None)
        alone = parser_for(source, estimator="likelihood").parse(read_words(text), best=None)
        assert ours == alone
        assert [each.derivation for each in ours.meanings] == [each.derivation for each in alone.meanings]


def test_past_the_budget_meanings_keep_exact_scores_and_claim_no_more_than_is_proved(monkeypatch):
    proved = unproved = 0
    for seed in range(30):
        grammar, inputs = random_case(seed, "likelihood")
        everything = Parser(grammar).parse(inputs[-1], best=None, by_category=False).meanings
        with monkeypatch.context() as patch:
            patch.setattr(ranking, "TEMPLATE_BUDGET", 0)
            patch.setattr(ranking, "QUICK_BUDGET", 0)
            parse = Parser(grammar).parse(inputs[-1], best=1, by_category=False)
        for meaning in parse.meanings:
            assert meaning.score == pytest.approx({each.lf: each.score for each in everything}[meaning.lf])
            assert not parse.exact or meaning.score == pytest.approx(everything[0].score)
            proved, unproved = proved + parse.exact, unproved + (not parse.exact)
    assert proved and unproved


def test_counts_and_finds_the_best_among_more_derivations_than_could_be_listed():
    suffixes = [rf"a s := N\*N : \x.!f{n} x; % weight={n % 7}.{n}" for n in range(10)]
    parser = parser_for("\n".join(["r n := N : !r;", *suffixes]))
    parse = parser.parse(read_words("r" + " a" * 25), best=1)
    assert (parse.derivations, parse.exact) == (10**25, True)
    with pytest.raises(LimitError, match="too many meanings"):
        parser.parse(parse.words, best=None)
    assert parse.meanings[0].lf == read_lf("!f6 (" * 25 + "!r" + ")" * 25)


@pytest.mark.parametrize(("kept", "result"), [("x", "!a"), ("!discarded", "!discarded")])
def test_finds_one_attachment_among_catalan_many(kept, result):
    source = r"n n := N : !n; p p := (N\*N)/*N : \y\x.!p y x; a w := A : !a;"
    parser = parser_for(source + rf"s w := (S/*A)\*N : \n\x.!s n {kept};", estimator="likelihood")
    wanted = read_lf("!s (" + "!p (" * 20 + "!n" + ") !n" * 20 + f") {result}")
    words = read_words("n" + " p n" * 20 + " s a")
    assert parser.parse(words, lf=wanted).derivations == 1
    assert parser.parse(words, lf=wanted).meanings[0].probability == pytest.approx(21 / math.comb(40, 20))


def test_lists_each_derivation_on_request():
    for seed in range(10):
        grammar, inputs = random_case(seed, "likelihood")
        parser = Parser(grammar)
        ours = parser.derivations([parser.lexicon[word] for word in inputs[2]])
        assert sorted(str(each.lf) for each in ours) == sorted(
            str(d.lf) for d in list_derivations(grammar, inputs[2])
        )


@pytest.mark.parametrize(
    ("rule", "left", "right", "result"),
    [
        (">", "X/Y", "Y", "X"),
        ("<", "Y", r"X\Y", "X"),
        (">B", "X/Y", "Y/^Z", "X/^Z"),
        ("<Bx", "Y/+Z", r"X\Y", "X/+Z"),
        (">S", "(X/Y)/Z", "Y/Z", "X/Z"),
        ("<Sx", "Y/Z", r"(X\Y)/Z", "X/Z"),
        (">L", r"(X/Y)\Z", "Y/W", r"(X\Z)/W"),
        (">D", r"X/(Y\Z)", "Y/W", r"X/(W\Z)"),
        ("<B2", r"(Y\Z)/W", r"X\Y", r"(X\Z)/W"),
        (">S2", "(X/Y)/Z", "(Y/W)/Z", "(X/W)/Z"),
        (">D2", "X/(Y/Z)", r"(Y/W)\Q", r"(X/(W/Z))\Q"),
        (">Bx3", "X/Y", r"((Y\Z)/W)/V", r"((X\Z)/W)/V"),
    ],
)
def test_a_rule_fires_only_when_it_is_on(rule, left, right, result):
    source = f"l w := {left} : !l; r w := {right} : !r;"
    assert [category for category, _ in readings(source, "l r", rules=frozenset({rule}))] == [result]
    assert result not in dict(readings(source, "l r", rules=PRESETS["experimental"] - {rule}))


def test_rule_lists():
    assert len(RULE_NAMES) == 31
    assert rules_named("application, >b,-<") == {">", ">B"}
    with pytest.raises(InputError, match="unknown rule"):
        rules_named(">Q")


def test_composition_does_not_capture_a_free_variable():
    source = r"f w := A/B : \u.!f u x; g w := B/C : \u.!g u;"
    assert readings(source, "f g") == [("A/C", r"(\x1.((!f (!g x1)) x))")]


def test_guesses_unknown_words_on_request():
    source = "ev n := N : !house;"
    assert readings(source, "ev ler", guess_unknown=True) == [("N", "(!unknown-ler !house)")]
    assert parser_for(source).parse(read_words("ev ler")).unknown == read_words("ler")


def test_a_category_filter_counts_only_matching_derivations():
    parser = parser_for("a w := N[n=1] : !one; a w := N[n=2] : !two; a w := V : !verb;")
    assert parser.parse(read_words("a"), category=read_category("n")).derivations == 2
    (meaning,) = parser.parse(read_words("a"), category=read_category("N[n=2]")).meanings
    assert (str(meaning.lf), meaning.probability) == ("!two", 1)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"a w := A : (\x.x x) (\x.x x);", "a"),
        (r"a w := A/A : \x.x x; b w := A : \x.x x x;", "a b"),
        (r"a w := A/*A : \x.!f x x; b w := A : !b;", "a " * 40 + "b"),
        (r"a w := A/*A : \n.n (\f\x.f (f x)); b w := A : \f\x.f (f x);", "a a a a b"),
        ("a w := A : !a;", "a " * 61),
        (r"a w := (@X/*@X)/*@X : !a; b w := B : !b;", "a " * 50 + "b"),
        ("a w := A0 : !a;" + "".join(f"(r) A{n} : x --> A{n + 1} : &i;" for n in range(600)), "a"),
    ],
)
def test_refuses_what_is_past_a_limit(source, text):
    with pytest.raises(LimitError):
        parser_for(source).parse(read_words(text))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("göl dee", "unknown word `dee`; did you mean `de`?"),
        ("GOL", "did you mean `göl`?"),
        ("de göl", "`de` (NP\\N[num=sg]) needs N[num=sg] on its left, and nothing is there"),
        ("sular de", "num=sg clashes with num=pl"),
        ("göl de ki", "a double slash takes only one word"),
    ],
)
def test_explains_a_failure(text, reason):
    parser = parser_for(
        r"""göl n := N[num=sg] : !lake; sular n := N[num=pl] : !waters;
        de s := NP\N[num=sg] : \x.!loc x; ki s := A\\NP : \x.!ki x;"""
    )
    assert not parser.parse(read_words(text)).derivations
    assert any(reason in each for each in explain(parser, read_words(text)).reasons)


def test_names_a_switch_that_would_let_the_input_parse():
    parser = parser_for(r"p w := X/Y : !p; q w := Y\Z : !q; z w := Z\Z : !z;", rules=rules_named(">Bx"))
    assert explain(parser, read_words("z p q")).reasons[0] == "it parses with the basic rules"
    parser = parser_for(r"p w := X/Y : !p; q w := (Y/Z)/W : !q; r w := W : !r;", rules=rules_named(">,>B2"))
    assert explain(parser, read_words("p q r")).reasons[0] == "it parses without normal form"


def test_a_slip_is_traced_in_a_large_lexicon():
    spellings = Spellings(symbol("kara" + "".join(end)) for end in product("abcdefgh", repeat=4))
    assert spellings.near(symbol("karahhgfx"), 1) == [symbol("karahhgf")]
    assert spellings.near(symbol("xyz"), 3) == []
