"""What a run recorded of each word, and the counts that its plots draw."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, zip_longest
from typing import Any

from ccglab_bridge.ccg.derivations import Meaning
from ccglab_bridge.data.schemes import RootedWord, functions_of
from ccglab_bridge.data.splits import Split
from ccglab_bridge.evaluation.browsing import Grid
from ccglab_bridge.formats.notation import lf_text


@dataclass(frozen=True, slots=True)
class Reading:
    lf: str
    functions: tuple[str, ...]
    probability: float
    score: float | None = None

    @classmethod
    def of(cls, meaning: Meaning) -> "Reading":
        return cls(
            lf_text(meaning.lf), functions_of(meaning.lf), round(meaning.probability, 9), meaning.score
        )

    @classmethod
    def from_json(cls, reading: Mapping[str, Any]) -> "Reading":
        return cls(reading["lf"], tuple(reading["functions"]), reading["probability"], reading.get("score"))

    def to_json(self) -> dict[str, Any]:
        return {
            "lf": self.lf,
            "functions": self.functions,
            "score": self.score,
            "probability": self.probability,
        }


@dataclass(frozen=True, slots=True)
class WordRecord:
    """One line of `train.jsonl` or `test.jsonl`. Functions go innermost first."""

    word: str
    lemma: str
    tags: str
    lf: str
    functions: tuple[str, ...]
    splits: tuple[Split, ...] = ()
    segments: tuple[str, ...] = ()
    tokens: tuple[str, ...] = ()
    """What the parser was given for a test word."""
    readings: tuple[Reading, ...] = ()
    rank: int | None = None
    """The place of the right meaning among `readings`, from 1."""
    error: str = ""
    changes: Mapping[int, float] = field(default_factory=dict)
    """The weight that this word added to each entry, by key, where the learner kept count."""
    root: str = ""
    category: str = ""
    any_reading: bool | None = None
    """Whether the first meaning is one that the word can have, where that was judged."""

    @property
    def correct(self) -> bool:
        return self.rank == 1

    @property
    def tested(self) -> bool:
        """A test word is either right or has an error."""
        return self.correct or bool(self.error)

    @classmethod
    def of(cls, word: RootedWord, splits: Iterable[Split] = ()) -> "WordRecord":
        about = word.form, word.lemma, word.tags, lf_text(word.lf), word.functions
        return cls(*about, tuple(splits), root=word.root, category=word.category)

    def answered(
        self,
        segments: Iterable[str],
        tokens: Iterable[str],
        readings: Iterable[Reading],
        rank: int | None,
        error: str | None,
    ) -> "WordRecord":
        """This word as a test word."""
        return replace(
            self,
            segments=tuple(segments),
            tokens=tuple(tokens),
            readings=tuple(readings),
            rank=rank,
            error=error or "",
        )

    @classmethod
    def from_json(cls, line: Mapping[str, Any]) -> "WordRecord":
        return cls(
            line["word"],
            line.get("lemma", ""),
            line.get("tags", ""),
            line["lf"],
            tuple(line["functions"]),
            tuple(map(Split.from_json, line.get("splits", ()))),
            tuple(line.get("segments") or ()),
            tuple(line.get("tokens") or ()),
            tuple(map(Reading.from_json, line.get("meanings", ()))),
            line.get("rank"),
            line.get("error") or "",
            {int(key): change for key, change in line.get("changes", {}).items()},
            line.get("root", ""),
            line.get("category", ""),
            line.get("any_reading"),
        )

    def to_json(self) -> dict[str, Any]:
        line: dict[str, Any] = {"word": self.word, "lemma": self.lemma}
        if self.root:
            line |= {"root": self.root, "category": self.category}
        splits = [split.to_json() for split in self.splits]
        line |= {"tags": self.tags, "functions": self.functions, "lf": self.lf, "splits": splits}
        if self.segments or self.tested:
            line["segments"] = self.segments or None
        if self.tested:
            # A test word's split may have been chosen by its mean.
            for written, split in zip(splits, self.splits, strict=True):
                written["mean"] = None if split.mean is None else round(split.mean, 6)
            line |= {"tokens": self.tokens, "meanings": [reading.to_json() for reading in self.readings]}
            line |= {"correct": self.correct, "rank": self.rank, "error": self.error or None}
        if self.any_reading is not None:
            line["any_reading"] = self.any_reading
        return line | ({"changes": self.changes} if self.changes else {})


@dataclass(frozen=True, slots=True)
class Band:
    """The test words that have one number of suffixes."""

    suffixes: int
    words: int
    first: int
    in_best_three: int


def accuracy_by_suffixes(records: Iterable[WordRecord]) -> list[Band]:
    groups: dict[int, list[WordRecord]] = {}
    for record in records:
        groups.setdefault(len(record.functions), []).append(record)
    return [
        Band(
            suffixes,
            len(group),
            sum(record.correct for record in group),
            sum(record.rank in (1, 2, 3) for record in group),
        )
        for suffixes, group in sorted(groups.items())
    ]


def _aligned(gold: Sequence[str], predicted: Sequence[str]) -> Iterator[tuple[str | None, str | None]]:
    missed, extra = [], list(predicted)
    for function in gold:
        if function in extra:
            extra.remove(function)
            yield function, function
        else:
            missed.append(function)
    yield from zip_longest(missed, extra)


def confusions(records: Iterable[WordRecord]) -> Counter[tuple[str | None, str | None]]:
    """(right, predicted) functions in each word's best meaning.

    Functions on both sides pair off first, and the rest pair from the root outwards. One that is
    left over pairs with `None`.
    """
    return Counter(
        pair
        for record in records
        for pair in _aligned(record.functions, record.readings[0].functions if record.readings else ())
    )


def confusion_grid(records: Iterable[WordRecord], none: str = "(none)") -> Grid:
    """`confusions` as a square: right functions down, predicted ones across, `none` last."""
    counts = confusions(records)
    functions = [*sorted({function for pair in counts for function in pair if function}), None]
    labels = [function or none for function in functions]
    return Grid(labels, labels, [[counts.get((gold, found)) for found in functions] for gold in functions])


def boundary_cosines(records: Iterable[WordRecord]) -> list[float | None]:
    """The cosine of each distinct (prefix, longer prefix) that some candidate split compares."""
    cosines: dict[tuple[str, str], float | None] = {}
    for split in (split for record in records for split in record.splits):
        cosines.update(zip(pairwise(accumulate(split.segments)), split.cosines, strict=False))
    return list(cosines.values())
