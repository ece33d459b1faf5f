import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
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
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.formats.ccglab_files import read_grammar
from ccglab_bridge.formats.notation import read_arguments, read_category, read_input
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
        if text := line.strip():
            yield _Input(number, text, read_input(text, parser.lexicon))


def _with_python(
    parser: Parser, inputs: Iterable[_Input], best: int | None, goal: Category | None
) -> Iterator[tuple[_Input, Parse | LimitError]]:
    for each in inputs:
        try:
            yield each, parser.parse(each.words, best, category=goal)
        except LimitError as error:
            yield each, error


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
    real = None
    if engine == "ccglab" or (engine is None and ccglab_home is not None):
        from ccglab_bridge.engines.ccglab.engine import CCGlabEngine

        real = CCGlabEngine(ccglab_home)
        options["version"] = options["version"] or real.version
    parser = Parser(replace(lexicon, scoring=switched(lexicon.scoring, **options)))
    results: Iterable[tuple[_Input, Parse | LimitError]]
    if real is None:
        results = _with_python(parser, _inputs(parser, tokens), best, goal)
    else:
        inputs = list(_inputs(parser, tokens))
        parses = real.parse(parser.grammar, [each.words for each in inputs], best, goal)
        refusal = LimitError("CCGlab could not finish this input")
        results = zip(
            inputs, (each if each.exact or each.meanings else refusal for each in parses), strict=True
        )
    if _show(parser, results, goal, style, trees):
        raise click.exceptions.Exit(1)


def _show(
    parser: Parser,
    results: Iterable[tuple[_Input, Parse | LimitError]],
    goal: Category | None,
    style: str,
    trees: bool,
) -> bool:
    """Print each result as it comes. Returns whether any input was refused."""
    refused, bodies, gap = False, [], ""
    for (line, text, words), result in results:
        failure = None
        if isinstance(result, LimitError):
            click.echo(f"Error: {InputError(str(result), STDIN if line else None, line)}", err=True)
            refused, failure = True, Failure((str(result),))
        elif not result.derivations:
            failure = explain(parser, words, goal)
        parse = result if isinstance(result, Parse) else Parse(words, exact=False)
        if style == "json":
            echo_json(
                parse_json(text, parse, failure, trees) | ({} if parse is result else {"error": str(result)})
            )
        elif parse is result and style == "latex":
            bodies.append(parse_latex(parse, failure))
        elif parse is result:
            click.echo(gap + parse_text(parse, failure, shutil.get_terminal_size().columns))
            gap = "\n"
    if bodies:
        click.echo(latex_document(bodies))
    return refused
