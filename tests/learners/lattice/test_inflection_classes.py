import random
from functools import cache

from ccglab_bridge import learn, load_model, save_model
from tests.learners.lattice.languages import two_declensions


@cache
def sparse():
    """A model of three words of each lemma, and the plurals that it has not seen."""
    rows = two_declensions()
    random.Random(1).shuffle(rows)
    shown = [
        row
        for lemma in sorted({row.lemma for row in rows})
        for row in [r for r in rows if r.lemma == lemma][:3]
    ]
    return learn(shown), [row for row in rows if row not in shown and "PL" in row.tags][:200]


def test_a_lemmas_other_words_choose_its_outer_affixes():
    model, held_out = sparse()
    assert [model.generate(row.lemma, row.tags)[0].form for row in held_out] == [row.form for row in held_out]


def test_the_other_declensions_ending_is_a_guess():
    model, held_out = sparse()
    own = next(row for row in held_out if row.form.endswith("okma"))
    assert not model.analyze(own.form)[0].guess
    assert model.analyze(own.form.replace("okma", "okse"))[0].guess


def test_a_new_lemma_follows_the_larger_class():
    assert sparse()[0].generate("vozal", "N;PL;DAT")[0].form == "vozalokma"


def test_classes_are_saved(tmp_path):
    model, held_out = sparse()
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert all(loaded.generate(row.lemma, row.tags)[0].form == row.form for row in held_out[:20])
