"""A table is read as it means, or refused with the way to settle it."""

import logging
import re
import zipfile
from pathlib import Path

import pytest

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.data.tables.direction import is_swapped
from ccglab_bridge.errors import InputError

NOUNS = "kedi⇥kediler⇥N;PL⏎kedi⇥kedide⇥N;LOC⏎taş⇥taşlar⇥N;PL⏎"
CATS = [Row("kedi", "N;PL", "kediler"), Row("kedi", "N;LOC", "kedide")]
LANGUAGES = {
    "Italian": "parlare parlo V;1;SG, cantare canti V;2;SG, lavare lavano V;3;PL, amare amiamo V;1;PL",
    "Latin": "rex regis N;GEN, rex regi N;DAT, corpus corpore N;ABL, corpus corporis N;GEN, nox nocti N;DAT",
    "Arabic": "kataba yaktubu V;3;SG, kataba naktubu V;1;PL, darasa tadrusu V;2;SG, darasa adrusu V;1;SG",
    "Swahili": "soma ninasoma V;1;SG, pika walipika V;3;PL, lala tutalala V;1;PL",
    "German": "sagen gesagt V.PTCP;PST, machen machst V;2;SG, lachen lachtet V;2;PL, gehen ging V;PST;3",
}


@pytest.fixture
def read(tmp_path, caplog):
    caplog.set_level(logging.INFO, "ccglab_bridge")

    def read_as_table(text, columns=None):
        (tmp_path / "table").write_text(text.replace("⇥", "\t").replace("⏎", "\n"), encoding="utf-8")
        return read_table(tmp_path / "table", columns)

    return read_as_table


def swapped(rows):
    return [Row(row.form, row.tags, row.lemma) for row in rows]


@pytest.mark.parametrize("language", LANGUAGES)
def test_swapped_columns_are_refused_in_any_kind_of_language(read, language):
    rows = read(LANGUAGES[language].replace(", ", "⏎").replace(" ", "⇥"))
    text = "".join(f"{row.form}⇥{row.lemma}⇥{row.tags}⏎" for row in rows)
    with pytest.raises(InputError, match=r"forms, not lemmas.*--columns form,lemma,tags"):
        read(text)
    assert read(text, "form,lemma,tags") == read("form⇥lemma⇥Merkmale⏎" + text) == rows


def test_a_table_of_one_cell_of_the_paradigm_is_not_taken_for_swapped(read):
    pairs = [("axe", "axes"), ("axis", "axes"), ("base", "bases"), ("basis", "bases"), ("leaf", "leaves")]
    assert len(read("".join(f"{lemma}⇥{form}⇥N;PL⏎" for lemma, form in pairs))) == 5


