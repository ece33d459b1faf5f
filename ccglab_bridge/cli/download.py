"""`ccglab-bridge download`."""

import logging
from pathlib import Path

import click

from ccglab_bridge.cli.options import PATH
from ccglab_bridge.data.download import URL, VECTORS_URL, download, download_vectors
from ccglab_bridge.experiments.ustun.sources import DEFAULT_DATA

logger = logging.getLogger(__name__)


@click.command("download")
@click.option("--data", default=DEFAULT_DATA, show_default=True, type=PATH, metavar="DIR")
@click.option("--url", default=URL, help="A mirror of the shared task's data folder. [default: GitHub]")
@click.option("--vectors", is_flag=True, help="Also fetch fastText's Turkish vectors, over a gigabyte.")
@click.option("--vectors-url", metavar="URL", help="Fetch the vectors, from this mirror of their file.")
def command(data: Path, url: str, vectors: bool, vectors_url: str | None) -> None:
    """Download the SIGMORPHON 2016 tables for Turkish, Finnish and Hungarian.

    Every file is checked before it is kept, and the same command resumes a stopped download.
    """
    for path in download(data, url):
        click.echo(path)
    if vectors or vectors_url:
        click.echo(download_vectors(data, vectors_url or VECTORS_URL))
    else:
        logger.info("The thesis also needs text or vectors; --vectors fetches public ones.")
