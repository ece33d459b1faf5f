"""What each morph of a word means: its own tag, and the silent ones that go with it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cache, cached_property, lru_cache
from math import log
from typing import NamedTuple, TypeVar

from ccglab_bridge.ccg.names import fold, is_bare, symbol
from ccglab_bridge.ccg.terms import Const
from ccglab_bridge.data.tags import CLOSE, Tags
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.rivals import Rivals
from ccglab_bridge.learners.lattice.segmented import Morph, Pattern
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.slot_order import Slot

Thing = TypeVar("Thing", bound=Hashable)

_FUSION_LOG_ODDS = 3.0
"""The evidence against chance at which a morph is taken to express a silent tag too."""
_ALWAYS = 0.9
_COMMON_COMPANY = 0.8
"""A tag that comes with this share of a morpheme's words tells none of its morphs apart."""


class Gloss(NamedTuple):
    stem: tuple[str, ...]
    """The class, and the silent tags that are written before any overt one."""
    morphs: tuple[tuple[str, ...], ...]
    """Each morph's tags, in written order."""
    meanings: tuple[tuple[str, ...], ...]
    """What each morph adds to the logical form, and lastly what a zero morph adds."""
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
        self._fusion = cache(self._fusion_log_odds)
        self._company = cache(self._tags_by_morph)
        self._rivals = cache(self._class_rivals)
        self._inside = cache(self._times_inside)
        merged = factors.alignment.phonology.archiphonemic
        self._merged = lru_cache(CACHED)(lambda morph: Morph(morph.slot, merged(morph.text)))
        self._of_merged = lru_cache(CACHED)(self._gloss_of_merged)
        self.gloss = lru_cache(CACHED)(self._gloss)

    def _gloss(self, tags: Tags, morphs: tuple[Morph, ...]) -> Gloss:
        """Harmony changes no meaning."""
        return self._of_merged(tags, tuple(map(self._merged, morphs)))

    def _gloss_of_merged(self, tags: Tags, morphs: tuple[Morph, ...]) -> Gloss:
        tokens = tags.tokens
        owners: dict[int, int] = {}
        for number, (slot, _) in enumerate(morphs):
            free = (at for at, tag in enumerate(tokens) if at and tag == slot.tag and at not in owners)
            if (at := next(free, None)) is not None:
                owners[at] = number
        word_class, previous = self._factors.classes.class_of(tags), -1
        unmarked, overt = self._unmarked(word_class), set(owners)
        inner: list[list[str]] = [[] for _ in range(len(morphs) + 1)]
        outer: list[list[str]] = [[] for _ in inner]
        for at, tag in enumerate(tokens[1:], 1):
            if at in overt:
                outer[previous := owners[at]].append(tag)
                continue
            evidence = [self._fusion(morph, tag) for morph in morphs]
            fused = max(evidence, default=0) > _FUSION_LOG_ODDS
            owners[at] = evidence.index(max(evidence)) if fused else previous
            if tag in unmarked:
                continue
            if fused:
                outer[owners[at]].append(tag)
            else:
                inner[self._bearer(word_class, tag, morphs)].append(tag)
        meanings = tuple((*silent, *own) for silent, own in zip(inner, outer, strict=True))
        places = sorted(owners)
        stem = (tokens[0], *(tokens[at] for at in places if owners[at] < 0))
        own = tuple(
            tuple(tokens[at] for at in places if owners[at] == number) for number in range(len(morphs))
        )
        suffixes = sum(not slot.prefix for slot, _ in morphs)
        pieces = (*own[suffixes:][::-1], stem, *own[:suffixes])
        features = tuple(tuple(tag.removesuffix("(") for tag in piece if tag != CLOSE) for piece in pieces)
        functions = tuple(self.constants[tag] for meaning in meanings for tag in meaning)
        return Gloss(stem, own, meanings, functions, (features, len(morphs) - suffixes))

    def _bearer(self, word_class: str, tag: str, morphs: tuple[Morph, ...]) -> int:
        """Which morph brings a silent tag: the first to pass its empty slot, or else a zero morph at the end.

        A tag with no slot near these morphs can only show in the stem, so the first of them brings it.
        """
        votes = [self._inside(word_class, tag, slot) for slot, _ in morphs]
        return next((at for at, vote in enumerate(votes) if vote > 0), len(morphs) if any(votes) else 0)

    def _times_inside(self, word_class: str, tag: str, slot: Slot) -> int:
        """How much more often `tag` or a rival has a morph inside that of `slot` than outside it."""
        rivals, inside = {tag, *self._rivals(word_class).of(tag)}, 0
        for (_, morphs), count in self._patterns.get(slot, ()):
            slots = [morph.slot for morph in morphs if morph.slot.prefix == slot.prefix]
            own = slots.index(slot)
            inside += count * sum(
                (at < own) - (at > own) for at, each in enumerate(slots) if each.tag in rivals
            )
        return inside

    @cached_property
    def _patterns(self) -> dict[Slot, list[tuple[Pattern, int]]]:
        """For each slot, the patterns that fill it, with their counts."""
        found = defaultdict(list)
        for each in self._factors.patterns.items():
            for slot, _ in each[0].morphs:
                found[slot].append(each)
        return found

    def _class_rivals(self, word_class: str) -> Rivals:
        factors, classes = self._factors, self._factors.classes
        own = dict.fromkeys(tags.tokens for tags in factors.bundles if classes.class_of(tags) == word_class)
        return Rivals(own, factors.morphotactics(classes.groups[word_class]).dimensions)

    def _fusion_log_odds(self, morph: Morph, tag: str) -> float:
        """The log odds that a morph, in any harmony, always has `tag` in its company for a reason."""
        usual = self._factors.company(morph.slot.group).of_tag(morph.slot.tag)
        chance = usual[tag] / (usual[morph.slot.tag] or 1)
        if not 0 < chance < _COMMON_COMPANY:
            return 0.0
        own = self._company(morph.slot).get(morph.text)
        return -own[tag] * log(chance) if own and own[tag] >= _ALWAYS * own[None] else 0.0

    def _tags_by_morph(self, slot: Slot) -> dict[str, Counter[str | None]]:
        """For each morph of a slot but for its harmony, how many words have each tag; `None` counts all."""
        merged = self._factors.alignment.phonology.archiphonemic
        found: dict[str, Counter[str | None]] = defaultdict(Counter)
        for (tags, morphs), count in self._patterns.get(slot, ()):
            own = found[merged(next(text for each, text in morphs if each == slot))]
            for tag in {None, *tags.tokens}:
                own[tag] += count
        return found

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


def distinct_names(
    things: Iterable[Thing], spell: Callable[[Thing], str] = str, reserved: Iterable[str] = ()
) -> dict[Thing, str]:
    """Names that CCGlab reads as distinct symbols: `case=DAT` is `case_DAT`, and a clash is numbered."""
    names, uses, taken = {}, Counter[str](), set(map(fold, reserved))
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
