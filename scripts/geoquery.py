"""The sentence learner's exact match on GeoQuery, as docs/sentences.md reports it.

    python -m scripts.geoquery DATA [--dev]

DATA holds `geo250-*/fold-N-{train,test}.supervision` and `geo880-*/{train,test}.supervision`, with a
`names.ccg` in each folder. --dev uses only what the settings were chosen on: folds 0 to 2, and each third
of Geo880's training file in turn.
"""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import click

from ccglab_bridge.ccg.grammar import Judgment, Pair
from ccglab_bridge.evaluation.suites import run_suite
from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.formats.ccglab_files import read_pairs
from ccglab_bridge.learners.sentences.learn import learn_grammar
from ccglab_bridge.views.tables import table_text

DEV_FOLDS = 3


class Outcome(NamedTuple):
    right: int
    tested: int
    entries: int
    seconds: float


def splits(folder: Path, dev: bool) -> Iterator[tuple[list[Pair], list[Pair]]]:
    if not (folder / "train.supervision").exists():
        for train in sorted(folder.glob("fold-*-train.supervision"))[: DEV_FOLDS if dev else None]:
            yield read_pairs(train), read_pairs(train.with_name(train.name.replace("train", "test")))
    elif dev:
        pairs = read_pairs(folder / "train.supervision")
        for third in range(3):
            yield [pair for number, pair in enumerate(pairs) if number % 3 != third], pairs[third::3]
    else:
        yield read_pairs(folder / "train.supervision"), read_pairs(folder / "test.supervision")


def outcome(train: list[Pair], test: list[Pair], seed: Path, suffixes: bool) -> Outcome:
    start = time.process_time()
    learned = learn_grammar(train, seed, suffixes)
    seconds = time.process_time() - start
    failures = run_suite(learned.grammar, [Judgment(pair.words, pair.lf) for pair in test]).failures
    return Outcome(len(test) - len(failures), len(test), len(learned.added), seconds)


def percent(outcomes: Sequence[Outcome]) -> str:
    tested = sum(each.tested for each in outcomes)
    return f"{100 * sum(each.right for each in outcomes) / tested:.1f}" if tested else ""


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--dev", is_flag=True)
def main(data: Path, dev: bool) -> None:
    rows: list[Sequence[Cell]] = []
    for folder in sorted(data.glob("geo*")):
        for suffixes in (True, False) if "turkish" in folder.name else (True,):
            found = [outcome(*split, folder / "names.ccg", suffixes) for split in splits(folder, dev)]
            rows.append(
                (
                    folder.name + ("" if suffixes else ", whole words"),
                    percent(found),
                    percent(found[DEV_FOLDS:]),
                    round(fmean(each.entries for each in found)),
                    f"{fmean(each.seconds for each in found):.1f}",
                )
            )
    columns = ["data", "exact match", "folds 3 to 9", "new entries", "CPU seconds"]
    print(table_text(Table(columns, rows, "GeoQuery"), 100))


if __name__ == "__main__":
    main()
