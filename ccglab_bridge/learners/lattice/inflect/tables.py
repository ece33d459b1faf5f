"""The inventory as numbered tables, which is how the kernels read it.

A word's affixes are one sequence of integers: for each morph, the complement `~n` of its skeleton's number
among the options, and then its letters. So `ler-de` is `[~17, l, e, r, ~40, d, e]`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import log
from typing import NamedTuple, TypeAlias

from ccglab_bridge.jit import HashTable, Int32, Span, Text, compilable, key, letters_of, stored, text_of
from ccglab_bridge.learners.lattice.inflect.candidates import MorphInventory, OptionText, vowel_site
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.phonology import VOWEL
from ccglab_bridge.learners.lattice.segmented import Alignment, Morph
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.slot_order import Slot, SlotOrder, TagSlots
from ccglab_bridge.learners.lattice.sounds import LETTERS

Affixes: TypeAlias = Sequence[int]
NONE = -1


class Tag(NamedTuple):
    name: int
    """The same in every group."""
    opens: int
    """The class of a bundle that begins with it, or `NONE`."""
    derives: int
    """The class that it makes further on in a bundle, or `NONE`."""
    slots: TagSlots


class SlotFacts(NamedTuple):
    tag: int
    skeletons: int
    """Its candidates; `NONE` if it is always silent."""
    onset: int
    prefix: bool
    usual: bool
    """Whether it is mostly overt."""


class Option(NamedTuple):
    """A skeleton, a vowel, or what a letter of a lemma becomes."""

    name: int
    """The key of its text."""
    text: Span
    labels: Span
    prior: float
    slot: int


class Candidates(NamedTuple):
    options: Span
    affinity: float
    """For a vowel's site, how much it counts that a vowel likes to follow the previous one."""
    is_steady: bool
    """For a letter of a lemma, whether it hardly ever changes."""


class VowelPair(NamedTuple):
    log_affinity: float
    harmonious: bool
    """Whether the second is the member of its harmony set that best follows the first."""


@compilable
@dataclass(frozen=True, slots=True)
class Inventory:
    tags: Sequence[Tag]
    groups: Sequence[Span]
    """By class, the tags of its group."""
    slots: Sequence[SlotFacts]
    scoped: Sequence[bool]
    candidates: Sequence[Candidates]
    options: Sequence[Option]
    letters: Text
    sites: Sequence[Int32]
    """Beside `letters`: the candidates for each vowel of a skeleton."""
    labels: Sequence[int]
    numbers: HashTable
    """Of a letter's candidate edits, and of a slot's skeletons."""
    vowel_numbers: Sequence[Int32]
    """By code point, counted from 1."""
    vowel_pairs: Sequence[VowelPair]
    vowel_count: int
    sounds: Sequence[Int32]
    """By code point."""

    def sound(self, letter: int) -> int:
        return self.sounds[letter] if letter < len(self.sounds) else 0

    def vowel_number(self, letter: int) -> int:
        """0 for a consonant."""
        return self.vowel_numbers[letter] if letter < len(self.vowel_numbers) else 0

    def text(self, option: int) -> Text:
        start, end = self.options[option].text
        return self.letters[start:end]

    def next_usual(self, slots: Sequence[int], prefix: bool) -> int:
        """The first of `slots` on that side that is mostly overt, or `NONE`."""
        for slot in slots:
            if self.slots[slot].usual and self.slots[slot].prefix == prefix:
                return slot
        return NONE

    def onset(self, slot: int) -> int:
        return NONE if slot == NONE else self.slots[slot].onset


def skeleton_number(inventory: Inventory, slot: int, skeleton: str) -> int:
    return inventory.numbers.get(key("skeleton", slot, letters_of(skeleton)), NONE)


def affixes_of(morphs: Iterable[Morph], inventory: Inventory, alignment: Alignment) -> Affixes:
    phonology, order, _ = alignment
    return [
        item
        for slot, text in morphs
        for item in (
            ~skeleton_number(inventory, order.rank[slot], phonology.skeleton(text)),
            *letters_of(text),
        )
    ]


