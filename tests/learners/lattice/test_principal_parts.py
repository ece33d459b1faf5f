from functools import cache

from ccglab_bridge import Row, learn, load_model, save_model
from tests.learners.lattice.languages import roots

CASES = {"DAT": "a", "GEN": "un", "ACC": "i", "LOC": "da"}
SOFT, HARD = "vuzap", "zovap"


@cache
def model():
    """Every other last p softens before a vowel, which only a lemma's forms show."""
    rows = [
        Row(root + "ap", f"N;{case}", root + ("ab" if number % 2 and case != "LOC" else "ap") + suffix)
        for number, root in enumerate(roots(40))
        for case, suffix in CASES.items()
    ]
    return learn(rows, principal_parts=[Row(SOFT, "N;DAT", "vuzaba"), Row(HARD, "N;DAT", "zovapa")])


def genitives(model):
    return [model.generate(lemma, "N;GEN")[0].form for lemma in (SOFT, HARD)]


def test_a_cited_form_decides_the_other_cells():
    assert genitives(model()) == ["vuzabun", "zovapun"]


def test_it_is_no_word_of_the_table():
    assert not model().knows(SOFT)
    assert model().analyze("vuzaba")[0].guess


def test_it_is_saved_and_gives_way_to_later_rows(tmp_path):
    save_model(model(), tmp_path / "model")
    extended = learn([Row(SOFT, "N;ACC", "vuzapi")], lexicon=load_model(tmp_path / "model"))
    assert genitives(extended) == ["vuzapun", "zovapun"]
    extended = learn([Row(HARD, "N;ACC", "zovabi")], lexicon=tmp_path / "model")
    assert genitives(extended) == ["vuzabun", "zovabun"]


def test_a_part_with_unknown_tags_or_affixes_is_passed_over():
    rows = [Row(root, "N;DAT", root + "a") for root in roots(10)]
    parts = [Row("vuz", "N;ABL", "vuzdan"), Row("vuz", "N;DAT", "vuzxy")]
    assert learn(rows, principal_parts=parts).generate("vuz", "N;DAT")[0].form == "vuza"
