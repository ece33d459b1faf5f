"""From the stages' figures to `results.json`: the ladder, the thesis's tables, and what differs from it."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from statistics import fmean, stdev

from ccglab_bridge.data.schemes import NO_ROOT, scheme_path
from ccglab_bridge.evaluation.significance import wilson_interval
from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.experiments.runs import FORMAT, Json
from ccglab_bridge.experiments.ustun import published, tables
from ccglab_bridge.experiments.ustun.choices import MAIN_RUNG, RUNGS, Recipe
from ccglab_bridge.experiments.ustun.sources import THESIS_LANGUAGE, WHERE_TO_GET_VECTORS, Sources

_PRINTED = ("lexicon", "coverage", "6.1", "seeds", "ladder")
"""The tables for a terminal; the report has all."""
_IN_THE_DATA_LINE = ("tables", "corpus", "vectors")


@dataclass(frozen=True, slots=True)
class Figures:
    """What the stages returned."""

    corpus_tokens: int | None
    words: Json
    rungs: dict[str, Json]
    lattice: Json | None


def _scores(total: Json) -> Json:
    words = total["words"]
    return {
        "accuracy": round(100 * total["correct"] / words, 2),
        "interval": [round(end, 2) for end in wilson_interval(total["correct"], words)],
        "any_reading_accuracy": round(100 * total["any_reading"] / words, 2),
        "any_reading_interval": [round(end, 2) for end in wilson_interval(total["any_reading"], words)],
        "top3_accuracy": round(100 * total["top3"] / words, 2),
    }


def _differences(sources: Sources, recipe: Recipe, words: int) -> Iterator[str]:
    """What keeps a run from standing beside the thesis."""
    if not sources.tables:
        yield "it is a small run on the Turkish Web Treebank (`make data` fetches the thesis's words)"
        return
    if sources.language != THESIS_LANGUAGE:
        yield "it has other words"
        return
    if sources.scheme != scheme_path():
        yield "it has another scheme"
    if recipe.score != "test":
        yield "it scores the tuning words"
    elif words != published.WORDS[-1]:
        yield f"it has {words:,} test words, not {published.WORDS[-1]}"
    if not sources.corpus and not sources.vectors:
        yield f"it has no vectors. {WHERE_TO_GET_VECTORS.removesuffix('.')}"


def _ladder_table(results: Json, lattice: Json | None, has_key: bool, score: str) -> Table:
    def span(ends: tuple[float, float]) -> str:
        return "{:.1f} to {:.1f}".format(*ends)

    def row(name: str, by: str, scores: Json) -> list[Cell]:
        exact = scores["accuracy"], span(scores["interval"])
        return [name, by, *exact, scores["any_reading_accuracy"], span(scores["any_reading_interval"])]

    rows = [row(rung["name"], rung["by"], rung) for rung in results["ladder"]]
    note = "Exact: the first meaning is the table's. Any reading: it is one that the word can have, by " + (
        "a model-labelled list of suffixes." if has_key else "another held-out row; a lower bound."
    )
    if results["comparable"]:
        theirs = wilson_interval(published.CORRECT[-1], published.WORDS[-1])
        note += f" The thesis reports {published.ACCURACY[-1]:.1f} ({span(theirs)})."
    if lattice:
        scores = _scores(lattice["all"])
        note += (
            f" Our lattice learner, which CCGlab does not train, gets {scores['accuracy']:.1f} and "
            f"{scores['any_reading_accuracy']:.1f}."
        )
    columns = ["Rung", "Method", "Exact", "95% interval", "Any reading", "95% interval"]
    return Table(columns, rows, f"The ladder: % of {results['test_words']:,} {score} words", note, digits=1)


def results_of(figures: Figures, sources: Sources, recipe: Recipe, engine: str) -> Json:
    words, main = figures.words, figures.rungs[MAIN_RUNG]
    total, lexicon = main["tally"]["all"], main["lexicon"]
    differences = list(_differences(sources, recipe, total["words"]))
    changed = [
        f"{key}={json.dumps(value, ensure_ascii=False)}"
        for key, value in recipe.changed.items()
        if key not in _IN_THE_DATA_LINE
    ]
    notes = [f"This run is not comparable with the thesis: {'; '.join(differences)}."] * bool(differences)
    notes += [f"Changed in the recipe: {', '.join(changed)}."] * bool(changed)
    if 2 * (unrooted := words["dropped"]["train"].get(NO_ROOT, 0)) > words["rows"]["train"]:
        notes.append(
            f"MorphoGenLex knows only suffixes, and {unrooted:,} training rows do not start with their root."
        )
    results: Json = {
        "format": FORMAT,
        "experiment": "ustun",
        "title": "Üstün (2017): learning Turkish morphosemantics by latent syntax",
        "engine": engine,
        "data": sources.description,
        "comparable": not differences,
        "seed": recipe.seed,
        "threshold": recipe.threshold,
        "training": main["training"],
        "recipe": json.loads(json.dumps(asdict(recipe))),
        "corpus_tokens": figures.corpus_tokens,
        "train_words": sum(census[0] for census in words["train"].values()),
        "tuning_words": words["tuning_words"],
        "test_words": total["words"],
        **_scores(total),
        "thesis_accuracy": published.ACCURACY[-1],
        "lattice_accuracy": figures.lattice and _scores(figures.lattice["all"])["accuracy"],
        "ladder": [
            {"name": name, "by": RUNGS[name], **_scores(rung["tally"]["all"]), "training": rung["training"]}
            for name, rung in figures.rungs.items()
        ],
        "coverage": main["coverage"],
        "errors": total["errors"],
        "dropped": dict(Counter(words["dropped"]["train"]) + Counter(words["dropped"]["held_out"])),
        "lexicon": {name: count for name, count in lexicon.items() if name != "heaviest"},
        "notes": notes,
    }
    is_turkish = main["coverage"] is not None
    shown = {
        "rows": tables.dropped_table(words),
        "4.4": tables.data_table(words, recipe.score),
        "5.1": tables.worked_example() if is_turkish else None,
        "lexicon": tables.lexicon_table(figures.rungs, figures.corpus_tokens),
        "coverage": tables.coverage_table(figures.rungs) if is_turkish else None,
        "6.3": tables.top_entries_table(lexicon),
        "6.2": tables.functions_table(main["tally"]),
        "errors": tables.errors_table(figures.rungs),
        "6.1": tables.comprehension_table(main["tally"]),
        "learners": tables.learners_table(figures.rungs, figures.lattice),
        "ladder": _ladder_table(results, figures.lattice, is_turkish, recipe.score),
    }
    written = [table.to_json(name) for name, table in shown.items() if table]
    return results | {"printed": list(_PRINTED), "tables": written}


def with_seeds(results: Json, key: str, repeats: Mapping[int, Json]) -> Json:
    """`results` with each rung's mean and standard deviation over `repeats`, which are by seed."""
    ladder, rows = [], []
    for place, rung in enumerate(results["ladder"]):
        exact, any_reading = (
            [each["ladder"][place][name] for each in repeats.values()]
            for name in ("accuracy", "any_reading_accuracy")
        )
        spread = {"accuracies": exact, "mean": round(fmean(exact), 2), "sd": round(stdev(exact), 2)}
        ladder.append(rung | spread)
        rows.append([rung["name"], fmean(exact), stdev(exact), min(exact), max(exact), fmean(any_reading)])
    note = (
        "The seed changes word2vec and shuffled pairs."
        if key == "seed"
        else "Nothing in this run's training is random, so each seed draws other test words. Some are the "
        "first seed's tuning words."
    )
    table = Table(
        ["Rung", "Mean exact", "Standard deviation", "Least", "Most", "Mean any reading"],
        rows,
        f"Over {key} = {', '.join(map(str, repeats))}, %",
        note,
        digits=1,
    )
    *others, last = results["tables"]
    seeds = {"key": key, "values": list(repeats)}
    return results | {"ladder": ladder, "seeds": seeds, "tables": [*others, table.to_json("seeds"), last]}
