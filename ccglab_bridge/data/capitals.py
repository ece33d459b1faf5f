"""Capitals that are no part of a word: those that open a sentence, and those of a stuck caps lock."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ccglab_bridge.data.folding import APOSTROPHE, Folding
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags

_RUNNING_TEXT_SHARE = 0.03


class Kept(NamedTuple):
    """A row as it was written."""

    lemma: str
    tags: str
    form: str


def without_stray_capitals(rows: Iterable[Row], folding: Folding) -> Counter[Kept]:
    """The rows with their counts. A capital goes only if the table itself writes the word both ways."""
    counts = Counter(Kept(row.lemma, row.tags, row.form) for row in rows)
    mended = _sentence_openers(counts, folding) | _shouted_slips(counts, folding)
    merged: Counter[Kept] = Counter()
    for row, count in counts.items():
        merged[mended.get(row, row)] += count
    return merged


def is_shouted(row: Kept) -> bool:
    """Whether even its affixes are in capitals, as no abbreviation's are."""
    return row.form.isupper() and row.form != row.lemma.upper() and len(row.form) > len(row.lemma)


def _sentence_openers(rows: Collection[Kept], folding: Folding) -> dict[Kept, Kept]:
    """Running text shows itself by words that come with a capital and without, under the same tags."""
    lowered = {
        row: row._replace(form=folding.lower(row.form))
        for row in rows
        if row.form[0].isupper() and row.lemma.islower() and not APOSTROPHE.search(row.form)
    }
    varying = sum(plain != row and plain in rows for row, plain in lowered.items())
    return lowered if varying > _RUNNING_TEXT_SHARE * len(lowered) else {}


def _shouted_slips(rows: Collection[Kept], folding: Folding) -> dict[Kept, Kept]:
    """`EV`, `EVLER` beside `ev`, `evde`. Without such a form, `US` beside `us` is a word of its own."""
    shouted = {row.lemma for row in rows if is_shouted(row)}
    if not shouted:
        return {}
    usual = {(row.lemma, Tags(row.tags).part_of_speech) for row in rows if row.lemma.islower()}
    return {
        row: Kept(folding.lower(row.lemma), row.tags, folding.lower(row.form))
        for row in rows
        if row.form.isupper()
        and row.lemma.isupper()
        and row.lemma in shouted
        and (folding.lower(row.lemma), Tags(row.tags).part_of_speech) in usual
    }
