"""The ready Turkish model, and running text beside TRmorph and UDPipe."""

import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from subprocess import PIPE, run

from ccglab_bridge import limits
from scripts.bench.inputs import Bench, named_by, running_text
from scripts.bench.measuring import Measure, Row, beside, bridge, call, measure, peer_call
from scripts.bench.words import analyzed, keep_turkish

_TOKENS = (10_000, 1_000_000)
_NEWS_TOKENS = 100_000
_TREEBANK = "data/treebanks/Turkish-IMST-r2.5/tr_imst-ud-{part}.conllu"
_WORD = re.compile(r"\w+(?:['’]\w+)?")


def ready_model(bench: Bench) -> Iterator[Row]:
    cache_home, story = bench.scratch / "first-use", bench.write("story.txt", ["Çocuklar evi gördü."])
    variables = {"XDG_CACHE_HOME": str(cache_home)}
    forget = partial(shutil.rmtree, cache_home, ignore_errors=True)
    for name, argument, size in (("analyze", "evlerimizde", "1 word"), ("annotate", story, "1 sentence")):
        work, command = f"`{name} turkish`", bridge(name, "turkish", argument)
        yield Row(work, f"{size}, first use", measure(command, variables=variables, before=forget))
        yield Row(work, size, measure(command, variables=variables))


def _trmorph(words: Path) -> Measure:
    return peer_call("flookup", named_by("TRMORPH", "its trmorph.fst", "flookup"), words)


def running_words(bench: Bench) -> Iterator[Row]:
    keep_turkish()
    for count in _TOKENS:
        found = _WORD.findall(" ".join(running_text(bench, count)))
        words = [word for word in found if len(word) <= limits.WORD_LETTERS][:count]
        path = bench.write("running.txt", words)
        row = analyzed("turkish", path, len(words), "tokens of running text")
        yield beside(row, "TRmorph", partial(_trmorph, path))


def _annotated(model: str | Path, text: Path, kind: str) -> Row:
    command = measure(bridge("annotate", model, text, "--format", "conllu"))
    api = measure(call("annotate_file", model, text))
    work, words = "`annotate turkish`" if model == "turkish" else "`annotate`", int(api.answer)
    return Row(
        work, f"{words:,} words of {kind}", command, api, note=f"{words / api.inner_seconds:,.0f} words/s"
    )


def treebank(bench: Bench) -> Iterator[Row]:
    keep_turkish()
    train, test = (bench.file(_TREEBANK.format(part=part)) for part in ("train", "test"))
    ours, theirs = bench.scratch / "treebank-model", bench.scratch / "treebank.udpipe"
    command, api = measure(bridge("learn", train, "-o", ours)), measure(call("learn_treebank", train))
    udpipe = partial(peer_call, needs="ufal")
    row = Row("`learn` from a treebank", train.parent.name, command, api)
    yield beside(row, "UDPipe", partial(udpipe, "udpipe_learn", train, theirs))
    story = bench.write("news.txt", running_text(bench, _NEWS_TOKENS))
    tokenized = run(
        list(map(str, bridge("annotate", ours, story, "--format", "conllu"))), stdout=PIPE, check=True
    ).stdout
    news = bench.write("news.conllu", tokenized.decode().splitlines())
    for text, kind in ((test, "its test file"), (news, "news, as CoNLL-U")):
        yield beside(_annotated(ours, text, kind), "UDPipe", partial(udpipe, "udpipe_annotate", theirs, text))


def annotate(bench: Bench) -> Iterator[Row]:
    # The first use learns the model.
    measure(bridge("annotate", "turkish", bench.write("story.txt", ["ev"])))
    for count in _TOKENS:
        yield _annotated("turkish", bench.write("story.txt", running_text(bench, count)), "plain text")
