import pytest

from ccglab_bridge import evaluate, learn, load_model, save_model
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.data.turkish.writing import CONVENTIONS
from ccglab_bridge.learners.tagset import Tagset


def table(text):
    return [Row(lemma, tags, form) for lemma, form, tags in map(str.split, text.split(","))]


TABLES = {
    "capital after a prefix": "isiZulu ngesiZulu N;INS, Goli eGoli N;LOC, indlu ngendlu N;INS, "
    "hamba uhambe V;2, funda ufunde V;2, umuntu ngomuntu N;INS, bona ubone V;2, fika ufike V;2, "
    "thanda uthande V;2, cula ucule V;2, dlala udlale V;2",
    "capitals as letters": "nara naraH N;NOM;SG, nara narAH N;NOM;PL, nara naram N;ACC;SG, "
    "nara nare N;LOC;SG, nara nara N;VOC;SG, nara narau N;NOM;DU, nara narasya N;GEN;SG, "
    "nara narAn N;ACC;PL, nara narayos N;GEN;DU, nara narais N;INS;PL, nara narena N;INS;SG",
    "possessive apostrophe": "Tom Tom's N;GEN, Tom Toms N;PL, Eve Eve's N;GEN, Eve Eves N;PL",
    "tag case": "bul buldum V;1s, bul benibuldu V;1S, sor sordum V;1s, sor benisordu V;1S",
    "lemmas that differ in a capital": "Bank Banken N;PL, bank bänke N;PL, Tür Türen N;PL, ART ARTs N;PL, "
    "art arten N;PL",
    "one odd row": "ırmak Irmaklar N;PL, kız kızlar N;PL, KEDİ KEDİLER N;PL, Van Van’lar N;PL, "
    "Muş Muş'lar N;PL, Of Of'lar N;PL, Türk Türkler N;PL, Kur'an Kur'anlar N;PL, AB AB N;SG, ab ab N;SG",
    "all in capitals": "KIZ KIZLAR N;PL, KIZ KIZDA N;LOC, DİL DİLLER N;PL, DİL DİLDE N;LOC",
}


@pytest.mark.parametrize("name", TABLES)
def test_every_row_comes_back_as_written(name, tmp_path):
    rows = table(TABLES[name])
    save_model(learn(rows), tmp_path / "model")
    model = load_model(tmp_path / "model")
    for row in rows:
        assert model.generate(row.lemma, row.tags)[0].form == row.form
        readings = {(each.lemma, each.tags) for each in rows if each.form == row.form}
        for lemma in (None, row.lemma):
            found = model.analyze(row.form, lemma, best=len(readings))
            assert {(each.lemma, each.tags) for each in found} == readings


@pytest.mark.parametrize(
    ("name", "lemma", "tags", "form"),
    [
        ("possessive apostrophe", "Bob", "N;GEN", "Bob's"),
        ("possessive apostrophe", "Bob", "N;PL", "Bobs"),
        ("capitals as letters", "vIra", "N;NOM;SG", "vIraH"),
        ("all in capitals", "İL", "N;PL", "İLLER"),
    ],
)
def test_a_new_lemma_is_written_as_the_table_would_write_it(name, lemma, tags, form):
    assert learn(table(TABLES[name])).generate(lemma, tags)[0].form == form


def test_running_text_does_not_lend_its_sentence_capitals():
    model = learn(table("ev Evler N;PL, ev evler N;PL, ev Evde N;LOC, el eller N;PL, el elde N;LOC"))
    assert model.generate("ev", "N;LOC")[0].form == "evde"


def test_new_rows_win_over_the_base_model():
    base = learn(table("Van Van'da N;LOC, kız KIZDA N;LOC, Muş Muş'ta N;LOC, ırk ırkta N;LOC"))
    rows = table("van vanda N;LOC, kız kızda N;LOC, Of Of'ta N;LOC, kız kızlar N;PL")
    learned = learn(table("muş muşta N;LOC, ırk ırkta N;LOC") + base.spelling.normal_rows(rows)).learned
    model = base.extended(learned, rows)
    forms = [model.generate(lemma, "N;LOC")[0].form for lemma in ("van", "kız", "of", "muş")]
    assert forms == ["vanda", "kızda", "Of'ta", "Muş'ta"]
    assert model.knows("ırk")
    assert model.bundles == ("N;LOC", "N;PL")


