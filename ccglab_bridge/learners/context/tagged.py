"""Candidate lemmas and tags for a word: those attested, the word model's, and those of like words.

A training token is offered what it would be offered had it not been in the data (leave-one-out), so the
network learns how far to trust each source on new text.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from math import log1p
from typing import NamedTuple

from ccglab_bridge.data.sentences.glosses import is_punctuation, mark_class
from ccglab_bridge.data.sentences.universal import PARTS_OF_SPEECH
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.context.analysed import AnalysedWords, glossed
from ccglab_bridge.learners.context.choices import Candidate, FeatureNumbers, WordChoice, packed_evidence
from ccglab_bridge.learners.context.lemma_spelling import LemmaSpelling, unmarked
from ccglab_bridge.learners.context.like_words import Analogies, LikeWords, word_class
from ccglab_bridge.learners.context.word_features import scaled_log, word_features
from ccglab_bridge.learners.model import Analysis

_WELL_KNOWN = 10
_REMEMBERED = 30_000


class _Offers(NamedTuple):
    """All that is known of a form, but for how often it had each reading."""

    candidates: Mapping[WordReading, Candidate]
    new: tuple[WordReading, ...]
    """Those that do not rest on the form's own tokens."""
    analyses: Mapping[WordReading, Analysis]


@lru_cache(1 << 14)
def _tag_features(tags: str) -> frozenset[str]:
    return frozenset([f"tags {tags}", *(f"tag {tag}" for tag in Tags(tags).parts)])


@lru_cache(1 << 14)
def _is_one_word(tags: str) -> bool:
    """The word model also knows multiword tokens, whose tags have a part of speech for each word."""
    return "|" not in tags or PARTS_OF_SPEECH.isdisjoint(Tags(tags).parts[1:])


@lru_cache(1 << 16)
def _tag_merit(tags: str, right: str) -> float:
    differences = len(_tag_features(tags) ^ _tag_features(right))
    return 2 * (tags == right) + (word_class(tags) == word_class(right)) - differences / 4


def is_tagged(reading: WordReading) -> bool:
    return bool(reading.tags)


