"""What a hand-written grammar lacks."""

import pytest

from ccglab_bridge.files import shipped
from ccglab_bridge.formats.ccglab_files import read_grammar
from ccglab_bridge.formats.source import item_text, pairs_from_source
from ccglab_bridge.learners.sentences.learn import learn_grammar


def completed(name, text):
    return learn_grammar(pairs_from_source(text), shipped("grammars") / f"{name}.ccg")


@pytest.mark.parametrize(
    ("pair", "entry"),
    [
        ("ada barks : !bark !ada;", r"barks v := S\NP[num=sg] : \x.!bark x;"),
        ("cats chase ada : !chase !ada !cats;", r"chase v := (S\NP[num=pl])/NP : \y\x.!chase y x;"),
        ("the hound sleeps : !sleep (!the !dog);", "hound n := N[num=sg] : !dog;"),
        ("cats see : !see !cats;", r"see v := S\NP[num=pl] : \x.!see x;"),
        (
            r"the dog that ada likes sleeps : !sleep (!the (!such !dog (\y.!like y !ada)));",
            r"likes v := (S\NP[num=sg])/NP : \y\x.!like y x;",
        ),
        # The seed has no entry like these.
        (
            "ada gives cats the dog : !give (!the !dog) !cats !ada;",
            r"gives new := ((S\NP[num=sg])/NP)/NP : \x\y\z.!give y x z;",
        ),
        ("the big dog sleeps : !sleep (!the (!big !dog));", r"big new := N[num=sg]/N[num=sg] : \x.!big x;"),
    ],
)
def test_a_word_gets_its_category(pair, entry):
    assert list(map(item_text, completed("english", pair).added)) == [entry]


def test_new_stems_and_suffixes_are_cut_from_known_ones():
    text = (
        "atlar kızı bekledi : !past (!await !girl (!plural !horse));\nkadın gelecek : !future (!come !woman);"
    )
    added = completed("turkish-clauses", text).added
    assert {(entry.form.text, entry.tag.text) for entry in added} == {
        ("at", "n"),
        ("bekle", "v"),
        ("-ecek", "tense"),
    }


def test_a_grammar_that_lacks_nothing_gains_nothing():
    seed = read_grammar(shipped("grammars") / "english.ccg")
    learned = learn_grammar(shipped("grammars") / "english.supervision", seed)
    assert (learned.added, learned.unexplained) == ((), ())
    assert list(map(item_text, learned.grammar.items)) == list(map(item_text, seed.items))


def test_a_pair_that_contradicts_the_seed_is_named_and_adds_nothing():
    learned = completed("english", "ada sleeps : !sleep !ada;\nada sleeps : !fly !bob;")
    assert not learned.added
    assert [(each.pair.line, each.reason) for each in learned.unexplained] == [(2, "no entry has !fly")]
