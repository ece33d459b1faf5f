import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple

import click

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.derivations import Parse
from ccglab_bridge.ccg.failure import Failure, explain
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.cli.console import STDIN, echo_json, input_lines
from ccglab_bridge.cli.grammar_options import switched, switches
from ccglab_bridge.cli.options import PATH, grammar_file
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.ccglab_files import read_grammar
from ccglab_bridge.formats.notation import read_arguments, read_category, read_line
from ccglab_bridge.views.latex import latex_document
from ccglab_bridge.views.parses import parse_json, parse_latex, parse_text

_DEFAULT_BEST = {"text": 3, "latex": 3, "json": 1000}


class _Input(NamedTuple):
    line: int | None
    text: str
    words: tuple[Name, ...]


def _inputs(parser: Parser, tokens: tuple[str, ...]) -> Iterator[_Input]:
    if tokens:
        yield _Input(None, " ".join(tokens), read_arguments(tokens, parser.lexicon))
        return
    for number, line in input_lines():
        if words := read_line(line, parser.lexicon):
            yield _Input(number, line.strip(), words)


# Suffixes are often written `-ler`, so a single hyphen never starts an option here.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("grammar", type=PATH)
@click.argument("tokens", metavar="[TOKEN]...", nargs=-1)
@click.option("--best", type=click.IntRange(1), help="How many meanings.  [default: 3; json: 1000]")
@click.option("--all", "everything", is_flag=True, help="Every meaning.")
@click.option("--category", help="Only derivations whose category matches this one, such as 'S[tense=past]'.")
@click.option("--format", "style", type=click.Choice(list(_DEFAULT_BEST)), default="text", show_default=True)
@click.option("--trees", is_flag=True, help="With json, add each meaning's best derivation.")
@click.option(
    "--scoring", "estimator", type=click.Choice(["ccglab", "likelihood"]), help="[default: as trained]"
)
@click.option("--engine", type=click.Choice(["python", "ccglab"]), help="[default: python]")
@switches
def command(
    grammar: Path,
    tokens: tuple[str, ...],
    best: int | None,
    everything: bool,
    category: str | None,
    style: str,
    trees: bool,
    engine: str | None,
    ccglab_home: str | None,
    **options: Any,
) -> None:
    """Show the derivations and ranked meanings of an input.

    With no tokens, each line of standard input is one input.
    """
    for argument in (str(grammar), *tokens):
        if argument.startswith("--") and argument[2:3].isalpha():
            raise click.NoSuchOption(argument)
    if str(grammar) == "-h":
        click.echo(click.get_current_context().get_help())
        return
    goal = None if category is None else read_category(category)
    best = None if everything else best or _DEFAULT_BEST[style]
    lexicon = read_grammar(grammar_file(grammar))
    chosen = choose_engine(engine or ("python" if ccglab_home is None else "ccglab"), ccglab_home)
    options["version"] = options["version"] or chosen.version
    parser = Parser(replace(lexicon, scoring=switched(lexicon.scoring, **options)))
    inputs, asked = tee(_inputs(parser, tokens))
    parses = chosen.parse_each(parser.grammar, (each.words for each in asked), best, goal)
    if _show(parser, zip(inputs, parses, strict=True), goal, style, trees):
        raise click.exceptions.Exit(1)


def _show(
    parser: Parser,
    results: Iterable[tuple[_Input, Parse]],
    goal: Category | None,
    style: str,
    trees: bool,
) -> bool:
    """Print each result as it comes. Returns whether any input was refused."""
    refused, bodies, gap = False, [], ""
    for (line, text, words), parse in results:
        failure = None
        if parse.refusal:
            click.echo(f"Error: {InputError(parse.refusal, STDIN if line else None, line)}", err=True)
            refused, failure = True, Failure((parse.refusal,))
        elif not parse.derivations:
            failure = explain(parser, words, goal)
        if style == "json":
            echo_json(parse_json(text, parse, failure, trees, parser.grammar.scoring.segment))
        elif not parse.refusal and style == "latex":
            bodies.append(parse_latex(parse, failure))
        elif not parse.refusal:
            click.echo(gap + parse_text(parse, failure, shutil.get_terminal_size().columns))
            gap = "\n"
    if bodies:
        click.echo(latex_document(bodies))
    return refused
