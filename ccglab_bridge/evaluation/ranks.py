"""Where the right answer stands among a model's answers."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

Answer = TypeVar("Answer", bound=Hashable)

TOP = 3
"""How many answers a word is allowed in the wider score."""


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def rank_of(right: Answer, answers: Sequence[Answer]) -> int | None:
    """The place of `right` among `answers`, from 1; `None` for a miss."""
    return answers.index(right) + 1 if right in answers else None


def pooled(answers: Iterable[tuple[Answer, float]]) -> list[Answer]:
    """Distinct answers, best first, where the probabilities of equal ones add up."""
    totals: dict[Answer, float] = {}
    for answer, probability in answers:
        totals[answer] = totals.get(answer, 0.0) + probability
    return sorted(totals, key=lambda answer: -totals[answer])


@dataclass(frozen=True, slots=True)
class Accuracy:
    rows: int
    top1: float | None
    top3: float | None
    unanswered: int

    @classmethod
    def of(cls, cases: Sequence[tuple[Hashable, Sequence[Hashable]]]) -> "Accuracy":
        """From each row's right answer and the answers given, best first."""
        ranks = [rank_of(right, answers[:TOP]) for right, answers in cases]
        rows, unanswered = len(cases), sum(not answers for _, answers in cases)
        return cls(rows, percent(ranks.count(1), rows), percent(rows - ranks.count(None), rows), unanswered)
