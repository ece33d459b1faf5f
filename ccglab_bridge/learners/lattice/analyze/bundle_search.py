"""Bundles that no training word shows with these slots filled: beam search through the morphotactics.

The morphs' own tags are put in written order, and each step places the next of them or a silent tag.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf, log
from typing import NamedTuple

from ccglab_bridge.jit import NOWHERE, Span, compilable, contains, keep_best, key, stored
from ccglab_bridge.learners.lattice.analyze.tag_tables import TagTables
from ccglab_bridge.learners.lattice.inflect.bundles import Bundle, BundleFeatures
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Inventory

_COST_OF_A_TAG = 1.5
"""What each tag that is still to be placed is expected to cost."""
_NO_ROW = 1 << 40
_NOT_REACHED = Span(NONE, NONE)


class Completion(NamedTuple):
    estimate: float
    """`log_probability`, with a guess at how well the bundle explains the morphs."""
    log_probability: float
    bundle: Bundle


class Effort(NamedTuple):
    margin: float
    width: int
    """How many partial bundles of one length are extended."""
    bundles: int
    floor: float
    """The estimate that a bundle must pass."""


class Evidence(NamedTuple):
    """What some morphs say of a tag, as log probabilities."""

    overt: float
    silent: float


class _Move(NamedTuple):
    """A tag that may come next."""

    tag: int
    fit: float
    to_come: float
    """What the tags that are then left to place are expected to cost."""
    stage: int


class _Partial(NamedTuple):
    hope: float
    estimate: float
    score: float
    earlier: Span
    last: int
    stage: int
    """How many overt tags are placed: those of suffixes, plus a stride for each of a prefix."""


@compilable
@dataclass(slots=True)
class BundleSearch:
    tables: TagTables
    inventory: Inventory
    bundles: BundleFeatures
    suffix_tags: list[int] = field(default_factory=list)
    prefix_tags: list[int] = field(default_factory=list)
    partials: list[_Partial] = field(default_factory=list)
    tags: list[int] = field(default_factory=list)
    moves: list[_Move] = field(default_factory=list)
    stages: list[Span] = field(default_factory=list)
    """Where each stage's moves are, once it was reached."""
    found: list[Completion] = field(default_factory=list)

    def row(self, word_class: int, history: Sequence[int]) -> int:
        """That of the longest part of `history` that the morphotactics knows."""
        numbers = self.tables.numbers
        row = numbers.get(key("whole", history) if len(history) else key("first", word_class), _NO_ROW)
        if row != _NO_ROW:
            return row
        for tag in history[1:]:
            word_class = (
                word_class if self.inventory.tags[tag].derives == NONE else self.inventory.tags[tag].derives
            )
        row = numbers.get(key("recent", word_class, history[-2:]), _NO_ROW)
        if row == _NO_ROW:
            row = numbers.get(key("recent", word_class, history[-1:]), _NO_ROW)
        return numbers.get(key("recent", -1, history[-1:]), 0) if row == _NO_ROW else row

    def search(
        self, word_class: int, slots: Sequence[int], evidence: Sequence[Evidence], effort: Effort
    ) -> Sequence[Completion]:
        """Best first. `evidence` begins with the first tag of the class's group."""
        self._order_overt_tags(word_class, slots)
        self.tags.clear()
        self.found.clear()
        self.moves.clear()
        self.stages.clear()
        for _ in range((len(self.suffix_tags) + 1) * (len(self.prefix_tags) + 1)):
            self.stages.append(_NOT_REACHED)
        self.partials.clear()
        self.partials.append(_Partial(0.0, 0.0, 0.0, NOWHERE, NONE, 0))
        start, floor, end_tag = 0, effort.floor, self.inventory.groups[word_class].end
        while start < len(self.partials):
            step = len(self.partials)
            for partial in self.partials[start:step]:
                if partial.hope <= floor:
                    break
                first = stored(self.tags, self.tags[partial.earlier.start : partial.earlier.end]).start
                if partial.last != NONE:
                    self.tags.append(partial.last)
                tags, history = self.tags[first:], Span(first, len(self.tags))
                if self._repeats_too_often(tags):
                    continue
                row = self.row(word_class, tags)
                ending = self.tables.following[row + end_tag]
                if partial.stage == len(self.stages) - 1 and partial.estimate + ending > floor:
                    ending -= self._oddness(tags, slots)
                    if partial.estimate + ending > floor:
                        whole = Completion(
                            partial.estimate + ending, partial.score + ending, self.bundles.of(tags)
                        )
                        keep_best(self.found, 0, whole, effort.bundles)
                        floor = max(floor, whole.estimate - effort.margin)
                for tag, fit, to_come, stage in self._moves(word_class, partial, evidence, effort):
                    chance = self.tables.following[row + tag]
                    estimate = partial.estimate + fit + chance
                    if estimate - to_come > floor:
                        grown = _Partial(
                            estimate - to_come, estimate, partial.score + chance, history, tag, stage
                        )
                        keep_best(self.partials, step, grown, effort.width)
            start = step
        while len(self.found) and self.found[-1].estimate <= floor:
            self.found.pop()
        return self.found[:]

    def _moves(
        self, word_class: int, partial: _Partial, evidence: Sequence[Evidence], effort: Effort
    ) -> Sequence[_Move]:
        """The first tag may be ever so unlikely to be silent, since a bundle needs one."""
        if partial.last == NONE:
            start, end = self._new_moves(word_class, 0, evidence, -inf)
        else:
            start, end = self.stages[partial.stage]
            if start == NONE:
                start, end = self._new_moves(word_class, partial.stage, evidence, -effort.margin - 2)
                self.stages[partial.stage] = Span(start, end)
        return self.moves[start:end]

    def _new_moves(self, word_class: int, stage: int, evidence: Sequence[Evidence], least_fit: float) -> Span:
        start, stride = len(self.moves), len(self.suffix_tags) + 1
        suffixes, prefixes = self.suffix_tags[stage % stride :], self.prefix_tags[stage // stride :]
        suffix, prefix = suffixes[0] if len(suffixes) else NONE, prefixes[0] if len(prefixes) else NONE
        if suffix != NONE and prefix != NONE:
            if self.tables.pair(suffix, prefix).always_before:
                prefix = NONE
            elif self.tables.pair(prefix, suffix).always_before:
                suffix = NONE
        left = len(suffixes) + len(prefixes)
        for at, (overt, silent) in enumerate(evidence):
            tag = self.inventory.groups[word_class].start + at
            if tag in (suffix, prefix):
                onward = stage + (1 if tag == suffix else stride)
                self.moves.append(_Move(tag, overt, (left - 1) * _COST_OF_A_TAG, onward))
            elif silent > least_fit and (
                self.inventory.tags[tag].opens == word_class
                or not (self._bars(tag, suffixes) or self._bars(tag, prefixes))
            ):
                self.moves.append(_Move(tag, silent, left * _COST_OF_A_TAG, stage))
        return Span(start, len(self.moves))

    def _bars(self, silent: int, overt: Sequence[int]) -> bool:
        """Whether a silent tag would rule out an overt one that is due before the next derivation."""
        for tag in overt:
            if self.inventory.tags[tag].derives != NONE:
                break
            if self.tables.pair(tag, silent).always_before or self.tables.pair(silent, tag).excludes:
                return True
        return False

    def _repeats_too_often(self, tags: Sequence[int]) -> bool:
        repeats = 0
        for tag in tags:
            repeats += tag == tags[-1]
        return repeats > 1 and repeats > self.tables.habits[tags[-1]].most_repeats + 1

    def _order_overt_tags(self, word_class: int, slots: Sequence[int]) -> None:
        """Where the table shows no written order, they stay in their morphs' order."""
        self.suffix_tags.clear()
        self.prefix_tags.clear()
        for at, slot in enumerate(slots):
            # A tag's second slot, or its slot on the other side, expresses the tag that is already there.
            tag, unused = self.inventory.slots[slot].tag, 0
            for tags in (self.suffix_tags, self.prefix_tags):
                for other in tags:
                    unused += other == tag
            for earlier in slots[:at]:
                unused -= earlier == slot
            if unused <= 0:
                self._insert(
                    self.prefix_tags if self.inventory.slots[slot].prefix else self.suffix_tags,
                    tag,
                    word_class,
                )

    def _insert(self, side: list[int], tag: int, word_class: int) -> None:
        """Before the first tag since the last derivation that is always written after it."""
        facts, place = self.inventory.tags[tag], len(side)
        for at in range(len(side) - 1 if facts.derives == NONE or facts.opens == word_class else -1, -1, -1):
            if self.inventory.tags[side[at]].derives != NONE:
                break
            place = at if self.tables.pair(tag, side[at]).always_before else place
        side.append(tag)
        for at in range(len(side) - 1, place, -1):
            side[at - 1], side[at] = tag, side[at - 1]

    def _oddness(self, tags: Sequence[int], slots: Sequence[int]) -> float:
        """The cost of a silent tag in company that it never keeps, which a Markov chain cannot see.

        It is infinite if no word may have the bundle, with morphs in these of its slots.
        """
        missed, opening = 0.0, 0
        for at, tag in enumerate(tags):
            opening = at if self.inventory.tags[tag].derives != NONE else opening
            for other in range(opening, at):
                pair = self.tables.pair(tags[other], tag)
                if pair.forbidden or (pair.excludes and other > opening):
                    return inf
                if pair.missed_meetings > missed and not (
                    self._is_overt(tag) and self._is_overt(tags[other])
                ):
                    missed = pair.missed_meetings
        filled = 0
        for slot in self.bundles.slots_of(self.bundles.of(tags)):
            filled += filled < len(slots) and slots[filled] == slot
        return log(1 + missed) if filled == len(slots) else inf

    def _is_overt(self, tag: int) -> bool:
        return contains(self.suffix_tags[:], tag) or contains(self.prefix_tags[:], tag)
