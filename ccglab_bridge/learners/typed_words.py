"""Analysing a word as it was typed: with capitals, apostrophes, punctuation, or a lemma or segments given."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from ccglab_bridge import limits
from ccglab_bridge.data.folding import is_plain
from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.punctuation import edge_marks, is_punctuation, unpunctuated
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.learners.model import Analysis, LearnedModel, Query
from ccglab_bridge.learners.stem_cuts import SPARE, StemCut, cut_analyses, cut_queries, reweighed, stem_cut

# What Python makes of the bytes of a command line that are not UTF-8.
_UNDECODED = re.compile("[\ud800-\udfff]")
_REMEMBERED_WORDS = 1 << 14


class _Word(NamedTuple):
    tidied: str
    """Without the punctuation around it."""
    normal: str
    cut: StemCut | None
    queries: list[Query]
    """What the learner is asked about it, unless a lemma or segments are given."""


@dataclass(frozen=True)
class TypedWords:
    learned: LearnedModel
    spelling: Normalizer
    forms: frozenset[str]
    """The normal forms of the training table."""

    def analyses(
        self, word: str, lemma: str | None, segments: Sequence[str] | None, best: int, unseen: bool = False
    ) -> list[Analysis]:
        spelling = self.spelling
        word, normal, cut, _ = self._read_whole(word) if segments else self._read(word)
        key = self.normal(lemma, "lemma") if lemma else None
        morphs = spelling.normal_segments(segments) if segments else None
        if morphs and "".join(morphs) != normal:
            raise InputError(f"the segments {' '.join(morphs)!r} do not spell {word!r}")
        if cut and key not in (None, spelling.normal(cut.stem)):
            cut = None
        analyses = cut_analyses(self.learned, spelling, cut, best) if cut else []
        if not analyses and is_punctuation(word) and normal not in self.forms:
            return []
        rows = () if unseen else spelling.kept_by_form.get(word, ())
        analyses = analyses or self.learned.analyze(normal, key, morphs, best + SPARE * bool(rows), unseen)
        analyses = [self.with_written_lemma(each, word, lemma) for each in analyses[: None if rows else best]]
        if rows:
            readings = {(row.lemma, row.tags) for row in rows}
            analyses = reweighed(analyses, lambda each: (each.lemma, each.tags) in readings)
        return analyses[:best]

    def queries(self, word: str) -> list[Query]:
        """What the learner will most likely be asked about a word that comes without a lemma."""
        try:
            return (
                [(word, "")]
                if is_plain(word) and len(word) <= limits.WORD_LETTERS
                else self._read(word).queries
            )
        except InputError:
            return []

    @cached_property
    def _read(self) -> Callable[[str], _Word]:
        """A word is read when it is expected, and again when it is asked for."""
        return lru_cache(_REMEMBERED_WORDS)(self._read_anew)

    def _read_anew(self, typed: str) -> _Word:
        spelling, normal = self.spelling, self.normal(typed, "word")
        word = self.unpunctuated(tidy(typed))
        normal = normal if word == typed else spelling.normal(word)
        cut = None if self.learned.needs_lemma else stem_cut(word, normal, spelling, normal in self.forms)
        return _Word(word, normal, cut, cut_queries(spelling, cut) if cut else [(normal, "")])

    def _read_whole(self, typed: str) -> _Word:
        return _Word(tidy(typed), self.normal(typed, "word"), None, [])

    def plain_analyses(self, word: str, best: int, unseen: bool) -> list[Analysis]:
        """For a word in small letters, which is less likely to be a name than another word is."""
        spelling, analyses = self.spelling, self.learned.analyze(word, None, None, best, unseen)
        if not spelling.in_capitals and spelling.written.keys().isdisjoint([each.lemma for each in analyses]):
            return analyses
        written = [self.with_written_lemma(each, word) for each in analyses]
        if spelling.in_capitals or not any(each.lemma[:1].isupper() for each in written):
            return written
        if len(analyses) == best:
            analyses = self.learned.analyze(word, None, None, best + SPARE, unseen)
            written = [self.with_written_lemma(each, word) for each in analyses]
        return reweighed(written, lambda each: not each.lemma[:1].isupper())[:best]

    def with_cited_lemma(
        self, found: list[Analysis], word: str, lemma: str, segments: Sequence[str] | None, best: int
    ) -> list[Analysis]:
        """`gelmek` may name the verb `gel`; `ekmek` is a noun first."""
        normal = self.spelling.normal(lemma)
        stem, category = self.spelling.conventions.own_lemma(normal, None)
        holds_lemma = self.spelling.normal(word).startswith(normal[:-1])
        if stem == normal or (holds_lemma and any(not each.guess for each in found)):
            return found
        cited = self.analyses(word, stem, segments, best)
        return [each for each in cited if Tags(each.tags).part_of_speech == category] or found

    def with_written_lemma(self, analysis: Analysis, word: str, lemma: str | None = None) -> Analysis:
        spelling = self.spelling
        if lemma and (tidy(lemma), analysis.tags) in spelling.kept_forms:
            written = tidy(lemma)
        elif lemma:
            way = spelling.way_of(analysis.lemma, analysis.tags, tidy(lemma))
            written = spelling.cased(way.lemma if way else analysis.lemma)
        else:
            written = spelling.lemma_as_written(analysis.lemma, analysis.tags, word)
        return analysis if written == analysis.lemma else replace(analysis, lemma=written)

    def unpunctuated(self, word: str) -> str:
        """`geldi.` as `geldi`. A mark that the table's own words begin or end with stays."""
        if (word[0].isalnum() and word[-1].isalnum()) or self.spelling.lower(word) in self.forms:
            return word
        return unpunctuated(word, self._edge_marks)

    @cached_property
    def _edge_marks(self) -> frozenset[str]:
        return edge_marks(self.forms).union("'’‘" if self.spelling.drops_apostrophe == "never" else "")

    def normal(self, text: str, name: str) -> str:
        if not text.isascii() and _UNDECODED.search(text):
            raise InputError(f"the {name} is not UTF-8 text; set the terminal to UTF-8")
        normal = self.spelling.normal(text)
        if len(normal) > limits.WORD_LETTERS:
            raise LimitError(f"the {name} has {len(normal):,} letters; the limit is {limits.WORD_LETTERS}")
        if not normal:
            raise InputError(f"the {name} is empty")
        return normal
