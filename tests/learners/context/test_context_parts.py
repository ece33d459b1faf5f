from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import log_softmax

from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.data.turkish.dictionary import listed_words
from ccglab_bridge.data.turkish.headwords import headword
from ccglab_bridge.learners.context.affixes import Affixes, glossed
from ccglab_bridge.learners.context.choices import Contests
from ccglab_bridge.learners.context.glossed.alignment import GlossedWord, aligned
from ccglab_bridge.learners.context.gradient import CONTRAST, Batch, gradient
from ccglab_bridge.learners.context.key_tables import KeyCounts, KeyLists
from ccglab_bridge.learners.context.neighbours import VIEWS, Neighbours
from ccglab_bridge.learners.context.network import (
    NO_DROPOUT,
    first_pass,
    initial_weights,
    matches,
    second_pass,
)
from ccglab_bridge.learners.context.tagged.edits import Edit, Edits
from ccglab_bridge.learners.context.tagged.endings import Endings
from ccglab_bridge.learners.context.tagged.lemma_spelling import LemmaSpelling, WrittenLemma
from ccglab_bridge.learners.context.text_keys import Texts, pieces_of
from ccglab_bridge.learners.remembered import Remembered


def test_the_gradient_is_that_of_the_stated_loss():
    random, rows = np.random.default_rng(0), [1, 2, 5, 7]
    weights = {name: each.astype(float) for name, each in initial_weights(9, 3, random).items()}
    words, readings = (csr_array(random.integers(2, size=(count, 9)).astype(float)) for count in (4, 8))
    right = np.where(np.isin(np.arange(8), rows), 0, -np.inf)
    contests, evidence = Contests(np.array([2, 3, 1, 2])), random.random((8, 3))
    neighbours = Neighbours([2, 2])
    views = csr_array(neighbours.sparse_views(), (4 * VIEWS, 4))
    batch = Batch(words, readings, np.arange(9), evidence, right, contests, views)

    def first(own, sparse):
        return first_pass(
            own, words @ own["features"], readings @ own["features"], evidence, contests, sparse
        )

    # The second pass takes the first one's probabilities as given.
    beliefs = csr_array((first(weights, csr_array).chances, np.arange(8), contests.bounds))

    def loss(own):
        alone = first(own, lambda _: beliefs)
        second = second_pass(own, alone.tokens, neighbours.views(alone.tokens))
        passes = alone.scores, alone.scores + matches(alone.supported, second.asked, contests)
        parts = [log_softmax(part) for scores in passes for part in np.split(scores, contests.starts[1:])]
        pairings = log_softmax(second.expected @ (readings @ own["features"])[rows].T, axis=1)
        return -np.concatenate(parts).reshape(2, -1)[:, rows].sum() - CONTRAST * pairings.trace()

    slopes = gradient(weights, batch, NO_DROPOUT)
    assert weights.keys() - slopes.keys() == {"word_share"}
    for name, slope in slopes.items():
        step = random.standard_normal(slope.shape) * 1e-7
        change = loss(weights | {name: weights[name] + step}) - loss(weights)
        assert change == pytest.approx((slope * step).sum(), rel=1e-3), name


def test_a_word_sees_its_own_sentence_and_no_other():
    views = Neighbours([2, 1]).views(np.array([[1], [10], [100]], np.float32))
    assert views == pytest.approx(np.array([[0, 0, 10, 0, 0, 4], [0, 1, 0, 0, 0.4, 0], [0] * 6]))


def test_the_key_of_a_part_or_of_joined_texts_is_that_of_the_text_itself():
    words = ["evler", "", "ş", "𐌰𐌱𐌲𐌳"]
    made = "end " + Texts.of(words).tails(3) + Texts.of(words).heads(2)
    assert list(made.keys) == list(pieces_of([f"end {word[-3:]}{word[:2]}" for word in words]).keys)
    # Saved models hold keys.
    assert pieces_of(["ev"]).keys[0] == (101 * 0x9E3779B97F4A7C15 + 118 * 0x9E3779B97F4A7C15**2) % 2**64


