"""What each training lemma's forms did: the stems that they had, and their innermost morphs.

In training, a word is no precedent for itself, as a new form would have none of its own. So each precedent
names its `sole` bundle if only one shows it. Lemmas that end alike are kin: a compound inflects as its head
does, and a loan like others from its source. And a lemma is the precedent for the cell that it is cited in:
Hungarian lengthens the last vowel of `kutya` in nearly every form, but not in the nominative.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple, TypeVar

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.jit import HashTable, Span, compilable, key, letters_of, stored
from ccglab_bridge.learners.lattice.edits import SAME, actions_of, change_of
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Inventory, skeleton_number
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.segmented import Alignment, Morph, SegmentedWord
from ccglab_bridge.learners.lattice.sounds import NEUTRAL

Deed = TypeVar("Deed", bound=Hashable)

_MOST_PRECEDENTS, _MOST_TRAITS = 12, 5
"""For one point in a word, and of one kind."""
SHORTEST_ENDING, LONGEST_ENDING, _MOST_KIN = 2, 6, 5
_CITED_WORDS, _CITED_SHARE = 3, 0.75
"""So many of a bundle's words are their own lemmas, if lemmas are cited in it."""


class Membership(NamedTuple):
    """A word's inflection class, or `NONE` if that is in doubt."""

    of_lemma: int
    without_word: int
    """As the lemma's other words show it."""


class PastEdit(NamedTuple):
    distance: int
    """From the lemma's end."""
    action: int


class StemPrecedent(NamedTuple):
    suffix: int
    prefix: int
    """With `suffix`: the nearest slots that are mostly overt, on which a stem's change may depend."""
    edits: Span
    """From the right."""
    sole: int


class MorphPrecedent(NamedTuple):
    slot: int
    skeleton: int
    vowel: int
    """The keys of the skeleton and of the first vowel."""
    sole: int


class Trait(NamedTuple):
    """A feature that all the lemma's decisions see."""

    name: int
    sole: int


class OtherClass(NamedTuple):
    """The lemma's inflection class without the word of one bundle, where that differs."""

    number: int
    sole: int


class History(NamedTuple):
    stems: Span
    morphs: Span
    traits: Span
    inflection_class: int
    other_classes: Span


@compilable
@dataclass(frozen=True, slots=True)
class Precedents:
    numbers: HashTable
    """Of each lemma's history, and of each ending's kin. It also has the bundles that lemmas are cited in."""
    histories: Sequence[History]
    stems: Sequence[StemPrecedent]
    edits: Sequence[PastEdit]
    morphs: Sequence[MorphPrecedent]
    traits: Sequence[Trait]
    other_classes: Sequence[OtherClass]
    kin: Sequence[Span]
    """The histories of the first few lemmas with an ending."""


def inflection_class(precedents: Precedents, lemma: str, word_class: int) -> int:
    number = precedents.numbers.get(key("lemma", word_class, letters_of(lemma)), NONE)
    return NONE if number == NONE else precedents.histories[number].inflection_class


def _with_sole_bundles(deeds: Iterable[tuple[Hashable, Deed, int]], most: int) -> list[tuple[Deed, int]]:
    """The first `most` distinct deeds of each kind."""
    kinds: dict[Hashable, dict[Deed, int]] = defaultdict(dict)
    for kind, deed, bundle in deeds:
        if kinds[kind].setdefault(deed, bundle) != bundle:
            kinds[kind][deed] = NONE
    return [each for seen in kinds.values() for each in islice(seen.items(), most)]


