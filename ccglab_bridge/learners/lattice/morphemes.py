"""What each morph of a word means: its own tag, and the silent ones that go with it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from ccglab_bridge.ccg.names import fold, is_bare, symbol
from ccglab_bridge.ccg.terms import Const
from ccglab_bridge.data.tags import CLOSE, Tags
from ccglab_bridge.learners.lattice.company import Exponent
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.segmented import Morph
from ccglab_bridge.learners.lattice.settings import CACHED

_FUSION_LOG_ODDS = 3.0
"""The evidence against chance at which a morph is taken to express a silent tag too."""


class Gloss(NamedTuple):
    stem: tuple[str, ...]
    """The class, and the silent tags that are written before any overt one."""
    morphs: tuple[tuple[str, ...], ...]
    """Each morph's tags, in written order."""
    meanings: tuple[tuple[str, ...], ...]
    """What each morph adds to the logical form; for a bare stem, what a zero morph adds."""
    functions: tuple[Const, ...]
    """Innermost first."""
    by_segment: tuple[tuple[tuple[str, ...], ...], int]
    """The features of each segment from left to right, and which one is the stem."""


class Glosser:
    def __init__(self, factors: Factors) -> None:
        self._factors = factors
        tags = sorted({token for bundle in factors.bundles for token in bundle.tokens})
        names = distinct_names(sorted({tag.removesuffix("(") for tag in tags}))
        self.constants = {tag: Const(symbol(names[tag.removesuffix("(")])) for tag in tags}
        self._unmarked = cache(self._unmarked_tags)
        self.gloss = lru_cache(CACHED)(self._gloss)

    def _gloss(self, tags: Tags, morphs: tuple[Morph, ...]) -> Gloss:
        tokens, skeleton = tags.tokens, self._factors.alignment.phonology.skeleton
        owners: dict[int, int] = {}
        for number, (slot, _) in enumerate(morphs):
            free = (at for at, tag in enumerate(tokens) if at and tag == slot.tag and at not in owners)
            if (at := next(free, None)) is not None:
                owners[at] = number
        overt, previous = set(owners), -1
        for at, tag in enumerate(tokens[1:], 1):
            if at in overt:
                previous = owners[at]
            else:
                evidence = [self._fusion((slot, skeleton(text)), tag) for slot, text in morphs]
                fused = max(evidence, default=0) > _FUSION_LOG_ODDS
                owners[at] = evidence.index(max(evidence)) if fused else previous
        unmarked = self._unmarked(self._factors.classes.class_of(tags))
        places = sorted(owners)
        meanings = tuple(
            tuple(
                tokens[at]
                for at in places
                if max(owners[at], 0) == number and (at in overt or tokens[at] not in unmarked)
            )
            for number in range(len(morphs) or 1)
        )
        stem = (tokens[0], *(tokens[at] for at in places if owners[at] < 0))
        own = tuple(
            tuple(tokens[at] for at in places if owners[at] == number) for number in range(len(morphs))
        )
        suffixes = sum(not slot.prefix for slot, _ in morphs)
        pieces = (*own[suffixes:][::-1], stem, *own[:suffixes])
        features = tuple(tuple(tag.removesuffix("(") for tag in piece if tag != CLOSE) for piece in pieces)
        functions = tuple(self.constants[tag] for meaning in meanings for tag in meaning)
        return Gloss(stem, own, meanings, functions, (features, len(morphs) - suffixes))

    def _fusion(self, exponent: Exponent, tag: str) -> float:
        """The log odds that a morph always has `tag` in its company for a reason."""
        company = self._factors.company(exponent[0].group)
        own, usual = company.of(exponent), company.of_tag(exponent[0].tag)
        if not own.words or own.tags[tag] < 0.9 * own.words:
            return 0.0
        chance = usual[tag] / usual[exponent[0].tag]
        return -own.tags[tag] * log(chance) if chance < 0.8 else 0.0

    def _unmarked_tags(self, word_class: str) -> set[str]:
        """Defaults, such as a silent singular, which logical forms omit if that confuses no bundles."""
        factors = self._factors
        group = factors.classes.groups[word_class]
        dimensions, everything = factors.morphotactics(group).dimensions, factors.company(group).of(None)
        bundles = {tags.tokens for tags in factors.bundles if factors.classes.class_of(tags) == word_class}
        unmarked = {CLOSE}
        for tag, silent in sorted(everything.silent.items(), key=lambda each: (-each[1], each[0])):
            rivals = [everything.silent[each] for each in dimensions.members[dimensions.of[tag]]]
            overt = sum(dimensions.counts[each] for each in dimensions.members[dimensions.of[tag]]) - sum(
                rivals
            )
            if 4 * silent > 3 * everything.tags[tag] and silent == max(rivals) and 10 * silent > overt:
                without = {tuple(each for each in tokens if each != tag) for tokens in bundles}
                if len(without) == len(bundles):
                    bundles = without
                    unmarked.add(tag)
        return unmarked


def distinct_names(things: Iterable[str], spell: Callable[[str], str] = str) -> dict[str, str]:
    """Names that CCGlab reads as distinct symbols: `case=DAT` is `case_DAT`, and a clash is numbered."""
    names, uses, taken = {}, Counter[str](), set()
    for thing in things:
        base = re.sub(r"[^\w~>-]+", "_", spell(thing)).strip("_")
        if not is_bare(base):
            base = "x" + re.sub(r"[^A-Za-z0-9]+", "_", base)
        name = base
        while fold(name) in taken:
            uses[base] += 1
            name = f"{base}_{uses[base] + 1}"
        taken.add(fold(name))
        names[thing] = name
    return names
