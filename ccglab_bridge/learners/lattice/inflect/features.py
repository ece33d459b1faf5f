"""What each decision sees. Features come in bags that many decisions share, so that their sums are kept.

A decision sees four: the lemma's, the tags', the letters and morphs around it, and its precedents, which are
what the lemma's other forms did at the same point. The lemma shows only until an affix has had a vowel.
From there on a word's course is the same for all stems that end alike, as in a finite-state transducer.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.edits import SAME, actions_of, change_of
from ccglab_bridge.learners.lattice.inflect.candidates import Candidates, MorphInventory, zones
from ccglab_bridge.learners.lattice.segmented import SegmentedWord
from ccglab_bridge.learners.lattice.settings import CACHED, LatticeSettings
from ccglab_bridge.learners.lattice.slot_order import Slot, SlotOrder

EDITION = 3
"""Raise this with any change to a feature or candidate: weights of another edition are fitted again."""
_SHORTEST_HEAD = 4
_MOST_PRECEDENTS = 12


class FeatureBag:
    __slots__ = ("favoured", "features", "scale", "vector")

    def __init__(self, features: Sequence[str], scale: float = 1.0, favoured: Sequence[str] = ()) -> None:
        self.features = features
        self.scale = scale
        self.favoured = favoured
        """The options that precedents had, which start ahead."""
        self.vector: Any = None
        """The network keeps their summed vectors here."""


class Decision(NamedTuple):
    candidates: Candidates
    tags: FeatureBag
    around: FeatureBag
    lemma: FeatureBag | None = None
    precedents: FeatureBag | None = None


@dataclass(eq=False, slots=True)
class Blueprint:
    """What a bundle says about a word before its lemma is known."""

    word_class: str
    slots: list[Slot]
    """Suffixes from the stem outward, then prefixes."""
    slot_bags: list[FeatureBag]
    stem_bag: FeatureBag
    triggers: tuple[str, ...]
    """What a stem's change may depend on, most exact first: the nearest affixes, their onset, nothing."""


class Letter(NamedTuple):
    """A letter of a lemma that may change in its stem."""

    at: int
    candidates: Candidates
    features: tuple[str, ...]


@dataclass(eq=False, slots=True)
class LemmaFeatures:
    lemma: str
    bag: FeatureBag
    letters: list[Letter]
    """From the right."""
    precedents: dict[object, list[str]] = field(default_factory=dict)
    """Its other forms' stems by trigger, and their innermost morphs by slot."""


class Context(NamedTuple):
    """All that the next affix sees of the word so far, read outward."""

    letters: str
    """The last two."""
    vowels: str
    """The last three that differ, in order."""
    morphs: tuple[str, ...]
    change: str
    near: bool
    """Whether the lemma still shows."""

    def after(self, letter: str, is_vowel: bool) -> "Context":
        letters, vowels, morphs, change, near = self
        if is_vowel:
            return Context(
                letters[-1:] + letter, (vowels.replace(letter, "") + letter)[-3:], morphs, change, False
            )
        return Context(letters[-1:] + letter, vowels, morphs, change, near)


