"""`ccglab-bridge paradigm`."""

from dataclasses import asdict

import click

from ccglab_bridge.cli.viewing import output_options, rows_to_show, show
from ccglab_bridge.learners.store import load_model
from ccglab_bridge.views.morphology import first_rows, paradigm_table, paradigm_tables


@click.command("paradigm")
@click.argument("source", metavar="MODEL")
@click.argument("lemma")
@click.argument("tags", default="")
@output_options
def command(source: str, lemma: str, tags: str, limit: int | None, form: str) -> None:
    """Draw a lemma's forms as a table, the simplest rows first.

    TAGS are those that every form is to have. Without a part of speech, the lemma's likeliest is taken.

    \b
      ccglab-bridge paradigm turkish gel 'V;NEG;FUT'
    """
    model = load_model(source)
    cells, rows = model.paradigm(lemma, tags), rows_to_show(limit, form, 20)
    stem, _ = model.spelling.conventions.own_lemma(model.spelling.normal(lemma), None)
    title = lemma if model.knows(lemma) or model.knows(stem) else f"{lemma} (new lemma)"
    show(
        form,
        lambda: paradigm_tables(title, cells, rows),
        lambda: paradigm_table(title, cells, rows),
        lambda: ({"lemma": lemma} | asdict(cell) for cell in first_rows(cells, rows)),
    )
