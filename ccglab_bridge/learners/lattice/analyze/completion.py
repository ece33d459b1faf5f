"""From a word's overt morphs to its whole bundles.

The morphs name some tags. Those are put in written order, and the tags that are silent or fused are added:
`dim`, read as PST and 1, becomes `V;IND;1;SG;PST`. Training words with the same slots filled give bundles at
once. Others come from a best-first search through the morphotactics, which each morph's company steers.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import combinations, takewhile
from math import inf, log
from typing import NamedTuple, TypeAlias

from ccglab_bridge.learners.lattice.company import Exponent
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphotactics import END
from ccglab_bridge.learners.lattice.segmented import Morph
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.slot_order import Slot

Tokens: TypeAlias = tuple[str, ...]
_Queues: TypeAlias = tuple[Tokens, Tokens]
"""The tags of suffixes, and of prefixes, that a bundle has yet to place."""

_COST_OF_A_TAG = 1.5
"""What each tag that is still to be placed is expected to cost."""
_FUSIONAL = 0.02
"""A class is fusional if this share of its words have a lone bundle in slots that others fill too."""


class Completion(NamedTuple):
    estimate: float
    """`log_probability`, with a guess at how well the bundle explains the morphs."""
    log_probability: float
    tags: Tokens


class _Effort(NamedTuple):
    margin: float
    width: int
    """How many partial bundles of one length are extended."""
    bundles: int
    """How many times `most_bundles` are found."""


_THOROUGH, _BRISK = _Effort(9.0, 32, 3), _Effort(3.0, 3, 1)


class _Evidence(NamedTuple):
    """What some morphs say of each tag, as log probabilities."""

    overt: dict[str, float]
    silent: dict[str, float]


class Completer:
    """For one word class."""

    def __init__(self, factors: Factors, word_class: str) -> None:
        group = factors.classes.groups[word_class]
        self._morphotactics, self._company = factors.morphotactics(group), factors.company(group)
        self._first_tags = self._morphotactics.first_tags(word_class)
        self._order = factors.alignment.order
        self._most = factors.settings.most_bundles
        everything = self._company.of(None)
        self._silence = {tag: count / everything.tags[tag] for tag, count in everything.silent.items()}
        self._seen: dict[tuple[Slot, ...], Counter[Tokens]] = defaultdict(Counter)
        for (tags, morphs), count in factors.patterns.items():
            if tags.tokens[0] in self._first_tags:
                self._seen[tuple([slot for slot, _ in morphs])][tags.tokens] += count
        # By Good and Turing's estimate, this is how often a new word's bundle is not among the seen ones.
        lone = sum(list(bundles.values()).count(1) for bundles in self._seen.values() if len(bundles) > 1)
        self._fusional = lone > _FUSIONAL * sum(bundles.total() for bundles in self._seen.values())
        self._of_morph = cache(self._evidence_of_morph)
        self._always_before = cache(self._morphotactics.dimensions.always_before)
        self._steps = lru_cache(CACHED)(self._steps_toward)
        self._prior = lru_cache(CACHED)(self._log_probability)
        self.completions = lru_cache(CACHED)(self._completions)

    def is_usual(self, morphs: Sequence[Morph]) -> bool:
        """Whether a training word fills these slots, or the class is one where that says little."""
        return self._fusional or not morphs or tuple([slot for slot, _ in morphs]) in self._seen

    def _completions(self, exponents: tuple[Exponent, ...], thorough: bool) -> list[Completion]:
        """Best first. Where one bundle as a rule goes with each filling of the slots, the search is brief."""
        slots = tuple([slot for slot, _ in exponents])
        seen, thorough = self._seen.get(slots, Counter()), thorough or self._fusional
        if len(seen) == 1 and not thorough:
            return [Completion(prior, prior, tags) for tags in seen for prior in [self._prior(tags)]]
        wanted = {slot.tag for slot in slots}
        evidence = self._evidence(exponents, wanted)
        found = {
            tags: Completion(
                self._prior(tags)
                + sum([evidence.overt[tag] if tag in wanted else evidence.silent[tag] for tag in tags]),
                self._prior(tags),
                tags,
            )
            for tags in seen
        }
        effort = _THOROUGH if thorough else _BRISK
        if thorough or not seen:
            found = self._searched(slots, evidence, effort) | found
        ranked = sorted(found.values(), reverse=True)[: self._most * effort.bundles]
        if self._fusional:
            return ranked
        # A new bundle that only leaves out a silent tag of a likelier one is that one, cut short.
        return [
            each
            for at, each in enumerate(ranked)
            if each.tags in self._morphotactics.bundles
            or not any(set(each.tags) <= set(other.tags) for other in ranked[:at])
        ]

    def _log_probability(self, tags: Tokens) -> float:
        steps = enumerate((*tags[1:], END), 1)
        return log(self._first_tags[tags[0]]) + sum(
            [log(self._morphotactics.chance(tags[:at], tag)) for at, tag in steps]
        )

    def _evidence_of_morph(self, exponent: Exponent) -> _Evidence:
        """How much likelier each tag makes this morph, and how likely the tag is to be silent beside it."""
        own, usual = self._company.of(exponent), self._company.of_tag(exponent[0].tag)
        share = (own.words + 0.1) / usual[exponent[0].tag]
        lift = {tag: min(1.0, log((own.tags[tag] / share + 1) / (count + 1))) for tag, count in usual.items()}
        return _Evidence(
            lift,
            {
                tag: log((own.silent[tag] + chance) / (own.tags[tag] + 1))
                for tag, chance in self._silence.items()
            },
        )

    def _evidence(self, exponents: Sequence[Exponent], wanted: set[str]) -> _Evidence:
        each = list(map(self._of_morph, exponents))
        fit = {tag: sum([lift.get(tag, 0.0) for lift, _ in each]) for tag in (*wanted, *self._silence)}
        silent = {
            tag: fit[tag] + (max([silence[tag] for _, silence in each]) if each else log(chance))
            for tag, chance in self._silence.items()
        }
        return _Evidence(fit, silent)

    def _queues(self, slots: Sequence[Slot]) -> _Queues:
        """The overt tags in written order. Where the table shows none, they stay in their morphs' order."""
        sides: tuple[list[str], list[str]] = [], []
        opened, derives = [0, 0], self._order.classes.derives
        for at, slot in enumerate(slots):
            tag, side = slot.tag, sides[slot.prefix]
            if slots[:at].count(slot) < sides[0].count(tag) + sides[1].count(tag):
                continue
            later = (n for n in range(opened[slot.prefix], len(side)) if self._always_before(tag, side[n]))
            side.insert(
                len(side) if derives(tag) and tag not in self._first_tags else next(later, len(side)), tag
            )
            if derives(tag):
                opened[slot.prefix] = side.index(tag) + 1
        return tuple(sides[0]), tuple(sides[1])

    def _steps_toward(self, queues: _Queues) -> dict[str, _Queues]:
        """Each tag that may be next without ruling out an overt one, and the overt ones that then remain."""
        suffixes, prefixes = queues
        excludes, derives = self._morphotactics.dimensions.excludes, self._order.classes.derives
        due = [tag for side in queues for tag in takewhile(lambda tag: not derives(tag), side)]
        steps = {
            tag: queues
            for tag in (*self._first_tags, *self._silence)
            if tag in self._first_tags
            or not any(self._always_before(other, tag) or excludes(tag, other) for other in due)
        }
        if prefixes and not (suffixes and self._always_before(suffixes[0], prefixes[0])):
            steps[prefixes[0]] = suffixes, prefixes[1:]
        if suffixes and not (prefixes and self._always_before(prefixes[0], suffixes[0])):
            steps[suffixes[0]] = suffixes[1:], prefixes
        return steps if suffixes or prefixes else steps | {END: queues}

    def _searched(
        self, slots: Sequence[Slot], evidence: _Evidence, effort: _Effort
    ) -> dict[Tokens, Completion]:
        """A* search, with a beam."""
        morphotactics, queues = self._morphotactics, self._queues(slots)
        overt = queues[0] + queues[1]
        agenda: list[tuple[float, float, float, Tokens, _Queues]] = [(0.0, 0.0, 0.0, (), queues)]
        found: dict[Tokens, Completion] = {}
        extended, limit = Counter[int](), inf
        while agenda and agenda[0][0] < limit and len(found) < self._most * effort.bundles:
            cost, estimate, score, tags, queues = heappop(agenda)
            if tags and tags[-1] == END:
                if self._fits(tags := tags[:-1], slots):
                    oddness = self._oddness(tags, overt)
                    found[tags] = Completion(estimate - oddness, score - oddness, tags)
                    limit = min(limit, cost + oddness + effort.margin)
            elif extended[len(tags)] < effort.width and morphotactics.may_go_on(tags):
                extended[len(tags)] += 1
                following = morphotactics.following(tags) if tags else self._first_tags
                for tag, left in self._steps(queues).items():
                    if tag not in following:
                        continue
                    if left != queues:
                        fit = evidence.overt[tag]
                    else:
                        fit = 0.0 if tag == END else evidence.silent.get(tag, -inf)
                        if tags and fit <= -effort.margin - 2:
                            continue
                    step = log(following[tag])
                    hope = estimate + fit + step
                    to_come = (len(left[0]) + len(left[1])) * _COST_OF_A_TAG
                    heappush(agenda, (to_come - hope, hope, score + step, (*tags, tag), left))
        return found

    def _oddness(self, tags: Tokens, overt: Tokens) -> float:
        """The cost of a silent tag in company that it never keeps, which a Markov chain cannot see."""
        missed, stretches = (
            self._morphotactics.dimensions.missed_meetings,
            self._order.classes.stretches(tags),
        )
        pairs = (pair for _, stretch in stretches for pair in combinations(stretch, 2))
        return log(1 + max([missed(a, b) for a, b in pairs if a not in overt or b not in overt], default=0))

    def _fits(self, tags: Tokens, slots: Sequence[Slot]) -> bool:
        """Whether a word may have the bundle, with morphs in these of its slots."""
        available = iter(self._order.of(tags))
        return (
            all(slot in available for slot in slots) and self._morphotactics.dimensions.conflict(tags) is None
        )
