"""What a bundle says about a word before its lemma is known: its slots, and the features of its tags."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ccglab_bridge.jit import Span, compilable, contains, key, stored
from ccglab_bridge.learners.lattice.inflect.network import Network
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Inventory
from ccglab_bridge.learners.lattice.phonology import ANY_VOWEL
from ccglab_bridge.learners.lattice.slot_order import TagSlots, arrange

STEM = -1
"""In place of a slot's position in its bundle."""


class Bundle(NamedTuple):
    name: int
    word_class: int
    tags: Span
    slots: Span
    """Those that can be overt: suffixes from the stem outward, then prefixes."""


class Question(NamedTuple):
    """A node of a decision tree."""

    tag: int
    """`NONE` at a leaf."""
    present: int
    absent: int
    answer: int
    """The commonest among the words that come here."""


@compilable
@dataclass(frozen=True, slots=True)
class TagTrees:
    questions: Sequence[Question]
    roots: Sequence[int]
    """By slot, and then by class for the stems."""

    def leaf(self, tree: int, tags: Sequence[int], asked: list[int]) -> int:
        """The one that `tags` lead to. `asked` is left with the tags that decided it."""
        asked.clear()
        at = self.roots[tree]
        while self.questions[at].tag != NONE:
            tag, present, absent, _ = self.questions[at]
            asked.append(tag)
            at = present if contains(tags, tag) else absent
        return at

    def skeleton(self, slot: int, tags: Sequence[int], asked: list[int]) -> int:
        return self.questions[self.leaf(slot, tags, asked)].answer


@compilable
@dataclass(slots=True)
class BundleFeatures:
    inventory: Inventory
    trees: TagTrees
    network: Network
    quiet: int
    loud: int
    """The scale of a tag, and of one that may be fused with this affix: it is silent, near or in its tree."""
    known: list[Bundle] = field(default_factory=list)
    numbers: dict[int, int] = field(default_factory=dict)
    tags: list[int] = field(default_factory=list)
    slots: list[int] = field(default_factory=list)
    bags: dict[int, int] = field(default_factory=dict)
    tag_slots: list[TagSlots] = field(default_factory=list)
    written: list[int] = field(default_factory=list)
    ordered: list[int] = field(default_factory=list)
    asked: list[int] = field(default_factory=list)
    ahead: list[int] = field(default_factory=list)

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
        for side in range(2):
            if is_stem or inventory.slots[own].prefix == side:
                self._note_following(bundle, at, side == 1)
        if is_stem:
            leaf = self.trees.leaf(len(inventory.slots) + bundle.word_class, self.tags_of(bundle), self.asked)
            network.note(key("stem leaf", leaf), self.loud)
        else:
            expected = self.trees.skeleton(own, self.tags_of(bundle), self.asked)
            network.note(key("expected", expected), self.loud)
        unordered = 0
        for tag in self.tags_of(bundle):
            near, spoken = contains(self.asked[:], tag), False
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
        return network.bag()

    def _note_following(self, bundle: Bundle, at: int, prefix: bool) -> None:
        """How the affixes further out are expected to begin. A stem may change as they close its syllable."""
        inventory, network, later = self.inventory, self.network, self.slots_of(bundle)[at + 1 :]
        where, following = 2 * (at == STEM) + prefix, inventory.next_usual(later, prefix)
        network.note(key("next", where, following), self.loud)
        network.note(key("next onset", where, inventory.onset(following)), self.loud)
        self.ahead.clear()
        for slot in later:
            if inventory.slots[slot].prefix == prefix:
                skeleton = self.trees.skeleton(slot, self.tags_of(bundle), self.asked)
                stored(self.ahead, inventory.text(skeleton))
        ahead, start, coda = self.ahead[:], 0, 1
        while start < len(ahead) and ahead[start] == ANY_VOWEL:
            start += 1
        for letter in ahead[start : start + 2]:
            coda = 2 * coda + (letter == ANY_VOWEL)
        is_closed = start < len(ahead) and not contains(ahead[start + 1 : start + 2], ANY_VOWEL)
        network.note(key("first ahead", where, ahead[:1]), self.loud)
        network.note(key("kind ahead", where, start > 0, len(ahead) > 0), self.loud)
        network.note(key("coda ahead", where, coda), self.loud)
        network.note(key("closed ahead", where, is_closed), self.loud)
