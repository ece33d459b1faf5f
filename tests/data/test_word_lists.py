import pytest

from ccglab_bridge.data.lines import numbered_lines
from ccglab_bridge.data.tables.lemma_lists import read_lemmas
from ccglab_bridge.data.tables.word_lists import WordQuery, list_items, read_lemma_query, read_word_query
from ccglab_bridge.errors import InputError

WORD_FIELDS = ("form", "lemma", "segments")


def words(text, columns=None):
    lines = enumerate(text.split("\n"), 1)
    return [read_word_query(line) for _, line in list_items(lines, WORD_FIELDS, ["word"], columns)]


def lemma_query(text):
    return read_lemma_query(text, lambda tags: set(tags.replace(",", ";").split(";")) <= {"N", "PL"})


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("word\tcount\ntaşlar\t120", None),
        ("Häufigkeit;word\n120;taşlar", None),
        ("Nouns\t\nword\tcount\ntaşlar\t120", None),
        ("120\ttaşlar", "-,word"),
        ("```\nword\n\ttaşlar\n```", None),
    ],
)
def test_other_columns_of_a_word_list_are_not_lemmas(text, columns):
    assert words(text, columns) == [WordQuery("taşlar")]


@pytest.mark.parametrize(
    "text", ["taşlar\t120", "120\ttaşlar", "   120 taşlar", "aldık, verdik", "aldık, aldım", "aldık;verdik"]
)
def test_a_count_or_a_second_word_is_not_taken_for_a_lemma(text):
    with pytest.raises(InputError, match=r"its count|a second word"):
        words(text)


def test_a_lemma_may_follow_a_tab_or_a_comma():
    assert [each.lemma for each in words("formed\tform\nwent\tgo\ntaşlar,taş\n3,5")] == [
        "form",
        "go",
        "taş",
        None,
    ]


@pytest.mark.parametrize("text", ["\tN;PL", ",N;PL", "N;PL", '"";"N;PL"', "taş\tN\tPL"])
def test_tags_are_never_taken_for_a_lemma_nor_dropped(text):
    with pytest.raises(InputError, match="lemma<TAB>tags"):
        lemma_query(text)


@pytest.mark.parametrize(
    "text", ["taş\tN;PL", "\ttaş\tN;PL", "taş N;PL", "taş,taşlar,N;PL", "taş;taşlar;N;PL"]
)
def test_a_lemma_and_its_tags_come_in_any_usual_shape(text):
    assert lemma_query(text) == ("taş", "N;PL")


def test_a_word_passes_before_the_next_has_arrived():
    arriving = iter([b"ta\xc5", b"\x9f\r\nsu", b"\n"])
    items = list_items(numbered_lines(lambda size: next(arriving), "pipe"), WORD_FIELDS)
    assert (next(items), next(arriving)) == ((1, "taş"), b"\n")


@pytest.fixture
def lemmas(tmp_path):
    def read(text):
        (tmp_path / "lemmas").write_text(text, encoding="utf-8")
        return read_lemmas(tmp_path / "lemmas")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "# mine\ntaş\tNoun\nalay etmek\ntaş\tNoun\n",
        "taş,Noun\r\nalay etmek,\r\n",
        "taş Noun\nalay etmek",
        ", [P:Punc]\ntaş [P:Noun, Time; A:NoVoicing]\nalay etmek [A:Voicing]",
        "My words\ngloss;POS;Word\nstone;Noun;taş\nmock;;alay etmek",
    ],
)
def test_a_lemma_list_gives_parts_of_speech_as_written(lemmas, text):
    assert lemmas(text) == [("taş", "Noun"), ("alay etmek", None)]


def test_counts_and_glosses_are_not_parts_of_speech(lemmas):
    assert lemmas("taş\t12\nsu\t7") == [("taş", None), ("su", None)]
    with pytest.raises(InputError, match="lemmas:1: 'stone' does not seem to be a part of speech"):
        lemmas("taş\tstone\nsu\twater")
