"""`ccglab-bridge generate GRAMMAR`."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.generation import EMPTY_PER_CONSTANT, Realization, Realizer
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.cli.console import STDIN, echo_json, input_lines
from ccglab_bridge.cli.grammar_options import F, category_option, switched_grammar, switches
from ccglab_bridge.errors import InputError
from ccglab_bridge.formats.ccglab_files import GRAMMAR_SUFFIXES
from ccglab_bridge.formats.notation import read_lf
from ccglab_bridge.formats.tokens import TOKEN

logger = logging.getLogger(__name__)


def is_grammar(source: str) -> bool:
    return source.lower().endswith(GRAMMAR_SUFFIXES) and not Path(source).is_dir()


def realize_options(command: F) -> F:
    """Adds the keyword arguments of `generate_tokens`."""
    empty = click.option(
        "--empty",
        type=click.IntRange(0),
        metavar="N",
        help=f"The most entries with no meaning, for each constant.  [default: {EMPTY_PER_CONSTANT}]",
    )
    return empty(category_option(switches(command)))


def _logical_forms(query: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each with its place, and without any comment or closing `;`."""
    lines = [("", " ".join(query))] if query else ((f"{STDIN}:{n}: ", line) for n, line in input_lines())
    for place, line in lines:
        end = next((token.start() for token in TOKEN.finditer(line) if token[0].startswith("%")), len(line))
        if text := line[:end].replace("\t", " ").strip().removesuffix(";").rstrip():
            yield place, text


def _show(lf: str, found: list[Realization], reason: str | None, best: int, style: str) -> None:
    if style == "json":
        results = [
            {
                "tokens": list(map(str, each.tokens)),
                "category": str(each.category),
                "probability": each.probability,
                "reads_back_first": each.reads_back_first,
            }
            for each in found
        ]
        echo_json({"lf": lf, "results": results} | ({"reason": reason} if reason else {}))
        return
    for each in found:
        click.echo(f"{lf}\t{' '.join(map(str, each.tokens))}" + f"\t{each.probability:.4g}" * (best > 1))
    if not found:
        click.echo(f"{lf}\t")


def generate_tokens(
    source: str,
    query: Sequence[str],
    best: int,
    style: str,
    empty: int | None,
    goal: Category | None,
    **chosen: Any,
) -> None:
    """Print the tokens for each logical form, and exit with 1 if one is unreadable or past a limit."""
    realizer = Realizer(Parser(switched_grammar(Path(source), **chosen)))
    empty = EMPTY_PER_CONSTANT if empty is None else empty
    failed = False
    for place, text in _logical_forms(query):
        found: list[Realization] = []
        try:
            lf = read_lf(text)
            found = realizer.realize(lf, best, goal, empty)
            if reason := None if found else realizer.explain(lf, goal, empty):
                logger.warning("%sno tokens: %s", place, reason)
        except InputError as error:
            failed, reason = True, error.reason
            click.echo(f"Error: {place}{reason}", err=True)
        _show(text, found, reason, best, style)
    if failed:
        raise click.exceptions.Exit(1)
