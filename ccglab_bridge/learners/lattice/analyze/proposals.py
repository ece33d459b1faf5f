"""What a word may be, by counts alone: a lemma, its stem, and the chains of affixes around that."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf, log
from typing import NamedTuple

from ccglab_bridge.jit import Text, compilable, keep_best, stored
from ccglab_bridge.learners.lattice.analyze.affix_chains import AffixReader
from ccglab_bridge.learners.lattice.analyze.cuts import StemFinder, StemPlace
from ccglab_bridge.learners.lattice.analyze.lemma_tables import Origin
from ccglab_bridge.learners.lattice.analyze.stems import Source, StemReader
from ccglab_bridge.learners.lattice.edits import difference
from ccglab_bridge.learners.lattice.inflect.scoring import Scorer
from ccglab_bridge.learners.lattice.inflect.tables import Affixes

_LEAST_LETTER_COST = 1.9
"""A new lemma's letters are expected to cost at least this much each."""
_UNDOING_MARGIN = 4.5
_SLACK = 1.0
"""How far a chain's score may fall short of its bundle's."""


class WordProposal(NamedTuple):
    estimate: float
    source: Source
    place: StemPlace
    suffixes: int
    prefixes: int


class _Known(NamedTuple):
    origin: Origin
    place: StemPlace


