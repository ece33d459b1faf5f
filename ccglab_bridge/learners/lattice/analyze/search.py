"""A word's readings: proposals are scored, the most promising first, until none can come near the best."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, inf
from typing import NamedTuple

from ccglab_bridge.jit import Text, compilable, keep_best, key, stored
from ccglab_bridge.learners.lattice.analyze.affix_chains import AffixReader
from ccglab_bridge.learners.lattice.analyze.completion import Completer
from ccglab_bridge.learners.lattice.analyze.cuts import StemFinder, StemPlace
from ccglab_bridge.learners.lattice.analyze.lemma_tables import Origin
from ccglab_bridge.learners.lattice.analyze.stems import Source, StemReader
from ccglab_bridge.learners.lattice.edits import difference
from ccglab_bridge.learners.lattice.inflect.scoring import MISSPELLING, Scorer

_LEAST_LETTER_COST = 1.9
"""A new lemma's letters are expected to cost at least this much each."""
_UNDOING_MARGIN = 4.5
_SLACK = 1.0
"""How far a chain's score may fall short of its bundle's."""
_PLAUSIBLE = -3.0
"""A reading whose spelling has this log probability shows how good a proposal can be."""
_MOST_READINGS = 1 << 20


class RawReading(NamedTuple):
    """A lemma and a bundle, cut in its likeliest way."""

    probability: float
    """Over all its cuts."""
    spelling: float
    """log P(form | lemma, tags), of this cut."""
    is_new: bool
    pattern: int
    """The key of its tags and affixes."""
    lemma: int
    stem: int
    tags: int
    affixes: int
    end: int
    """With the four before it: where they start and end among the numbers returned."""


class _Scored(NamedTuple):
    score: float
    """log P(lemma, tags, form)."""
    meaning: int
    found: RawReading


class _Known(NamedTuple):
    origin: Origin
    cut: StemPlace


class _Proposal(NamedTuple):
    estimate: float
    source: Source
    cut: StemPlace
    suffixes: int
    prefixes: int


