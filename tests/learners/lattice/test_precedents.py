from functools import cache

import pytest

from ccglab_bridge import Row, learn

CASES = {"INE": "ban", "DAT": "nak", "SUB": "ra", "ILL": "ba", "ADE": "nál", "ALL": "hoz"}


@cache
def hungarian():
    """A last `a` is long before a suffix. Only the other nouns show their nominative."""
    rows = [
        Row(lemma, f"N;{case}", f"{lemma[:-1]}á{suffix}")
        for lemma in ("alma", "kutya", "macska", "szoba", "ruha", "torta", "lámpa", "táska")
        for case, suffix in CASES.items()
    ]
    rows += [
        Row(lemma, f"N;{case}", lemma + suffix)
        for lemma in ("ház", "vonat", "asztal", "ablak", "kalap", "város")
        for case, suffix in (CASES | {"NOM": ""}).items()
    ]
    return learn(rows)


@pytest.mark.parametrize("lemma", ["kutya", "alma"])
def test_the_cell_that_lemmas_are_cited_in_ignores_their_other_stems(lemma):
    assert hungarian().generate(lemma, "N;NOM")[0].form == lemma


@pytest.mark.parametrize("lemma", ["labda", "tábla", "gomba", "róka"])
def test_a_table_of_whole_paradigms_teaches_what_a_new_lemma_does(lemma):
    best = hungarian().generate(lemma, "N;INE")[0]
    assert best.form == f"{lemma[:-1]}ában"
    assert best.probability > 0.9
    assert hungarian().generate(lemma, "N;NOM")[0].form == lemma
