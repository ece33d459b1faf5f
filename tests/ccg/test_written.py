"""Written words. The lattice is held to the sum of its cuts, each parsed as plain tokens."""

import math
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from ccglab_bridge import LimitError, Parser, Scoring, Settings, read_grammar, read_lf, read_words, train
from ccglab_bridge.ccg.failure import explain
from ccglab_bridge.ccg.grammar import Pair
from ccglab_bridge.ccg.written import Cutter, EntriesByLetters
from ccglab_bridge.engines.python.engine import pair_derivatives
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.notation import read_category
from ccglab_bridge.formats.source import grammar_from_source, grammar_source

SOURCE = r"""
kuş n := N : !bird;  kuşun n := N : !lead;  inek n := N : !cow;  ışık n := N : !light;
"New York" n := N : !nyc;  ne- p := N/*N : \x.!non x;  ler aff := N\*N : \x.!plural x;
-u s := NP\*N : \x.x;  -un s := N\*N : \x.!your x;  -u s := N\*N : \x.!her x;  -nu s := NP\*N : \x.x;
gör v := V\NP : \x.!see x;  -dü t := (S\NP)\*(V\NP) : \p\x.!past (p x);
gör v := (V\NP)\"kuş -u" : \y\x.!idiom x;
"""


def parser(estimator="likelihood", source=SOURCE, **switches):
    return Parser(replace(grammar_from_source(source), scoring=Scoring(estimator, segment=True, **switches)))


def cuts(text):
    return {" ".join(map(str, each.tokens)) for each in parser().parse(read_words(text), None).meanings}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kuşu gördü", {"kuş -u gör -dü"}),
        ("Kuş-u gör -dü.", {"kuş -u gör -dü"}),
        ("kuşunu gördü", {"kuş -u -nu gör -dü", "kuş -un -u gör -dü", "kuşun -u gör -dü"}),
        ("kuşun-u gördü", {"kuş -un -u gör -dü", "kuşun -u gör -dü"}),
        ("new york'u gördü", {'"New York" -u gör -dü'}),
        ("İnekler", {"inek ler"}),
        ("IŞIK", {"ışık"}),
        ("nekuş", {"ne- kuş"}),
        ("ne-kuş", {"ne- kuş"}),
        ("ineku kuşu gördü", {"inek -u kuş -u gör -dü"}),
        *[(text, set()) for text in ("kuş u", "kuşugördü", "ne kuş", "işik", "new", "?")],
    ],
)
def test_cuts(text, expected):
    assert cuts(text) == expected


def test_failures_name_the_word_or_the_option():
    assert explain(parser(), read_words("kuşa gördü")).reasons == (
        "unknown word `kuşa`: no suffixes spell `a` after `kuş`",
    )
    assert [piece.text for piece in explain(parser(), read_words("kuşler gördü")).pieces] == [
        "kuşler",
        "gördü",
    ]
    plain = Parser(grammar_from_source(SOURCE))
    assert "parses with --segment" in explain(plain, read_words("kuşu gördü")).reasons[-1]
    assert parser(guess_unknown=True).parse(read_words("mavi kuşler")).unknown == read_words("mavi")


def test_unknown_words_and_endings_can_be_skipped():
    parse = parser(skip_unknown=True).parse(read_words("new mavi kuşlerce new york"))
    assert (parse.skipped, parse.unknown) == (("new", "mavi", "-ce"), ())
    assert parser(skip_unknown=True).parse(read_words("o kuşlerce")).meanings[0].tokens == read_words(
        "kuş ler"
    )


def test_a_skipped_word_cannot_leave_a_functor_without_its_argument():
    source = r"sees v := S/NP : \x.!see x; sees empty := S/*S : \x.x; ada n := NP : !ada;"
    skipping = Parser(replace(grammar_from_source(source), scoring=Scoring(segment=True, skip_unknown=True)))
    words = read_words("sees giraffes")
    assert not skipping.parse(words).meanings
    assert explain(skipping, words).reasons == ("without what was skipped, the input lacks an argument",)
    assert skipping.parse(words, category=read_category("S/NP")).meanings
    assert skipping.parse(read_words("sees")).meanings
    assert skipping.parse(read_words("sees old ada")).meanings


@pytest.mark.parametrize("text", ["Kuşunu gördü.", "NEW YORK'u gördü", "ne-kuş ler, IŞIK", "zürafalar"])
def test_the_entries_found_by_their_letters_cut_an_input_as_all_do(text):
    entries, index, words = grammar_from_source(SOURCE).entries, EntriesByLetters(), read_words(text)
    for entry in entries:
        index.add(entry)
    assert len(index.within(words)) < len(entries)
    assert Cutter(index.within(words)).cut(words) == Cutter(entries).cut(words)


