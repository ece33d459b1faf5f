"""What `learn` and `evaluate` do with a treebank or with glossed text."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ccglab_bridge.cli.console import echo_json
from ccglab_bridge.data.sentences import file_format, read_sentences
from ccglab_bridge.errors import InputError, in_file
from ccglab_bridge.learners.normalized import Model

logger = logging.getLogger(__name__)


def holds_sentences(paths: Sequence[Path], method: str = "lattice") -> bool:
    """Whether the files are to be read as sentences. To the other methods, CoNLL-U is a word table."""
    formats = {path: file_format(path) for path in paths}
    as_sentences = method == "lattice" and "plain" not in formats.values()
    for path, found in formats.items():
        if found in ("toolbox", "flextext") and not as_sentences:
            raise InputError(
                "is glossed text, which the lattice method alone learns, and not beside tables", path
            )
    return as_sentences


def learned_from_sentences(paths: Sequence[Path], options: Mapping[str, Any]) -> Model:
    from ccglab_bridge.learners.context.learn import learn_text

    sentences = [sentence for path in paths for sentence in read_sentences(path) if sentence.words]
    with in_file(paths[0]):
        model = learn_text(sentences, **options)
    words = sum(len(sentence.words) for sentence in sentences)
    logger.info("Learned a model from %s sentences (%s words)", f"{len(sentences):,}", f"{words:,}")
    return model


def print_text_scores(model: Model, path: Path, style: str) -> None:
    """A treebank's JSON also has the scores of its words taken one by one."""
    from ccglab_bridge.data.tables import read_table
    from ccglab_bridge.evaluation.annotation import evaluate_text
    from ccglab_bridge.evaluation.metrics import evaluate
    from ccglab_bridge.views.interlinear.scores import annotation_table
    from ccglab_bridge.views.tables import table_text

    with in_file(path):
        scores = evaluate_text(model, read_sentences(path))
    if style == "json":
        by_word = asdict(evaluate(model, read_table(path))) if file_format(path) == "conllu" else {}
        echo_json(by_word | {"sentences": {name: asdict(group) for name, group in scores.items()}})
    else:
        click.echo(table_text(annotation_table(scores), shutil.get_terminal_size().columns))
