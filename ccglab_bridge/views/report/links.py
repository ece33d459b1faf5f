"""From a count in a run's tables to the words that it counts.

A table is plain data, so its labels are read for what they describe. A cell gets a link only if those
words add up to its very number, so no link leads to words that a figure does not count.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ccglab_bridge.evaluation.records import WordRecord, confusions
from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.views.report import facets
from ccglab_bridge.views.report.facets import DROPPED, TEST, TRAINING, Lexicons, ListedWord, WordLists, having

_NOT_OURS = re.compile("thesis|lattice|syllable|interval")
_WORDS = re.compile(r"\b(words?|tokens|roots|kept|uninflected|suffix|suffixes)\b")
_FACETS = {
    r"\bnouns$": facets.category_facet("N"),
    r"\bverbs$": facets.category_facet("V"),
    r"another right reading": facets.WRONG,
    r"uninflected": facets.suffixes_facet(0),
    r"^dropped.*training$": facets.FROM_TRAINING,
    r"^dropped.*held out$": facets.HELD_OUT,
    **{rf"\b{count} suffix": facets.suffixes_facet(count) for count in range(10)},
}
_ENTRIES = {
    "entries": (),
    "root entries": (facets.ROOT,),
    "suffix entries": (facets.AFFIX,),
    "distinct substrings": (facets.AFFIX,),
    "that gained weight": (facets.AFFIX, facets.GAINED),
}
_BEST_THREE = re.compile("top.3|best three")
_RIGHT = re.compile("correct meanings|best parse is correct|accuracy|exact$|ranked first|top-1$")
_FUNCTION_COUNTS: dict[str, Callable[[WordRecord], int]] = {
    "functions": lambda record: len(record.functions),
    "predicted": lambda record: sum(n for (_, predicted), n in confusions([record]).items() if predicted),
    "correct": lambda record: sum(n for (right, found), n in confusions([record]).items() if right == found),
}


@dataclass(frozen=True, slots=True)
class Link:
    """A list on the page, and the facets that select from it."""

    section: str
    source: str
    facets: Sequence[str] = ()
    search: str = ""


def to_words(source: str, *selected: str) -> Link:
    return Link("wrong", source, selected)


def to_entries(*selected: str, search: str = "", source: str = facets.TRAINED) -> Link:
    return Link("lexicon", source, selected, search)


def table_links(table: Table, lists: WordLists, lexicons: Lexicons) -> list[list[Link | None]]:
    """For each cell, the way to its words or entries, if it counts any."""

    def link(cell: Cell, row: str, column: str) -> Link | None:
        if not (cell and isinstance(cell, int | float)) or _NOT_OURS.search(f"{row} {column}"):
            return None
        if row in _ENTRIES:
            return _entries_link(cell, row, column if column in lexicons else facets.TRAINED, lexicons)
        return _words_link(cell, row, column, table, lists)

    columns = [column.lower() for column in table.columns[1:]]
    return [
        [
            None,
            *(link(cell, _label(table, first), column) for column, cell in zip(columns, cells, strict=True)),
        ]
        for first, *cells in table.rows
    ]


def _entries_link(figure: float, row: str, source: str, lexicons: Lexicons) -> Link | None:
    forms = [each.entry.form for each in lexicons[source] if set(_ENTRIES[row]) <= set(each.facets)]
    adds_up = figure == len(set(forms) if row.startswith("distinct") else forms)
    return to_entries(*_ENTRIES[row], source=source) if adds_up else None


def _label(table: Table, first_cell: object) -> str:
    return f"{first_cell} {table.columns[0] if isinstance(first_cell, int) else ''}".strip().lower()


def _words_link(figure: float, row: str, column: str, table: Table, lists: WordLists) -> Link | None:
    labels = f"{row} {column}"
    source = _source(labels, lists)
    if source not in lists:
        return None
    selected = [facet for pattern, facet in _FACETS.items() if re.search(pattern, labels)]
    everyone = having(lists[source], selected)
    outcome = next(
        (each for each in {word.outcome for word in everyone} if each and row.endswith(each)), None
    )
    if "reading" in labels:
        outcome = facets.ANY_READING
    elif _BEST_THREE.search(labels):
        outcome = facets.BEST_THREE
    elif _RIGHT.search(labels) or (isinstance(figure, float) and "accuracy" in table.title.lower()):
        outcome = facets.RIGHT
    if not (outcome or _WORDS.search(labels) or row in _FUNCTION_COUNTS):
        return None
    chosen = having(everyone, [outcome]) if outcome else everyone
    if isinstance(figure, float):
        share = 100 * sum(word.times for word in chosen) / (sum(word.times for word in everyone) or 1)
        adds_up = bool(outcome) and abs(share - figure) <= 0.51 * 10**-table.digits
    else:
        adds_up = figure in _counts(row, chosen)
    return to_words(source, *selected, *filter(None, [outcome])) if adds_up else None


def _source(labels: str, lists: WordLists) -> str:
    rungs = (name for name in lists if name.startswith(f"{TEST}, ") and name.partition(", ")[2] in labels)
    return DROPPED if "dropped" in labels else TRAINING if "training" in labels else next(rungs, TEST)


def _counts(row: str, words: Sequence[ListedWord]) -> Iterator[int]:
    if row in _FUNCTION_COUNTS:
        yield sum(word.times * _FUNCTION_COUNTS[row](word.record) for word in words)
    elif "roots" in row:
        yield len({(word.record.root, word.record.category) for word in words})
        yield len({word.record.root for word in words})
    else:
        yield sum(word.times for word in words)