def test_every_small_shared_task_table_is_read_and_caught_when_swapped(shared):
    tables = [read_table(path) for path in Path(shared, "data/inflection").glob("*-low")]
    assert tables
    assert all(is_swapped(swapped(rows)) for rows in tables)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("lemma,form,tags,number,case⏎kedi,kediler,N,PL,NOM⏎kedi,kedide,N,,LOC", ["N;PL;NOM", "N;LOC"]),
        ("form,feats,lemma,upos⏎kediler,Number=Plur,kedi,NOUN", ["NOUN|Number=Plur"]),
        ("number,lemma,form,pos,tags⏎1,kedi,kediler,N,N;PL", ["N;PL"]),
        ("kedi,kediler,N,PL⏎kedi,kedide,N,SG,LOC", ["N,PL", "N,SG,LOC"]),
        ("tags,form,lemma⏎N;PL;DAT,kedilere,kedi⏎N;PL;LOC,kedilerde,kedi", ["N;PL;DAT", "N;PL;LOC"]),
        ("lemma;tags;form⏎kedi;N;PL;kediler", ["N;PL"]),
        ("go⇥went⇥past⏎walk⇥walked⇥past⏎see⇥saw⇥past", ["past"] * 3),
        ("LEMA⇥FORMA⇥RASGOS⏎kedi⇥kediler⇥n.pl⏎kedi⇥kedide⇥n.loc", ["n.pl", "n.loc"]),
        ("kedi⇥kedi=de⇥V.MSDR", ["V.MSDR"]),
        ("kedi⇥N;ABL(PL;PSS(1,PL))⇥kedilerimizden", ["N;ABL(PL;PSS(1,PL))"]),
        ("kedi⇥kediler⇥Noun+Pl⏎taş⇥taşlar⇥Noun+Pl⏎kedi⇥kedide⇥noun+Loc", ["Noun+Pl", "Noun+Pl", "Noun+Loc"]),
        ("bil⇥bildim⇥V;1s⏎bil⇥beni-bildi⇥V;1S", ["V;1s", "V;1S"]),
        ("al⇥aldım⇥V;1s⏎at⇥attım⇥V;1s⏎bul⇥beni-buldu⇥V;1S⏎sor⇥beni-sordu⇥V;1S", ["V;1s"] * 2 + ["V;1S"] * 2),
    ],
)
def test_no_tag_is_lost(read, text, tags):
    assert [row.tags for row in read(text)] == tags


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lemma⇥form⇥gloss⇥Grammatik⏎kedi⇥kediler⇥cats⇥N;PL⏎kedi⇥kedide⇥on the cat⇥N;LOC", "named tags"),
        ("Noun⇥Noun form⇥Grammar⏎kedi⇥kediler⇥N;PL⏎kedi⇥kedide⇥N;LOC", "a header or a row"),
        ("Wort⇥Lemma⇥Merkmale⏎kediler⇥kedi⇥N;PL⏎kedide⇥kedi⇥N;LOC", "not in the usual order"),
        ("Form⇥Grundform⇥Tags⏎kediler⇥kedi⇥N;PL⏎kedide⇥kedi⇥N;LOC", "named lemma"),
        ("kedi⇥kediler⇥N⇥PL⏎kedi⇥kedide⇥N⇥LOC", "column 4 may hold more tags"),
        ("lemma⇥form⇥tags⇥ek⏎kedi⇥kediler⇥N⇥PL⏎kedi⇥kedide⇥N⇥LOC", r"column 4 \(ek\) may hold more"),
    ],
)
def test_the_option_that_a_refusal_names_settles_it(read, text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(text)
    assert read(text, re.search(r"--columns (\S+),", str(refusal.value))[1]) == CATS


def test_a_wide_paradigm_is_read_once_its_columns_have_tags(read):
    text = "noun⇥plural⇥locative⏎kedi⇥kediler⇥kedide⏎"
    with pytest.raises(InputError, match=r"give each its tags.*--columns"):
        read(text + "taş⇥taşlar⇥taşta")
    assert read(text, "lemma,N;PL,N;LOC") == read("lemma⇥N;PL⇥N;LOC⏎kedi⇥kediler⇥kedide⏎taş⇥⇥-") == CATS


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (
            "kedilerde⇥pos=N,case=DAT⇥kediye⏎taşımızdan⇥pos=N,num=PL⇥taşlar⏎yolların⇥pos=N,case=LOC⇥yolda",
            "task 3",
        ),
        ("pos=N,num=PL⇥kediler⇥pos=N,case=DAT⇥kediye", "task 2"),
        ("tuz⇥tuzsuz⇥N:ADJ⇥-suz⏎göz⇥gözlük⇥N:N⇥-lük", "derivations"),
        ("kedi,kediler,N,PL,12⏎kedi,kedide,N,LOC,3", "a tag or a count"),
        ("kedilerde⇥kedi @@ler @@de⇥100", "segmentations"),
    ],
)
def test_another_kind_of_file_or_column_is_named(read, text, kind):
    with pytest.raises(InputError, match=kind):
        read(text)


def test_missing_values_and_commented_rows_are_left_out_and_counted(read, caplog):
    gaps = "".join(f"su⇥{mark}⇥N;PL⏎" for mark in ("?", "NA", "#N/A", "n/a", "_", "NULL"))
    rows = read(NOUNS + gaps + "#N/A⇥sular⇥N;PL⏎#su⇥sular⇥N;PL⏎# su⇥suda⇥N;LOC⏎nan⇥nan⇥N;SG⏎#su⇥#sular⇥N;PL")
    assert [row.lemma for row in rows] == ["kedi", "kedi", "taş", "nan", "#su"]
    assert ":4: left out 7 rows" in caplog.text
    assert ":11: left out 2 rows commented out" in caplog.text


def test_whatever_is_passed_over_is_said(read, caplog):
    read("My nouns⏎lemma⇥form⇥gloss⇥tags⏎kedi⇥kediler⇥cats⇥N;PL⏎taş⇥taşlar⇥stones⇥N;PL⏎el⇥eller⇥hands⇥N;pl")
    said = "3 rows; line 1 is a title or header; column 3 (gloss) is not used; pl is read as PL"
    assert f"as lemma,form,-,tags by its header: {said}" in caplog.text


def test_unimorph_segmentations_may_be_underlying_forms(read):
    assert read("stop⇥stopped⇥V|PST⇥stop|ed⏎try⇥tries⇥V|PRS;3;SG⇥try|s⏎go⇥went⇥V;PST⇥-") == [
        Row("stop", "V;PST", "stopped", ("stop", "ed")),
        Row("try", "V;PRS;3;SG", "tries", ("try", "s")),
        Row("go", "V;PST", "went"),
    ]


def test_two_tables_in_one_file_must_agree(read):
    header = "lemma⇥form⇥tags⏎"
    assert len(read(header + NOUNS + header + NOUNS)) == 6
    with pytest.raises(InputError, match=":5: a second header"):
        read(header + NOUNS + "form⇥lemma⇥tags⏎sular⇥su⇥N;PL")


def test_a_spreadsheet_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "nouns.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(InputError, match=r"nouns\.xlsx: is a spreadsheet.*CSV"):
        read_table(tmp_path / "nouns.xlsx")
