"""Filling in the report's template."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ccglab_bridge import __version__
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.data.text import locale_of
from ccglab_bridge.evaluation.browsing import allomorphs, is_root
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.experiments.ustun import published
from ccglab_bridge.views.derivations import DERIVATION_CSS
from ccglab_bridge.views.report import facets, figures
from ccglab_bridge.views.report.data import lexicon_data, word_lists_data
from ccglab_bridge.views.report.facets import AFFIX, TEST, TRAINING, WordLists, function_facet
from ccglab_bridge.views.report.links import Link, table_links, to_entries, to_words
from ccglab_bridge.views.terminal import printable

_MEDIA_TYPES = {"csv": "text/csv", "tex": "application/x-tex", "svg": "image/svg+xml"}


class _Headline(NamedTuple):
    figure: str
    label: str
    link: Link | None = None


def _headlines(run: Saved, lists: WordLists) -> Iterator[_Headline]:
    results, entries = run.results, run.grammar.entries

    def link(source: str, *selected: str) -> Link | None:
        return to_words(source, *selected) if source in lists else None

    yield _Headline(f"{results['accuracy']:.1f}%", "right meaning first", link(TEST, facets.RIGHT))
    if results["experiment"] == "ustun":
        caveat = ", on other words" * (results.get("comparable") is False)
        yield _Headline(f"{published.ACCURACY[-1]:.1f}%", f"in the thesis{caveat}")
    if "top3_accuracy" in results:
        yield _Headline(f"{results['top3_accuracy']:.1f}%", facets.BEST_THREE, link(TEST, facets.BEST_THREE))
    yield _Headline(f"{results['train_words']:,}", TRAINING, link(TRAINING))
    yield _Headline(f"{results['test_words']:,}", TEST, link(TEST))
    yield _Headline(f"{len(entries):,}", "entries", to_entries())
    yield _Headline(f"{sum(not is_root(entry) for entry in entries):,}", "for affixes", to_entries(AFFIX))


def _ladder(run: Saved, lists: WordLists) -> Iterator[_Headline]:
    for rung in run.results.get("ladder", ()):
        source = own if (own := f"{TEST}, {rung['name']}") in lists else TEST
        label = f"{rung['name']} ({'our method' if rung['by'] == 'ours' else 'the thesis’s method'})"
        yield _Headline(
            f"{rung['accuracy']:.1f}%", label, to_words(source, facets.RIGHT) if source in lists else None
        )


def _grid_links(exhibit: figures.Exhibit) -> list[list[Link | None]]:
    def link(row: str, column: str) -> Link:
        if exhibit.name == figures.CONFUSION:
            return to_words(TEST, facets.confusion_facet(row, column))
        return to_entries(function_facet(column), search=row)

    columns = exhibit.table.columns[1:]
    return [[None, *(link(str(row[0]), column) for column in columns)] for row in exhibit.table.rows]


def _shades(table: Table) -> list[list[float]]:
    """Each cell's place between the grid's least and greatest, from 0 to 1. Counts go by square root."""
    values = [cell for row in table.rows for cell in row[1:] if isinstance(cell, int | float)]
    power, least = (0.5, 0) if isinstance(values[0], int) else (1, min(values))
    span = max(values) - least or 1
    return [
        [((cell - least) / span) ** power if isinstance(cell, int | float) else 0 for cell in row]
        for row in table.rows
    ]


def _allomorph_links(groups: Mapping[str, Sequence[Entry]]) -> list[list[Link | None]]:
    return [[None, to_entries(function_facet(function)), None] for function in groups]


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
    lists, lexicons = facets.word_lists(run), facets.lexicons(run)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {
        "data_url": _data_url,
        "printable": printable,
        "thousands": "{:,}".format,
        "links": lambda table: table_links(table, lists, lexicons),
        "grid_links": _grid_links,
        "shades": _shades,
    }
    return environment.get_template("page.html").render(
        version=__version__,
        fingerprint=fingerprint,
        derivation_css=Markup(DERIVATION_CSS),
        results=run.results,
        headlines=list(_headlines(run, lists)),
        ladder=list(_ladder(run, lists)),
        tables=figures.result_tables(run),
        figures=figures.figures(run),
        allomorphs=figures.allomorph_table(run),
        allomorph_links=_allomorph_links(allomorphs(run.grammar.entries)),
        data={
            "locale": locale_of(entry.form.text for entry in run.grammar.entries),
            "lexicons": [lexicon_data(name, entries) for name, entries in lexicons.items()],
            "wordLists": word_lists_data(run, lists),
        },
    )
