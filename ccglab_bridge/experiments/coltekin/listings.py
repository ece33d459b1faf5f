"""The tables that list the data: the corpus by session (3.1), and each lexicon's inflections (A.1 to A.3)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.experiments.coltekin import published

_APPENDIX = (("A.1", "reference", None), ("A.2", "morpheme", "reference"), ("A.3", "syllable", "morpheme"))
"""Each table's lexicon, and the one that it is marked against."""


def sessions_table(sessions: Sequence[Mapping[str, int]]) -> Table:
    rows: list[list[Cell]] = []
    for label, theirs in published.SESSIONS.items():
        counts = [session[label] for session in sessions if label in session]
        ours = (min(counts), round(fmean(counts)), max(counts), sum(counts)) if counts else (None,) * 4
        rows.append([label, *(cell for pair in zip(ours, theirs, strict=True) for cell in pair)])
    columns = ["", *(name for each in ("Least", "Mean", "Most", "Total") for name in (each, "Thesis"))]
    note = (
        "CDS is child-directed speech. We tag only nouns. The thesis's syllables come to six for each noun, "
        "so they cannot be those of the nouns alone."
    )
    return Table(columns, rows, "Table 3.1: the corpus, per recording session", note)


def inflection_tables(inflections: Mapping[str, Sequence[Sequence[str]]]) -> dict[str, Table]:
    """From each lexicon's items, as function, category and form."""
    tables = {}
    for number, name, other in _APPENDIX:
        own, theirs = (set(map(tuple, inflections[each])) for each in (name, other or name))
        forms: dict[tuple[str, str], list[str]] = defaultdict(list)
        for item in sorted(own | theirs):
            function, category, form = item
            marked = f"({form})" if item not in own else form if item in theirs else f"*{form}"
            forms[function, category].append(marked)
        note = f"{len(own)} inflections; the thesis has {published.SIZES[name][1]}."
        note += f" * marks one that the {other} lexicon lacks, and brackets one that only it has." * bool(
            other
        )
        rows = [[*sign, ", ".join(each)] for sign, each in forms.items()]
        title = f"Table {number}: the inflections of the {name} lexicon"
        tables[number] = Table(["Function", "Category", "Forms"], rows, title, note)
    return tables
