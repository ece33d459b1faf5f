from collections import Counter

import pytest

from ccglab_bridge.data.ready_tables import READY_TABLES
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.turkish.treebank import treebank_rows, treebank_sentences


@pytest.fixture(scope="module")
def rows():
    return READY_TABLES["turkish"]().rows


def test_every_sentence_is_read():
    assert len(treebank_sentences()) == 4851


def test_the_thesis_rows_are_the_underived_words_as_typed():
    rows = set(treebank_rows())
    assert {Row("kemik", "N;SG;PSS1S;LOC", "kemiğimde"), Row("git", "V;FUT;1SG", "gidicem")} <= rows
    assert not any("PASS" in row.tags.parts for row in rows)


def test_ready_rows_have_a_tag_and_a_segment_for_each_suffix(rows):
    assert {
        ("kemik", "N;SG;PSS1S;LOC", "kemiğ-im-de"),
        ("dokun", "V;PASS;NEG;PST;3SG", "dokun-ul-ma-dı"),
        ("bak", "V;PROG;3PL;COP.PST", "bak-ıyor-lar-dı"),
        ("ol", "V;CVB.PRIV", "ol-madan"),
        ("ara", "N;SG;PSS3S;LOC;ADJ.REL", "ara-sı-nda-ki"),
        ("sanat", "N;N.AGT;SG;NOM", "sanat-çı"),
        ("ben", "PRO;SG;DAT", "ban-a"),
        ("istanbul", "N;SG;DAT", "İstanbul'-a"),
    } <= {(row.lemma, row.tags, "-".join(row.segments)) for row in rows}
    assert all("".join(row.segments) == row.form for row in rows)


def test_slips_and_spoken_spellings_are_left_out(rows):
    slips = {"gunde", "çekirdegim", "diecemm", "gidicem", "gelicem", "milletden", "araçı", "kontrolu"}
    assert not slips & {row.form for row in rows}
    assert not {"bana", "benim", "bunlar"} & {row.lemma for row in rows if row.tags.startswith("PRO")}


def test_a_bundle_has_one_form_but_for_capitals(rows):
    forms = {(row.lemma, row.tags, row.form.replace("'", "")) for row in rows if row.form.islower()}
    cells = Counter((lemma, tags) for lemma, tags, _ in forms)
    assert [cell for cell, count in cells.items() if count > 1] == []
