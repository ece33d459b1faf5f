"""Options that several commands share."""

import math
from pathlib import Path

import click

PATH = click.Path(path_type=Path)

corpus_files = click.argument("files", nargs=-1, required=True, type=PATH)
casing = click.option(
    "--turkish/--no-turkish", default=True, help="Whether I is the capital of ı. [default: turkish]"
)
columns_option = click.option(
    "--columns",
    metavar="LIST",
    help="What each column holds, such as form,lemma,-,tags: lemma, form, tags (may repeat), segments, "
    "or - to skip one. In a wide paradigm, the tags of each column of forms: 'lemma,N;SG,N;PL'.",
)
force_option = click.option("--force", is_flag=True, help="Replace files even if they were edited.")
scheme_option = click.option("--scheme", help="A tag scheme, by name or TOML file. [default: turkish]")


def number(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    """An option's callback: `nan` would make every comparison false."""
    if value is not None and math.isnan(value):
        raise click.BadParameter("is not a number")
    return value


def grammar_file(path: Path) -> Path:
    """A model or a run stands for the grammar in it."""
    return path / "grammar.ccg" if path.is_dir() else path
