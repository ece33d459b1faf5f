"""Two saved grammars, models or runs, compared by their entries and by their answers."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ccglab_bridge import progress
from ccglab_bridge.ccg.grammar import Pair
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.evaluation.compare import Answers, Comparison, compare_grammars
from ccglab_bridge.evaluation.records import WordRecord
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.formats.ccglab_files import SUPERVISION_SUFFIXES, read_pairs
from ccglab_bridge.formats.notation import read_lf
from ccglab_bridge.learners.spelled import SpelledModel

logger = logging.getLogger(__name__)


def _parsed(a: Saved, b: Saved, pairs: Sequence[Pair]) -> list[Answers]:
    def best(side: Saved, pair: Pair) -> Term | None:
        meanings = side.parser.parse(pair.words, best=1, by_category=False).meanings
        return meanings[0].lf if meanings else None

    answers = []
    with progress.task("Parsing the test inputs", len(pairs)) as advance:
        for pair in pairs:
            words = " ".join(word.text for word in pair.words)
            try:
                answers.append(Answers(words, pair.lf, best(a, pair), best(b, pair)))
            except LimitError as error:
                logger.warning("test line %s is left out: %s", pair.line, error.reason)
            advance(1)
    return answers


def _analysed(a: SpelledModel, b: SpelledModel, rows: Sequence[Row]) -> list[Answers]:
    def best(model: SpelledModel, row: Row) -> str | None:
        segments = row.segments if model.method == "morpheme" else None
        analyses = model.analyze(row.form, row.lemma, segments, best=1)
        return a.table_tags(analyses[0].tags) if analyses else None

    answers = []
    with progress.task("Analysing the test words", len(rows)) as advance:
        for row in rows:
            try:
                answers.append(Answers(row.form, a.table_tags(row.tags), best(a, row), best(b, row)))
            except LimitError as error:
                logger.warning("test line %s is left out: %s", row.line, error.reason)
            advance(1)
    return answers


def _recorded(a: Saved, b: Saved) -> list[Answers]:
    def best(record: WordRecord) -> Term | None:
        return read_lf(record.readings[0].lf) if record.readings else None

    in_b: dict[tuple[str, str], list[WordRecord]] = {}
    for record in b.test_words:
        in_b.setdefault((record.word, record.lf), []).append(record)
    return [
        Answers(record.word, read_lf(record.lf), best(record), best(partners.pop(0)))
        for record in a.test_words
        if (partners := in_b.get((record.word, record.lf)))
    ]


def _answers(a: Saved, b: Saved, test: str | Path | None) -> list[Answers]:
    if test is not None and Path(test).suffix.lower() in SUPERVISION_SUFFIXES:
        return _parsed(a, b, read_pairs(test))
    if test is not None:
        if not (a.model and b.model):
            reason = "has no model to analyse a word table; test it on a .supervision file"
            raise InputError(reason, (b if a.model else a).source)
        return _analysed(a.model, b.model, read_table(test))
    if a.kind == b.kind == "run":
        return _recorded(a, b)
    records = a.test_words or b.test_words
    if "grammar" in (a.kind, b.kind):
        pairs = [Pair(tuple(map(literal, each.tokens)), read_lf(each.lf)) for each in records if each.tokens]
        return _parsed(a, b, pairs)
    rows = [Row(each.lemma, each.tags, each.word, each.segments or None) for each in records]
    return _analysed(a.model, b.model, rows) if a.model and b.model else []


def compare(a: Saved, b: Saved, test: str | Path | None = None) -> Comparison:
    """`test` is a supervision file to parse, or a word table for two models to analyse.

    Without it, the test words are those of either run, or those that two runs share.
    """
    return replace(compare_grammars(a.grammar, b.grammar), answers=_answers(a, b, test))
