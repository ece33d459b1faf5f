"""`ccglab-bridge annotate`."""

import logging
import shutil
import sys
from pathlib import Path

import click

from ccglab_bridge.cli.console import STDIN, input_lines
from ccglab_bridge.cli.options import PATH
from ccglab_bridge.data.lines import file_lines
from ccglab_bridge.data.sentences import file_format, sentences_of
from ccglab_bridge.learners.context.annotation import annotate, annotator
from ccglab_bridge.learners.store import load_model
from ccglab_bridge.views.interlinear import STYLES, format_sentences

logger = logging.getLogger(__name__)

_SAME_FORMAT = {"conllu": "conllu", "toolbox": "igt", "flextext": "igt", "plain": "text"}


@click.command("annotate")
@click.argument("source", metavar="MODEL")
@click.argument("file", required=False, type=PATH)
@click.option(
    "--format",
    "style",
    type=click.Choice(STYLES),
    help="text is aligned glosses, and igt is Toolbox's markers. "
    "[default: conllu for CoNLL-U, igt for glossed text, else text]",
)
def command(source: str, file: Path | None, style: str | None) -> None:
    """Gloss and tag a text, each word read in its sentence.

    MODEL is a folder that `learn` wrote, or `turkish`. FILE, or standard input, is plain text, CoNLL-U,
    Toolbox's markers (\\t, \\m, \\l) or FLEx's .flextext. Words that the model is unsure of are marked.

    \b
      ccglab-bridge annotate turkish story.txt
      ccglab-bridge annotate turkish story.txt --format conllu > story.conllu
    """
    if file and str(file) != "-":
        # A file that cannot be read is named before the model takes its time to load.
        file_format(file)
        lines, name = file_lines(file), str(file)
    else:
        lines, name = input_lines(), STDIN
    model = load_model(source)
    tokenizer = annotator(model).tokenizer
    if not model.context:
        logger.info("This model learned from a word table, so it takes each word without its context.")
    if name == STDIN and sys.stdin.isatty():
        logger.info("Reading from the keyboard; Ctrl-D ends the text.")
    found, sentences = sentences_of(lines, name, tokenizer)
    width = shutil.get_terminal_size().columns
    sys.stdout.writelines(format_sentences(annotate(model, sentences), style or _SAME_FORMAT[found], width))
