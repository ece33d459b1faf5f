"""An evaluation as tables."""

from ccglab_bridge.evaluation.metrics import TASKS, Evaluation
from ccglab_bridge.evaluation.table import Table


def evaluation_tables(evaluation: Evaluation) -> list[Table]:
    """Accuracy by task and group of rows, then boundaries and tags where they were scored."""
    tasks = {TASKS[name]: scores for name, scores in evaluation.tasks.items()}
    accuracy = Table(
        ["Task", "Rows", "Count", "Top-1", "Top-3", "No answer"],
        [
            [
                task if group == "all" else "",
                group.replace("_", " "),
                each.rows,
                each.top1,
                each.top3,
                each.unanswered,
            ]
            for task, scores in tasks.items()
            for group, each in scores.groups.items()
            if each.rows
        ],
        f"Accuracy of the {evaluation.method} model (%)",
        " ".join(f"Not scored: {TASKS[task]}: {reason}." for task, reason in evaluation.refused.items()),
    )
    boundaries = Table(
        ["Task", "Boundaries", "Precision", "Recall", "F"],
        [
            [task, cuts.gold, cuts.precision, cuts.recall, cuts.f1]
            for task, scores in tasks.items()
            if (cuts := scores.boundaries)
        ],
        "Boundaries of the best analysis (%)",
    )
    task, scores = next(((task, scores) for task, scores in tasks.items() if scores.tags), ("", None))
    tags = Table(
        ["Tag", "Rows", "Precision", "Recall", "F"],
        [
            [tag, each.gold, each.precision, each.recall, each.f1]
            for tag, each in (scores.tags if scores else {}).items()
        ],
        f"Tags of the best {task} (%)",
    )
    return [table for table in (accuracy, boundaries, tags) if table.rows]
