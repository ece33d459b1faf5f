"""From a word's overt morphs to its whole bundles, by best-first search through the morphotactics.

The morphs name some tags. The search puts those in written order, and adds the tags that are silent or
fused: `dim`, read as PST and 1, becomes `V;IND;1;SG;PST`. Each morph's company in training steers it.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import combinations
from math import inf, log
from typing import NamedTuple

from ccglab_bridge.learners.lattice.company import Exponent, MorphCompany
from ccglab_bridge.learners.lattice.morphotactics import END, Morphotactics
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.slot_order import Slot, SlotOrder

_MARGIN = 9.0
_WIDTH = 24
"""How many partial bundles of one length are extended."""
_COST_OF_A_TAG = 1.5
"""What each tag that is still to be placed is expected to cost."""


class Completion(NamedTuple):
    estimate: float
    """`log_probability`, with a guess at how well the bundle explains the morphs."""
    log_probability: float
    tags: tuple[str, ...]


class Completer:
    """For one group of word classes."""

    def __init__(
        self, morphotactics: Morphotactics, company: MorphCompany, order: SlotOrder, most: int
    ) -> None:
        self._morphotactics = morphotactics
        self._company = company
        self._order = order
        self._most = most
        everything = company.of(None)
        self._silence = {tag: count / everything.tags[tag] for tag, count in everything.silent.items()}
        self._evidence = cache(self._evidence_of)
        self.completions = lru_cache(CACHED)(self._completions)

    def _evidence_of(self, exponent: Exponent) -> tuple[dict[str, float], dict[str, float]]:
        """For each tag: the log of how much likelier it makes this morph, and its chance of silence."""
        own, usual = self._company.of(exponent), self._company.of_tag(exponent[0].tag)
        share = (own.words + 0.1) / usual[exponent[0].tag]
        lift = {tag: min(1.0, log((own.tags[tag] / share + 1) / (count + 1))) for tag, count in usual.items()}
        return lift, {
            tag: (own.silent[tag] + chance) / (own.tags[tag] + 1) for tag, chance in self._silence.items()
        }

    def _completions(self, word_class: str, exponents: tuple[Exponent, ...]) -> list[Completion]:
        """Best first."""
        overt: Counter[str] = Counter()
        for slot, count in Counter(slot for slot, _ in exponents).items():
            overt[slot.tag] = max(overt[slot.tag], count)
        evidence = list(map(self._evidence, exponents))
        fit = {tag: sum([lift.get(tag, 0.0) for lift, _ in evidence]) for tag in (*overt, *self._silence)}
        silent = {
            tag: fit[tag] + log(max([silence[tag] for _, silence in evidence], default=chance))
            for tag, chance in self._silence.items()
        }
        agenda: list[tuple[float, float, float, tuple[str, ...], tuple[str, ...]]] = []

        def extend(
            estimate: float,
            score: float,
            tags: tuple[str, ...],
            wanted: tuple[str, ...],
            tag: str,
            step: float,
        ) -> None:
            if tag in wanted:
                rest = wanted[: wanted.index(tag)] + wanted[wanted.index(tag) + 1 :]
                better = estimate + step + fit[tag]
                heappush(
                    agenda, (len(rest) * _COST_OF_A_TAG - better, better, score + step, (*tags, tag), rest)
                )
            elif tag in silent:
                better = estimate + step + silent[tag]
                heappush(
                    agenda,
                    (len(wanted) * _COST_OF_A_TAG - better, better, score + step, (*tags, tag), wanted),
                )

        for tag, step in self._morphotactics.first_tags(word_class).items():
            extend(0.0, 0.0, (), tuple(overt.elements()), tag, step)
        found: dict[object, Completion] = {}
        extended, limit, slots = Counter[int](), inf, [slot for slot, _ in exponents]
        while agenda and agenda[0][0] < limit and len(found) < self._most:
            cost, estimate, score, tags, wanted = heappop(agenda)
            if tags[-1] == END:
                if self._fits(tags := tags[:-1], slots):
                    oddness = self._oddness(tags, overt)
                    completion = Completion(estimate - oddness, score - oddness, tags)
                    found.setdefault((*sorted(tags), *self._order.of(tags)), completion)
                    limit = min(limit, cost + oddness + _MARGIN)
            elif extended[len(tags)] < _WIDTH and self._may_go_on(tags, wanted):
                extended[len(tags)] += 1
                following = self._morphotactics.following(tags)
                for tag in following.keys() & fit.keys():
                    extend(estimate, score, tags, wanted, tag, log(following[tag]))
                if not wanted:
                    step = log(following[END])
                    heappush(agenda, (-estimate - step, estimate + step, score + step, (*tags, END), ()))
        ranked = sorted(found.values(), reverse=True)
        # A new bundle that only leaves out a silent tag of a likelier one is that one, cut short.
        return [
            each
            for at, each in enumerate(ranked)
            if each.tags in self._morphotactics.bundles
            or not any(set(each.tags) < set(other.tags) for other in ranked[:at])
        ]

    def _may_go_on(self, tags: tuple[str, ...], wanted: Sequence[str]) -> bool:
        dimensions = self._morphotactics.dimensions
        reachable = self._morphotactics.reachable[dimensions.of[tags[-1]]]
        if not reachable.issuperset(map(dimensions.of.__getitem__, wanted)):
            return False
        return tags.count(tags[-1]) <= dimensions.most_repeats[tags[-1]] or tags[-1] not in self._silence

    def _oddness(self, tags: tuple[str, ...], overt: Counter[str]) -> float:
        """The cost of a silent tag in company that it never keeps, which a Markov chain cannot see."""
        missed = self._morphotactics.dimensions.missed_meetings
        stretches = self._order.classes.stretches(tags)
        pairs = (pair for _, stretch in stretches for pair in combinations(stretch, 2))
        return log(1 + max([missed(*pair) for pair in pairs if not overt.keys() >= set(pair)], default=0))

    def _fits(self, tags: tuple[str, ...], slots: Sequence[Slot]) -> bool:
        """Whether a word may have the bundle, with morphs in these of its slots."""
        available = iter(self._order.of(tags))
        return (
            all(slot in available for slot in slots) and self._morphotactics.dimensions.conflict(tags) is None
        )
