"""`ccglab-bridge compare`."""

from pathlib import Path

import click

from ccglab_bridge.cli.options import PATH, columns_option, number
from ccglab_bridge.cli.viewing import output_options, rows_to_show, show
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.experiments.side_by_side import compare
from ccglab_bridge.views import comparisons
from ccglab_bridge.views.lexicons import heading


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--test",
    type=PATH,
    metavar="FILE",
    help="Supervision to parse, or a word table for two models.  [default: a run's test words]",
)
@click.option(
    "--tolerance",
    type=click.FloatRange(min=0),
    callback=number,
    metavar="T",
    help="Exit with 1 if an entry is in one only, or its weights differ by more than T.",
)
@columns_option
@output_options
def command(
    a: str,
    b: str,
    test: Path | None,
    tolerance: float | None,
    columns: str | None,
    limit: int | None,
    form: str,
) -> None:
    """Compare two grammars, models or runs, in any mix.

    Entries match by form, tag, category and meaning, whatever their keys and order. Their
    answers on the test words get a paired test. RUN/rungs/NAME is one rung of a run's ladder.
    """
    first, second = Saved(a), Saved(b)
    comparison, rows = compare(first, second, test, columns), rows_to_show(limit, form, 10)
    sides = [f"A: {heading(first)}", f"B: {heading(second)}"]
    show(
        form,
        lambda: [*sides, *comparisons.comparison_blocks(comparison, rows)],
        lambda: comparisons.comparison_table(comparison, rows),
        lambda: [comparisons.comparison_json(comparison, rows)],
    )
    if tolerance is not None and not comparison.agrees_within(tolerance):
        raise click.ClickException(comparisons.disagreement(comparison, tolerance))
