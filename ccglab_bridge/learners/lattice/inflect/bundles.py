"""What a bundle says about a word before its lemma is known: its slots, and the features of its tags."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ccglab_bridge.jit import Span, compilable, key, stored
from ccglab_bridge.learners.lattice.inflect.network import Network
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Inventory
from ccglab_bridge.learners.lattice.slot_order import TagSlots, arrange

STEM = -1
"""In place of a slot's position in its bundle."""


class Bundle(NamedTuple):
    name: int
    word_class: int
    tags: Span
    slots: Span
    """Those that can be overt: suffixes from the stem outward, then prefixes."""


@compilable
@dataclass(slots=True)
class BundleFeatures:
    inventory: Inventory
    network: Network
    quiet: int
    loud: int
    """The scale of a tag, and of one that is silent or whose affix is near: it may be fused with this one."""
    known: list[Bundle] = field(default_factory=list)
    numbers: dict[int, int] = field(default_factory=dict)
    tags: list[int] = field(default_factory=list)
    slots: list[int] = field(default_factory=list)
    bags: dict[int, int] = field(default_factory=dict)
    tag_slots: list[TagSlots] = field(default_factory=list)
    written: list[int] = field(default_factory=list)
    ordered: list[int] = field(default_factory=list)

    def of(self, tags: Sequence[int]) -> Bundle:
        inventory, name = self.inventory, key("bundle", tags)
        number = self.numbers.get(name, NONE)
        if number != NONE:
            return self.known[number]
        self.tag_slots.clear()
        self.ordered.clear()
        for tag in tags:
            self.tag_slots.append(inventory.tags[tag].slots)
        arrange(self.tag_slots[:], inventory.scoped, self.written, self.ordered)
        start = len(self.slots)
        for slot in self.ordered:
            if inventory.slots[slot].skeletons != NONE:
                self.slots.append(slot)
        self.numbers[name] = len(self.known)
        self.known.append(
            Bundle(name, inventory.tags[tags[0]].opens, stored(self.tags, tags), Span(start, len(self.slots)))
        )
        return self.known[-1]

    def tags_of(self, bundle: Bundle) -> Sequence[int]:
        return self.tags[bundle.tags.start : bundle.tags.end]

    def slots_of(self, bundle: Bundle) -> Sequence[int]:
        return self.slots[bundle.slots.start : bundle.slots.end]

    def bag(self, bundle: Bundle, at: int) -> int:
        """What the decisions of one of its slots, or of the `STEM`, see of it."""
        name = key("bag", bundle.name, at)
        bag = self.bags.get(name, NONE)
        if bag == NONE:
            bag = self.bags[name] = self._new_bag(bundle, at)
        return bag

    def _new_bag(self, bundle: Bundle, at: int) -> int:
        inventory, network, slots, is_stem = self.inventory, self.network, self.slots_of(bundle), at == STEM
        if is_stem:
            own, inner, outer = NONE, inventory.next_usual(slots, False), inventory.next_usual(slots, True)
        else:
            own, inner, outer = slots[at], NONE, NONE
            for place, slot in enumerate(slots):
                if inventory.slots[slot].usual:
                    inner = slot if place < at else inner
                    outer = slot if place > at and outer == NONE else outer
        unordered = 0
        for tag in self.tags_of(bundle):
            near, spoken = False, False
            for slot in slots:
                if inventory.slots[slot].tag == tag:
                    near = near or slot in (own, inner, outer)
                    spoken = spoken or inventory.slots[slot].usual
            network.note(
                key("tag", is_stem, inventory.tags[tag].name), self.loud if near or not spoken else self.quiet
            )
            unordered += inventory.tags[tag].name >> 16
        network.note(key("bundle", is_stem, unordered), self.quiet)
        network.note(key("slot", own), self.loud)
        for side in range(2):
            if is_stem or inventory.slots[own].prefix == side:
                following = inventory.next_usual(slots[at + 1 :], side == 1)
                network.note(key("next", is_stem, side, following), self.loud)
                network.note(key("next onset", is_stem, side, inventory.onset(following)), self.loud)
        return network.bag()
