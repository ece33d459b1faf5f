from collections import Counter

import numpy as np
import pytest
from autograd import grad
from scipy.special import log_softmax

from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.data.turkish.headwords import headword
from ccglab_bridge.learners.context.batches import Batch
from ccglab_bridge.learners.context.choices import Candidate, FeatureNumbers, WordChoice, packed_evidence
from ccglab_bridge.learners.context.endings import Edit, EndingRule, Endings
from ccglab_bridge.learners.context.gloss_alignment import GlossedWord, aligned
from ccglab_bridge.learners.context.lemma_spelling import LemmaSpelling
from ccglab_bridge.learners.context.network import NO_DROPOUT, for_batch, forward, initial_weights
from ccglab_bridge.learners.context.remembered import Remembered
from ccglab_bridge.learners.context.training import CONTRAST, descent


def choices(words, numbers):
    return [
        WordChoice.of(
            numbers.packed([word]),
            [
                Candidate(WordReading(), numbers.packed([tag]), packed_evidence(at), False)
                for at, tag in enumerate(word)
            ],
        )
        for word in words
    ]


def test_the_gradient_is_that_of_the_stated_loss():
    numbers, random = FeatureNumbers(), np.random.default_rng(0)
    batch = Batch([choices(["ab", "cde", "f"], numbers)])
    weights = {
        name: each.astype(float)
        for name, each in for_batch(initial_weights(len(numbers.numbers), 1, random), batch).items()
    }
    rows, right = [1, 2, 5], np.array([-np.inf, 0, 0, -np.inf, -np.inf, 0])

    def loss(own):
        passes = forward(own, batch)
        parts = (log_softmax(part) for scores in passes[:2] for part in np.split(scores, [2, 5]))
        pairings = log_softmax(passes.expected @ passes.readings[rows].T, axis=1)
        return -np.concatenate(list(parts)).reshape(2, -1)[:, rows].sum() - CONTRAST * pairings.trace()

    # Training takes the first pass's beliefs as given, so only what comes after them is compared.
    slopes = grad(descent)(weights, batch, right, NO_DROPOUT)
    for name in ("neighbours", "expected"):
        step = random.standard_normal(weights[name].shape) * 1e-7
        change = loss(weights | {name: weights[name] + step}) - loss(weights)
        assert change == pytest.approx((slopes[name] * step).sum(), rel=1e-3)


def test_a_word_sees_its_own_sentence_and_no_other():
    numbers = FeatureNumbers()
    first, other, longer = (choices(words, numbers) for words in (["ab", "cd"], ["ef"], ["ab", "cd", "ef"]))
    weights = initial_weights(len(numbers.numbers), 1, np.random.default_rng(0))
    alone, beside, within = (
        forward(for_batch(weights, batch), batch).in_context[:4]
        for batch in map(Batch, ([first], [first, other], [longer]))
    )
    assert beside == pytest.approx(alone, abs=1e-5)
    assert within != pytest.approx(alone, abs=1e-5)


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


def test_an_ending_offers_other_words_rules_and_never_the_words_own():
    rule, own = (
        EndingRule(Edit.between("kitabı", "kitap"), "ACC"),
        EndingRule(Edit.between("dolabı", "dolabı"), "NOM"),
    )
    offered, longest = Endings([("kitabı", rule), ("dolabı", own)]).readings(["dolabı"], 5)
    assert (list(offered), list(longest)) == ([(0, "dolap", "ACC")], [3])


def test_the_shares_of_endings_follow_their_equation():
    words = [("aba", "X"), ("cba", "X"), ("cba", "Y"), ("ba", "Z"), ("ca", "Y"), ("b", "Z"), ("12a", "X")]
    forms = ["cba", "dba", "ba", "77a", "q"]
    shares, _ = Endings([(form, EndingRule(Edit("", "", ""), tags)) for form, tags in words]).readings(
        forms, 5
    )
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
    spelling = LemmaSpelling({(form, WordReading(lemma, tags)): 1 for form, lemma, tags in words}, str.lower)
    asked = [("beül", "VERB", "beült"), ("buda", "PROPN", "Budán"), ("kert", "NOUN", "Kert")]
    assert [spelling.written(*each, each[2].lower()) for each in asked] == ["be+ül", "Buda", "kert"]


def test_an_abbreviation_keeps_its_capitals_and_a_shouted_word_does_not():
    words = [("TRT", "TRT"), ("KİTAPLAR", "kitap"), ("DENIZDE", "deniz")]
    spelling = LemmaSpelling({(form, WordReading(lemma, "N")): 1 for form, lemma in words}, str.lower)
    asked = [("mhk", "MHK'ye"), ("okul", "OKULDA")]
    assert [spelling.written(lemma, "N", form, form.lower()) for lemma, form in asked] == ["MHK", "okul"]


def test_a_derived_turkish_word_is_its_own_lemma():
    assert headword("hastalığı", "hasta", "N;N.NESS;SG;ACC") == WordReading("hastalık", "N;3;SG;ACC")
    assert headword("başlıyor", "baş", "N;V.MAKE;PROG;3SG") == WordReading("başla", "V;POS;PROG;3SG")
    assert headword("anlattı", "anla", "V;CAUS;PST;3SG") == WordReading("anlat", "V;POS;PST;3SG")
    assert headword("yapıldı", "yap", "V;PASS;PST;3SG") == WordReading("yap", "V;POS;PASS;PST;3SG")
