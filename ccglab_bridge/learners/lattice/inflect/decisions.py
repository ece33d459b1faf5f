"""A word as a series of decisions.

The stem comes first, one letter of the lemma at a time from the right. Then each slot of the bundle takes a
consonant skeleton, perhaps empty, and each vowel in that is chosen. `kitap` with `N;PL;LOC` is: `p` stays;
PL is `l_r`; `a`; LOC is `d_`; `a`. Training, scoring and generation all take these same steps.
"""

from collections.abc import Iterator, Sequence

from ccglab_bridge.learners.lattice.edits import SAME, change_of
from ccglab_bridge.learners.lattice.inflect.candidates import MorphInventory, vowel_site
from ccglab_bridge.learners.lattice.inflect.features import (
    Blueprint,
    Context,
    Decision,
    FeatureExtractor,
    LemmaFeatures,
    Letter,
)
from ccglab_bridge.learners.lattice.phonology import VOWEL
from ccglab_bridge.learners.lattice.segmented import Morph


class DecisionMaker:
    def __init__(self, inventory: MorphInventory, features: FeatureExtractor) -> None:
        self._inventory = inventory
        self._features = features

    def edit(
        self, lemma: LemmaFeatures, blueprint: Blueprint, letter: Letter, later: tuple[str, ...]
    ) -> Decision:
        """What becomes of `letter`, given what became of the `later` ones."""
        around = self._features.letter_bag(letter.features, later)
        precedents = self._features.edit_precedents(lemma, blueprint.triggers, later)
        return Decision(letter.candidates, blueprint.stem_bag, around, lemma.bag, precedents)

    def skeleton(self, lemma: LemmaFeatures, blueprint: Blueprint, at: int, context: Context) -> Decision:
        slot = blueprint.slots[at]
        shared = (
            self._inventory.skeletons_of(slot),
            blueprint.slot_bags[at],
            self._features.skeleton_bag(context, slot.prefix),
        )
        if not context.near:
            return Decision(*shared)
        return Decision(
            *shared, lemma.bag, None if context.morphs else self._features.morph_precedents(lemma, slot)
        )

    def vowel(
        self, lemma: LemmaFeatures, blueprint: Blueprint, at: int, site: str, context: Context
    ) -> Decision:
        shared = (
            self._inventory.vowels(site, context.vowels[-1:]),
            blueprint.slot_bags[at],
            self._features.vowel_bag(context, site),
        )
        if not context.near:
            return Decision(*shared)
        innermost = len(context.morphs) == 1
        return Decision(
            *shared,
            lemma.bag,
            self._features.morph_precedents(lemma, blueprint.slots[at]) if innermost else None,
        )

    def of_stem(
        self, lemma: LemmaFeatures, blueprint: Blueprint, actions: tuple[str, ...]
    ) -> Iterator[tuple[Decision, str]]:
        for letter in lemma.letters:
            yield self.edit(lemma, blueprint, letter, actions[letter.at + 1 :]), actions[letter.at]

    def of_affixes(
        self, lemma: LemmaFeatures, blueprint: Blueprint, stem: str, morphs: Sequence[Morph]
    ) -> Iterator[tuple[Decision, str]]:
        """Each decision that puts `morphs` round `stem`, with its answer."""
        waiting, word, prefixes = list(reversed(morphs)), stem, False
        context = self._features.context(str(change_of(lemma.lemma, stem)), word, False)
        for at, slot in enumerate(blueprint.slots):
            if slot.prefix and not prefixes:
                prefixes, context = True, self._features.context(context.change, word, True, context.morphs)
            text = waiting.pop().text if waiting and waiting[-1].slot == slot else ""
            skeleton = self._inventory.phonology.skeleton(text)
            yield self.skeleton(lemma, blueprint, at, context), skeleton
            if text:
                context, word = context._replace(morphs=(*context.morphs, f"{slot} {skeleton}")), word + text
            for place, letter in enumerate(text):
                if is_vowel := skeleton[place] == VOWEL:
                    yield self.vowel(lemma, blueprint, at, vowel_site(slot, skeleton, place), context), letter
                context = context.after(letter, is_vowel)


def edits_to(lemma: LemmaFeatures, stem: str) -> list[tuple[str, ...]]:
    """Every way in which the edits open to a lemma's letters spell `stem`."""
    text, edited = lemma.lemma, len(lemma.lemma)
    ways: list[tuple[str, tuple[str, ...]]] = [(stem, ())]
    for at, candidates, _ in lemma.letters:
        kept, same = text[at + 1 : edited], (SAME,) * (edited - at - 1)
        ways = [
            (rest[: len(rest) - len(spelled)], (action, *same, *later))
            for rest, later in ways
            for action in candidates.options
            if rest.endswith(spelled := action.replace(SAME, text[at]) + kept)
        ][:64]
        edited = at
    return [(SAME,) * edited + later for rest, later in ways if rest == text[:edited]]
