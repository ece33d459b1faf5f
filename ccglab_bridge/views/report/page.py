"""Filling in the report's template."""

from base64 import b64encode
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ccglab_bridge import __version__, progress
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.evaluation.browsing import is_root
from ccglab_bridge.evaluation.records import WordRecord
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.experiments.stories import derive
from ccglab_bridge.formats.ccglab_files import read_grammar
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.views.derivations import DERIVATION_CSS, derivation_html
from ccglab_bridge.views.report import figures
from ccglab_bridge.views.tables import table_html
from ccglab_bridge.views.traces import splits_table

_MEDIA_TYPES = {"csv": "text/csv", "tex": "application/x-tex", "svg": "image/svg+xml"}
_SPLITS_SHOWN = 5
_PROMISED = ("experiment", "engine", "data", "train_words", "test_words", "accuracy")

Value = TypeVar("Value", bound=Hashable)


@dataclass(frozen=True, slots=True)
class _WrongWord:
    record: WordRecord
    times: int
    predicted: Derivation | None
    right: Derivation | None


def _wrong_words(run: Saved) -> list[_WrongWord]:
    records: dict[tuple[object, ...], list[WordRecord]] = {}
    for record in run.test_words:
        if not record.correct:
            records.setdefault((record.word, record.lf, record.tokens), []).append(record)
    words = []
    with progress.task("Drawing derivations", len(records)) as advance:
        for record, *repeats in records.values():
            predicted = derive(run, record, record.readings[0].lf) if record.readings else None
            words.append(_WrongWord(record, 1 + len(repeats), predicted, derive(run, record, record.lf)))
            advance(1)
    return words


def _numbered(values: Iterable[Value]) -> tuple[list[Value], list[int]]:
    """The distinct values, and each value's place among them."""
    places: dict[Value, int] = {}
    numbers = [places.setdefault(value, len(places)) for value in values]
    return list(places), numbers


def _lexicon_data(name: str, grammar: Grammar) -> dict[str, object]:
    """Columns for the page's script, with each category and meaning written once."""
    entries = grammar.entries
    categories, category_of = _numbered(entry.category for entry in entries)
    lfs, lf_of = _numbered(entry.lf for entry in entries)
    return {
        "name": name,
        "key": [entry.key for entry in entries],
        "form": [entry.form.text for entry in entries],
        "categories": list(map(str, categories)),
        "category": category_of,
        "meanings": list(map(lf_text, lfs)),
        "meaning": lf_of,
        "weight": [float(f"{entry.weight:.7g}") for entry in entries],
    }


def _data_url(text: str, file_name: str) -> str:
    media_type = _MEDIA_TYPES[file_name.rpartition(".")[2]]
    return f"data:{media_type};charset=utf-8;base64,{b64encode(text.encode()).decode()}"


def page_html(run: Saved, fingerprint: str) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {
        "data_url": _data_url,
        "derivation": lambda derivation: Markup(derivation_html(derivation)),
        "table": lambda table: Markup(table_html(table)),
        "splits": lambda record: splits_table(record, tested=True, limit=_SPLITS_SHOWN),
        "thousands": "{:,}".format,
    }
    others = [_lexicon_data(path.stem, read_grammar(path)) for path in run.other_lexicons]
    wrong = _wrong_words(run)
    return environment.get_template("page.html").render(
        version=__version__,
        fingerprint=fingerprint,
        derivation_css=Markup(DERIVATION_CSS),
        results=run.results,
        **{key: run.results[key] for key in _PROMISED},
        entries=len(run.grammar.entries),
        affixes=sum(not is_root(entry) for entry in run.grammar.entries),
        tables=figures.result_tables(run),
        figures=figures.figures(run),
        allomorphs=figures.allomorph_table(run),
        lexicons=[_lexicon_data("trained", run.grammar), *others],
        tested=bool(run.test_words),
        wrong=wrong,
        errors=Counter(word.record.error for word in wrong if word.record.error).most_common(),
    )
