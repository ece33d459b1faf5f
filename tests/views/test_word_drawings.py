import pytest

from ccglab_bridge import Model
from ccglab_bridge.views.abbreviate import abridged_derivation
from ccglab_bridge.views.derivations import derivation_text
from ccglab_bridge.views.word_drawings import WordDrawings
from tests.learners.lattice.languages import LANGUAGES, trained


@pytest.mark.parametrize("width", [None, 50])
@pytest.mark.parametrize("language", LANGUAGES)
def test_words_that_share_a_layout_are_drawn_as_each_would_be_alone(language, width):
    learned, held_out, new = trained(language)
    model, words = Model(learned), [row.form for row in [*held_out[:25], *new[:25]]]
    words += ["nil", *(start + words[0] for start in ("東京", "x;y", "a b", "q\u0301", "ﬁ"))]
    drawings, analyses = WordDrawings(model, width), [each for word in words for each in model.analyze(word)]
    assert [drawings.text(each) for each in analyses] == [
        derivation_text(abridged_derivation(model.derive(each)), width) for each in analyses
    ]
