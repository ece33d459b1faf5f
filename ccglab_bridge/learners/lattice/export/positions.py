"""Position classes: the slots of a word, each filled by the morphemes of one dimension."""

from collections import Counter, defaultdict
from functools import cached_property, lru_cache
from itertools import count as count_from
from typing import NamedTuple

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.export.slot_names import slot_name
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import Glosser
from ccglab_bridge.learners.lattice.segmented import Morph
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.slot_order import Slot

STEM, END = "stem", "end"
"""The slots at a word's two extremes. `END` is that of a morpheme with no sound."""
DERIVATION, _RARE = "deriv", "other"


class Position(NamedTuple):
    word_class: str
    slot: str = STEM
    """Such as `case`. A prefix's slot ends with a hyphen, as a prefix does."""


class Morpheme(NamedTuple):
    position: Position
    """Where it leaves the word."""
    meaning: tuple[str, ...]
    tag: str = ""
    """The tag that it is the morph of. The others of `meaning` are fused with that one, or silent."""


class SlotName(NamedTuple):
    text: str
    rank: int
    """That of the commonest slot with this name."""


def _named_slots(factors: Factors) -> dict[Slot, SlotName]:
    def derives(slot: Slot) -> bool:
        return slot.tag != slot.group and bool(factors.classes.derives(slot.tag))

    uses, rank = Counter[Slot](), factors.alignment.order.rank
    for (_, morphs), count in factors.patterns.items():
        uses.update(dict.fromkeys([morph.slot for morph in morphs], count))
    filled: dict[tuple[str, bool, str, bool], list[Slot]] = defaultdict(list)
    for slot, _ in uses.most_common():
        dimension = factors.morphotactics(slot.group).dimensions.of[slot.tag]
        filled[slot.group, slot.prefix, "" if derives(slot) else dimension, slot.second].append(slot)
    named: dict[Slot, SlotName] = {}
    for slots in sorted(filled.values(), key=lambda slots: rank[slots[0]]):
        first = slots[0]
        base = DERIVATION if derives(first) else slot_name(Counter({slot.tag: uses[slot] for slot in slots}))
        taken = {STEM, END, *[name.text for slot, name in named.items() if slot.group == first.group]}
        names = (f"{base}{number if number > 1 else ''}{'-' * first.prefix}" for number in count_from(1))
        free = next(name for name in names if name not in taken)
        named |= dict.fromkeys(slots, SlotName(free, rank[first]))
    return named


class Positions:
    def __init__(self, factors: Factors, glosser: Glosser, slots: dict[Slot, SlotName] | None = None) -> None:
        """`slots` are those that a saved model has kept."""
        self._factors = factors
        self._glosser = glosser
        self.slots = _named_slots(factors) if slots is None else slots
        self._names = {slot: name.text for slot, name in self.slots.items()}
        self._ranks = {(slot.group, name.text): name.rank for slot, name in self.slots.items()}
        self.morphemes = lru_cache(CACHED)(self._morphemes)

    @cached_property
    def _sizes(self) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for (tags, _), count in self._factors.patterns.items():
            sizes[self._factors.classes.class_of(tags)] += count
        return sizes

    def _morphemes(self, tags: Tags, morphs: tuple[Morph, ...]) -> list[Morpheme]:
        """One for each morph, then a silent one if any meaning is left."""
        classes, (*meanings, rest) = self._factors.classes, self._glosser.gloss(tags, morphs).meanings
        word_class, found = classes.class_of(tags), []
        for (slot, _), meaning in zip(morphs, meanings, strict=True):
            word_class = next(filter(None, map(classes.derives, reversed(meaning))), word_class)
            name = self._names.get(slot, _RARE + "-" * slot.prefix)
            found.append(Morpheme(Position(word_class, name), meaning, slot.tag))
        word_class = next(filter(None, map(classes.derives, reversed(rest))), word_class)
        return [*found, Morpheme(Position(word_class, END), rest)] if rest else found

    def place(self, morpheme: Morpheme) -> tuple[object, ...]:
        """A sort key: the largest class first, then its suffixes and its prefixes, each outward."""
        (word_class, slot), meaning, tag = morpheme
        rank = self._ranks.get((self._factors.classes.groups[word_class], slot), 0)
        outward = slot == END, slot.endswith("-"), slot != DERIVATION, rank
        return -self._sizes[word_class], word_class, outward, slot, tag, len(meaning), meaning
