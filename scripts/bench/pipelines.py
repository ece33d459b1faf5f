"""The stages of the Üstün pipeline beside their peers, both theses end to end, and start-up."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from ccglab_bridge.data.tables import read_table
from ccglab_bridge.files import cache_folder
from scripts.bench.inputs import Bench, first_megabytes, needed_ccglab
from scripts.bench.measuring import Argument, Measure, Row, bridge, call, measure, peer_call
from scripts.bench.words import table


def start_up(bench: Bench) -> Iterator[Row]:
    yield Row("`--help`", "", measure(bridge("--help")))


def clean(bench: Bench) -> Iterator[Row]:
    corpus, output = bench.file("data/corpus"), bench.scratch / "clean.txt"
    for megabytes in (1.8, 18, None):
        folder = first_megabytes(corpus, megabytes, bench.scratch / "part") if megabytes else corpus
        command, api = measure(bridge("clean", folder, "-o", output)), measure(call("clean", folder, output))
        size = f"{output.stat().st_size / 1e6:,.1f} MB of text"
        peer = peer_call("decompress", folder)
        yield Row("`clean`", size, command, api, "decompressing", peer)


def embed(bench: Bench) -> Iterator[Row]:
    text, output = bench.scratch / "clean.txt", bench.scratch / "vectors.bin"
    for megabytes in (0.1, 1, 10):
        part = first_megabytes(bench.file("data/corpus"), megabytes, bench.scratch / "part")
        measure(bridge("clean", part, "-o", text))
        command = measure(bridge("embed", text, "--epochs", 1, "-o", output))
        api = measure(call("embed", text, output))
        peer = peer_call("gensim_embed", text, output)
        yield Row("`embed`", f"{megabytes} MB of text", command, api, "gensim", peer)


def _vectors(bench: Bench) -> Path:
    """Those given, or the whole corpus's, which take minutes the first time and are then kept."""
    path = bench.vectors or cache_folder() / "bench-vectors.bin"
    if not path.exists():
        measure(bridge("embed", bench.file("data/corpus"), "-o", path))
    return path


def segment_and_genlex(bench: Bench) -> Iterator[Row]:
    segmented, name = bench.scratch / "segmented.tsv", bench.scratch / "lexicon"
    for count in (120, 1200, 12_000):
        rows, vectors = table(bench, "train", count), _vectors(bench)
        command = measure(bridge("segment", rows, "--vectors", vectors, "-o", segmented))
        size = f"{count:,} words, {vectors.stat().st_size / 1e6:,.0f} MB of vectors"
        yield Row("`segment`", size, command, measure(call("segment", rows, vectors)))
        command = measure(bridge("genlex", segmented, "-o", name))
        size = f"{len(read_table(segmented)):,} splits"
        yield Row("`genlex`", size, command, measure(call("genlex", segmented, name)))


def _reproduce(bench: Bench, *options: Argument, fresh: bool = True) -> Measure:
    run, cache_home = bench.scratch / "run", bench.scratch / "cache"

    def forget() -> None:
        for folder in (run, cache_home) if fresh else ():
            shutil.rmtree(folder, ignore_errors=True)

    command = bridge("reproduce", *options, "--out", run)
    return measure(command, variables={"XDG_CACHE_HOME": str(cache_home)}, before=forget)


def _thesis(bench: Bench) -> list[Argument]:
    return ["ustun", "--data", bench.file("data/sigmorphon2016").parent, "--vectors", _vectors(bench)]


def ustun(bench: Bench) -> Iterator[Row]:
    (no_data := bench.scratch / "no-data").mkdir(exist_ok=True)
    work, size = "`reproduce ustun --engine python`", "SIGMORPHON, vectors ready"
    small = _reproduce(bench, "ustun", "--data", no_data, "--engine", "python")
    yield Row(work, "the built-in treebank", small)
    options = [*_thesis(bench), "--engine", "python"]
    yield Row(work, size, _reproduce(bench, *options))
    yield Row(f"{work}, again", size, _reproduce(bench, *options, fresh=False))
    page = bench.scratch / "page.html"
    command = bridge("report", bench.scratch / "run", "-o", page)
    yield Row("`report`", "that run", measure(command, before=lambda: page.unlink(missing_ok=True)))


def ustun_with_ccglab(bench: Bench) -> Iterator[Row]:
    options: list[Argument] = ["--engine", "ccglab", "--ccglab", needed_ccglab("3.4").source.parent]
    command = _reproduce(bench, *_thesis(bench), *options)
    yield Row("`reproduce ustun --engine ccglab`", "SIGMORPHON, vectors ready", command)


def coltekin(bench: Bench) -> Iterator[Row]:
    command = _reproduce(bench, "coltekin", "--data", bench.file("data/childes").parent)
    yield Row("`reproduce coltekin`", "CHILDES", command)
