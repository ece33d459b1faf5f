"""What the inflector can choose from: each letter's edits, each slot's skeletons, each skeleton's vowels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations, repeat
from math import log
from typing import NamedTuple

from ccglab_bridge.jit import Text, compilable, letters_of
from ccglab_bridge.learners.lattice.edits import SAME, actions_of
from ccglab_bridge.learners.lattice.inflect.alternations import VowelAlternations
from ccglab_bridge.learners.lattice.phonology import ANY_VOWEL, VOWEL, Phonology
from ccglab_bridge.learners.lattice.segmented import Morph, SegmentedWord
from ccglab_bridge.learners.lattice.slot_order import Slot, SlotOrder
from ccglab_bridge.learners.lattice.sounds import BACKNESS, HIGH, MANNER, ROUND, sound_of

_WELL_SEEN_SKELETON = 30
"""A skeleton seen fewer times than this may have variants that were not seen."""
_VARIANT_COST = 2.0
_DOUBT, _OUT_OF_THE_QUESTION = 3.0, -9.0
"""A vowel that a site was not seen with has its log odds times the first as a prior, if above the second."""
_STEADY = 0.005
"""A letter is steady if a smaller share of its uses change."""
_FAR, _FIRST = 3, 4
"""Zones count syllables from the end of a lemma, up to `_FAR`; the first letter has its own."""


class OptionText(NamedTuple):
    text: str
    labels: Sequence[str]
    """Its features, wherever it stands."""
    prior: float = 0.0


def vowel_site(slot: Slot, skeleton: str, at: int) -> str:
    """A vowel's place, named alike in skeletons that differ only in how they begin."""
    return f"{slot} {skeleton[at - 1 : at]} {skeleton[at:]}" if at > 1 else f"{slot} {skeleton[at:]}"


@compilable
def zone_of(skeleton: Text, at: int) -> int:
    """Roughly how many syllables follow a letter of a lemma."""
    zone = 0
    for place in range(at, len(skeleton) - 1):
        zone += skeleton[place] != ANY_VOWEL and skeleton[place + 1] == ANY_VOWEL
    return _FIRST if zone and not at else min(zone, _FAR)


def slot_uses(order: SlotOrder, words: Sequence[SegmentedWord]) -> Counter[Slot]:
    """How many words have each slot, silent or not."""
    uses: Counter[Slot] = Counter()
    for tags, count in Counter(word.tags for word in words).items():
        for slot in order.of(tags.tokens):
            uses[slot] += count
    return uses


def _in_context(phonology: Phonology, words: Sequence[SegmentedWord]) -> Iterator[tuple[str, bool, Morph]]:
    """Each morph after the nearest vowel on the stem's side of it, and whether that is the nearest letter."""
    for word in words:
        inner = {False: word.stem, True: word.stem[::-1]}
        for morph in word.morphs:
            text = inner[morph.slot.prefix]
            yield phonology.vowels_of(text)[-1:], phonology.skeleton(text[-1:]) == VOWEL, morph
            inner[morph.slot.prefix] += morph.text


