from ccglab_bridge.evaluation.records import Reading, Split, WordRecord, boundary_cosines, confusions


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
        Split(("ev", "ler", "de"), (0.6, 0.7), True),
        Split(("ev", "ler", "d", "e"), (0.6, None, None), False),
    )
    assert boundary_cosines([word(splits=splits)]) == [0.6, 0.7, None, None]
