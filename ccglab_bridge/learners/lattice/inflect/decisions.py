"""The three kinds of decision, and what each sees.

The stem comes first, one letter of the lemma at a time from the right. Then each slot of the bundle takes a
consonant skeleton, perhaps empty, and each vowel in that is chosen. `kitap` with `N;PL;LOC` is: `p` stays;
PL is `l_r`; `a`; LOC is `d_`; `a`. Training, scoring and generation all take these same steps.

The lemma shows only until an affix has had a vowel that is not neutral. From there on a word's course is the
same for all stems of one inflection class that end alike, as in a finite-state transducer.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ccglab_bridge.jit import Span, Text, compilable, contains, key
from ccglab_bridge.learners.lattice.inflect.bundles import STEM, Bundle, BundleFeatures
from ccglab_bridge.learners.lattice.inflect.lemma_features import (
    KEPT,
    Later,
    Lemma,
    LemmaFeatures,
    Letter,
    with_edit,
)
from ccglab_bridge.learners.lattice.inflect.network import SCALE_UNIT, Alternative, Decision, Network
from ccglab_bridge.learners.lattice.inflect.precedents import StemPrecedent
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Affixes, Inventory
from ccglab_bridge.learners.lattice.sounds import BACKNESS, FRICATIVE, MANNER, NEUTRAL, ROUND

_PRECEDENT_BONUS = 4.0
"""A lemma is taken to do again what it did in its other forms, unless training shows otherwise."""
_LOUD = 2 * SCALE_UNIT
_EDIT, _SKELETON, _VOWEL = range(3)
_SPACE = ord(" ")
_LEVELS = 3
"""A precedent for a stem had the same nearest slots, or a suffix with the same onset, or neither."""


class Word(NamedTuple):
    """What is settled before the first affix."""

    lemma: Lemma
    bundle: Bundle
    change: int


class _Informed(NamedTuple):
    """What a lemma's other stems say of one letter."""

    precedents: int
    alternatives: Span


