"""`ccglab-bridge generate`."""

import logging
from typing import Any

import click

from ccglab_bridge.cli.console import echo_json, echo_line
from ccglab_bridge.cli.grammar_options import refuse_grammar_options
from ccglab_bridge.cli.lists import listed_lines
from ccglab_bridge.cli.options import columns_option
from ccglab_bridge.cli.realize import generate_tokens, is_grammar, realize_options
from ccglab_bridge.data.tables.word_lists import read_lemma_query
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.model import Generation
from ccglab_bridge.learners.store import load_model

logger = logging.getLogger(__name__)


def _show(lemma: str, tags: str, forms: list[Generation], reason: str | None, best: int, style: str) -> None:
    if style == "json":
        shown = [{"form": each.form, "probability": each.probability} for each in forms]
        echo_json({"lemma": lemma, "tags": tags, "forms": shown} | ({"reason": reason} if reason else {}))
        return
    for each in forms or [Generation("", 0.0)]:
        echo_line(f"{lemma}\t{tags}\t{each.form}" + (f"\t{each.probability:.4g}" if best > 1 else ""))


@click.command("generate")
@click.argument("source", metavar="MODEL|GRAMMAR")
@click.argument("query", metavar="[LEMMA TAGS | LF]", nargs=-1)
@click.option(
    "--best",
    default=1,
    show_default=True,
    type=click.IntRange(1),
    help="Forms per input. Above 1, each has a line that ends with its probability.",
)
@click.option("--format", "style", default="text", show_default=True, type=click.Choice(["text", "json"]))
@columns_option
@realize_options
def command(
    source: str, query: tuple[str, ...], best: int, style: str, columns: str | None, **for_grammar: Any
) -> None:
    """Turn lemmas and tags into words, or logical forms into tokens.

    MODEL is a folder that `learn` wrote, or `turkish`. Each line of standard input is lemma<TAB>tags, and
    comes out as lemma<TAB>tags<TAB>form. The form is empty if there is none. With a GRAMMAR file, each
    line is a logical form, and comes out as lf<TAB>tokens.

    \b
      ccglab-bridge generate turkish kitap 'N;PL;DAT'
    """
    if is_grammar(source):
        generate_tokens(source, query, best, style, **for_grammar)
        return
    refuse_grammar_options(for_grammar)
    if len(query) not in (0, 2):
        raise click.UsageError("give both LEMMA and TAGS, or neither to read standard input")
    model = load_model(source)
    failed = False
    for place, line in [("", "\t".join(query))] if query else listed_lines(("lemma", "tags"), (), columns):
        lemma, tags, forms = tidy(line), "", []
        try:
            lemma, tags = read_lemma_query(line, lambda tags: not model.unknown_tags(tags))
            forms = model.generate(lemma, tags, best)
            reason = None if forms else model.explain_form(lemma, tags)
            if reason:
                logger.warning("%sno form: %s", place, reason)
        except InputError as error:
            failed, reason = True, error.reason
            click.echo(f"Error: {place}{reason}", err=True)
        _show(lemma, tags, forms, reason, best, style)
    if failed:
        raise SystemExit(1)
