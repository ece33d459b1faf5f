"""Paradigms, conditions and the grammar of a language with tenses, participles and a silent third person."""

from collections import Counter
from pathlib import Path

import pytest

from ccglab_bridge import LatticeSettings, Parser, Row, check, learn, lf_text, read_table
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.learners.lattice.export.slot_names import slot_name
from ccglab_bridge.views.morphology import paradigm_tables
from tests.learners.lattice.languages import roots

PERSONS = {"1SG": "m", "2SG": "n", "3SG": "", "3PL": "lar"}
ENDINGS = {
    **{
        f"V;{tense};{p}": mark + PERSONS[p] for tense, mark in (("PST", "du"), ("FUT", "ko")) for p in PERSONS
    },
    "V;IMP;2SG": "sen",
    "V;IMP;3SG": "se",
    "V;IMP;3PL": "selar",
    "V;PTCP": "ko",
    "V;PTCP;PL": "kolar",
    "V;PTCP;LOC": "kota",
    "V;PTCP;PL;LOC": "kolarta",
    "V;PTCP;LOC;1SG": "kotam",
    "V;PTCP;LOC;2SG": "kotan",
    "V;PTCP;PL;LOC;1SG": "kolartam",
    "V;OPT;2SG": "",
}
ROOTS = roots(12)


@pytest.fixture(scope="module")
def model():
    return learn([Row(root, tags, root + end) for root in ROOTS for tags, end in ENDINGS.items()])


def test_a_paradigm_keeps_a_systematic_gap_and_sets_participles_apart(model):
    cells = model.paradigm(ROOTS[0])
    forms = {cell.tags: cell.form for cell in cells}
    assert forms.items() >= {(tags, ROOTS[0] + end) for tags, end in ENDINGS.items()}
    assert not forms.keys() & {"V;IMP;1SG", "V;PST;LOC", "V;PTCP;3SG"}
    finite, others = paradigm_tables("", cells, None)
    assert finite.columns == ("", "1SG", "2SG", "3SG", "3PL")
    assert [row[0] for row in finite.rows[:4]] == ["V;FUT", "V;PST", "V;IMP", "V;OPT"]
    assert others.rows[0] == ("V;PTCP", ROOTS[0] + "ko")


def test_an_uninflected_word_is_drawn_with_its_own_part_of_speech():
    pronouns = [
        Row(root, tags, root + end) for root in ROOTS for tags, end in (("PRO;SG", ""), ("PRO;PL", "lar"))
    ]
    model = learn([*pronouns, *(Row(root, "DET", root) for root in ROOTS[:8])])
    drawn = {str(each.tags): model.derive(each).category.name.text for each in model.analyze(ROOTS[0])}
    assert drawn == {"DET": "DET", "PRO;SG": "PRO"}


def meanings(model, *segments):
    parse = Parser(model.grammar).parse([literal(each) for each in segments], best=5)
    return [lf_text(each.lf).replace(ROOTS[0], "x") for each in parse.meanings if each.probability > 0.05]


def test_the_grammar_tells_a_tense_from_a_participle_by_what_follows(model):
    assert meanings(model, ROOTS[0], "ko", "ta") == ["!LOC (!PTCP !x)"]
    assert meanings(model, ROOTS[0], "ko", "m") == ["!1SG (!FUT !x)"]


def test_a_silent_last_tag_is_a_unary_rule(model):
    assert meanings(model, ROOTS[0]) == ["!2SG (!OPT !x)"]
    derivation = model.derive(model.analyze(ROOTS[0])[0])
    assert (derivation.rule, str(derivation.category)) == ("zero-OPT-2SG", "V[slot=end]")


def test_conditions_name_the_sounds_that_choose_an_allomorph():
    stems = [root + end for root in roots(8) for end in ("a", "ak", "at", "an", "al")]
    model = learn(
        [Row(s, "N;LOC", s + ("ta" if s[-1] in "kt" else "da"), None) for s in stems]
        + [Row(s, "N", s) for s in stems]
    )
    (locative,) = model.composition.morphemes()
    assert locative.slot == "case"
    assert {each.form: each.condition for each in locative.allomorphs} == {
        "da": "after a l n",
        "ta": "after k t",
    }


@pytest.mark.parametrize(
    ("tags", "name"),
    [
        ("DAT IN+ESS ABL(", "case"),
        ("PST HAB COND", "tam"),
        ("NOM(1,SG) NOM(2,PL)", "agr"),
        ("Number=Plur Number=Sing", "Number"),
        ("LGSPEC1 LGSPEC2", "LGSPEC"),
        ("çoğul", "çoğul"),
    ],
)
def test_a_slot_is_named_after_its_tags(tags, name):
    assert slot_name(Counter(tags.split())) == name


def test_every_affix_of_the_grammar_can_be_used():
    grammar = learn(read_table(Path(__file__).parents[3] / "grammars" / "turkish-words.tsv")).grammar
    assert not check(grammar)


def test_a_dictionary_that_marks_its_verbs_leaves_the_rest_to_other_classes():
    rows = [Row(root, "N;PL", root + "lar") for root in ROOTS[:7]] + [
        Row(root, "V;PST", root + "du") for root in ROOTS[7:]
    ]
    for lemmas, classes in (([], ["N", "V"]), ([("somat", "Verb")], ["N"])):
        assert learn(rows, lemmas=[("talak", None), *lemmas]).learned.factors.listed["talak"] == classes


@pytest.mark.parametrize("printed", [True, False])
def test_a_dictionarys_lemma_is_analysed_even_if_it_is_not_printed(printed):
    rows = [Row(root, "N;PL", root + "lar") for root in ROOTS]
    model = learn(rows, lemmas=[("talak", "N")], settings=LatticeSettings(print_listed=printed))
    (first, *_), forms = model.analyze("talaklar"), {item.form.text for item in model.grammar.items}
    assert (first.lemma, first.guess) == ("talak", False)
    assert ROOTS[0] in forms
    assert ("talak" in forms) == printed
