from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.turkish.treebank import analyser_rows, treebank_sentences


def test_every_sentence_is_read():
    assert len(treebank_sentences()) == 4851


def test_rows_have_unimorph_tags_and_only_agreement_that_the_word_shows():
    rows = analyser_rows()
    assert {
        Row("kemik", "N;SG;PSS1S;LOC", "kemiğimde"),
        Row("kilo", "N;SG;INS", "kiloyla"),
        Row("araştır", "V;PST;1SG", "araştırdım"),
        Row("dokun", "V;PASS;NEG;PST;3SG", "dokunulmadı"),
    } <= set(rows)
    assert not {"gunde", "çekirdegim"} & {row.form for row in rows}
    assert all("lar" in row.form.lower() or "ler" in row.form.lower() for row in rows if "3PL" in row.tags)
