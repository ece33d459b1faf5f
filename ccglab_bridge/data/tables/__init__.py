"""Word tables and word lists, as people save them."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ccglab_bridge import limits
from ccglab_bridge.data.lines import file_lines, plain_suffix
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tables.conllu import conllu_sentences, is_conllu, sentence_rows
from ccglab_bridge.data.tables.sniffing import Layout, Line, find_layout, is_bundle, is_header, split_lines
from ccglab_bridge.data.tags import table_tags, tidy_tags
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import write_text

logger = logging.getLogger(__name__)

_CONLLU_LINE = re.compile(r"^ *\d+(-\d+)? *(\t[^\t\n]+){9}", re.MULTILINE)
_SEGMENT_MARKS = (" ", "-", "–", "+", "|", "·", "/", ".", "=")
_TAG = re.compile(r"[^;|,= ]+=?")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")


def read_table(path: str | Path) -> list[Row]:
    """The rows of a SIGMORPHON 2016, UniMorph or CoNLL-U file, in order, with their capitals as written.

    Args:
        path: A UTF-8 file with a lemma, a form and tags on each row.

    Raises:
        InputError: With the line of a row that cannot be read.
    """
    lines = list(file_lines(path))
    text = "\n".join(text for _, text in lines)
    if control := _CONTROL.search(text):
        reason = f"holds the control character {control[0]!r}; save the file as plain UTF-8 text"
        raise InputError(reason, path, 1 + text.count("\n", 0, control.start()))
    if plain_suffix(Path(path)) == ".conllu" or is_conllu(lines[:200]):
        rows = [row for sentence in conllu_sentences(lines, path) for row in sentence_rows(sentence)]
    else:
        rows = _table_rows(split_lines(text), path)
    rows = [row for row in rows if _is_usable(row, path)]
    if not rows:
        raise InputError("holds no rows; each needs a lemma, a form and tags", path)
    return _with_one_spelling_per_tag(rows)


def write_table(rows: Iterable[Row], path: str | Path) -> None:
    """Write lemma, form, tags and, where a row has them, segments."""
    lines = (
        [row.lemma, row.form, row.tags, *(["|".join(row.segments)] if row.segments else [])] for row in rows
    )
    write_text(path, "".join("\t".join(cells) + "\n" for cells in lines))


def split_segments(text: str, form: str) -> tuple[str, ...] | None:
    """`ev-ler`, `ev ler`, `ev+ler` or `ev|ler` as the segments of `form`; None if they spell another word."""
    for mark in _SEGMENT_MARKS:
        for pieces in (text.split(mark), [piece.strip() for piece in text.split(mark)]):
            if _letters("".join(pieces)) == _letters(form):
                return tuple(filter(None, pieces))
    return None


def _letters(text: str) -> str:
    """Blind to every casing policy, since none is settled yet."""
    return re.sub("['’‘ʼʻ\u0307]", "", text.casefold()).replace("ı", "i")


def _table_rows(lines: Sequence[Line], path: str | Path) -> list[Row]:
    if not lines:
        return []
    layout, body = find_layout(lines, path)
    return [_row(line, layout, path) for line in body if not is_header(line.cells)]


def _row(line: Line, layout: Layout, path: str | Path) -> Row:
    cells = line.cells
    needed = max(layout.lemma, layout.form, layout.tags) + 1
    if not needed <= len(cells) <= layout.width:
        count = f"{len(cells)} field{'s' * (len(cells) != 1)}"
        expected = needed if len(cells) < needed else layout.width
        raise InputError(f"{count} instead of {expected}; a row is {layout}", path, line.number)
    lemma, form, tags = cells[layout.lemma], cells[layout.form], tidy_tags(cells[layout.tags])
    for name, cell in (("lemma", lemma), ("form", form), ("tags", tags)):
        if not cell:
            raise InputError(f"the {name} field is empty; a row is {layout}", path, line.number)
    if is_bundle(form) and not is_bundle(tags) and not is_bundle(lemma):
        raise InputError(f"tags {form!r} stand where the form should; a row is {layout}", path, line.number)
    segments = None
    if layout.segments is not None and (cut := "".join(cells[layout.segments : layout.segments + 1])):
        segments = split_segments(cut, form)
        if segments is None:
            raise InputError(f"the segments {cut!r} do not spell the form {form!r}", path, line.number)
    return Row(lemma, tags, form, segments, line.number)


def _is_usable(row: Row, path: str | Path) -> bool:
    if max(len(row.form), len(row.lemma)) > limits.WORD_LETTERS:
        logger.warning("%s:%s: left out: longer than %d letters", path, row.line, limits.WORD_LETTERS)
    elif len(row.tags) > limits.INPUT_TOKENS and len(row.tags.parts) > limits.INPUT_TOKENS:
        logger.warning("%s:%s: left out: more than %d tags", path, row.line, limits.INPUT_TOKENS)
    elif not row.form.strip("-–—"):
        logger.warning("%s:%s: left out: dashes stand for a missing form", path, row.line)
    else:
        return True
    return False


def _with_one_spelling_per_tag(rows: list[Row]) -> list[Row]:
    """`pl` among `PL` is `PL`, unless some row holds both and so shows that they differ."""
    bundles = Counter(row.tags for row in rows)
    counts: Counter[str] = Counter()
    distinct: set[str] = set()
    for bundle, count in bundles.items():
        tags = set(_TAG.findall(bundle))
        counts.update(dict.fromkeys(tags, count))
        distinct.update(tag for tag, ways in Counter(map(str.lower, tags)).items() if ways > 1)
    usual: dict[str, str] = {}
    for tag in sorted(counts, key=lambda tag: (-counts[tag], tag)):
        if tag.lower() not in distinct:
            usual.setdefault(tag.lower(), tag)
    spelled = {bundle: _TAG.sub(lambda tag: usual.get(tag[0].lower(), tag[0]), bundle) for bundle in bundles}
    parsed = table_tags(set(spelled.values()))
    return [row if (own := parsed[spelled[row.tags]]) is row.tags else replace(row, tags=own) for row in rows]
