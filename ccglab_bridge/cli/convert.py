from pathlib import Path

import click

from ccglab_bridge.formats.ccglab_files import convert


@click.command()
@click.argument("source", metavar="IN", type=click.Path(path_type=Path))
@click.argument("target", metavar="OUT", type=click.Path(path_type=Path))
def command(source: Path, target: Path) -> None:
    """Convert between CCGlab's file formats, chosen by suffix.

    Grammars are .ccg, .ded, .ind or .ccg.lisp, and keep their weights in each.
    Supervision is .supervision or .sup.
    """
    convert(source, target)
