"""Analysis: the lemmas and bundles that make a word likeliest.

Each cut of the word into prefixes, a stem and suffixes proposes readings, by counts alone. They are scored by
the same inflector that generates.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeAlias

from msgspec import Struct

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.jit import KernelRunner, expect_work, key, letters_of, text_of
from ccglab_bridge.learners.lattice.analyze.affix_chains import AffixReader
from ccglab_bridge.learners.lattice.analyze.affix_tables import AffixTables
from ccglab_bridge.learners.lattice.analyze.bundle_search import BundleSearch
from ccglab_bridge.learners.lattice.analyze.completion import Completer
from ccglab_bridge.learners.lattice.analyze.cuts import StemFinder
from ccglab_bridge.learners.lattice.analyze.lemma_tables import LemmaTables
from ccglab_bridge.learners.lattice.analyze.lookahead import Lookahead
from ccglab_bridge.learners.lattice.analyze.proposals import Proposer
from ccglab_bridge.learners.lattice.analyze.search import ALL, RawReading, Search
from ccglab_bridge.learners.lattice.analyze.stems import StemReader
from ccglab_bridge.learners.lattice.analyze.tag_tables import TagTables
from ccglab_bridge.learners.lattice.inflect import InflectionTables
from ccglab_bridge.learners.lattice.inflect.scoring import Scorer
from ccglab_bridge.learners.lattice.inflect.tables import MorphDecoder
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.segmented import Pattern
from ccglab_bridge.learners.lattice.settings import CACHED, LatticeSettings
from ccglab_bridge.learners.lattice.slot_order import SlotOrder

_KEPT = 16
"""How many of a word's readings are remembered."""
_SECONDS_TO_INTERPRET = 0.002
"""For each word."""
_Searched: TypeAlias = list[tuple[Sequence[str], Sequence[int], Sequence[RawReading], Sequence[int]]]
"""For each call of `Search.read`, the words that it reached, and its answer."""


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
        self._ahead = Lookahead(lambda: partial(_searched, KernelRunner(kernel), most=_KEPT))
        self._found: dict[str, Sequence[WeighedReading]] = {}
        self._found_earlier: dict[str, Sequence[WeighedReading]] = {}
        self._numbering, self._as_written = numbering, as_written
        self._morphs = MorphDecoder(inventory, order).morphs
        self._patterns: dict[int, Pattern] = {}

    def expect(self, words: Iterable[str]) -> None:
        """Start on these words in other threads."""
        found, earlier = self._found, self._found_earlier
        new = [word for word in dict.fromkeys(words) if word not in found and word not in earlier]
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
        if not (lemma or segments or left_out):
            found = self._found.get(word)
            found = self._find(word) if found is None else found
            if len(found) < _KEPT or 0 < most <= _KEPT:
                return found
        unseen = [key("lemma", letters_of(each), self._numbering.classes[name]) for each, name in left_out]
        raw = _searched(
            self._search, [word], lemma or "", segments or (), unseen, most if 0 < most < ALL else ALL
        )
        return self._decoded(raw)[word]

    def _find(self, word: str) -> Sequence[WeighedReading]:
        """Those that were searched along with it are remembered too."""
        if word in self._found_earlier:
            found = {word: self._found_earlier[word]}
        else:
            found = self._decoded(self._ahead.take(word) or _searched(self._search, [word], most=_KEPT))
        if len(self._found) >= CACHED:
            self._found, self._found_earlier = {}, self._found
        self._found.update(found)
        return found[word]

    def _decoded(self, searched: _Searched) -> dict[str, Sequence[WeighedReading]]:
        found, patterns = dict[str, Sequence[WeighedReading]](), self._patterns
        for words, counts, raw, numbers in searched:
            rest = iter(raw)
            for word, count in zip(words, counts, strict=True):
                readings = [
                    WeighedReading(
                        probability,
                        text_of(numbers[lemma:tags]),
                        word[start:stop],
                        patterns.get(name)
                        or self._pattern(name, numbers[tags:affixes], numbers[affixes:end]),
                        spelling,
                        is_new,
                    )
                    for probability, spelling, is_new, name, start, stop, lemma, tags, affixes, end in islice(
                        rest, count
                    )
                ]
                found[word] = tuple(readings)
        return found

    def _pattern(self, name: int, tags: Sequence[int], affixes: Sequence[int]) -> Pattern:
        if len(self._patterns) >= CACHED:
            self._patterns.clear()
        pattern = Pattern(self._as_written(self._numbering.tokens(tags)), self._morphs(affixes))
        self._patterns[name] = pattern
        return pattern


def _searched(
    search: KernelRunner[Search],
    words: Sequence[str],
    lemma: str = "",
    segments: Sequence[str] = (),
    left_out: Sequence[int] = (),
    most: int = ALL,
) -> _Searched:
    calls = []
    while words:
        given = letters_of(lemma), list(map(len, segments)), list(left_out), most
        counts, raw, numbers = search.call(
            Search.read, letters_of("".join(words)), list(map(len, words)), *given
        )
        calls.append((words[: len(counts)], counts, raw, numbers))
        words = words[len(counts) :]
    return calls
