"""What a run recorded of each word, and the counts that its plots draw."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise, zip_longest
from typing import Any

from ccglab_bridge.evaluation.browsing import Grid


@dataclass(frozen=True, slots=True)
class Split:
    """A candidate segmentation, with one cosine per boundary (`None`: a vector is missing)."""

    segments: tuple[str, ...]
    cosines: tuple[float | None, ...]
    kept: bool
    reason: str = ""

    @property
    def mean(self) -> float | None:
        known = [cosine for cosine in self.cosines if cosine is not None]
        return sum(known) / len(known) if known and len(known) == len(self.cosines) else None


@dataclass(frozen=True, slots=True)
class Reading:
    lf: str
    functions: tuple[str, ...]
    probability: float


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
    correct: bool = False
    rank: int | None = None
    error: str = ""
    changes: Mapping[int, float] = field(default_factory=dict)
    """The weight that this word added to each entry, by key, where the learner kept count."""

    @classmethod
    def from_json(cls, line: Mapping[str, Any]) -> "WordRecord":
        return cls(
            line["word"],
            line.get("lemma", ""),
            line.get("tags", ""),
            line["lf"],
            tuple(line["functions"]),
            tuple(
                Split(tuple(each["segments"]), tuple(each["cosines"]), each["kept"], each.get("reason") or "")
                for each in line.get("splits", ())
            ),
            tuple(line.get("segments") or ()),
            tuple(line.get("tokens") or ()),
            tuple(
                Reading(each["lf"], tuple(each["functions"]), each["probability"])
                for each in line.get("meanings", ())
            ),
            line.get("correct", False),
            line.get("rank"),
            line.get("error") or "",
            {int(key): change for key, change in line.get("changes", {}).items()},
        )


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
            sum(record.correct or record.rank in (1, 2, 3) for record in group),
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