def test_too_many_places_are_refused():
    with pytest.raises(LimitError, match="300 places"):
        parser().parse(read_words(" ".join(["kuş" + "u" * 150] * 3)))


def random_case(seed, estimator):
    chance = random.Random(seed)
    categories = ["N", "N", r"N\N", r"N\N", "N/N", r"S\N", r"(N\N)/N", r"N\\N"]
    lines = [r"(t) N : x --> S/(S\N) : \x\p.p x;"] * (estimator == "likelihood")
    for form in ["a", "aa", "ab", "b", "-a", "-b", "-ab", "-ba"] * 2:
        category = chance.choice(categories)
        variables = "xy"[: category.replace("\\\\", "/").replace("\\", "/").count("/")]
        lf = "".join(f"\\{each}." for each in variables) + f"!c{chance.randrange(3)} {' '.join(variables)}"
        lines.append(f"{form} t := {category} : {lf}; % weight={chance.uniform(-1, 1):.3f}")
    words = ["".join(chance.choices("ab", k=chance.randint(2, 3))) for _ in range(2)]
    return parser(estimator, "\n".join(lines)), words


def every_cut(words, forms, mark=""):
    if not words:
        yield []
        return
    word, *rest = words
    for end in range(1, len(word) + 1):
        if mark + word[:end] in forms:
            later = every_cut([word[end:], *rest], forms, "-") if word[end:] else every_cut(rest, forms)
            yield from ([mark + word[:end], *each] for each in later)


@pytest.mark.parametrize("estimator", ["likelihood", "ccglab"])
def test_the_lattice_is_the_sum_of_its_cuts(estimator):
    rivals = 0
    for seed in range(25):
        written, words = random_case(seed, estimator)
        plain = Parser(replace(written.grammar, scoring=Scoring(estimator)))
        counts, scores = Counter(), Counter()
        for cut in every_cut(words, {form.text for form in plain.lexicon}):
            for each in plain.parse(read_words(" ".join(cut)), None, by_category=False).meanings:
                counts[each.lf] += each.derivations
                scores[each.lf] += math.exp(each.score) if estimator == "likelihood" else each.score
        parse = written.parse(read_words(" ".join(words)), None, by_category=False)
        rivals += len({each.tokens for each in parse.meanings}) > 1
        assert {each.lf: each.derivations for each in parse.meanings} == counts
        found = [math.exp(each.score) if estimator == "likelihood" else each.score for each in parse.meanings]
        assert found == pytest.approx(sorted(scores.values(), reverse=True), abs=1e-4)
        assert all(each.derivation.lf == each.lf for each in parse.meanings)
    assert rivals > 10


def test_the_gradient_over_rival_cuts_matches_finite_differences():
    grammar = parser().grammar
    pair = Pair(read_words("kuşunu gördü"), read_lf("!past (!see (!your !bird))"))

    def log_probability(key, step):
        moved = grammar.reweighted({i.key: 1 + step * (i.key == key) for i in grammar.items}, grammar.scoring)
        return math.log(Parser(moved).parse(pair.words, lf=pair.lf).meanings[0].probability)

    [gradient] = pair_derivatives(grammar, [pair], Settings(grammar.scoring))
    assert sum(abs(value) > 0.01 for value in gradient.values()) > 3
    for key, value in gradient.items():
        assert value == pytest.approx(
            (log_probability(key, 1e-4) - log_probability(key, -1e-4)) / 2e-4, abs=1e-6
        )
    trained = grammar_from_source(grammar_source(train(grammar, [pair])))
    assert Parser(trained).parse(pair.words).meanings[0].lf == pair.lf


def test_the_ccglab_estimator_takes_one_cut_as_its_tokens_and_refuses_rivals():
    grammar, lf = parser("ccglab").grammar, read_lf("!her !bird")
    cut = train(grammar, [Pair(read_words("kuşu"), lf)], Settings(grammar.scoring))
    assert (
        cut.items
        == train(grammar, [Pair(read_words("kuş -u"), lf)], Settings(Scoring())).items
        != grammar.items
    )
    with pytest.raises(InputError, match="more than one cut"):
        train(grammar, [Pair(read_words("kuşunu"), lf)], Settings(grammar.scoring))


@pytest.mark.parametrize("name", ["trained.ccg", "trained.ind"])
def test_a_saved_grammar_of_format_2_segments(name):
    grammar = read_grammar(Path(__file__).parents[1] / "saved/grammar-format-2" / name)
    assert Parser(grammar).parse(read_words("göllerden")).meanings[0].lf == read_lf(
        "!ablative (!plural !lake)"
    )
