from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

from ccglab_bridge import LatticeSettings, Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.jit import HashTable, KernelRunner, expect_work, key, letters_of, text_of
from ccglab_bridge.learners.lattice.align import align
from ccglab_bridge.learners.lattice.align.affix_strings import surface_cuts
from ccglab_bridge.learners.lattice.align.anchors import suppletive
from ccglab_bridge.learners.lattice.align.linkers import with_linkers_joined
from ccglab_bridge.learners.lattice.edits import SAME, Change, actions_of, change_of
from ccglab_bridge.learners.lattice.inflect import Inflector, training
from ccglab_bridge.learners.lattice.inflect.alternations import VowelAlternations
from ccglab_bridge.learners.lattice.inflect.decisions import Word
from ccglab_bridge.learners.lattice.inflect.descent import Descent
from ccglab_bridge.learners.lattice.inflect.examples import collected
from ccglab_bridge.learners.lattice.inflect.form_check import FormCheck, FormChecks
from ccglab_bridge.learners.lattice.inflect.network import VECTOR_UNIT, Weights
from ccglab_bridge.learners.lattice.inflect.scoring import Scorer
from ccglab_bridge.learners.lattice.inflect.tables import affixes_of
from ccglab_bridge.learners.lattice.learn import learn
from ccglab_bridge.learners.lattice.morphemes import distinct_names
from ccglab_bridge.learners.lattice.phonology import Phonology, find_vowels
from ccglab_bridge.learners.lattice.segmented import Morph
from ccglab_bridge.learners.lattice.slot_order import Slot
from ccglab_bridge.learners.lattice.word_classes import WordClasses
from tests.learners.lattice.languages import LANGUAGES, roots, trained

words = st.text("abcd", min_size=1, max_size=9)


@given(words, words)
def test_actions_and_changes_lead_from_lemma_to_stem_and_back(lemma, stem):
    assert (
        "".join(action.replace(SAME, own) for own, action in zip(lemma, actions_of(lemma, stem), strict=True))
        == stem
    )
    change = change_of(lemma, stem)
    assert change.apply(lemma) == stem
    assert Change(change.new_head, change.old_head, change.new_tail, change.old_tail).apply(stem) == lemma


def test_a_change_carries_over_to_other_lemmas():
    assert change_of("kitap", "kitab").apply("dolap") == "dolab"
    assert change_of("väriliitu", "väriliidu").apply("katu") == "kadu"
    assert change_of("kitap", "kitab").apply("ev") is None


def test_underlying_segments_cut_the_form():
    assert surface_cuts(("kitap", "lAr", "DA"), "kitaplarda") == [0, 5, 8, 10]


@pytest.mark.parametrize(("language", "harmony"), [("agglutinating", ["ae", "iı"]), ("prefixing", [])])
def test_vowels_and_harmony_are_found(language, harmony):
    rows = LANGUAGES[language]()[::3]
    phonology = align(Counter(rows), LatticeSettings()).phonology
    assert set(phonology.vowels) == set("aeıiou") & {letter for row in rows for letter in row.form}
    assert sorted("".join(sorted(each)) for each in phonology.harmony) == harmony


def test_a_consonant_of_a_mostly_silent_tag_joins_the_affix_that_it_links():
    singular, dative, past = (Slot("N", False, tag, False) for tag in ("SG", "DAT", "PST"))
    linked, plain = (Morph(singular, "y"), Morph(dative, "a")), (Morph(dative, "a"),)
    given = Row("oda", "N;SG;DAT", "odaya", ("oda", "y", "a"))
    cuts = {Row(lemma, "N;SG;DAT", lemma + "a"): plain for lemma in ("kol", "at", "tuz")} | {
        Row("kola", "N;SG;DAT", "kolaya"): linked,
        given: linked,
        Row("kol", "N;PST;DAT", "kolda"): (Morph(past, "d"), *plain),
    }
    joined = with_linkers_joined(cuts, Phonology("aou"))
    assert joined == cuts | {Row("kola", "N;SG;DAT", "kolaya"): (Morph(dative, "ya"),)}


def test_a_rare_letter_is_what_it_usually_is_unless_the_spelling_is_unusual():
    words = [*roots(200), "stgrk", "kgt", "taoa"]
    assert find_vowels(word.replace("g", "m") for word in words[:200]) == "aiu"
    assert find_vowels([*(word.replace("g", "m") for word in words[:200]), *words[200:]]) == "aiou"
    cipher = str.maketrans("aiubdk", "bdkaiu")
    assert find_vowels(word.translate(cipher) for word in words[:200]) == "bdk"


