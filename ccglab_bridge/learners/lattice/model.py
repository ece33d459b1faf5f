"""The lattice model as its users see it: analyses and forms, with the attested words put first."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from math import log
from pathlib import Path
from typing import TYPE_CHECKING

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.terms import Const, wrap
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.analyze import WeighedReading
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.memory import ATTESTED, Memory, with_attested
from ccglab_bridge.learners.lattice.morphemes import Glosser
from ccglab_bridge.learners.lattice.saved import read_factors, write_factors
from ccglab_bridge.learners.lattice.segmented import segments_of
from ccglab_bridge.learners.lattice.settings import CACHED, LatticeSettings
from ccglab_bridge.learners.model import Analysis, Composition, Generation

if TYPE_CHECKING:
    from ccglab_bridge.learners.lattice.export.ccg import GrammarWriter

_SURELY_NOT_FIRST = log(0.0001)


class LatticeModel:
    method = "lattice"
    needs_lemma = needs_segments = False
    rows_used = None

    def __init__(self, factors: Factors) -> None:
        self.factors = factors
        self.memory = Memory(factors.alignment.words)
        self._analyses = lru_cache(CACHED)(self._analyze)
        self._latest: list[tuple[Analysis, WeighedReading]] = []
        """The last word's, which is mostly the one to derive."""
        self._bundle = lru_cache(CACHED)(self._checked)

    @property
    def settings(self) -> LatticeSettings:
        return self.factors.settings

    @cached_property
    def grammar(self) -> Grammar:
        return self._writer.grammar()

    @cached_property
    def glosser(self) -> Glosser:
        return Glosser(self.factors)

    @cached_property
    def composition(self) -> Composition:
        from ccglab_bridge.learners.lattice.export import LatticeComposition

        return LatticeComposition(self.factors, self.glosser)

    def analyze(
        self,
        word: str,
        lemma: str | None = None,
        segments: Sequence[str] | None = None,
        best: int = 3,
        unseen: bool = False,
    ) -> list[Analysis]:
        """One analysis for each lemma and bundle, cut in its likeliest way."""
        self._latest = self._analyses(word, lemma, tuple(segments) if segments else None, best, unseen)
        return [analysis for analysis, _ in self._latest]

    def _analyze(
        self, word: str, lemma: str | None, segments: tuple[str, ...] | None, best: int, unseen: bool
    ) -> list[tuple[Analysis, WeighedReading]]:
        attested, class_of = self.memory.by_form.get(word, ()), self.factors.classes.class_of
        left_out = [(each.lemma, class_of(each.tags)) for each in attested] if unseen else ()
        readings = self.factors.analyzer.readings(word, lemma, segments, left_out)
        if attested and not unseen:
            fitting = [
                each
                for each in attested
                if lemma in (None, each.lemma)
                and segments in (None, segments_of(each.lemma, each.stem, each.morphs))
            ]
            readings = with_attested(readings, fitting)
        total = sum([reading.weight for reading in readings])
        return [
            (self._analysis(reading, reading.weight / total, self._is_guess(word, reading)), reading)
            for reading in readings[:best]
        ]

    def _is_guess(self, word: str, reading: WeighedReading) -> bool:
        if reading.spelling == ATTESTED:
            return False
        if reading.new_lemma or reading.spelling < _SURELY_NOT_FIRST:
            return True
        if (
            self.factors.inflector.is_first(reading.spelling)
            and (reading.lemma, reading.tags) not in self.memory.by_meaning
        ):
            return False
        return [each.form for each in self.generate(reading.lemma, reading.tags)] != [word]

    def _analysis(self, reading: WeighedReading, probability: float, guess: bool) -> Analysis:
        _, lemma, tags, stem, morphs, _, _ = reading
        gloss = self.glosser.gloss(tags, morphs)
        lf = wrap(Const(literal(lemma)), gloss.functions)
        return Analysis(
            lemma, segments_of(lemma, stem, morphs), tags, lf, probability, guess, *gloss.by_segment
        )

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        if segments:
            return f"{' + '.join(segments)} is no stem with known affixes in a possible order"
        return f"no affixes that the model knows make it a form of {lemma or 'any lemma'}"

    def derive(self, analysis: Analysis) -> Derivation | None:
        word = "".join(analysis.segments)
        again = (
            self._analyses(word, lemma, analysis.segments, CACHED, False) for lemma in (None, analysis.lemma)
        )
        for found, reading in chain(self._latest, chain.from_iterable(again)):
            if (found.lemma, found.tags, found.segments) == (
                analysis.lemma,
                analysis.tags,
                analysis.segments,
            ):
                return self._writer.derivation(reading.lemma, reading.tags, reading.stem, reading.morphs)
        return None

    def generate(self, lemma: str, tags: str, best: int = 1) -> list[Generation]:
        bundle, conflict = self._bundle(Tags(tags))
        if conflict:
            return []
        forms = self.memory.forms(lemma, bundle, self.factors.inflector.inflections(lemma, bundle))
        return [Generation(*each) for each in forms[:best]]

    def explain_form(self, lemma: str, tags: str) -> str:
        return self._bundle(Tags(tags))[1] or "the model has no form for these tags"

    def _checked(self, tags: Tags) -> tuple[Tags, str | None]:
        """The bundle with its part of speech first, and why no word has it, if none can."""
        factors, classes = self.factors, self.factors.classes
        if tags in factors.bundles:
            return tags, None
        first = next((at for at, tag in enumerate(tags.tokens) if tag in classes.by_first_tag), None)
        if first is None:
            return (
                tags,
                f"the tags name no part of speech; the table's are {' '.join(sorted(classes.by_first_tag))}",
            )
        tags = factors.bundle((tags.tokens[first], *tags.tokens[:first], *tags.tokens[first + 1 :]))
        return tags, factors.morphotactics(classes.group_of(tags)).dimensions.conflict(tags.tokens)

    def save(self, folder: Path) -> None:
        from ccglab_bridge.formats.ccglab_files import write_grammar

        write_factors(self.factors, folder)
        write_grammar(self.grammar, folder / "grammar.ccg")

    @cached_property
    def _writer(self) -> "GrammarWriter":
        from ccglab_bridge.learners.lattice.export.ccg import GrammarWriter

        return GrammarWriter(self.factors, self.glosser)


def load(folder: Path) -> LatticeModel:
    return LatticeModel(read_factors(folder))