class _Tabulator:
    def __init__(
        self,
        alignment: Alignment,
        inventory: Inventory,
        numbering: Numbering,
        memberships: Mapping[SegmentedWord, Membership],
    ) -> None:
        self._memberships = memberships
        self._phonology, self._order, _ = alignment
        self._inventory, self._numbering = inventory, numbering
        self.stems: list[StemPrecedent] = []
        self.edits: list[PastEdit] = []
        self.morphs: list[MorphPrecedent] = []
        self.traits: list[Trait] = []
        self.other_classes: list[OtherClass] = []
        self.bundle, self._nearest = cache(self._bundle_name), cache(self._nearest_slots)
        self._edits, self._morph = cache(self._stored_edits), cache(self._morph_facts)
        self._traits, self._trait = (
            cache(self._traits_of),
            cache(lambda *texts: key("trait", repr(texts).encode())),
        )

    def history(self, words: Sequence[SegmentedWord]) -> History:
        named = [(word, self.bundle(word.tags)) for word in words]
        stems = _with_sole_bundles(
            (
                (nearest, (*nearest, self._edits(word.lemma, word.stem)), bundle)
                for word, bundle in named
                for nearest in [self._nearest(word.tags)]
            ),
            _MOST_PRECEDENTS,
        )
        morphs = _with_sole_bundles(
            (
                (word.morphs[0].slot, self._morph(word.morphs[0]), bundle)
                for word, bundle in named
                if word.morphs
            ),
            _MOST_PRECEDENTS,
        )
        traits = _with_sole_bundles(
            (
                (kind, name, bundle)
                for word, bundle in named
                for kind, name in enumerate([*self._stem_traits(word), *self._traits(word.morphs)])
            ),
            _MOST_TRAITS,
        )
        own = self._memberships[words[0]].of_lemma if words[0] in self._memberships else NONE
        others = [
            OtherClass(other, bundle)
            for word, bundle in named
            if word in self._memberships and (other := self._memberships[word].without_word) != own
        ]
        return History(
            stored(self.stems, [StemPrecedent(*deed, sole) for deed, sole in stems]),
            stored(self.morphs, [MorphPrecedent(*deed, sole) for deed, sole in morphs]),
            stored(self.traits, [Trait(*each) for each in traits]),
            own,
            stored(self.other_classes, others),
        )

    def _bundle_name(self, tags: Tags) -> int:
        return key("bundle", self._numbering.of_bundle(tags.tokens))

    def _nearest_slots(self, tags: Tags) -> tuple[int, int]:
        slots = [self._order.rank[slot] for slot in self._order.of(tags.tokens)]
        return self._inventory.next_usual(slots, False), self._inventory.next_usual(slots, True)

    def _stored_edits(self, lemma: str, stem: str) -> Span:
        actions = enumerate(reversed(actions_of(lemma, stem)))
        return stored(
            self.edits, [PastEdit(at, key("text", letters_of(each))) for at, each in actions if each != SAME]
        )

    def _morph_facts(self, morph: Morph) -> tuple[int, int, int]:
        slot, phonology = self._order.rank[morph.slot], self._phonology
        skeleton = self._inventory.options[
            skeleton_number(self._inventory, slot, phonology.skeleton(morph.text))
        ]
        return slot, skeleton.name, key("text", letters_of(phonology.vowels_of(morph.text)[:1]))

    def _stem_traits(self, word: SegmentedWord) -> list[int]:
        """A change tells more with the suffix's onset: Finnish `kive-n` and `riste-i-n` are of two kinds."""
        change, last = change_of(word.lemma, word.stem), actions_of(word.lemma, word.stem)[-1]
        onset = self._inventory.onset(self._nearest(word.tags)[0])
        return [self._trait(change), self._trait(change, onset), self._trait(word.lemma[-1], last, onset)]

    def _traits_of(self, morphs: tuple[Morph, ...]) -> list[int]:
        """The innermost morph, and the first vowel that shows the lemma's harmony."""
        vowels = self._phonology.vowels_of("".join([morph.text for morph in morphs]))
        vowel = next((each for each in vowels if not self._phonology.sound(each) & NEUTRAL), vowels[:1])
        return [self._trait(*morphs[0]), self._trait(vowel)] if morphs else []


def _citation_bundles(words: Sequence[SegmentedWord]) -> list[Tags]:
    uses = Counter([word.tags for word in words])
    bare = Counter([word.tags for word in words if word.stem == word.lemma and not word.morphs])
    return [tags for tags, count in bare.items() if count >= max(_CITED_WORDS, _CITED_SHARE * uses[tags])]


def tabulated_precedents(
    alignment: Alignment,
    principal_parts: Sequence[SegmentedWord],
    inventory: Inventory,
    numbering: Numbering,
    memberships: Mapping[SegmentedWord, Membership],
) -> Precedents:
    by_lemma = defaultdict(list)
    for word in (*alignment.words, *principal_parts):
        by_lemma[numbering.classes[alignment.order.classes.class_of(word.tags)], word.lemma].append(word)
    table, histories = _Tabulator(alignment, inventory, numbering, memberships), list[History]()
    numbers, kin = dict[int, int](), dict[tuple[int, str], Span]()
    # In the order of a reverse dictionary, kin stand together.
    for at, (name, lemma) in enumerate(sorted(by_lemma, key=lambda each: (each[0], each[1][::-1]))):
        histories.append(table.history(by_lemma[name, lemma]))
        numbers[key("lemma", name, letters_of(lemma))] = at
        for size in range(SHORTEST_ENDING, min(len(lemma), LONGEST_ENDING) + 1):
            start, _ = kin.get((name, lemma[-size:]), (at, at))
            kin[name, lemma[-size:]] = Span(start, min(at + 1, start + _MOST_KIN))
    numbers |= {key("ending", name, letters_of(ending)): at for at, (name, ending) in enumerate(kin)}
    numbers |= {key("cited", table.bundle(tags)): 0 for tags in _citation_bundles(alignment.words)}
    return Precedents(
        HashTable.of(numbers),
        histories,
        table.stems,
        table.edits,
        table.morphs,
        table.traits,
        table.other_classes,
        [*kin.values()],
    )
