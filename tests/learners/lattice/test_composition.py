"""Morphemes compose, in the order of their tags, and both directions agree."""

from itertools import product

import pytest

from ccglab_bridge import InputError, LatticeSettings, Row, evaluate, learn, lf_text, load_model, save_model
from tests.learners.lattice.languages import LANGUAGES, agglutinating, roots, trained

VOICES = {
    "": "",
    "CAUS": "tur",
    "RECP": "ish",
    "CAUS;RECP": "turish",
    "RECP;CAUS": "ishtur",
    "CAUS;CAUS": "turtur",
}


def bundle(*tags):
    return ";".join(filter(None, tags))


def voiced(root, tense_first):
    for (voice, middle), (tense, end) in product(VOICES.items(), {"PST": "di", "FUT": "gen"}.items()):
        yield Row(
            root, bundle("V", tense, voice) if tense_first else bundle("V", voice, tense), root + middle + end
        )


@pytest.mark.parametrize("tense_first", [False, True])
def test_tags_keep_their_order_and_may_repeat(tense_first):
    *known, new = roots(16)
    model = learn([row for root in known for row in voiced(root, tense_first)])
    for row in voiced(new, tense_first):
        assert model.generate(new, row.tags)[0].form == row.form
        assert model.analyze(row.form, new)[0].tags == row.tags
    assert lf_text(model.analyze(new + "turturdi", new)[0].lf) == f"!PST (!CAUS (!CAUS !{new}))"


@pytest.fixture(scope="module")
def deriving():
    """No noun has a case after the plural, and no derived noun has a plural."""
    endings = {"N;SG;NOM": "", "N;PL;NOM": "lar", "N;SG;DAT": "ga", "N;SG;LOC": "da", "N;SG;ABL": "tan"}
    nouns = [Row(root, tags, root + end) for root in roots(30)[:15] for tags, end in endings.items()]
    endings = {"V;PST": "di", "V;FUT": "gen", "V;N.AGT;SG;NOM": "vchi", "V;N.AGT;SG;DAT": "vchiga"}
    return learn(
        nouns + [Row(root, tags, root + end) for root in roots(30)[15:] for tags, end in endings.items()]
    )


def test_a_derived_word_takes_the_affixes_of_its_new_class(deriving):
    verb = roots(30)[20]
    assert deriving.generate(verb, "V;N.AGT;PL;ABL")[0].form == verb + "vchilartan"
    best = deriving.analyze(verb + "vchilartan")[0]
    assert (best.lemma, best.tags, best.guess) == (verb, "V;N.AGT;PL;ABL", False)
    assert best.segment_tags == (("V",), ("N.AGT",), ("PL",), ("ABL",))
    suffix = list(deriving.derive(best).leaves())[1].category
    assert (suffix.argument.name.text, suffix.result.name.text) == ("V", "N")


@pytest.mark.parametrize(
    ("tags", "reason"),
    [
        ("N;SG;DAT;LOC", "DAT and LOC exclude each other"),
        ("N;PL;PL", "PL twice"),
        ("PL;DAT", "part of speech"),
    ],
)
def test_an_impossible_bundle_has_no_form_and_a_reason(deriving, tags, reason):
    assert deriving.generate("kitap", tags) == []
    assert reason in deriving.explain_form("kitap", tags)


