"""How well a model analyses and generates the rows of a table. Every row counts; scores are percentages."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TypeAlias, TypeVar

from ccglab_bridge import progress
from ccglab_bridge.data.rows import Row, split_tags
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.model import Analysis
from ccglab_bridge.learners.spelled import SpelledModel

logger = logging.getLogger(__name__)

TASKS = {
    "analysis_with_lemma": "analysis, lemma given",
    "analysis": "analysis, lemma not given",
    "generation": "generation",
}
_BEST = 3

Answer = TypeVar("Answer")
Rank: TypeAlias = int | None
"""The place of the right answer, from 1; 0 if all answers were wrong; None if there was no answer."""


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


@dataclass(frozen=True, slots=True)
class Accuracy:
    rows: int
    top1: float | None
    top3: float | None
    unanswered: int

    @classmethod
    def of(cls, ranks: Sequence[Rank]) -> "Accuracy":
        rows = len(ranks)
        return cls(
            rows, percent(ranks.count(1), rows), percent(sum(map(bool, ranks)), rows), ranks.count(None)
        )


@dataclass(frozen=True, slots=True)
class Overlap:
    """Precision, recall and their harmonic mean."""

    gold: int
    precision: float | None
    recall: float | None
    f1: float | None

    @classmethod
    def of(cls, right: int, predicted: int, gold: int) -> "Overlap":
        return cls(
            gold, percent(right, predicted), percent(right, gold), percent(2 * right, predicted + gold)
        )


@dataclass(frozen=True, slots=True)
class TaskScores:
    groups: dict[str, Accuracy]
    """For `all`, `seen_lemmas`, `unseen_lemmas`, `seen_forms` and `unseen_forms`."""
    tags: dict[str, Overlap]
    """Each tag of the best analysis; empty for generation."""
    boundaries: Overlap | None
    """The cuts of the best analysis, over rows with segments, unless the model was given them."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    method: str
    rows: int
    rows_with_seen_form: int
    tasks: dict[str, TaskScores]
    refused: dict[str, str]
    """Tasks that the model cannot do, with its reason."""


def evaluate(
    model: SpelledModel, rows: Sequence[Row], tasks: Iterable[str] = TASKS, warn_if_seen: bool = True
) -> Evaluation:
    """Score `model` on `rows`. Lemmas and forms match under the model's casing policy, tags in any order."""
    normal = [
        Row(row.lemma, model.table_tags(row.tags), row.form, row.segments)
        for row in model.spelling.normal_rows(rows)
    ]
    seen = sum(row.form in model.forms for row in normal)
    if seen and warn_if_seen:
        forms = {row.form for row in normal}
        message = "%d of %d test forms were seen in training; seen and unseen forms are also scored apart"
        logger.warning(message, len(forms & model.forms), len(forms))
    scores, refused = {}, {}
    for task in tasks:
        if task not in TASKS:
            raise InputError(f"no task {task!r}; choose from {', '.join(TASKS)}")
        try:
            scores[task] = (_generation if task == "generation" else _analysis)(model, normal, task)
        except InputError as error:
            refused[task] = error.reason
    return Evaluation(model.method, len(rows), seen, scores, refused)


def boundary_overlap(pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Overlap:
    """The word-internal cuts of (predicted, gold) segmentations, pooled over words."""
    cuts = [(_cuts(predicted), _cuts(gold)) for predicted, gold in pairs]
    return Overlap.of(
        sum(len(predicted & gold) for predicted, gold in cuts),
        sum(len(predicted) for predicted, _ in cuts),
        sum(len(gold) for _, gold in cuts),
    )


def _cuts(segments: Sequence[str]) -> set[int]:
    lengths = [len(segment.replace(" ", "")) for segment in segments]
    return set(accumulate(lengths)) - {0, sum(lengths)}


@cache
def _tag_set(tags: str) -> frozenset[str]:
    return frozenset(split_tags(tags))


def _rank(verdicts: Sequence[bool]) -> Rank:
    if not verdicts:
        return None
    return verdicts.index(True) + 1 if True in verdicts else 0


def _ask(task: str, question: Callable[[Row], list[Answer]], rows: Sequence[Row]) -> list[list[Answer]]:
    """Each row's answers. A row that the model refuses is a miss; refusing them all is an error."""
    answers: dict[Row, list[Answer]] = {}
    refusals = []
    distinct = list(dict.fromkeys(rows))
    with progress.task(TASKS[task].capitalize(), len(distinct)) as advance:
        for row in distinct:
            try:
                answers[row] = question(row)
            except InputError as error:
                refusals.append(error)
            advance(1)
    if refusals and not answers:
        raise refusals[0]
    return [answers.get(row, []) for row in rows]


def _analysis(model: SpelledModel, rows: Sequence[Row], task: str) -> TaskScores:
    with_lemma, with_segments = task == "analysis_with_lemma", model.method == "morpheme"

    def analyze(row: Row) -> list[Analysis]:
        lemma, segments = row.lemma if with_lemma else None, row.segments if with_segments else None
        return model.learned.analyze(row.form, lemma, segments, _BEST)

    answered = list(zip(rows, _ask(task, analyze, rows), strict=True))
    ranks = [
        _rank([each.lemma == row.lemma and _tag_set(each.tags) == _tag_set(row.tags) for each in analyses])
        for row, analyses in answered
    ]
    cut = [(found[0].segments if found else (), row.segments) for row, found in answered if row.segments]
    boundaries = boundary_overlap(cut) if cut and not with_segments else None
    return TaskScores(_groups(model, rows, ranks), _tag_overlaps(answered), boundaries)


def _generation(model: SpelledModel, rows: Sequence[Row], task: str) -> TaskScores:
    answers = _ask(task, lambda row: model.generate(row.lemma, row.tags, _BEST), rows)
    ranks = [
        _rank([model.spelling.normal(each.form) == row.form for each in forms])
        for row, forms in zip(rows, answers, strict=True)
    ]
    return TaskScores(_groups(model, rows, ranks), {}, None)


def _groups(model: SpelledModel, rows: Sequence[Row], ranks: Sequence[Rank]) -> dict[str, Accuracy]:
    groups: dict[str, list[Rank]] = {
        name: [] for name in ("all", "seen_lemmas", "unseen_lemmas", "seen_forms", "unseen_forms")
    }
    for row, rank in zip(rows, ranks, strict=True):
        groups["all"].append(rank)
        groups["seen_lemmas" if row.lemma in model.spelling.lemmas else "unseen_lemmas"].append(rank)
        groups["seen_forms" if row.form in model.forms else "unseen_forms"].append(rank)
    return {name: Accuracy.of(group) for name, group in groups.items()}


def _tag_overlaps(answered: Iterable[tuple[Row, Sequence[Analysis]]]) -> dict[str, Overlap]:
    right: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    gold: Counter[str] = Counter()
    for row, analyses in answered:
        wanted, found = _tag_set(row.tags), _tag_set(analyses[0].tags if analyses else "")
        right.update(wanted & found)
        predicted.update(found)
        gold.update(wanted)
    return {tag: Overlap.of(right[tag], predicted[tag], gold[tag]) for tag in sorted(gold | predicted)}
