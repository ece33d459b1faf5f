from ccglab_bridge.learners.bayesian.hypotheses import (
    WordMeaning,
    clusterings,
    count_parses,
    hypotheses,
    shape,
)

MEN = WordMeaning("N", "man", ("plural", "dative"))
SYLLABLES = ("a", "dam", "la", "ra")
EXAMPLE_10 = r"""
adam := N : man
adam := N_plu/N : plural
adam := N_plu/N_dat : plural
adam := N_dat/N : dative
adam := N_dat/N_plu : dative
lar := N : man
lar := N_plu\N : plural
lar := N_plu\N_dat : plural
lar := N_plu/N_dat : plural
lar := N_plu/N : plural
lar := N_dat\N : dative
lar := N_dat\N_plu : dative
lar := N_dat/N_plu : dative
lar := N_dat/N : dative
a := N : man
a := N_dat\N_plu : dative
a := N_dat\N : dative
a := N_plu\N_dat : plural
a := N_plu\N : plural
"""


def test_example_10():
    found = [str(each) for column in hypotheses(["adam", "lar", "a"], MEN) for each in column]
    assert sorted(found) == sorted(EXAMPLE_10.strip().split("\n"))


def test_example_11():
    found = {"-".join(".".join(SYLLABLES[start:end]) for start, end in spans) for spans in clusterings(4, 3)}
    assert found == {"a.dam-la-ra", "a-dam.la-ra", "a-dam-la.ra"}


def test_the_chart_finds_each_parse_that_yields_the_meaning():
    forest = shape(3, 3)
    items = forest.filled(("adam", "lar", "a"), MEN)
    assert {tuple(str(items[place].category) for place in parse) for parse in forest.parses} == {
        ("N", r"N_plu\N", r"N_dat\N_plu"),
        ("N_plu/N", "N", r"N_dat\N_plu"),
        ("N_dat/N_plu", "N", r"N_plu\N"),
        ("N_dat/N_plu", "N_plu/N", "N"),
    }
    assert len(shape(6, 4).parses) == count_parses(6, 4) == 80