def test_settings_forbid_pairs_that_the_table_lacks(tmp_path):
    rows = [row for row in agglutinating() if not {"PL", "ABL"} <= set(row.tags.parts)][:300]
    assert learn(rows).generate("sokan", "N;ABL;PL")[0].form == "sokanlardan"
    save_model(learn(rows, settings=LatticeSettings(never_together=[("ABL DAT", "PL")])), tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert model.generate("sokan", "N;ABL;PL") == []
    assert "never goes with" in model.explain_form("sokan", "N;ABL;PL")
    assert not any({"PL", "ABL"} <= set(each.tags.parts) for each in model.analyze("sokanlardan", best=20))
    assert model.generate("sokan", "N;DAT;PL")[0].form == "sokanlara"
    with pytest.raises(InputError, match="never_together"):
        LatticeSettings(never_together=["ABL", "PL"])


def test_a_case_seen_only_in_the_plural_is_told_from_the_plural():
    rows = [row for row in agglutinating() if "ABL" not in row.tags or "PL" in row.tags]
    assert learn(rows[:300]).generate("sokan", "N;ABL;SG")[0].form == "sokandan"


def test_nested_tags_compose():
    def row(root, case, number, owner):
        tags = f"N;{case[0]}({bundle(number[0], owner[0])})"
        return Row(root, tags, root + number[1] + owner[1] + case[1])

    cases, numbers = [("NOM", ""), ("ABL", "dan"), ("LOC", "ta")], [("SG", ""), ("PL", "lar")]
    rows = [row(*each) for each in product(roots(8), cases, numbers, [("", ""), ("PSS(1,PL)", "imiz")])]
    unseen = [each for each in rows if each.tags == "N;ABL(PL;PSS(1,PL))"]
    scores = evaluate(learn([each for each in rows if each not in unseen]), unseen).tasks
    assert [task.groups["all"].top1 for task in scores.values()] == [100, 100, 100]


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_is_generated_reads_back_as_no_guess(language):
    model, held_out, _ = trained(language)
    for row in held_out:
        analyses = model.analyze(model.generate(row.lemma, row.tags)[0].form, best=5)
        assert (row.lemma, row.tags, row.lemma not in model.factors.lemmas.counts) in [
            (each.lemma, each.tags, each.guess) for each in analyses
        ]


def test_a_spelling_that_would_not_be_generated_is_a_guess():
    model, _, _ = trained("agglutinating")
    lemma = agglutinating()[0].lemma
    assert not model.analyze(lemma + "lardan")[0].guess
    assert model.analyze(lemma + "lerden", lemma)[0].tags == "N;ABL;PL"
    assert all(each.guess for each in model.analyze(lemma + "lerden", best=10))


def test_a_lone_slip_in_running_text_yields_but_a_row_of_a_table_does_not():
    rows = [
        Row(root, tags, root + end) for root in roots(30) for tags, end in (("N;SG", ""), ("N;PL", "lar"))
    ]
    slip = Row("kitap", "N;PL", "kitaplarr")
    assert learn([*rows * 3, slip]).generate("kitap", "N;PL")[0].form == "kitaplar"
    assert learn([*rows * 3, slip, slip]).generate("kitap", "N;PL")[0].form == "kitaplarr"
    assert learn([*rows, slip]).generate("kitap", "N;PL")[0].form == "kitaplarr"


def test_a_word_can_be_analysed_as_if_unseen():
    model = learn([Row(root, "N;PL", root + "lar") for root in roots(9)] + [Row("zun", "N;PL", "zunlar")])
    assert [model.analyze("zunlar", unseen=unseen)[0].guess for unseen in (False, True)] == [False, True]


def test_settings_are_checked_and_saved(tmp_path):
    with pytest.raises(InputError, match="hidden_units"):
        LatticeSettings(hidden_units=0)
    with pytest.raises(InputError, match="print_listed"):
        LatticeSettings(print_listed="no")
    settings = LatticeSettings(hidden_units=8, epochs=10)
    save_model(learn([Row("ev", "N;PL", "evler")], settings=settings), tmp_path / "model")
    assert load_model(tmp_path / "model").learned.settings == settings


def test_a_suppletive_stem_is_found_between_the_affixes_of_other_words():
    persons, tenses = (
        {"1": "ni", "2": "hu", "3": "de"},
        {"PRS": "", "PST": "nak", "FUT": "kes", "COND": "sal"},
    )
    numbers = {"SG": "", "PL": "te"}

    def rows(lemma, stem):
        for (person, prefix), (tense, inner), (number, outer) in product(
            persons.items(), tenses.items(), numbers.items()
        ):
            yield Row(lemma, f"V;{tense};{person};{number}", prefix + stem + inner + outer)

    suppletive = list(rows("esan", "joz"))
    regular = [row for root in roots(6) for row in rows(root, root)]
    model = learn(regular + [row for at, row in enumerate(suppletive) if at % 5])
    assert model.analyze("nijoznakte")[0].segments == ("ni", "joz", "nak", "te")
    assert [model.generate("esan", row.tags)[0].form for row in suppletive[::5]] == [
        row.form for row in suppletive[::5]
    ]


def test_a_known_lemma_may_be_of_another_class_if_others_are():
    lemmas = roots(40)
    nouns = [
        Row(root, tags, root + end) for root in lemmas[:20] for tags, end in (("N;SG", ""), ("N;PL", "lar"))
    ]
    verbs = [
        Row(root, tags, root + end) for root in lemmas[20:] for tags, end in (("V;IMP", ""), ("V;PST", "di"))
    ]

    def verb_reading(rows):
        return [each.probability for each in learn(rows).analyze(lemmas[9], best=9) if each.tags == "V;IMP"]

    both = [Row(root, "V;PST", root + "di") for root in lemmas[:8]]
    assert sum(verb_reading(nouns + verbs + both)) > 0.03 > sum(verb_reading(nouns + verbs))


def test_capitals_are_evidence_but_do_not_outweigh_a_common_word():
    others = [Row(root, "N;SG", root) for root in roots(9)]
    model = learn([*others, Row("Gül", "PROPN;SG", "Gül"), Row("gül", "N;SG", "gül")])
    assert [model.analyze(word)[0].lemma for word in ("Gül", "gül")] == ["Gül", "gül"]
    assert model.analyze("gül")[0].probability > 0.8
    text = learn(
        [*others, Row("Az", "PROPN;SG", "Az"), Row("Az", "PROPN;SG", "AZ"), *[Row("az", "DET", "az")] * 200]
    )
    assert text.analyze("AZ")[0].tags == text.analyze("Az")[0].tags == "DET"


def test_in_running_text_a_new_lemma_leaves_room_for_readings_not_found():
    *known, new = roots(21)
    table = [Row(root, tags, root + end) for root in known for tags, end in (("N;SG", ""), ("N;PL", "lar"))]

    def total(rows, word):
        return sum(each.probability for each in learn(rows).analyze(word, best=99))

    text = table + table[:20]
    assert [total(table, new + "lar"), total(text, known[0] + "lar")] == pytest.approx([1, 1])
    assert total(text, new + "lar") == pytest.approx(LatticeSettings().guess_coverage)


def test_in_running_text_a_word_is_as_unsure_as_words_met_twice_are_inconsistent():
    *known, rare = roots(21)
    table = [Row(root, tags, root + end) for root in known for tags, end in (("N;SG", ""), ("N;PL", "lar"))]
    relabelled = [Row(root, "ADJ;SG", root) for root in known[:5]]
    model = learn([*table, *table[10:30], *relabelled, *[Row(rare, "N;SG", rare)] * 10])
    departures = 5 / (2 * 25 + 1)
    totals = [sum(each.probability for each in model.analyze(word, best=99)) for word in (rare + "lar", rare)]
    assert totals == pytest.approx([1 - departures, 1 - departures / 10])


def test_a_consonant_that_no_row_has_behaves_as_those_that_sound_like_it():
    def locative(stem):
        return Row(stem, "N;LOC", stem + ("ta" if stem[-1] in "ptksfş" else "da"))

    stems = [root[:-1] + last for root, last in zip(roots(120), "ptksbdgmnr" * 12, strict=True)]
    model = learn([row for stem in stems for row in (Row(stem, "N;NOM", stem), locative(stem))])
    for row in map(locative, ["balaf", "balaş", "balaz", "balav"]):
        assert model.generate(row.lemma, row.tags)[0].form == row.form


def test_a_doubled_letter_is_one_change_of_the_stem():
    stems = roots(60)
    model = learn(
        [
            row
            for stem in stems
            for row in (Row(stem, "N;NOM", stem), Row(stem, "N;INS", stem + stem[-1] + "al"))
        ]
    )
    assert {model.analyze(stem + stem[-1] + "al")[0].segments[1:] for stem in stems} == {("al",)}
    assert model.generate("kumaz", "N;INS")[0].form == "kumazzal"
