"""The options that `parse` and `train` share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import click

from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.rules import PRESETS, rules_named
from ccglab_bridge.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])


def _rules(context: click.Context, parameter: click.Parameter, text: str | None) -> frozenset[str] | None:
    try:
        return None if text is None else rules_named(text)
    except InputError as error:
        raise click.BadParameter(str(error)) from None


def switches(command: F) -> F:
    """Adds `ccglab_home`, and the keyword arguments of `switched`."""
    options = [
        click.option(
            "--ccglab", "ccglab_home", metavar="DIR", help="CCGlab's folder.  [default: $CCGLAB_HOME]"
        ),
        click.option(
            "--ccglab-version",
            "version",
            type=click.Choice(["3.4", "7.3"]),
            help="Whose rules and defaults.  [default: the CCGlab that runs, else the grammar's, else 7.3]",
        ),
        click.option(
            "--rules",
            callback=_rules,
            metavar="LIST",
            help=f"Presets ({', '.join(PRESETS)}) and rules to use, such as 'basic,>D,-<Bx'.",
        ),
        click.option("--normal-form/--no-normal-form", default=None, help="[default: on in 7.3, off in 3.4]"),
        click.option(
            "--guess-unknown/--no-guess-unknown", default=None, help="Let unknown words modify a neighbour."
        ),
        click.option(
            "--segment/--no-segment",
            default=None,
            help="Cut written words into stems and -suffix entries.  [default: as the grammar's header says]",
        ),
        click.option(
            "--skip-unknown/--no-skip-unknown",
            default=None,
            help="With --segment, leave out the words and endings that no entries spell.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def switched(scoring: Scoring, **chosen: Any) -> Scoring:
    """The grammar's own scoring, but for the options that were given."""
    return replace(scoring, **{name: value for name, value in chosen.items() if value is not None})
