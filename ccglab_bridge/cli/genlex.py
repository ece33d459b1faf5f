"""`ccglab-bridge genlex`."""

import logging
from pathlib import Path
from typing import get_args

import click

from ccglab_bridge.cli.options import PATH, columns_option, force_option, scheme_option
from ccglab_bridge.learners.morphogenlex.genlex import Order, Templates, project_files
from ccglab_bridge.learners.morphogenlex.stages import genlex

logger = logging.getLogger(__name__)


@click.command("genlex")
@click.argument("table", type=PATH)
@click.option(
    "-o", "--output", "--out", required=True, type=PATH, metavar="NAME", help="Names the four files."
)
@click.option(
    "--roots", multiple=True, type=PATH, metavar="TABLE", help="Also list the roots of these words."
)
@scheme_option
@columns_option
@click.option(
    "--order",
    default="fewest",
    show_default=True,
    type=click.Choice(get_args(Order)),
    help="Of the pairs: fewest suffixes first, as in the table, or shuffled.",
)
@click.option("--seed", default=1, show_default=True, help="For --order shuffled.")
@click.option(
    "--templates",
    default="thesis",
    show_default=True,
    type=click.Choice(get_args(Templates)),
    help="ordered gives categories that carry the order of the functions.",
)
@force_option
def command(
    table: Path,
    output: Path,
    roots: tuple[Path, ...],
    scheme: str | None,
    order: Order,
    seed: int,
    templates: Templates,
    force: bool,
    columns: str | None,
) -> None:
    """Generate a lexicon and its supervision with MorphoGenLex.

    TABLE is what `segment` wrote, or any word table with a column of segments such as ev-ler-de.
    Writes NAME.ccg and NAME.supervision to read, and NAME.ind and NAME.sup for CCGlab to load.
    """
    if output.is_dir():
        raise click.UsageError(f"{output} is a folder; give the files a name, such as {output / 'lexicon'}")
    name = str(output).removesuffix(".ccg")
    lexicon = genlex(table, name, roots, scheme, order, seed, templates, force, columns)
    logger.info("Generated %s entries", f"{len(lexicon.items):,}")
    for path in project_files(name, name):
        click.echo(path)
