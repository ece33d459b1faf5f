import pytest

from ccglab_bridge.data.rows import Row
from ccglab_bridge.errors import InputError
from ccglab_bridge.evaluation.metrics import PrecisionRecall, boundary_scores, evaluate
from ccglab_bridge.evaluation.ranks import Accuracy
from ccglab_bridge.learners.model import Analysis, Generation
from ccglab_bridge.learners.normalized import Model

TRAIN = [Row("göl", "N;PL", "göller"), Row("göl", "N;LOC", "gölde")]
TEST = [
    Row("göl", "N;PL", "göller", ("göl", "ler")),
    Row("göl", "n;pl;loc", "göllerde", ("göl", "ler", "de")),
    Row("ev", "N;PL", "evler"),
    Row("ev", "N;LOC", "evde"),
]
ANSWERS = {
    "göller": [("göl", "göl ler", "N;PL")],
    "göllerde": [("göl", "göl lerde", "N;LOC"), ("göl", "göl ler de", "N;PL;LOC")],
    "evler": [("evle", "evle r", "N;PL")],
}


class Scripted:
    needs_lemma = needs_segments = False
    method = "lattice"
    listed = ()

    def analyze(self, word, lemma=None, segments=None, best=3, unseen=False):
        if lemma is None:
            raise InputError("needs the lemma")
        return [
            Analysis(root, tuple(cut.split()), tags, None, 0.5) for root, cut, tags in ANSWERS.get(word, [])
        ]

    def generate(self, lemma, tags, best=1, intact=False):
        return [Generation(lemma + ending, 0.5) for ending in ("ler", "de")]


def test_scores_worked_out_by_hand(caplog):
    evaluation = evaluate(Model.of(Scripted(), TRAIN), TEST)
    analysis = evaluation.tasks["analysis_with_lemma"]
    assert analysis.groups["all"] == Accuracy(4, 25, 50, 1)
    assert analysis.groups["seen_lemmas"] == Accuracy(2, 50, 100, 0)
    assert analysis.groups["unseen_lemmas"] == Accuracy(2, 0, 0, 1)
    assert analysis.groups["seen_forms"] == Accuracy(1, 100, 100, 0)
    assert analysis.tags["PL"] == PrecisionRecall(3, 100, pytest.approx(200 / 3), 80)
    assert analysis.boundaries == PrecisionRecall(3, 100, pytest.approx(200 / 3), 80)
    assert evaluation.tasks["generation"].groups["all"] == Accuracy(4, 50, 75, 0)
    assert evaluation.refused == {"analysis": "needs the lemma"}
    assert "1 of 4 test forms were seen" in caplog.text


def test_a_wrong_boundary_costs_precision():
    assert boundary_scores([(["e", "v", "ler"], ["ev", "ler"])]) == PrecisionRecall(
        1, 50, 100, pytest.approx(200 / 3)
    )
