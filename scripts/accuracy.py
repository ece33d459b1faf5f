"""The lattice learner's accuracy on public data, as docs/lattice.md reports it.

\b
    python -m scripts.accuracy DATA
    python -m scripts.accuracy DATA --split dev --only inflection2018 --language finnish --size small

DATA holds sigmorphon2016/, inflection/ (2018), inflection2022/, segmentation/ and treebanks/.
Every row counts: one that the model refuses is an error.
"""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click

from ccglab_bridge import Model, Parser, Row, evaluate, learn, read_table
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.evaluation.ranks import Accuracy, percent, rank_of
from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.views.tables import table_text
from scripts.boundaries import boundary_table

LANGUAGES_2016 = ("turkish", "finnish", "hungarian")
LANGUAGES_2018 = ("basque", "finnish", "hungarian", "kazakh", "swahili", "turkish", "turkmen", "uzbek")
CODES_2022 = {"turkish": "tur", "hungarian": "hun", "kazakh": "kaz", "khalkha": "khk"}
SIZES_2018 = {"small": "low", "medium": "medium", "large": "high"}
TREEBANKS = {
    "turkish": "Turkish-IMST-r2.5/tr_imst",
    "hungarian": "Hungarian-Szeged-r2.5/hu_szeged",
    "estonian": "Estonian-EWT-r2.6/et_ewt",
}
SURE = 0.9
ALL = 1000
"""More analyses than any word has."""


@dataclass(frozen=True)
class Benchmarks:
    """The data, and the part of it that was asked for. No languages or sizes means all of them."""

    folder: Path
    split: str
    languages: tuple[str, ...] = ()
    sizes: tuple[str, ...] = ()

    def chosen(self, languages: Iterable[str]) -> list[str]:
        return [each for each in languages if not self.languages or each in self.languages]

    def chosen_sizes(self, sizes: Iterable[str]) -> list[str]:
        return [each for each in sizes if not self.sizes or each in self.sizes]

    def rows_2016(self, language: str) -> list[Row]:
        return read_table(self.folder / "sigmorphon2016" / f"{language}-task1-{self.split}")


@cache
def _model_2016(folder: Path, language: str) -> Model:
    return learn(read_table(folder / "sigmorphon2016" / f"{language}-task1-train"))


def _score(model: Model, rows: Sequence[Row], task: str) -> Accuracy:
    return evaluate(model, rows, [task], warn_if_seen=False).tasks[task].groups["all"]


def _by_size(title: str, sizes: Sequence[str], files: dict[str, tuple[list[Path], Path]]) -> Table:
    """`files` has each language's training file of each size, which may not exist, and its held-out file."""
    scores = {
        language: [
            _score(learn(read_table(path)), read_table(held_out), "generation") if path.exists() else None
            for path in training
        ]
        for language, (training, held_out) in files.items()
    }
    rows: list[list[Cell]] = [
        [
            name,
            *(each.top1 if each else None for each in own),
            *(each.unanswered if each else None for each in own),
        ]
        for name, own in scores.items()
    ]
    columns = [[each.top1 or 0.0 for each in column if each] for column in zip(*scores.values(), strict=True)]
    if len(rows) > 1:
        rows.append(["mean", *(fmean(each) if each else None for each in columns), *[None] * len(sizes)])
    return Table(["language", *sizes, *(f"refused, {size}" for size in sizes)], rows, title)


def inflection2018(data: Benchmarks) -> Table:
    folder, sizes = data.folder / "inflection", data.chosen_sizes(SIZES_2018)
    files = {
        name: (
            [folder / f"{name}-train-{SIZES_2018[size]}" for size in sizes],
            folder / f"{name}-{data.split}",
        )
        for name in data.chosen(LANGUAGES_2018)
    }
    return _by_size("CoNLL-SIGMORPHON 2018: generation", sizes, files)


def inflection2022(data: Benchmarks) -> Table:
    folder, sizes = data.folder / "inflection2022", data.chosen_sizes(("small", "large"))
    suffix = "gold" if data.split == "test" else data.split
    files = {
        name: ([folder / f"{code}_{size}.train" for size in sizes], folder / f"{code}.{suffix}")
        for name in data.chosen(CODES_2022)
        for code in [CODES_2022[name]]
    }
    return _by_size("SIGMORPHON 2022: generation", sizes, files)


def generation2016(data: Benchmarks) -> Table:
    rows: list[list[Cell]] = []
    for language in data.chosen(LANGUAGES_2016):
        score = _score(_model_2016(data.folder, language), data.rows_2016(language), "generation")
        rows.append([language, score.rows, score.top1, score.top3, score.unanswered])
    return Table(["language", "rows", "top-1", "top-3", "refused"], rows, "SIGMORPHON 2016: generation")


def analysis2016(data: Benchmarks) -> Table:
    rows: list[list[Cell]] = []
    for language in data.chosen(["turkish"]):
        for lemma, task in (("given", "analysis_with_lemma"), ("not given", "analysis")):
            score = _score(_model_2016(data.folder, language), data.rows_2016(language), task)
            rows.append([language, lemma, score.rows, score.top1, score.top3, score.unanswered])
    return Table(
        ["language", "lemma", "rows", "top-1", "top-3", "refused"], rows, "SIGMORPHON 2016: analysis"
    )


def _read_back_rank(model: Model, row: Row, lemma: str | None) -> int | None:
    """The place of `row` among the analyses of the form that is generated for it, right or wrong."""
    forms = model.generate(row.lemma, row.tags)
    analyses = model.analyze(forms[0].form, lemma, best=ALL) if forms else []
    return rank_of((row.lemma, model.table_tags(row.tags)), [(each.lemma, each.tags) for each in analyses])


