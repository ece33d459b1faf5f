import json
from dataclasses import replace

from ccglab_bridge.data.splits import Split
from ccglab_bridge.evaluation.records import Reading, WordRecord, boundary_cosines, confusions


def word(gold="", predicted=None, splits=()):
    readings = () if predicted is None else (Reading("", tuple(predicted.split()), 1.0),)
    return WordRecord("", "", "", "", tuple(gold.split()), splits, readings=readings)


def test_shared_functions_pair_off_before_the_rest():
    words = [word("plu poss loc", "plu loc"), word("acc", "poss poss"), word("dat")]
    assert confusions(words) == {
        ("plu", "plu"): 1,
        ("loc", "loc"): 1,
        ("poss", None): 1,
        ("acc", "poss"): 1,
        (None, "poss"): 1,
        ("dat", None): 1,
    }


def test_a_boundary_counts_once_however_many_splits_hold_it():
    splits = (
        Split(("ev", "ler", "de"), (0.6, 0.7)),
        Split(("ev", "ler", "d", "e"), (0.6, None, None), "no vector"),
    )
    assert boundary_cosines([word(splits=splits)]) == [0.6, 0.7, None, None]


def test_a_record_reads_back_as_it_was_written():
    splits = (Split(("ev", "de"), (0.5,)), Split(("ev", "d", "e"), (0.5, None), "no vector for evd"))
    trained = WordRecord("evde", "ev", "N;LOC", "!loc !ev", ("loc",), splits, root="ev", category="N")
    tested = trained.answered(("ev", "de"), ("ev", "-de"), [Reading("!abl !ev", ("abl",), 0.9, 3.0)], 2, "x")
    for record in (trained, replace(trained, changes={7: 0.25}), tested):
        assert WordRecord.from_json(json.loads(json.dumps(record.to_json()))) == record
    assert [split["mean"] for split in tested.to_json()["splits"]] == [0.5, None]
