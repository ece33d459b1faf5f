"""Learning from word tables and using the model, beside Morfessor and zeyrek."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from ccglab_bridge.data.rows import Row as Word
from ccglab_bridge.data.tables import read_table, write_table
from scripts.bench.inputs import Bench, need_package, with_more_lemmas
from scripts.bench.measuring import Row, bridge, call, measure

_USUAL_ROWS = 12_000
_USUAL_WORDS = 1500


def _words(bench: Bench, part: str, count: int) -> list[Word]:
    return with_more_lemmas(read_table(bench.file(f"data/sigmorphon2016/turkish-task1-{part}")), count)


def table(bench: Bench, part: str, count: int) -> Path:
    write_table(_words(bench, part, count), path := bench.scratch / f"{part}-{count}.tsv")
    return path


@cache
def _learned(bench: Bench, count: int) -> tuple[Path, Row]:
    model = bench.scratch / f"model-{count}"
    return model, Row(
        "`learn`", f"{count:,} rows", measure(bridge("learn", table(bench, "train", count), "-o", model))
    )


def learn(bench: Bench) -> Iterator[Row]:
    need_package("morfessor")
    for count in (_USUAL_ROWS // 10, _USUAL_ROWS, _USUAL_ROWS * 10):
        row = replace(_learned(bench, count)[1], api=measure(call("learn", table(bench, "train", count))))
        if count == _USUAL_ROWS:
            forms = bench.write("forms.txt", (word.form for word in _words(bench, "train", count)))
            peer = measure(call("morfessor_learn", forms))
            row = replace(row, peer_name="Morfessor", peer=peer, target="2×; 10 s, 1 GB")
        yield row


def analyze(bench: Bench) -> Iterator[Row]:
    need_package("zeyrek")
    measure(bridge("analyze", "turkish", "ev"))  # The first use learns the model.
    yield Row(
        "`analyze turkish`", "1 word", measure(bridge("analyze", "turkish", "evlerimizde")), target="1 s"
    )
    # Distinct words, so that no cache of whole words helps either side.
    text = read_table(bench.file("data/treebanks/tr_boun-ud-test.conllu"))
    running_words = list(dict.fromkeys(word.form for word in text if word.form.isalpha()))
    held_out = [word.form for word in _words(bench, "test", _USUAL_WORDS * 10)]
    jobs: list[tuple[str | Path, str, list[str]]] = [
        ("turkish", "words of a treebank", running_words[:_USUAL_WORDS]),
        (_learned(bench, _USUAL_ROWS)[0], "held-out inflected words", held_out[:_USUAL_WORDS]),
        (_learned(bench, _USUAL_ROWS)[0], "held-out inflected words", held_out),
    ]
    for model, kind, words in jobs:
        path = bench.write("words.txt", words)
        command, api = (
            measure(bridge("analyze", model, "--format", "json"), path),
            measure(call("analyze", model, path)),
        )
        row = Row(
            "`analyze turkish`" if model == "turkish" else "`analyze`", f"{len(words):,} {kind}", command, api
        )
        rates = f"{len(words) / api.inner_seconds:,.0f} words/s"
        if len(words) == _USUAL_WORDS:
            peer = measure(call("zeyrek_analyze", path))
            row = replace(row, peer_name="zeyrek", peer=peer, target="100× in process")
            rates += f"; zeyrek {len(words) / peer.inner_seconds:,.0f}"
        yield replace(row, note=rates)


def generate_and_evaluate(bench: Bench) -> Iterator[Row]:
    model = _learned(bench, _USUAL_ROWS)[0]
    for count in (50, 500, 5000):
        queries = bench.write("queries.txt", (f"{w.lemma}\t{w.tags}" for w in _words(bench, "test", count)))
        command = measure(bridge("generate", model), queries)
        yield Row("`generate`", f"{count:,} words", command, measure(call("generate", model, queries)))
        rows = table(bench, "test", count)
        command = measure(bridge("evaluate", model, rows))
        yield Row("`evaluate`", f"{count:,} words", command, measure(call("evaluate", model, rows)))
