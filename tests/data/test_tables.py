import contextlib
import unicodedata

import pytest
from hypothesis import given, strategies as st

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables import read_table, write_table
from ccglab_bridge.errors import InputError

ROWS = [
    Row("göl", "N;PL", "göller"),
    Row("inek", "N;SG;DAT", "ineğe"),
    Row("alay etmek", "V;PST", "alay etti"),
]
CLEAN = "".join(f"{row.lemma}\t{row.form}\t{row.tags}\n" for row in ROWS)
OLD_ROWS = [Row("göl", "pos=N,num=PL", "göller"), Row("gitmek", "pos=V,tense=PST", "gitti")]
OLD = "".join(f"{row.lemma}\t{row.tags}\t{row.form}\n" for row in OLD_ROWS)
CONLLU = """# text = Kirjakaupassa, vamos.
1\tKirjakaupassa\tkirja#kauppa\tNOUN\t_\tCase=Ine|Number=Sing\t0\troot\t_\t_
2\t,\t,\tPUNCT\t_\t_\t1\tpunct\t_\t_
3-4\tvámonos\t_\t_\t_\t_\t_\t_\t_\t_
3\tvamos\tir\tVERB\t_\t_\t1\tconj\t_\t_
3.1\tx\tx\tVERB\t_\t_\t_\t_\t_\t_
4\tnos\t_\tPRON\t_\t_\t3\tobj\t_\t_
"""


def quoted(text, separator):
    return "".join(
        separator.join(f'"{cell}"' for cell in line.split("\t")) + "\n" for line in text.splitlines()
    )


SAVED = {
    "as it is": lambda text: text,
    "mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\t\t\n \n"),
    "stray spaces": lambda text: text.replace("\t", " \t\u00a0").replace(";", "; ").replace("\n", " \t\n"),
    "title": lambda text: "Field notes\t\t\nExported:\tlast May\n\n" + text,
    "header in another language": lambda text: "sana\tmuoto\tpiirteet\n" + text,
    "comment": lambda text: "# from the archive\n" + text,
    "commas": lambda text: text.replace("\t", ","),
    "semicolons": lambda text: text.replace("\t", ";"),
    "quoted commas": lambda text: quoted(text, ","),
    "quoted semicolons": lambda text: "sep=;\n" + quoted(text, ";") + ";;\n",
    "quoted tabs": lambda text: quoted(text, "\t"),
    "aligned with spaces": lambda text: text.replace("\t", "   "),
    "empty first column": lambda text: "".join(f"\t{line}\n" for line in text.splitlines()),
    "counts": lambda text: text.replace("\n", "\t12\n"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.txt"

    def read_as_table(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path)

    return read_as_table


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize(("text", "rows"), [(CLEAN, ROWS), (OLD, OLD_ROWS)], ids=["unimorph", "2016"])
def test_a_table_reads_the_same_however_it_was_saved(read, way, text, rows):
    assert read(SAVED[way](text)) == rows


def test_a_header_names_columns_in_any_order(read):
    rows = read("My nouns\nID,Features,Word form,Lemma,Segmentation\n1,N;PL,göller,göl,göl-ler\n")
    assert rows == [Row("göl", "N;PL", "göller", ("göl", "ler"))]
    assert rows[0].line == 3


def test_a_suppletive_first_row_is_not_a_title(read):
    assert len(read("go\twent\tPST\nwalk\twalked\tPST\ntalk\ttalks\tPRS\n")) == 3


def test_tags_in_another_case_are_the_same_tags(read):
    assert {row.tags for row in read("ev\tevler\tN;PL\nel\teller\tn;pl\ngöl\tgöller\tN;PL\n")} == {"N;PL"}


@pytest.mark.parametrize("cut", ["göl ler", "göl-ler", "göl + ler", "GÖL|LER"])
def test_segments_take_any_usual_mark(read, cut):
    rows = read(f"göl\tgöller\tN;PL\t{cut}\nev\tevler\tN;PL\n")
    assert [len(row.segments or ()) for row in rows] == [2, 0]


def test_written_tables_read_back(tmp_path):
    rows = [*ROWS, Row("e-posta", "N;PL", "e-postalar", ("e-posta", "lar"))]
    write_table(rows, tmp_path / "out.tsv")
    assert read_table(tmp_path / "out.tsv") == rows


def test_conllu_gives_a_row_for_each_word_with_a_lemma(read):
    assert read(CONLLU.replace("\n", "\r\n")) == [
        Row("kirja#kauppa", "NOUN|Case=Ine|Number=Sing", "Kirjakaupassa"),
        Row("ir", "VERB|PRON", "vámonos"),
        Row("ir", "VERB", "vamos"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\ufeffgöl\tgöller\tN;PL\r\n\r\ngöl\tgölde\r\n", 3, "2 fields instead of 3"),
        ("göl\tgölde\n" + CLEAN, 1, "2 fields instead of 3"),
        ("göl gölde N;LOC\n" + CLEAN, 1, "1 field instead of 3"),
        (CLEAN + "ev\t\tN;PL\n", 4, "form field is empty"),
        (CLEAN + "ev\tN;PL\tevler\n", 4, "stand where the form should"),
        (CLEAN + "ev\tevler\tN;PL\tev-lar\n", 4, "do not spell"),
        ("ev\taa\tbb\n", 1, "add a header"),
        ("evler\tev\tN;PL\nelde\tel\tN;LOC\ngöle\tgöl\tN;DAT\n", 1, "forms, not lemmas"),
        ("lemma\tform\tword\ttags\n", 1, "rename one"),
        (CLEAN.encode("cp1254"), 1, "not UTF-8"),
        ("ev\tevler\tN;PL\n".encode("utf-16-le"), 1, "control character"),
        (CONLLU + "5\tev\tev\tNOUN\n", 8, "4 fields instead of CoNLL-U's 10"),
        ("\n\n", None, "holds no rows"),
    ],
)
def test_a_faulty_table_is_refused_with_line_and_cause(read, text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(text)
    assert (caught.value.path.name, caught.value.line) == ("table.txt", line)


def test_an_overlong_row_is_reported_and_left_out(read, caplog):
    assert read(CLEAN + f"ev\t{'ev' * 200}\tN;PL\n") == ROWS
    assert ":4: left out" in caplog.text


@given(
    st.lists(st.sampled_from([*'\t\t\n,;"| #=-1', "ev", "evler", "N;PL", "lemma", "form", "tags"])).map(
        "".join
    )
)
def test_any_text_gives_rows_or_our_own_error(read, text):
    with contextlib.suppress(InputError):
        assert all(row.lemma and row.form and row.tags for row in read(text))


def test_dashes_are_a_gap_in_the_paradigm_and_not_a_form(tmp_path, caplog):
    (tmp_path / "table").write_text(CLEAN + "süt\t--\tN;PL\n", encoding="utf-8")
    assert read_table(tmp_path / "table") == ROWS
    assert "table:4: left out" in caplog.text


def test_a_title_may_hold_a_tag_among_its_words(tmp_path):
    (tmp_path / "table").write_text("Verbs\tsheet 1\ngo\twent\tV 1 PST\nsee\tseen\tV PTCP\nsee\tsees\tV 3\n")
    assert [row.form for row in read_table(tmp_path / "table")] == ["went", "seen", "sees"]
