from dataclasses import replace

import pytest

from ccglab_bridge import InputError, read_sentences
from ccglab_bridge.data.sentences.toolbox import to_toolbox
from ccglab_bridge.data.sentences.universal import leipzig_label, universal_tags
from ccglab_bridge.data.sentences.values import WordReading

WORDS = [("evlerde", "ev-ler-de", "house-PL-LOC"), ("yok", "yok", "absent")]
TOOLBOX_PROJECT = r"""\_sh v3.0  400  Text

\id Story
\ref story.1
\tx evlerde
\mb ev    -ler -de
\ge house -PL  -LOC
\ps n     -sfx -sfx

\tx yok
\mb yok
\ge absent

\ft It is not in
the houses.
\nt A note.
"""
FLEXTEXT = """<?xml version="1.0" encoding="utf-8"?>
<document><interlinear-text><paragraphs><paragraph><phrases><phrase><words>
<word><item type="txt">Evde</item><morphemes>
  <morph><item type="txt">ev</item><item type="gls" lang="en">big house</item>
<item type="gls">casa</item></morph>
  <morph><item type="txt">=DA</item><item type="gls">LOC</item></morph></morphemes></word>
<word><item type="txt">yok</item><item type="gls">is not</item></word>
<word><item type="txt">hiç</item></word>
<word><item type="punct">.</item></word>
</words><item type="gls">Not at home.</item></phrase>
</phrases></paragraph></paragraphs></interlinear-text></document>
"""


@pytest.fixture
def read(tmp_path):
    def sentences(text):
        (tmp_path / "text.txt").write_bytes(text.encode())
        return [each for each in read_sentences(tmp_path / "text.txt") if each.words]

    return sentences


def tiers(sentence):
    return [(word.form, word.reading.morphemes, word.reading.gloss) for word in sentence.words]


@pytest.mark.parametrize(
    "text",
    [
        "\\t evlerde yok\n\\m ev-ler-de yok\n\\g house-PL-LOC absent\n\\l It is not in the houses.",
        "\ufeff\\t\tevlerde  yok \r\n\\m ev -ler -de yok\r\n\\g house PL LOC absent\r\n"
        "\\l It is not in the houses.",
        TOOLBOX_PROJECT,
    ],
)
def test_toolbox_as_people_save_it(text, read):
    (sentence,) = read(text)
    assert (tiers(sentence), sentence.translation) == (WORDS, "It is not in the houses.")


def test_toolbox_needs_no_blank_lines_nor_glosses_for_punctuation(read):
    first, second = read("\\t ev , yok\n\\g house absent\n\\t ev\n\\g house")
    assert [word.reading.gloss for word in first.words + second.words] == ["house", ",", "absent", "house"]


def test_glosses_that_do_not_match_their_words_are_named_and_not_learned(read, caplog):
    _, sentence = read("\\t ev\n\n\\t ev yok\n\\g house\n")
    assert "text.txt:3: \\g does not have one item for each word" in caplog.text
    assert (tiers(sentence), sentence.loose_glosses) == ([("ev", "", ""), ("yok", "", "")], ("house",))


def test_writing_toolbox_changes_the_glosses_alone(read):
    (sentence,) = read(TOOLBOX_PROJECT)
    first, last = sentence.words
    changed = replace(sentence, words=(first, last._replace(reading=WordReading(gloss="no"), unsure=True)))
    expected = (
        TOOLBOX_PROJECT[TOOLBOX_PROJECT.index("\\ref") :].replace("absent", "no").replace("in\n", "in ")
    )
    assert to_toolbox(changed) == expected.replace(" -PL  -", "-PL-") + "\\check yok (2)\n"


def test_flextext(read):
    (sentence,) = read(FLEXTEXT)
    assert tiers(sentence) == [
        ("Evde", "ev=DA", "big.house=LOC"),
        ("yok", "", "is.not"),
        ("hiç", "", ""),
        (".",) * 3,
    ]
    assert (sentence.text, sentence.translation) == ("Evde yok hiç.", "Not at home.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FLEXTEXT.replace("yok", "a & b"), r"text.txt:7:\d+: not well-formed XML"),
        ("\\g house", "text.txt:1: .*without their text"),
    ],
)
def test_faults_have_their_line(text, message, read):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("tags", "upos", "feats"),
    [
        ("N;PL;PSS1S;ABL", "NOUN", "Case=Abl|Number=Plur|Number[psor]=Sing|Person[psor]=1"),
        ("pos=V,tense=PST,per=3,odd=X9", "VERB", "Person=3|Tense=Past"),
        ("V.PTCP;PRS", "VERB", "Tense=Pres|VerbForm=Part"),
        ("NUM|Number=Sing|NumType=Card", "NUM", "Number=Sing|NumType=Card"),
        ("VERB|Mood=Cnd,Pot", "VERB", "Mood=Cnd,Pot"),
        ("", "X", "_"),
    ],
)
def test_universal_tags(tags, upos, feats):
    assert universal_tags(tags) == (upos, feats)


def test_leipzig_labels():
    assert leipzig_label(("Case=Abl", "Number=Plur", "Person=3"), True) == "PL.ABL"
    assert (
        leipzig_label(("Number[psor]=Sing", "Person[psor]=1"), True)
        == leipzig_label(("PSS1S",), True)
        == "POSS.1SG"
    )
    assert leipzig_label(("Mood=Ind", "Number=Sing", "Person=3", "Tense=Past"), False) == "PST.3SG"
    assert leipzig_label(("N", "SG", "NOM"), True) == ""
