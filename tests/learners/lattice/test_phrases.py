from functools import cache

import pytest

from ccglab_bridge import Row, learn, load_model, save_model
from tests.learners.lattice.languages import roots

VERBS = {"V;PST": "{}de", "V;PRS": "{}", "V;PST;NEG": "ne {}de", "V;FUT": "{}sa", "V;FUT;NEG": "ne {}sa"}
NOUNS = {"N;SG": "{}", "N;PL": "{}lo"}
ROOTS = roots(40)


@cache
def model():
    """Verbs inflect their first word, and nouns their last."""
    rows = [Row(root, tags, form.format(root)) for root in ROOTS[:20] for tags, form in VERBS.items()]
    rows += [Row(root, tags, form.format(root)) for root in ROOTS[20:] for tags, form in NOUNS.items()]
    rows += [Row(f"{root} up", "V;PST", f"{root}de up") for root in ROOTS[:3]]
    rows += [Row(f"big {root}", "N;PL", f"big {root}lo") for root in ROOTS[20:23]]
    return learn(rows)


@pytest.mark.parametrize(
    ("lemma", "tags", "form"),
    [
        (f"{ROOTS[0]} up", "V;PST", f"{ROOTS[0]}de up"),
        (f"{ROOTS[0]} up", "V;FUT;NEG", f"ne {ROOTS[0]}sa up"),
        ("timak out of it", "V;PST;NEG", "ne timakde out of it"),
        ("timak off", "V;PRS", "timak off"),
        ("small timak", "N;PL", "small timaklo"),
    ],
)
def test_a_phrase_inflects_where_those_of_its_class_do_and_reads_back(lemma, tags, form):
    assert model().generate(lemma, tags)[0].form == form
    first = model().analyze(form, lemma)[0]
    assert (first.tags, "".join(first.segments)) == (tags, form)


def test_a_known_phrase_is_found_in_a_new_form_after_saving(tmp_path):
    save_model(model(), tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    first = loaded.analyze(f"{ROOTS[1]}sa up")[0]
    assert (first.lemma, first.tags, first.guess) == (f"{ROOTS[1]} up", "V;FUT", False)
    assert [leaf.form.text for leaf in loaded.derive(first).leaves()] == [ROOTS[1], "sa up"]


def test_a_tail_is_no_affix():
    assert [each.form for each in model().generate("timak", "V;PST", best=5) if "up" in each.form] == []
