"""`ccglab-bridge reproduce`."""

import logging
import shutil
from pathlib import Path

import click

from ccglab_bridge.cli.options import PATH, force_option
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.experiments.runs import RESULTS, Json
from ccglab_bridge.experiments.ustun.sources import DEFAULT_DATA
from ccglab_bridge.views.report import write_report
from ccglab_bridge.views.tables import table_text
from ccglab_bridge.views.terminal import paragraph

logger = logging.getLogger(__name__)


def _show(results: Json) -> None:
    width = shutil.get_terminal_size().columns
    for note in results["notes"]:
        click.echo(f"\n{paragraph(note, width)}")
    for table in results["tables"]:
        if table["id"] in results.get("printed", [table["id"]]):
            click.echo(f"\n{table_text(Table.from_json(table), width)}")


@click.command("reproduce")
@click.argument("thesis", type=click.Choice(["ustun", "coltekin"]))
@click.option("-o", "--out", "--output", required=True, type=PATH, metavar="DIR", help="The run folder.")
@click.option(
    "--data",
    default=DEFAULT_DATA,
    show_default=True,
    type=PATH,
    metavar="DIR",
    help="Holds sigmorphon2016/ and corpus/, or childes/. Without them, a small run on a built-in treebank.",
)
@click.option(
    "--engine",
    default="auto",
    show_default=True,
    type=click.Choice(["auto", "ccglab", "python"]),
    help="ustun: auto is CCGlab if it is found; ccglab never falls back.",
)
@click.option("--ccglab", type=PATH, metavar="DIR", help="ustun: where CCGlab is. [default: CCGLAB_HOME]")
@click.option(
    "--corpus", multiple=True, type=PATH, help="ustun: a text file or folder, instead of the data's."
)
@click.option("--vectors", type=PATH, metavar="FILE", help="ustun: ready vectors, instead of a corpus.")
@click.option("--recipe", type=PATH, metavar="FILE", help="ustun: keys to change in grammars/ustun.toml.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="ustun: change one key.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), help="[default: 1]")
@click.option(
    "--seeds",
    default=1,
    type=click.IntRange(1, 100),
    metavar="N",
    help="ustun: mean and spread over N seeds.",
)
@force_option
def command(
    thesis: str,
    out: Path,
    data: Path,
    engine: str,
    ccglab: Path | None,
    corpus: tuple[Path, ...],
    vectors: Path | None,
    recipe: Path | None,
    settings: tuple[str, ...],
    seed: int | None,
    seeds: int,
    force: bool,
) -> None:
    """Run a thesis end to end, and print its tables with our figures beside its own.

    The run folder keeps every stage's files, results.json and report.html. Run the same command
    again to resume: stages whose inputs have not changed are skipped.
    """
    # Only the default folder may be absent: a mistyped name must not pass for the small run.
    if thesis == "ustun":
        from ccglab_bridge.engines.choose import choose_engine
        from ccglab_bridge.experiments.ustun.choices import read_settings
        from ccglab_bridge.experiments.ustun.recipe import reproduce

        if corpus and vectors:
            raise click.UsageError("give --corpus or --vectors, not both")
        folder = None if data == DEFAULT_DATA and not data.exists() else data
        chosen = None if engine == "auto" and not ccglab else choose_engine(engine, ccglab)
        keys = read_settings(settings)
        results = reproduce(out, folder, chosen, corpus, vectors, seed, recipe, keys, seeds, force)
    else:
        from ccglab_bridge.experiments import coltekin

        if engine == "ccglab" or ccglab or corpus or vectors or recipe or settings or seeds > 1:
            raise click.UsageError(
                "coltekin has a learner of its own, and uses no CCGlab, corpus, vectors, recipe or --seeds"
            )
        folder = None if data == DEFAULT_DATA and not (data / "childes").exists() else data
        results = coltekin.reproduce(out, folder, 1 if seed is None else seed, force)
    logger.info("\nResults: %s\nReport, with every table: %s", out / RESULTS, write_report(out, force=force))
    _show(results)