def test_first_tags_are_parts_of_speech_unless_they_share_their_lemmas():
    def classes(*bundles):
        return set(
            WordClasses.of([Row(lemma, tags, lemma) for lemmas, tags in bundles for lemma in lemmas]).groups
        )

    assert classes(("abc", "N;SG"), ("abc", "N;PL"), ("ade", "V;PST"), ("de", "V.PTCP")) == {"N", "V"}
    assert len(classes(("abc", "SG;NOM"), ("abc", "PL;NOM"))) == 1


def test_the_gradient_is_that_of_the_networks_own_likelihood():
    factors, random = trained("agglutinating")[0].factors, np.random.default_rng(1)
    inflection, units = factors.tables.inflection, 3
    words = factors.alignment._replace(words=factors.alignment.words[::25])
    blank = replace(inflection, weights=Weights(HashTable.of({}), [], 0))
    plain = replace(
        factors.settings, hidden_units=units, dropout=0, rare_dropout=0, damping=1e6, words_as_new=0
    )
    examples = collected(words, factors.numbering, blank.decisions(plain), plain)
    descent, names = training.untrained(examples, examples.counts, plain, random)
    # Small steps that never adapt follow the gradient. Between warm-up and decay, the rate is whole.
    descent.learning_rate, descent.total = 0.01, 100 * len(examples.counts)
    hearing = descent.vectors != 0
    of_labels = ~hearing.reshape(-1, units).any(axis=1).repeat(units)
    start = random.standard_normal(len(hearing), np.float32) / 8 * (hearing | of_labels)
    descent.vectors[:] = start
    expect_work(Descent.learn, float("inf"))
    KernelRunner(descent).call(Descent.learn, list(range(len(examples.counts))), descent.total // 4)
    gradient = (start - descent.vectors) * plain.damping**0.5 / descent.learning_rate

    def loss(vectors):
        weights = training.rounded(names, vectors)
        scorer = Scorer(replace(inflection, weights=weights).decisions(factors.settings))
        total = 0
        for word in words.words:
            bundle = scorer.decisions.bundles.of(factors.numbering.of_bundle(word.tags.tokens))
            lemma = scorer.decisions.lemmas.of(letters_of(word.lemma), bundle.word_class, bundle.name)
            affixes = affixes_of(word.morphs, inflection.inventory, words)
            actions = [key("text", letters_of(each)) for each in actions_of(word.lemma, word.stem)]
            score, change = scorer.of_stem(lemma, bundle, actions, -99)
            total -= score + scorer.of_affixes(
                Word(lemma, bundle, change), letters_of(word.stem), affixes, -99
            )
        return total

    for part in (of_labels, ~of_labels):
        assert abs(gradient * part).max() > 0.2
        for place in np.argsort(-abs(gradient * part))[:6]:
            step = 32 / VECTOR_UNIT * (np.arange(len(start)) == place)
            slope = (loss(start + step / 2) - loss(start - step / 2)) / step[place]
            assert slope == pytest.approx(gradient[place], rel=0.05)


@pytest.mark.parametrize("language", LANGUAGES)
def test_analysis_scores_a_form_as_generation_does(language):
    model, held_out, new = trained(language)
    factors, unchecked = model.factors, replace(model.settings, recognition_weight=1e-9)
    inflector = Inflector(
        factors.alignment, factors.phrases, factors.numbering, factors.tables.inflection, unchecked
    )
    for row in held_out[:8] + new[:8]:
        best = inflector.inflections(row.lemma, row.tags)[0]
        (reading,) = [
            each for each in factors.analyzer.readings(best.form, row.lemma) if each.pattern.tags == row.tags
        ]
        assert np.exp(reading.spelling) == pytest.approx(best.probability, abs=0.05)


def test_each_step_of_the_morphotactics_sums_to_one():
    morphotactics = trained("agglutinating")[0].factors.morphotactics("N")
    for history in (("N",), ("N", "ABL"), ("N", "PL", "ABL")):
        assert sum(morphotactics.following(history).values()) == pytest.approx(1)


def test_names_stay_distinct_for_lisp():
    assert list(distinct_names(["1s", "1S", "case=DAT", "NIL"]).values()) == [
        "1s",
        "1S_2",
        "case_DAT",
        "xNIL",
    ]


NOUNS = [
    Row(lemma, tags, lemma + ending)
    for lemma in ("kal", "dam", "yol", "sap", "at", "kaz")
    for tags, ending in {"N;SG": "", "N;PL": "lar", "N;SG;ABL": "dan", "N;PL;ABL": "lardan"}.items()
]


def test_a_form_that_lacks_a_morpheme_tells_its_tags_worst():
    phonology, _, words = learn(NOUNS).factors.alignment
    whole, *lacking = FormCheck(words, phonology).errors(
        "taş", Tags("N;PL;ABL"), ["taşlardan", "taşlar", "taşdan"]
    )
    assert whole < min(lacking) - 0.5


def test_a_form_is_held_to_the_letters_of_its_like():
    """Both plurals tell their tags equally well, and each lemma's ending calls for one."""
    rows = [
        Row(root + ending, tags, root + ending + suffix)
        for root in roots(12)
        for ending, plural in (("un", "ki"), ("an", "ri"))
        for tags, suffix in (("N;SG", ""), ("N;PL", plural))
    ]
    phonology, _, words = align(Counter(rows), LatticeSettings())
    check = FormCheck(words, phonology)
    for lemma, right, wrong in [("sotun", "sotunki", "sotunri"), ("sotan", "sotanri", "sotanki")]:
        low, high = check.errors(lemma, Tags("N;PL"), [right, wrong])
        assert low < high - 0.5


def test_a_rich_paradigm_is_judged_by_its_own_words_when_the_table_is_sampled():
    phonology, _, words = trained("agglutinating")[0].factors.alignment
    rich = [word._replace(lemma="rich") for word in words[:120]]
    sampled, whole = (FormChecks([*words, *rich], phonology, most) for most in (200, 2000))
    assert sampled.of(words[0].lemma) is sampled.of("new") is not sampled.of("rich")
    assert whole.of("rich") is whole.of("new")


def test_words_beyond_the_most_decisions_are_still_remembered():
    model = learn([*NOUNS, Row("su", "N;SG;ABL", "suyun")], settings=LatticeSettings(most_decisions=1))
    assert [model.generate(row.lemma, row.tags)[0].form for row in NOUNS] == [row.form for row in NOUNS]
    assert model.generate("su", "N;SG;ABL")[0].form == "suyun"


def test_a_broken_up_root_is_not_suppletion():
    rows = [Row("kataba", "V;PRS", "yaktubu"), Row("esan", "V;PRS", "diotsat"), Row("gel", "V;PRS", "gelir")]
    assert suppletive(rows) == [rows[1]]


def test_a_slots_tree_asks_only_about_the_tags_that_decide_its_morph():
    endings = {"PRF": {"1": "nut", "2": "nut"}, "": {"1": "m", "2": "s"}}
    rows = [
        Row(
            root,
            ";".join(filter(None, ["V", aspect, mood, person])),
            "ol" * bool(aspect) + mood.lower() + root + end,
        )
        for root in roots(12)
        for aspect, own in endings.items()
        for person, end in own.items()
        for mood in ("KA", "MI")
    ]
    factors = learn(rows).factors
    tables, numbering = factors.tables.inflection, factors.numbering
    for word in factors.alignment.words[::7]:
        slot, text = word.morphs[0]
        tags, asked = numbering.of_bundle(word.tags.tokens), []
        expected = tables.trees.skeleton(factors.alignment.order.rank[slot], tags, asked)
        assert text_of(tables.inventory.text(expected)) == factors.alignment.phonology.skeleton(text)
        assert not {"KA", "MI"} & set(numbering.tokens(asked))
    assert any(question.tag >= 0 for question in tables.trees.questions)


def test_an_affix_never_met_after_a_vowel_harmonises_there_as_other_affixes_do():
    common = Counter({("a", "ı"): 40, ("e", "i"): 40})
    sites = {name: common + Counter({("ü", "ü"): 3}) for name in ("ACC", "GEN", "PST")} | {"POSS": common}
    # Loans put `ü` after `e` and `a`, which no affix does.
    forms = ["tercüman", "virüs", "menü", "kabüs", "evi", "elin", "kızı", "atın", "gözü", "günü"]
    alternations = VowelAlternations(Phonology("aeıiöü", ["ae", "iıü"]), sites, forms)
    assert alternations.odds("POSS", "ü") > 0.1
    assert alternations.odds("POSS", "ö") < 0.001
