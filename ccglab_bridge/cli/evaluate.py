"""`ccglab-bridge evaluate`."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ccglab_bridge.cli.console import echo_json
from ccglab_bridge.cli.grammar_options import refuse_grammar_options
from ccglab_bridge.cli.options import PATH, columns_option
from ccglab_bridge.cli.sentences import holds_sentences, print_text_scores
from ccglab_bridge.cli.suite import evaluate_suite, is_suite, suite_options
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.errors import InputError
from ccglab_bridge.evaluation.metrics import TASKS, evaluate
from ccglab_bridge.learners.store import load_model
from ccglab_bridge.views.scores import evaluation_tables
from ccglab_bridge.views.tables import table_text


@click.command("evaluate")
@click.argument("source", metavar="MODEL|GRAMMAR")
@click.argument("table", metavar="TABLE|SUITE", type=PATH)
@click.option(
    "--task", "tasks", multiple=True, type=click.Choice(list(TASKS)), help="Only this task; may repeat."
)
@click.option("--format", "style", default="text", show_default=True, type=click.Choice(["text", "json"]))
@columns_option
@suite_options
def command(
    source: str, table: Path, tasks: tuple[str, ...], style: str, columns: str | None, **for_grammar: Any
) -> None:
    """Score a model on a word table, a treebank or glossed text, or test a grammar on a suite.

    Analysis, with the lemma given and not, and generation get top-1 and top-3 accuracy, with seen and
    unseen lemmas and forms apart. Each tag gets precision and recall, and so do boundaries if TABLE has
    a column of segments. A treebank is scored as running text, unless --task is given.

    SUITE is a .supervision file: `words;` must parse, `* words;` must not, and `words : lf;` must rank that
    meaning first. Any failure exits with 1.
    """
    if is_suite(source, table):
        if tasks:
            raise click.UsageError("--task is for a model, not for a grammar")
        evaluate_suite(source, table, style, **for_grammar)
        return
    refuse_grammar_options(for_grammar)
    if not tasks and holds_sentences([table]):
        print_text_scores(load_model(source), table, style)
        return
    rows = read_table(table, columns)
    evaluation = evaluate(load_model(source), rows, tasks or TASKS)
    if not evaluation.tasks:
        raise InputError(next(iter(evaluation.refused.values())), table)
    if style == "json":
        echo_json(asdict(evaluation))
    else:
        width = shutil.get_terminal_size().columns
        click.echo("\n\n".join(table_text(each, width) for each in evaluation_tables(evaluation)))
