"""`ccglab-bridge evaluate GRAMMAR SUITE`."""

import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.cli.console import echo_json
from ccglab_bridge.cli.grammar_options import F, category_option, switched_grammar, switches
from ccglab_bridge.cli.options import grammar_file
from ccglab_bridge.errors import InputError
from ccglab_bridge.evaluation.suites import run_suite
from ccglab_bridge.formats.ccglab_files import GRAMMAR_SUFFIXES, SUPERVISION_SUFFIXES, read_suite
from ccglab_bridge.views.suites import suite_json, suite_text

_SECONDS_BETWEEN_LOOKS = 0.2


def is_suite(source: str, tests: Path) -> bool:
    return source.lower().endswith(GRAMMAR_SUFFIXES) or tests.name.lower().endswith(SUPERVISION_SUFFIXES)


def suite_options(command: F) -> F:
    """Adds the keyword arguments of `evaluate_suite`."""
    watch = click.option(
        "--watch", is_flag=True, default=None, help="Run a suite again whenever it or its grammar is saved."
    )
    return watch(category_option(switches(command)))


def _stamp(path: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None


def _saves(paths: Sequence[Path]) -> Iterator[None]:
    """Once now, and then after each change has settled: an editor may save in several steps."""
    seen = previous = list(map(_stamp, paths))
    yield
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        now = list(map(_stamp, paths))
        if seen != now == previous:
            seen = now
            yield
        previous = now


def evaluate_suite(
    source: str, suite: Path, style: str, watch: bool | None, goal: Category | None, **chosen: Any
) -> None:
    """Print what the suite finds, and exit with 1 if a test fails."""
    path = grammar_file(Path(source))

    def passes() -> bool:
        grammar = switched_grammar(path, **chosen)
        result = run_suite(
            grammar, [replace(test, category=test.category or goal) for test in read_suite(suite)]
        )
        if style == "json":
            echo_json(suite_json(result))
        else:
            click.echo("\n\n".join(suite_text(result, suite, shutil.get_terminal_size().columns)))
        return not result.failures

    passed = False
    if not watch:
        passed = passes()
    else:
        with suppress(KeyboardInterrupt):
            for _ in _saves([path, suite]):
                try:
                    passed = passes()
                except InputError as error:
                    passed = False
                    click.echo(f"Error: {error}", err=True)
                sys.stdout.flush()
                click.echo(f"{time.strftime('%X')} Watching {path} and {suite}; Ctrl-C ends.\n", err=True)
    if not passed:
        raise click.exceptions.Exit(1)
