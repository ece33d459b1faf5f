"""Candidate glosses for a word: those attested, chains of known morphs, and words of the translation.

As in a treebank, a training token is offered what it would be offered had it not been in the data.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log1p
from typing import NamedTuple

import numpy as np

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
from ccglab_bridge.learners.arrays import numbered
from ccglab_bridge.learners.context.choices import Bags, Choices, SharedBags
from ccglab_bridge.learners.context.glossed.entries import GlossedEntry, is_glossed, letters_of, word_key
from ccglab_bridge.learners.context.glossed.morph_chains import (
    Chain,
    GlossedMorph,
    MorphChains,
    boundaries,
    stem_of,
)
from ccglab_bridge.learners.context.glossed.translations import Cues, Translation
from ccglab_bridge.learners.context.word_features import WrittenWords, scaled_logs

_WELL_KNOWN = 20
_UNLIKELY = 1e-4
_NEW_STEM_CHAINS = 3
_REMEMBERED = 20_000
_NOT_RENAMED = array("f", [0] * 8).tobytes()


class Candidate(NamedTuple):
    reading: WordReading
    chain: Chain
    evidence: bytes
    """Packed, since there are millions of such numbers."""
    guess: bool


def _packed(*measures: float) -> bytes:
    return array("f", measures).tobytes()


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


@lru_cache(_REMEMBERED)
def _features(chain: Chain) -> list[str]:
    return [
        _pattern(chain),
        f"last {chain[-1].slot}",
        *_links(chain),
        *map(_morph, chain),
        *(f"gloss {morph.gloss}" for morph in chain),
        *(f"label {label}" for morph in chain for label in morph.gloss.split(".") if label != morph.gloss),
    ]


def _given_features(word: TextWord, key: str) -> list[str]:
    """Its morphemes, and the punctuation after it."""
    features = [f"morpheme {each}" for each in cut(word_key(word.reading.morphemes))[0] if each]
    return features + [f"closes {word.form[-1]}"] * (word.form[-1].lower() != key[-1])


def _feature_uses(entries: Sequence[GlossedEntry]) -> Counter[str]:
    return Counter(feature for entry in entries for feature in _features(entry.chain))


class GlossedWords:
    def __init__(self, entries: Sequence[GlossedEntry], cues: Cues) -> None:
        self._cues = cues
        self._by_form: dict[str, list[GlossedEntry]] = defaultdict(list)
        self._by_morphemes: dict[str, list[GlossedEntry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: -entry.tokens):
            self._by_form[entry.form].append(entry)
            self._by_morphemes[word_key(entry.reading.morphemes)].append(entry)
        self._chains = MorphChains(entry.chain for entry in entries)
        self._uses = _feature_uses(entries)
        self._offers = lru_cache(_REMEMBERED)(self._new_offers)

    def choices(
        self, sentences: Sequence[Sentence], leave_out: bool
    ) -> tuple[Choices, list[list[Candidate]]]:
        """With each token's candidates."""
        words = [word for sentence in sentences for word in sentence.words]
        first = np.array([at == 0 for sentence in sentences for at in range(len(sentence.words))])
        by_word = [own for sentence in sentences for own in self._in_sentence(sentence, leave_out)]
        _, own_chains, evidence, guesses = zip(*(each for own in by_word for each in own), strict=True)
        chains, chain = numbered(own_chains)
        keys = [word_key(word.form) for word in words]
        tokens = np.array([sum(entry.tokens for entry in self._by_form.get(key, ())) for key in keys])
        spelling = WrittenWords([bare(word.form) for word in words], keys, first).features(tokens - leave_out)
        choices = Choices(
            spelling.with_more(Bags.of_names(list(map(_given_features, words, keys)))),
            np.array(list(map(len, by_word))),
            [SharedBags(Bags.of_names(list(map(_features, chains))), chain)],
            np.frombuffer(b"".join(evidence), np.float32).reshape(len(chain), -1),
            np.zeros_like(chain),
            np.array(guesses),
        )
        return choices, by_word

    def _in_sentence(self, sentence: Sentence, leave_out: bool) -> list[list[Candidate]]:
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
            list(self._candidates(word, own, at / len(words), translation))
            for at, (word, own) in enumerate(zip(words, offers, strict=True))
        ]

    def looked_up(self, form: str) -> WordReading | None:
        counts: Counter[str] = Counter()
        for entry in self._by_form.get(word_key(form), ()):
            counts[entry.reading.gloss] += entry.tokens
        return WordReading(gloss=counts.most_common(1)[0][0]) if counts else None

    def _candidates(
        self, word: TextWord, offers: Sequence[_Offer], place: float, translation: Translation
    ) -> Iterator[Candidate]:
        form = bare(word.form)
        capital = form[0].isupper()
        for stem, glosses, (reading, chain, evidence, guess) in offers:
            evidence += _packed(capital and place > 0, capital and stem.gloss[0].isupper())
            evidence += _packed(*translation.support(stem.gloss, glosses))
            yield Candidate(reading, chain, evidence + _NOT_RENAMED, guess)
            if stem.gloss == UNKNOWN:
                # A name or a number is its own gloss.
                start = form.lower().find(stem.piece)
                copy = form[start : start + len(stem.piece)] if start >= 0 else stem.morpheme
                names = [(copy, _packed(1, 0, not copy.isalpha(), capital, 0, 0, 0, 0))]
                names += [
                    (text, _packed(0, 1, *own))
                    for text, own in translation.new_glosses(stem.piece, capital, place)
                ]
                for name, own in names:
                    named = reading._replace(gloss=reading.gloss.replace(UNKNOWN, name, 1))
                    yield Candidate(named, chain, evidence + own, guess)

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
        own_uses, offers = _feature_uses(own), []
        for gloss, chain in chains.items():
            count, as_written = attested[gloss], by_form[gloss]
            evidence = (
                _packed(bool(morphemes), count > 0, log1p(count) / 2, count / (total + 0.5))
                + _packed(total > 0, log1p(total) / 2, as_written > 0, as_written / (form_total + 0.5))
                + _packed(scaled_logs(shares[gloss]), shares[gloss])
                + self._chain_evidence(chain, own_uses)
            )
            offers.append(_offer(form, gloss, chain, evidence))
        return offers

    def _chain_evidence(self, chain: Chain, own_uses: Counter[str]) -> bytes:
        """How often other words use its parts, and its shape."""

        def uses(feature: str) -> float:
            return log1p(self._uses.get(feature, 0) - own_uses.get(feature, 0)) / 2

        stem, links = stem_of(chain), list(map(uses, _links(chain)))
        rarest, silent = min(uses(_morph(morph)) for morph in chain), sum(not morph.piece for morph in chain)
        return (
            _packed(uses(_pattern(chain)), min(links), links.count(0) / 2, sum(links) / len(links))
            + _packed(rarest, uses(f"gloss {stem.gloss}"), uses(_morph(stem)))
            + _packed(len(chain) / 2, min(len(stem.piece), 10) / 4, stem.gloss == UNKNOWN, silent)
        )


def _offer(form: str, gloss: str, chain: Chain, evidence: bytes) -> _Offer:
    stem, glosses = stem_of(chain), tuple(morph.gloss for morph in chain)
    tags = mark_class(form) if is_punctuation(form) else ";".join(filter(is_label, glosses))
    cuts = joined([morph.morpheme or "∅" for morph in chain], boundaries(chain))
    reading = WordReading(stem.morpheme, tags, cuts, gloss)
    return _Offer(stem, glosses, Candidate(reading, chain, evidence, UNKNOWN in gloss))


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
