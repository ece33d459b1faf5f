"""A word's readings: proposals are scored, the most promising first, until none can come near the best."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, inf
from typing import NamedTuple

from ccglab_bridge.jit import Text, compilable, keep_best, key, stored
from ccglab_bridge.learners.lattice.analyze.completion import Completer
from ccglab_bridge.learners.lattice.analyze.proposals import Proposer, WordProposal
from ccglab_bridge.learners.lattice.inflect.scoring import MISSPELLING, Scorer

_PLAUSIBLE = -3.0
"""A reading whose spelling has this log probability shows how good a proposal can be."""
ALL = 1 << 30
"""More readings than any word has."""
_MOST_WORK = 1 << 14
"""After scoring this many readings a call takes no further word, so that the caches hold what it needs."""


class RawReading(NamedTuple):
    """A lemma and a bundle, cut in its likeliest way."""

    probability: float
    """Over all its cuts."""
    spelling: float
    """log P(form | lemma, tags), of this cut."""
    is_new: bool
    pattern: int
    """The key of its tags and affixes."""
    stem_start: int
    stem_end: int
    """With `stem_start`: in the word."""
    lemma: int
    tags: int
    affixes: int
    end: int
    """With the three before it: where they start and end among the numbers returned."""


class _Scored(NamedTuple):
    score: float
    """log P(lemma, tags, form)."""
    meaning: int
    reading: RawReading


@compilable
@dataclass(slots=True)
class Search:
    proposer: Proposer
    completer: Completer
    scorer: Scorer
    reading_margin: float
    guess_margin: float
    work: int = 0
    best: float = -inf
    best_estimate: float = -inf
    """That of the first proposal to give a plausible spelling."""
    scored: list[_Scored] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    readings: list[RawReading] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)

    def read(
        self,
        words: Text,
        lengths: Sequence[int],
        lemma: Text,
        segments: Sequence[int],
        left_out: Sequence[int],
        most: int,
    ) -> tuple[Sequence[int], Sequence[RawReading], Sequence[int]]:
        """For some of the first `words`, which are run together: how many readings each has, and those.

        The `lemma`, and the lengths of the `segments`, bind them unless they are empty.
        """
        self.numbers.clear()
        self.readings.clear()
        self.counts.clear()
        self.work = start = 0
        for length in lengths:
            self.proposer.begin(words[start : start + length], segments, left_out)
            self.best = self.best_estimate = -inf
            self.scored.clear()
            if len(lemma):
                self._score(self.proposer.given(lemma), self.reading_margin, True)
            else:
                self._score(self.proposer.known(), self.reading_margin, False)
                self._score(self.proposer.guessed(self.best - self.guess_margin), self.guess_margin, False)
            self._merge(most)
            start += length
            if self.work > _MOST_WORK:
                break
        return self.counts[:], self.readings[:], self.numbers[:]

    def _score(self, proposals: Sequence[WordProposal], margin: float, thorough: bool) -> None:
        for proposal in proposals:
            if proposal.estimate < self.best_estimate - margin:
                break
            self._try(proposal, margin, thorough)

    def _try(self, proposal: WordProposal, margin: float, thorough: bool) -> None:
        """Keep its readings that the inflector leaves within `margin` of the best."""
        proposer, source, numbers = self.proposer, proposal.source, self.numbers
        lemma, stem = proposer.stems.text(source.lemma), proposer.stem(proposal.place)
        affixes, is_behind = proposer.affixes(proposal), proposal.estimate < self.best_estimate - margin / 2
        for fit, tag_score, bundle in self.completer.complete(
            source.word_class, affixes, thorough, is_behind
        ):
            # The inflector's factor is at most 1, so the other two are a bound.
            floor = self.best - margin - source.prior - tag_score
            if floor > 0 or source.prior + fit < self.best - margin:
                continue
            self.work += 1
            spelling = self.scorer.log_probability(lemma, bundle, stem, affixes, max(floor, 4 * MISSPELLING))
            if spelling <= floor:
                continue
            reading = RawReading(
                0.0,
                spelling,
                source.is_new,
                key("pattern", bundle.name, affixes),
                proposal.place.stem.start,
                proposal.place.stem.end,
                stored(numbers, lemma).start,
                stored(numbers, self.completer.bundles.tags_of(bundle)).start,
                stored(numbers, affixes).start,
                len(numbers),
            )
            scored = _Scored(source.prior + tag_score + spelling, key("meaning", lemma, bundle.name), reading)
            keep_best(self.scored, 0, scored, ALL)
            self.best = max(self.best, scored.score)
            if spelling > _PLAUSIBLE:
                self.best_estimate = max(self.best_estimate, proposal.estimate)

    def _merge(self, most: int) -> None:
        """Add the word's `most` best readings."""
        total, first = 0.0, len(self.readings)
        for each in self.scored:
            total += exp(each.score - self.best)
        for at, (_, meaning, reading) in enumerate(self.scored):
            weight, is_first = 0.0, True
            for place, other in enumerate(self.scored):
                if other.meaning == meaning:
                    weight, is_first = weight + exp(other.score - self.best), is_first and place >= at
            if is_first:
                _, spelling, is_new, pattern, start, stop, lemma, tags, affixes, end = reading
                merged = RawReading(
                    weight / total, spelling, is_new, pattern, start, stop, lemma, tags, affixes, end
                )
                keep_best(self.readings, first, merged, most)
        self.counts.append(len(self.readings) - first)
