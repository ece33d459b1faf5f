"""Reading the letters on one side of a stem as morphs that may stand in that order.

This only proposes, and roughly ranks, by a bigram of slots. `lerde` is PL `ler` and LOC `de`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import pairwise
from math import log
from operator import itemgetter
from typing import TypeAlias

from ccglab_bridge.learners.lattice.inflect.candidates import MorphInventory, vowel_site
from ccglab_bridge.learners.lattice.phonology import VOWEL
from ccglab_bridge.learners.lattice.segmented import Morph, Pattern
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.slot_order import Slot, SlotOrder

_MARGIN = 12.0
_NEW_VOWELS_COST = 2.0


AffixChain: TypeAlias = tuple[float, tuple[Morph, ...]]
"""A score, and morphs read outward."""
NO_AFFIX: list[AffixChain] = [(0.0, ())]


class AffixReader:
    """Prefixes are given backward, so that both sides read outward."""

    def __init__(
        self,
        prefix: bool,
        inventory: MorphInventory,
        order: SlotOrder,
        patterns: Mapping[Pattern, int],
        excludes: Callable[[Slot, Slot], bool],
        most: int,
    ) -> None:
        self._inventory = inventory
        self._order = order
        self._excludes = excludes
        self._most = most
        self._slots: dict[str, list[tuple[Slot, float]]] = defaultdict(list)
        for slot, seen in list(inventory.skeletons.items()):
            if slot.prefix == prefix and any(seen):
                candidates = inventory.skeletons_of(slot)
                for skeleton, prior in zip(candidates.options, candidates.priors, strict=True):
                    if skeleton:
                        self._slots[skeleton].append(
                            (slot, prior + 0.5 * log((seen[skeleton] or 1) / (seen.total() - seen[""])))
                        )
        self._starts = {skeleton[:end] for skeleton in self._slots for end in range(1, len(skeleton) + 1)}
        self.is_empty = not self._slots
        self._outer: dict[Slot, Counter[Slot | None]] = defaultdict(Counter)
        self._innermost: dict[str, Counter[Slot | None]] = defaultdict(Counter)
        for tags, morphs in patterns:
            slots = [slot for slot, _ in morphs if slot.prefix == prefix]
            self._innermost[order.classes.class_of(tags)][slots[0] if slots else None] += 1
            for inner, outer in zip(slots, [*slots[1:], None], strict=False):
                self._outer[inner][outer] += 1
        self._seams: Counter[tuple[str, Slot, str]] = Counter()
        for (_, morphs), count in patterns.items():
            for (inner, before), (slot, text) in pairwise(morphs):
                if inner.prefix == slot.prefix == prefix:
                    self._seams[before[-1], slot, inventory.phonology.skeleton(text)] += count
                    self._seams[before[-1], slot, ""] += count
        self._seam = lru_cache(CACHED)(self._log_seam)
        self._opening = cache(self._log_opening)
        self._step = cache(self._log_step)
        self._morphs = lru_cache(CACHED)(self._spelled_morphs)
        self.chains = lru_cache(CACHED)(self._chains)

    def on_stem(self, letters: str, word_class: str) -> list[AffixChain]:
        """The chains that a stem of this class can take."""
        opening = self._opening
        return [
            (score + step, morphs)
            for score, morphs in self.chains(letters)
            if (step := opening(word_class, morphs[0].slot if morphs else None)) is not None
        ]

    def _log_opening(self, word_class: str, slot: Slot | None) -> float | None:
        seen = self._innermost[word_class]
        if slot and slot.group != self._order.classes.groups[word_class]:
            return None
        return log((seen[slot] + 0.02) / (seen.total() + 1))

    def _log_seam(self, before: str, morph: Morph) -> float:
        """How rare `morph` is after another that ends in this letter, beside its slot's other morphs."""
        skeleton = self._inventory.phonology.skeleton(morph.text)
        own, every = self._seams[before, morph.slot, skeleton], self._seams[before, morph.slot, ""]
        usual = (self._inventory.skeletons[morph.slot][skeleton] + 1) / (
            self._inventory.skeletons[morph.slot].total() + 1
        )
        return min(0.0, log((own / usual + 1) / (every + 1)))

    def _chains(self, letters: str) -> list[AffixChain]:
        """Best first."""
        if not letters:
            return NO_AFFIX
        skeleton, found = self._inventory.phonology.skeleton(letters), []
        for end in range(1, len(letters) + 1):
            if skeleton[:end] not in self._starts:
                break
            if skeleton[:end] in self._slots and (outer := self.chains(letters[end:])):
                for morph, own in self._morphs(letters[:end]):
                    for score, morphs in outer:
                        if (step := self._step(morph.slot, morphs[0].slot if morphs else None)) is not None:
                            seam = self._seam(letters[end - 1], morphs[0]) if morphs else 0.0
                            found.append((score + own + step + seam, (morph, *morphs)))
        if len(found) < 2:
            return found
        found.sort(key=itemgetter(0), reverse=True)
        return [chain for chain in found[: self._most] if chain[0] > found[0][0] - _MARGIN]

    def _spelled_morphs(self, text: str) -> list[tuple[Morph, float]]:
        """`text` in each slot that may have it, with a score."""
        inventory, found = self._inventory, []
        skeleton = inventory.phonology.skeleton(text)
        for slot, score in self._slots[skeleton]:
            if Morph(slot, text) not in inventory.morphs:
                for at, letter in enumerate(text):
                    if skeleton[at] == VOWEL:
                        vowels = inventory.vowels(vowel_site(slot, skeleton, at), "")
                        priors = dict(zip(vowels.options, vowels.priors, strict=True))
                        score += priors.get(letter, -2 * _MARGIN) - max(priors.values())
                score -= _NEW_VOWELS_COST
            if score > -2 * _MARGIN:
                found.append((Morph(slot, text), score))
        return found

    def _log_step(self, inner: Slot, outer: Slot | None) -> float | None:
        """How likely `outer`, or the word's edge, is next after `inner`; `None` if it cannot be."""
        seen = self._outer[inner]
        if (
            outer
            and outer not in seen
            and (not self._order.may_precede(inner, outer) or self._excludes(inner, outer))
        ):
            return None
        return log((seen[outer] + 0.02) / (seen.total() + 1))
