"""A lexicon as a summary, as a table of entries, and as allomorphs under their functions."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item
from ccglab_bridge.evaluation.browsing import heaviest_first, is_root
from ccglab_bridge.evaluation.compare import sign
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.views.abridging import abridged, abridged_item
from ccglab_bridge.views.blocks import Block, counted, left_out
from ccglab_bridge.views.tables import Cell, Table

ITEM_COLUMNS = ("Form", "Category", "Meaning")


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


def brief_entries_table(items: Sequence[Item], title: str = "", limit: int | None = None) -> Table:
    """`entries_table` with long feature lists hidden. Items that then look alike share the first's row."""
    briefs = [abridged_item(item) for item in items]
    if briefs == list(items):
        return entries_table(items, title, limit)
    firsts: dict[Hashable, Item] = {}
    variants = Counter(firsts.setdefault(sign(item), item).key for item in briefs)
    table = entries_table(list(firsts.values()), title, limit)
    return replace(
        table,
        columns=(*table.columns, "Variants"),
        rows=[(*row, count) for row, count in zip(table.rows, variants.values(), strict=False)],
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


def summary(grammar: Grammar, limit: int | None = 10) -> list[Block]:
    """Counts, the commonest categories, the heaviest functors, and any unary rules."""
    entries, rules, scoring = grammar.entries, grammar.unary_rules, grammar.scoring
    functors = [entry for entry in entries if not is_root(entry)]
    ranking = f"as CCGlab {scoring.version} does" if scoring.estimator == "ccglab" else "by likelihood"
    blocks: list[Block] = [
        f"{counted(len(entries), 'entry', 'entries')} for {counted(len({e.form for e in entries}), 'form')}: "
        f"{len(entries) - len(functors):,} with a basic category (roots) and {len(functors):,} with a slash. "
        f"It ranks meanings {ranking}."
    ]
    if entries:
        shown = functors or entries
        title = "Heaviest entries" if len({entry.weight for entry in shown}) > 1 else "First entries"
        title += " with a slash" * bool(functors)
        blocks += [
            _categories_table(entries, limit),
            brief_entries_table(heaviest_first(shown), title, limit),
        ]
    if rules:
        blocks.append(brief_entries_table(rules, "Unary rules", limit))
    return blocks


def allomorphs_at_a_glance(groups: Mapping[str, Sequence[Entry]], limit: int | None) -> Table:
    """One row for each function, with its `limit` heaviest forms."""
    rows = [
        (function, len(group), ", ".join(f"{e.form.text}\u00a0({e.weight:z.2f})" for e in group[:limit]))
        for function, group in groups.items()
    ]
    return Table(("Function", "Forms", "Heaviest forms, with their weights"), rows)


def allomorphs_table(groups: Mapping[str, Sequence[Entry]], limit: int | None) -> Table:
    """One row for each form of each function."""
    rows = [
        (function, entry.form.text, entry.category, float(entry.weight))
        for function, group in groups.items()
        for entry in group[:limit]
    ]
    return Table(("Function", "Form", "Category", "Weight"), rows, digits=3)


def allomorphs_json(groups: Mapping[str, Sequence[Entry]], limit: int | None) -> list[dict[str, object]]:
    return [
        {"function": function, "allomorphs": [item_json(entry) for entry in group[:limit]]}
        for function, group in groups.items()
    ]
