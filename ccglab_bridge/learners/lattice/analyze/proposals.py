"""What a word may be, by counts alone: a lemma, its stem, and the chains of affixes around that."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, inf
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
    word: list[int] = field(default_factory=list)
    segments: list[int] = field(default_factory=list)
    """Their lengths, if they are given."""
    met: list[_Known] = field(default_factory=list)
    proposals: list[WordProposal] = field(default_factory=list)
    spelled: list[int] = field(default_factory=list)

    def begin(self, word: Text, segments: Sequence[int], left_out: Sequence[int]) -> None:
        for scratch in (self.word, self.segments, self.stems.texts, self.stems.left_out):
            scratch.clear()
        stored(self.word, word)
        stored(self.segments, segments)
        stored(self.stems.left_out, left_out)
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
                self.met.append(_Known(origin, place))
                for entry in stems.tables.classes_of(stems.text(origin.lemma)):
                    if not len(stems.left_out) or stems.words(stems.text(origin.lemma), entry.word_class):
                        self._propose(place, stems.source(origin, entry.word_class, self.stem(place)))
        return self.proposals[:]

    def given(self, lemma: Text) -> Sequence[WordProposal]:
        """For the stems that the lemma can have, or else for those that are likest to it."""
        least = len(lemma) + len(self.word)
        self.proposals.clear()
        for place in self.finder.places:
            least = min(least, self._distance(lemma, self.stem(place)))
        for place in self.finder.places:
            if len(self.segments) or self._distance(lemma, self.stem(place)) <= least + (least > 0):
                origin = self.stems.given_origin(lemma, self.stem(place))
                for word_class in range(self._classes()):
                    self._propose(place, self.stems.source(origin, word_class, self.stem(place)))
        return self.proposals[:]

    def guessed(self, floor: float) -> Sequence[WordProposal]:
        """What may reach `floor`: `known` lemmas in another class, as names may be nouns, and new ones."""
        stems = self.stems
        self.proposals.clear()
        for origin, place in self.met:
            lemma = stems.text(origin.lemma)
            for word_class in range(self._classes()):
                chance = stems.conversion(lemma, word_class)
                is_likely = chance > exp(floor) and chance * exp(self._affix_bound(place, word_class)) > exp(
                    floor
                )
                if is_likely and not stems.words(lemma, word_class):
                    self._propose(place, stems.source(origin, word_class, self.stem(place)))
        for place in self.finder.places:
            self._guess_lemmas(place, floor)
        return self.proposals[:]

    def _guess_lemmas(self, place: StemPlace, floor: float) -> None:
        stems, letters, stem = self.stems, self.stems.tables.letter_model, self.stem(place)
        bound, least = letters.most_novel - _LEAST_LETTER_COST * (len(stem) + 1), -inf
        for chance, word_class, change in stems.undoings(stem):
            if chance < least or bound + chance < floor:
                break
            if not stems.undo(stem, change):
                continue
            lemma, affixes = stems.undone[:], self._affix_bound(place, word_class)
            least = max(least, chance - _UNDOING_MARGIN)
            if (
                bound + chance + affixes <= floor
                or stems.words(lemma, word_class)
                or stems.conversion(lemma, word_class)
            ):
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
        groups = self.chains.inventory.groups
        for word_class in range(len(groups) if letters else 0):
            # The classes of a group have the same edits.
            is_first = True
            for earlier in groups[:word_class]:
                is_first = is_first and earlier.start != groups[word_class].start
            if is_first and scorer.find_ways(scorer.decisions.lemmas.of(lemma, word_class, 0), stem) < len(
                scorer.ways
            ):
                return 0
        return letters

    def _affix_bound(self, place: StemPlace, word_class: int) -> float:
        suffixes = self.chains.best_on_stem(place.suffixes, word_class, False)
        return suffixes + self.chains.best_on_stem(place.prefixes, word_class, True) + _SLACK

    def _propose(self, place: StemPlace, source: Source) -> None:
        chains = self.chains
        for suffixes in range(place.suffixes.start, place.suffixes.end):
            so_far = source.estimate + chains.on_stem(suffixes, source.word_class, False)
            for prefixes in range(place.prefixes.start, place.prefixes.end):
                floor = self.proposals[-1].estimate if len(self.proposals) == chains.most else -inf
                if so_far + chains.chains[prefixes].score <= floor:
                    break
                estimate = so_far + chains.on_stem(prefixes, source.word_class, True)
                proposal = WordProposal(estimate, source, place, suffixes, prefixes)
                if estimate > floor and self._fits(proposal):
                    keep_best(self.proposals, 0, proposal, chains.most)

    def _fits(self, proposal: WordProposal) -> bool:
        place, lemma = proposal.place, self.stems.text(proposal.source.lemma)
        if not len(self.segments) and not place.copy.length:
            return True
        return self.finder.fits(place, self.stem(place), lemma, self.affixes(proposal), self.segments[:])
