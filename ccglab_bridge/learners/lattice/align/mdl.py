"""The cuts that give the shortest description of the strings, by local search as in Morfessor.

Each slot is silent or not under a beta prior, and draws its morphs from a Chinese restaurant process
whose new morphs are paid for letter by letter. A move takes out every string that uses one morph, cuts
them again without it by Viterbi's algorithm, and stands if the total is shorter. So `okért` (a case that
the table shows only in the plural) gives way to the plural `ok` and a new `ért`.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import exp, inf, log
from typing import NamedTuple, TypeAlias

from ccglab_bridge.learners.lattice.align.affix_strings import AffixString
from ccglab_bridge.learners.lattice.settings import LatticeSettings
from ccglab_bridge.learners.lattice.slot_order import Slot

_CROSSING = 40.0
"""The cost of a morph that spans a given cut: it does so only if the tags are too few for the segments."""
_NEW_LETTER = 15.0
_HOPELESS = 25.0
"""A move is abandoned once it is this much longer than what it replaces."""


class Cut(NamedTuple):
    stem_end: int
    morphs: tuple[str, ...]
    """One for each slot, perhaps empty."""


class _Restaurant:
    """The counts of one slot's morphs, or of the stems' ends."""

    __slots__ = ("counts", "overt", "silent", "surcharge")

    def __init__(self, counts: Mapping[str, float], surcharge: float = 0) -> None:
        self.counts = {morph: count for morph, count in counts.items() if morph}
        self.silent = counts.get("", 0.0)
        self.overt = sum(self.counts.values())
        self.surcharge = surcharge

    def seat(self, morph: str, step: int) -> None:
        if not morph:
            self.silent += step
            return
        self.overt += step
        if count := self.counts.get(morph, 0) + step:
            self.counts[morph] = count
        else:
            del self.counts[morph]


_Ban: TypeAlias = tuple[_Restaurant, str]


class MorphSearch:
    def __init__(
        self, slots: Mapping[Slot, float], letter_costs: Mapping[str, float], settings: LatticeSettings
    ) -> None:
        """`slots` has the prior odds of a morph in each."""
        self._letter_costs = defaultdict(
            lambda: _NEW_LETTER,
            {letter: cost * settings.spelling_weight for letter, cost in letter_costs.items()},
        )
        self._prior = settings.silence_prior
        self._settings = settings
        self._slots = {slot: _Restaurant({}, -log(odds)) for slot, odds in slots.items()}
        self._ends = _Restaurant({})
        self._slots_of: dict[AffixString, list[_Restaurant]] = {}
        self.cuts: dict[AffixString, Cut] = {}

    def start(
        self,
        strings: Mapping[AffixString, Sequence[Slot]],
        morphs: Mapping[Slot, Mapping[str, float]],
        ends: Mapping[str, float],
    ) -> None:
        """Cut `strings` by the expected counts, which then give way to the counts of those cuts."""
        expected = {slot: _Restaurant(morphs[slot], own.surcharge) for slot, own in self._slots.items()}
        self._ends = _Restaurant(ends)
        for string, slots in strings.items():
            self._slots_of[string] = [expected[slot] for slot in slots]
            self.cuts[string] = self._viterbi(string, self._slots_of[string])[0]
        self._ends = _Restaurant({})
        for string, slots in strings.items():
            self._slots_of[string] = [self._slots[slot] for slot in slots]
            self._seat(string, self.cuts[string], 1)

    def add(self, string: AffixString, slots: Sequence[Slot]) -> None:
        self._slots_of[string] = [self._slots[slot] for slot in slots]
        self.cuts[string] = self._viterbi(string, self._slots_of[string])[0]
        self._seat(string, self.cuts[string], 1)

    def cost(self, string: AffixString, slots: Sequence[Slot]) -> float:
        """That of the best cut of a string that is not counted."""
        return self._viterbi(string, [self._slots[slot] for slot in slots])[1]

    def sweep(self) -> int:
        """Try each string alone, then each morph and each end of a stem. Returns how many moves stood."""
        moved = sum(self._move([string]) for string in self.cuts)
        users: dict[_Ban, list[AffixString]] = defaultdict(list)
        for string, cut in self.cuts.items():
            for used in dict.fromkeys(self._uses(string, cut)):
                users[used].append(string)
        for used in sorted(users, key=lambda used: len(users[used])):
            strings = [string for string in users[used] if used in self._uses(string, self.cuts[string])]
            if 0 < len(strings) <= self._settings.largest_move and used[1]:
                moved += self._move(strings, used)
        return moved

    def _uses(self, string: AffixString, cut: Cut) -> list[_Ban]:
        return [
            (self._ends, string.stem_ends[cut.stem_end][0]),
            *zip(self._slots_of[string], cut.morphs, strict=True),
        ]

    def _move(self, strings: Sequence[AffixString], ban: _Ban | None = None) -> bool:
        before = [self._seat(string, self.cuts[string], -1) for string in reversed(strings)][::-1]
        new, loss = {}, 0.0
        for string, old in zip(strings, before, strict=True):
            new[string] = self._viterbi(string, self._slots_of[string], ban)[0]
            loss += self._seat(string, new[string], 1) - old
            if loss > _HOPELESS:
                break
        if loss < -1e-6:
            self.cuts.update(new)
            return True
        for string, cut in new.items():
            self._seat(string, cut, -1)
        for string in strings:
            self._seat(string, self.cuts[string], 1)
        return False

    def _seat(self, string: AffixString, cut: Cut, step: int) -> float:
        """Add a cut to the counts or take it out. Returns its cost, given all the others."""
        name, cost = string.stem_ends[cut.stem_end]
        if step < 0:
            self._ends.seat(name, step)
        total = self._end_cost(name, cost)
        if step > 0:
            self._ends.seat(name, step)
        for slot, morph in zip(self._slots_of[string], cut.morphs, strict=True):
            if step < 0:
                slot.seat(morph, step)
            silence, sound = self._costs(slot)
            total += sound + self._morph_cost(slot, morph) if morph else silence
            if step > 0:
                slot.seat(morph, step)
        if string.cuts:
            total += _CROSSING * (len(string.cuts) - 1 - sum(map(bool, cut.morphs)))
        return total

    def _costs(self, slot: _Restaurant) -> tuple[float, float]:
        """The cost of a slot's silence, and that of a morph apart from which one it is."""
        uses = slot.silent + slot.overt + 2 * self._prior
        weight = self._settings.silence_weight
        return weight * log(uses / (slot.silent + self._prior)), weight * log(
            uses / (slot.overt + self._prior)
        ) + log(slot.overt + 1) + slot.surcharge

    def _morph_cost(self, slot: _Restaurant, morph: str) -> float:
        count = slot.counts.get(morph)
        return -log(count) if count else sum(map(self._letter_costs.__getitem__, morph))

    def _end_cost(self, name: str, cost: float) -> float:
        ends, settings = self._ends, self._settings
        count = ends.counts.get(name, 0) if name else ends.silent
        new = 0.1 * exp(-cost * settings.spelling_weight)
        return (
            settings.edit_weight * log((ends.silent + ends.overt + 1) / (count + new + 1e-300)) + 0.1 * cost
        )

    def _viterbi(
        self, string: AffixString, slots: Sequence[_Restaurant], ban: _Ban | None = None
    ) -> tuple[Cut, float]:
        letters, cuts, size = string.letters, string.cuts, len(string.letters)
        best = [
            self._end_cost(name, cost) + 1e3 * (ban == (self._ends, name)) for name, cost in string.stem_ends
        ] + [inf] * (size + 1 - len(string.stem_ends))
        spelled = [0.0, *accumulate(map(self._letter_costs.__getitem__, letters))]
        places = cuts or range(size + 1)
        # Each morph earns what spanning a cut would lose.
        reward = _CROSSING if cuts else 0.0
        starts: list[dict[int, int]] = []
        for slot in slots:
            silence, sound = self._costs(slot)
            sound -= reward
            banned = ban[1] if ban and ban[0] is slot else ""
            after, came_from, cheapest, origin = [cost + silence for cost in best], {}, inf, 0
            for at in places:
                if (cost := cheapest + spelled[at] + sound) < after[at] and letters[origin:at] != banned:
                    after[at], came_from[at] = cost, origin
                if (cost := best[at] - spelled[at]) < cheapest:
                    cheapest, origin = cost, at
            for morph in filter(letters.__contains__, slot.counts):
                known, start = sound - log(slot.counts[morph]), letters.find(morph)
                while start >= 0:
                    end = start + len(morph)
                    if best[start] + known < after[end] and end in places:
                        after[end], came_from[end] = best[start] + known, start
                    start = letters.find(morph, start + 1)
            best = after
            starts.append(came_from)
        morphs, end = [], size
        for came_from in reversed(starts):
            start = came_from.get(end, end)
            morphs.append(letters[start:end])
            end = start
        return Cut(min(end, len(string.stem_ends) - 1), tuple(reversed(morphs))), best[size]