class MorphInventory:
    def __init__(self, phonology: Phonology, order: SlotOrder, words: Sequence[SegmentedWord]) -> None:
        self.phonology = phonology
        self.morphs: Counter[Morph] = Counter([morph for word in words for morph in word.morphs])
        self.skeletons: dict[Slot, Counter[str]] = defaultdict(Counter)
        self._vowels: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for (slot, text), count in self.morphs.items():
            skeleton = phonology.skeleton(text)
            self.skeletons[slot][skeleton] += count
        self._vowel_lead: Counter[tuple[Slot, bool]] = Counter()
        for (previous, after_vowel, (slot, text)), count in Counter(_in_context(phonology, words)).items():
            skeleton = phonology.skeleton(text)
            self._vowel_lead[slot, after_vowel] += count if skeleton[0] == VOWEL else -count
            for at, letter in enumerate(text):
                if skeleton[at] == VOWEL:
                    self._vowels[vowel_site(slot, skeleton, at)][previous, letter] += count
                    previous = letter
        self._onsets = self._alternating_onsets()
        for slot, count in slot_uses(order, words).items():
            if (silent := count - self.skeletons[slot].total()) > 0:
                self.skeletons[slot][""] = silent
        self._edits: dict[tuple[str, int, str], Counter[str]] = defaultdict(Counter)
        self._letters: Counter[tuple[str, int, str]] = Counter()
        zones = cache(lambda skeleton: [zone_of(letters_of(skeleton), at) for at in range(len(skeleton))])
        for lemma, stem, group in dict.fromkeys(
            (word.lemma, word.stem, order.classes.group_of(word.tags)) for word in words
        ):
            own_zones = zones(phonology.skeleton(lemma))
            self._letters.update(zip(repeat(group), own_zones, lemma))
            for zone, letter, action in zip(own_zones, lemma, actions_of(lemma, stem), strict=True):
                if action != SAME:
                    self._edits[group, zone, letter][action] += 1
                    if not action or SAME in action:
                        self._edits[group, zone, phonology.kind(letter) + "*"][action] += 1
        sample = words[:: len(words) // 3000 or 1]
        self.alternations = VowelAlternations(phonology, self._vowels, [word.form for word in sample])
        self.skeletons_of = cache(self._skeleton_candidates)

    def onset(self, slot: Slot) -> str:
        """How its morphs mostly begin after a consonant, and after a vowel: `VC` for Turkish `-(y)a`."""
        leads = [self._vowel_lead[slot, after_vowel] for after_vowel in (False, True)]
        return "".join(["V" if (lead or sum(leads)) > 0 else "C" for lead in leads])

    def edits(self) -> Iterator[tuple[tuple[str, int, str], list[OptionText]]]:
        """By group, zone and letter: what it became there, and what many others of its kind did.

        The letters `V*` and `C*` stand for any other vowel and consonant.
        """
        for (group, zone, letter), own in self._edits.items():
            is_kind = len(letter) > 1
            options = {SAME, *(() if is_kind else own)}
            usual = own if is_kind else self._edits.get((group, zone, self.phonology.kind(letter) + "*"))
            if zone != _FAR and usual:
                options.update(
                    action for action, count in usual.items() if count >= max(2, usual.total() / 100)
                )
            if len(options) > 1:
                yield (
                    (group, zone, letter),
                    [
                        OptionText(a, (f"edit {a}", f"edit kind {SAME in a} {min(2, len(a))}"))
                        for a in sorted(options)
                    ],
                )

    def is_steady(self, group: str, zone: int, letter: str) -> bool:
        """Whether it hardly ever changes there. `V*` and `C*` never did, but may be too few to tell."""
        own = self._edits[group, zone, letter]
        if len(letter) == 1:
            return own.total() + 0.5 < _STEADY * self._letters[group, zone, letter]
        unchanged = [
            count
            for place, count in self._letters.items()
            if place[:2] == (group, zone)
            and place not in self._edits
            and self.phonology.kind(place[2]) in letter
        ]
        return _STEADY * sum(unchanged) > 0.5

    def _skeleton_candidates(self, slot: Slot) -> list[OptionText]:
        """A variant begins differently from a rare skeleton, and borrows that one's weights."""
        seen = self.skeletons[slot]
        options = {skeleton: (skeleton, 0.0) for skeleton in sorted(seen)}
        for skeleton, count in seen.most_common():
            for old, new in self._onsets:
                if count < _WELL_SEEN_SKELETON and skeleton.startswith(old) and len(skeleton) > len(old):
                    options.setdefault(
                        new + skeleton[len(old) :], (skeleton, -_VARIANT_COST - log(1 + count))
                    )
        return [
            OptionText(
                skeleton,
                (
                    f"skeleton {slot} {model}",
                    f"consonants {slot} {model.replace(VOWEL, '')[-2:]}",
                    f"onset {slot.prefix} {skeleton[:1]}",
                    f"onset kind {slot.prefix} {skeleton and skeleton[0] == VOWEL}",
                    f"onset sound {slot.prefix} {skeleton and sound_of(skeleton[0], False) & MANNER}",
                ),
                prior,
            )
            for skeleton, (model, prior) in options.items()
        ]

    def _alternating_onsets(self) -> list[tuple[str, str]]:
        """Pairs of first letters, or none, by which the skeletons of several slots differ."""
        pairs: Counter[tuple[str, str]] = Counter()
        for seen in self.skeletons.values():
            for one, other in permutations([skeleton for skeleton, _ in seen.most_common(6)], 2):
                if one[1:] == other:
                    pairs[one[0], ""] += 1
                elif one[1:] == other[1:] != "" and VOWEL not in one[0] + other[0]:
                    pairs[one[0], other[0]] += 1
        return [pair for pair, count in pairs.most_common(8) if count > 1]

    def uses(self, site: str) -> int:
        return self._vowels.get(site, Counter()).total()

    def vowels(self, site: str) -> list[OptionText]:
        seen, merged = {vowel for _, vowel in self._vowels.get(site, ())}, self.phonology.archiphonemic
        priors = {
            vowel: 0.0 if vowel in seen else _DOUBT * log(min(1, self.alternations.odds(site, vowel) + 1e-9))
            for vowel in sorted(self.phonology.vowels)
        }
        return [
            OptionText(
                vowel,
                (
                    f"vowel {vowel}",
                    f"vowel {site} {vowel}",
                    f"archiphoneme {site} {merged(vowel)}",
                    f"backness {sound_of(vowel, True) & BACKNESS}",
                    f"rounding {sound_of(vowel, True) & (ROUND | HIGH)}",
                ),
                prior,
            )
            for vowel, prior in priors.items()
            if prior > _OUT_OF_THE_QUESTION
        ]