class FeatureExtractor:
    def __init__(
        self,
        inventory: MorphInventory,
        order: SlotOrder,
        words: Iterable[SegmentedWord],
        settings: LatticeSettings,
    ) -> None:
        self._inventory = inventory
        self._phonology = inventory.phonology
        self._order = order
        self._settings = settings
        self._words: dict[tuple[str, str], list[SegmentedWord]] = defaultdict(list)
        for word in words:
            self._words[word.lemma, order.classes.class_of(word.tags)].append(word)
        self.blueprint = lru_cache(CACHED)(self._blueprint)
        self.lemma = lru_cache(CACHED)(self.lemma_without)
        self.letter_bag = lru_cache(CACHED)(self._letter_bag)
        self.skeleton_bag = lru_cache(CACHED)(self._skeleton_bag)
        self.vowel_bag = lru_cache(CACHED)(self._vowel_bag)
        self.edit_precedents = lru_cache(CACHED)(self._edit_precedents)
        self._bag = lru_cache(CACHED)(FeatureBag)

    def _blueprint(self, tags: Tags) -> Blueprint:
        seen, scale = self._inventory.skeletons, self._settings.tag_scale / self._settings.near_tags
        slots = [slot for slot in self._order.of(tags.tokens) if any(seen[slot])]
        usual = [2 * seen[slot][""] < seen[slot].total() for slot in slots]
        overt = [at for at in range(len(slots)) if usual[at]]
        spoken = {slots[at].tag for at in overt}

        def bundle(near: Iterable[int]) -> list[str]:
            """The tags of nearby affixes, and silent ones, which may be fused with any, are said louder."""
            own = {slots[at].tag for at in near}
            loud = [token for token in tags.tokens if token in own or token not in spoken]
            named = [*tags.tokens, *loud * (self._settings.near_tags - 1)]
            return [*(f"tag {token}" for token in named), "bundle " + " ".join(sorted(tags.tokens))]

        def neighbours(at: int) -> list[int]:
            return [
                *[other for other in overt if other < at][-1:],
                at,
                *[other for other in overt if other > at][:1],
            ]

        def ahead(start: int, prefix: bool) -> tuple[str, str]:
            """The next slot that is mostly overt, and whether its morphs begin with a vowel."""
            for slot in (slots[at] for at in overt if at >= start):
                if slot.prefix == prefix:
                    return f"next {slot}", f"next onset {prefix} {self._inventory.onset(slot)}"
            return f"next {prefix}", f"next onset {prefix}"

        (suffix, suffix_onset), (prefix, prefix_onset) = ahead(0, False), ahead(0, True)
        innermost = {slots[at].prefix: at for at in reversed(overt)}.values()
        loud = self._settings.near_tags
        for_stem = bundle(innermost) + ["", suffix, suffix_onset, prefix, prefix_onset] * loud
        return Blueprint(
            self._order.classes.class_of(tags),
            slots,
            [
                FeatureBag(
                    bundle(neighbours(at)) + [f"slot {slot}", *ahead(at + 1, slot.prefix)] * loud, scale
                )
                for at, slot in enumerate(slots)
            ],
            FeatureBag([f"stem {feature}" for feature in for_stem], scale),
            (suffix + prefix, suffix_onset, ""),
        )

    def lemma_without(self, lemma: str, word_class: str, tags: str = "") -> LemmaFeatures:
        """In training, the form with these `tags` is no precedent, as a new form would be none."""
        skeleton, vowels = self._phonology.skeleton(lemma), self._phonology.vowels_of(lemma)
        # A compound inflects as its head does.
        ends = (lemma[start:] for start in range(2, len(lemma) - _SHORTEST_HEAD + 1))
        head = next((end for end in ends if (end, word_class) in self._words), lemma)
        others = [word for word in self._words.get((lemma, word_class), ()) if word.tags != tags]
        if not others and head != lemma:
            others = self._words[head, word_class]
        precedents, shown = self._precedents(lemma, others)
        padded = "^^^^^^" + lemma
        features = [
            f"lemma {word_class} {lemma}", f"head {word_class} {head}",
            f"syllables {min(4, len(vowels))}", f"shape {skeleton}", f"shape end {skeleton[-3:]}",
            f"end {lemma[-1]}", f"end {padded[-2:]}", f"end {padded[-3:]}", f"end {padded[-4:]}",
            f"end {padded[-5:]}", f"end {padded[-6:]}",
            f"-2 {padded[-2]}", f"-3 {padded[-3]}", f"-4 {padded[-4]}", f"-5 {padded[-5]}",
            f"start {lemma[0]}", f"start {lemma[:2]}", f"start {lemma[:3]}",
            f"-1v {vowels[-1:]}", f"-2v {vowels[-2:-1]}", f"-3v {vowels[-3:-2]}", f"end v {vowels[-2:]}",
            f"all v {''.join(sorted(set(vowels)))}", *shown,
        ]  # fmt: skip
        letters, group = [], self._order.classes.groups[word_class]
        for at, zone in enumerate(zones(skeleton)):
            candidates = self._inventory.edits(group, zone, lemma[at])
            if len(candidates.options) > 1:
                letter, left, before = lemma[at], len(lemma) - at, padded[at + 3 : at + 6]
                rest = lemma[at:] if left <= 5 else lemma[at : at + 2] + "~"
                own = (
                    f"letter {letter}", f"zone {zone}", f"letter zone {letter} {zone}",
                    f"from end {min(left, 7)}", f"from start {min(at, 3)}", f"doubled {before[2] == letter}",
                    f"_{rest}", f"_?{rest[1:]}", f"left {before[2]}", f"right {rest[1:2]}",
                    f"{before[2]}_{rest}", f"{before[1:]}_{rest}", f"{before}_{rest}",
                    f"{before[2]}_{letter}~", f"{before[2]}_{rest[:2]}~",
                    f"around {skeleton[max(0, at - 2) : at]}_{skeleton[at : at + 5]}",
                    f"letter of {lemma} {at}", f"letter of head {head} {left}",
                )  # fmt: skip
                letters.append(Letter(at, candidates, own))
        return LemmaFeatures(
            lemma, FeatureBag(features, self._settings.lemma_scale), letters[::-1], precedents
        )

    def _precedents(
        self, lemma: str, words: Sequence[SegmentedWord]
    ) -> tuple[dict[object, list[str]], list[str]]:
        """What `words` did at each point, and the few features that tell of them all."""
        precedents: dict[object, dict[str, None]] = defaultdict(dict)
        shown: dict[str, dict[str, None]] = defaultdict(dict)
        for word in words:
            stem = lemma.removesuffix(word.lemma) + word.stem
            for trigger in self.blueprint(word.tags).triggers:
                precedents[trigger][stem] = None
            shown["change"][str(change_of(word.lemma, word.stem))] = None
            if word.morphs:
                slot, text = word.morphs[0]
                precedents[slot][text] = None
                shown["morph"][f"{slot} {text}"] = None
                shown["vowel"][
                    self._phonology.vowels_of("".join([morph.text for morph in word.morphs]))[:1]
                ] = None
        return (
            {point: list(seen)[:_MOST_PRECEDENTS] for point, seen in precedents.items()},
            [f"other {kind} {value}" for kind, values in shown.items() for value in list(values)[:5]],
        )

    def _edit_precedents(
        self, lemma: LemmaFeatures, triggers: tuple[str, ...], later: tuple[str, ...]
    ) -> FeatureBag | None:
        """What the next letter became in those of the lemma's stems that go on as `later`."""
        if not lemma.precedents:
            return None
        at, actions = len(lemma.lemma) - len(later) - 1, []
        for trigger in triggers:
            stems = [actions_of(lemma.lemma, stem) for stem in lemma.precedents.get(trigger, ())]
            actions.append(tuple(dict.fromkeys([stem[at] for stem in stems if stem[at + 1 :] == later])))
        found = tuple([f"was {level} {action}" for level, some in enumerate(actions) for action in some])
        return self._bag(found, 1.0, actions[0] or actions[1] or actions[2])

    def morph_precedents(self, lemma: LemmaFeatures, slot: Slot) -> FeatureBag | None:
        if not (texts := lemma.precedents.get(slot)):
            return None
        skeletons = tuple(map(self._phonology.skeleton, texts))
        vowels = tuple([self._phonology.vowels_of(text)[:1] or "none" for text in texts])
        found = (*[f"had {slot} {each}" for each in skeletons], *[f"had {each}" for each in vowels])
        return self._bag(found, 1.0, skeletons + vowels)

    def context(self, change: str, word: str, prefix: bool, morphs: tuple[str, ...] = ()) -> Context:
        """What the first affix on one side of `word` sees."""
        outward = word[::-1] if prefix else word
        recent = "".join(dict.fromkeys(self._phonology.vowels_of(outward[::-1])))[2::-1]
        return Context(outward[-2:], recent, morphs, change, True)

    def _letter_bag(self, features: tuple[str, ...], later: tuple[str, ...]) -> FeatureBag:
        changed = [action for action in later if action != SAME]
        return FeatureBag([*features, f"then {later[:1]}", f"edits {changed[:2]}"])

    def _skeleton_bag(self, context: Context, prefix: bool) -> FeatureBag:
        letters, vowels, morphs, change, _ = context
        side, kinds = "<" if prefix else ">", "".join(map(self._phonology.kind, letters))
        return FeatureBag([
            "skeleton", f"{side}1 {letters[-1:]}", f"{side}2 {letters}", f"{side}kind {kinds[-1:]}",
            f"{side}kinds {kinds}", f"{side}vowel {vowels[-1:]}", f"change {change}",
            f"after {morphs[-1:]}", f"after two {morphs[-2:]}", *[f"has {morph}" for morph in morphs],
        ])  # fmt: skip

    def _vowel_bag(self, context: Context, site: str) -> FeatureBag:
        letters, vowels, morphs, change, near = context
        return FeatureBag([
            "vowel", f"site {site}", f"v1 {vowels[-1:]}", f"v2 {vowels[-2:]}", f"v3 {vowels}",
            f"v-2 {vowels[-2:-1]}", *[f"v in {vowel}" for vowel in vowels], f"v first {near}",
            f"v after {letters[-1:]}", f"v after {letters}", f"v after {morphs[-2:-1]}", f"change {change}",
        ])  # fmt: skip
