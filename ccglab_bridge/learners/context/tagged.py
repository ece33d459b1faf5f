"""Candidate lemmas and tags for a word: those attested, the word model's, and those of like words.

The less often a word was seen, the more is offered: like words speak for a rare one, and the word model for
a new one. A training token is offered what it would be offered had it not been in the data (leave-one-out),
so the network learns how far to trust each source on new text.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from ccglab_bridge.data.sentences.glosses import is_punctuation, mark_class
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.context.choices import (
    NO_FEATURE,
    CandidateRows,
    FeatureNumbers,
    Indices,
    WordChoice,
)
from ccglab_bridge.learners.context.like_words import LikeWords
from ccglab_bridge.learners.context.offers import Column, Offers, OfferTable, word_class
from ccglab_bridge.learners.context.plain_readings import PlainReadings
from ccglab_bridge.learners.context.remembered import Remembered
from ccglab_bridge.learners.context.word_features import FAMILIAR, scaled_logs, shape, word_features

_RARE = 10
"""A word seen up to so often may yet have another reading."""
_UNAIDED = 3
"""One in so many training words goes without the word model, which saves time and teaches self-reliance."""
_REMEMBERED = 20_000


class _Word(NamedTuple):
    form: str
    lower: str
    first: bool
    left_out: WordReading | None
    counts: Mapping[WordReading, int]
    """How often each reading is attested, without the token that is left out."""
    tokens: int


@lru_cache(1 << 14)
def _tag_features(tags: str) -> frozenset[str]:
    return frozenset([f"tags {tags}", *(f"tag {tag}" for tag in Tags(tags).parts)])


@lru_cache(1 << 16)
def _tag_merit(tags: str, right: str) -> float:
    differences = len(_tag_features(tags) ^ _tag_features(right))
    return 2 * (tags == right) + (word_class(tags) == word_class(right)) - differences / 4


def is_tagged(reading: WordReading) -> bool:
    return bool(reading.tags)


class TaggedWords:
    evidence_dropout = 0.12
    """Evidence is a little too good on training words, since the word model has learned from them."""

    def __init__(
        self, counts: Mapping[tuple[str, WordReading], int], plain: PlainReadings, numbers: FeatureNumbers
    ) -> None:
        self._plain, self._numbers = plain, numbers
        self._attested: dict[str, dict[WordReading, int]] = defaultdict(dict)
        self._as_cased: Counter[tuple[str, str]] = Counter()
        names = []
        for (form, written), count in counts.items():
            lower, reading = plain.lower(form), plain.of(form, written)
            self._attested[lower][reading] = self._attested[lower].get(reading, 0) + count
            self._as_cased[form, written.tags] += count
            names += [(lower, reading)] * written.lemma[:1].isupper()
        self._like = LikeWords(self._attested, names)
        self._commonest_tags = self._like.tag_uses.most_common(1)[0][0]
        self._tag_numbers = lru_cache(_REMEMBERED)(lambda tags: numbers.column(sorted(_tag_features(tags))))
        self._choices = Remembered(self._new_choices, _REMEMBERED)

    def choices(self, sentences: Sequence[Sentence], leave_out: bool = False) -> list[list[WordChoice]]:
        asked: list[tuple[str, bool, WordReading | None]] = []
        for sentence in sentences:
            first = True
            for word in sentence.words:
                asked.append((word.form, first, word.reading if leave_out and word.reading.tags else None))
                first = first and is_punctuation(word.form)
        choices = iter(self._choices(asked))
        return [list(islice(choices, len(sentence.words))) for sentence in sentences]

    def merits(self, word: TextWord, choice: WordChoice) -> list[float]:
        if not is_tagged(word.reading) or len(choice.readings) == 1:
            return [0.0] * len(choice.readings)
        right = self._plain.of(word.form, word.reading)
        return [(each.lemma == right.lemma) + _tag_merit(each.tags, right.tags) for each in choice.readings]

    def finished(self, words: Sequence[TextWord], readings: Sequence[WordReading]) -> list[WordReading]:
        return self._plain.finished(words, readings)

    def looked_up(self, form: str) -> WordReading | None:
        counts = self._attested.get(self._plain.lower(form))
        return self._plain.written(form, max(counts, key=counts.__getitem__)) if counts else None

    def _word(self, form: str, first: bool, left_out: WordReading | None) -> _Word:
        lower = self._plain.lower(form)
        counts = self._attested.get(lower, {})
        if left_out:
            own = self._plain.of(form, left_out)
            counts = {each: rest for each, count in counts.items() if (rest := count - (each == own))}
        return _Word(form, lower, first, left_out, counts, sum(counts.values()))

    def _new_choices(self, asked: Sequence[tuple[str, bool, WordReading | None]]) -> Iterator[WordChoice]:
        words = [self._word(*each) for each in asked]
        forms = [word.lower for word in words]
        # Any word with a capital may be a name.
        names = [word.lower if word.form[0].isupper() else "" for word in words]
        rare = [
            word.lower if word.tokens <= _RARE and not is_punctuation(word.form) else "" for word in words
        ]
        analogies = self._like.analogies(forms, [a or b for a, b in zip(rare, names, strict=True)], names)
        attested = {
            (at, each.lemma, each.tags): count
            for at, word in enumerate(words)
            for each, count in word.counts.items()
        }
        analysed, spelled = self._analysed(words)
        last_resorts = {
            (at, word.lower, mark_class(word.form) if is_punctuation(word.form) else self._commonest_tags): 1
            for at, word in enumerate(words)
            if not word.tokens
        }
        table = OfferTable([attested, analysed, analogies.by_ending.shares, *analogies[1:], last_resorts])
        described = self._like.described(forms, table, analogies, self._numbers)
        count, share = table.column(attested), table.column(analysed)
        support = count + share + described.by_analogy
        offered = support + table.column(last_resorts) * (table.total(support) == 0) > 0
        evidence = [
            *described.evidence,
            scaled_logs(share),
            share,
            table.total(share, table.lemma),
            table.total(share, table.bundle),
            *self._of_tokens(words, table, count),
        ]
        features = [*self._of_spelling(words, table, count), *described.features, self._of_tags(table)]
        new_stem = (count + table.column(spelled) + described.lemma_uses == 0) * table.of_words(
            list(map(str.isalpha, forms))
        )
        candidates = CandidateRows(
            [WordReading(lemma, tags) for _, lemma, tags in compress(table.rows, offered.tolist())],
            np.column_stack(features)[offered],
            np.array(evidence, np.float32).T[offered],
            (new_stem[offered] > 0).tolist(),
        )
        own = [
            self._numbers.packed(word_features(each.form, each.lower, each.first, each.tokens))
            for each in words
        ]
        return WordChoice.of_rows(own, table.word[offered], candidates)

    def _analysed(self, words: Sequence[_Word]) -> tuple[Offers, Offers]:
        """The word model's probabilities for the new words, and which of its readings are no guesses."""
        new = {
            at: (word.form, bool(word.left_out))
            for at, word in enumerate(words)
            if not (word.tokens or (word.left_out and at % _UNAIDED == 0))
        }
        shares: dict[tuple[int, str, str], float] = defaultdict(float)
        spelled = {}
        for at, found in zip(new, self._plain.analyses(list(new.values())), strict=True):
            for reading, analysis in found:
                shares[key := (at, reading.lemma, reading.tags)] += analysis.probability
                if not analysis.guess:
                    spelled[key] = 1
        return shares, spelled

    def _of_tokens(self, words: Sequence[_Word], table: OfferTable, count: Column) -> Iterable[Column]:
        """Evidence from the word's other tokens, and from its capitals."""
        cased = np.zeros(len(count))
        for row in np.flatnonzero(count).tolist():
            at, _, tags = table.rows[row]
            left_out = words[at].left_out
            cased[row] = self._as_cased[words[at].form, tags] - bool(left_out and left_out.tags == tags)
        total, first = table.total(count), table.of_words([word.first for word in words])
        capital = table.of_words([word.form[0].isupper() for word in words])
        return [
            np.sign(total),
            np.log1p(total) / 2,
            capital * (1 - first),
            np.sign(count),
            np.log1p(count) / 2,
            count / (total + 0.5),
            np.sign(cased),
            np.minimum(cased, count) / (count + 0.5),
            np.sign(table.total(count, table.lemma)),
            np.sign(table.total(count, table.word_class)),
            capital * first,
            table.of_words([word.form[:2].isupper() for word in words]),
            table.of_words([not word.form.isalpha() for word in words]),
        ]

    def _of_spelling(self, words: Sequence[_Word], table: OfferTable, count: Column) -> Iterator[Indices]:
        """The word's shape with the reading's class, and a familiar word itself with an attested bundle."""
        shapes = [f"shape {shape(word.form)} {word.first:d}" for word in words]
        yield self._numbers.pairs(shapes, table.word, table.classes, table.word_class)
        familiar = [f"word {word.lower}" if word.tokens >= FAMILIAR else "" for word in words]
        yield self._numbers.pairs(
            [*familiar, ""], np.where(count, table.word, -1), table.bundles, table.bundle
        )

    def _of_tags(self, table: OfferTable) -> Indices:
        numbers = list(map(self._tag_numbers, table.bundles))
        sizes = np.array(list(map(len, numbers)))
        rows = np.full((len(numbers), sizes.max()), NO_FEATURE)
        rows[np.arange(sizes.max()) < sizes[:, None]] = np.concatenate(numbers)
        return rows[table.bundle]
