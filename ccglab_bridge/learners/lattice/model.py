"""The lattice model as its users see it: analyses and forms, with the attested words put first."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from math import log
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.terms import Const
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.analyze import WeighedReading
from ccglab_bridge.learners.lattice.analyze.search import ALL
from ccglab_bridge.learners.lattice.export.entries import CategoryFacts, EntryWriter
from ccglab_bridge.learners.lattice.export.grades import StemGrades
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.gloss_facts import GlossFacts
from ccglab_bridge.learners.lattice.memory import ATTESTED, Memory, with_attested
from ccglab_bridge.learners.lattice.morphemes import Glosser
from ccglab_bridge.learners.lattice.phrases import with_tail
from ccglab_bridge.learners.lattice.saved import Facts, read_factors, write_factors
from ccglab_bridge.learners.lattice.segmented import segments_of
from ccglab_bridge.learners.lattice.settings import CACHED, LatticeSettings
from ccglab_bridge.learners.model import Analysis, Composition, Generation, Outline, Query

_SURELY_NOT_FIRST = log(0.0001)


@lru_cache(CACHED)
def _root(lemma: str) -> Const:
    return Const(literal(lemma))


class LatticeModel:
    method = "lattice"
    needs_lemma = needs_segments = False
    rows_used = None

    def __init__(self, factors: Factors, kept: Facts | None = None) -> None:
        self.factors = factors
        self._kept = kept
        self.memory = Memory(factors.alignment.words)
        self._bundle = lru_cache(CACHED)(self._checked)

    @property
    def settings(self) -> LatticeSettings:
        return self.factors.settings

    @property
    def listed(self) -> Collection[str]:
        return self.factors.listed

    @cached_property
    def grammar(self) -> Grammar:
        from ccglab_bridge.learners.lattice.export.ccg import GrammarWriter

        return GrammarWriter(self.factors, self._writer, self._stem_grades).grammar()

    @cached_property
    def glosser(self) -> Glosser:
        return Glosser(self.factors, self._gloss_facts)

    @cached_property
    def composition(self) -> Composition:
        from ccglab_bridge.learners.lattice.export.composition import LatticeComposition

        return LatticeComposition(self.factors, self.glosser)

    def readings(
        self, word: str, lemma: str | None, segments: Sequence[str] | None, best: int, unseen: bool
    ) -> Sequence[WeighedReading]:
        """Those of `analyze`, before they are glossed and judged."""
        attested, segments = self.memory.by_form.get(word, ()), tuple(segments) if segments else None
        left_out = (
            [(each.lemma, self.factors.classes.class_of(each.tags)) for each in attested] if unseen else ()
        )
        readings = self._phrase_readings(word, lemma) if " " in word and not segments else ()
        readings = readings or self.factors.analyzer.readings(
            word, lemma, segments, left_out, ALL if attested else best
        )
        if attested and not unseen:
            fitting = [
                each for each in attested if lemma in (None, each.lemma) and segments in (None, each.segments)
            ]
            readings = with_attested(readings, fitting)
        return readings[:best]

    def _phrase_readings(self, word: str, lemma: str | None) -> Sequence[WeighedReading]:
        phrases, found = self.factors.phrases, []
        for head, tail in phrases.splits(word, lemma):
            for each in self.factors.analyzer.readings(word.removesuffix(tail), head):
                if phrases.tail(head + tail, each.pattern.tags) and each.spelling > _SURELY_NOT_FIRST:
                    stem, morphs = with_tail(each.stem, each.pattern.morphs, tail)
                    pattern, is_new = (
                        each.pattern._replace(morphs=morphs),
                        head + tail not in self.factors.lemmas.counts,
                    )
                    found.append(
                        replace(each, lemma=head + tail, stem=stem, pattern=pattern, new_lemma=is_new)
                    )
        total = sum([each.probability for each in found])
        found.sort(key=attrgetter("probability"), reverse=True)
        return [replace(each, probability=each.probability / total) for each in found]

    def analyze(
        self,
        word: str,
        lemma: str | None = None,
        segments: Sequence[str] | None = None,
        best: int = 3,
        unseen: bool = False,
    ) -> list[Analysis]:
        """One analysis for each lemma and bundle, cut in its likeliest way."""
        readings = self.readings(word, lemma, segments, best, unseen)
        shown = [(reading, self._is_guess(word, reading)) for reading in readings]
        share = 1.0
        if shown and not lemma and self.memory.is_of_text:
            _, is_guess = shown[0]
            attested = () if unseen else self.memory.by_form.get(word, ())
            share = self._coverage(is_guess, sum([each.tokens for each in attested]))
        return [self.analysis(reading, is_guess, share) for reading, is_guess in shown]

    def _coverage(self, is_guess: bool, tokens: int) -> float:
        """The chance that a word of running text has one of the readings found."""
        return self.settings.guess_coverage if is_guess else 1 - self.memory.departures / max(1, tokens)

    def expect(self, queries: Iterable[Query]) -> None:
        self.factors.analyzer.expect(queries)

    def attested(self, word: str) -> list[Analysis]:
        return [self.analysis(each, False) for each in with_attested((), self.memory.by_form.get(word, ()))]

    def analysis(self, reading: WeighedReading, is_guess: bool, share: float = 1.0) -> Analysis:
        lemma, (tags, morphs) = reading.lemma, reading.pattern
        gloss = self.glosser.gloss(tags, morphs)
        return Analysis(
            lemma,
            segments_of(lemma, reading.stem, morphs),
            tags,
            _root(lemma),
            share * reading.probability,
            is_guess,
            gloss.wrapping,
            gloss.features,
            gloss.prefixes,
            reading,
        )

    def _is_guess(self, word: str, reading: WeighedReading) -> bool:
        spelling = reading.spelling
        if spelling == ATTESTED:
            return False
        if reading.new_lemma or spelling < _SURELY_NOT_FIRST:
            return True
        meaning = reading.lemma, reading.pattern.tags
        if spelling > self.factors.inflector.surely_first and meaning not in self.memory.by_meaning:
            return False
        return all(form != word for form, _ in self._forms(*meaning)[:1])

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        if segments:
            return f"{' + '.join(segments)} is no stem with known affixes in a possible order"
        return f"no affixes that the model knows make it a form of {lemma or 'any lemma'}"

    def derive(self, analysis: Analysis) -> Derivation | None:
        if not isinstance(reading := analysis.reading, WeighedReading):
            return None
        return self._writer.derivation(
            reading.lemma, reading.pattern.tags, reading.stem, reading.pattern.morphs
        )

    def outline(self, analysis: Analysis) -> Outline | None:
        if not isinstance(reading := analysis.reading, WeighedReading):
            return None
        lemma, stem, (tags, morphs) = reading.lemma, reading.stem, reading.pattern
        return Outline(self._writer.shape(lemma, tags, stem, morphs), stem, lemma)

    def generate(self, lemma: str, tags: str, best: int = 1, intact: bool = False) -> list[Generation]:
        bundle, conflict = self._bundle(Tags(tags))
        return [] if conflict else [Generation(*each) for each in self._forms(lemma, bundle, intact)[:best]]

    def _forms(self, lemma: str, tags: Tags, intact: bool = False) -> list[tuple[str, float]]:
        return self.memory.forms(lemma, tags, self.factors.inflector.inflections(lemma, tags, intact))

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

        write_factors(self.factors, Facts(self._gloss_facts, self._category_facts), folder)
        write_grammar(self.grammar, folder / "grammar.ccg")

    @cached_property
    def _gloss_facts(self) -> GlossFacts:
        return self._kept.glosses if self._kept else GlossFacts.of(self.factors)

    @cached_property
    def _category_facts(self) -> CategoryFacts:
        return self._kept.categories if self._kept else CategoryFacts.of(self.factors, self._stem_grades)

    @cached_property
    def _stem_grades(self) -> StemGrades:
        return StemGrades(self.factors, self.glosser)

    @cached_property
    def _writer(self) -> EntryWriter:
        return EntryWriter(self.factors, self.glosser, self._category_facts)


def load(folder: Path) -> LatticeModel:
    return LatticeModel(*read_factors(folder))
