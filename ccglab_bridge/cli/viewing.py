"""What `inspect` and `compare` share: their output options, and printing in each format."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import click

from ccglab_bridge.cli.console import echo_json
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.views.blocks import Block, blocks_latex, blocks_text
from ccglab_bridge.views.tables import table_csv

Command = TypeVar("Command", bound=Callable[..., Any])


def output_options(command: Command) -> Command:
    formats = click.Choice(["text", "json", "csv", "latex"])
    command = click.option("--format", "form", type=formats, default="text", show_default=True)(command)
    limit_help = "Show at most N rows of each list; 0 shows all.  [default: a screenful; all in JSON and CSV]"
    return click.option("--limit", type=click.IntRange(min=0), metavar="N", help=limit_help)(command)


def rows_to_show(limit: int | None, form: str, screenful: int) -> int | None:
    if limit is None:
        return None if form in ("json", "csv") else screenful
    return limit or None


def show(
    form: str,
    blocks: Callable[[], Sequence[Block]],
    table: Callable[[], Table],
    records: Callable[[], Iterable[object]],
) -> None:
    """Print the view that `form` asks for, and build no other."""
    if form == "json":
        for record in records():
            echo_json(record)
    elif form == "csv":
        click.echo(table_csv(table()), nl=False)
    elif form == "latex":
        click.echo(blocks_latex(blocks()))
    else:
        click.echo(blocks_text(blocks(), shutil.get_terminal_size().columns))
