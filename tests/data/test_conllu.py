import gzip

import pytest

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.data.tables.conllu import conllu_sentences, read_conllu
from ccglab_bridge.errors import InputError

PLAIN = """# sent_id = 1
1-2\tokuldaydı\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
1\tokulda\tokul\tNOUN\t_\tCase=Loc\t0\troot\t_\t_
2\tydı\ti\tAUX\t_\tTense=Past\t1\tcop\t_\t_
2.1\to\to\tPRON\t_\t_\t_\t_\t1:nsubj\t_
3\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_

1\tmaa-alalla\tmaa#ala\tNOUN\tN\tCase=Ade\t0\troot\t_\t_

"""
PLUS = """# global.columns = ID LEMMA FORM PARSEME:MWE FEATS UPOS
1\tokul\tokulda\t*\tCase=Loc\tNOUN

"""


@pytest.mark.parametrize("text", [PLAIN, PLUS])
def test_sentences_are_written_back_as_they_were(tmp_path, text):
    (tmp_path / "bank.conllu.gz").write_bytes(gzip.compress(text.replace("\n", "\r\n").encode("utf-8-sig")))
    assert "".join(map(str, read_conllu(tmp_path / "bank.conllu.gz"))) == text


def test_a_sentence_is_given_before_the_next_is_read():
    lines = enumerate(PLAIN.split("\n"), 1)
    first = next(conllu_sentences(lines, "bank"))
    assert [(token.form, len(words)) for token, words in first.written_tokens()] == [
        ("okuldaydı", 2),
        (".", 1),
    ]
    assert next(lines)[0] == 8


def test_sentences_need_no_blank_line_between_them():
    lines = enumerate(filter(None, PLAIN.split("\n")), 1)
    assert [len(sentence.tokens) for sentence in conllu_sentences(lines, "bank")] == [5, 1]


def test_rows_keep_the_treebanks_lemmas_and_its_multiword_tokens(tmp_path):
    (tmp_path / "bank.gz").write_bytes(gzip.compress((PLAIN + PLUS).encode()))
    assert read_table(tmp_path / "bank.gz") == [
        Row("okul", "NOUN|Case=Loc|AUX|Tense=Past", "okuldaydı"),
        Row("okul", "NOUN|Case=Loc", "okulda"),
        Row("i", "AUX|Tense=Past", "ydı"),
        Row("maa#ala", "NOUN|Case=Ade", "maa-alalla"),
        Row("okul", "NOUN|Case=Loc", "okulda"),
    ]


def test_a_bad_line_is_named():
    with pytest.raises(InputError, match=r"bank:4: .*'two' is no ID"):
        list(conllu_sentences(enumerate(PLAIN.replace("\n2\t", "\ntwo\t").split("\n"), 1), "bank"))
