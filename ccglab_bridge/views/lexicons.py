"""A lexicon as a summary, as a table of entries, and as allomorphs under their functions."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from ccglab_bridge.ccg.categories import Atom, Category, Functor
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item
from ccglab_bridge.evaluation.browsing import is_root
from ccglab_bridge.evaluation.compare import sign
from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.learners.model import MorphemeSummary
from ccglab_bridge.views.abbreviate import abridged, abridged_item
from ccglab_bridge.views.blocks import Block, left_out
from ccglab_bridge.wording import counted

ITEM_COLUMNS = ("Form", "Category", "Meaning")

Kind = TypeVar("Kind", bound=Item)


def item_cells(item: Item) -> tuple[Cell, Cell, Cell]:
    """A unary rule shows its name and input where an entry shows its form."""
    form = item.form.text if isinstance(item, Entry) else f"({item.name}) {item.source} -->"
    return form, item.category, item.lf


def item_json(item: Item) -> dict[str, object]:
    shared = {"category": str(item.category), "lf": str(item.lf), "weight": item.weight}
    if isinstance(item, Entry):
        return {"key": item.key, "form": item.form.text, **shared, "tag": item.tag.text}
    return {"key": item.key, "rule": item.name.text, "source": str(item.source), **shared}


def entries_table(items: Sequence[Item], title: str = "", limit: int | None = None) -> Table:
    rows = [(str(item.key), *item_cells(item), float(item.weight)) for item in items[:limit]]
    return Table(("Key", *ITEM_COLUMNS, "Weight"), rows, title, left_out(len(items), limit), digits=3)


def _features(category: Category) -> int:
    if isinstance(category, Functor):
        return _features(category.result) + _features(category.argument)
    return len(category.features) if isinstance(category, Atom) else 0


def variants(items: Sequence[Kind]) -> list[list[Kind]]:
    """Items grouped if only their long feature lists tell them apart, with the most general first.

    That one speaks for the group, since the weight of a narrower one holds only in its own context.
    """
    groups: dict[Hashable, list[Kind]] = {}
    for item in items:
        brief = abridged_item(item)
        groups.setdefault(item.key if brief == item else sign(brief), []).append(item)
    for group in groups.values():
        group.sort(key=lambda item: (_features(item.category), -item.weight))
    return list(groups.values())


def brief_entries_table(items: Sequence[Item], title: str = "", limit: int | None = None) -> Table:
    """Heaviest first, with long feature lists hidden, and one row for each group of `variants`."""
    groups = sorted(variants(items), key=lambda group: -group[0].weight)
    briefs = [abridged_item(group[0]) for group in groups[:limit]]
    table = replace(entries_table(briefs, title), note=left_out(len(groups), limit))
    if briefs == [group[0] for group in groups[:limit]]:
        return table
    return replace(
        table,
        columns=(*table.columns, "Variants"),
        rows=[(*row, len(group)) for row, group in zip(table.rows, groups, strict=False)],
        note=f"{table.note} Variants differ in features, which --features shows.".strip(),
    )


def _categories_table(entries: Sequence[Entry], limit: int | None) -> Table:
    groups: dict[Category, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(abridged(entry.category), []).append(entry)
    rows = [
        (
            category,
            len(group),
            len({entry.form for entry in group}),
            float(min(entry.weight for entry in group)),
            float(max(entry.weight for entry in group)),
        )
        for category, group in sorted(groups.items(), key=lambda pair: -len(pair[1]))[:limit]
    ]
    columns = ("Category", "Entries", "Forms", "Lightest", "Heaviest")
    return Table(columns, rows, note=left_out(len(groups), limit), digits=3)


def heading(saved: Saved) -> str:
    """One sentence on what was opened."""
    if results := saved.results:
        return (
            f"{saved.source}, a run of {results.get('experiment')} with the {results.get('engine')} engine: "
            f"{results.get('train_words', 0):,} training words, and {results.get('accuracy', 0):.1f}% "
            f"of {results.get('test_words', 0):,} test words right."
        )
    if saved.model:
        return f"{saved.source}, a {saved.model.method} model learned from {len(saved.model.forms):,} forms."
    return f"{saved.source}, a grammar."


def overview(grammar: Grammar) -> str:
    entries, scoring = grammar.entries, grammar.scoring
    roots = sum(map(is_root, entries))
    ranking = f"as CCGlab {scoring.version} does" if scoring.estimator == "ccglab" else "by likelihood"
    return (
        f"{counted(len(entries), 'entry', 'entries')} for {counted(len({e.form for e in entries}), 'form')}: "
        f"{roots:,} with a basic category (roots) and {len(entries) - roots:,} with a slash. "
        f"It ranks meanings {ranking}."
    )


def summary(grammar: Grammar, limit: int | None = 10) -> list[Block]:
    """Counts, the commonest categories, the heaviest functors, and any unary rules."""
    entries, rules = grammar.entries, grammar.unary_rules
    functors = [entry for entry in entries if not is_root(entry)]
    listed = functors or entries
    title = "Heaviest entries" if len({entry.weight for entry in listed}) > 1 else "First entries"
    blocks: list[Block] = [
        overview(grammar),
        _categories_table(entries, limit),
        brief_entries_table(listed, title + " with a slash" * bool(functors), limit),
    ]
    if limit is not None and len(rules) > 2 * limit:
        blocks.append(f"It also has {len(rules):,} unary rules, which --limit 0 lists after the entries.")
    elif rules:
        blocks.append(entries_table(rules, "Unary rules"))
    return blocks


def allomorphs_at_a_glance(groups: Mapping[str, Sequence[Entry]], limit: int | None) -> Table:
    """One row for each function, with its `limit` heaviest forms."""
    rows = [
        (function, len(group), ", ".join(f"{e.form.text}\u00a0({e.weight:z.2f})" for e in group[:limit]))
        for function, group in groups.items()
    ]
    return Table(("Function", "Forms", "Heaviest forms, with their weights"), rows)


def _attested(morphemes: Sequence[MorphemeSummary]) -> dict[tuple[str, str], dict[str, Cell]]:
    """What training showed of each function's forms, in the class that has most of each."""
    pairs = [((each.function, own.form), own) for each in morphemes for own in each.allomorphs]
    return {
        key: {"words": own.words, "condition": own.condition, "example": "-".join(own.example)}
        for key, own in sorted(pairs, key=lambda pair: pair[1].words)
    }


def allomorphs_table(
    groups: Mapping[str, Sequence[Entry]], limit: int | None, morphemes: Sequence[MorphemeSummary] = ()
) -> Table:
    """One row for each form of each function."""
    attested, extra = _attested(morphemes), ("words", "condition", "example") * bool(morphemes)
    rows = [
        (
            function,
            entry.form.text,
            entry.category,
            float(entry.weight),
            *map(attested.get((function, entry.form.text), {}).get, extra),
        )
        for function, group in groups.items()
        for entry in group[:limit]
    ]
    return Table(("Function", "Form", "Category", "Weight", *map(str.capitalize, extra)), rows, digits=3)


def allomorphs_json(
    groups: Mapping[str, Sequence[Entry]], limit: int | None, morphemes: Sequence[MorphemeSummary] = ()
) -> list[dict[str, object]]:
    attested = _attested(morphemes)
    return [
        {
            "function": function,
            "allomorphs": [
                item_json(entry) | attested.get((function, entry.form.text), {}) for entry in group[:limit]
            ],
        }
        for function, group in groups.items()
    ]
