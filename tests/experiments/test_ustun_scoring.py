import pytest

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import logical_form, read_scheme
from ccglab_bridge.experiments.ustun.reference import SuffixKey
from ccglab_bridge.experiments.ustun.scoring import Verdict, judge


@pytest.mark.parametrize(
    ("segments", "meanings", "verdict"),
    [
        ("ev ler de", ["plu loc", "plu abl"], Verdict(1, None, 2, 2, 2)),
        ("ev ler de", ["loc plu", "plu loc"], Verdict(2, "category mismatch", 2, 2, 2)),
        ("ev le r de", ["plu plu dat"], Verdict(None, "over-segmentation", 2, 3, 1)),
        ("ev lerde", ["loc"], Verdict(None, "under-segmentation", 2, 1, 1)),
        ("ev ler de", [], Verdict(None, "no parse", 2, 0, 0)),
        ("", [], Verdict(None, "no segmentation", 2, 0, 0)),
    ],
)
def test_verdicts(segments, meanings, verdict):
    found = [logical_form("ev", each.split()) for each in meanings]
    assert judge(logical_form("ev", ["plu", "loc"]), segments.split(), found) == verdict


@pytest.mark.parametrize(
    ("lemma", "form", "functions", "suffixes"),
    [
        ("ev", "evleri", "plural accusative", "ler i"),
        ("ev", "evleri", "possessive3p", "leri"),
        ("ev", "evini", "possessive2s accusative", "in i"),
        ("ev", "evini", "possessive3s accusative", "i ni"),
        ("ev", "evini", "accusative accusative", None),
        ("ev", "evimde", "locative possessive1s", None),
        ("kapı", "kapını", "accusative", None),
        ("kapı", "kapısında", "possessive2s locative", None),
        ("gelmek", "geliyorlardı", "progressive agreement3p past", "iyor lar dı"),
        ("gelmek", "gelmezsin", "negative perfective agreement2s", "me z sin"),
        ("gelmek", "gelmezsin", "negative future agreement2s", None),
    ],
)
def test_the_answer_key_knows_what_a_word_can_mean(lemma, form, functions, suffixes):
    word = read_scheme().word(Row(lemma, "V;PST" if lemma == "gelmek" else "N;PL", form))
    assert SuffixKey.turkish().suffixes(word, functions.split()) == (suffixes and tuple(suffixes.split()))
