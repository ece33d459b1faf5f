"""`ccglab-bridge download`."""

import logging
from pathlib import Path

import click

from ccglab_bridge.cli.options import PATH
from ccglab_bridge.data.download import URL, download
from ccglab_bridge.experiments.ustun.sources import DEFAULT_DATA, WHERE_TO_GET_VECTORS

logger = logging.getLogger(__name__)


@click.command("download")
@click.option("--data", default=DEFAULT_DATA, show_default=True, type=PATH, metavar="DIR")
@click.option("--url", default=URL, help="A mirror of the shared task's data folder. [default: GitHub]")
def command(data: Path, url: str) -> None:
    """Download the SIGMORPHON 2016 tables for Turkish, Finnish and Hungarian, and check their checksums."""
    for path in download(data, url):
        click.echo(path)
    logger.info("`make train` also needs text or vectors. %s", WHERE_TO_GET_VECTORS)
