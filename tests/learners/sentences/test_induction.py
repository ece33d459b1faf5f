"""A lexicon induced from sentences alone."""

import os
import subprocess
import sys
from dataclasses import replace
from itertools import permutations, product

import pytest

from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import shipped
from ccglab_bridge.formats.ccglab_files import read_pairs
from ccglab_bridge.formats.notation import lf_text, read_lf, read_words
from ccglab_bridge.formats.source import grammar_from_source, grammar_source, pairs_from_source
from ccglab_bridge.learners.sentences.learn import learn_grammar

QUESTIONS = shipped("grammars") / "turkish-questions.supervision"
UNSEEN = {
    "kuşlar koşmadı": "!not (!run (!plu !bird))",
    "köpekler kuşları görmedi": "!not (!see (!the (!plu !bird)) (!plu !dog))",
    "kaç kuş kediyi sevdi": r"!count (\x.!and (!bird x) (!love (!the !cat) x))",
    "hangi çocuk koştu": r"!which (\x.!and (!child x) (!run x))",
}
NAMES = "\n".join(f"{name} name := NP : !stateid !{name};" for name in ("ohio", "utah", "iowa", "idaho"))
GEOGRAPHY = """
ohio daki nehirler nelerdir : !answer (!river (!loc (!stateid !ohio)));
utah daki sehirler nelerdir : !answer (!city (!loc (!stateid !utah)));
iowa daki en uzun nehir nedir : !answer (!longest (!river (!loc (!stateid !iowa))));
ohio daki en buyuk sehir nedir : !answer (!largest (!city (!loc (!stateid !ohio))));
maine daki sehirler nelerdir : !answer (!city (!loc (!stateid !maine)));
en uzun nehir nedir : !answer (!longest (!river !all));
en buyuk sehir nedir : !answer (!largest (!city !all));
en buyuk eyalet nedir : !answer (!largest (!state !all));
eyaletler nelerdir : !answer (!state !all);
nehirler nelerdir : !answer (!river !all);
utah nufusu kac : !answer (!population (!stateid !utah));
iowa nufusu nedir : !answer (!population (!stateid !iowa));
"""


def best(grammar, text):
    return Parser(grammar).parse(read_words(text), 1).meanings[0].lf


@pytest.fixture(scope="module")
def learned():
    return learn_grammar(QUESTIONS)


@pytest.mark.parametrize("text", UNSEEN)
def test_unseen_sentences_and_word_forms_get_their_meanings_from_the_saved_file(learned, text):
    assert read_words(text) not in [pair.words for pair in read_pairs(QUESTIONS)]
    assert best(grammar_from_source(grammar_source(learned.grammar)), text) == read_lf(UNSEEN[text])


def test_stems_and_suffixes_are_separate_entries(learned):
    meanings = {(entry.form.text, lf_text(entry.lf)) for entry in learned.grammar.entries}
    assert {("köpek", "!dog"), ("köpeğ", "!dog"), ("-ler", r"\x.!plu x"), ("-medi", r"\x.!not x")} <= meanings
    assert "köpekler" not in dict(meanings)
    assert not learned.unexplained


def test_without_suffixes_words_stay_whole():
    forms = {entry.form.text for entry in learn_grammar(QUESTIONS, suffixes=False).grammar.entries}
    assert "köpekler" in forms
    assert not any(form.startswith("-") for form in forms)


def test_an_unknown_word_is_skipped_and_shown(learned):
    parse = Parser(learned.grammar).parse(read_words("dün ada uyudu"), 1)
    assert (parse.meanings[0].lf, parse.skipped) == (read_lf("!sleep !ada"), ("dün",))


def test_an_unknown_form_is_read_as_the_stem_that_it_starts_like():
    grammar = grammar_from_source("nehri stem := NP : !river;\nnedir stem := NP : !what;")
    parser = Parser(replace(grammar, scoring=Scoring(segment=True, skip_unknown=True)))
    parse = parser.parse(read_words("nehre"), 1)
    assert (parse.meanings[0].lf, parse.skipped) == (read_lf("!river"), ("nehre (read as nehri)",))
    assert not parser.parse(read_words("neden"), 1).meanings


def test_names_of_different_kinds_are_told_apart_by_what_takes_them():
    rivers = "".join(f"{name} name := NP : !riverid !{name};" for name in ("ohio", "red", "platte"))
    lines = [
        *(f"how long is {name} : !length (!riverid !{name});" for name in ("red", "platte")),
        *(f"who governs {name} : !governor (!stateid !{name});" for name in ("utah", "iowa")),
    ]
    grammar = learn_grammar(pairs_from_source("\n".join(lines)), grammar_from_source(NAMES + rivers)).grammar
    assert best(grammar, "how long is ohio") == read_lf("!length (!riverid !ohio)")
    assert best(grammar, "who governs ohio") == read_lf("!governor (!stateid !ohio)")


def test_a_list_of_names_is_kept_and_extended():
    seed = grammar_from_source(NAMES)
    grammar = learn_grammar(pairs_from_source(GEOGRAPHY), seed).grammar
    assert [item.reweighted(1.0) for item in grammar.items[: len(seed.items)]] == list(seed.items)
    # No pair has idaho, no seed entry has maine, and `en buyuk` stands between `nehir` and its argument.
    assert best(grammar, "maine nufusu nedir") == read_lf("!answer (!population (!stateid !maine))")
    wanted = read_lf("!answer (!largest (!river (!loc (!stateid !idaho))))")
    assert best(grammar, "idaho daki en buyuk nehir nedir") == wanted


