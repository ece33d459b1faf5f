"""The ready Turkish model, and running text beside TRmorph."""

import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ccglab_bridge import limits
from scripts.bench.inputs import Bench, named_by, running_text
from scripts.bench.measuring import Measure, Row, beside, bridge, measure, peer_call
from scripts.bench.words import analyzed, keep_turkish

_TOKENS = (10_000, 1_000_000)
_WORD = re.compile(r"\w+(?:['’]\w+)?")


def ready_model(bench: Bench) -> Iterator[Row]:
    cache_home, command = bench.scratch / "first-use", bridge("analyze", "turkish", "evlerimizde")
    variables = {"XDG_CACHE_HOME": str(cache_home)}
    forget = partial(shutil.rmtree, cache_home, ignore_errors=True)
    yield Row("`analyze turkish`", "1 word, first use", measure(command, variables=variables, before=forget))
    yield Row("`analyze turkish`", "1 word", measure(command, variables=variables))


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
