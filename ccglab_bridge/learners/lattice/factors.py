"""The three factors of the model, each built from the aligned words when it is first needed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.jit.storage import as_saved
from ccglab_bridge.learners.lattice.analyze import AnalysisTables, Analyzer
from ccglab_bridge.learners.lattice.analyze.affix_tables import tabulated_affixes
from ccglab_bridge.learners.lattice.analyze.lemma_tables import tabulated_lemmas
from ccglab_bridge.learners.lattice.analyze.tag_tables import tabulated_tags
from ccglab_bridge.learners.lattice.company import MorphCompany
from ccglab_bridge.learners.lattice.inflect import InflectionTables, Inflector
from ccglab_bridge.learners.lattice.inflect.candidates import MorphInventory
from ccglab_bridge.learners.lattice.inflect.precedents import inflection_class
from ccglab_bridge.learners.lattice.lemmas import LemmaLexicon, stems_of
from ccglab_bridge.learners.lattice.morphotactics import Morphotactics
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.phrases import Phrases
from ccglab_bridge.learners.lattice.principal_parts import PrincipalPart, cut_parts
from ccglab_bridge.learners.lattice.segmented import Alignment, Pattern
from ccglab_bridge.learners.lattice.settings import CACHED, LatticeSettings
from ccglab_bridge.learners.lattice.slot_order import Slot

EDITION = 20
"""Raise this with any change to a feature, a key, a table or the saved facts. They are then built again."""


@dataclass(frozen=True, slots=True)
class Tables:
    """The factors as the searches read them."""

    inflection: InflectionTables
    analysis: AnalysisTables


class Factors:
    def __init__(
        self,
        alignment: Alignment,
        settings: LatticeSettings,
        listed: Mapping[str, Sequence[str]],
        principal_parts: Sequence[PrincipalPart] = (),
        saved: Tables | None = None,
    ) -> None:
        """`listed` is a dictionary: lemmas with their classes. Without `saved`, the network is fitted."""
        self.alignment = alignment
        self.classes = alignment.order.classes
        self.settings = settings
        self.listed = listed
        self.principal_parts = principal_parts
        self.phrases = Phrases(alignment.words, self.classes)
        self._saved = saved
        self.morphotactics = cache(self._morphotactics)
        self.company = cache(self._company)
        self.bundle = lru_cache(CACHED)(self._bundle)

    @cached_property
    def lemmas(self) -> LemmaLexicon:
        return LemmaLexicon(self.alignment.words, self.classes, self.numbering, self.listed)

    @property
    def printed_lemmas(self) -> Mapping[str, Mapping[str, float]]:
        """With how many words each has in each class."""
        return self.lemmas.counts if self.settings.print_listed else self.lemmas.attested()

    def inflection_class(self, lemma: str, word_class: str) -> int:
        return inflection_class(self.tables.inflection.precedents, lemma, self.numbering.classes[word_class])

    @cached_property
    def inflector(self) -> Inflector:
        return Inflector(self.regular, self.phrases, self.numbering, self.tables.inflection, self.settings)

    @cached_property
    def analyzer(self) -> Analyzer:
        tables, order = self.tables, self.alignment.order
        return Analyzer(tables.analysis, tables.inflection, order, self.numbering, self.bundle, self.settings)

    @cached_property
    def numbering(self) -> Numbering:
        return Numbering(self.bundles, self.classes)

    @cached_property
    def tables(self) -> Tables:
        if self._saved:
            return self._saved
        seen = MorphInventory(*self.regular)
        parts = cut_parts(self.principal_parts, self.patterns)
        inflection = InflectionTables.fitted(self.regular, parts, seen, self.numbering, self.settings)
        shared = seen, inflection.inventory, self.alignment.order, self.numbering, self.patterns
        analysis = AnalysisTables(
            tabulated_affixes(*shared, self._excludes),
            tabulated_tags(*shared, self.morphotactics, self.company),
            tabulated_lemmas(self.lemmas, stems_of(parts, self.classes), self.numbering),
        )
        return as_saved(Tables(inflection, analysis))

    @cached_property
    def regular(self) -> Alignment:
        """Without the outliers, which are remembered but teach nothing."""
        return self.alignment._replace(words=[word for word in self.alignment.words if not word.outlier])

    def _excludes(self, inner: Slot, outer: Slot) -> bool:
        dimensions, derives = self.morphotactics(inner.group).dimensions, self.classes.derives(outer.tag)
        return not derives and inner.tag != outer.tag and dimensions.excludes(inner.tag, outer.tag)

    @cached_property
    def patterns(self) -> Counter[Pattern]:
        """How many regular words have each bundle with each chain of morphs."""
        return Counter([Pattern(word.tags, word.morphs) for word in self.regular.words])

    @cached_property
    def bundles(self) -> Counter[Tags]:
        return Counter([word.tags for word in self.alignment.words])

    def _morphotactics(self, group: str) -> Morphotactics:
        own: Counter[tuple[str, ...]] = Counter()
        for tags, count in self.bundles.items():
            if self.classes.group_of(tags) == group:
                own[tags.tokens] += count
        return Morphotactics(own, self.classes, self.settings.forbidden_pairs)

    def _company(self, group: str) -> MorphCompany:
        own = {
            each: count for each, count in self.patterns.items() if self.classes.group_of(each.tags) == group
        }
        return MorphCompany(own, self.alignment.phonology)

    @cached_property
    def _as_written(self) -> dict[tuple[str, ...], Tags]:
        return {tags.tokens: tags for tags, _ in reversed(self.bundles.most_common())}

    def _bundle(self, tokens: tuple[str, ...]) -> Tags:
        """As the table writes it, or would."""
        return self._as_written.get(tokens) or Tags.of_tokens(tokens, self._separator)

    @cached_property
    def _separator(self) -> str:
        return max(self.bundles, key=lambda tags: len(tags.parts)).separator
