from pathlib import Path

import click

from ccglab_bridge.cli.options import PATH
from ccglab_bridge.formats.ccglab_files import convert


@click.command()
@click.argument("source", metavar="IN", type=PATH)
@click.argument("target", metavar="OUT", type=PATH)
def command(source: Path, target: Path) -> None:
    """Convert between CCGlab's file formats, chosen by suffix.

    Grammars are .ccg, .ded, .ind or .ccg.lisp, and keep their weights in each.
    Supervision is .supervision or .sup.
    """
    convert(source, target)
