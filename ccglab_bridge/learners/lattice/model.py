"""The lattice model: a lexicon to analyse with, and a generator to generate with."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from math import exp, inf
from pathlib import Path
from typing import TYPE_CHECKING

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Grammar, Item
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.terms import Const, Term, wrap
from ccglab_bridge.files import read_text, write_text
from ccglab_bridge.learners.diagnosis import MissExplainer
from ccglab_bridge.learners.lattice.affixes import REMEMBERED
from ccglab_bridge.learners.lattice.analyzer import Analyzer, Reading
from ccglab_bridge.learners.lattice.export import SCORING, Exporter
from ccglab_bridge.learners.lattice.lexicon import Lexicon
from ccglab_bridge.learners.model import Analysis, Generation

if TYPE_CHECKING:
    from ccglab_bridge.learners.lattice.generator import Generator

MARGIN = 8.0
"""A reading whose score is this far below the best is no analysis."""
_LEXICON = "lexicon.json"


@lru_cache(REMEMBERED)
def _root(lemma: str) -> Term:
    return Const(literal(lemma))


class LatticeModel:
    method = "lattice"
    needs_lemma = needs_segments = False

    def __init__(self, lexicon: Lexicon, generator: Callable[[], "Generator"]) -> None:
        """`generator` is called only when it is first needed, since analysis does without it."""
        self.lexicon = lexicon
        self._make_generator = generator
        self._analyzer = Analyzer(lexicon)
        constants = {tag: Const(symbol(name)) for tag, name in lexicon.functions.items()}
        self._functions = [
            [constants[tag] for each in cell.morphemes for tag in lexicon.morphemes[each].tags]
            + [constants[tag] for tag in cell.silent]
            for cell in lexicon.cells
        ]

    @cached_property
    def grammar(self) -> Grammar:
        return self._exporter.grammar()

    def analyze(
        self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None, best: int = 3
    ) -> list[Analysis]:
        """One analysis for each lemma and bundle, cut in its likeliest way."""
        readings = self._readings(word, lemma, segments) if segments else self._analyzer.readings(word, lemma)
        total, meanings = 0.0, {}
        for score, stem, entry, inflection in readings:
            if (behind := score - readings[0][0]) < -MARGIN:
                break
            if (meaning := (entry[0], inflection[0])) not in meanings:
                total += (odds := exp(behind))
                meanings[meaning] = odds, stem, inflection
        analyses: list[Analysis] = []
        for (lemma, tags), (odds, stem, (_, prefixes, suffixes, cell)) in meanings.items():
            if len(analyses) == best:
                break
            lf = wrap(_root(lemma), self._functions[cell])
            analyses.append(Analysis(lemma, (*prefixes, stem, *suffixes), tags, lf, odds / total))
        return analyses

    def derive(self, analysis: Analysis) -> Derivation | None:
        from ccglab_bridge.ccg.parser import Parser

        word, exporter = "".join(analysis.segments), self._exporter
        readings = [
            each
            for lemma in (None, analysis.lemma)
            for each in self._readings(word, lemma, analysis.segments)
        ]
        for _, stem, entry, (tags, prefixes, suffixes, cell) in readings:
            if (entry[0], tags) == (analysis.lemma, analysis.tags):
                morphemes = self.lexicon.cells[cell].morphemes
                used = set(zip(morphemes, suffixes + prefixes[::-1], strict=True))
                items: list[Item] = [exporter.stem_entry(stem, entry, exporter.stem_key(stem, entry))]
                for number, allomorph in enumerate(self.lexicon.allomorphs):
                    if allomorph[:2] in used:
                        items += exporter.affix_entries(number)
                items += exporter.closing_rules(cell)
                parse = Parser(Grammar(tuple(items), SCORING)).parse(
                    tuple(map(literal, analysis.segments)), best=1
                )
                return parse.meanings[0].derivation
        return None

    def generate(self, lemma: str, tags: str, best: int = 1) -> list[Generation]:
        return self._generator.generate(lemma, tags, best)

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        return self._misses.explain(word, lemma, segments)

    def explain_form(self, lemma: str, tags: str) -> str:
        return self._misses.explain_form(lemma, tags)

    @cached_property
    def _misses(self) -> MissExplainer:
        return MissExplainer(self.grammar)

    def save(self, folder: Path) -> None:
        from ccglab_bridge.formats.ccglab_files import write_grammar

        write_text(folder / _LEXICON, json.dumps(self.lexicon.to_json(), ensure_ascii=False) + "\n")
        self._generator.save(folder)
        write_grammar(self.grammar, folder / "grammar.ccg")

    def _readings(self, word: str, lemma: str | None, segments: Sequence[str]) -> list[Reading]:
        readings = self._analyzer.readings(word, lemma, margin=inf)
        return [each for each in readings if (*each[3][1], each[1], *each[3][2]) == tuple(segments)]

    @cached_property
    def _generator(self) -> "Generator":
        return self._make_generator()

    @cached_property
    def _exporter(self) -> Exporter:
        return Exporter(self.lexicon)


def load(folder: Path) -> LatticeModel:
    def generator() -> "Generator":
        from ccglab_bridge.learners.lattice.generator import Generator

        return Generator.load(folder)

    return LatticeModel(Lexicon.from_json(json.loads(read_text(folder / _LEXICON))), generator)
