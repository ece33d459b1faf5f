"""The options that the commands on grammars share."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.grammar import Grammar, Scoring
from ccglab_bridge.ccg.rules import PRESETS, rules_named
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.ccglab_files import GRAMMAR_SUFFIXES, read_grammar, suffix_of
from ccglab_bridge.formats.notation import read_category

F = TypeVar("F", bound=Callable[..., Any])


def _rules(context: click.Context, parameter: click.Parameter, text: str | None) -> frozenset[str] | None:
    try:
        return None if text is None else rules_named(text)
    except InputError as error:
        raise click.BadParameter(str(error)) from None


def _category(context: click.Context, parameter: click.Parameter, text: str | None) -> Category | None:
    return None if text is None else read_category(text)


category_option = click.option(
    "--category",
    "goal",
    metavar="CAT",
    callback=_category,
    help="Only derivations whose category matches, such as 'S[tense=past]'.",
)
ccglab_option = click.option(
    "--ccglab", "ccglab_home", metavar="DIR", help="CCGlab's folder.  [default: $CCGLAB_HOME]"
)


def _grammar_name(context: click.Context, parameter: click.Parameter, path: Path) -> Path:
    suffix_of(path, GRAMMAR_SUFFIXES)
    return path


grammar_output = click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_grammar_name,
    help="The new grammar; its suffix chooses the format.",
)


def switches(command: F) -> F:
    """Adds the keyword arguments of `switched`."""
    options = [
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


def switched_grammar(path: Path, **chosen: Any) -> Grammar:
    grammar = read_grammar(path)
    return replace(grammar, scoring=switched(grammar.scoring, **chosen))


def refuse_grammar_options(chosen: dict[str, Any]) -> None:
    """For a command that takes a grammar or a model, and was given a model."""
    for parameter in click.get_current_context().command.params:
        if chosen.get(parameter.name or "") is not None:
            raise click.UsageError(f"{parameter.opts[0]} is for a grammar file, not for a model")
