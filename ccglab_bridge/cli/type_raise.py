"""`ccglab-bridge type-raise`."""

import logging
from pathlib import Path

import click

from ccglab_bridge.ccg.type_raising import type_raise
from ccglab_bridge.cli.grammar_options import grammar_output
from ccglab_bridge.cli.options import PATH, grammar_file
from ccglab_bridge.files import refuse_overwrite
from ccglab_bridge.formats.ccglab_files import read_grammar, write_grammar
from ccglab_bridge.wording import counted

logger = logging.getLogger(__name__)


@click.command("type-raise")
@click.argument("grammar", type=PATH)
@click.option("--tags", required=True, metavar="TAG,...", help="The verbs' parts of speech.")
@grammar_output
@click.option(
    "--merge/--no-merge", default=True, help="Merge matching rules, as CCGlab does.  [default: merge]"
)
def command(grammar: Path, tags: str, output: Path, merge: bool) -> None:
    """Add type-raising rules, derived from the verbs' categories as CCGlab 7.3 derives them.

    Each verb's outermost argument is raised over that verb.
    """
    grammar = grammar_file(grammar)
    refuse_overwrite(output, [grammar])
    before = read_grammar(grammar)
    raised = type_raise(before, tags.replace(",", " ").split(), merge)
    write_grammar(raised, output)
    added = len(raised.items) - len(before.items)
    logger.info("Wrote %s, with %s", output, counted(added, "new rule"))
