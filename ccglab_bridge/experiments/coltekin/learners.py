"""The last stage: all four learners, trained on the same nouns and scored on the same held-out ones."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ccglab_bridge.data.embedding import Word2Vec, embed
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.evaluation.metrics import evaluate
from ccglab_bridge.experiments.coltekin import nouns
from ccglab_bridge.experiments.coltekin.thesis import MODELS
from ccglab_bridge.experiments.runs import Json
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.store import load_model


def compare(folder: Path, run: Path, seed: int) -> Json:
    """Only inflected nouns are scored, since MorphoGenLex takes no others and a bare noun shows nothing."""
    unsegmented = [replace(row, segments=None) for row in read_table(run / nouns.TRAIN)]
    inflected = [row for row in read_table(run / nouns.TEST) if len(row.segments or ()) > 1]
    vectors = folder / "vectors.bin"
    embed([run / nouns.SENTENCES], vectors, Word2Vec(seed=seed))
    models: dict[str, Model] = {unit: load_model(run / name) for unit, name in MODELS.items()}
    models["morphogenlex"] = learn(list(dict.fromkeys(unsegmented)), "morphogenlex", vectors=vectors)
    models["lattice"] = learn(unsegmented, "lattice")
    return {method: _scores(model, inflected) for method, model in models.items()}


def _scores(model: Model, rows: Sequence[Row]) -> Json:
    task = "analysis_with_lemma" if model.needs_lemma else "analysis"
    tasks = evaluate(model, rows, [task, "generation"], warn_if_seen=False).tasks
    analysis = tasks[task].groups if task in tasks else {}
    scores = {
        "top1": analysis and analysis["all"].top1,
        "top3": analysis and analysis["all"].top3,
        "unseen_top1": analysis and analysis["unseen_forms"].top1,
        "generation": tasks["generation"].groups["all"].top1 if "generation" in tasks else None,
    }
    rounded = {name: round(score, 2) if isinstance(score, float) else None for name, score in scores.items()}
    return rounded | {"rows": len(rows), "unseen_rows": sum(row.form not in model.forms for row in rows)}
