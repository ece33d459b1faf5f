"""`ccglab-bridge inspect`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.cli.options import PATH, number
from ccglab_bridge.cli.viewing import output_options, rows_to_show, show
from ccglab_bridge.errors import InputError
from ccglab_bridge.evaluation.browsing import Selection, allomorphs, heaviest_first
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.formats.ccglab_files import read_pairs
from ccglab_bridge.formats.notation import read_category
from ccglab_bridge.learners.model import MorphemeSummary
from ccglab_bridge.views import lexicons, morphology
from ccglab_bridge.views.blocks import Block
from ccglab_bridge.wording import counted


def _categories(context: click.Context, parameter: click.Parameter, texts: Sequence[str]) -> list[Category]:
    try:
        return [read_category(text) for text in texts]
    except InputError as error:
        raise click.BadParameter(error.reason) from None


def _morphemes(saved: Saved) -> list[MorphemeSummary]:
    composition = saved.model.learned.composition if saved.kind == "model" and saved.model else None
    return composition.morphemes() if composition else []


def _show_entries(
    saved: Saved, selection: Selection | None, features: bool, limit: int | None, form: str
) -> None:
    entries = selection.select(saved.grammar.entries) if selection else saved.grammar.entries
    in_file_order = form in ("json", "csv") and not limit
    ordered = entries if in_file_order else heaviest_first(entries)
    rows = rows_to_show(limit, form, 40 if selection else 10)

    def blocks() -> list[Block]:
        if selection is None and limit != 0 and not features:
            if morphemes := _morphemes(saved):
                return [
                    lexicons.heading(saved),
                    lexicons.overview(saved.grammar),
                    morphology.affix_order_table(morphemes, rows),
                ]
            return [lexicons.heading(saved), *lexicons.summary(saved.grammar, rows)]
        title = f"{len(entries):,} of {counted(len(saved.grammar.entries), 'entry', 'entries')}"
        tabulate = lexicons.entries_table if features else lexicons.brief_entries_table
        listed: list[Block] = [tabulate(ordered, title, rows) if entries else "No entry matches."]
        rules = [] if selection else saved.grammar.unary_rules
        return [*listed, tabulate(rules, "Unary rules", rows)] if rules else listed

    table = partial(lexicons.entries_table, ordered, limit=rows)
    show(form, blocks, table, lambda: map(lexicons.item_json, ordered[:rows]))


def _show_allomorphs(saved: Saved, selection: Selection | None, limit: int | None, form: str) -> None:
    entries = selection.select(saved.grammar.entries) if selection else saved.grammar.entries
    groups, rows = allomorphs(entries), rows_to_show(limit, form, 8)
    listed = {(function, entry.form.text) for function, group in groups.items() for entry in group}
    chosen = (
        replace(
            each,
            allomorphs=tuple(
                own for own in each.allomorphs if not selection or (each.function, own.form) in listed
            ),
        )
        for each in _morphemes(saved)
    )
    morphemes = [each for each in chosen if each.allomorphs]
    glance = (
        morphology.conditions_table(morphemes, rows)
        if morphemes
        else lexicons.allomorphs_at_a_glance(groups, rows)
    )
    show(
        form,
        lambda: [glance if groups else "No entry adds a function."],
        lambda: lexicons.allomorphs_table(groups, rows, morphemes),
        lambda: lexicons.allomorphs_json(groups, rows, morphemes),
    )


def _show_word(saved: Saved, word: str, limit: int | None, form: str) -> None:
    from ccglab_bridge.experiments.stories import word_stories
    from ccglab_bridge.views import traces

    found, rows = word_stories(saved, word), rows_to_show(limit, form, 12)
    show(
        form,
        lambda: [block for story in found for block in traces.word_blocks(story, rows)],
        lambda: traces.all_splits_table(found),
        lambda: map(traces.word_json, found),
    )


def _show_entry(saved: Saved, key: int, limit: int | None, form: str) -> None:
    from ccglab_bridge.experiments.stories import entry_story
    from ccglab_bridge.views import traces

    story = entry_story(saved, key)
    show(
        form,
        lambda: traces.entry_blocks(story, rows_to_show(limit, form, 10)),
        lambda: traces.influences_table(story),
        lambda: [traces.entry_json(story)],
    )


def _show_check(saved: Saved, supervision: Path | None, limit: int | None, form: str) -> None:
    from ccglab_bridge.evaluation.checks import check
    from ccglab_bridge.views import findings

    pairs = read_pairs(supervision) if supervision else saved.pairs
    found, rows = check(saved.grammar, pairs), rows_to_show(limit, form, 5)
    show(
        form,
        lambda: findings.findings_blocks(found, saved.grammar, len(pairs), rows),
        lambda: findings.findings_table(found[:rows]),
        lambda: map(findings.finding_json, found[:rows]),
    )
    if found:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("source", metavar="GRAMMAR|MODEL|RUN")
@click.argument("pairs", metavar="[SUPERVISION]", required=False, type=PATH)
@click.option("--form", "forms", multiple=True, metavar="FORM", help="Entries with this form: lar, 'l?r*'.")
@click.option("--function", "functions", multiple=True, metavar="NAME", help="Entries that mean this: plu.")
@click.option(
    "--category",
    "categories",
    multiple=True,
    metavar="CAT",
    callback=_categories,
    help="Entries such as 'N\\N'.",
)
@click.option("--min-weight", type=float, callback=number, metavar="W", help="Entries at least this heavy.")
@click.option("--max-weight", type=float, callback=number, metavar="W", help="Entries at most this heavy.")
@click.option("--features", is_flag=True, help="List entries with even their long feature lists.")
@click.option("--allomorphs", "grouped", is_flag=True, help="Group the forms under each function.")
@click.option("--entry", "key", type=int, metavar="KEY", help="In a run: the words that moved this entry.")
@click.option("--word", metavar="WORD", help="In a run: one word's splits, entries and meanings.")
@click.option("--check", is_flag=True, help="Find duplicates, unusable entries and unreachable SUPERVISION.")
@output_options
def command(
    source: str,
    pairs: Path | None,
    forms: Sequence[str],
    functions: Sequence[str],
    categories: Sequence[Category],
    min_weight: float | None,
    max_weight: float | None,
    features: bool,
    grouped: bool,
    key: int | None,
    word: str | None,
    check: bool,
    limit: int | None,
    form: str,
) -> None:
    """Browse or check a grammar, model or run.

    With no option it prints a summary, or every entry as JSON or CSV. Filters combine, and each may
    be repeated. --check exits with 1 if it finds a fault.
    """
    selection = Selection(forms, functions, categories, min_weight, max_weight)
    filtered = bool(forms or functions or categories) or min_weight is not None or max_weight is not None
    if sum((filtered or grouped, key is not None, word is not None, check)) > 1:
        raise click.UsageError(
            "--entry, --word and --check each stand alone, with no filter or --allomorphs."
        )
    if pairs and not check:
        raise click.UsageError("SUPERVISION is read only by --check.")
    saved = Saved(source)
    if check:
        _show_check(saved, pairs, limit, form)
    elif word is not None:
        _show_word(saved, word, limit, form)
    elif key is not None:
        _show_entry(saved, key, limit, form)
    elif grouped:
        _show_allomorphs(saved, selection if filtered else None, limit, form)
    else:
        _show_entries(saved, selection if filtered else None, features, limit, form)
