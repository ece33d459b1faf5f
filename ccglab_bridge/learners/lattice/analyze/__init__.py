"""Analysis: the lemmas and bundles that make a word likeliest.

Each cut of the word into prefixes, a stem and suffixes proposes readings. They are scored by the same
inflector that generates, the most promising first, until no other can come near the best.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from itertools import product
from math import inf
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.analyze.affix_chains import AffixChain, AffixReader
from ccglab_bridge.learners.lattice.analyze.completion import Completer
from ccglab_bridge.learners.lattice.edits import longest_match
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.inflect import MISSPELLING
from ccglab_bridge.learners.lattice.lemmas import KnownStem
from ccglab_bridge.learners.lattice.segmented import COPIES, Morph, segments_of
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.slot_order import Slot

_LEAST_LETTER_COST = 1.9
"""A new lemma's letters are expected to cost at least this much each."""
_UNDOING_MARGIN = 4.5
_SLACK = 1.0
"""How far a chain's score may fall short of its bundle's."""
_PLAUSIBLE = -3.0
"""A reading whose spelling has this log probability shows how good a proposal can be."""


class ScoredReading(NamedTuple):
    score: float
    """log P(lemma, tags, form)."""
    lemma: str
    tags: Tags
    stem: str
    morphs: tuple[Morph, ...]
    spelling: float
    """log P(form | lemma, tags)."""
    new_lemma: bool


class _Cut(NamedTuple):
    stem: str
    head: str
    tail: str
    """With `head`: the letters on each side, read outward."""


_Proposal: TypeAlias = tuple[float, KnownStem, str, tuple[Morph, ...]]
"""An estimate of its score, a lemma, its stem, and the morphs around that."""


@dataclass(slots=True)
class _Search:
    word: str
    segments: Sequence[str] | None
    thorough: bool
    found: list[ScoredReading] = field(default_factory=list)
    best: float = -inf
    best_estimate: float = -inf
    """That of the first proposal to give a plausible spelling."""

    def allows(self, segments: tuple[str, ...]) -> bool:
        return segments == self.segments if self.segments else "".join(segments) == self.word


