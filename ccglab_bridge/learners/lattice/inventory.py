"""What generation can choose from: each slot's shapes, each shape's vowels, and each letter's fates."""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from itertools import combinations, pairwise, permutations
from math import log
from typing import NamedTuple

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.choices import Menu
from ccglab_bridge.learners.lattice.edits import SAME
from ccglab_bridge.learners.lattice.sounds import HIDDEN_VOWEL
from ccglab_bridge.learners.lattice.words import SECOND, Affix, Alignment

SURE = 12
"""A vowel seen this often in each of its spellings has no others."""
FEW = 30
"""A shape seen fewer times than this may have variants that were not seen."""
VARIANT = 2.0
UNSEEN_VOWEL = 4.0
"""The costs of such a variant, and of a vowel that harmony does not suggest."""
FAR, FIRST = 3, 4
"""Zones count syllables from the end of a lemma, up to `FAR`; the first letter has its own."""


class Slot(NamedTuple):
    name: str
    """Unique in the model."""
    side: str
    """`>` for a suffix, `<` for a prefix."""
    own_name: str
    """As an affix has it."""


class Frame(NamedTuple):
    """What a tag bundle says about a word before its lemma is known."""

    name: str
    system: str
    tags: tuple[str, ...]
    """Those that tell this bundle from others."""
    pairs: tuple[str, ...]
    slots: tuple[Slot, ...]
    """Those that were ever filled: suffixes from the stem outward, then prefixes."""
    first_suffix: str
    first_prefix: str


def site_of(slot: str, shape: str, at: int) -> str:
    """A vowel's place, named alike in shapes that differ only in how they begin."""
    return f"{slot} {shape[max(0, at - 1) : at]} {shape[at:]}" if at > 1 else f"{slot} {shape[at:]}"


