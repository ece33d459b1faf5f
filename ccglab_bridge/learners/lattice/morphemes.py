"""What each morph of a word means: its own tag, and the silent ones that go with it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from ccglab_bridge.ccg.names import fold, is_bare, symbol
from ccglab_bridge.ccg.terms import Const, Wrapping
from ccglab_bridge.data.tags import CLOSE, Tags
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.gloss_facts import GlossFacts
from ccglab_bridge.learners.lattice.segmented import Morph
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.slot_order import Slot

Thing = TypeVar("Thing", bound=Hashable)


class Gloss(NamedTuple):
    stem: tuple[str, ...]
    """The class, and the silent tags that are written before any overt one."""
    morphs: tuple[tuple[str, ...], ...]
    """Each morph's tags, in written order."""
    meanings: tuple[tuple[str, ...], ...]
    """What each morph adds to the logical form, and lastly what a zero morph adds."""
    wrapping: Wrapping
    features: tuple[tuple[str, ...], ...]
    """Each segment's, from left to right."""
    prefixes: int


class Glosser:
    def __init__(self, factors: Factors, facts: GlossFacts) -> None:
        self._factors = factors
        self._facts = facts
        tags = sorted({tag for _, tag in factors.numbering.tags})
        names = distinct_names(sorted({tag.removesuffix("(") for tag in tags}))
        self.constants = {tag: Const(symbol(names[tag.removesuffix("(")])) for tag in tags}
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
        unmarked, overt = self._facts.unmarked[word_class], set(owners)
        fusions = [self._facts.fusions.get(morph, {}) for morph in morphs]
        inner: list[list[str]] = [[] for _ in range(len(morphs) + 1)]
        outer: list[list[str]] = [[] for _ in inner]
        for at, tag in enumerate(tokens[1:], 1):
            if at in overt:
                outer[previous := owners[at]].append(tag)
                continue
            evidence = [own.get(tag, 0.0) for own in fusions]
            fused = any(evidence)
            owners[at] = evidence.index(max(evidence)) if fused else previous
            if tag in unmarked:
                continue
            if fused:
                outer[owners[at]].append(tag)
            else:
                inner[self._bearer(word_class, tag, morphs)].append(tag)
        meanings = tuple((*silent, *own) for silent, own in zip(inner, outer, strict=True))
        borne: list[list[str]] = [[] for _ in inner]
        for at in sorted(owners):
            borne[owners[at]].append(tokens[at])
        stem, own = (tokens[0], *borne.pop()), tuple(map(tuple, borne))
        suffixes = sum([not slot.prefix for slot, _ in morphs])
        features = tuple(map(_features, (*own[suffixes:][::-1], stem, *own[:suffixes])))
        functions = tuple([self.constants[tag] for meaning in meanings for tag in meaning])
        return Gloss(stem, own, meanings, Wrapping(functions), features, len(morphs) - suffixes)

    def _bearer(self, word_class: str, tag: str, morphs: tuple[Morph, ...]) -> int:
        """Which morph brings a silent tag: the first to pass its empty slot, or else a zero morph at the end.

        A tag with no slot near these morphs can only show in the stem, so the first of them brings it.
        """
        votes = [self._inside(word_class, tag, slot) for slot, _ in morphs]
        return next((at for at, vote in enumerate(votes) if vote > 0), len(morphs) if any(votes) else 0)

    def _times_inside(self, word_class: str, tag: str, slot: Slot) -> int:
        """How much more often `tag` or a rival has a morph inside that of `slot` than outside it."""
        inside = self._facts.inside.get(slot, {})
        return sum([inside.get(each, 0) for each in (tag, *self._facts.rivals[word_class].get(tag, ()))])


@lru_cache(CACHED)
def _features(tokens: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(tag.removesuffix("(") for tag in tokens if tag != CLOSE)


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
