"""The order of the slots that agrees best with where expectation maximisation put their morphs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, combinations, permutations

from ccglab_bridge.learners.lattice.morphotactics.dimensions import Dimensions
from ccglab_bridge.learners.lattice.slot_order import Slot
from ccglab_bridge.learners.lattice.word_classes import WordClasses

_IN_ORDER = 0.85
_WRITTEN_VOTE = 0.05
"""Where morphs never meet, the order in which the table writes their tags decides."""
_KIN_VOTE = 0.5
"""A dative is taken to stand where the other cases do."""


def rank_slots(
    slots: Sequence[Slot],
    precedence: Counter[tuple[Slot, Slot, bool]],
    bundles: Sequence[tuple[str, ...]],
    classes: WordClasses,
) -> list[Slot]:
    """The linear ordering problem, by moving each slot in turn to its best place."""
    lead: dict[Slot, dict[Slot, float]] = {slot: defaultdict(float) for slot in slots}
    votes: list[tuple[Slot, Slot, float]] = [
        (inner, outer, count) for (inner, outer, _), count in precedence.items()
    ]
    first = {slot.tag: slot for slot in slots if not slot.second}
    for one, other in sorted({pair for tags in bundles for pair in combinations(tags, 2)}):
        if one in first and other in first:
            votes.append((first[one], first[other], _WRITTEN_VOTE))
    for inner, outer, count in votes:
        if inner in lead and outer in lead:
            lead[inner][outer] += count
            lead[outer][inner] -= count
    dimension = Dimensions(Counter(bundles), classes).of
    between: dict[tuple[str, str], float] = defaultdict(float)
    for inner, outer, count in votes:
        between[dimension[inner.tag], dimension[outer.tag]] += count
    for inner, outer in permutations(first.values(), 2):
        ahead, behind = (
            between[dimension[inner.tag], dimension[outer.tag]],
            between[dimension[outer.tag], dimension[inner.tag]],
        )
        lead[inner][outer] += _KIN_VOTE * (ahead - behind) / (ahead + behind + 1)
    order = sorted(
        slots,
        key=lambda slot: -round(sum(lead[slot].values()) / (sum(map(abs, lead[slot].values())) + 0.1), 6),
    )
    for slot in order * 4:
        at = order.index(slot)
        del order[at]
        agreement = [0, *accumulate(-lead[slot][other] for other in order)]
        order.insert(agreement.index(max(agreement)) if max(agreement) > agreement[at] + 0.01 else at, slot)
    return order


def scoped_slots(
    slots: Sequence[Slot],
    precedence: Counter[tuple[Slot, Slot, bool]],
    bundles: Sequence[tuple[str, ...]],
    classes: WordClasses,
) -> set[Slot]:
    """Slots of tags that are written in either order, and whose morphs then follow that order.

    In a table that writes its tags as their morphs stand, no more proof of that is asked.
    """
    written = {
        pair
        for tags in bundles
        for _, stretch in classes.stretches(tags)
        for pair in combinations(stretch, 2)
    }
    votes = [
        (as_written, count)
        for (inner, outer, as_written), count in precedence.items()
        if not inner.second and not outer.second
    ]
    in_order = sum(count for as_written, count in votes if as_written) > _IN_ORDER * sum(
        count for _, count in votes
    )
    scoped = set()
    for one, other in combinations([slot for slot in slots if not slot.second], 2):
        both_ways = (one, other), (other, one)
        if all(
            (a.tag, b.tag) in written
            and (in_order or precedence[a, b, True] > max(0.5, precedence[b, a, False]))
            for a, b in both_ways
        ):
            scoped |= {one, other}
    return scoped
