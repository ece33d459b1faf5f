"""Candidate glosses for a word: those attested, chains of known morphs, and words of the translation.

As in `tagged`, a training token is offered what it would be offered had it not been in the data.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log1p
from typing import NamedTuple

from ccglab_bridge.data.sentences.glosses import (
    UNKNOWN,
    bare,
    cut,
    is_label,
    is_punctuation,
    joined,
    mark_class,
)
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading
from ccglab_bridge.learners.context.choices import Candidate, FeatureNumbers, WordChoice, packed_evidence
from ccglab_bridge.learners.context.glossed_entries import GlossedEntry, is_glossed, letters_of, word_key
from ccglab_bridge.learners.context.morph_chains import Chain, GlossedMorph, MorphChains, boundaries, stem_of
from ccglab_bridge.learners.context.translations import Cues, Translation
from ccglab_bridge.learners.context.word_features import scaled_log, word_features

_WELL_KNOWN = 20
_UNLIKELY = 1e-4
_NEW_STEM_CHAINS = 3
_REMEMBERED = 20_000
_NOT_RENAMED = packed_evidence(*[0] * 8)


class _Offer(NamedTuple):
    """A candidate before its sentence is seen."""

    stem: GlossedMorph
    glosses: tuple[str, ...]
    candidate: Candidate


def _pattern(chain: Chain) -> str:
    return "pattern " + " ".join(morph.slot or "stem" for morph in chain)


def _links(chain: Chain) -> list[str]:
    return [
        f"link {before} {after}" for before, after in pairwise(["", *(morph.gloss for morph in chain), ""])
    ]


def _morph(morph: GlossedMorph) -> str:
    return f"morph {morph.morpheme.lower()} {morph.gloss}"


def _features(chain: Chain) -> list[str]:
    return [
        _pattern(chain),
        f"last {chain[-1].slot}",
        *_links(chain),
        *map(_morph, chain),
        *(f"gloss {morph.gloss}" for morph in chain),
        *(f"label {label}" for morph in chain for label in morph.gloss.split(".") if label != morph.gloss),
    ]


def _feature_uses(entries: Sequence[GlossedEntry]) -> Counter[str]:
    return Counter(feature for entry in entries for feature in _features(entry.chain))


class GlossedWords:
    evidence_dropout = 0.0

    def __init__(self, entries: Sequence[GlossedEntry], cues: Cues, numbers: FeatureNumbers) -> None:
        self._cues, self._numbers = cues, numbers
        self._by_form: dict[str, list[GlossedEntry]] = defaultdict(list)
        self._by_morphemes: dict[str, list[GlossedEntry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: -entry.tokens):
            self._by_form[entry.form].append(entry)
            self._by_morphemes[word_key(entry.reading.morphemes)].append(entry)
        self._chains = MorphChains(entry.chain for entry in entries)
        self._uses = _feature_uses(entries)
        self._offers = lru_cache(_REMEMBERED)(self._new_offers)

    def choices(self, sentences: Sequence[Sentence], leave_out: bool = False) -> list[list[WordChoice]]:
        return [self._in_sentence(sentence, leave_out) for sentence in sentences]

    def _in_sentence(self, sentence: Sentence, leave_out: bool) -> list[WordChoice]:
        words = sentence.words
        offers = [
            self._offers(
                word_key(form),
                word_key(reading.morphemes),
                reading.gloss if leave_out and is_glossed(reading) else None,
            )
            for form, reading, *_ in words
        ]
        likely = {gloss for own in offers for gloss in own[0].glosses}
        translation = Translation(sentence, self._cues, leave_out, likely)
        return [
            WordChoice.of(
                self._word_features(word, at == 0, leave_out),
                self._candidates(word, own, at / len(words), translation),
            )
            for at, (word, own) in enumerate(zip(words, offers, strict=True))
        ]

    def merits(self, word: TextWord, choice: WordChoice) -> list[float]:
        """Owning that a stem is unknown is better than a wrong gloss. A word without one teaches nothing."""
        if not is_glossed(word.reading):
            return [0.0] * len(choice.readings)
        right = cut(word.reading.gloss)[0]
        return [
            (reading.gloss == word.reading.gloss)
            + (UNKNOWN in glosses) / 2
            - len(set(glosses) ^ set(right))
            - abs(len(glosses) - len(right))
            for reading in choice.readings
            for glosses in [cut(reading.gloss)[0]]
        ]

    def finished(self, words: Sequence[TextWord], readings: Sequence[WordReading]) -> list[WordReading]:
        return [
            reading._replace(morphemes=word.reading.morphemes or reading.morphemes)
            for word, reading in zip(words, readings, strict=True)
        ]

    def looked_up(self, form: str) -> WordReading | None:
        counts: Counter[str] = Counter()
        for entry in self._by_form.get(word_key(form), ()):
            counts[entry.reading.gloss] += entry.tokens
        return WordReading(gloss=counts.most_common(1)[0][0]) if counts else None

    def _word_features(self, word: TextWord, first: bool, leave_out: bool) -> bytes:
        key = word_key(word.form)
        tokens = sum(entry.tokens for entry in self._by_form.get(key, ())) - leave_out
        features = word_features(bare(word.form), key, first, tokens)
        features += [f"morpheme {each}" for each in cut(word_key(word.reading.morphemes))[0] if each]
        features += [f"closes {word.form[-1]}"] * (word.form[-1].lower() != key[-1])
        return self._numbers.packed(features)

    def _candidates(
        self, word: TextWord, offers: Sequence[_Offer], place: float, translation: Translation
    ) -> Iterator[Candidate]:
        form = bare(word.form)
        capital = form[0].isupper()
        for stem, glosses, (reading, features, evidence, guess) in offers:
            evidence += packed_evidence(capital and place > 0, capital and stem.gloss[0].isupper())
            evidence += translation.support(stem.gloss, glosses)
            yield Candidate(reading, features, evidence + _NOT_RENAMED, guess)
            if stem.gloss == UNKNOWN:
                # A name or a number is its own gloss.
                start = form.lower().find(stem.piece)
                copy = form[start : start + len(stem.piece)] if start >= 0 else stem.morpheme
                names = [(copy, packed_evidence(1, 0, not copy.isalpha(), capital, 0, 0, 0, 0))]
                names += [
                    (text, packed_evidence(0, 1, *own))
                    for text, own in translation.new_glosses(stem.piece, capital, place)
                ]
                for name, own in names:
                    named = reading._replace(gloss=reading.gloss.replace(UNKNOWN, name, 1))
                    yield Candidate(named, features, evidence + own, guess)

    def _new_offers(self, form: str, morphemes: str, left_out: str | None) -> list[_Offer]:
        """`left_out` is the gloss of a training token."""
        own = self._by_form.get(form, [])
        by_form, _ = _attested(own, left_out)
        attested, chains = _attested(self._by_morphemes.get(morphemes, []) if morphemes else own, left_out)
        total, form_total = attested.total(), by_form.total()
        parts, marks = cut(morphemes)
        own_morphs = Counter(morph for entry in own for morph in entry.chain)
        found = (
            self._chains.of_morphemes(parts, own_morphs)
            if morphemes
            else self._chains.of_letters(letters_of(form), own_morphs)
        )
        shares: dict[str, float] = defaultdict(float)
        new_stems = 0
        for chain, share in found.items():
            gloss = joined([morph.gloss for morph in chain], marks if morphemes else boundaries(chain))
            shares[gloss] += share
            if gloss not in chains and total < _WELL_KNOWN and share > _UNLIKELY:
                new_stems += UNKNOWN in gloss
                if UNKNOWN not in gloss or (new_stems <= _NEW_STEM_CHAINS and not total):
                    chains[gloss] = chain
        if not chains or (is_punctuation(form) and not total and len(parts) == 1):
            chains = {form: (GlossedMorph(form, form, form, ""),)}
        own_uses = _feature_uses(own)

        def uses(feature: str) -> float:
            return log1p(self._uses.get(feature, 0) - own_uses.get(feature, 0)) / 2

        offers = []
        for gloss, chain in chains.items():
            count, stem, links = attested[gloss], stem_of(chain), list(map(uses, _links(chain)))
            evidence = (
                packed_evidence(
                    bool(morphemes),
                    count > 0,
                    log1p(count) / 2,
                    count / (total + 0.5),
                    total > 0,
                    log1p(total) / 2,
                )
                + packed_evidence(
                    by_form[gloss] > 0,
                    by_form[gloss] / (form_total + 0.5),
                    scaled_log(shares[gloss]),
                    shares[gloss],
                )
                + packed_evidence(
                    uses(_pattern(chain)), min(links), links.count(0) / 2, sum(links) / len(links)
                )
                + packed_evidence(
                    min(uses(_morph(morph)) for morph in chain),
                    uses(f"gloss {stem.gloss}"),
                    uses(_morph(stem)),
                )
                + packed_evidence(
                    len(chain) / 2,
                    min(len(stem.piece), 10) / 4,
                    stem.gloss == UNKNOWN,
                    sum(not morph.piece for morph in chain),
                )
            )
            glosses = tuple(morph.gloss for morph in chain)
            tags = mark_class(form) if is_punctuation(form) else ";".join(filter(is_label, glosses))
            cuts = joined([morph.morpheme or "∅" for morph in chain], boundaries(chain))
            reading = WordReading(stem.morpheme, tags, cuts, gloss)
            offers.append(
                _Offer(
                    stem,
                    glosses,
                    Candidate(reading, self._numbers.packed(_features(chain)), evidence, UNKNOWN in gloss),
                )
            )
        return offers


def _attested(entries: Sequence[GlossedEntry], left_out: str | None) -> tuple[Counter[str], dict[str, Chain]]:
    """How often each gloss was given, and its commonest chain."""
    counts: Counter[str] = Counter()
    for entry in entries:
        counts[entry.reading.gloss] += entry.tokens
    counts -= Counter([left_out] if left_out else [])
    chains: dict[str, Chain] = {}
    for entry in entries:
        if entry.reading.gloss in counts:
            chains.setdefault(entry.reading.gloss, entry.chain)
    return counts, chains
