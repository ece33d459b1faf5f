"""The stage that chooses the training, tuning and test words, and keeps the vectors that they can need."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ccglab_bridge.data.corpus.vectors import read_vectors, write_vectors
from ccglab_bridge.data.orthography import TURKISH
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import RootedWord, Scheme
from ccglab_bridge.data.tables import read_table, write_table
from ccglab_bridge.data.turkish.treebank import treebank_rows
from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments.runs import Json
from ccglab_bridge.files import write_text
from ccglab_bridge.learners.morphogenlex.segment import words_to_compare
from ccglab_bridge.learners.morphogenlex.selection import (
    UsableWords,
    draw_test_words,
    select_words,
    shuffle_key,
)

TEST_WORDS = 500
TRAIN, TUNING, TEST = "words/train.tsv", "words/tuning.tsv", "words/test.tsv"
WORD_VECTORS = "words/vectors.bin"

# SIGMORPHON's dev and test are a fifth of its rows, too.
_HELD_OUT_BELOW = 256 // 5


def _treebank_parts(seed: int) -> tuple[list[Row], list[Row]]:
    rows = TURKISH.normal_rows(treebank_rows())
    held_out = {row.form for row in rows if shuffle_key(f"held out {row.form}", seed)[0] < _HELD_OUT_BELOW}
    return [row for row in rows if row.form not in held_out], [row for row in rows if row.form in held_out]


def _dropped_lines(part: str, selection: UsableWords) -> Iterable[str]:
    for row, reason in selection.dropped:
        yield f"{part}\t{row.line or ''}\t{row.lemma}\t{row.tags}\t{row.form}\t{reason}\n"


def choose_words(tables: Sequence[Path], vectors_file: Path, scheme: Scheme, seed: int, folder: Path) -> Json:
    """Write the three word tables, the dropped rows, and the vectors that segmentation compares."""
    if tables:
        train, *parts = (TURKISH.normal_rows(read_table(path)) for path in tables)
        held_out = [row for part in parts for row in part]
    else:
        train, held_out = _treebank_parts(seed)
    needed = words_to_compare([*train, *held_out], scheme)
    vectors = read_vectors(vectors_file, TURKISH.normal, needed)
    training = select_words(train, scheme, vectors)
    testing = select_words(held_out, scheme, vectors, {row.form for row in train})
    write_table(map(RootedWord.row, training.reported(tables[0] if tables else None)), folder / TRAIN)
    if not testing.words:
        raise InputError(
            "no word of the dev and test tables has a vector, so none can be tested", vectors_file
        )
    test, tuning = draw_test_words(testing.reported(), TEST_WORDS, seed)
    write_table(map(RootedWord.row, test), folder / TEST)
    write_table(map(RootedWord.row, tuning), folder / TUNING)
    write_vectors(vectors, folder / WORD_VECTORS)
    lines = [*_dropped_lines("train", training), *_dropped_lines("dev and test", testing)]
    write_text(folder / "dropped.tsv", "".join(["table\tline\tlemma\ttags\tform\treason\n", *lines]))
    return {
        "rows": {"train": len(train), "held_out": len(held_out)},
        "dropped": {"train": training.reasons, "held_out": testing.reasons},
        "tuning_words": len(tuning),
        "train": _census(training.words),
        "test": _census(test),
    }


def _census(words: Sequence[RootedWord]) -> Json:
    """Table 4.4's counts for each category."""
    census = {}
    for category in sorted({word.category for word in words}):
        own = [word for word in words if word.category == category]
        suffixes = Counter(len(word.functions) for word in own)
        census[category] = [len(own), len({word.root for word in own}), *(suffixes[n] for n in (4, 3, 2, 1))]
    return census


def read_words(path: Path, scheme: Scheme) -> list[RootedWord]:
    """One of the tables that `choose_words` wrote."""
    return [word for row in read_table(path) if isinstance(word := scheme.word(row), RootedWord)]
