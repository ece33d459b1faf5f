"""Learning from word tables and using the model, beside Morfessor and zeyrek."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from ccglab_bridge.data.rows import Row as Word
from ccglab_bridge.data.tables import read_table, write_table
from scripts.bench.inputs import Bench, with_more_lemmas
from scripts.bench.measuring import Row, beside, bridge, call, measure, peer_call

_USUAL_ROWS = 12_000
_USUAL_WORDS = 1500


def _words(bench: Bench, part: str, count: int) -> list[Word]:
    return with_more_lemmas(read_table(bench.file(f"data/sigmorphon2016/turkish-task1-{part}")), count)


def table(bench: Bench, part: str, count: int) -> Path:
    write_table(_words(bench, part, count), path := bench.scratch / f"{part}-{count}.tsv")
    return path


@cache
def _learned(bench: Bench, count: int) -> tuple[Path, Row]:
    keep_turkish()
    model = bench.scratch / f"model-{count}"
    return model, Row(
        "`learn`", f"{count:,} rows", measure(bridge("learn", table(bench, "train", count), "-o", model))
    )


def learn(bench: Bench) -> Iterator[Row]:
    for count in (_USUAL_ROWS // 10, _USUAL_ROWS, _USUAL_ROWS * 10):
        row = replace(_learned(bench, count)[1], api=measure(call("learn", table(bench, "train", count))))
        if count == _USUAL_ROWS:
            forms = bench.write("forms.txt", (word.form for word in _words(bench, "train", count)))
            row = beside(row, "Morfessor", partial(peer_call, "morfessor_learn", forms, needs="morfessor"))
        yield row


def keep_turkish() -> None:
    """Its first use learns it and compiles the kernels, which only `texts.ready_model` is to time."""
    measure(bridge("analyze", "turkish", "ev"))


def analyzed(model: str | Path, words: Path, count: int, kind: str) -> Row:
    command = measure(bridge("analyze", model, "--format", "json"), words)
    api = measure(call("analyze", model, words))
    work = "`analyze turkish`" if model == "turkish" else "`analyze`"
    return Row(work, f"{count:,} {kind}", command, api, note=f"{count / api.inner_seconds:,.0f} words/s")


def analyze(bench: Bench) -> Iterator[Row]:
    keep_turkish()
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
        row = analyzed(model, path, len(words), kind)
        if len(words) == _USUAL_WORDS:
            row = beside(row, "zeyrek", partial(peer_call, "zeyrek_analyze", path, needs="zeyrek"))
        yield row
    drawn = measure(bridge("analyze", model), path)
    yield Row("`analyze`, as text", f"{len(words):,} {kind}", drawn)


def generate_and_evaluate(bench: Bench) -> Iterator[Row]:
    model = _learned(bench, _USUAL_ROWS)[0]
    for count in (50, 500, 5000):
        queries = bench.write("queries.txt", (f"{w.lemma}\t{w.tags}" for w in _words(bench, "test", count)))
        command = measure(bridge("generate", model), queries)
        yield Row("`generate`", f"{count:,} words", command, measure(call("generate", model, queries)))
        rows = table(bench, "test", count)
        command = measure(bridge("evaluate", model, rows))
        yield Row("`evaluate`", f"{count:,} words", command, measure(call("evaluate", model, rows)))


def paradigm(bench: Bench) -> Iterator[Row]:
    keep_turkish()
    for lemma, tags in (("kitap", "N;PL;PSS1S"), ("gel", "V")):
        command = measure(bridge("paradigm", "turkish", lemma, tags, "--format", "json"))
        api = measure(call("paradigm", "turkish", lemma, tags))
        yield Row("`paradigm turkish`", f"{int(api.answer):,} forms", command, api)