def test_key_tables_answer_as_dictionaries_do():
    words = [str(each) for each in np.random.default_rng(0).integers(300, size=400)]
    asked, keys = [str(each) for each in range(350)], pieces_of(words).keys
    assert list(KeyCounts.of(keys)[pieces_of(asked).keys]) == [words.count(word) for word in asked]
    found = zip(*KeyLists.of(keys, np.arange(len(words)))[pieces_of(asked).keys], strict=True)
    assert list(found) == sorted((int(word), at) for at, word in enumerate(words))


def test_affixes_gloss_any_word_that_has_them():
    affixes = Affixes((), ("ı", "nda"), "", "-POSS.3SG-LOC")
    asked = [("Bakanlığı’nda", "Bakanlık"), ("KAPISINDA", "kapıs"), ("evlerde", "ev")]
    assert [glossed(form, lemma, "N;PL;LOC", affixes)[2:] for form, lemma in asked] == [
        ("Bakanlığ-ı’-nda", "Bakanlık-POSS.3SG-LOC"),
        ("KAPIS-I-NDA", "kapıs-POSS.3SG-LOC"),
        ("ev-lerde", "ev-PL.LOC"),
    ]


def test_alignment_finds_which_piece_carries_which_gloss():
    cuts = {
        "esi-n": "tell-PST", "esi-x": "tell-PRS", "esi": "tell", "b-ik-no": "III-go-PST",
        "r-ik-x": "IV-go-PRS", "b-ay-n": "III-come-PST", "r-ay-x": "IV-come-PRS", "ay-x": "come-PRS",
        "teq-no": "give-PST", "teq": "give", "b-oq-x": "III-become-PRS", "ik": "go",
    }  # fmt: skip
    words = [GlossedWord(cut.replace("-", ""), tuple(gloss.split("-"))) for cut, gloss in cuts.items()]
    assert ["-".join(pieces) for pieces in aligned(words)] == list(cuts)


def test_underlying_morphemes_guide_the_cut():
    assert aligned([GlossedWord("kitabı", ("book", "ACC"), ("kitap", "ı"))]) == [("kitab", "ı")]


def test_an_edit_says_how_a_form_becomes_its_lemma():
    forms, lemmas = ["kitabı", "dolabı", "gesagt"], ["kitap", "dolap", "sagen"]
    edits = Edits(forms, Texts.of(forms), np.arange(3), lemmas)
    assert [edits.edit(0), edits.edit(2)] == [Edit("", 2, "p"), Edit("ge", 1, "en")]
    assert edits.keys[0] == edits.keys[1] != edits.keys[2]


def test_an_ending_offers_other_words_rules_and_never_the_words_own():
    offered = Endings.of(["kitabı", "dolabı"], np.array([0, 1]), np.array([2, 0])).likeliest(["dolabı"], 5)
    assert (list(offered.rule), list(offered.longest)) == ([0], [3])


def test_the_shares_of_endings_follow_their_equation():
    words = [("aba", "X"), ("cba", "X"), ("cba", "Y"), ("ba", "Z"), ("ca", "Y"), ("b", "Z"), ("12a", "X")]
    forms = ["cba", "dba", "ba", "77a", "q"]
    rules = np.array(["XYZ".index(tags) for _, tags in words])
    found = Endings.of([form for form, _ in words], rules, np.zeros_like(rules)).likeliest(forms, 5)
    shares = {(at, forms[at], "XYZ"[rule]): share for at, rule, share in zip(*found[:3], strict=True)}
    expected = {}
    for at, form in enumerate(forms):
        estimate, marked = Counter(), "^" + form.replace("77", "12")
        for ending in (marked[start:] for start in range(len(marked), -1, -1)):
            if counts := Counter(tags for own, tags in words if own != form and f"^{own}".endswith(ending)):
                trust = 1 + len(counts) / 2
                estimate = {
                    tags: (counts[tags] + trust * estimate[tags]) / (counts.total() + trust) for tags in "XYZ"
                }
        expected |= {(at, form, tags): share for tags, share in estimate.items()}
    assert shares == pytest.approx(expected)


