"""`ccglab-bridge report`."""

from pathlib import Path

import click

from ccglab_bridge.cli.options import PATH, force_option
from ccglab_bridge.views.report import export_report, write_report


@click.command()
@click.argument("run", type=PATH)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="[default: RUN/report.html]")
@click.option(
    "--export",
    type=PATH,
    metavar="DIR",
    help="Also write each table as CSV and LaTeX, and each plot as SVG.",
)
@force_option
def command(run: Path, output: Path | None, export: Path | None, force: bool) -> None:
    """Write a run as one HTML page that works offline, and print its path."""
    click.echo(write_report(run, output, force))
    if export:
        for path in export_report(run, export, force):
            click.echo(path)
