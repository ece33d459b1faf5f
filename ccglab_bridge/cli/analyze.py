"""`ccglab-bridge analyze`."""

import os
import shutil
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import click

from ccglab_bridge.cli.console import echo_line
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
from ccglab_bridge.views.word_drawings import WordDrawings

_REMEMBERED_LINES = 1 << 16
"""Running text repeats its words."""


def _view(model: Model, style: str) -> Callable[[str, Sequence[Analysis], str | None], str]:
    """It takes a word, its analyses, and why there are none."""
    if style != "text":
        return partial(analyses_json if style == "json" else analyses_latex, model)
    drawings = WordDrawings(model, shutil.get_terminal_size().columns)
    return lambda word, analyses, reason: analyses_text(model, word, analyses, reason, drawings) + "\n"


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
    for word in words:
        # A word such as `model` may name a file by chance, but `words.txt` does not.
        if not word.isalpha() and os.path.isfile(word):  # noqa: PTH113 (Path raises on a long word)
            raise click.UsageError(f"{word} is a file; give a word list on standard input, with `< {word}`")
    model = load_model(source)
    view, failed, pages = _view(model, style), False, list[str]()
    show = pages.append if style == "latex" else echo_line

    @lru_cache(_REMEMBERED_LINES)
    def answer(line: str) -> str:
        query = word_query(tidy(line), None, segments) if words else read_word_query(line)
        asked = query.word, query.lemma or lemma, query.segments
        analyses = model.analyze(*asked, best)
        return view(query.word, analyses, None if analyses else model.explain(*asked))

    def preview(lines: list[str]) -> None:
        model.expect(() if lemma else (line for line in lines if "\t" not in line))

    fields = "form", "lemma", "segments"
    headings = [each for name in ("word", "lemma") if not model.knows(name) for each in (name, f"{name}s")]
    for place, line in [("", word) for word in words] or listed_lines(fields, headings, columns, preview):
        try:
            show(answer(line))
        except InputError as error:
            failed = True
            click.echo(f"Error: {place}{error.reason}", err=True)
            if style != "text":
                word = "".join(list_cells(line)[:1]).encode(errors="backslashreplace").decode()
                show(view(word, [], error.reason))
    if style == "latex":
        click.echo(latex_document(pages))
    if failed:
        raise SystemExit(1)