def read_back(data: Benchmarks) -> Table:
    rows: list[list[Cell]] = []
    for language in data.chosen(("finnish", "basque")):
        model = learn(read_table(data.folder / "inflection" / f"{language}-train-medium"))
        gold = read_table(data.folder / "inflection" / f"{language}-{data.split}")
        for lemma in ("given", "not given"):
            ranks = [_read_back_rank(model, row, row.lemma if lemma == "given" else None) for row in gold]
            read = [sum(rank <= most for rank in ranks if rank) for most in (1, 5, ALL)]
            rows.append([language, lemma, len(gold), *(percent(each, len(gold)) for each in read)])
    columns = ["language", "lemma", "rows", "first", "within five", "at all"]
    return Table(columns, rows, "Generated forms read back, from 1,000 rows of 2018")


def agreement(data: Benchmarks) -> Table:
    """Whether the grammar, given the segments of the model's first analysis, ranks its meaning first."""
    rows: list[list[Cell]] = []
    for language in data.chosen(LANGUAGES_2016):
        model, gold = _model_2016(data.folder, language), data.rows_2016(language)[:1000]
        rows.append([language, len(gold), *grammar_agreement(model, [row.form for row in gold])])
    columns = ["language", "words", "not guessed", "parsed", "same meaning first"]
    return Table(columns, rows, "SIGMORPHON 2016: the model and its grammar")


def grammar_agreement(model: Model, words: Iterable[str]) -> list[Cell]:
    """How many first analyses are no guess; of those, the shares that parse and that agree."""
    parser, listed = Parser(model.grammar), {entry.form for entry in model.grammar.entries}
    firsts = [each for word in words for each in model.analyze(word, best=1) if not each.guess]
    parsed = agreed = 0
    for analysis in firsts:
        tokens = [literal(each) for each in analysis.segments]
        if listed.issuperset(tokens) and (meanings := parser.parse(tokens, best=1).meanings):
            parsed += 1
            agreed += meanings[0].lf == analysis.lf
    return [len(firsts), percent(parsed, len(firsts)), percent(agreed, len(firsts))]


def calibration(data: Benchmarks) -> Table:
    """Each word of running text is analysed alone. Its lemma and all its tags must be right."""
    rows: list[list[Cell]] = []
    for language in data.chosen(TREEBANKS):
        stem = data.folder / "treebanks" / TREEBANKS[language]
        model, gold = (
            learn(read_table(f"{stem}-ud-train.conllu")),
            read_table(f"{stem}-ud-{data.split}.conllu"),
        )
        firsts = [(row, each) for row in gold for each in model.analyze(row.form, best=1)]
        right = [each for row, each in firsts if (each.lemma, each.tags) == (row.lemma, row.tags)]
        sure = sum(each.probability >= SURE for _, each in firsts)
        sure_and_right = sum(each.probability >= SURE for each in right)
        shares = percent(len(right), len(gold)), percent(sure, len(gold)), percent(sure_and_right, sure)
        rows.append([language, len(gold), *shares])
    columns = ["language", "words", "right", f"given {SURE} or more", "right among those"]
    return Table(columns, rows, "Universal Dependencies: analysis")


def cost(data: Benchmarks) -> Table:
    """Of the whole `learn` command, saving included. It reads no held-out file."""
    rows: list[list[Cell]] = []
    for language in data.chosen(("basque", "finnish", "hungarian", "swahili", "turkish")):
        with TemporaryDirectory() as scratch:
            table = data.folder / "inflection" / f"{language}-train-high"
            command = [sys.executable, "-m", "ccglab_bridge", "learn", str(table), "-o", f"{scratch}/model"]
            _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
        if status:
            raise click.ClickException(f"learn failed on {table}")
        megabytes = usage.ru_maxrss // (1 << 20 if sys.platform == "darwin" else 1 << 10)
        rows.append([language, usage.ru_utime + usage.ru_stime, megabytes])
    return Table(["language", "CPU seconds", "peak MB"], rows, "Learning from 10,000 rows of 2018", digits=1)


def boundaries(data: Benchmarks) -> Table:
    """This data has no split; it is cross-validated."""
    return boundary_table(data.folder) if data.chosen(["turkish"]) else Table([], [])


# `cost` is first, since a child process starts with its parent's peak memory.
MEASURES: dict[str, Callable[[Benchmarks], Table]] = {
    each.__name__: each
    for each in (
        *(cost, inflection2018, inflection2022, generation2016, analysis2016),
        *(read_back, agreement, calibration, boundaries),
    )
}
_LANGUAGES = sorted({*LANGUAGES_2018, *CODES_2022, *TREEBANKS})


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", show_default=True)
@click.option("--only", type=click.Choice(list(MEASURES)), multiple=True, help="May be repeated.")
@click.option(
    "--language", "languages", type=click.Choice(_LANGUAGES), multiple=True, help="May be repeated."
)
@click.option("--size", "sizes", type=click.Choice(list(SIZES_2018)), multiple=True, help="Of 2018 and 2022.")
def main(
    data: Path, split: str, only: tuple[str, ...], languages: tuple[str, ...], sizes: tuple[str, ...]
) -> None:
    for name in only or MEASURES:
        if (table := MEASURES[name](Benchmarks(data, split, languages, sizes))).rows:
            print(table_text(table), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
