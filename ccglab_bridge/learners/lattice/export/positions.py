"""Position classes: the numbered slots of a word, each filled by the morphemes of one dimension."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import Glosser
from ccglab_bridge.learners.lattice.segmented import Morph
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.slot_order import Slot

SILENT = "end"
"""The slot of a morpheme with no sound."""


class Position(NamedTuple):
    word_class: str
    slot: str = "0"
    """`0` for a stem, `1`, `2`... for suffixes, `p1`, `p2`... for prefixes."""


class Morpheme(NamedTuple):
    position: Position
    """Where it leaves the word."""
    meaning: tuple[str, ...]


class Positions:
    def __init__(self, factors: Factors, glosser: Glosser) -> None:
        self._factors = factors
        self._glosser = glosser
        self.morphemes = lru_cache(CACHED)(self._morphemes)
        inventory = factors.inflector.inventory
        filled: dict[tuple[str, bool], dict[tuple[str, bool], list[Slot]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for slot in factors.alignment.order.slots:
            if any(inventory.skeletons[slot]):
                dimension = factors.morphotactics(slot.group).dimensions.of[slot.tag]
                filled[slot.group, slot.prefix][dimension, slot.second].append(slot)

        def place(slots: list[Slot]) -> int:
            return factors.alignment.order.rank[
                max(slots, key=lambda slot: inventory.skeletons[slot].total() - inventory.skeletons[slot][""])
            ]

        self.names = {
            slot: f"{'p' * slot.prefix}{number}"
            for dimensions in filled.values()
            for number, slots in enumerate(sorted(dimensions.values(), key=place), 1)
            for slot in slots
        }

    def _morphemes(self, tags: Tags, morphs: tuple[Morph, ...]) -> list[Morpheme]:
        """One for each morph; or, for a bare stem, a silent one if its tags mean something."""
        classes, meanings = self._factors.classes, self._glosser.gloss(tags, morphs).meanings
        word_class, found = classes.class_of(tags), []
        for at, meaning in enumerate(meanings):
            word_class = next(filter(None, map(classes.derives, reversed(meaning))), word_class)
            if morphs or meaning:
                found.append(
                    Morpheme(
                        Position(word_class, self.names.get(morphs[at].slot, "x") if morphs else SILENT),
                        meaning,
                    )
                )
        return found

    @staticmethod
    def place(morpheme: Morpheme) -> tuple[object, ...]:
        """A sort key: by class, then outward."""
        (word_class, slot), meaning = morpheme
        return word_class, slot == SILENT, slot[0] == "p", slot.zfill(4), meaning
