"""The three factors of the model, each built from the aligned words when it is first needed."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.company import MorphCompany
from ccglab_bridge.learners.lattice.inflect import Inflector
from ccglab_bridge.learners.lattice.inflect.network import Network
from ccglab_bridge.learners.lattice.lemmas import LemmaLexicon
from ccglab_bridge.learners.lattice.morphotactics import Morphotactics
from ccglab_bridge.learners.lattice.segmented import Alignment, Pattern
from ccglab_bridge.learners.lattice.settings import CACHED, LatticeSettings


class Factors:
    def __init__(
        self,
        alignment: Alignment,
        settings: LatticeSettings,
        listed: Mapping[str, Sequence[str]],
        saved_network: Callable[[], Network | None] = lambda: None,
    ) -> None:
        """`listed` is a dictionary: lemmas with their classes. Without a saved network, one is fitted."""
        self.alignment = alignment
        self.classes = alignment.order.classes
        self.settings = settings
        self.listed = listed
        self._saved_network = saved_network
        self.morphotactics = cache(self._morphotactics)
        self.company = cache(self._company)
        self.bundle = lru_cache(CACHED)(self._bundle)

    @cached_property
    def lemmas(self) -> LemmaLexicon:
        return LemmaLexicon(self.alignment.words, self.classes, self.listed)

    @cached_property
    def inflector(self) -> Inflector:
        return Inflector(self.alignment, self.settings, self._saved_network())

    @cached_property
    def patterns(self) -> Counter[Pattern]:
        """How many regular words have each bundle with each chain of morphs."""
        return Counter([Pattern(word.tags, word.morphs) for word in self.alignment.words if not word.outlier])

    @cached_property
    def bundles(self) -> Counter[Tags]:
        return Counter([word.tags for word in self.alignment.words])

    def _morphotactics(self, group: str) -> Morphotactics:
        own: Counter[tuple[str, ...]] = Counter()
        for tags, count in self.bundles.items():
            if self.classes.group_of(tags) == group:
                own[tags.tokens] += count
        return Morphotactics(own, self.classes)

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