@compilable
@dataclass(slots=True)
class DecisionMaker:
    inventory: Inventory
    network: Network
    bundles: BundleFeatures
    lemmas: LemmaFeatures
    choices: list[Span] = field(default_factory=list)
    choice_numbers: dict[int, int] = field(default_factory=dict)
    informed: list[_Informed] = field(default_factory=list)
    favoured: list[int] = field(default_factory=list)
    """The names of the options that precedents had."""
    levels: list[int] = field(default_factory=list)
    letters: list[int] = field(default_factory=list)
    """The word so far on the side where it grows, read outward."""
    vowels: list[int] = field(default_factory=list)
    """The last three of those that differ, latest first."""
    morphs: list[int] = field(default_factory=list)

    def edit(self, lemma: Lemma, bundle: Bundle, letter: Letter, later: Later) -> Decision:
        """What becomes of `letter`."""
        text = self.lemmas.text_of(lemma)
        if self.lemmas.precedents.numbers.get(key("cited", bundle.name), NONE) != NONE:
            # What such letters become in other cells says nothing of this one.
            self.favoured.clear()
            self.favoured.append(KEPT)
            alternatives = self._alternatives(_EDIT, letter.candidates, text[letter.at])
            self.network.note(key("cited"))
            return Decision(alternatives, self.network.bag(), NONE, NONE, NONE)
        precedents, alternatives = self._informed(lemma, bundle, letter, later)
        around = self.lemmas.letter_bag(lemma, letter, later)
        return Decision(alternatives, self.bundles.bag(bundle, STEM), around, lemma.bag, precedents)

    def _informed(self, lemma: Lemma, bundle: Bundle, letter: Letter, later: Later) -> _Informed:
        """It is kept, since a lemma may have dozens of stems to go through, and many bundles ask the same."""
        inventory, slots, text = self.inventory, self.bundles.slots_of(bundle), self.lemmas.text_of(lemma)
        distance, suffix, prefix, own = len(text) - 1 - letter.at, NONE, NONE, 0
        if lemma.history != NONE:
            suffix, prefix = inventory.next_usual(slots, False), inventory.next_usual(slots, True)
            own = key("own", lemma.history, lemma.without, suffix, prefix, distance, later.edits)
        name = key("informed", letter.candidates, text[letter.at], own)
        number = self.choice_numbers.get(name, NONE)
        if number != NONE:
            return self.informed[number]
        precedents = self._stem_precedents(lemma, suffix, prefix, letter.candidates, distance, later)
        found = _Informed(precedents, self._alternatives(_EDIT, letter.candidates, text[letter.at]))
        # In training, no two words have the same precedents.
        if self.network.is_fitted():
            self.choice_numbers[name] = len(self.informed)
            self.informed.append(found)
        return found

    def affix(self, word: Word, stem: Text, done: Affixes, at: int, site: int) -> Decision:
        """The skeleton of the bundle's slot `at`, or the vowel at a `site` in it, after what is `done`."""
        inventory, slot = self.inventory, self.bundles.slots_of(word.bundle)[at]
        facts = inventory.slots[slot]
        candidates, kind = (facts.skeletons, _SKELETON) if site == NONE else (site, _VOWEL)
        first, end = inventory.candidates[candidates].options
        self.favoured.clear()
        if end - first == 1:
            return Decision(self._alternatives(kind, candidates, 0), NONE, NONE, NONE, NONE)
        near = self._look_back(stem, done, facts.prefix)
        is_innermost = near and len(self.morphs) == (site != NONE)
        precedents = self._morph_precedents(word.lemma, slot) if is_innermost else NONE
        alternatives = self._alternatives(
            kind, candidates, self.vowels[0] if site != NONE and len(self.vowels) else 0
        )
        self.network.note(key("change", word.change))
        if word.lemma.inflection_class:
            self.network.note(word.lemma.inflection_class, _LOUD)
        if near:
            self.network.note(key("stem syllables", self._syllables(stem)), _LOUD)
        around = self._skeleton_bag(facts.prefix) if site == NONE else self._vowel_bag(site, near)
        return Decision(
            alternatives,
            self.bundles.bag(word.bundle, at),
            around,
            word.lemma.bag if near else NONE,
            precedents,
        )

    def _look_back(self, stem: Text, done: Affixes, prefix: bool) -> bool:
        """Fill `letters`, `vowels` and `morphs`, and say whether the lemma still shows."""
        inventory, near, on_this_side = self.inventory, True, False
        self.letters.clear()
        self.vowels.clear()
        self.morphs.clear()
        for at in range(len(stem)):
            self.letters.append(stem[-1 - at if prefix else at])
        for item in done:
            if item < 0:
                self.morphs.append(item)
                on_this_side = inventory.slots[inventory.options[~item].slot].prefix == prefix
            elif on_this_side:
                self.letters.append(item)
                near = near and (not inventory.vowel_number(item) or inventory.sound(item) & NEUTRAL > 0)
        for at in range(len(self.letters) - 1, -1, -1):
            letter = self.letters[at]
            if (
                len(self.vowels) < 3
                and inventory.vowel_number(letter)
                and not contains(self.vowels[:], letter)
            ):
                self.vowels.append(letter)
        return near

    def _syllables(self, stem: Text) -> int:
        """Up to three, in its last word. Many languages give a short stem other affixes."""
        count, vowel = 0, 0
        for letter in stem:
            follows_vowel, vowel = vowel, self.inventory.vowel_number(letter)
            count = 0 if letter == _SPACE else count + (vowel > 0 and not follows_vowel)
        return min(count, 3)

    def _skeleton_bag(self, prefix: bool) -> int:
        network, letters, kinds = self.network, self.letters[-2:], 1
        for letter in letters:
            kinds = 2 * kinds + (self.inventory.vowel_number(letter) > 0)
        network.note(key("skeleton"))
        network.note(key("last letter", prefix, letters[-1:]))
        network.note(key("last letters", prefix, letters))
        network.note(key("last kind", prefix, kinds % 2))
        before, last = self.inventory.sound(letters[0]), self.inventory.sound(letters[-1])
        network.note(key("last sound", prefix, last & MANNER), _LOUD)
        network.note(key("last sounds", prefix, before & (MANNER | FRICATIVE), last & (MANNER | FRICATIVE)))
        network.note(key("last kinds", prefix, kinds))
        network.note(key("last vowel", prefix, self.vowels[:1]))
        if len(self.vowels):
            # Consonants may harmonise too, as in Kazakh `-qa` and `-ke`.
            network.note(key("last backness", prefix, self.inventory.sound(self.vowels[0]) & BACKNESS), _LOUD)
        network.note(key("after", self.morphs[-1:]))
        network.note(key("after two", self.morphs[-2:]))
        for morph in self.morphs:
            network.note(key("has", morph))
        return network.bag()

    def _vowel_bag(self, site: int, near: bool) -> int:
        network = self.network
        network.note(key("vowel"))
        network.note(key("site", site))
        network.note(key("first vowel", near))
        for size in range(1, 4):
            network.note(key("vowels", size, self.vowels[:size]))
        self._note_harmony()
        network.note(key("vowel before last", self.vowels[1:2]))
        for vowel in self.vowels:
            network.note(key("has vowel", vowel))
        network.note(key("vowel after", self.letters[-1:]))
        network.note(key("vowel after", self.letters[-2:]))
        network.note(key("vowel after morph", self.morphs[-2:-1]))
        return network.bag()

    def _note_harmony(self) -> None:
        """The sound of the last vowel, and of the last that is not neutral, with how many lie between."""
        inventory, network, trigger, passed = self.inventory, self.network, 0, 0
        last = inventory.sound(self.vowels[0]) if len(self.vowels) else 0
        for at in range(len(self.letters) - 1, -1, -1):
            if inventory.vowel_number(self.letters[at]):
                sound = inventory.sound(self.letters[at])
                if not sound & NEUTRAL:
                    trigger = sound & BACKNESS
                    break
                passed += 1
        network.note(key("backness", last & (BACKNESS | NEUTRAL)), _LOUD)
        network.note(key("rounding", last & ROUND))
        network.note(key("trigger", trigger))
        network.note(key("trigger across", trigger, min(passed, 4)))

    def _morph_precedents(self, lemma: Lemma, slot: int) -> int:
        start, end = self.lemmas.history_of(lemma.history, lemma.without).morphs
        for morph in self.lemmas.precedents.morphs[start:end]:
            if morph.slot == slot and morph.sole != lemma.without:
                self.network.note(key("had", slot, morph.skeleton))
                self.network.note(key("had vowel", morph.vowel))
                self.favoured.append(morph.skeleton)
                self.favoured.append(morph.vowel)
        return self.network.bag()

    def _stem_precedents(
        self, lemma: Lemma, suffix: int, prefix: int, candidates: int, distance: int, later: Later
    ) -> int:
        """What this letter became in those of the lemma's stems that go on as `later`."""
        inventory = self.inventory
        (start, end), (first, last) = (
            self.lemmas.history_of(lemma.history, lemma.without).stems,
            inventory.candidates[candidates].options,
        )
        options, closest = inventory.options[first:last], _LEVELS
        self.favoured.clear()
        self.levels.clear()
        for _ in options:
            self.levels.append(_LEVELS)
        for stem in self.lemmas.precedents.stems[start:end]:
            action = self._action(stem, distance, later) if stem.sole != lemma.without else NONE
            level = 1 if inventory.onset(stem.suffix) == inventory.onset(suffix) else 2
            level = 0 if stem.suffix == suffix and stem.prefix == prefix else level
            for at, option in enumerate(options):
                if option.name == action:
                    self.levels[at], closest = min(level, self.levels[at]), min(level, closest)
        for at, option in enumerate(options):
            for level in range(self.levels[at], _LEVELS):
                self.network.note(key("was", level, option.name))
                if level == closest:
                    self.favoured.append(option.name)
        return self.network.bag()

    def _action(self, stem: StemPrecedent, distance: int, later: Later) -> int:
        """What `stem` does so far from the end; `NONE` if it differs from `later` on the way there."""
        edits, action = 0, KEPT
        for edit in self.lemmas.precedents.edits[stem.edits.start : stem.edits.end]:
            if edit.distance < distance:
                edits = with_edit(edits, edit.distance, edit.action)
            elif edit.distance == distance:
                action = edit.action
        return action if edits == later.edits else NONE

    def _alternatives(self, kind: int, candidates: int, letter: int) -> Span:
        """`letter` is the one to edit, or the vowel before this one."""
        name = key("choice", candidates, letter, self.favoured[:])
        number = self.choice_numbers.get(name, NONE)
        if number != NONE:
            return self.choices[number]
        inventory, network, start = self.inventory, self.network, len(self.network.alternatives)
        (first, end), affinity, _ = inventory.candidates[candidates]
        for option in range(first, end):
            name_of_option, text, labels, prior, _ = inventory.options[option]
            for label in inventory.labels[labels.start : labels.end]:
                network.note(label)
            if kind == _EDIT:
                network.note(key("edit of", letter, name_of_option))
            elif kind == _VOWEL:
                vowel = inventory.letters[text.start]
                row = inventory.vowel_number(letter) * inventory.vowel_count
                pair = inventory.vowel_pairs[row + inventory.vowel_number(vowel) - 1]
                network.note(key("echo at", candidates, vowel == letter))
                network.note(key("echo", vowel == letter))
                network.note(key("harmonious", pair.harmonious))
                prior += affinity * pair.log_affinity
            prior += _PRECEDENT_BONUS * contains(self.favoured[:], name_of_option)
            network.alternatives.append(Alternative(option, network.bag(), prior))
        self.choice_numbers[name] = len(self.choices)
        self.choices.append(Span(start, len(network.alternatives)))
        return self.choices[-1]
