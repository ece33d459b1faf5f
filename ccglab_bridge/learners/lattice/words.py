"""Training rows cut into morphs: what alignment finds, and all that the rest of the learner sees."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ccglab_bridge.learners.lattice.edits import Change, actions_of, change_of
from ccglab_bridge.learners.lattice.sounds import Sounds

SECOND = "\x03"
"""Ends the name of a tag's second slot."""
COPIES = {"\x10": None, "\x14": 4, "\x13": 3, "\x12": 2}
"""Marks that stand in an affix for a copy of the lemma, or of so many of its first letters."""


def with_copies(text: str, lemma: str) -> str:
    """`text` with its marks of reduplication spelled out."""
    if not text.isprintable():
        for mark, length in COPIES.items():
            text = text.replace(mark, lemma[:length])
    return text


class Affix(NamedTuple):
    slot: str
    text: str

    @property
    def tag(self) -> str:
        return self.slot.removesuffix(SECOND)


class Word(NamedTuple):
    """Both kinds of affix are listed from the stem outward."""

    lemma: str
    tags: str
    tokens: int
    word_class: str
    stem: str
    prefixes: tuple[Affix, ...]
    suffixes: tuple[Affix, ...]

    @property
    def form(self) -> str:
        before = "".join([affix.text for affix in reversed(self.prefixes)])
        return with_copies(before + self.stem + "".join([affix.text for affix in self.suffixes]), self.lemma)

    @property
    def actions(self) -> tuple[str, ...]:
        return actions_of(self.lemma, self.stem)

    @property
    def change(self) -> Change:
        return change_of(self.lemma, self.stem)


@dataclass(frozen=True, slots=True)
class Alignment:
    sounds: Sounds
    systems: dict[str, str]
    """For each word class, the class whose morphemes it uses."""
    orders: dict[str, tuple[list[str], list[str]]]
    """For each system, its slots from the stem outward: of suffixes, and of prefixes."""
    words: list[Word]

    def to_json(self) -> dict[str, Any]:
        sounds = {"vowels": self.sounds.vowels, "harmony": self.sounds.harmony}
        return sounds | {"systems": self.systems, "orders": self.orders, "words": self.words}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Alignment":
        words = [
            Word(
                lemma,
                tags,
                tokens,
                word_class,
                stem,
                tuple(map(Affix._make, left)),
                tuple(map(Affix._make, right)),
            )
            for lemma, tags, tokens, word_class, stem, left, right in data["words"]
        ]
        return cls(Sounds(data["vowels"], data["harmony"]), data["systems"], data["orders"], words)
