"""What training shows of silent tags: which morphs fuse them, where they stand, and which are defaults."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from math import log

from ccglab_bridge.data.tags import CLOSE
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.rivals import Rivals
from ccglab_bridge.learners.lattice.segmented import Morph
from ccglab_bridge.learners.lattice.slot_order import Slot

_FUSION_LOG_ODDS = 3.0
"""The evidence against chance at which a morph is taken to express a silent tag too."""
_ALWAYS = 0.9
_COMMON_COMPANY = 0.8
"""A tag that comes with this share of a morpheme's words tells none of its morphs apart."""


@dataclass(frozen=True, slots=True)
class GlossFacts:
    fusions: dict[Morph, dict[str, float]]
    """For a morph but for its harmony, the log odds that it always has a tag in its company for a reason."""
    inside: dict[Slot, dict[str, int]]
    """How much more often a tag has a morph inside that of the slot than outside it."""
    rivals: dict[str, dict[str, list[str]]]
    unmarked: dict[str, list[str]]
    """With `rivals`: by word class."""

    @classmethod
    def of(cls, factors: Factors) -> "GlossFacts":
        classes = factors.numbering.classes
        return cls(
            _fusions(factors),
            _inside(factors),
            {name: _rivals(factors, name) for name in classes},
            {name: _unmarked_tags(factors, name) for name in classes},
        )


def _fusions(factors: Factors) -> dict[Morph, dict[str, float]]:
    merged, words = factors.alignment.phonology.archiphonemic, Counter[Morph]()
    company: dict[Morph, Counter[str]] = defaultdict(Counter)
    for (tags, morphs), count in factors.patterns.items():
        for slot, text in morphs:
            words[morph := Morph(slot, merged(text))] += count
            company[morph].update(dict.fromkeys(tags.tokens, count))
    fusions: dict[Morph, dict[str, float]] = defaultdict(dict)
    for morph, own in company.items():
        usual = factors.company(morph.slot.group).of_tag(morph.slot.tag)
        for tag, count in own.items():
            chance = usual[tag] / usual[morph.slot.tag]
            log_odds = -count * log(chance)
            if chance < _COMMON_COMPANY and count >= _ALWAYS * words[morph] and log_odds > _FUSION_LOG_ODDS:
                fusions[morph][tag] = log_odds
    return dict(fusions)


def _inside(factors: Factors) -> dict[Slot, dict[str, int]]:
    inside: dict[Slot, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for (_, morphs), count in factors.patterns.items():
        for (inner, _), (outer, _) in combinations(morphs, 2):
            if inner.prefix == outer.prefix:
                inside[outer][inner.tag] += count
                inside[inner][outer.tag] -= count
    return dict(inside)


def _rivals(factors: Factors, word_class: str) -> dict[str, list[str]]:
    classes = factors.classes
    own = dict.fromkeys(tags.tokens for tags in factors.bundles if classes.class_of(tags) == word_class)
    rivals = Rivals(own, factors.morphotactics(classes.groups[word_class]).dimensions)
    return {tag: rivals.of(tag) for tag in sorted({tag for tokens in own for tag in tokens})}


def _unmarked_tags(factors: Factors, word_class: str) -> list[str]:
    """Defaults, such as a silent singular, which logical forms omit if that confuses no bundles."""
    group = factors.classes.groups[word_class]
    dimensions, everything = factors.morphotactics(group).dimensions, factors.company(group).of(None)
    bundles = {tags.tokens for tags in factors.bundles if factors.classes.class_of(tags) == word_class}
    unmarked = {CLOSE}
    for tag, silent in sorted(everything.silent.items(), key=lambda each: (-each[1], each[0])):
        rivals = [everything.silent[each] for each in dimensions.members[dimensions.of[tag]]]
        overt = sum(dimensions.counts[each] for each in dimensions.members[dimensions.of[tag]]) - sum(rivals)
        if 4 * silent > 3 * everything.tags[tag] and silent == max(rivals) and 10 * silent > overt:
            without = {tuple(each for each in tokens if each != tag) for tokens in bundles}
            if len(without) == len(bundles):
                bundles = without
                unmarked.add(tag)
    return sorted(unmarked)
