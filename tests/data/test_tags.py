from ccglab_bridge import Row, Tags, read_table


def test_tags_keep_their_order_repeats_and_nesting():
    assert Tags("V;CAUS;RECP;CAUS").parts == ("V", "CAUS", "RECP", "CAUS")
    assert Tags("N;ABL(PL;PSS(1,PL))").parts == ("N", "ABL(PL;PSS(1,PL))")
    assert Tags("V NOM(1,SG)").parts == ("V", "NOM(1,SG)")
    assert Row("ev", "Noun+Pl", "evler").tags.parts == ("Noun", "Pl")


def test_a_table_has_one_separator(tmp_path):
    (table := tmp_path / "t.tsv").write_text("talo\ttalot\tN;PL\ntalo\ttalossa\tIN+ESS\n")
    assert [row.tags.parts for row in read_table(table)] == [("N", "PL"), ("IN+ESS",)]


def test_nested_tags_lie_flat_and_come_back():
    tags = Tags("N;ABL(PL;PSS(1,PL))")
    assert tags.features == ("N", "ABL", "PL", "PSS(1,PL)")
    for each in (tags, Tags("N;ABL(PL)"), Tags("V;NOM(3,SG);ACC(INDF)"), Tags("N;a(b;c)d;(e);f()")):
        assert Tags.of_tokens(each.tokens) == each
