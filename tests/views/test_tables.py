import csv
import io

from hypothesis import given, strategies as st

from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.formats.notation import read_category, read_lf
from ccglab_bridge.views.tables import table_csv, table_html, table_latex, table_text


def read_csv(table):
    return list(csv.reader(io.StringIO(table_csv(table), newline="")))


def test_text_aligns_words_left_and_numbers_right():
    table = Table(["Form", "Count", "Share"], [["学生", 1200, 0.5], ["ev", None, -0.001]], "Title", "Note.")
    assert table_text(table).split("\n") == [
        "Title",
        "Form  Count  Share",
        "----  -----  -----",
        "学生  1,200   0.50",
        "ev            0.00",
        "Note.",
    ]


def test_headings_wrap_before_cells_do():
    table = Table(["Kind of word", "Nouns in the thesis"], [["all test words", 380]])
    assert table_text(table, 24).split("\n") == [
        "                Nouns in",
        "                     the",
        "Kind of word      thesis",
        "--------------  --------",
        "all test words       380",
    ]


def test_a_spreadsheet_reads_text_as_text_and_numbers_as_numbers():
    row = ["=1+1", "-lar", "@X", " +1", read_category("@X"), -1.23456789, "a\\b%_"]
    assert read_csv(Table("abcdefg", [row]))[1] == [
        "'=1+1",
        "'-lar",
        "'@X",
        "' +1",
        "'@X",
        "-1.23456789",
        "a\\b%_",
    ]


@given(st.text("a=,;\"'\r\n\t ı"))
def test_csv_keeps_any_text_in_its_cell(text):
    _, row = read_csv(Table(["a", "b"], [[text, "end"]]))
    assert row in ([text, "end"], [f"'{text}", "end"])


def test_html_escapes_every_part():
    assert "<script>" not in table_html(Table(["<script>"], [["<script>"]], "<script>", "<script>"))


def test_latex_typesets_categories_and_meanings():
    latex = table_latex(Table("abc", [[read_category("N\\N"), read_lf("\\x.!plu x"), -1.5]]))
    assert (
        r"$\textit{N}{\backslash}\textit{N}$ & $\lambda\textit{x}.\textit{plu}\mkern1mu'\:\textit{x}$"
        in latex
    )
    assert r"\ensuremath{-}1.50" in latex