class Analyzer:
    def __init__(self, factors: Factors) -> None:
        self._factors = factors
        self._settings = factors.settings
        self._suffixes, self._prefixes = (
            AffixReader(
                prefix,
                factors.inflector.inventory,
                factors.alignment.order,
                factors.patterns,
                self._excludes,
                self._settings.most_chains,
            )
            for prefix in (False, True)
        )
        self._completer = cache(partial(Completer, factors))
        used = {letter for _, text in factors.inflector.inventory.morphs for letter in text}
        self._copies = {mark: length for mark, length in COPIES.items() if mark in used}
        self._most_novel = max(factors.lemmas.novelty.values())
        self._chains = lru_cache(CACHED)(self._chains_of)
        self._bundles = lru_cache(CACHED)(self._bundles_of)

    def readings(
        self,
        word: str,
        lemma: str | None = None,
        segments: Sequence[str] | None = None,
        without: Mapping[tuple[str, str], int] | None = None,
    ) -> list[ScoredReading]:
        """Best first. `without` takes so many words off the counts of some lemmas, by class."""
        lemmas, settings, cuts = self._factors.lemmas, self._settings, self._cuts(word, segments)
        search = _Search(word, segments, thorough=bool(lemma))
        if lemma:
            known = [
                (cut, lemmas.known_stem(lemma, name, cut.stem))
                for cut in self._cuts_of(lemma, cuts)
                for name in lemmas.novelty
            ]
        else:
            known = [(cut, each) for cut in cuts for each in lemmas.of_stem(cut.stem)]
        if without:
            known = [
                (
                    cut,
                    lemmas.known_stem(
                        each.lemma, each.word_class, cut.stem, without.get((each.lemma, each.word_class), 0)
                    ),
                )
                for cut, each in known
            ]
        self._score(search, known, settings.reading_margin)
        if not lemma:
            self._score(
                search, self._guesses(cuts, search.best - settings.guess_margin), settings.guess_margin
            )
        search.found.sort(key=itemgetter(0), reverse=True)
        return search.found

    def _guesses(self, cuts: Sequence[_Cut], floor: float) -> Iterator[tuple[_Cut, KnownStem]]:
        """The new lemmas that may reach `floor`."""
        lemmas = self._factors.lemmas
        for cut in reversed(cuts):
            stem, head, tail = cut
            bound = self._most_novel - _LEAST_LETTER_COST * (len(stem) + 1)
            if bound < floor:
                continue
            for chance, word_class, inverse in (undoings := lemmas.undoings(stem)):
                if chance < undoings[0].log_probability - _UNDOING_MARGIN or bound + chance < floor:
                    break
                chains = self._chains(head, tail, word_class)
                if chains and bound + chance + chains[0][0] > floor - _SLACK:
                    lemma = inverse.apply(stem)
                    if lemma and word_class not in lemmas.counts.get(lemma, ()):
                        prior, _ = lemmas.log_probability(lemma, word_class)
                        if prior + chains[0][0] > floor - _SLACK:
                            yield cut, KnownStem(prior + chance / 2, prior, lemma, word_class, True)

    def _score(self, search: _Search, stems: Iterable[tuple[_Cut, KnownStem]], margin: float) -> None:
        """Keep the readings that the inflector leaves within `margin` of the best."""
        proposals: list[_Proposal] = [
            (known.estimate + score, known, stem, morphs)
            for (stem, head, tail), known in stems
            for score, morphs in self._chains(head, tail, known.word_class)
        ]
        if search.segments or self._copies:
            proposals = [each for each in proposals if search.allows(segments_of(each[1].lemma, *each[2:]))]
        proposals.sort(key=itemgetter(0), reverse=True)
        log_probability = self._factors.inflector.log_probability
        for estimate, (_, prior, lemma, word_class, new), stem, morphs in proposals[
            : self._settings.most_chains
        ]:
            if estimate < search.best_estimate - margin:
                break
            if estimate < search.best_estimate - margin / 2 and not (
                search.thorough or self._completer(word_class).is_usual(morphs)
            ):
                continue
            for fit, tag_score, tags in self._bundles(word_class, morphs, search.thorough):
                # The inflector's factor is at most 1, so the other two are a bound.
                floor = search.best - margin - prior - tag_score
                if floor > 0 or prior + fit < search.best - margin:
                    continue
                spelling = log_probability(lemma, tags, stem, morphs, max(floor, 4 * MISSPELLING))
                if spelling > floor:
                    score = prior + tag_score + spelling
                    search.found.append(ScoredReading(score, lemma, tags, stem, morphs, spelling, new))
                    search.best = max(search.best, score)
                    if spelling > _PLAUSIBLE:
                        search.best_estimate = max(search.best_estimate, estimate)

    def _cuts(self, word: str, segments: Sequence[str] | None) -> list[_Cut]:
        """Each stem around which the letters can be affixes."""
        suffixes, prefixes = self._suffixes.chains, self._prefixes.chains
        if self._copies:
            cuts = [cut for cut in self._with_copies(word) if suffixes(cut.tail) and prefixes(cut.head)]
        else:
            ends = [end for end in range(len(word), 0, -1) if suffixes(word[end:])]
            starts = (
                [0]
                if self._prefixes.is_empty
                else [at for at in range(len(word)) if prefixes(word[:at][::-1])]
            )
            cuts = [
                _Cut(word[start:end], word[:start][::-1], word[end:])
                for start in starts
                for end in ends
                if start < end
            ]
        return [cut for cut in cuts if cut.stem in segments] if segments else cuts

    def _with_copies(self, word: str) -> Iterator[_Cut]:
        for end in range(len(word), 0, -1):
            for start in range(end):
                stem, head, tail = word[start:end], word[:start], word[end:]
                yield _Cut(stem, head[::-1], tail)
                for mark, length in self._copies.items():
                    if stem[:length] in tail:
                        yield _Cut(stem, head[::-1], tail.replace(stem[:length], mark, 1))
                    if stem[:length] in head:
                        yield _Cut(stem, head.replace(stem[:length], mark, 1)[::-1], tail)

    def _cuts_of(self, lemma: str, cuts: Sequence[_Cut]) -> list[_Cut]:
        """Those whose stem the lemma can have, or else the few likest to it."""
        inflector, lemmas = self._factors.inflector, self._factors.lemmas
        own = [
            cut
            for cut in cuts
            if any(inflector.may_have_stem(lemma, name, cut.stem) for name in lemmas.novelty)
        ]
        return own or sorted(cuts, key=lambda cut: len(cut.stem) - 2 * longest_match(lemma, cut.stem)[2])[:2]

    def _chains_of(self, head: str, tail: str, word_class: str) -> list[AffixChain]:
        """The likeliest ways to read both sides of a stem of this class."""
        chains = self._suffixes.on_stem(tail, word_class)
        if not self._prefixes.is_empty:
            sides = product(chains, self._prefixes.on_stem(head, word_class))
            chains = [(right + left, suffixes + prefixes) for (right, suffixes), (left, prefixes) in sides]
        chains.sort(key=itemgetter(0), reverse=True)
        return chains[: self._settings.most_chains]

    def _bundles_of(
        self, word_class: str, morphs: tuple[Morph, ...], thorough: bool
    ) -> list[tuple[float, float, Tags]]:
        """The bundles that `morphs` may express, each after its `Completion`'s two scores."""
        skeleton = self._factors.alignment.phonology.skeleton
        exponents = tuple([(slot, skeleton(text)) for slot, text in morphs])
        completions = self._completer(word_class).completions(exponents, thorough)
        return [(estimate, score, self._factors.bundle(tokens)) for estimate, score, tokens in completions]

    def _excludes(self, inner: Slot, outer: Slot) -> bool:
        dimensions = self._factors.morphotactics(inner.group).dimensions
        derives = self._factors.classes.derives(outer.tag)
        return not derives and inner.tag != outer.tag and dimensions.excludes(inner.tag, outer.tag)
