"""Word tables and word lists, as people save them."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ccglab_bridge import limits
from ccglab_bridge.data.lines import NumberedLine, file_lines, plain_suffix
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables.cells import SAMPLE, alike, require_plain
from ccglab_bridge.data.tables.conllu import conllu_sentences, is_conllu, sentence_rows
from ccglab_bridge.data.tables.delimited import TableReading, delimited_rows
from ccglab_bridge.data.tables.tag_case import TAG, case_slips
from ccglab_bridge.data.tags import table_tags
from ccglab_bridge.errors import InputError, LimitError, in_file
from ccglab_bridge.files import write_text
from ccglab_bridge.wording import counted

logger = logging.getLogger(__name__)

# What spreadsheets, R, pandas and people put in a cell that has no value.
_NO_VALUE = re.compile(r"[-–—_?*.∅]+|#?[Nn]/[Aa]|#[A-Z/0]+[!?]|\(?(?i:null|nan|none|n\.a\.)\)?|<NA>|\\N|NA|0")


def read_table(
    path: str | Path, columns: str | Sequence[str] | None = None, announce: bool = False
) -> list[Row]:
    """The rows of a UniMorph, SIGMORPHON, CoNLL-U or spreadsheet file, in order and as written.

    Args:
        path: A UTF-8 file, plain or compressed, with a lemma, a form and tags on each row.
        columns: What each column holds, such as `form,lemma,-,tags`; by default, what the header says.
        announce: Log how the table was read, even if nothing in it was passed over.

    Raises:
        InputError: With the line of a row that cannot be read, or if the layout is in doubt.
    """
    with in_file(path):
        lines = _text_lines(path)
        if plain_suffix(Path(path)) == ".conllu" or (not columns and is_conllu(lines[:SAMPLE])):
            sentences = conllu_sentences(lines, path)
            reading = TableReading(
                "CoNLL-U", [row for sentence in sentences for row in sentence_rows(sentence)]
            )
        else:
            reading = delimited_rows(lines, columns)
    rows = _usable_rows(reading, path)
    if not rows:
        raise InputError("holds no rows; each needs a lemma, a form and tags", path)
    if slips := case_slips(rows):
        reading.notes.append(
            ", ".join(f"{slip} is read as {usual}" for slip, usual in list(slips.items())[:5])
        )
    if announce or reading.notes:
        logger.info(
            "Read %s as %s: %s", path, reading.layout, "; ".join([counted(len(rows), "row"), *reading.notes])
        )
    return _with_parsed_tags(rows, slips)


def write_table(rows: Iterable[Row], path: str | Path) -> None:
    """Write lemma, form, tags and, where a row has them, segments."""
    lines = (
        [row.lemma, row.form, row.tags, *(["|".join(row.segments)] if row.segments else [])] for row in rows
    )
    write_text(path, "".join("\t".join(cells) + "\n" for cells in lines))


def _text_lines(path: str | Path) -> list[NumberedLine]:
    lines = []
    for number, text in file_lines(path):
        if number > limits.TABLE_LINES:
            raise LimitError(f"has over {limits.TABLE_LINES:,} lines; use a part of it", path)
        require_plain(text, number)
        lines.append((number, text))
    return lines


def _usable_rows(reading: TableReading, path: str | Path) -> list[Row]:
    rows, left_out = [], defaultdict(list, reading.left_out)
    for row in reading.rows:
        if reason := _flaw(row):
            left_out[reason].append(row.line or 0)
        else:
            rows.append(row)
    for reason, lines in left_out.items():
        more = f" (lines {', '.join(map(str, lines[:8]))}{', ...' * (len(lines) > 8)})" * (len(lines) > 1)
        logger.warning("%s:%d: left out %s %s%s", path, lines[0], counted(len(lines), "row"), reason, more)
    return rows


def _flaw(row: Row) -> str | None:
    if max(len(row.form), len(row.lemma)) > limits.WORD_LETTERS:
        return f"longer than {limits.WORD_LETTERS} letters"
    if len(row.tags.parts) > limits.INPUT_TOKENS:
        return f"with more than {limits.INPUT_TOKENS} tags"
    # `nan` is also a word, and `NA` a tag for animate nouns.
    no_word = _NO_VALUE.fullmatch(row.form) or _NO_VALUE.fullmatch(row.lemma)
    is_word = no_word and no_word[0].isalnum() and alike(row.lemma, row.form)
    if (no_word and not is_word) or (row.tags not in ("NA", "0") and _NO_VALUE.fullmatch(row.tags)):
        return "with a mark for a missing value, such as - or #N/A"
    return None


def _with_parsed_tags(rows: list[Row], slips: dict[str, str]) -> list[Row]:
    bundles = {row.tags for row in rows}
    spelled = {bundle: TAG.sub(lambda tag: slips.get(tag[0], tag[0]), bundle) for bundle in bundles}
    parsed = table_tags(set(spelled.values()))
    return [
        row
        if (own := parsed[spelled[row.tags]]) is row.tags
        else Row(row.lemma, own, row.form, row.segments, row.line)
        for row in rows
    ]
