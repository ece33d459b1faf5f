"""What the decisions see of a lemma: its letters, its shape, and which of its letters may change."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ccglab_bridge.jit import NOWHERE, Span, Text, compilable, key, stored
from ccglab_bridge.learners.lattice.edits import SAME_LETTER
from ccglab_bridge.learners.lattice.inflect.candidates import zone_of
from ccglab_bridge.learners.lattice.inflect.network import Network
from ccglab_bridge.learners.lattice.inflect.precedents import (
    LONGEST_ENDING,
    SHORTEST_ENDING,
    History,
    Precedents,
)
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Inventory
from ccglab_bridge.learners.lattice.phonology import ANY_VOWEL

KEPT = key("text", [SAME_LETTER])
"""The name of the action that keeps a letter."""
AS_NEW = -1
_NO_HISTORY = History(NOWHERE, NOWHERE, NOWHERE, NONE, NOWHERE)


class Letter(NamedTuple):
    """A letter of a lemma that may change in its stem."""

    at: int
    zone: int
    candidates: int
    is_adjacent: bool
    """Whether the letter to its right may change too."""


class Lemma(NamedTuple):
    text: Span
    """Its letters, which are followed by its skeleton."""
    letters: Span
    """From the right."""
    bag: int
    history: int
    without: int
    """In training, the bundle whose form is no precedent; or `AS_NEW`, and none is."""
    inflection_class: int
    """Its key; 0 if there is none."""


class Later(NamedTuple):
    """What became of the letters to the right of one."""

    edits: int
    """A key of all that were not kept."""
    change: int
    """The same, as other lemmas can share it."""
    neighbour: int
    nearest: int
    second_nearest: int


UNEDITED = Later(0, 0, KEPT, KEPT, KEPT)


@compilable
def with_edit(edits: int, distance: int, action: int) -> int:
    """`Later.edits`, with one more."""
    return key("edits", edits, distance, action)


@compilable
def edited(later: Later, distance: int, letter: int, action: int) -> Later:
    """`later`, as the next letter to the left sees it."""
    if action == KEPT:
        return Later(later.edits, later.change, KEPT, later.nearest, later.second_nearest)
    change = key("change", later.change, min(distance, 4), letter, action)
    return Later(with_edit(later.edits, distance, action), change, action, action, later.nearest)


@compilable
@dataclass(slots=True)
class LemmaFeatures:
    inventory: Inventory
    precedents: Precedents
    network: Network
    scale: int
    known: list[Lemma] = field(default_factory=list)
    numbers: dict[int, int] = field(default_factory=dict)
    texts: list[int] = field(default_factory=list)
    letters: list[Letter] = field(default_factory=list)
    letter_bags: dict[int, int] = field(default_factory=dict)
    vowels: list[int] = field(default_factory=list)

    def of(self, text: Text, word_class: int, without: int) -> Lemma:
        name = key("lemma", text, word_class, without)
        number = self.numbers.get(name, NONE)
        if number == NONE:
            self.known.append(self._new(text, word_class, without))
            number = self.numbers[name] = len(self.known) - 1
        return self.known[number]

    def text_of(self, lemma: Lemma) -> Text:
        return self.texts[lemma.text.start : lemma.text.end]

    def history_of(self, number: int, without: int) -> History:
        return _NO_HISTORY if number == NONE or without == AS_NEW else self.precedents.histories[number]

    def _new(self, text: Text, word_class: int, without: int) -> Lemma:
        inventory, span = self.inventory, stored(self.texts, text)
        self.vowels.clear()
        for letter in text:
            self.texts.append(ANY_VOWEL if inventory.vowel_number(letter) else letter)
            if inventory.vowel_number(letter):
                self.vowels.append(letter)
        skeleton, start, group = self.texts[span.end :], len(self.letters), inventory.groups[word_class].start
        for at in range(len(text) - 1, -1, -1):
            zone = zone_of(skeleton, at)
            of_kind = inventory.numbers.get(
                key("edits", group, zone, -1 if skeleton[at] == ANY_VOWEL else -2), NONE
            )
            candidates = inventory.numbers.get(key("edits", group, zone, text[at]), of_kind)
            if candidates != NONE:
                is_adjacent = len(self.letters) > start and self.letters[-1].at == at + 1
                self.letters.append(Letter(at, zone, candidates, is_adjacent))
        own = key("lemma", word_class, text)
        history = self.precedents.numbers.get(own, NONE)
        self.network.note(own, self.scale)
        self._note_traits(history, without, self.scale)
        self._note_kin(text, word_class, history)
        number = self._inflection_class(history, without)
        named = 0 if number == NONE else key("inflection class", word_class, number)
        return Lemma(span, Span(start, len(self.letters)), self._bag(text, skeleton), history, without, named)

    def _inflection_class(self, history: int, without: int) -> int:
        _, _, _, number, (start, end) = self.history_of(history, without)
        for other in self.precedents.other_classes[start:end]:
            number = other.number if other.sole == without else number
        return number

    def _note_traits(self, history: int, without: int, scale: int) -> None:
        start, end = self.history_of(history, without).traits
        for trait in self.precedents.traits[start:end]:
            if trait.sole != without:
                self.network.note(trait.name, scale)

    def _note_kin(self, text: Text, word_class: int, own: int) -> None:
        """The traits of the other lemmas that share its longest ending: the longer, the louder."""
        for size in range(min(len(text), LONGEST_ENDING), SHORTEST_ENDING - 1, -1):
            number = self.precedents.numbers.get(key("ending", word_class, text[-size:]), NONE)
            start, end = NOWHERE if number == NONE else self.precedents.kin[number]
            others = end - start - (start <= own < end)
            if others:
                for history in range(start, end):
                    if history != own:
                        self._note_traits(history, 0, self.scale * (size - 1) // (2 * others + 1))
                break

    def _bag(self, text: Text, skeleton: Text) -> int:
        network, scale, vowels, kinds = self.network, self.scale, self.vowels[:], 0
        for size in range(1, 7):
            network.note(key("end", size, text[-size:]), scale)
            if 1 < size < 6:
                network.note(key("from the end", size, text[-size : 1 - size]), scale)
            if size < 4:
                network.note(key("start", text[:size]), scale)
                network.note(key("vowel from the end", size, vowels[-size:][: len(vowels) >= size]), scale)
        for vowel in vowels:
            kinds |= 1 << self.inventory.vowel_number(vowel) % 62
        network.note(key("all vowels", kinds), scale)
        network.note(key("last vowels", vowels[-2:]), scale)
        network.note(key("syllables", min(4, len(vowels))), scale)
        network.note(key("shape", skeleton), scale)
        network.note(key("shape of the end", skeleton[-3:]), scale)
        return network.bag()

    def letter_bag(self, lemma: Lemma, letter: Letter, later: Later) -> int:
        """What the decision on one letter sees around it."""
        later = later if letter.is_adjacent else edited(later, 0, 0, KEPT)
        name = key(
            "letter", lemma.text.start, letter.at, later.neighbour, later.nearest, later.second_nearest
        )
        bag = self.letter_bags.get(name, NONE)
        if bag == NONE:
            bag = self.letter_bags[name] = self._letter_bag(lemma, letter, later)
        return bag

    def _letter_bag(self, lemma: Lemma, letter: Letter, later: Later) -> int:
        network, text, at = self.network, self.text_of(lemma), letter.at
        skeleton, own, left = (
            self.texts[lemma.text.end : lemma.text.end + len(text)],
            text[at],
            len(text) - at,
        )
        rest, is_far = text[at:] if left <= 5 else text[at : at + 2], left > 5
        before = text[at - 1] if at else NONE
        for size in range(4):
            network.note(key("between", size, text[max(0, at - size) : at], rest, is_far))
        network.note(key("letter", own))
        network.note(key("zone", letter.zone))
        network.note(key("letter in zone", own, letter.zone))
        network.note(key("from end", min(left, 7)))
        network.note(key("from start", min(at, 3)))
        network.note(key("doubled", before == own))
        network.note(key("rest", rest[1:], is_far))
        network.note(key("left", before))
        network.note(key("right", rest[1:2]))
        network.note(key("with left", before, own))
        network.note(key("with both", before, rest[:2]))
        network.note(key("around", skeleton[max(0, at - 2) : at], skeleton[at : at + 5]))
        network.note(key("letter of", text, at))
        network.note(key("then", later.neighbour if left > 1 else NONE))
        network.note(key("later edits", later.nearest, later.second_nearest))
        return network.bag()
