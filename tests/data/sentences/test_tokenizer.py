from itertools import islice, repeat

import pytest
from hypothesis import given, strategies as st

from ccglab_bridge.data.sentences.tokenizer import LONGEST_SENTENCE, Tokenizer
from ccglab_bridge.data.sentences.values import MultiwordToken, Sentence, TextWord
from ccglab_bridge.data.text import tidy

LONG_LINE = "This line is as long as those of wrapped prose, and ends with"


def cut(text, tokenizer=None):
    sentences = (tokenizer or Tokenizer()).sentences(text.split("\n"))
    return " // ".join(" ".join(word.form for word in each.words) for each in sentences)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ali geldi. Ankara'da mı?! Evet...", "Ali geldi . // Ankara'da mı ? ! // Evet ..."),
        ("“Gel!” dedi. (Gitti.) Sonra", "“ Gel ! ” dedi . // ( Gitti . ) // Sonra"),
        ("3,5 kg, 12.30'da 2. kata, %20", "3,5 kg , 12.30'da 2. kata , % 20"),
        ("Mr. J. R. Tolkien's well-known A.B.D.", "Mr. J. R. Tolkien's well-known A.B.D."),
        ("(see https://a.org/b?c=1), a.b@c.org.", "( see https://a.org/b?c=1 ) , a.b@c.org ."),
        ("Ne oldu? dedi.", "Ne oldu ? dedi ."),
        ("ne oldu? gel, 2. kata. hadi", "ne oldu ? // gel , 2. kata . // hadi"),
        ("वह घर गया। फिर आया।", "वह घर गया । // फिर आया ।"),
        (
            "\x1b[1;32mAli\x1b(B\x1b[m ev\x1b[31m\x1b[Kler\x1b[0me \x1b]8;;a.org\x07geldi.",
            "Ali evlere geldi .",
        ),
        (f"A title\n{LONG_LINE}\nAli.\n\nnext", f"A title // {LONG_LINE.replace(',', ' ,')} Ali . // next"),
    ],
)
def test_general_rules(text, expected):
    assert cut(text) == expected


@given(st.text("aB1 .,'-\n“!\u0301"))
def test_no_letter_is_lost(text):
    lines = text.split("\n")
    assert " ".join(each.text for each in Tokenizer().sentences(lines)) == tidy(" ".join(map(tidy, lines)))


def test_endless_text_gives_sentences_as_it_comes():
    first, _ = islice(Tokenizer().sentences(repeat(LONG_LINE)), 2)
    assert len(first.words) == LONGEST_SENTENCE


def test_a_treebank_teaches_abbreviations_and_elision():
    words = (
        TextWord("Prof."),
        TextWord("Roux"),
        TextWord("voit"),
        TextWord("l'", space_after=False),
        TextWord("eau"),
    )
    other = (TextWord("d'", space_after=False), TextWord("or"))
    tokenizer = Tokenizer.learned([Sentence(words), Sentence(other)])
    assert cut("Prof. Blanc aime l'air") == "Prof . // Blanc aime l'air"
    assert cut("Prof. Blanc", Tokenizer().with_abbreviations(["prof"])) == "Prof. Blanc"
    assert cut("Prof. Blanc aime l'air", tokenizer) == "Prof. Blanc aime l' air"


def test_a_treebank_teaches_multiword_tokens():
    tokens = {"du": "de le", "evdeydi": "evde ydi", "iyiydi": "iyi ydi", "geldi": "geldi", "oldu": "oldu"}
    sentences = [
        Sentence(tuple(map(TextWord, words.split())), (MultiwordToken(0, 2, token),) * (" " in words))
        for token, words in tokens.items()
    ]
    (found,) = Tokenizer.learned(sentences).sentences(["Du kediydi, bildi"])
    assert [word.form for word in found.words] == ["De", "le", "kedi", "ydi", ",", "bildi"]
    assert found.text == "Du kediydi, bildi"


def test_what_a_treebank_does_with_a_mark_holds_whatever_follows():
    def hyphenated(first, second):
        return Sentence(tuple(TextWord(each, space_after=False) for each in (first, "-", second)))

    tokenizer = Tokenizer.learned([hyphenated("al", "Jazari"), hyphenated("de", "Gaulle")])
    assert cut("el-Maliki,") == "el-Maliki ,"
    assert cut("el-Maliki,", tokenizer) == "el - Maliki ,"


def test_edited_text_has_no_end_before_a_small_letter_or_after_an_ordinal():
    careless = Tokenizer.learned([Sentence((TextWord("ne", space_after=False), TextWord("?")))] * 3)
    assert cut("Ne? dedi 2. Ordu", careless) == "Ne ? // dedi 2 . // Ordu"
    assert cut("Ne? dedi 2. Ordu 3.", careless.for_edited_text()) == "Ne ? dedi 2. Ordu 3 ."
