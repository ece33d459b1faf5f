import unicodedata

import pytest

from ccglab_bridge.data.bundles import Bundles
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import read_scheme
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.learners.morphogenlex.selection import draw_test_words, select_words

TURKISH = read_scheme()


@pytest.mark.parametrize(
    ("lemma", "tags", "form", "stem", "functions"),
    [
        ("ev", "pos=N,poss=PSS1P,case=ESS,num=PL", "evlerimizde", "ev", "plural possessive1p locative"),
        ("ev", "n;loc;pl;pss1p", "evlerimizde", "ev", "plural possessive1p locative"),
        ("ev", "N;PL;PSS3P;NOM", "evleri", "ev", "possessive3p"),
        ("kitap", "N;SG;ACC", "kitabı", "kitab", "accusative"),
        ("burun", "N;SG;PSS1S", "burnum", "burn", "possessive1s"),
        ("hak", "N;SG;DAT", "hakka", "hak", "dative"),
        ("gelmek", "pos=V,polar=POS,tense=PST,per=3,num=SG,aspect=PFV", "geldi", "gel", "past"),
        (
            "gelmek",
            "pos=V,tense=PRS,per=2,num=SG,aspect={IPFV/PFV}",
            "gelirsin",
            "gel",
            "perfective agreement2s",
        ),
        ("gelmek", "V;NEG;PRS;1;SG", "gelmem", "gel", "negative agreement1s"),
        ("gitmek", "V;PROG;PST;3;PL", "gidiyorlardı", "gid", "progressive agreement3p past"),
        ("gitmek", "V;NEG;PROG;PST;3;PL", "gitmiyordular", "git", "negative progressive past agreement3p"),
        ("ağla", "V;PROG;1SG", "ağlıyorum", "ağlı", "progressive agreement1s"),
    ],
)
def test_rows_become_words(lemma, tags, form, stem, functions):
    word = TURKISH.word(Row(lemma, tags, form))
    assert (word.stem, word.functions) == (stem, tuple(functions.split()))


def test_the_logical_form_names_the_root_not_its_spelling():
    assert (
        lf_text(TURKISH.word(Row("gitmek", "V;FUT;3;PL", "gidecekler")).lf) == "!agreement3p (!future !git)"
    )


def test_sigmorphon_has_exactly_the_thesis_22_functions(shared):
    words = map(TURKISH.word, read_table(shared / "data/sigmorphon2016/turkish-task1-dev"))
    assert len({name for word in words if not isinstance(word, str) for name in word.functions}) == 22


def test_every_row_is_kept_or_has_a_reason():
    long = "ev" + "ler" * 30
    rows = {
        Row("ev", "N;PL", "evler"): None,
        Row("ev", "N;PL;NOM", "evler"): "repeats an earlier word",
        Row("ev", "N;SG;NOM", "ev"): "not inflected",
        Row("ev", "pos=N,tense=PST,per=3,num=SG", "evdi"): "tag outside the scheme",
        Row("iyi", "ADJ;PL", "iyiler"): "part of speech outside the scheme",
        Row("acıktırmak", "V;FUT", "yaptıracak"): "does not start with its root",
        Row("ev", "N;PL;DAT", "eve"): "fewer letters than functions",
        Row("gelmek", "V;FUT", "gelecek mi"): "more than one word",
        Row("ev", "N;LOC", "evde"): "not in the corpus",
        Row("ev", "N;ABL", "evden"): "a training form",
        Row("ev", "V;NEG;PROG;PST;1SG", long): "more than 20,000 splits",
    }
    selection = select_words(rows, TURKISH, {"evler", "evden", long}, {"evden"})
    assert [word.form for word in selection.words] == ["evler"]
    assert dict(selection.dropped) == {row: reason for row, reason in rows.items() if reason}


def test_the_draw_is_seeded_and_keeps_a_form_whole():
    rows = [Row(f"ev{n}", tags, f"ev{n}i") for n in range(50) for tags in ("N;ACC", "N;PSS3S")[: 1 + n % 2]]
    words = list(map(TURKISH.word, rows))
    test, rest = draw_test_words(words, 20, seed=1)
    assert (len(test), len(rest)) == (20, 55)
    assert not {word.form for word in test} & {word.form for word in rest}
    assert (
        set(test) == set(draw_test_words(words[::-1], 20, seed=1)[0]) != set(draw_test_words(words, 20, 2)[0])
    )


def test_functions_get_the_table_spelling_even_in_new_combinations():
    seen = ["pos=N,case=ESS,num=PL", "pos=N,case=ESS,num=SG", "pos=N,poss=PSS1S,case=NOM,num=SG"]
    bundles = Bundles(TURKISH, dict.fromkeys([*seen, "pos=N,case=NOM,num=PL"], 1))
    assert bundles.tags("N", ["plural", "locative"]) == seen[0]
    assert bundles.tags("N", ["possessive1s", "locative"]) == "pos=N,poss=PSS1S,case=ESS,num=SG"
    assert bundles.tags("N", ["plural", "possessive1s"]) == "pos=N,poss=PSS1S,case=NOM,num=PL"


OWN = '[S]\nwhen = "NOUN"\nfunctions = [{name = "many", when = ["Number=Plur"]}]\n[S.stems]\n"ä$" = "ö"\n'


def test_a_scheme_of_ones_own_as_an_editor_saves_it(tmp_path):
    path = tmp_path / "own.toml"
    path.write_bytes(unicodedata.normalize("NFD", "\ufeff" + OWN).replace("\n", "\r\n").encode())
    word = read_scheme(path).word(Row("kylä", "NOUN|Number=Plur", "kylöt"))
    assert (word.category, word.stem, word.functions) == ("S", "kylö", ("many",))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"NOUN"', "NOUN", "line 2"),
        ('"NOUN"', "3", "must be text"),
        ("when = [", "if = [", "unknown key if"),
        ('"many"', '"a b"', "function 1 of .S. needs a name"),
        ('"ä$"', '"(ä"', "bad regular expression"),
        ('"ö"', "'\\1'", "bad regular expression"),
        (OWN, "", "names no category"),
        (OWN, "x = 1", "must be a table"),
    ],
)
def test_faults_in_a_scheme_are_named(tmp_path, old, new, message):
    (tmp_path / "own.toml").write_text(OWN.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"own.toml: .*{message}"):
        read_scheme(tmp_path / "own.toml")
