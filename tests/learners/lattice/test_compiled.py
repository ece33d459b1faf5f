import gc

import pytest

from ccglab_bridge import InputError, Model
from ccglab_bridge.jit import runner
from ccglab_bridge.jit.storage import packed
from ccglab_bridge.learners.lattice.analyze import lookahead
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.inflect.descent import Descent
from ccglab_bridge.learners.lattice.model import LatticeModel
from tests.learners.lattice.languages import LANGUAGES, trained


def answers(language, monkeypatch, patience):
    """Those of a model that is fitted anew, by kernels that are interpreted for `patience` seconds."""
    monkeypatch.setattr(runner, "_machine_code", {})
    monkeypatch.setattr(runner, "_BEFORE_LOADING", patience)
    monkeypatch.setattr(runner, "_BEFORE_COMPILING", patience)
    learned, held_out, new = trained(language)
    model = LatticeModel(Factors(learned.factors.alignment, learned.settings, {}))
    found = [{name: array.tobytes() for name, array in packed(model.factors.tables).items()}]
    for row in [*held_out[:4], *new[:4]]:
        analyses = model.analyze(row.form, best=9)
        found += [
            analyses,
            model.analyze(row.form + row.form[-1], row.lemma),
            model.analyze(row.form, None, analyses[0].segments, unseen=True),
            model.generate(row.lemma, row.tags, 9),
            model.factors.lemmas.log_probability(row.form, model.factors.classes.class_of(row.tags)),
        ]
    assert len(runner._machine_code.keys() - {Descent.learn}) == (0 if patience else 4)
    return found


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_model_and_its_answers_are_the_same_whether_compiled_or_not(language, monkeypatch):
    assert answers(language, monkeypatch, 0) == answers(language, monkeypatch, float("inf"))


@pytest.mark.parametrize("patience", [0, float("inf")])
def test_words_that_are_searched_ahead_get_the_answers_of_words_asked_one_by_one(patience, monkeypatch):
    monkeypatch.setattr(runner, "_machine_code", {})
    monkeypatch.setattr(runner, "_BEFORE_LOADING", patience)
    monkeypatch.setattr(runner, "_BEFORE_COMPILING", patience)
    monkeypatch.setattr(lookahead, "_FIRST_BATCH", 7)
    monkeypatch.setattr(lookahead, "_BATCH", 7)
    learned, held_out, new = trained("agglutinating")
    words = [row.form for row in [*held_out[:20], *new[:20], *held_out[:3]]]
    words += [words[0].title(), f"{words[1]}.", "?"]
    ahead, single = (Model(LatticeModel(fresh_copy(learned.factors))) for _ in range(2))
    ahead.expect(["neverasked", "x" * 10_000])
    assert list(ahead.analyze_all(iter(words), 30)) == [single.analyze(word, best=30) for word in words]


def fresh_copy(factors):
    return Factors(factors.alignment, factors.settings, {}, saved=factors.tables)


def test_the_words_before_a_refused_one_are_still_answered():
    learned, held_out, _ = trained("agglutinating")
    answers = Model(learned).analyze_all([held_out[0].form, "x" * 10_000])
    assert next(answers)[0].lemma == held_out[0].lemma
    with pytest.raises(InputError, match="letters"):
        next(answers)
    assert gc.isenabled()
