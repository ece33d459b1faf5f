"""Run the benchmarks, and print a Markdown table."""

import compileall
import os
import platform
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import psutil

import ccglab_bridge
from ccglab_bridge.errors import BridgeError
from scripts.bench import grammars, parsing, pipelines, texts, training, words
from scripts.bench.inputs import Bench
from scripts.bench.measuring import FailedError, Row, SkippedError

BENCHMARKS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "help": pipelines.start_up,
    "train": training.train,
    "likelihood": training.likelihood,
    "ccglab": training.ccglab_engine,
    "nltk": parsing.nltk,
    "grammars": parsing.real_grammars,
    "ambiguous": parsing.ambiguous,
    "written": grammars.written_words,
    "suite": grammars.suite,
    "realize": grammars.realize,
    "type-raise": grammars.type_raise,
    "geoquery": grammars.geoquery,
    "tools": training.grammar_tools,
    "learn": words.learn,
    "analyze": words.analyze,
    "generate": words.generate_and_evaluate,
    "paradigm": words.paradigm,
    "turkish": texts.ready_model,
    "running": texts.running_words,
    "treebank": texts.treebank,
    "annotate": texts.annotate,
    "clean": pipelines.clean,
    "embed": pipelines.embed,
    "segment": pipelines.segment_and_genlex,
    "ustun": pipelines.ustun,
    "coltekin": pipelines.coltekin,
}
ONLY_IF_NAMED = {"ccglab-thesis": training.ccglab_thesis_size, "ccglab-ustun": pipelines.ustun_with_ccglab}
_COLUMNS = ("Work", "Input", "Command", "API", "CPU", "Peak MB", "Peer", "Peer's time", "Speed-up", "Note")


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}" if number >= 1 else f"{number:.2g}"


def _cells(row: Row) -> list[str]:
    command, api, peer = row.command, row.api, row.peer
    times = speed_up = ""
    if peer and command:
        times, speed_up = f"{_figure(peer.seconds)} s", f"{_figure(peer.seconds / command.seconds)}×"
    if peer and api:
        times += f" ({_figure(peer.inner_seconds)} s)"
        speed_up += f" ({_figure(peer.inner_seconds / api.inner_seconds)}×)"
    return [
        row.work,
        row.input,
        f"{_figure(command.seconds)} s" if command else "",
        f"{_figure(api.inner_seconds)} s" if api else "",
        f"{_figure(command.cpu_seconds)} s" if command else "",
        f"{max(each.megabytes for each in (command, api) if each):,.0f}",
        f"{row.peer_name}, {_figure(peer.cpu_seconds)} CPU s, {peer.megabytes:,.0f} MB" if peer else "",
        times,
        speed_up,
        row.note,
    ]


def _print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


@click.command(help=f"{__doc__}\n\nWith no names, runs all but {' and '.join(ONLY_IF_NAMED)}.")
@click.argument("only", nargs=-1, type=click.Choice([*BENCHMARKS, *ONLY_IF_NAMED]))
@click.option(
    "--shared",
    default="../shared",
    show_default=True,
    envvar="SHARED",
    type=click.Path(path_type=Path),
    help="The folder that holds data/ and ccglab/.",
)
@click.option(
    "--vectors",
    envvar="VECTORS",
    type=click.Path(exists=True, path_type=Path),
    help="Turkish vectors. By default the corpus's are trained once and kept in the cache.",
)
def main(only: tuple[str, ...], shared: Path, vectors: Path | None) -> None:
    # An installed package has its bytecode, as the peers do.
    compileall.compile_dir(Path(ccglab_bridge.__file__).parent, quiet=1)
    machine = f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB, {platform.system()}"
    print(f"{machine} {platform.machine()}, Python {platform.python_version()}. In brackets: in process.\n")
    _print_row(list(_COLUMNS))
    _print_row(["---:" if column in ("Command", "API", "CPU", "Peak MB") else "---" for column in _COLUMNS])
    notes, failed = [], False
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(shared, Path(scratch), vectors)
        for name in only or BENCHMARKS:
            try:
                for row in (BENCHMARKS | ONLY_IF_NAMED)[name](bench):
                    _print_row(_cells(row))
            except SkippedError as reason:
                notes.append(f"- Skipped in `{name}`: {reason}")
            except (FailedError, BridgeError) as error:
                notes.append(f"- FAILED `{name}`: {error}")
                failed = True
    print("", *notes, sep="\n")
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
