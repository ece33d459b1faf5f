"""`ccglab-bridge clean`."""

import logging
from pathlib import Path

import click

log = logging.getLogger(__name__)

corpus_files = click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
casing = click.option(
    "--turkish/--no-turkish", default=True, help="Whether I is the capital of ı. [default: turkish]"
)


@click.command("clean")
@corpus_files
@click.option("-o", "--output", "--out", required=True, type=click.Path(path_type=Path), metavar="FILE")
@casing
def command(files: tuple[Path, ...], output: Path, turkish: bool) -> None:
    """Clean a Turkish corpus: lower-case words, without punctuation or noise.

    FILES are UTF-8 text, plain or .gz, .bz2 or .xz, or folders of such files. Van'da becomes vanda.
    Addresses, HTML tags, words with digits and words of over 50 letters are dropped.
    """
    from ccglab_bridge.data.corpus import clean

    done = clean(files, output, turkish)
    counts = (f"{count:,}" for count in (done.tokens, done.lines, done.dropped))
    log.info("Wrote %s words in %s lines, and dropped %s as noise: %s", *counts, output)