def test_a_suffix_between_a_verb_and_its_arguments_takes_scope_over_the_clause():
    verbs, names = ["lipo", "rotu", "keli", "kosa"], ["ada", "bob", "cem"]
    lines = [
        f"{verb}{suffix} {subject} {other} : {tense} (!{verb} !{other} !{subject});"
        for verb, (subject, other) in product(verbs, permutations(names, 2))
        for suffix, tense in (("", ""), ("mun", "!past"))
        if (verb, suffix) != ("kosa", "mun")
    ]
    grammar = learn_grammar(pairs_from_source("\n".join(lines))).grammar
    assert best(grammar, "kosamun ada bob") == read_lf("!past (!kosa !bob !ada)")
    assert best(grammar, "lipo ada bob") == read_lf("!lipo !bob !ada")


def test_prefixes_are_separate_entries_and_join_new_stems():
    nouns = {"toto": "!child", "geni": "!guest", "pishi": "!cook", "limu": "!teacher"}
    verbs = {"lala": "!sleep", "imba": "!sing", "cheza": "!play", "soma": "!read"}
    lines = [
        f"{number}{noun} {tense}{verb} : {when} ({verbs[verb]} ({plural} {nouns[noun]}));"
        for noun, verb in product(nouns, verbs)
        for number, plural in (("m", ""), ("wa", "!plu"))
        for tense, when in (("li", "!past"), ("ta", "!future"))
        if (number, noun) != ("m", "geni") and (tense, verb) != ("ta", "soma")
    ]
    grammar = learn_grammar(pairs_from_source("\n".join(lines))).grammar
    assert {"wa-", "li-", "ta-"} <= {each.form.text for each in grammar.entries if each.tag.text == "prefix"}
    assert best(grammar, "mgeni tasoma") == read_lf("!future (!read !guest)")


def test_stems_before_a_common_suffix_are_not_taken_for_prefixes(learned):
    assert not [each for each in learned.grammar.entries if each.form.text.endswith("-")]


def test_pairs_that_it_cannot_explain_are_named():
    extra = f"ada uyudu : !run !can;\n{'ada ' * 61}: !ada;\nada : (\\x.x x) (\\x.x x);\n? : !ada;"
    pairs = [*read_pairs(QUESTIONS), *pairs_from_source(extra)]
    reasons = {each.pair.line: each.reason for each in learn_grammar(pairs).unexplained}
    assert list(reasons) == [1, 2, 3, 4]
    assert reasons[1] == "the grammar prefers !sleep !ada"
    assert "limit" in reasons[2]


def test_nothing_to_learn_is_an_error():
    with pytest.raises(InputError, match="no pair"):
        learn_grammar(pairs_from_source("? : !ada;"))


@pytest.mark.parametrize(
    "text",
    [
        r"it : \x.x;",
        "a b c d e f g : !a !b !c !d !e !f !g;",
        "went : !past (!often (!go !he));",
        "hello : !greeting;",
        "Ada'yı gör : !see !ada;",
        r"a b : \p\x.p (!f x) y;",
        "kuş-u : (\\x.!acc x) !bird;",
    ],
)
def test_one_pair_is_enough(text):
    assert not learn_grammar(pairs_from_source(text)).unexplained


def test_another_process_writes_the_same_bytes(learned):
    program = (
        "import sys; from ccglab_bridge.learners.sentences.learn import learn_grammar;"
        "from ccglab_bridge.formats.source import grammar_source;"
        "sys.stdout.buffer.write(grammar_source(learn_grammar(sys.argv[1]).grammar).encode())"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    written = subprocess.check_output([sys.executable, "-c", program, QUESTIONS], env=environment)
    assert written == grammar_source(learned.grammar).encode()


def test_ccglab_derives_the_same_meanings_from_the_same_tokens(ccglab_homes):
    learned = learn_grammar(pairs_from_source(GEOGRAPHY), grammar_from_source(NAMES)).grammar
    parser = Parser(learned)
    best_meanings = [parser.parse(pair.words, 1).meanings[0] for pair in pairs_from_source(GEOGRAPHY)[:4]]
    inputs = [each.tokens for each in best_meanings]
    engine = choose_engine("ccglab", ccglab_homes[-1])
    as_tokens = replace(learned, scoring=Scoring(version=engine.version))
    theirs = engine.rank(as_tokens, inputs, None)
    for meaning, parse in zip(best_meanings, theirs, strict=True):
        ours = {each.lf for each in Parser(as_tokens).parse(meaning.tokens, None).meanings}
        assert meaning.lf in ours
        assert {each.lf for each in parse.meanings} == ours


def test_a_fold_of_geoquery_in_turkish(shared):
    folder = shared / "data" / "geoquery" / "geo250-turkish"
    parser = Parser(learn_grammar(folder / "fold-0-train.supervision", folder / "names.ccg").grammar)
    tests = read_pairs(folder / "fold-0-test.supervision")
    assert sum(each.lf == pair.lf for pair in tests for each in parser.parse(pair.words, 1).meanings) >= 20
