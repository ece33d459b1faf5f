"""`ccglab-bridge clean`."""

import logging
from pathlib import Path

import click

from ccglab_bridge.cli.options import PATH, casing, corpus_files

logger = logging.getLogger(__name__)


@click.command("clean")
@corpus_files
@click.option("-o", "--output", "--out", required=True, type=PATH, metavar="FILE")
@casing
def command(files: tuple[Path, ...], output: Path, turkish: bool) -> None:
    """Clean a Turkish corpus: lower-case words, without punctuation or noise.

    FILES are UTF-8 text, plain or .gz, .bz2 or .xz, or folders of such files. Van'da becomes vanda.
    Addresses, HTML tags, words with digits and words of over 50 letters are dropped.
    """
    from ccglab_bridge.data.corpus import clean

    done = clean(files, output, turkish)
    counts = (f"{count:,}" for count in (done.tokens, done.lines, done.dropped))
    logger.info("Wrote %s words in %s lines, and dropped %s as noise: %s", *counts, output)
