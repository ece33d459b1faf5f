"""`ccglab-bridge parse`."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, tee
from pathlib import Path
from typing import Any, NamedTuple

import click

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.derivations import Parse
from ccglab_bridge.ccg.failure import Failure, explain
from ccglab_bridge.ccg.grammar import Item
from ccglab_bridge.ccg.listing import all_derivations, chart_rows
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.cli.console import STDIN, echo_line, input_lines
from ccglab_bridge.cli.grammar_options import category_option, ccglab_option, switched, switches
from ccglab_bridge.cli.options import PATH, grammar_file
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.ccglab_files import read_grammar
from ccglab_bridge.formats.notation import read_arguments, read_line
from ccglab_bridge.formats.source import item_text
from ccglab_bridge.views.latex import LATEX_CLOSING, latex_escape, latex_opening
from ccglab_bridge.views.parses import ParseView, parse_json, parse_latex, parse_text

_CHART_LFS = 3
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


def _how_many(context: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
    if text is not None and text != "all" and not (text.isdecimal() and int(text) > 0):
        raise click.BadParameter("must be a number from 1, or all")
    return None if text is None else sys.maxsize if text == "all" else min(int(text), sys.maxsize)


# Suffixes are often written `-ler`, so a single hyphen never starts an option here.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("grammar", type=PATH)
@click.argument("tokens", metavar="[TOKEN]...", nargs=-1)
@click.option("--best", type=click.IntRange(1), help="How many meanings.  [default: 3; json: 1000]")
@click.option("--all", "everything", is_flag=True, help="Every meaning.")
@category_option
@click.option(
    "--derivations",
    metavar="N|all",
    callback=_how_many,
    help="Draw so many, heaviest first, instead of each meaning's best.",
)
@click.option("--chart", is_flag=True, help="List every constituent that was built.")
@click.option("--lf/--no-lf", "with_lf", default=True, help="Show logical forms.  [default: lf]")
@click.option("--format", "style", type=click.Choice(list(_DEFAULT_BEST)), default="text", show_default=True)
@click.option("--trees", is_flag=True, help="With json, add each meaning's best derivation.")
@click.option(
    "--scoring", "estimator", type=click.Choice(["ccglab", "likelihood"]), help="[default: as trained]"
)
@click.option("--engine", type=click.Choice(["python", "ccglab"]), help="[default: python]")
@ccglab_option
@switches
def command(
    grammar: Path,
    tokens: tuple[str, ...],
    best: int | None,
    everything: bool,
    goal: Category | None,
    derivations: int | None,
    chart: bool,
    with_lf: bool,
    style: str,
    trees: bool,
    engine: str | None,
    ccglab_home: str | None,
    **options: Any,
) -> None:
    """Show the derivations and ranked meanings of an input.

    With no tokens, each line of standard input is one input; `%` starts a comment, and a leading `*` is
    not a word.
    """
    for argument in (str(grammar), *tokens):
        if argument.startswith("--") and argument[2:3].isalpha():
            raise click.NoSuchOption(argument)
    if str(grammar) == "-h":
        click.echo(click.get_current_context().get_help())
        return
    best = None if everything else best or _DEFAULT_BEST[style]
    lexicon = read_grammar(grammar_file(grammar))
    engine = engine or ("python" if ccglab_home is None else "ccglab")
    if engine == "ccglab" and (derivations or chart):
        raise click.UsageError(
            "--derivations and --chart show the Python engine's chart; leave out --engine ccglab"
        )
    chosen = choose_engine(engine, ccglab_home)
    options["version"] = options["version"] or chosen.version
    parser = Parser(replace(lexicon, scoring=switched(lexicon.scoring, **options)))
    inputs, asked = tee(_inputs(parser, tokens))
    parses = chosen.parse_each(parser.grammar, (each.words for each in asked), best, goal)
    refused: list[_Input] = []

    def view(each: _Input, parse: Parse) -> ParseView:
        if parse.refusal:
            click.echo(
                f"Error: {InputError(parse.refusal, STDIN if each.line else None, each.line)}", err=True
            )
            refused.append(each)
            return ParseView(parse, Failure((parse.refusal,)))
        return ParseView(
            parse,
            None if parse.derivations else explain(parser, each.words, goal),
            islice(all_derivations(parser, each.words, goal), derivations) if derivations else None,
            list(chart_rows(parser, each.words, goal, _CHART_LFS * with_lf)) if chart else None,
            with_lf,
        )

    views = ((each.text, view(each, parse)) for each, parse in zip(inputs, parses, strict=True))
    if style == "json":
        for text, shown in views:
            sys.stdout.writelines(parse_json(text, shown, trees, parser.grammar.scoring.segment))
            echo_line("")
    elif style == "latex":
        _echo_latex(parser, [shown for _, shown in views if not shown.parse.refusal])
    else:
        _echo_text(shown for _, shown in views if not shown.parse.refusal)
    if refused:
        raise click.exceptions.Exit(1)


def _echo_text(views: Iterable[ParseView]) -> None:
    width = shutil.get_terminal_size().columns
    for number, text in enumerate(text for view in views for text in parse_text(view, width)):
        click.echo("\n" * (number > 0) + text)


def _echo_latex(parser: Parser, views: list[ParseView]) -> None:
    """The preamble must name every letter, so the entries stand in for derivations that are yet to come."""
    letters = [text for view in views for text in parse_latex(replace(view, listed=None))]
    forms = {form for view in views if view.listed for form in parser.tokens(view.parse.words).forms}
    items: list[Item] = [
        *parser.grammar.unary_rules,
        *(entry for form in forms for entry in parser.lexicon.get(form, ())),
    ]
    letters += [latex_escape(item_text(item)) for item in items if forms]
    click.echo(latex_opening("".join(letters)) + r"\mbox{}" * (not views))
    for view in views:
        for text in parse_latex(view):
            click.echo(text + "\n")
    click.echo(LATEX_CLOSING)
