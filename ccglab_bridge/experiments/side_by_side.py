"""Two saved grammars, models or runs, compared by their entries and by their answers."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ccglab_bridge import progress
from ccglab_bridge.ccg.grammar import Pair
from ccglab_bridge.ccg.names import Name, literal, symbol
from ccglab_bridge.ccg.terms import Const, Term, constants, wrap
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.evaluation.compare import Answers, Comparison, compare_grammars
from ccglab_bridge.evaluation.records import WordRecord
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.formats.ccglab_files import SUPERVISION_SUFFIXES, read_pairs
from ccglab_bridge.formats.notation import read_lf
from ccglab_bridge.learners.normalized import Model

logger = logging.getLogger(__name__)


Case = TypeVar("Case", Pair, Row, WordRecord)


def _each(cases: Sequence[Case], answer: Callable[[Case], Answers]) -> list[Answers]:
    answers = []
    with progress.task("Answering the test words", len(cases)) as advance:
        for number, case in enumerate(cases, 1):
            try:
                answers.append(answer(case))
            except LimitError as error:
                logger.warning("test word number %s is left out: %s", number, error.reason)
            advance(1)
    return answers


def _best_lf(side: Saved, words: Sequence[Name]) -> Term | None:
    meanings = side.parser.parse(words, best=1, by_category=False).meanings if words else ()
    return meanings[0].lf if meanings else None


def _best_tags(model: Model, row: Row) -> str | None:
    segments = row.segments if model.needs_segments else None
    analyses = model.analyze(row.form, row.lemma, segments, best=1)
    return analyses[0].tags if analyses else None


def _on_supervision(a: Saved, b: Saved, pairs: Sequence[Pair]) -> list[Answers]:
    def answer(pair: Pair) -> Answers:
        words = " ".join(word.text for word in pair.words)
        return Answers(words, pair.lf, _best_lf(a, pair.words), _best_lf(b, pair.words))

    return _each(pairs, answer)


def _on_table(a: Model, b: Model, rows: Sequence[Row]) -> list[Answers]:
    def answer(row: Row) -> Answers:
        from_b = _best_tags(b, row)
        return Answers(row.form, a.table_tags(row.tags), _best_tags(a, row), from_b and a.table_tags(from_b))

    return _each(rows, answer)


def _recorded(record: WordRecord) -> Term | None:
    return read_lf(record.readings[0].lf) if record.readings else None


def _on_shared_words(a: Saved, b: Saved) -> list[Answers]:
    in_b: dict[tuple[str, str], list[WordRecord]] = {}
    for record in b.test_words:
        in_b.setdefault((record.word, record.lf), []).append(record)
    return [
        Answers(record.word, read_lf(record.lf), _recorded(record), _recorded(partners.pop(0)))
        for record in a.test_words
        if (partners := in_b.get((record.word, record.lf)))
    ]


def _on_the_runs_words(run: Saved, other: Saved) -> list[Answers]:
    """The run is side A. A model names functions its own way, so its tags are read as the run reads them."""
    model = other.model
    known = {each.tags: each.functions for each in (*run.train_words, *run.test_words)} if model else {}
    functions: dict[str, tuple[str, ...]] = (
        {model.table_tags(tags): names for tags, names in known.items()} if model else {}
    )

    def others(record: WordRecord, gold: Term) -> Term | str | None:
        if model is None:
            return _best_lf(other, [literal(token) for token in record.tokens])
        if model.method == "morphogenlex" and record.root:
            # Like a grammar, it is given the run's split. Its tags could not show a function twice.
            analyses = record.segments and model.analyze(record.word, record.lemma, record.segments, best=1)
            return analyses[0].lf if analyses else None
        tags = _best_tags(model, Row(record.lemma, record.tags, record.word, record.segments or None))
        if tags is None or tags not in functions:
            return tags
        if tags == model.table_tags(record.tags):
            return gold
        return wrap(constants(gold)[-1], [Const(symbol(name)) for name in functions[tags]])

    def answer(record: WordRecord) -> Answers:
        gold = read_lf(record.lf)
        return Answers(record.word, gold, _recorded(record), others(record, gold))

    return _each(run.test_words, answer)


def _answers(a: Saved, b: Saved, test: str | Path | None, columns: str | None) -> list[Answers]:
    if test is not None and Path(test).suffix.lower() in SUPERVISION_SUFFIXES:
        return _on_supervision(a, b, read_pairs(test))
    if test is not None:
        if not (a.model and b.model):
            reason = "has no model to analyse a word table; test it on a .supervision file"
            raise InputError(reason, (b if a.model else a).source)
        return _on_table(a.model, b.model, read_table(test, columns))
    if a.kind == b.kind == "run":
        return _on_shared_words(a, b)
    if b.kind == "run":
        return [replace(each, a=each.b, b=each.a) for each in _on_the_runs_words(b, a)]
    return _on_the_runs_words(a, b)


def compare(
    a: Saved | str | Path, b: Saved | str | Path, test: str | Path | None = None, columns: str | None = None
) -> Comparison:
    """How two grammars, models or runs differ, in their entries and in their answers.

    Args:
        a: A grammar file, or a model or run folder.
        b: Another, of any kind.
        test: A supervision file to parse, or a word table for two models to analyse. Without it, the
            test words are those of either run, or those that two runs share.
        columns: Those of a word table, where they cannot be told; see `read_table`.
    """
    first, second = (side if isinstance(side, Saved) else Saved(side) for side in (a, b))
    theirs = second.rungs
    rungs = {name: compare(rung, theirs[name], test) for name, rung in first.rungs.items() if name in theirs}
    answers = _answers(first, second, test, columns)
    return replace(compare_grammars(first.grammar, second.grammar), answers=answers, rungs=rungs)
