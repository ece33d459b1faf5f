"""The counts by which affixes are first read: each skeleton's slots, and a bigram of slots."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf, log
from typing import NamedTuple

from ccglab_bridge.jit import HashTable, Single, Span, compilable, key, letters_of, stored
from ccglab_bridge.learners.lattice.inflect.candidates import MorphInventory
from ccglab_bridge.learners.lattice.inflect.tables import Inventory, skeleton_number
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.segmented import COPIES, Pattern
from ccglab_bridge.learners.lattice.slot_order import Slot, SlotOrder


class Exponent(NamedTuple):
    """A skeleton in a slot."""

    option: int
    score: float


class Copy(NamedTuple):
    mark: int
    length: int


@compilable
@dataclass(frozen=True, slots=True)
class AffixTables:
    numbers: HashTable
    """For a skeleton or its beginning, its place in `skeletons`; and the counts of morphs and of seams."""
    skeletons: Sequence[Span]
    exponents: Sequence[Exponent]
    shares: Sequence[Single]
    """By option: a skeleton's share of its slot."""
    steps: Sequence[Single]
    """Log probabilities. A row for each slot and two for each class; a column for the edge and each slot."""
    slot_count: int
    has_prefixes: bool
    copies: Sequence[Copy]

    def step(self, inner: int, outer: int) -> float:
        """`outer` is -1 for the word's edge."""
        return self.steps[inner * (self.slot_count + 1) + outer + 1]

    def stem_of(self, word_class: int, prefix: bool) -> int:
        """What stands for the stem as the `inner` of a step."""
        return self.slot_count + 2 * word_class + prefix


def tabulated_affixes(
    seen: MorphInventory,
    inventory: Inventory,
    order: SlotOrder,
    numbering: Numbering,
    patterns: Mapping[Pattern, int],
    excludes: Callable[[Slot, Slot], bool],
) -> AffixTables:
    by_skeleton: dict[int, list[Exponent]] = {}
    shares = [0.0] * len(inventory.options)
    for rank, slot in enumerate(order.slots):
        counts = seen.skeletons[slot]
        for skeleton, _, prior in filter(lambda each: each.text, seen.skeletons_of(slot)):
            letters, option = letters_of(skeleton), skeleton_number(inventory, rank, skeleton)
            for end in range(1, len(letters) + 1):
                own = by_skeleton.setdefault(key("skeleton", slot.prefix, letters[:end]), [])
            own.append(
                Exponent(option, prior + 0.5 * log((counts[skeleton] or 1) / (counts.total() - counts[""])))
            )
            shares[option] = (counts[skeleton] + 1) / (counts.total() + 1)
    numbers = Counter(dict(zip(by_skeleton, range(len(by_skeleton)), strict=True)))
    for (slot, text), count in seen.morphs.items():
        numbers[key("morph", order.rank[slot], letters_of(text))] = count
    seams: Counter[tuple[str, Slot, str]] = Counter()
    for (_, morphs), count in patterns.items():
        for (inner, before), (slot, text) in pairwise(morphs):
            if inner.prefix == slot.prefix:
                seams[before[-1], slot, text] += count
    for (letter, slot, text), count in seams.items():
        option = skeleton_number(inventory, order.rank[slot], seen.phonology.skeleton(text))
        numbers[key("seam", ord(letter), option)] += count
        numbers[key("seam of slot", ord(letter), order.rank[slot])] += count
    exponents: list[Exponent] = []
    used = {letter for _, text in seen.morphs for letter in text}
    return AffixTables(
        HashTable.of(numbers),
        [stored(exponents, own) for own in by_skeleton.values()],
        exponents,
        shares,
        _steps(order, numbering, patterns, excludes),
        len(order.slots),
        any(slot.prefix for slot, _ in seen.morphs),
        [Copy(ord(mark), length or 1 << 30) for mark, length in COPIES.items() if mark in used],
    )


def _steps(
    order: SlotOrder,
    numbering: Numbering,
    patterns: Mapping[Pattern, int],
    excludes: Callable[[Slot, Slot], bool],
) -> list[float]:
    following: dict[object, Counter[Slot | None]] = defaultdict(Counter)
    for tags, morphs in patterns:
        for prefix in (False, True):
            slots = [slot for slot, _ in morphs if slot.prefix == prefix]
            for inner, outer in zip(
                [(order.classes.class_of(tags), prefix), *slots], [*slots, None], strict=True
            ):
                following[inner][outer] += 1

    def row(inner: Slot | tuple[str, bool], group: str, prefix: bool) -> list[float]:
        seen = following[inner]
        possible = [
            outer in seen
            or (
                (outer.group, outer.prefix) == (group, prefix)
                and (
                    not isinstance(inner, Slot)
                    or (order.may_precede(inner, outer) and not excludes(inner, outer))
                )
            )
            for outer in order.slots
        ]
        total = seen.total() + 1
        return [
            log((seen[outer] + 0.02) / total) if may else -inf
            for outer, may in zip([None, *order.slots], [True, *possible], strict=True)
        ]

    rows = [row(slot, slot.group, slot.prefix) for slot in order.slots]
    rows += [
        row((name, side), order.classes.groups[name], side)
        for name in numbering.classes
        for side in (False, True)
    ]
    return [score for each in rows for score in each]
