import pytest

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.turkish.noun_suffixes import turkish_allomorphs


@pytest.mark.parametrize(
    ("lemma", "tags", "cut"),
    [
        ("kitap", "N;SG;PSS3S;ACC", "kitab-ı-nı"),
        ("kitap", "N;SG;PSS2S;ACC", "kitab-ın-ı"),
        ("burun", "N;SG;PSS1S;LOC", "burn-um-da"),
        ("hak", "N;SG;DAT", "hakk-a"),
        ("ev", "N;PL;PSS3P;NOM", "ev-leri"),
    ],
)
def test_tags_settle_the_segments(lemma, tags, cut):
    assert "-".join(turkish_allomorphs().segment(Row(lemma, tags, cut.replace("-", ""))).segments) == cut


def test_a_form_that_does_not_fit_its_tags_is_not_segmented():
    assert turkish_allomorphs().segment(Row("ev", "N;SG;DAT", "evde")) is None


def test_order_and_pronouns_limit_the_readings():
    table = turkish_allomorphs()
    assert table.readings("ev", ["i"]) == [("PSS3S",), ("ACC",)]
    assert table.readings("ev", ["i", "ni"]) == [("PSS3S", "ACC")]
    assert table.readings("ev", ["de", "ler"]) == []
    assert table.readings("ben", ["im"]) == [("GEN",)]
