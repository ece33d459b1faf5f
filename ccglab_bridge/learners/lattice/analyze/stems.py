"""From a stem to the lemmas that may have it: known ones, and new ones by undoing a likely change."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, log
from typing import NamedTuple

from ccglab_bridge.jit import Span, Text, compilable, contains, key, stored
from ccglab_bridge.learners.lattice.analyze.lemma_tables import (
    BEGINNINGS,
    UNCHANGED,
    LemmaTables,
    Origin,
    Undoing,
)
from ccglab_bridge.learners.lattice.edits import difference, rewrite_ends
from ccglab_bridge.learners.lattice.inflect.tables import NONE
from ccglab_bridge.learners.lattice.lemmas import ENDING


class Source(NamedTuple):
    """A lemma of some class, as the source of a stem."""

    estimate: float
    """`prior`, with a rough guess at how likely the lemma is to have this stem."""
    prior: float
    lemma: Span
    word_class: int
    is_new: bool


@compilable
@dataclass(slots=True)
class StemReader:
    tables: LemmaTables
    texts: list[int] = field(default_factory=list)
    """The lemmas met with one word."""
    left_out: list[int] = field(default_factory=list)
    """The key of a lemma and class for each of its words that is to count as unseen."""
    origins: list[Origin] = field(default_factory=list)
    met: list[int] = field(default_factory=list)
    undone: list[int] = field(default_factory=list)

    def text(self, lemma: Span) -> Text:
        return self.texts[lemma.start : lemma.end]

    def known_origins(self, stem: Text) -> Sequence[Origin]:
        tables = self.tables
        self.origins.clear()
        self.met.clear()
        start, end = tables.span(key("origins", stem))
        for lemma, change in tables.origins[start:end]:
            self._meet(tables.text(lemma), change)
        for size in range(ENDING - 1, -1, -1):
            start, end = tables.span(key("tried", stem[max(0, len(stem) - size) :]))
            if start < end:
                break
        too_long = self._unknown_beginning(stem)
        for change in tables.tried[start:end]:
            old_head, new_head, _, new_tail = tables.changes[change]
            keeps_head = old_head.start == old_head.end and new_head.start == new_head.end
            is_hopeless = keeps_head and len(stem) - (new_tail.end - new_tail.start) >= too_long
            if not is_hopeless and self.undo(stem, change):
                self._meet(self.undone[:], change)
        return self.origins[:]

    def _unknown_beginning(self, stem: Text) -> int:
        """A length at which no lemma begins as `stem` does; more than its own if none is found."""
        for size in BEGINNINGS:
            if size <= len(stem) and not self.tables.beginnings.get(key("lemma", stem[:size]), 0):
                return size
        return len(stem) + 1

    def _meet(self, lemma: Text, change: int) -> None:
        name = key("lemma", lemma)
        if self.tables.lemmas.get(name, 0) and not contains(self.met[:], name):
            self.met.append(name)
            self.origins.append(Origin(stored(self.texts, lemma), change))

    def given_origin(self, lemma: Text, stem: Text) -> Origin:
        change = NONE if difference(lemma, stem) else UNCHANGED
        for origin in self.known_origins(stem):
            change = change if difference(self.text(origin.lemma), lemma) else origin.change
        for undoing in self.undoings(stem):
            if change == NONE and self.undo(stem, undoing.change) and not difference(self.undone[:], lemma):
                change = undoing.change
        return Origin(stored(self.texts, lemma), change)

    def undoings(self, stem: Text) -> Sequence[Undoing]:
        """The changes and classes that stems with this ending have, likeliest first."""
        for size in range(ENDING, -1, -1):
            start, end = self.tables.span(key("undoings", stem[max(0, len(stem) - size) :]))
            if start < end:
                break
        return self.tables.undoings[start:end]

    def undo(self, stem: Text, change: int) -> bool:
        """Whether some lemma gives `stem` by this change. If so, it is in `undone`."""
        tables, ends = self.tables, self.tables.changes[change]
        new_head, new_tail = tables.text(ends.new_head), tables.text(ends.new_tail)
        fits = rewrite_ends(
            stem, new_head, tables.text(ends.old_head), new_tail, tables.text(ends.old_tail), self.undone
        )
        return fits and len(self.undone) > 0

    def words(self, lemma: Text, word_class: int) -> float:
        """How many the lemma has in this class, apart from those left out."""
        words = 0.0
        for entry in self.tables.classes_of(lemma):
            words += entry.words * (entry.word_class == word_class)
        for name in self.left_out:
            words -= name == key("lemma", lemma, word_class)
        return max(0.0, words)

    def conversion(self, lemma: Text, word_class: int) -> float:
        """The chance of a word that has a known lemma in this class, which is new to it."""
        chance, classes = 0.0, len(self.tables.letter_model.novelty)
        for entry in self.tables.classes_of(lemma):
            if not len(self.left_out) or self.words(lemma, entry.word_class):
                chance += self.tables.conversions[entry.word_class * classes + word_class]
        return chance

    def new_prior(self, lemma: Text, word_class: int) -> float:
        spelled, converted = (
            self.tables.letter_model.log_probability(lemma, word_class),
            self.conversion(lemma, word_class),
        )
        return log(exp(spelled) + converted) if converted else spelled

    def source(self, origin: Origin, word_class: int, stem: Text) -> Source:
        tables, lemma = self.tables, self.text(origin.lemma)
        words = self.words(lemma, word_class)
        prior = log(words / tables.words) if words else self.new_prior(lemma, word_class)
        alike = tables.numbers.get(key("change", word_class, origin.change), 0)
        usual = (alike if alike else 0.1 ** float(difference(lemma, stem))) / tables.stems
        share = (tables.numbers.get(key("stem", lemma, word_class, stem), 0) + usual) / (words + 1)
        return Source(prior + log(share + 1e-300) / 2, prior, origin.lemma, word_class, not words)
