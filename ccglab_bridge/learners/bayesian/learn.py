"""Rows in, a model out: the thesis's learner run over a table, in the table's order."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ccglab_bridge import progress
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.syllables import DEFAULT_VOWELS, require_vowels, syllables
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.bayesian.hypotheses import Observation, WordMeaning, count_parses
from ccglab_bridge.learners.bayesian.lexicon import from_grammar, update
from ccglab_bridge.learners.bayesian.model import BayesianModel, Unit
from ccglab_bridge.learners.bayesian.tag_reader import TagReader

logger = logging.getLogger(__name__)

PASSES = 3
MOST_PARSES = 20_000
MOST_PARTS = 8


def prepare(
    rows: Iterable[Row], unit: Unit, reader: TagReader, vowels: str = DEFAULT_VOWELS
) -> dict[Row, Observation | str]:
    """For each distinct row, the word that the learner hears, or the reason why it cannot."""
    return {row: _word(row, unit, reader, vowels) for row in dict.fromkeys(rows)}


def heard(rows: Iterable[Row], prepared: Mapping[Row, Observation | str]) -> list[Observation]:
    return [word for row in rows if isinstance(word := prepared[row], Observation)]


def learn(
    rows: Sequence[Row],
    unit: Unit = "syllable",
    passes: int = PASSES,
    lexicon: Grammar | None = None,
    scheme: str | Path | None = None,
    vowels: str = DEFAULT_VOWELS,
) -> BayesianModel:
    """Hear `rows` `passes` times, starting from `lexicon` or from nothing."""
    if unit == "morpheme" and not any(row.segments for row in rows):
        raise InputError("the morpheme method needs a fourth column of segments, such as ev-ler-de")
    if unit == "syllable":
        require_vowels([row.form for row in rows], vowels)
    reader = TagReader.of(rows, scheme)
    if reader.scheme is None:
        logger.info(
            "No tag scheme fits, so the tags are taken as written, innermost first; --scheme changes that."
        )
    prepared = prepare(rows, unit, reader, vowels)
    words = heard(rows, prepared)
    dropped = Counter(reason for row in rows if isinstance(reason := prepared[row], str))
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in dropped.most_common())
    if not words:
        raise InputError(f"no row can be learned from ({reasons})")
    if dropped:
        logger.warning("left out %s of %s rows (%s)", f"{dropped.total():,}", f"{len(rows):,}", reasons)
    beliefs = from_grammar(lexicon) if lexicon else {}
    words = _first_words(words, {item.result for item in beliefs}, reader) + words
    with progress.task(f"Learning from {unit}s", passes * len(words)) as advance:
        for _ in range(passes):
            for word in words:
                update(beliefs, word)
                advance(1)
    return BayesianModel(unit, beliefs, reader, vowels, len(rows) - dropped.total())


def _word(row: Row, unit: Unit, reader: TagReader, vowels: str) -> Observation | str:
    meaning = reader.meaning(row.lemma, row.tags, row.form)
    units = syllables(row.form, vowels) if unit == "syllable" else row.segments
    if meaning is None:
        return "tags outside the scheme"
    if units is None:
        return "no segments"
    if "".join(units) != row.form:
        return "segments that do not spell the form"
    if len(units) < meaning.parts:
        return f"fewer {unit}s than parts of the meaning"
    if meaning.parts > MOST_PARTS or count_parses(len(units), meaning.parts) > MOST_PARSES:
        return f"more than {MOST_PARTS} parts or {MOST_PARSES:,} parses"
    return Observation(units, meaning)


def _first_words(words: Iterable[Observation], known: set[str], reader: TagReader) -> list[Observation]:
    """Every parse ties until some root is known, so a category never heard bare starts from its lemmas."""
    meanings = dict.fromkeys(word.meaning for word in words)
    started = known | {meaning.category for meaning in meanings if not meaning.functions}
    bare = dict.fromkeys(
        WordMeaning(each.category, each.root) for each in meanings if each.category not in started
    )
    if bare:
        categories = " or ".join(dict.fromkeys(meaning.category for meaning in bare))
        logger.info(
            "No %s is uninflected in the table, so each pass begins with the bare lemmas.", categories
        )
    roots = {each.category: each.root for each in reader.scheme.classes} if reader.scheme else {}
    return [Observation((roots.get(each.category, str)(each.root),), each) for each in bare]
