"""The morphotactics as tables, with what each morph says of the tags around it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf, log
from typing import NamedTuple

from ccglab_bridge.jit import HashTable, Int32, Single, Span, compilable, key, stored
from ccglab_bridge.learners.lattice.company import Exponent, MorphCompany
from ccglab_bridge.learners.lattice.inflect.candidates import MorphInventory
from ccglab_bridge.learners.lattice.inflect.tables import Inventory, skeleton_number
from ccglab_bridge.learners.lattice.morphotactics import END, Morphotactics
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.segmented import Pattern
from ccglab_bridge.learners.lattice.slot_order import SlotOrder

_FUSIONAL = 0.02
"""A class is fusional if this share of its words have a lone bundle in slots that others fill too."""


class Habits(NamedTuple):
    """Of one tag."""

    pairs: int
    """Its row."""
    silence: float
    """The log of the share of its words in which it is silent."""
    most_repeats: int


class TagPair(NamedTuple):
    missed_meetings: Single
    always_before: bool
    excludes: bool
    forbidden: bool


@compilable
@dataclass(frozen=True, slots=True)
class TagTables:
    """A row covers the tags of one group, and is known by a number such that `row + tag` is an index."""

    numbers: HashTable
    """The rows of histories, the places in `fillings`, and the bundles of the training table."""
    following: Sequence[Single]
    """Log probabilities. After the group's last tag comes the end of the bundle."""
    habits: Sequence[Habits]
    pairs: Sequence[TagPair]
    evidence: Sequence[Int32]
    """By option, its row in the next two."""
    lift: Sequence[Single]
    """How much likelier each tag makes the morph."""
    silence: Sequence[Single]
    """How likely the tag is to be silent beside the morph."""
    fusional: Sequence[bool]
    fillings: Sequence[Span]
    """For some slots that training words fill, their bundles."""
    bundles: Sequence[Span]
    tags: Sequence[int]

    def pair(self, first: int, second: int) -> TagPair:
        return self.pairs[self.habits[first].pairs + second]


class _Tabulator:
    def __init__(self, numbering: Numbering, options: int) -> None:
        self._numbering = numbering
        self.numbers: dict[int, int] = {}
        self.following: list[float] = []
        self.habits: list[Habits] = []
        self.pairs: list[TagPair] = []
        self.evidence = [0] * options
        self.lift: list[float] = []
        self.silence: list[float] = []

    def begin(self, group: str, company: MorphCompany) -> None:
        self._group, self._company, everything = group, company, company.of(None)
        self._first, end = self._numbering.groups[group]
        self._tags = self._numbering.tokens(range(self._first, end))
        self._silent = {tag: count / everything.tags[tag] for tag, count in everything.silent.items()}

    def add_morphotactics(self, morphotactics: Morphotactics, classes: Sequence[str]) -> None:
        number, dimensions = (
            dict(zip(self._tags, range(self._first, 1 << 30), strict=False)),
            morphotactics.dimensions,
        )
        for word_class in classes:
            self._add_row(
                key("first", self._numbering.classes[word_class]), morphotactics.first_tags(word_class)
            )
        for history, chances in morphotactics.whole_histories():
            self._add_row(key("whole", [number[tag] for tag in history]), chances)
        for word_class, recent, chances in morphotactics.recent_histories():
            name = key("recent", self._numbering.classes.get(word_class, -1), [number[tag] for tag in recent])
            self._add_row(name, chances)
        for tokens in morphotactics.bundles:
            self.numbers[key("bundle", [number[tag] for tag in tokens])] = 1
        for tag in self._tags:
            silence = log(self._silent[tag]) if tag in self._silent else -inf
            self.habits.append(Habits(len(self.pairs) - self._first, silence, dimensions.most_repeats[tag]))
            self.pairs += [
                TagPair(
                    dimensions.missed_meetings(tag, other),
                    dimensions.always_before(tag, other),
                    dimensions.excludes(tag, other),
                    dimensions.forbids(tag, other),
                )
                for other in self._tags
            ]

    def _add_row(self, name: int, chances: Mapping[str, float]) -> None:
        self.numbers[name] = len(self.following) - self._first
        self.following += [log(chances[tag]) if tag in chances else -inf for tag in (*self._tags, END)]

    def add_evidence(self, option: int, exponent: Exponent) -> None:
        own, usual = self._company.of(exponent), self._company.of_tag(exponent[0].tag)
        share, silent = (own.words + 0.1) / usual[exponent[0].tag], self._silent
        self.evidence[option] = len(self.lift) - self._first
        self.lift += [
            min(1.0, log((own.tags[tag] / share + 1) / (usual[tag] + 1))) if tag in usual else 0.0
            for tag in self._tags
        ]
        self.silence += [
            log((own.silent[tag] + silent[tag]) / (own.tags[tag] + 1)) if tag in silent else -inf
            for tag in self._tags
        ]


def tabulated_tags(
    seen: MorphInventory,
    inventory: Inventory,
    order: SlotOrder,
    numbering: Numbering,
    patterns: Mapping[Pattern, int],
    morphotactics: Callable[[str], Morphotactics],
    company: Callable[[str], MorphCompany],
) -> TagTables:
    table = _Tabulator(numbering, len(inventory.options))
    for group in numbering.groups:
        table.begin(group, company(group))
        table.add_morphotactics(
            morphotactics(group), [name for name, own in order.classes.groups.items() if own == group]
        )
        for rank, slot in enumerate(order.slots):
            for skeleton, _, _ in seen.skeletons_of(slot) if slot.group == group else ():
                if skeleton:
                    table.add_evidence(skeleton_number(inventory, rank, skeleton), (slot, skeleton))
    filled: dict[tuple[int, ...], Counter[tuple[str, ...]]] = defaultdict(Counter)
    for (tags, morphs), count in patterns.items():
        word_class = numbering.classes[order.classes.class_of(tags)]
        filled[word_class, *[order.rank[slot] for slot, _ in morphs]][tags.tokens] += count
    # By Good and Turing's estimate, lone bundles tell how often a new word's is not among the seen ones.
    lone, words = Counter[int](), Counter[int]()
    fillings, bundles, tags_of_bundles = list[Span](), list[Span](), list[int]()
    for (word_class, *slots), own in filled.items():
        lone[word_class] += list(own.values()).count(1) if len(own) > 1 else 0
        words[word_class] += own.total()
        table.numbers[key("filled", word_class, slots)] = len(fillings)
        fillings.append(
            stored(bundles, [stored(tags_of_bundles, numbering.of_bundle(tokens)) for tokens in own])
        )
    return TagTables(
        HashTable.of(table.numbers),
        table.following,
        table.habits,
        table.pairs,
        table.evidence,
        table.lift,
        table.silence,
        [lone[name] > _FUSIONAL * words[name] for name in numbering.classes.values()],
        fillings,
        bundles,
        tags_of_bundles,
    )
