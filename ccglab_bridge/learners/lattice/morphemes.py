"""From cut words to morphemes: which silent tags are fused into an affix, and which slot it fills."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import log
from typing import NamedTuple, TypeAlias

from ccglab_bridge.learners.lattice.align import Affix, Alignment, Word
from ccglab_bridge.learners.lattice.lexicon import Morpheme
from ccglab_bridge.learners.lattice.sounds import Sounds

FUSION_EVIDENCE = 3.0
"""The log odds against chance at which an affix is taken to express a silent tag too."""


class Exponent(NamedTuple):
    """A morpheme before it has a slot. `tag` is the one that the alignment gave it."""

    system: str
    prefix: bool
    tag: str
    tags: tuple[str, ...]


Pattern: TypeAlias = tuple[str, str, tuple[Affix, ...], tuple[Affix, ...]]
"""System, word class, suffixes and prefixes: what words share when only their stems differ."""
Realisation: TypeAlias = tuple[tuple[Exponent, str], ...]


def pattern_of(word: Word) -> Pattern:
    return word.system, word.word_class, word.suffixes, word.prefixes


def realisations(words: Sequence[Word], sounds: Sounds) -> dict[Pattern, Realisation]:
    """Each pattern's overt affixes, suffixes first, with all the tags that each expresses."""
    patterns = Counter(map(pattern_of, words))
    company: dict[tuple[str, bool, str, str], Counter[str]] = defaultdict(Counter)
    for (system, _, suffixes, prefixes), count in patterns.items():
        tags = {tag: count for tag, _ in suffixes}
        for prefix, (tag, text) in _overt(suffixes, prefixes):
            for spelling in {"", text, sounds.shape(text)}:
                company[system, prefix, tag, spelling].update(tags)

    def signals(system: str, prefix: bool, affix: Affix, silent: str) -> bool:
        usual = company[system, prefix, affix.tag, ""]
        chance = usual[silent] / usual[affix.tag]
        return chance < 0.8 and any(
            seen[silent] >= 0.9 * seen[affix.tag] and seen[silent] * -log(chance) > FUSION_EVIDENCE
            for text in (affix.text, sounds.shape(affix.text))
            if (seen := company[system, prefix, affix.tag, text])
        )

    result = {}
    for pattern in patterns:
        system, word_class, suffixes, prefixes = pattern
        overt = _overt(suffixes, prefixes)
        silent = sorted({tag for tag, _ in suffixes} - {affix.tag for _, affix in overt})
        expressed, exponents = {word_class, ""}, []
        for prefix, affix in overt:
            fused = [tag for tag in silent if signals(system, prefix, affix, tag)]
            meaning = tuple(tag for tag in (affix.tag, *fused) if tag not in expressed)
            expressed.update(meaning)
            exponents.append((Exponent(system, prefix, affix.tag, meaning), affix.text))
        result[pattern] = tuple(exponents)
    return result


def _overt(suffixes: Sequence[Affix], prefixes: Sequence[Affix]) -> list[tuple[bool, Affix]]:
    return [
        (prefix, affix)
        for prefix, side in ((False, suffixes), (True, prefixes))
        for affix in side
        if affix.text
    ]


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
    prefixes, suffixes = alignment.orders[exponent.system]
    return (prefixes if exponent.prefix else suffixes).index(exponent.tag)
