"""Analysis: the lemmas and bundles that make a word likeliest.

Each cut of the word into prefixes, a stem and suffixes proposes readings, by counts alone. They are scored by
the same inflector that generates.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct
from numpy.typing import NDArray

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.jit import KernelRunner, expect_work, key, letters_of
from ccglab_bridge.learners.lattice.analyze.affix_chains import AffixReader
from ccglab_bridge.learners.lattice.analyze.affix_tables import AffixTables
from ccglab_bridge.learners.lattice.analyze.bundle_search import BundleSearch
from ccglab_bridge.learners.lattice.analyze.completion import Completer
from ccglab_bridge.learners.lattice.analyze.cuts import StemFinder
from ccglab_bridge.learners.lattice.analyze.lemma_tables import LemmaTables
from ccglab_bridge.learners.lattice.analyze.lookahead import Lookahead
from ccglab_bridge.learners.lattice.analyze.proposals import Proposer
from ccglab_bridge.learners.lattice.analyze.search import ALL, Search
from ccglab_bridge.learners.lattice.analyze.stems import StemReader
from ccglab_bridge.learners.lattice.analyze.tag_tables import TagTables
from ccglab_bridge.learners.lattice.inflect import InflectionTables
from ccglab_bridge.learners.lattice.inflect.scoring import Scorer
from ccglab_bridge.learners.lattice.inflect.tables import MorphDecoder
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.segmented import Pattern
from ccglab_bridge.learners.lattice.settings import CACHED, LatticeSettings
from ccglab_bridge.learners.lattice.slot_order import SlotOrder
from ccglab_bridge.learners.model import Query

_SECONDS_TO_INTERPRET = 0.002
"""For each word."""
_NATIVE_UTF32 = f"utf-32-{sys.byteorder[0]}e"


class _Answers(NamedTuple):
    """Those of one call of `Search.read`. They become objects only as far as they are asked for."""

    readings: NDArray[Any]
    text: str
    numbers: NDArray[Any]


_Found: TypeAlias = tuple[_Answers, int, int]
"""Where a word's readings start and end."""


class WeighedReading(Struct, frozen=True, gc=False):
    probability: float
    lemma: str
    stem: str
    pattern: Pattern
    spelling: float
    """log P(form | lemma, tags)."""
    new_lemma: bool


@dataclass(frozen=True, slots=True)
class AnalysisTables:
    affixes: AffixTables
    tags: TagTables
    lemmas: LemmaTables


class Analyzer:
    def __init__(
        self,
        tables: AnalysisTables,
        inflection: InflectionTables,
        order: SlotOrder,
        numbering: Numbering,
        as_written: Callable[[tuple[str, ...]], Tags],
        settings: LatticeSettings,
    ) -> None:
        inventory, decisions = inflection.inventory, inflection.decisions(settings)
        bundles, scorer = decisions.bundles, Scorer(decisions)
        chains = AffixReader(tables.affixes, inventory, settings.most_chains)
        proposer = Proposer(
            StemFinder(chains, settings.longest_affixes), chains, StemReader(tables.lemmas), scorer
        )
        search = BundleSearch(tables.tags, inventory, bundles)
        completer = Completer(tables.tags, inventory, bundles, search, settings.most_bundles)
        margins = settings.reading_margin, settings.guess_margin
        kernel = Search(proposer, completer, scorer, *margins)
        self._search = KernelRunner(kernel)
        self._ahead = Lookahead(
            partial(_searched, self._search), lambda: partial(_searched, KernelRunner(kernel))
        )
        self._numbering, self._as_written = numbering, as_written
        self._morphs = MorphDecoder(inventory, order).morphs
        self._patterns: dict[int, Pattern] = {}

    def expect(self, queries: Iterable[Query]) -> None:
        """Start on these in other threads."""
        new = self._ahead.lacking(queries)
        if expect_work(Search.read, _SECONDS_TO_INTERPRET * len(new)):
            self._ahead.start(new)

    def readings(
        self,
        word: str,
        lemma: str | None = None,
        segments: Sequence[str] | None = None,
        left_out: Sequence[tuple[str, str]] = (),
        most: int = ALL,
    ) -> Sequence[WeighedReading]:
        """Best first. `left_out` has a lemma and a class for each word that is to count as unseen."""
        if segments or left_out:
            classes = self._numbering.classes
            unseen = [key("lemma", letters_of(each), classes[name]) for each, name in left_out]
            (found,) = _searched(self._search, [(word, lemma or "")], segments or (), unseen)
        else:
            found = self._ahead.answer((word, lemma or ""))
        ((raw, text, numbers), first, last), patterns = found, self._patterns
        rows = raw[first:last][:most].tolist()
        return [
            WeighedReading(
                probability,
                text[start:stem],
                text[stem:stop],
                patterns.get(name)
                or self._pattern(name, numbers[tags:affixes].tolist(), numbers[affixes:end].tolist()),
                spelling,
                is_new,
            )
            for probability, spelling, is_new, name, start, stem, stop, tags, affixes, end in rows
        ]

    def _pattern(self, name: int, tags: Sequence[int], affixes: Sequence[int]) -> Pattern:
        if len(self._patterns) >= CACHED:
            self._patterns.clear()
        pattern = Pattern(self._as_written(self._numbering.tokens(tags)), self._morphs(affixes))
        self._patterns[name] = pattern
        return pattern


def _searched(
    search: KernelRunner[Search],
    queries: Sequence[Query],
    segments: Sequence[str] = (),
    left_out: Sequence[int] = (),
) -> list[_Found]:
    found: list[_Found] = []
    while texts := list(chain.from_iterable(queries[len(found) :])):
        asked = letters_of("".join(texts)), list(map(len, texts)), list(map(len, segments)), list(left_out)
        ends, readings, letters, numbers = search.arrays(Search.read, *asked)
        answers = _Answers(readings, str(letters.data, _NATIVE_UTF32, "surrogatepass"), numbers)
        found += zip(repeat(answers), [0, *ends.tolist()], ends.tolist())
    return found
