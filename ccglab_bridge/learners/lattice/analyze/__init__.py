"""Analysis: the lemmas and bundles that make a word likeliest.

Each cut of the word into prefixes, a stem and suffixes proposes readings, by counts alone. They are scored by
the same inflector that generates.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.jit import KernelRunner, key, letters_of, text_of
from ccglab_bridge.learners.lattice.analyze.affix_chains import AffixReader
from ccglab_bridge.learners.lattice.analyze.affix_tables import AffixTables
from ccglab_bridge.learners.lattice.analyze.bundle_search import BundleSearch
from ccglab_bridge.learners.lattice.analyze.completion import Completer
from ccglab_bridge.learners.lattice.analyze.cuts import StemFinder
from ccglab_bridge.learners.lattice.analyze.lemma_tables import LemmaTables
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


class WeighedReading(NamedTuple):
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
        self._search = KernelRunner(Search(proposer, completer, scorer, *margins))
        self._numbering, self._as_written = numbering, as_written
        self._morphs = MorphDecoder(inventory, order).morphs
        self._patterns: dict[int, Pattern] = {}

    def readings(
        self,
        word: str,
        lemma: str | None = None,
        segments: Sequence[str] | None = None,
        left_out: Iterable[tuple[str, str]] = (),
        most: int = ALL,
    ) -> list[WeighedReading]:
        """Best first. `left_out` has a lemma and a class for each word that is to count as unseen."""
        found, numbers = self._search.call(
            Search.read,
            letters_of(word),
            letters_of(lemma or ""),
            list(map(len, segments or ())),
            [key("lemma", letters_of(each), self._numbering.classes[name]) for each, name in left_out],
            most if 0 < most < ALL else ALL,
        )
        readings = []
        for probability, spelling, is_new, name, start, stem, tags, affixes, end in found:
            pattern = self._patterns.get(name) or self._pattern(
                name, numbers[tags:affixes], numbers[affixes:end]
            )
            lemma, spelled = text_of(numbers[start:stem]), text_of(numbers[stem:tags])
            readings.append(WeighedReading(probability, lemma, spelled, pattern, spelling, is_new))
        return readings

    def _pattern(self, name: int, tags: Sequence[int], affixes: Sequence[int]) -> Pattern:
        if len(self._patterns) >= CACHED:
            self._patterns.clear()
        pattern = Pattern(self._as_written(self._numbering.tokens(tags)), self._morphs(affixes))
        self._patterns[name] = pattern
        return pattern
