"""`ccglab-bridge embed`."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ccglab_bridge.cli.options import PATH, casing, corpus_files
from ccglab_bridge.data.embedding import DEFAULTS, Word2Vec, embed

logger = logging.getLogger(__name__)


def _setting(name: str, description: str, least: int = 1, most: int = 10_000) -> Callable[[Any], Any]:
    default = getattr(DEFAULTS, name.replace("-", "_"))
    kind = click.IntRange(least, most)
    return click.option(f"--{name}", default=default, show_default=True, type=kind, help=description)


@click.command("embed")
@corpus_files
@click.option("-o", "--output", "--out", required=True, type=PATH, metavar="FILE")
@_setting("dimensions", "The length of a vector.")
@_setting("window", "Words of context on each side.")
@_setting("min-count", "Rarer words get no vector.")
@_setting("epochs", "Passes over the text. [default: enough to see a million tokens, at most 50]")
@click.option("--skip-gram/--cbow", default=DEFAULTS.skip_gram, show_default=True, help="The architecture.")
@_setting("seed", "The same seed gives the same bytes.", least=0, most=2**32 - 1)
@_setting("workers", "More threads are faster, but not repeatable.")
@casing
def command(files: tuple[Path, ...], output: Path, turkish: bool, **settings: Any) -> None:
    """Train word2vec vectors with gensim.

    FILES are as for `clean`, raw or already cleaned. The output is in word2vec's binary format if its
    name ends in .bin, and otherwise in its text format.
    """
    done = embed(files, output, Word2Vec(**settings), turkish)
    logger.info(
        "Wrote the vectors of %s words, from %s tokens: %s", f"{done.words:,}", f"{done.tokens:,}", output
    )
