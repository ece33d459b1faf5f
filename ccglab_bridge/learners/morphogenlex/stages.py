"""`segment` and `genlex` on files. A table with a column of segments passes from one to the other."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ccglab_bridge import progress
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.data.corpus.vectors import read_vectors
from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import RootedWord, Scheme, read_scheme, scheme_path
from ccglab_bridge.data.splits import Split
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import refuse_overwrite
from ccglab_bridge.learners.morphogenlex.choose import SplitSelector, chains_of
from ccglab_bridge.learners.morphogenlex.genlex import (
    Order,
    Templates,
    generate_lexicon,
    in_training_order,
    project_files,
    supervision,
    write_project,
)
from ccglab_bridge.learners.morphogenlex.segment import THRESHOLD, Segmented, Segmenter, words_to_compare
from ccglab_bridge.learners.morphogenlex.selection import UsableWords, select_words
from ccglab_bridge.ownership import record_beside, writing_files

logger = logging.getLogger(__name__)


def normal_table(path: str | Path, columns: str | None = None) -> tuple[list[Row], Normalizer]:
    rows = read_table(path, columns)
    spelling = Normalizer.of(rows)
    return spelling.normal_rows(rows), spelling


def segmented_rows(judged: Iterable[tuple[RootedWord, Sequence[Split]]]) -> list[Row]:
    """A row for each kept split; a word with none has a row without segments."""
    rows = []
    for word, splits in judged:
        rows += [word.row(split.segments) for split in splits if split.kept] or [word.row()]
    return rows


def read_segmented(
    path: str | Path, scheme: Scheme, columns: str | None = None
) -> tuple[list[Segmented], list[RootedWord]]:
    """The segmented words of a table, and all its words."""
    selection, segmented = UsableWords(), []
    for row in normal_table(path, columns)[0]:
        word = scheme.word(row)
        if isinstance(word, str):
            selection.dropped.append((row, word))
        elif not row.segments:
            selection.words.append(word)
        elif "".join(row.segments) != row.form:
            selection.dropped.append((row, "its segments do not spell it"))
        elif len(row.segments) - 1 != len(word.functions):
            selection.dropped.append((row, "not one suffix for each function"))
        else:
            selection.words.append(replace(word, stem=row.segments[0]))
            segmented.append((selection.words[-1], row.segments))
    words = selection.reported(Path(path))
    if not segmented:
        raise InputError("no usable row has segments; `ccglab-bridge segment` adds them", path)
    return segmented, words


def segment(
    table: str | Path,
    vectors: str | Path,
    scheme: str | Path | None = None,
    threshold: float = THRESHOLD,
    like: str | Path | None = None,
    columns: str | None = None,
) -> list[tuple[RootedWord, list[Split]]]:
    """Each usable word of `table` with its splits, by Algorithm 1.

    Given `like`, a segmented training table, the words are new ones: equation 6.1 keeps one split
    of each, without looking at its functions.
    """
    tag_scheme = read_scheme(scheme)
    rows, spelling = normal_table(table, columns)
    chains = chains_of(read_segmented(like, tag_scheme)[0]) if like else None
    needed = words_to_compare(rows, tag_scheme)
    segmenter = Segmenter(read_vectors(vectors, spelling.normal, needed), threshold)
    words = select_words(rows, tag_scheme, segmenter.vectors).reported(Path(table))
    return judge_words(words, SplitSelector(segmenter, chains) if chains else segmenter)


def judge_words(
    words: Sequence[RootedWord], judge: Segmenter | SplitSelector
) -> list[tuple[RootedWord, list[Split]]]:
    judged = []
    with progress.task("Segmenting", len(words)) as advance:
        for word in words:
            judged.append((word, judge.splits(word)))
            advance(1)
    kept = Counter(word for word, splits in judged for split in splits if split.kept)
    logger.info(
        "Kept %s splits of %s of the %s words", *(f"{n:,}" for n in (kept.total(), len(kept), len(words)))
    )
    return judged


def genlex(
    table: str | Path,
    name: str | Path,
    roots: Sequence[str | Path] = (),
    scheme: str | Path | None = None,
    order: Order = "fewest",
    seed: int = 1,
    templates: Templates = "thesis",
    force: bool = False,
    columns: str | None = None,
) -> Grammar:
    """Write `name.ccg`, `.ind`, `.supervision` and `.sup` from a segmented table.

    The words of the tables `roots` add only their roots. A file that was edited, or written by hand,
    is replaced only by `force`.
    """
    for output in project_files(name, name):
        refuse_overwrite(output, [table, *roots, scheme_path(scheme)])
    tag_scheme = read_scheme(scheme)
    segmented, words = read_segmented(table, tag_scheme, columns)
    more = (tag_scheme.word(row) for path in roots for row in normal_table(path)[0])
    words += [word for word in more if isinstance(word, RootedWord)]
    lexicon = generate_lexicon(segmented, words, templates)
    with writing_files(record_beside(Path(name)), force) as scratch:
        stem = scratch / Path(name).name
        write_project(lexicon, supervision(in_training_order(segmented, order, seed)), stem, stem)
    return lexicon