@compilable
@dataclass(slots=True)
class Search:
    cutter: StemFinder
    chains: AffixReader
    stems: StemReader
    completer: Completer
    scorer: Scorer
    reading_margin: float
    guess_margin: float
    best: float = -inf
    best_estimate: float = -inf
    """That of the first proposal to give a plausible spelling."""
    proposals: list[_Proposal] = field(default_factory=list)
    origins: list[_Known] = field(default_factory=list)
    affixes: list[int] = field(default_factory=list)
    scored: list[_Scored] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    readings: list[RawReading] = field(default_factory=list)

    def read(
        self, word: Text, lemma: Text, segments: Sequence[int], left_out: Sequence[int], most: int
    ) -> tuple[Sequence[RawReading], Sequence[int]]:
        """Best first. The `lemma`, and the lengths of the `segments`, bind them unless they are empty."""
        stems, cuts = self.stems, self.cutter.of(word)
        self.best = self.best_estimate = -inf
        self.scored.clear()
        self.origins.clear()
        self.numbers.clear()
        self.proposals.clear()
        stems.texts.clear()
        stems.left_out.clear()
        stored(stems.left_out, left_out)
        if len(lemma):
            self._propose_given(word, cuts, lemma, segments)
        else:
            self._propose_known(word, cuts, segments)
        self._score(word, self.reading_margin, len(lemma) > 0)
        if not len(lemma):
            self._propose_conversions(word, segments)
            self._propose_guesses(word, cuts, segments)
            self._score(word, self.guess_margin, False)
        return self._merged(most), self.numbers[:]

    def _propose_known(self, word: Text, cuts: Sequence[StemPlace], segments: Sequence[int]) -> None:
        stems = self.stems
        for cut in cuts:
            stem = word[cut.stem.start : cut.stem.end]
            for origin in stems.known_origins(stem):
                self.origins.append(_Known(origin, cut))
                for entry in stems.tables.classes_of(stems.text(origin.lemma)):
                    if not len(stems.left_out) or stems.words(stems.text(origin.lemma), entry.word_class):
                        self._propose(word, cut, stems.source(origin, entry.word_class, stem), segments)

    def _propose_given(
        self, word: Text, cuts: Sequence[StemPlace], lemma: Text, segments: Sequence[int]
    ) -> None:
        """For the stems that the lemma can have, or else for those that are likest to it."""
        least, classes = 1 << 20, len(self.chains.inventory.groups)
        for cut in cuts:
            least = min(least, self._distance(lemma, word[cut.stem.start : cut.stem.end], classes))
        for cut in cuts:
            stem = word[cut.stem.start : cut.stem.end]
            if len(segments) or self._distance(lemma, stem, classes) <= least + (least > 0):
                origin = self.stems.given_origin(lemma, stem)
                for word_class in range(classes):
                    self._propose(word, cut, self.stems.source(origin, word_class, stem), segments)

    def _distance(self, lemma: Text, stem: Text, classes: int) -> int:
        scorer = self.scorer
        for word_class in range(classes if difference(lemma, stem) else 0):
            if scorer.find_ways(scorer.decisions.lemmas.of(lemma, word_class, 0), stem) < len(scorer.ways):
                return 0
        return difference(lemma, stem)

    def _propose_conversions(self, word: Text, segments: Sequence[int]) -> None:
        """Known lemmas in other classes, as a name may be a noun."""
        stems, least = self.stems, exp(self.best - self.guess_margin)
        for origin, cut in self.origins:
            lemma, stem = stems.text(origin.lemma), word[cut.stem.start : cut.stem.end]
            for word_class in range(len(self.chains.inventory.groups)):
                chance = stems.conversion(lemma, word_class)
                if (
                    chance > least
                    and chance * exp(self._affix_bound(cut, word_class)) > least
                    and not stems.words(lemma, word_class)
                ):
                    self._propose(word, cut, stems.source(origin, word_class, stem), segments)

    def _affix_bound(self, cut: StemPlace, word_class: int) -> float:
        suffixes = self.chains.best_on_stem(cut.suffixes, word_class, False)
        return suffixes + self.chains.best_on_stem(cut.prefixes, word_class, True) + _SLACK

    def _propose_guesses(self, word: Text, cuts: Sequence[StemPlace], segments: Sequence[int]) -> None:
        """The new lemmas that may come near the best reading."""
        stems, letters, floor = self.stems, self.stems.tables.letter_model, self.best - self.guess_margin
        for cut in cuts:
            stem = word[cut.stem.start : cut.stem.end]
            bound, least = letters.most_novel - _LEAST_LETTER_COST * (len(stem) + 1), -inf
            for chance, word_class, change in stems.undoings(stem):
                if chance < least or bound + chance < floor:
                    break
                if not stems.undo(stem, change):
                    continue
                lemma, least = stems.undone[:], max(least, chance - _UNDOING_MARGIN)
                affixes = self._affix_bound(cut, word_class)
                if bound + chance + affixes > floor and not (
                    stems.words(lemma, word_class) or stems.conversion(lemma, word_class)
                ):
                    prior = letters.log_probability(lemma, word_class)
                    if prior + affixes > floor:
                        source = Source(
                            prior + chance / 2, prior, stored(stems.texts, lemma), word_class, True
                        )
                        self._propose(word, cut, source, segments)

    def _propose(self, word: Text, cut: StemPlace, source: Source, segments: Sequence[int]) -> None:
        chains, is_bound = self.chains, len(segments) > 0 or cut.copy.length > 0
        for suffixes in range(cut.suffixes.start, cut.suffixes.end):
            so_far = source.estimate + chains.on_stem(suffixes, source.word_class, False)
            for prefixes in range(cut.prefixes.start, cut.prefixes.end):
                floor = self.proposals[-1].estimate if len(self.proposals) == chains.most else -inf
                if so_far + chains.chains[prefixes].score <= floor:
                    break
                proposal = _Proposal(
                    so_far + chains.on_stem(prefixes, source.word_class, True),
                    source,
                    cut,
                    suffixes,
                    prefixes,
                )
                if proposal.estimate > floor and (
                    not is_bound
                    or self.cutter.fits(
                        cut,
                        word[cut.stem.start : cut.stem.end],
                        self.stems.text(source.lemma),
                        self._affixes(proposal),
                        segments,
                    )
                ):
                    keep_best(self.proposals, 0, proposal, chains.most)

    def _affixes(self, proposal: _Proposal) -> Sequence[int]:
        self.affixes.clear()
        self.chains.spell(proposal.suffixes, self.affixes)
        self.chains.spell(proposal.prefixes, self.affixes)
        return self.affixes[:]

    def _score(self, word: Text, margin: float, thorough: bool) -> None:
        """Keep the proposals' readings that the inflector leaves within `margin` of the best."""
        for proposal in self.proposals:
            estimate, source, cut, _, _ = proposal
            if estimate < self.best_estimate - margin:
                break
            lemma, stem, affixes = (
                self.stems.text(source.lemma),
                word[cut.stem.start : cut.stem.end],
                self._affixes(proposal),
            )
            is_behind = estimate < self.best_estimate - margin / 2
            for fit, tag_score, bundle in self.completer.complete(
                source.word_class, affixes, thorough, is_behind
            ):
                # The inflector's factor is at most 1, so the other two are a bound.
                floor = self.best - margin - source.prior - tag_score
                if floor > 0 or source.prior + fit < self.best - margin:
                    continue
                spelling = self.scorer.log_probability(
                    lemma, bundle, stem, affixes, max(floor, 4 * MISSPELLING)
                )
                if spelling <= floor:
                    continue
                score, numbers = source.prior + tag_score + spelling, self.numbers
                found = RawReading(
                    0.0,
                    spelling,
                    source.is_new,
                    key("pattern", bundle.name, affixes),
                    stored(numbers, lemma).start,
                    stored(numbers, stem).start,
                    stored(numbers, self.completer.bundles.tags_of(bundle)).start,
                    stored(numbers, affixes).start,
                    len(numbers),
                )
                keep_best(
                    self.scored, 0, _Scored(score, key("meaning", lemma, bundle.name), found), _MOST_READINGS
                )
                self.best = max(self.best, score)
                if spelling > _PLAUSIBLE:
                    self.best_estimate = max(self.best_estimate, estimate)
        self.proposals.clear()

    def _merged(self, most: int) -> Sequence[RawReading]:
        self.readings.clear()
        total = 0.0
        for each in self.scored:
            total += exp(each.score - self.best)
        for at, (_, meaning, found) in enumerate(self.scored):
            weight, is_first = 0.0, True
            for place, other in enumerate(self.scored):
                if other.meaning == meaning:
                    weight, is_first = weight + exp(other.score - self.best), is_first and place >= at
            if is_first:
                _, spelling, is_new, pattern, lemma, stem, tags, affixes, end = found
                merged = RawReading(
                    weight / total, spelling, is_new, pattern, lemma, stem, tags, affixes, end
                )
                keep_best(self.readings, 0, merged, most)
        return self.readings[:]
