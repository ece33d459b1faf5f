"""`train` with each engine, beside plain CCGlab 3.4, and the commands that read a trained grammar."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from ccglab_bridge.ccg.grammar import Scoring
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs, write_grammar, write_pairs
from scripts.bench.inputs import Bench, ccglab, needed_ccglab, with_more_roots
from scripts.bench.measuring import FailedError, Measure, Row, bridge, call, measure
from scripts.plain_ccglab import training_command

_SMALL, _CASE_18, _THESIS = "ccglab/cases/17-real-30", "ccglab/cases/18-real-150", "ccglab/thesis-size"
_PLAIN = "plain CCGlab 3.4"
_AS_THESIS = ("--estimator", "ccglab", "--ccglab-version", "3.4")


def _job(folder: Path) -> tuple[Path, Path]:
    return folder / "grammar.ind", folder / "train.sup"


@cache
def _size(folder: Path) -> str:
    grammar, pairs = _job(folder)
    return f"{len(read_pairs(pairs)):,} pairs, {len(read_grammar(grammar).items):,} entries"


@cache
def _ten_times(bench: Bench, name: str) -> Path:
    (grammar, pairs), folder = _job(bench.file(name)), bench.scratch / f"ten-times-{Path(name).name}"
    more_entries, more_pairs = with_more_roots(read_grammar(grammar), read_pairs(pairs), 10)
    write_grammar(more_entries, _job(folder)[0])
    write_pairs(more_pairs, _job(folder)[1])
    return folder


@cache
def _plain(bench: Bench) -> tuple[Measure, Path] | None:
    """Plain CCGlab on case 18, and the grammar that it saved."""
    if not (install := ccglab("3.4")):
        return None
    grammar, pairs = _job(bench.file(_CASE_18))
    command, output = training_command(install, read_grammar(grammar), read_pairs(pairs), bench.scratch)
    return measure(command), output


def _beside_plain(bench: Bench, row: Row, trained: Path) -> Row:
    if not (plain := _plain(bench)):
        return replace(row, note="no CCGlab 3.4 to compare with")
    if read_grammar(plain[1]).items != read_grammar(trained).items:
        raise FailedError(f"{row.work}: the weights are not plain CCGlab's")
    return replace(row, peer_name=_PLAIN, peer=plain[0], note="same weights")


def _key_searches(folder: Path) -> int:
    """Derivations times entries: plain CCGlab spends most of its time on that many searches."""
    grammar = replace(read_grammar(_job(folder)[0]), scoring=Scoring("likelihood", "3.4"))
    parser = Parser(grammar)
    return len(grammar.items) * sum(
        parser.parse(pair.words, 1).derivations for pair in read_pairs(_job(folder)[1])
    )


def _extrapolated(bench: Bench) -> str:
    if not (plain := _plain(bench)):
        return ""
    growth = _key_searches(bench.file(_THESIS)) / _key_searches(bench.file(_CASE_18))
    return f"{_PLAIN}: {plain[0].inner_seconds * growth / 86400:.0f} days, **extrapolated**"


def _python_row(bench: Bench, folder: Path, estimator: str) -> Row:
    options = ("--estimator", estimator, "--ccglab-version", "3.4", "-o", bench.scratch / "out.ind")
    command = measure(bridge("train", *_job(folder), *options))
    api = measure(call("train", *_job(folder), "python", estimator))
    return Row(f"`train --estimator {estimator}`", _size(folder), command, api)


def train(bench: Bench) -> Iterator[Row]:
    row = _python_row(bench, bench.file(_CASE_18), "ccglab")
    yield _beside_plain(bench, row, bench.scratch / "out.ind")
    row = _python_row(bench, bench.file(_THESIS), "ccglab")
    yield replace(row, note=_extrapolated(bench))
    yield _python_row(bench, _ten_times(bench, _THESIS), "ccglab")


def likelihood(bench: Bench) -> Iterator[Row]:
    yield _python_row(bench, bench.file(_CASE_18), "likelihood")
    yield _python_row(bench, bench.file(_THESIS), "likelihood")
    yield _python_row(bench, _ten_times(bench, _THESIS), "likelihood")


def _ccglab_row(bench: Bench, folder: Path, api: bool = True) -> Row:
    home, cache_home = needed_ccglab("3.4").source.parent, bench.scratch / "cache"

    def forget() -> None:
        for stale in list(cache_home.rglob("shards")):
            shutil.rmtree(stale)

    commands = [
        bridge(
            "train", *_job(folder), "--engine", "ccglab", "--ccglab", home, "-o", bench.scratch / "out.ind"
        ),
        call("train", *_job(folder), "ccglab", "ccglab", home),
    ][: 1 + api]
    runs = [measure(each, variables={"XDG_CACHE_HOME": str(cache_home)}, before=forget) for each in commands]
    return Row("`train --engine ccglab`", _size(folder), runs[0], runs[1] if api else None)


def ccglab_engine(bench: Bench) -> Iterator[Row]:
    output, case = bench.scratch / "out.ind", bench.file(_CASE_18)
    yield _ccglab_row(bench, bench.file(_SMALL))
    yield _beside_plain(bench, _ccglab_row(bench, case), output)
    yield _ccglab_row(bench, _ten_times(bench, _CASE_18))


def ccglab_thesis_size(bench: Bench) -> Iterator[Row]:
    folder, trained, ours = bench.file(_THESIS), bench.scratch / "out.ind", bench.scratch / "python.ind"
    row = _ccglab_row(bench, folder, api=False)
    measure(bridge("train", *_job(folder), *_AS_THESIS, "-o", ours))
    if read_grammar(trained).items != read_grammar(ours).items:
        raise FailedError("at thesis size, CCGlab's weights are not the Python engine's")
    yield replace(row, note="same weights as the Python engine")
    pairs = read_pairs(_job(folder)[1])
    words = bench.write(
        "ranked.txt", (" ".join(map(str, p.words)) for p in pairs[:: len(pairs) // 500][:500])
    )
    variables = {"XDG_CACHE_HOME": str(bench.scratch / "cache")}
    for engine, *home in (["ccglab", str(needed_ccglab("3.4").source.parent)], ["python"]):
        api = measure(call("rank", trained, words, engine, *home), variables=variables)
        yield Row(
            f"`rank`, engine `{engine}`", f"500 of those words, {int(api.answer):,} derivations", api=api
        )


def grammar_tools(bench: Bench) -> Iterator[Row]:
    for folder in (bench.file(_CASE_18), bench.file(_THESIS), _ten_times(bench, _THESIS)):
        (compiled, _), source = _job(folder), bench.scratch / "converted.ccg"
        _, size = _size(folder).split(", ")
        for work, command, api in [
            ("`convert` to .ccg", bridge("convert", compiled, source), call("convert", compiled, source)),
            ("`inspect --check`", bridge("inspect", source, "--check"), call("check", source)),
            ("`compare`", bridge("compare", compiled, source), call("compare", compiled, source)),
        ]:
            yield Row(work, size, measure(command), measure(api))
