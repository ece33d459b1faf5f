"""The lexicons and word lists as the page's script reads them: in columns, each long value written once."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from ccglab_bridge import progress
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.evaluation.records import WordRecord
from ccglab_bridge.experiments.runs import Json
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.formats.notation import lf_text, read_lf
from ccglab_bridge.views.derivations import derivation_html
from ccglab_bridge.views.report.facets import TEST, WRONG, ListedEntry, ListedWord, WordLists, having
from ccglab_bridge.views.traces import splits_table

Value = TypeVar("Value", bound=Hashable)


def _numbered(values: Iterable[Value]) -> tuple[list[Value], list[int]]:
    """The distinct values, and each value's place among them."""
    places: dict[Value, int] = {}
    numbers = [places.setdefault(value, len(places)) for value in values]
    return list(places), numbers


def _column(values: Iterable[Hashable]) -> Json:
    distinct, places = _numbered(values)
    return {"values": distinct, "places": places}


def lexicon_data(name: str, listed: Sequence[ListedEntry]) -> Json:
    entries = [each.entry for each in listed]
    categories, category_of = _numbered(entry.category for entry in entries)
    lfs, lf_of = _numbered(entry.lf for entry in entries)
    columns = {
        "key": [entry.key for entry in entries],
        "form": [entry.form.text for entry in entries],
        "category": {"values": list(map(str, categories)), "places": category_of},
        "meaning": {"values": list(map(lf_text, lfs)), "places": lf_of},
        "weight": [float(f"{entry.weight:.7g}") for entry in entries],
        "facets": _column(each.facets for each in listed),
    }
    return {"name": name, "columns": columns}


def word_lists_data(run: Saved, lists: WordLists) -> list[Json]:
    """Only the run's own test words open to their derivations."""
    data = [_word_list(name, words) for name, words in lists.items()]
    if TEST in lists:
        with progress.task("Drawing derivations", len(lists[TEST])) as advance:
            stories = data[0]["columns"]["story"] = []
            for word in lists[TEST]:
                stories.append(_story(run, word.record))
                advance(1)
    return data


def _word_list(name: str, words: Sequence[ListedWord]) -> Json:
    records = [word.record for word in words]
    outcomes = Counter({WRONG: sum(word.times for word in having(words, [WRONG]))})
    for word in words:
        outcomes[word.outcome] += word.times
    columns = {
        "word": [record.word for record in records],
        "shown": _column("-".join(record.segments) for record in records),
        "meaning": _column(record.lf or record.tags for record in records),
        "first": _column(r.readings[0].lf if r.readings else "none" * r.tested for r in records),
        "outcome": _column(word.outcome for word in words),
        "times": [word.times for word in words],
        "facets": _column(tuple(sorted(word.facets)) for word in words),
    }
    counted = [(outcome, count) for outcome, count in outcomes.most_common() if outcome and count]
    return {"name": name, "outcomes": counted, "columns": columns}


def _story(run: Saved, record: WordRecord) -> Json:
    """The derivation that ranked first, that of the right meaning if it is another, and every split."""
    place = f", ranked number {record.rank}" if record.rank else ""
    wanted = [("Ranked first", reading.lf) for reading in record.readings[:1]]
    wanted += [(f"The right meaning{place}", record.lf)] * (not record.correct)
    tokens, drawn = [literal(token) for token in record.tokens], []
    for title, lf in wanted:
        meanings = run.parser.parse(tokens, best=1, lf=read_lf(lf)).meanings if tokens else ()
        if meanings:
            drawn.append(
                (f"{title}: score {meanings[0].score:z,.2f}", derivation_html(meanings[0].derivation))
            )
        else:
            drawn.append((f"{title}: no derivation gives it{' from these segments' * bool(tokens)}", ""))
    splits = splits_table(record, tested=True)
    return {"derivations": drawn, "splits": [splits.columns, *splits.shown()] if record.splits else []}
