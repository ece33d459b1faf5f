"""How well a model analyses and generates the rows of a table. Every row counts; scores are percentages."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TypeAlias, TypeVar

from ccglab_bridge import progress
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.errors import InputError
from ccglab_bridge.evaluation.ranks import TOP, Accuracy, percent
from ccglab_bridge.learners.model import Analysis
from ccglab_bridge.learners.normalized import Model

logger = logging.getLogger(__name__)

TASKS = {
    "analysis_with_lemma": "analysis, lemma given",
    "analysis": "analysis, lemma not given",
    "generation": "generation",
}

Result = TypeVar("Result")
_Case: TypeAlias = tuple[Hashable, Sequence[Hashable]]


@dataclass(frozen=True, slots=True)
class PrecisionRecall:
    """Precision, recall and their harmonic mean."""

    gold: int
    precision: float | None
    recall: float | None
    f1: float | None

    @classmethod
    def of(cls, right: int, predicted: int, gold: int) -> "PrecisionRecall":
        return cls(
            gold, percent(right, predicted), percent(right, gold), percent(2 * right, predicted + gold)
        )


@dataclass(frozen=True, slots=True)
class TaskScores:
    groups: dict[str, Accuracy]
    """For `all`, `seen_lemmas`, `unseen_lemmas`, `seen_forms` and `unseen_forms`."""
    tags: dict[str, PrecisionRecall]
    """Each tag of the best analysis; empty for generation."""
    boundaries: PrecisionRecall | None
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
    model: Model, rows: Sequence[Row], tasks: Iterable[str] = TASKS, warn_if_seen: bool = True
) -> Evaluation:
    """Score `model` on `rows`. Lemmas and forms must match letter for letter, and tags in their order.

    Args:
        model: From `learn` or `load_model`.
        rows: The right answers, as `read_table` gives them.
        tasks: Any of `analysis_with_lemma`, `analysis` and `generation`.
        warn_if_seen: Whether to log how many of the forms were in training.
    """
    rows = _with_table_tags(model, rows)
    forms = [model.spelling.normal(row.form) for row in rows]
    seen = sum(form in model.forms for form in forms)
    if seen and warn_if_seen:
        message = "%d of %d test forms were seen in training; seen and unseen forms are also scored apart"
        logger.warning(message, len(model.forms.intersection(forms)), len(set(forms)))
    scores, refused = {}, {}
    for task in tasks:
        if task not in TASKS:
            raise InputError(f"no task {task!r}; choose from {', '.join(TASKS)}")
        try:
            scores[task] = (_generation if task == "generation" else _analysis)(model, rows, task)
        except InputError as error:
            refused[task] = error.reason
    return Evaluation(model.method, len(rows), seen, scores, refused)


def boundary_scores(pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> PrecisionRecall:
    """The word-internal cuts of (predicted, gold) segmentations, pooled over words."""
    cuts = [(_cuts(predicted), _cuts(gold)) for predicted, gold in pairs]
    return PrecisionRecall.of(
        sum(len(predicted & gold) for predicted, gold in cuts),
        sum(len(predicted) for predicted, _ in cuts),
        sum(len(gold) for _, gold in cuts),
    )


def _cuts(segments: Sequence[str]) -> set[int]:
    lengths = [len(segment.replace(" ", "")) for segment in segments]
    return set(accumulate(lengths)) - {0, sum(lengths)}


def _with_table_tags(model: Model, rows: Sequence[Row]) -> Sequence[Row]:
    """With the separator and letter case of the model's tags, unless that would merge two bundles."""
    spelled = {tags: model.table_tags(tags, reorder=False) for tags in {row.tags for row in rows}}
    uses = Counter(spelled.values())
    own = {tags: new if uses[new] == 1 else tags for tags, new in spelled.items()}
    return [replace(row, tags=own[row.tags]) for row in rows]


def _ask(task: str, question: Callable[[Row], list[Result]], rows: Sequence[Row]) -> list[list[Result]]:
    """Each row's answers. A row that the model refuses is a miss; refusing them all is an error."""
    answers: dict[Row, list[Result]] = {}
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


def _analysis(model: Model, rows: Sequence[Row], task: str) -> TaskScores:
    with_lemma, with_segments = task == "analysis_with_lemma", model.needs_segments

    def analyze(row: Row) -> list[Analysis]:
        lemma, segments = row.lemma if with_lemma else None, row.segments if with_segments else None
        return model.analyze(row.form, lemma, segments, TOP)

    answered = list(zip(rows, _ask(task, analyze, rows), strict=True))
    cases = [
        ((row.lemma, row.tags.parts), [(each.lemma, Tags(each.tags).parts) for each in analyses])
        for row, analyses in answered
    ]
    cut = [
        (found[0].segments if found else (), model.spelling.normal_segments(row.segments))
        for row, found in answered
        if row.segments
    ]
    boundaries = boundary_scores(cut) if cut and not with_segments else None
    return TaskScores(_groups(model, rows, cases), _tag_scores(answered), boundaries)


def _generation(model: Model, rows: Sequence[Row], task: str) -> TaskScores:
    answers = _ask(task, lambda row: model.generate(row.lemma, row.tags, TOP), rows)
    cases = [(row.form, [each.form for each in forms]) for row, forms in zip(rows, answers, strict=True)]
    return TaskScores(_groups(model, rows, cases), {}, None)


def _groups(model: Model, rows: Sequence[Row], cases: Sequence[_Case]) -> dict[str, Accuracy]:
    groups: dict[str, list[_Case]] = {
        name: [] for name in ("all", "seen_lemmas", "unseen_lemmas", "seen_forms", "unseen_forms")
    }
    for row, case in zip(rows, cases, strict=True):
        groups["all"].append(case)
        groups["seen_lemmas" if model.knows(row.lemma) else "unseen_lemmas"].append(case)
        is_seen = model.spelling.normal(row.form) in model.forms
        groups["seen_forms" if is_seen else "unseen_forms"].append(case)
    return {name: Accuracy.of(group) for name, group in groups.items()}


def _tag_scores(answered: Iterable[tuple[Row, Sequence[Analysis]]]) -> dict[str, PrecisionRecall]:
    right: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    gold: Counter[str] = Counter()
    for row, analyses in answered:
        wanted, found = Counter(row.tags.parts), Counter(Tags(analyses[0].tags).parts if analyses else ())
        right.update(wanted & found)
        predicted.update(found)
        gold.update(wanted)
    return {
        tag: PrecisionRecall.of(right[tag], predicted[tag], gold[tag]) for tag in sorted(gold | predicted)
    }
