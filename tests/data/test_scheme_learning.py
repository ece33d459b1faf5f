from itertools import product

import pytest

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.scheme_learning import learned_scheme_text
from ccglab_bridge.data.schemes import read_scheme, scheme_from_source
from ccglab_bridge.errors import InputError

ROOTS = ["kal", "pot", "sum", "tir"]


def learned(rows):
    return scheme_from_source(learned_scheme_text(rows))


def test_order_silence_and_the_citation_ending_come_from_the_forms():
    persons, tenses = {"per=3": "", "per=1": "om", "per=2": "esh"}, {"tense=PRS": "", "tense=PST": "id"}
    rows = [
        Row(root + "ya", f"pos=V,{person},{tense}", root + tenses[tense] + persons[person])
        for root, person, tense in product(ROOTS, persons, tenses)
    ]
    scheme = learned(rows)
    word = scheme.word(Row("nukya", "pos=V,per=1,tense=PST", "nukidom"))
    assert (word.category, word.root, word.functions) == ("V", "nuk", ("pst", "tag1"))
    assert scheme.word(Row("nukya", "pos=V,per=3,tense=PRS", "nuk")) == "not inflected"


def test_tags_that_share_one_letter_fuse():
    endings = dict(zip(product(("NOM", "GEN", "DAT"), ("SG", "PL")), "aeiouy", strict=True))
    rows = [Row(root, ";".join(("N", *tags)), root + endings[tags]) for root, tags in product(ROOTS, endings)]
    functions = {learned(rows).word(row).functions for row in rows}
    assert (len(functions), set(map(len, functions))) == (6, {1})


def test_a_table_without_inflection_is_refused():
    with pytest.raises(InputError, match="no scheme can be learned"):
        learned([Row(root, "N", root) for root in ROOTS])


def test_nested_tags_are_read_feature_by_feature():
    nested = Row("ev", "N;ABL(PL;PSS(1,PL))", "evlerimizden")
    assert read_scheme().word(nested).functions == ("plural", "possessive1p", "ablative")
    assert read_scheme().word(Row("ev", "N;NOM(PL;PSS(3,PL))", "evleri")).functions == ("possessive3p",)
    came = Row("gelmek", "V;IND;PST;POS;DECL;NOM(1,PL)", "geldik")
    assert read_scheme().word(came).functions == ("past", "agreement1p")


def test_a_value_that_names_another_category_does_not_take_the_word():
    rows = [Row("gel", "VERB|VerbForm=Part", "gelen"), Row("mi", "PART|Person=2", "misin")]
    assert [learned(rows).word(row).category for row in rows] == ["VERB", "PART"]
