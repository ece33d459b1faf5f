"""`ccglab-bridge analyze`."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import click

from ccglab_bridge.cli.console import echo_json, echo_line
from ccglab_bridge.cli.lists import listed_lines
from ccglab_bridge.cli.options import columns_option
from ccglab_bridge.data.tables.word_lists import list_cells, read_word_query, word_query
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.model import Analysis
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.store import load_model
from ccglab_bridge.views.analyses import analyses_json, analyses_latex, analyses_text
from ccglab_bridge.views.latex import latex_document


@dataclass(frozen=True, slots=True)
class _Answer:
    word: str
    analyses: list[Analysis] = field(default_factory=list)
    reason: str | None = None
    failed: bool = False


def _answers(
    model: Model,
    words: tuple[str, ...],
    lemma: str | None,
    segments: str | None,
    best: int,
    columns: str | None,
) -> Iterator[_Answer]:
    fields, headings = ("form", "lemma", "segments"), () if model.knows("word") else ("word", "words")
    for place, line in [("", word) for word in words] or listed_lines(fields, headings, columns):
        try:
            query = word_query(tidy(line), None, segments) if words else read_word_query(line)
            asked = query.word, query.lemma or lemma, query.segments
            analyses = model.analyze(*asked, best)
            yield _Answer(query.word, analyses, None if analyses else model.explain(*asked))
        except InputError as error:
            click.echo(f"Error: {place}{error.reason}", err=True)
            yield _Answer("".join(list_cells(line)[:1]), reason=error.reason, failed=True)


@click.command("analyze")
@click.argument("source", metavar="MODEL")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--lemma", help="The lemma of every word that does not give its own.")
@click.option("--segments", help="How the one WORD is cut, such as ev-ler-de.")
@click.option(
    "--best", default=3, show_default=True, type=click.IntRange(1), help="Analyses to show per word."
)
@click.option(
    "--format", "style", default="text", show_default=True, type=click.Choice(["text", "json", "latex"])
)
@columns_option
def command(
    source: str,
    words: tuple[str, ...],
    lemma: str | None,
    segments: str | None,
    best: int,
    style: str,
    columns: str | None,
) -> None:
    """Turn words into meanings, best first.

    MODEL is a folder that `learn` wrote, or `turkish`. With no WORD, each line of standard input is
    word, word<TAB>lemma or word<TAB>lemma<TAB>segments.

    \b
      ccglab-bridge analyze turkish evlerimizden
    """
    if segments and len(words) != 1:
        raise click.UsageError("--segments goes with one WORD; on standard input, use a third column")
    model = load_model(source)
    width = shutil.get_terminal_size().columns

    @lru_cache(1 << 14)  # Running text repeats its words, and a derivation takes a while to draw.
    def text(word: str, analyses: tuple[Analysis, ...], reason: str | None) -> str:
        return analyses_text(model, word, analyses, reason, width) + "\n"

    failed, pages = False, []
    for answer in _answers(model, words, lemma, segments, best, columns):
        failed |= answer.failed
        shown = model, answer.word, answer.analyses, answer.reason
        if style == "json":
            echo_json(analyses_json(*shown))
        elif style == "latex":
            pages.append(analyses_latex(*shown))
        elif not answer.failed:
            echo_line(text(answer.word, tuple(answer.analyses), answer.reason))
    if style == "latex":
        click.echo(latex_document(pages))
    if failed:
        raise SystemExit(1)