class MorphDecoder:
    def __init__(self, inventory: Inventory, order: SlotOrder) -> None:
        self._morph = lru_cache(CACHED)(
            lambda marker, *letters: Morph(order.slots[inventory.options[~marker].slot], text_of(letters))
        )

    def morphs(self, affixes: Affixes) -> tuple[Morph, ...]:
        starts = [at for at, item in enumerate(affixes) if item < 0]
        return tuple([self._morph(*affixes[start:end]) for start, end in pairwise([*starts, len(affixes)])])


class _Options:
    def __init__(self, seen: MorphInventory) -> None:
        self._seen = seen
        self.candidates: list[Candidates] = []
        self.options: list[Option] = []
        self.letters: list[int] = []
        self.sites: list[int] = []
        self.labels: list[int] = []
        self.numbers: dict[int, int] = {}
        self._site_numbers: dict[str, int] = {}

    def add(
        self,
        candidates: Iterable[OptionText],
        affinity: float = 0.0,
        slot: int = NONE,
        is_steady: bool = False,
    ) -> int:
        start = len(self.options)
        for text, labels, prior in candidates:
            names = stored(self.labels, [key("label", label.encode()) for label in labels])
            letters = letters_of(text)
            self.options.append(
                Option(key("text", letters), stored(self.letters, letters), names, prior, slot)
            )
            self.sites += [NONE] * len(text)
        self.candidates.append(Candidates(Span(start, len(self.options)), affinity, is_steady))
        return len(self.candidates) - 1

    def add_skeletons(self, slot: Slot, rank: int) -> int:
        start, candidates = len(self.options), self._seen.skeletons_of(slot)
        number = self.add(candidates, slot=rank)
        for option, (skeleton, _, _) in enumerate(candidates, start):
            self.numbers[key("skeleton", rank, letters_of(skeleton))] = option
            for at in (at for at, letter in enumerate(skeleton) if letter == VOWEL):
                if (site := vowel_site(slot, skeleton, at)) not in self._site_numbers:
                    self._site_numbers[site] = self.add(
                        self._seen.vowels(site), 2 / (1 + self._seen.uses(site))
                    )
                self.sites[self.options[option].text.start + at] = self._site_numbers[site]
        return number


def tabulated_inventory(seen: MorphInventory, order: SlotOrder, numbering: Numbering) -> Inventory:
    classes, table = order.classes, _Options(seen)
    for (group, zone, letter), candidates in seen.edits():
        code = {"V*": -1, "C*": -2}.get(letter) or ord(letter)
        table.numbers[key("edits", numbering.groups[group].start, zone, code)] = table.add(
            candidates, is_steady=seen.is_steady(group, zone, letter)
        )
    slots = [
        SlotFacts(
            numbering.of_tag(slot.group, slot.tag),
            table.add_skeletons(slot, rank) if any(seen.skeletons[slot]) else NONE,
            key("onset", seen.onset(slot).encode()),
            slot.prefix,
            2 * seen.skeletons[slot][""] < seen.skeletons[slot].total(),
        )
        for rank, slot in enumerate(order.slots)
    ]
    tags = [
        Tag(
            key("tag", tag.encode()),
            numbering.classes.get(classes.by_first_tag.get(tag, ""), NONE),
            numbering.classes.get(classes.derives(tag) or "", NONE),
            order.of_tag(group, tag),
        )
        for group, tag in numbering.tags
    ]
    vowels = seen.phonology.vowels
    vowel_numbers = [0] * (1 + max(letters_of(vowels), default=0))
    for number, vowel in enumerate(letters_of(vowels), 1):
        vowel_numbers[vowel] = number
    return Inventory(
        tags,
        [numbering.groups[classes.groups[name]] for name in numbering.classes],
        slots,
        order.is_scoped,
        table.candidates,
        table.options,
        table.letters,
        table.sites,
        table.labels,
        HashTable.of(table.numbers),
        vowel_numbers,
        [pair for previous in ("", *vowels) for pair in _vowel_pairs(seen, previous)],
        len(vowels),
        [seen.phonology.sound(chr(letter)) for letter in range(LETTERS)],
    )


def _vowel_pairs(seen: MorphInventory, previous: str) -> list[VowelPair]:
    affinity = {vowel: seen.alternations.affinity(previous, vowel) for vowel in seen.phonology.vowels}
    harmonious = {max(members, key=affinity.__getitem__) for members in seen.phonology.harmony}
    return [VowelPair(log(value), vowel in harmonious) for vowel, value in affinity.items()]
