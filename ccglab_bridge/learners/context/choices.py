"""A word with its candidate readings, in numbers. They are packed as bytes, since millions are joined."""

from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise, repeat
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.data.sentences.values import WordReading

Floats: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]
Key = TypeVar("Key", bound=Hashable)

FEATURE_BYTES = array("i").itemsize
NO_FEATURE = -1


class RunningNumbers(dict[Key, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Key) -> int:
        self[key] = number = len(self)
        return number


def numbered(keys: Sequence[Key]) -> tuple[list[Key], Indices]:
    """The distinct keys, and the place of each key among them."""
    distinct = list(dict.fromkeys(keys))
    places = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(places.__getitem__, keys), np.intp, len(keys))


class FeatureNumbers:
    """Numbers for features such as `Case=Dat`: those of `names`, or if there are none, any that comes."""

    def __init__(self, names: Iterable[str] | None = None) -> None:
        self._grows = names is None
        self.numbers = RunningNumbers[str]()
        self.numbers.update((name, number) for number, name in enumerate(names or ()))

    def packed(self, names: Iterable[str]) -> bytes:
        numbers = self.numbers
        return array("i", [numbers[name] for name in names if self._grows or name in numbers]).tobytes()

    def column(self, names: Sequence[str]) -> Indices:
        """A number for each name; `NO_FEATURE` for an empty or unknown one."""
        if self._grows:
            return np.array([self.numbers[name] if name else NO_FEATURE for name in names], np.intp)
        return np.fromiter(map(self.numbers.get, names, repeat(NO_FEATURE)), np.intp, len(names))

    def pairs(
        self, firsts: Sequence[str], first: Indices, seconds: Sequence[str], second: Indices
    ) -> Indices:
        """The `column` of `firsts[first[i]]` joined to `seconds[second[i]]`, each pair spelled only once."""
        heads, head = numbered(firsts)
        pairs, pair = np.unique(head[first] * len(seconds) + second, return_inverse=True)
        parts = zip((pairs // len(seconds)).tolist(), (pairs % len(seconds)).tolist(), strict=True)
        return self.column([heads[one] and f"{heads[one]} {seconds[other]}" for one, other in parts])[pair]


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


class CandidateRows(NamedTuple):
    """Many of `Candidate`, field by field. Rows of `features` are filled up with `NO_FEATURE`."""

    readings: Sequence[WordReading]
    features: Indices
    evidence: Floats
    guesses: Sequence[bool]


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

    @classmethod
    def of_rows(
        cls, word_features: Sequence[bytes], word: Indices, candidates: CandidateRows
    ) -> Iterator["WordChoice"]:
        """One for each word. `word` says whose each row is, in order."""
        readings, features, evidence, guesses = candidates
        present = features != NO_FEATURE
        sizes, numbers = present.sum(axis=1, dtype=np.intc), features[present].astype(np.intc)
        starts = np.searchsorted(word, np.arange(len(word_features) + 1))
        spans = pairwise(np.append(0, sizes.cumsum())[starts].tolist())
        for own, (start, end), (first, last) in zip(
            word_features, pairwise(starts.tolist()), spans, strict=True
        ):
            yield cls(
                own,
                readings[start:end],
                numbers[first:last].tobytes(),
                sizes[start:end].tobytes(),
                evidence[start:end].tobytes(),
                guesses[start:end],
            )
