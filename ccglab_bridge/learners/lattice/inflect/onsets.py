"""How an affix may begin after sounds that it was never seen after.

If other suffixes show that `d` is `t` after a voiceless sound, and no ablative of the table follows one, then
`-dan` may have the variant `-tan`. Each use of `-dan` where `t` was due counts against that.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import permutations

from ccglab_bridge.learners.lattice.phonology import VOWEL
from ccglab_bridge.learners.lattice.slot_order import Slot
from ccglab_bridge.learners.lattice.sounds import MANNER, VOICELESS, sound_of

_MOST_ALTERNATIONS, _COMMONEST_SKELETONS = 12, 6
_MOST_MISSES = 4.0
"""A variant that was due so often, and never came, does not exist."""
_UNSEEN = 0.01
"""A pseudo-count, by which either onset may follow a sound that neither was seen after."""


def _kind(letter: str) -> str:
    """All that an onset is taken to depend on in the letter before it."""
    if letter == VOWEL:
        return "vowel"
    return "voiceless" if letter and sound_of(letter, False) & MANNER == VOICELESS else "other"


def _with_onset(skeleton: str, old: str, new: str) -> str | None:
    """A letter is added only before a vowel, as a buffer is."""
    fits = skeleton.startswith(old or VOWEL) and len(skeleton) > len(old)
    return new + skeleton[len(old) :] if fits else None


class OnsetAlternations:
    def __init__(self, uses: Mapping[tuple[Slot, str, str], int]) -> None:
        """`uses` counts each slot's skeletons, each with the last letter of the skeleton before it."""
        self._after: dict[tuple[Slot, str], Counter[str]] = defaultdict(Counter)
        by_slot: dict[Slot, Counter[str]] = defaultdict(Counter)
        for (slot, skeleton, before), count in uses.items():
            self._after[slot, skeleton][_kind(before)] += count
            by_slot[slot][skeleton] += count
        pairs: Counter[tuple[str, str]] = Counter()
        for seen in by_slot.values():
            for one, other in permutations([each for each, _ in seen.most_common(_COMMONEST_SKELETONS)], 2):
                if one[1:] == other:
                    pairs.update([(one[0], ""), ("", one[0])])
                elif one[1:] == other[1:] != "" and VOWEL not in one[0] + other[0]:
                    pairs[one[0], other[0]] += 1
        self._contexts = {
            pair: self._where_each_stands(*pair)
            for pair, count in pairs.most_common(_MOST_ALTERNATIONS)
            if count > 1
        }

    def _where_each_stands(self, old: str, new: str) -> tuple[Counter[str], Counter[str]]:
        """In the affixes that have both onsets."""
        with_old, with_new = Counter[str](), Counter[str]()
        for (slot, skeleton), after in self._after.items():
            if (variant := _with_onset(skeleton, old, new)) and (slot, variant) in self._after:
                with_old += after
                with_new += self._after[slot, variant]
        return with_old, with_new

    def variants(self, slot: Slot, skeleton: str) -> Iterator[tuple[str, float]]:
        """Each with the log probability that the table would not have shown it."""
        for (old, new), (with_old, with_new) in self._contexts.items():
            if variant := _with_onset(skeleton, old, new):
                misses = sum(
                    count * (with_new[kind] + _UNSEEN) / (with_new[kind] + with_old[kind] + 2 * _UNSEEN)
                    for kind, count in self._after[slot, skeleton].items()
                )
                if misses < _MOST_MISSES:
                    yield variant, -misses
