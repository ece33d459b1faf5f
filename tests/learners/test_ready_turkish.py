"""The ready model as its users meet it. The judgments are model-labelled."""

import pytest

from ccglab_bridge import annotate, load_model
from tests.turkish_judge import DEV, cells, errors


@pytest.fixture(scope="module")
def turkish():
    return load_model("turkish")


FORMS = """
de V;FUT;1SG diyeceğim, git V;FUT;1SG gideceğim, gel V;FUT;1SG geleceğim, gelmek V;PST;1SG geldim,
gel V;NEG;FUT;COP.COND;2SG gelmeyeceksen, gel V;FUT;COP.INFR;1SG gelecekmişim, gel V;NEG;HAB;1PL gelmeyiz,
gel V;PROG;COP.PST;3PL geliyorlardı, gel V;INFR;COP;1SG gelmişimdir, ye V;POT;NEG;FUT;1PL yiyemeyeceğiz,
okul N;SG;LOC;1PL okuldayız, ev N;SG;LOC;COP.PST;3SG evdeydi, ben PRO;SG;DAT bana,
saat N;PL;PSS1P;LOC saatlerimizde, burun N;SG;PSS2P;ABL burnunuzdan, su N;SG;PSS1P;ABL suyumuzdan,
THY N;SG;DAT THY'ye, AB N;SG;GEN AB'nin, NATO N;SG;GEN NATO'nun, TÜBİTAK N;SG;DAT TÜBİTAK'a,
Zonguldak N;SG;DAT Zonguldak'a, Emir N;SG;DAT Emir'e, istanbul N;SG;ABL İstanbul'dan,
Paris N;ADJ.WITH Parisli, 1990 NUM;SG;LOC 1990'da, 4 NUM;SG;ACC 4'ü,
kömür N;SG;GEN kömürün, pilot N;SG;ACC pilotu, inşaat N;SG;PSS3S;LOC inşaatında, kamuoyu N;SG;DAT kamuoyuna,
kaşık N;SG;NOM;COP.COND kaşıksa, kahret V;HAB;3SG kahreder, vazgeç V;HAB;1SG vazgeçerim,
kamuoyu N;PL;NOM kamuoyları, aslan N;SG;DAT aslana, Aslan N;SG;DAT Aslan'a, kapa V;CELER;PST;3SG kapayıverdi
"""
READINGS = """
okuldayız okul N;SG;LOC;1PL, evimizse ev N;SG;PSS1P;NOM;COP.COND, gelmeliydin gel V;OBLIG;COP.PST;2SG,
etmiyorduk et V;NEG;PROG;COP.PST;1PL, gelemeyecekmişsiniz gel V;POT;NEG;FUT;COP.INFR;2PL,
bana ben PRO;SG;DAT, senin sen PRO;SG;GEN, onunla o PRO;SG;INS, bunları bu PRO;PL;ACC,
demiryollarımız demiryolu N;PL;PSS1P;NOM, susuverdim sus V;CELER;PST;1SG,
gelirken gel V;HAB;CVB.SIM, okudukça oku V;CVB.DUR, misin mi PART;2SG, gelirdin gel V;HAB;COP.PST;2SG,
evdeki ev N;SG;LOC;ADJ.REL, kitapçıdan kitap N;N.AGT;SG;ABL, tuzsuz tuz N;ADJ.PRIV,
gözlükçü göz N;N.NESS;N.AGT;SG;NOM, Hiroşima'dan Hiroşima N;SG;ABL, Zonguldak'a Zonguldak N;SG;DAT,
THY'ye THY N;SG;DAT, 1990'da 1990 NUM;SG;LOC, Bakanlığı'na bakan N;N.NESS;SG;PSS3S;DAT,
geldi. gel V;PST;3SG, ? ? PUNCT, … … PUNCT, i\u0307stanbul istanbul N;SG;NOM
"""


@pytest.mark.parametrize(("lemma", "tags", "form"), list(map(str.split, FORMS.split(","))))
def test_it_generates_standard_forms(turkish, lemma, tags, form):
    assert turkish.generate(lemma, tags)[0].form == form


@pytest.mark.parametrize(("word", "lemma", "tags"), list(map(str.split, READINGS.split(","))))
def test_the_best_reading_has_the_root_and_each_suffix(turkish, word, lemma, tags):
    best = turkish.analyze(word)[0]
    assert (best.lemma, best.tags) == (lemma, tags)


