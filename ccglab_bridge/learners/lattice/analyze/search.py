"""A word's readings: proposals are scored, the most promising first, until none can come near the best."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, inf
from typing import NamedTuple

from ccglab_bridge.jit import Int32, Text, compilable, keep_best, key, stored
from ccglab_bridge.learners.lattice.analyze.completion import Completer
from ccglab_bridge.learners.lattice.analyze.proposals import Proposer, WordProposal
from ccglab_bridge.learners.lattice.inflect.scoring import MISSPELLING, Scorer

_PLAUSIBLE = -3.0
"""A reading whose spelling has this log probability shows how good a proposal can be."""
ALL = 1 << 30
"""More readings than any word has."""
_MOST_WORK = 1 << 13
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
    lemma: int
    stem: int
    text_end: int
    """With the two before it: where they start and end among the letters returned."""
    tags: int
    affixes: int
    end: int
    """Likewise among the numbers returned."""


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
    letters: list[Int32] = field(default_factory=list)
    numbers: list[Int32] = field(default_factory=list)
    readings: list[RawReading] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)

    def read(
        self, text: Text, lengths: Sequence[int], segments: Sequence[int], left_out: Sequence[int]
    ) -> tuple[Sequence[int], Sequence[RawReading], Sequence[Int32], Sequence[Int32]]:
        """For some of the first words: where each one's readings end, those, and what they refer to.

        `text` has each word and then its lemma, with these `lengths`. The lemma, and the lengths of the
        `segments`, bind the readings unless they are empty.
        """
        self.letters.clear()
        self.numbers.clear()
        self.readings.clear()
        self.ends.clear()
        self.work = 0
        for at in range(0, len(lengths), 2):
            word, rest = text[: lengths[at]], text[lengths[at] :]
            lemma, text = rest[: lengths[at + 1]], rest[lengths[at + 1] :]
            self.proposer.begin(word, segments, left_out)
            self._read(lemma)
            if self.work > _MOST_WORK:
                break
        return self.ends[:], self.readings[:], self.letters[:], self.numbers[:]

    def _read(self, lemma: Text) -> None:
        self.best = self.best_estimate = -inf
        self.scored.clear()
        proposals = self.proposer.given(lemma) if len(lemma) else self.proposer.known()
        self._score(proposals, self.reading_margin, len(lemma) > 0)
        if not len(lemma):
            margin = self.guess_margin
            self._score(self.proposer.guessed(self.best - margin, self.best_estimate - margin), margin, False)
        self._merge()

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
            source.word_class, affixes, thorough, is_behind, self.best - margin - source.prior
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
                stored(self.letters, lemma).start,
                stored(self.letters, stem).start,
                len(self.letters),
                stored(numbers, self.completer.bundles.tags_of(bundle)).start,
                stored(numbers, affixes).start,
                len(numbers),
            )
            scored = _Scored(source.prior + tag_score + spelling, key("meaning", lemma, bundle.name), reading)
            keep_best(self.scored, 0, scored, ALL)
            self.best = max(self.best, scored.score)
            if spelling > _PLAUSIBLE:
                self.best_estimate = max(self.best_estimate, proposal.estimate)

    def _merge(self) -> None:
        """Add the word's readings, best first."""
        total, first = 0.0, len(self.readings)
        for each in self.scored:
            total += exp(each.score - self.best)
        for at, (_, meaning, reading) in enumerate(self.scored):
            weight, is_first = 0.0, True
            for place, other in enumerate(self.scored):
                if other.meaning == meaning:
                    weight, is_first = weight + exp(other.score - self.best), is_first and place >= at
            if is_first:
                _, spelling, is_new, pattern, lemma, stem, text_end, tags, affixes, end = reading
                merged = RawReading(
                    weight / total, spelling, is_new, pattern, lemma, stem, text_end, tags, affixes, end
                )
                keep_best(self.readings, first, merged, ALL)
        self.ends.append(len(self.readings))
