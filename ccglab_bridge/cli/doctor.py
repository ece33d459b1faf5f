"""`ccglab-bridge doctor`."""

import shutil
from pathlib import Path

import click

from ccglab_bridge.cli.options import PATH
from ccglab_bridge.experiments.readiness import examine
from ccglab_bridge.experiments.ustun.sources import DEFAULT_DATA
from ccglab_bridge.views.terminal import paragraph


@click.command()
@click.option("--ccglab", type=PATH, metavar="DIR", help="CCGlab's folder.  [default: $CCGLAB_HOME]")
@click.option("--data", type=PATH, metavar="DIR", help=f"The data folder.  [default: {DEFAULT_DATA}]")
def command(ccglab: Path | None, data: Path | None) -> None:
    """Say what was found of SBCL, CCGlab and data, and what to do about each gap.

    A CCGlab that is found is also tried, on a tiny grammar. Nothing that is missing is needed to
    learn, parse or train with the Python engine. Exits with 1 only if something is there but broken.
    """
    findings = examine(ccglab, data)
    for finding in findings:
        click.echo(f"{finding.state:<8} {finding.subject}: {finding.detail}")
        if finding.remedy:
            click.echo(paragraph(finding.remedy, shutil.get_terminal_size().columns, " " * 9))
    if broken := [finding.subject for finding in findings if finding.state == "broken"]:
        raise click.ClickException(f"not usable: {', '.join(broken)}")