@compilable
@dataclass(slots=True)
class Proposer:
    """`begin` takes a word. Each of `known`, `given` and `guessed` then gives some proposals, best first."""

    finder: StemFinder
    chains: AffixReader
    stems: StemReader
    scorer: Scorer
    least: float = -inf
    """The estimate that a proposal must pass."""
    word: list[int] = field(default_factory=list)
    segments: list[int] = field(default_factory=list)
    """Their lengths, if they are given."""
    met: list[_Known] = field(default_factory=list)
    proposals: list[WordProposal] = field(default_factory=list)
    distances: list[int] = field(default_factory=list)
    spelled: list[int] = field(default_factory=list)

    def begin(self, word: Text, segments: Sequence[int], left_out: Sequence[int]) -> None:
        for scratch in (self.word, self.segments, self.stems.texts, self.stems.left_out):
            scratch.clear()
        stored(self.word, word)
        stored(self.segments, segments)
        stored(self.stems.left_out, left_out)
        self.least = -inf
        self.finder.find(word)

    def stem(self, place: StemPlace) -> Text:
        return self.word[place.stem.start : place.stem.end]

    def affixes(self, proposal: WordProposal) -> Affixes:
        self.spelled.clear()
        self.chains.spell(proposal.suffixes, self.spelled)
        self.chains.spell(proposal.prefixes, self.spelled)
        return self.spelled[:]

    def known(self) -> Sequence[WordProposal]:
        stems = self.stems
        self.met.clear()
        self.proposals.clear()
        for place in self.finder.places:
            for origin in stems.known_origins(self.stem(place)):
                # A slip would cost less than a long new lemma: diplomat is no stem of diploma.
                if self._distance(stems.text(origin.lemma), self.stem(place)):
                    continue
                self.met.append(_Known(origin, place))
                for entry in stems.tables.classes_of(stems.text(origin.lemma)):
                    if not len(stems.left_out) or stems.words(stems.text(origin.lemma), entry.word_class):
                        self._propose(place, stems.source(origin, entry.word_class, self.stem(place)))
        return self.proposals[:]

    def given(self, lemma: Text) -> Sequence[WordProposal]:
        """For the stems that the lemma can have, or else for those that are likest to it."""
        least = len(lemma) + len(self.word)
        self.proposals.clear()
        self.distances.clear()
        for place in self.finder.places:
            self.distances.append(self._distance(lemma, self.stem(place)))
            least = min(least, self.distances[-1])
        for at, place in enumerate(self.finder.places):
            if len(self.segments) or self.distances[at] <= least + (least > 0):
                origin = self.stems.given_origin(lemma, self.stem(place))
                for word_class in range(self._classes()):
                    self._propose(place, self.stems.source(origin, word_class, self.stem(place)))
        return self.proposals[:]

    def guessed(self, floor: float, least: float) -> Sequence[WordProposal]:
        """`known` lemmas in another class, as names may be nouns, and new ones.

        Their estimates pass `least`, and their scores may reach `floor`.
        """
        stems, self.least = self.stems, least
        self.proposals.clear()
        for origin, place in self.met:
            lemma = stems.text(origin.lemma)
            for word_class in range(self._classes()):
                needed = floor - min(0.0, self._affix_bound(place, word_class) + _SLACK)
                chance = stems.conversion(lemma, word_class) if needed < 0 else 0.0
                if chance and log(chance) > needed and not stems.words(lemma, word_class):
                    self._propose(place, stems.source(origin, word_class, self.stem(place)))
        for place in self.finder.places:
            self._guess_lemmas(place, floor)
        return self.proposals[:]

    def _guess_lemmas(self, place: StemPlace, floor: float) -> None:
        stems, letters, stem = self.stems, self.stems.tables.letter_model, self.stem(place)
        bound, least = letters.most_novel - _LEAST_LETTER_COST * (len(stem) + 1), -inf
        if bound < floor:
            return
        for chance, word_class, change in stems.undoings(stem):
            if chance < least or bound + chance < floor:
                break
            affixes = self._affix_bound(place, word_class) + _SLACK
            is_hopeless = bound + chance + affixes <= floor
            if (is_hopeless and least > -inf) or not stems.undo(stem, change):
                continue
            lemma, least = stems.undone[:], max(least, chance - _UNDOING_MARGIN)
            if is_hopeless or stems.words(lemma, word_class) or stems.conversion(lemma, word_class):
                continue
            prior = letters.log_probability(lemma, word_class)
            if prior + affixes > floor:
                self._propose(
                    place, Source(prior + chance / 2, prior, stored(stems.texts, lemma), word_class, True)
                )

    def _classes(self) -> int:
        return len(self.chains.inventory.groups)

    def _distance(self, lemma: Text, stem: Text) -> int:
        """0 if the lemma can have this stem."""
        scorer, letters = self.scorer, difference(lemma, stem)
        for word_class in self.stems.tables.representatives[: self._classes() if letters else 0]:
            if scorer.find_ways(scorer.decisions.lemmas.of(lemma, word_class, 0), stem) < len(scorer.ways):
                return 0
        return letters

    def _affix_bound(self, place: StemPlace, word_class: int) -> float:
        chains = self.chains
        return chains.best_on_stem(place.suffixes, word_class) + chains.best_on_stem(
            place.prefixes, word_class
        )

    def _propose(self, place: StemPlace, source: Source) -> None:
        chains, word_class = self.chains, source.word_class
        if source.estimate + self._affix_bound(place, word_class) <= self._floor():
            return
        for suffixes in range(place.suffixes.start, place.suffixes.end):
            if source.estimate + chains.chains[suffixes].score <= self._floor():
                break
            so_far = source.estimate + chains.on_stem(suffixes, word_class, False)
            for prefixes in range(place.prefixes.start, place.prefixes.end):
                if so_far + chains.chains[prefixes].score <= self._floor():
                    break
                estimate = so_far + chains.on_stem(prefixes, word_class, True)
                proposal = WordProposal(estimate, source, place, suffixes, prefixes)
                if estimate > self._floor() and self._fits(proposal):
                    keep_best(self.proposals, 0, proposal, chains.most)

    def _floor(self) -> float:
        return self.proposals[-1].estimate if len(self.proposals) == self.chains.most else self.least

    def _fits(self, proposal: WordProposal) -> bool:
        place, lemma = proposal.place, self.stems.text(proposal.source.lemma)
        if not len(self.segments) and not place.copy.length:
            return True
        return self.finder.fits(place, self.stem(place), lemma, self.affixes(proposal), self.segments[:])