def test_two_cases_have_no_form_and_a_reason(turkish):
    assert turkish.generate("kitap", "N;DAT;ACC") == []
    assert "DAT and ACC" in turkish.explain_form("kitap", "N;DAT;ACC")
    assert turkish.generate("gel", "V;PST;1SG;3SG") == []


@pytest.mark.parametrize("tags", ["V;PST;ACC", "V;HAB;3SG;GEN", "V;CVB.SEQ;1SG", "V;PST;FORM", "N;SG;NEG"])
def test_a_tense_takes_no_case_and_a_noun_no_tense(turkish, tags):
    assert turkish.generate("yaz", tags) == []
    assert "never goes with" in turkish.explain_form("yaz", tags)


def test_a_derivation_opens_the_other_class_of_suffixes(turkish):
    assert turkish.generate("ev", "N;V.ACQ;NEG;PST;3SG")[0].form == "evlenmedi"
    assert turkish.generate("gel", "V;PTCP.PRS;PL;ACC")[0].form == "gelenleri"
    assert not any("OPT" in each.tags for each in turkish.analyze("adliyede", best=20))


def test_no_reading_lacks_a_suffix_or_hides_a_wrong_vowel(turkish):
    assert not any({"NEG", "POT"} & set(each.tags.split(";")) for each in turkish.analyze("okudum", best=5))
    assert all(each.guess for each in turkish.analyze("evlar", best=5))


@pytest.mark.parametrize(("word", "lemma"), [("diplomatların", "diplomat"), ("partner", "partner")])
def test_a_new_lemma_is_not_read_as_a_slip_for_a_known_one(turkish, word, lemma):
    assert turkish.analyze(word)[0].lemma == lemma


@pytest.mark.parametrize(("part_of_speech", "step"), [("V", 47), ("N", 29)])
def test_regular_paradigms_are_generated_and_read_back(turkish, part_of_speech, step):
    wanted = cells(DEV, part_of_speech)[::step]
    for wrong in errors(turkish, wanted):
        assert len(wrong) <= 0.01 * len(wanted), wrong


@pytest.mark.parametrize(
    "sentences",
    [
        ["Ne oldu? diye sordu.", "Sonra gitti."],
        ["II. Dünya Savaşı bitti.", "Org. Özkök 2. Lig maçına geldi."],
        ["bunu sen yaz.", "ben 2. kata çıktım."],
    ],
)
def test_a_text_is_cut_into_its_sentences(turkish, sentences):
    assert [each.text for each in annotate(turkish, " ".join(sentences))] == sentences


def test_a_slip_or_abbreviation_of_the_treebank_teaches_no_lemma(turkish):
    (sentence,) = annotate(turkish, "Prof. Can ile Hz. Ali III. kata çıktı")
    lemmas = {word.form: word.reading.lemma for word in sentence.words}
    assert [lemmas[form] for form in ("Prof.", "Hz.", "III.", "kata")] == ["Prof.", "Hz.", "III", "kat"]


def test_the_dictionary_gives_roots_but_hides_no_suffix(turkish):
    (butterfly, *_), (bookseller, *_) = map(turkish.analyze, ["kelebeklerden", "kitapçıdan"])
    assert (butterfly.lemma, butterfly.guess, turkish.knows("kelebek")) == ("kelebek", False, True)
    assert bookseller.segments == ("kitap", "çı", "dan")


def test_a_name_that_the_dictionary_lists_as_a_rare_word_stays_a_name(turkish):
    assert turkish.knows("oylum")
    forms = [turkish.generate(lemma, "N;SG;DAT")[0].form for lemma in ("Oylum", "oylum")]
    assert forms == ["Oylum'a", "oyluma"]


def test_an_apostrophe_after_a_lemma_marks_a_name(turkish):
    (sentence,) = annotate(turkish, "Dün Ahmet Bey'in kızı Kabataş Lisesi'nde okudu")
    lemmas = {word.form: word.reading.lemma for word in sentence.words}
    assert (lemmas["Bey'in"], lemmas["Lisesi'nde"].lower()) == ("Bey", "lise")


def test_a_word_that_the_dictionary_explains_gets_no_made_up_lemma(turkish):
    text = "O sırada oradaydı. Ailem bunu biliyordu ama edeceklerdi. Seni öptüm. AŞK bitti."
    lemmas = {word.form: word.reading.lemma for each in annotate(turkish, text) for word in each.words}
    assert [lemmas[form] for form in ("oradaydı", "edeceklerdi", "öptüm", "AŞK")] == [
        "ora",
        "et",
        "öp",
        "aşk",
    ]
