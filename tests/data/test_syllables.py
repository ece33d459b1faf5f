import pytest

from ccglab_bridge.data.syllables import syllables


@pytest.mark.parametrize(
    "cut", ["a.dam.la.ra", "ev.de.ki.le.re", "tren", "sa.at", "türk.çe", "kâ.ğıt", "hmm"]
)
def test_syllables(cut):
    assert ".".join(syllables(cut.replace(".", ""))) == cut


def test_syllables_are_coltekins_own(shared):
    words = set((shared / "data/childes/tr-text.words.syl").read_text(encoding="utf-8").split())
    assert {".".join(syllables(word.replace(".", ""))) + "." for word in words} == words
