from ccglab_bridge.learners.lattice.readback import Readback
from ccglab_bridge.learners.lattice.words import Affix, Word

ENDINGS = {"N;SG": "", "N;PL": "ler", "N;SG;LOC": "de", "N;PL;ABL": "lerden"}


def test_a_form_with_a_missing_or_extra_morpheme_costs_more():
    words = [
        Word(stem, tags, 1, "N", stem, (), (Affix("X", ending),) if ending else ())
        for stem in ("ev", "göz", "köy", "gün", "süt")
        for tags, ending in ENDINGS.items()
    ]
    costs = Readback(words).costs("iş", {"N", "PL", "LOC"}, ["iş", "işde", "işler", "işlerde", "işlerden"])
    assert min(costs, key=costs.get) == "işlerde"
