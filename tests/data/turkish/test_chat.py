import unicodedata

import pytest

from ccglab_bridge.data.turkish.chat import Morphology, read_chat
from ccglab_bridge.errors import InputError

CHAT = """@UTF8
@Begin
@Participants:\tCHI Ece Target_Child , MOT Mother ,
\tBRO Brother
@ID:\ttur|Test|CHI|2;6.15|female|||Target_Child|||
*MOT:\t<şu ne> [//] kedi(n) (.) xxx &-ee
\tgitti [: gidiyor] [*] a:ferin ak+bank &=laughs +...
*CHI:\tdüt@c evime.
%xmor:\tCO|düt N|ev-POSS&1S-DAT.
*BRO:\ttop !
%mor:\tn|top&PL !
@End
"""


def read(tmp_path, text):
    (tmp_path / "a.cha").write_bytes(text.encode())
    return read_chat(tmp_path / "a.cha")


def test_speakers_age_marks_and_morphology(tmp_path):
    transcript = read(tmp_path, CHAT)
    mother, child, brother = transcript.utterances
    assert transcript.age_months == 30.5
    assert [(each.by_adult, each.by_target_child) for each in transcript.utterances] == [
        (True, False),
        (False, True),
        (False, False),
    ]
    assert mother.words == ("kedin", "gidiyor", "aferin", "akbank")
    assert (child.words, child.special) == (("düt", "evime"), {"düt"})
    assert child.morphology[1] == Morphology("N", "ev", ("POSS&1S", "DAT"))
    assert brother.morphology == (Morphology("N", "top", ("PL",)),)


def test_a_transcript_reads_the_same_however_it_was_saved(tmp_path):
    saved = "\ufeffSession one\n" + unicodedata.normalize("NFD", CHAT).replace("\t", "  ").replace(
        "\n", " \r\n\r\n"
    )
    assert read(tmp_path, saved) == read(tmp_path, CHAT)


def test_a_stray_line_is_refused_with_its_number(tmp_path):
    with pytest.raises(InputError, match=r"a\.cha:8: a CHAT line"):
        read(tmp_path, CHAT.replace("*CHI:", "CHI"))


def test_marks_of_the_voice_and_clitics_leave_clean_words_and_tags(tmp_path):
    tiers = "*MOT:\t°köpek° ⌈okuldaydı⌉ ∆anaokulu∆ .\n"
    tiers += "%mor:\tn|köpek=dog n|okul-LOC~cop|i-PAST n|+n|ana+n|okul-ACC .\n"
    (tmp_path / "talk.cha").write_text(f"@Begin\n@Participants:\tMOT Mother\n{tiers}@End\n", encoding="utf-8")
    (said,) = read_chat(tmp_path / "talk.cha").utterances
    assert said.words == ("köpek", "okuldaydı", "anaokulu")
    assert said.morphology == (
        Morphology("N", "köpek", ()),
        Morphology("N", "okul", ("LOC",), (Morphology("COP", "i", ("PAST",)),)),
        Morphology("N", "anaokul", ("ACC",)),
    )
