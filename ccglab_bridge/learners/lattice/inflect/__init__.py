"""P(form | lemma, tags): the product of the probabilities of the decisions that spell the form.

Generation finds the likeliest forms by beam search, and analysis asks for the probability of a given one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import exp, log
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.jit import HashTable, KernelRunner, letters_of, text_of
from ccglab_bridge.learners.lattice.inflect.beam import Beam
from ccglab_bridge.learners.lattice.inflect.bundles import BundleFeatures, TagTrees
from ccglab_bridge.learners.lattice.inflect.candidates import MorphInventory
from ccglab_bridge.learners.lattice.inflect.decisions import DecisionMaker
from ccglab_bridge.learners.lattice.inflect.lemma_features import LemmaFeatures
from ccglab_bridge.learners.lattice.inflect.network import SCALE_UNIT, Network, Weights
from ccglab_bridge.learners.lattice.inflect.precedents import Precedents, tabulated_precedents
from ccglab_bridge.learners.lattice.inflect.tables import Inventory, MorphDecoder, tabulated_inventory
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.phrases import Phrases, with_tail
from ccglab_bridge.learners.lattice.segmented import Alignment, Morph, SegmentedWord, segments_of
from ccglab_bridge.learners.lattice.settings import CACHED, LatticeSettings

if TYPE_CHECKING:
    from ccglab_bridge.learners.lattice.inflect.form_check import FormChecks

_WORDS_PER_BUNDLE = 8


class Inflection(NamedTuple):
    probability: float
    form: str
    stem: str
    morphs: tuple[Morph, ...]


@dataclass(frozen=True, slots=True)
class InflectionTables:
    inventory: Inventory
    trees: TagTrees
    precedents: Precedents
    weights: Weights

    @classmethod
    def fitted(
        cls,
        regular: Alignment,
        principal_parts: Sequence[SegmentedWord],
        seen: MorphInventory,
        numbering: Numbering,
        settings: LatticeSettings,
    ) -> "InflectionTables":
        from ccglab_bridge.learners.lattice.inflect.examples import collected
        from ccglab_bridge.learners.lattice.inflect.inflection_classes import memberships
        from ccglab_bridge.learners.lattice.inflect.training import fit
        from ccglab_bridge.learners.lattice.inflect.trees import grown_trees

        inventory = tabulated_inventory(seen, regular.order, numbering)
        trees = grown_trees(regular, inventory, numbering)
        classes = memberships(regular, inventory, trees, numbering, settings.seed)
        blank = cls(
            inventory,
            trees,
            tabulated_precedents(regular, principal_parts, inventory, numbering, classes),
            Weights(HashTable.of({}), [], 0),
        )
        return replace(
            blank, weights=fit(collected(regular, numbering, blank.decisions(settings), settings), settings)
        )

    def decisions(self, settings: LatticeSettings) -> DecisionMaker:
        network, loud = Network(self.weights), settings.tag_scale * SCALE_UNIT
        return DecisionMaker(
            self.inventory,
            network,
            BundleFeatures(
                self.inventory, self.trees, network, round(loud / settings.near_tags), round(loud)
            ),
            LemmaFeatures(self.inventory, self.precedents, network, round(settings.lemma_scale * SCALE_UNIT)),
        )


class Inflector:
    def __init__(
        self,
        regular: Alignment,
        phrases: Phrases,
        numbering: Numbering,
        tables: InflectionTables,
        settings: LatticeSettings,
    ) -> None:
        """`regular` has no outliers."""
        self._phonology, order, words = regular
        self._phrases, self._settings = phrases, settings
        # The network needs no check where the table is large and shows its bundles often.
        sparse = len(words) <= max(
            settings.small_table, _WORDS_PER_BUNDLE * len({word.tags for word in words})
        )
        self._checked_words = words if sparse else []
        margin = settings.beam_margin * (1 + sparse / 2)
        self.surely_first = -exp(-margin) if self._checked_words else log(0.5)
        """A spelling with a higher log probability is sure to be the one generated."""
        self._beam = KernelRunner(Beam(tables.decisions(settings), settings.beam * (1 + sparse), margin))
        self._numbers = lru_cache(CACHED)(numbering.of_bundle)
        morphs = MorphDecoder(tables.inventory, order).morphs
        self._morphs = lru_cache(CACHED)(lambda *affixes: morphs(affixes))

    def inflections(self, lemma: str, tags: Tags, intact: bool = False) -> list[Inflection]:
        """The likeliest forms, best first, with their likeliest cuts. `intact` edits only the last letter."""
        if tail := self._phrases.tail(lemma, tags):
            return [
                Inflection(probability, form + tail, *with_tail(stem, morphs, tail))
                for probability, form, stem, morphs in self.inflections(
                    lemma.removesuffix(tail), tags, intact
                )
            ]
        spellings, letters = self._beam.call(
            Beam.generate, letters_of(lemma), self._numbers(tags.tokens), (len(lemma) - 1) * intact
        )
        forms: dict[str, Inflection] = {}
        for score, start, affixes, end in spellings:
            stem, morphs = text_of(letters[start:affixes]), self._morphs(*letters[affixes:end])
            form = "".join(segments_of(lemma, stem, morphs))
            known = forms.get(form)
            forms[form] = (
                known._replace(probability=known.probability + exp(score))
                if known
                else Inflection(exp(score), form, stem, morphs)
            )
        return sorted(self._rechecked(lemma, tags, list(forms.values())), key=itemgetter(0), reverse=True)

    def _rechecked(self, lemma: str, tags: Tags, rivals: list[Inflection]) -> list[Inflection]:
        """Their probability is shared out again, by how well their letters fit the tags."""
        if len(rivals) < 2 or not self._checked_words:
            return rivals
        errors = self._checks.of(lemma).errors(lemma, tags, [each.form for each in rivals])
        weights = [
            each.probability * exp(self._settings.recognition_weight * (min(errors) - error))
            for each, error in zip(rivals, errors, strict=True)
        ]
        unit = sum([each.probability for each in rivals]) / (sum(weights) or 1)
        return [
            each._replace(probability=weight * unit) for each, weight in zip(rivals, weights, strict=True)
        ]

    @cached_property
    def _checks(self) -> "FormChecks":
        from ccglab_bridge.learners.lattice.inflect.form_check import FormChecks

        return FormChecks(self._checked_words, self._phonology, self._settings.small_table)
