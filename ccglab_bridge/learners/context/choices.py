"""A word with its candidate readings, in numbers. They are packed as bytes, since millions are joined."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ccglab_bridge.data.sentences.values import WordReading

FEATURE_BYTES = array("i").itemsize


class FeatureNumbers:
    """Numbers for features such as `Case=Dat`: those of `names`, or if there are none, any that comes."""

    def __init__(self, names: Iterable[str] | None = None) -> None:
        self._grows = names is None
        self.numbers = {name: number for number, name in enumerate(names or ())}

    def packed(self, names: Iterable[str]) -> bytes:
        numbers = self.numbers
        if self._grows:
            return array("i", [numbers.setdefault(name, len(numbers)) for name in names]).tobytes()
        return array("i", [numbers[name] for name in names if name in numbers]).tobytes()


def packed_evidence(*measures: float) -> bytes:
    return array("f", measures).tobytes()


class Candidate(NamedTuple):
    reading: WordReading
    features: bytes
    """What the reading is, from `FeatureNumbers.packed`."""
    evidence: bytes
    """How well the training data supports it, from `packed_evidence`; always the same measures."""
    guess: bool
    """Whether it rests on a lemma or a stem's gloss that the training data lacks."""


class WordChoice(NamedTuple):
    """A word's own features, and its candidates field by field."""

    word_features: bytes
    readings: Sequence[WordReading]
    features: bytes
    sizes: bytes
    """How many of `features` each candidate has."""
    evidence: bytes
    guesses: Sequence[bool]

    @classmethod
    def of(cls, word_features: bytes, candidates: Iterable[Candidate]) -> "WordChoice":
        readings, features, evidence, guesses = zip(*candidates, strict=True)
        sizes = array("i", [len(each) // FEATURE_BYTES for each in features]).tobytes()
        return cls(word_features, readings, b"".join(features), sizes, b"".join(evidence), guesses)