class Inventory:
    """Prefixes are held backward, so that all affixes read outward."""

    def __init__(self, alignment: Alignment) -> None:
        self.alignment = alignment
        self.sounds = sounds = alignment.sounds
        self.shapes: dict[str, Counter[str]] = defaultdict(Counter)
        self.vowels: dict[str, Counter[str]] = defaultdict(Counter)
        self.tags: dict[str, Counter[str]] = defaultdict(Counter)
        self.sizes: Counter[str] = Counter()
        self.actions: dict[tuple[str, int, str], Counter[str]] = defaultdict(Counter)
        self.system_of: dict[str, str] = {}
        affixes: Counter[tuple[str, str, Affix]] = Counter()
        for word in alignment.words:
            system = self.system_of[word.tags] = alignment.systems[word.word_class]
            affixes.update([(system, ">", affix) for affix in word.suffixes])
            affixes.update([(system, "<", affix) for affix in word.prefixes])
            if word.stem != word.lemma:
                for letter, zone, action in zip(
                    word.lemma, self.zones(word.lemma), word.actions, strict=True
                ):
                    if action != SAME:
                        self.actions[system, zone, letter][action] += 1
                    if action != SAME and (not action or SAME in action):
                        self.actions[system, zone, sounds.kind(letter) + "*"][action] += 1
        for tags, count in Counter(word.tags for word in alignment.words).items():
            self.sizes[self.system_of[tags]] += count
            self.tags[self.system_of[tags]].update(dict.fromkeys(Tags(tags).parts, count))
        for (system, side, (slot, text)), count in affixes.items():
            name, outward = system + side + slot, text[::-1] if side == "<" else text
            shape = sounds.shape(outward)
            self.shapes[name][shape] += count
            for at, letter in enumerate(outward):
                if shape[at] == HIDDEN_VOWEL:
                    self.vowels[site_of(name, shape, at)][letter] += count
        self.onsets = self._alternating_onsets()
        for name, (system, tag) in {s + side + a.slot: (s, a.tag) for s, side, a in affixes}.items():
            if (silent := self.tags[system][tag] - self.shapes[name].total()) > 0:
                self.shapes[name][""] = silent
        self.followers = Counter(
            pair
            for stem in {word.form for word in alignment.words}
            for pair in pairwise(sounds.vowels_of(stem))
        )
        self.frame = lru_cache(1 << 14)(self._frame)
        self.action_menu = cache(self._action_menu)
        self.shape_menu = cache(self._shape_menu)
        self.vowel_menu = cache(self._vowel_menu)

    def zones(self, lemma: str) -> list[int]:
        shape, zones, zone = self.sounds.shape(lemma), [], 0
        for at in reversed(range(len(lemma))):
            if zone < FAR and shape[at] != HIDDEN_VOWEL and shape[at + 1 : at + 2] == HIDDEN_VOWEL:
                zone += 1
            zones.append(zone)
        return [FIRST if zone else 0, *zones[-2::-1]]

    def _frame(self, bundle: str) -> Frame:
        tags = set(Tags(bundle).parts)
        system = self.system_of.get(bundle) or max(
            self.sizes, key=lambda name: (len(tags & self.tags[name].keys()), self.sizes[name])
        )
        slots, firsts = [], []
        for side, order in zip("><", self.alignment.orders[system], strict=True):
            own = [
                Slot(system + side + name, side, name) for name in order if name.removesuffix(SECOND) in tags
            ]
            slots += (filled := [slot for slot in own if slot.name in self.shapes])
            usual = (s.name for s in filled if self.shapes[s.name][""] < self.shapes[s.name].total() / 2)
            firsts.append(next(usual, ""))
        telling = tuple(tag for tag in sorted(tags) if self.tags[system][tag] < self.sizes[system])
        pairs = tuple(map(" ".join, combinations(telling, 2)))
        return Frame(" ".join(sorted(tags)), system, telling, pairs, tuple(slots), *firsts)

    def _action_menu(self, system: str, zone: int, letter: str) -> Menu:
        """What this letter became here, and what many others of its kind did."""
        options = {SAME, *self.actions.get((system, zone, letter), ())}
        if zone != FAR and (usual := self.actions.get((system, zone, self.sounds.kind(letter) + "*"))):
            options.update(action for action, count in usual.items() if count >= max(2, usual.total() / 100))
        ordered = sorted(options)
        return Menu(ordered, [(action, f"{SAME in action}{min(2, len(action))}") for action in ordered])

    def _shape_menu(self, slot: str, variants: bool) -> Menu:
        """A slot's shapes. A variant begins differently from a rare shape, and borrows that one's weights."""
        shapes = self.shapes[slot]
        options = {shape: (shape, 0.0) for shape in sorted(shapes)}
        for shape, count in shapes.most_common() if variants else ():
            for old, new in self.onsets:
                if count < FEW and shape.startswith(old) and len(shape) > len(old):
                    options.setdefault(new + shape[len(old) :], (shape, -VARIANT - log(1 + count)))
        traits = [
            (
                slot + model,
                shape[:1],
                slot + model.replace(HIDDEN_VOWEL, "")[-2:],
                shape and str(shape[0] == HIDDEN_VOWEL),
            )
            for shape, (model, _) in options.items()
        ]
        return Menu(list(options), traits, [score for _, score in options.values()])

    def _alternating_onsets(self) -> list[tuple[str, str]]:
        """Pairs of first letters, or none, by which the shapes of several slots differ."""
        pairs: Counter[tuple[str, str]] = Counter()
        for shapes in self.shapes.values():
            usual = [shape for shape, _ in shapes.most_common(6)]
            for one, other in permutations(usual, 2):
                if one[1:] == other:
                    pairs[one[0], ""] += 1
                elif one[1:] == other[1:] != "" and HIDDEN_VOWEL not in one[0] + other[0]:
                    pairs[one[0], other[0]] += 1
        return [pair for pair, count in pairs.most_common(8) if count > 1]

    def _vowel_menu(self, site: str, previous: str) -> Menu:
        seen, sounds = self.vowels.get(site, Counter()), self.sounds
        options = sorted(seen if seen.total() >= SURE * (1 + len(seen)) else sounds.vowels)

        def affinity(vowel: str) -> float:
            after_any = sum(self.followers[other, vowel] for other in sounds.vowels)
            return (self.followers[previous, vowel] + (1 if vowel == previous else 0.3)) / (after_any + 2)

        def prior(vowel: str) -> float:
            """What a site with few examples falls back on."""
            plausible = sounds.unharmonised(vowel) in sounds.unharmonised("".join(seen))
            return 2 * log(affinity(vowel)) / (1 + seen.total()) - (0 if plausible else UNSEEN_VOWEL)

        harmonious = {max(members, key=affinity) for members in sounds.harmony}
        return Menu(
            options,
            [(v, str(v == previous), sounds.unharmonised(v), str(v in harmonious)) for v in options],
            [prior(v) for v in options],
        )
