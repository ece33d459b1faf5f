"""Word comprehension as Üstün (2017, section 6.1) scores it: whole meanings, functions, kinds of error."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.data.schemes import functions_of
from ccglab_bridge.evaluation.ranks import rank_of

ERROR_CLASSES = (
    "over-segmentation",
    "under-segmentation",
    "category mismatch",
    "no segmentation",
    "no parse",
)


@dataclass(frozen=True, slots=True)
class Verdict:
    """How one word fared."""

    rank: int | None
    """The place of the right meaning among those given, from 1."""
    error: str | None
    """One of `ERROR_CLASSES`, unless the first meaning is right."""
    functions: int
    predicted_functions: int
    correct_functions: int
    best: Term | None = field(default=None, compare=False)
    """The first meaning given."""


def judge(gold: Term, segments: Sequence[str] | None, meanings: Sequence[Term]) -> Verdict:
    """The verdict on a word cut into `segments`, the stem first, and given `meanings`, best first."""
    wanted = Counter(functions_of(gold))
    found = Counter(functions_of(meanings[0]) if meanings else ())
    rank = rank_of(gold, meanings)
    if rank == 1:
        error = None
    elif not segments:
        error = "no segmentation"
    elif not meanings:
        error = "no parse"
    elif len(segments) - 1 == wanted.total():
        error = "category mismatch"
    else:
        error = "over-segmentation" if len(segments) - 1 > wanted.total() else "under-segmentation"
    return Verdict(
        rank, error, wanted.total(), found.total(), (wanted & found).total(), next(iter(meanings), None)
    )


def error_counts(verdicts: Iterable[Verdict]) -> dict[str, int]:
    counts = Counter(verdict.error for verdict in verdicts)
    return {name: counts[name] for name in ERROR_CLASSES}
