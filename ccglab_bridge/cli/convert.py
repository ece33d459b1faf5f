"""`ccglab-bridge convert`."""

from pathlib import Path

import click

from ccglab_bridge.cli.options import PATH
from ccglab_bridge.files import write_text
from ccglab_bridge.formats.ccglab_files import convert


@click.command()
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT", type=PATH)
def command(source: str, target: Path) -> None:
    """Convert between CCGlab's file formats, chosen by suffix, or write a model as a transducer.

    Grammars are .ccg, .ded, .ind or .ccg.lisp, and keep their weights in each.
    Supervision is .supervision or .sup. A lattice model, or `turkish`, gives .att for foma and HFST.
    """
    if target.suffix.lower() == ".att":
        from ccglab_bridge.learners.store import load_model

        write_text(target, load_model(source).composition.transducer())
    else:
        convert(source, target)