def test_a_cache_works_out_only_what_it_lacks_and_forgets_the_old():
    asked = []
    doubled = Remembered(lambda keys: asked.append(keys) or [2 * key for key in keys], 1)
    answers = [doubled(keys) for keys in ([1, 2, 1], [2, 3], [4, 5], [1, 5])]
    assert answers == [[2, 4, 2], [4, 6], [8, 10], [2, 10]]
    assert asked == [[1, 2], [3], [4, 5], [1]]


def test_new_lemmas_are_written_as_the_treebank_writes_its_own():
    words = [
        ("bejött", "be+jön", "VERB"),
        ("bement", "be+megy", "VERB"),
        ("Pesten", "Pest", "PROPN"),
        ("Ház", "ház", "NOUN"),
    ]
    spelling = LemmaSpelling.of([WrittenLemma(*each, 1) for each in words], str.lower)
    asked = [("beül", "VERB", "beült"), ("buda", "PROPN", "Budán"), ("kert", "NOUN", "Kert")]
    assert [spelling.written(*each, each[2].lower()) for each in asked] == ["be+ül", "Buda", "kert"]


def test_an_abbreviation_keeps_its_capitals_and_a_shouted_word_does_not():
    words = [("TRT", "TRT"), ("KİTAPLAR", "kitap"), ("DENIZDE", "deniz")]
    spelling = LemmaSpelling.of([WrittenLemma(*each, "N", 1) for each in words], str.lower)
    asked = [("mhk", "MHK'ye"), ("okul", "OKULDA")]
    assert [spelling.written(lemma, "N", form, form.lower()) for lemma, form in asked] == ["MHK", "okul"]


def test_a_lemma_that_breaks_the_rules_is_remembered_no_more_widely_than_it_holds():
    words = [
        ("Ev", "ev"),
        ("Su", "su"),
        ("Kar", "kar"),
        ("AY", "AY"),
        ("ay", "ay"),
        ("tv", "TV"),
        ("tv'de", "TV"),
    ]
    spelling = LemmaSpelling.of([WrittenLemma(*each, "N", 1) for each in words], str.lower)
    asked = [*((lemma.lower(), form) for form, lemma in words), ("tv", "tvler"), ("ay", "Aylar")]
    written = [spelling.written(lemma, "N", form, form.lower()) for lemma, form in asked]
    assert written == [*(lemma for _, lemma in words), "TV", "ay"]


def test_the_turkish_dictionary_has_stems_with_their_classes():
    assert {
        ("gel", "V"),
        ("ekmek", "N"),
        ("dükkan", "N"),
        ("üzere", "ADP"),
        ("erzurum", "PROPN"),
    } <= listed_words()
    assert ("gelmek", "N") not in listed_words()


def test_a_derived_turkish_word_is_its_own_lemma():
    assert headword("hastalığı", "hasta", "N;N.NESS;SG;ACC") == WordReading("hastalık", "N;3;SG;ACC")
    assert headword("başlıyor", "baş", "N;V.MAKE;PROG;3SG") == WordReading("başla", "V;POS;PROG;3SG")
    assert headword("bize", "biz", "PRO;PL;DAT") == WordReading("biz", "PRO;1;PL;DAT")
    assert headword("anlatıldı", "anla", "V;CAUS;PASS;PST;3SG") == WordReading("anlat", "V;POS;PASS;PST;3SG")
    assert headword("okuttu", "oku", "V;CAUS;PST;3SG").lemma == "oku"
    assert headword("öldürdü", "öl", "V;CAUS;PST;3SG").lemma == "öl"
    assert headword("yapıldı", "yap", "V;PASS;PST;3SG") == WordReading("yap", "V;POS;PASS;PST;3SG")
