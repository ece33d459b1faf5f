"""From cut words to morphemes: which silent tags are fused into an affix, and which slot it fills."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import log
from typing import NamedTuple, TypeAlias

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.lexicon import Morpheme
from ccglab_bridge.learners.lattice.words import Affix, Alignment, Word

FUSION_EVIDENCE = 3.0
"""The log odds against chance at which an affix is taken to express a silent tag too."""


class Exponent(NamedTuple):
    """A morpheme before it has a place in the grammar. `slot` is the one that the alignment gave it."""

    system: str
    prefix: bool
    slot: str
    tags: tuple[str, ...]


Pattern: TypeAlias = tuple[str, str, tuple[Affix, ...], tuple[Affix, ...]]
"""Word class, tags, suffixes and prefixes: what words share when only their stems differ."""
Realisation: TypeAlias = tuple[tuple[Exponent, str], ...]


def pattern_of(word: Word) -> Pattern:
    return word.word_class, word.tags, word.suffixes, word.prefixes


def realisations(alignment: Alignment) -> dict[Pattern, Realisation]:
    """Each pattern's affixes, suffixes first, with all the tags that each expresses."""
    patterns, sounds = Counter(map(pattern_of, alignment.words)), alignment.sounds
    company: dict[tuple[str, bool, str, str], Counter[str]] = defaultdict(Counter)
    for (word_class, tags, suffixes, prefixes), count in patterns.items():
        counts = dict.fromkeys(Tags(tags).parts, count)
        for prefix, (slot, text) in _sided(suffixes, prefixes):
            for spelling in {"", sounds.unharmonised(text)}:
                company[alignment.systems[word_class], prefix, slot, spelling].update(counts)

    @cache
    def signals(system: str, prefix: bool, affix: Affix, silent: str) -> bool:
        usual = company[system, prefix, affix.slot, ""]
        seen = company[system, prefix, affix.slot, sounds.unharmonised(affix.text)]
        chance = usual[silent] / max(1, usual[affix.tag])
        always = seen[silent] >= 0.9 * seen[affix.tag]
        return always and chance < 0.8 and seen[silent] * -log(chance) > FUSION_EVIDENCE

    result = {}
    for pattern in patterns:
        word_class, tags, suffixes, prefixes = pattern
        system, affixes = alignment.systems[word_class], _sided(suffixes, prefixes)
        silent = sorted(set(Tags(tags).parts) - {affix.tag for _, affix in affixes})
        expressed, exponents = {word_class, ""}, []
        for prefix, affix in affixes:
            fused = [tag for tag in silent if signals(system, prefix, affix, tag)]
            meaning = tuple(tag for tag in (affix.tag, *fused) if tag not in expressed)
            expressed.update(meaning)
            exponents.append((Exponent(system, prefix, affix.slot, meaning), affix.text))
        result[pattern] = tuple(exponents)
    return result


def _sided(suffixes: Sequence[Affix], prefixes: Sequence[Affix]) -> list[tuple[bool, Affix]]:
    return [(False, affix) for affix in suffixes] + [(True, affix) for affix in prefixes]


def in_slots(plans: Sequence[Sequence[Exponent]], alignment: Alignment) -> dict[Exponent, Morpheme]:
    """Give each exponent the first slot after those of all that can stand between it and the stem."""
    inner: dict[Exponent, set[Exponent]] = {exponent: set() for plan in plans for exponent in plan}
    for plan in plans:
        for first, second in pairwise(plan):
            if first.prefix == second.prefix:
                inner[second].add(first)
    slots: dict[Exponent, int] = {}
    for exponent in sorted(inner, key=lambda each: (*each[:2], place_of(each, alignment), each.tags)):
        slots[exponent] = 1 + max((slots[other] for other in inner[exponent]), default=0)
    ranked = sorted(slots, key=lambda each: (*each[:2], slots[each]))
    return {each: Morpheme(each.system, each.prefix, slots[each], each.tags) for each in ranked}


def place_of(exponent: Exponent, alignment: Alignment) -> int:
    return alignment.orders[exponent.system][exponent.prefix].index(exponent.slot)
