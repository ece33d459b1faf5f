import pytest

from ccglab_bridge.data.schemes import logical_form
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