def test_evaluate_sees_a_lost_capital_apostrophe_order_or_repeat():
    model = learn(table("bak baktır V;CAUS, bak bakıştır V;RECP;CAUS, kız kızdır V;CAUS, Van Van'da N;LOC"))

    def scores(text):
        return [task.groups["all"].top3 for task in evaluate(model, table(text)).tasks.values()]

    assert scores("bak bakıştır V;RECP;CAUS, Van Van'da N;LOC") == [100, 100, 100]
    assert scores("bak bakıştır V;CAUS;RECP") == [0, 0, 0]
    assert "CAUS only after RECP" in model.explain_form("bak", "V;CAUS;RECP")
    assert scores("bak baktır V;CAUS;CAUS")[:2] == [0, 0]
    assert scores("Van Vanda N;LOC")[2] == scores("bak Baktır V;CAUS")[2] == 0


@pytest.mark.parametrize(
    ("bundles", "asked", "read"),
    [
        ("N;PL;DAT", "n;dat;pl", "N;PL;DAT"),
        ("V;CAUS;RECP", "V;RECP;CAUS", "V;RECP;CAUS"),
        ("V;NEG;POT;PST V;POT;NEG;FUT", "V;POT;NEG;PST", "V;POT;NEG;PST"),
        ("V;NEG;POT;PST V;POT;NEG;FUT", "V;PST;NEG;POT", "V;NEG;POT;PST"),
        ("V;POT;NEG;POT", "V;NEG;POT;POT", "V;NEG;POT;POT"),
        ("V;1s;PST V;1S;FUT", "v;1S;pst", "V;1S;PST"),
    ],
)
def test_tags_are_reordered_only_where_order_means_nothing(bundles, asked, read):
    tagset = Tagset([Tags(bundle) for bundle in bundles.split()])
    assert tagset.reordered(tagset.respelled(asked)) == read


def test_punctuation_is_not_part_of_a_word_unless_the_table_spells_with_it():
    model = learn(table("ev evler N;PL, el eller N;PL, dil diller N;PL"))
    assert [model.analyze(word)[0].lemma for word in ("evler.", "“Diller”,")] == ["ev", "dil"]
    assert (model.analyze("?"), model.explain("?")) == ([], "it is punctuation")
    glottal = learn(table("ta ta? V;Q, ta ta V;IND, mu mu? V;Q, mu mu V;IND, ki ki V;IND"))
    assert glottal.analyze("ki?")[0].tags == "V;Q"


@pytest.mark.parametrize(
    ("stem", "heard"),
    {
        "THY": "abece", "AB": "abece", "TBMM": "abece", "km": "abece", "NATO": None, "MİT": None,
        "TÜİK": None, "TÜRK": None, "Ankara": None, "1990": "doksan", "2000": "bin", "1.500": "yüz",
        "14.00": "dört", "3.000.000": "milyon", "F-16": "altı", "0": "sıfır",
    }.items(),
)  # fmt: skip
def test_turkish_abbreviations_and_numbers_are_read_aloud(stem, heard):
    spoken = CONVENTIONS.spoken_as(stem)
    assert (spoken and spoken.stem) == heard


def test_a_citation_form_names_its_verb(tmp_path):
    rows = table("gel geldi V;PST, sil sildi V;PST, ek ekti V;PST, ekmek ekmekler N;PL, el eller N;PL")
    save_model(learn(rows).with_conventions(CONVENTIONS), tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert model.generate("gelmek", "V;PST")[0].form == "geldi"
    assert model.generate("ekmek", "N;PL")[0].form == "ekmekler"
    assert model.analyze("ekti", "ekmek")[0].lemma == "ek"
    assert model.analyze("ekmekler", "ekmek")[0].lemma == "ekmek"