class TaggedWords:
    def __init__(
        self, counts: Mapping[tuple[str, WordReading], int], words: AnalysedWords, numbers: FeatureNumbers
    ) -> None:
        self._words, self._numbers, self._lower = words, numbers, words.lower
        self._spelling = LemmaSpelling(counts, self._lower)
        self._attested: dict[str, dict[WordReading, int]] = defaultdict(dict)
        self._as_cased: Counter[tuple[str, str]] = Counter()
        for (form, reading), count in counts.items():
            own, plain = self._attested[self._lower(form)], self._plain(form, reading)
            own[plain] = own.get(plain, 0) + count
            self._as_cased[form, reading.tags] += count
        self._like = LikeWords(
            self._attested,
            (
                (self._lower(form), self._plain(form, reading))
                for form, reading in counts
                if reading.lemma[:1].isupper()
            ),
        )
        self._commonest_tags = self._like.tag_uses.most_common(1)[0][0]
        self._packed_tags = lru_cache(_REMEMBERED)(lambda tags: numbers.packed(sorted(_tag_features(tags))))
        self._offers = lru_cache(_REMEMBERED // 4)(self._new_offers)
        self._choice = lru_cache(_REMEMBERED)(self._new_choice)
        self._finished = lru_cache(_REMEMBERED)(self._new_reading)

    def choices(self, sentence: Sentence, leave_out: bool = False) -> list[WordChoice]:
        choices, first = [], True
        for word in sentence.words:
            left_out = word.reading if leave_out and is_tagged(word.reading) else None
            choices.append(self._choice(word.form, first, left_out))
            first = first and is_punctuation(word.form)
        return choices

    def merits(self, word: TextWord, choice: WordChoice) -> list[float]:
        if not is_tagged(word.reading) or len(choice.readings) == 1:
            return [0.0] * len(choice.readings)
        right = self._plain(word.form, word.reading)
        return [(each.lemma == right.lemma) + _tag_merit(each.tags, right.tags) for each in choice.readings]

    def finished(self, word: TextWord, reading: WordReading) -> WordReading:
        whole = self._finished(word.form, reading)
        return (
            self._words.obeying(word.form, whole, word.reading.morphemes) if word.reading.morphemes else whole
        )

    def looked_up(self, form: str) -> WordReading | None:
        counts = self._attested.get(self._lower(form))
        return self._written(form, max(counts, key=counts.__getitem__)) if counts else None

    def _plain(self, form: str, reading: WordReading) -> WordReading:
        return WordReading(self._lower(unmarked(reading.lemma or form, form)), reading.tags)

    def _written(self, form: str, reading: WordReading) -> WordReading:
        return WordReading(
            self._spelling.written(reading.lemma, reading.tags, form, self._lower(form)), reading.tags
        )

    def _new_reading(self, form: str, reading: WordReading) -> WordReading:
        analysis = self._offers(form).analyses.get(reading)
        if not analysis and reading in self._attested.get(self._lower(form), ()):
            remembered = self._words.readings(form)
            analysis = next((each for own, each in remembered if self._plain(form, own) == reading), None)
        return glossed(form, self._written(form, reading), analysis)

    def _new_offers(self, form: str) -> _Offers:
        lower = self._lower(form)
        attested = self._attested.get(lower, {})
        is_open = sum(attested.values()) <= _WELL_KNOWN
        analyses: dict[WordReading, Analysis] = {}
        shares: dict[WordReading | str, float] = defaultdict(float)
        for found, analysis in self._words.readings(form, unseen=bool(attested)) if is_open else ():
            if _is_one_word(found.tags):
                analyses.setdefault(reading := self._plain(form, found), analysis)
                for key in (reading, reading.lemma, " " + reading.tags):
                    shares[key] += analysis.probability
        analogies = Analogies(lower, form[0].isupper(), self._like)
        new = tuple(dict.fromkeys([*analyses, *analogies.readings()])) if is_open else ()
        if is_punctuation(form):
            new = (
                *(each for each in new if each.lemma == lower and word_class(each.tags) in ("PUNCT", "SYM")),
                WordReading(lower, mark_class(form)),
            )
        new = new or (WordReading(lower, self._commonest_tags),)
        candidates = {}
        for reading in dict.fromkeys([*attested, *new]):
            features, evidence, new_lemma = analogies.described(reading)
            share, guess = shares.get(reading, 0.0), reading not in analyses or analyses[reading].guess
            evidence += packed_evidence(
                scaled_log(share),
                share,
                shares.get(reading.lemma, 0),
                shares.get(" " + reading.tags, 0),
                not guess,
            )
            packed = self._packed_tags(reading.tags) + self._numbers.packed(features)
            candidates[reading] = Candidate(
                reading, packed, evidence, guess and new_lemma and lower.isalpha()
            )
        return _Offers(candidates, new if is_open else (), analyses)

    def _new_choice(self, form: str, first: bool, left_out: WordReading | None) -> WordChoice:
        lower, offers = self._lower(form), self._offers(form)
        counts = self._attested.get(lower, {})
        if left_out:
            counts = Counter(counts) - Counter([self._plain(form, left_out)])
        total, capital = sum(counts.values()), form[0].isupper() and not first
        lemmas, classes = {each.lemma for each in counts}, {word_class(each.tags) for each in counts}
        of_word = packed_evidence(total > 0, log1p(total) / 2, capital)
        candidates = []
        for reading in dict.fromkeys([*counts, *offers.new]):
            _, features, evidence, guess = offers.candidates[reading]
            count = counts.get(reading, 0)
            cased = count and self._as_cased[form, reading.tags] - bool(
                left_out and left_out.tags == reading.tags
            )
            evidence += of_word + packed_evidence(
                count > 0,
                log1p(count) / 2,
                count / (total + 0.5),
                cased > 0,
                min(cased, count) / (count + 0.5),
                reading.lemma in lemmas,
                word_class(reading.tags) in classes,
            )
            candidates.append(Candidate(reading, features, evidence, guess and not count))
        return WordChoice.of(self._numbers.packed(word_features(form, lower, first, total)), candidates)
