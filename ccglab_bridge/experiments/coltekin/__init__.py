"""Çöltekin (2006) end to end: nouns, both models, the thesis's tests, and the other learners beside them."""

import logging
from pathlib import Path

from ccglab_bridge.data.turkish.childes import childes_files
from ccglab_bridge.data.turkish.treebank import treebank_files
from ccglab_bridge.experiments.coltekin import learners, nouns, tables, thesis
from ccglab_bridge.experiments.runs import FORMAT, RESULTS, Json, open_run, write_json

logger = logging.getLogger(__name__)


def reproduce(out: Path, data: Path | None = None, seed: int = 1, force: bool = False) -> Json:
    """Run in the folder `out` and return its `results.json`. Without `data`, the treebank gives the nouns."""
    sources = childes_files(data) if data else []
    source = f"the CHILDES Aksu corpus in {sources[0].parent}" if sources else "turkish-treebanks"
    logger.info("Using the nouns of %s", source)
    if data is None:
        logger.warning("these are not the thesis's data; --data names a folder with childes/")
    with open_run(out, "coltekin", force) as run:
        corpus = run.stage(
            "nouns",
            lambda folder: nouns.write_nouns(folder, data, seed),
            [*sources, *treebank_files()],
            {"seed": seed},
        )
        inputs = [run / name for name in nouns.FILES]
        measured = run.stage(
            "bayesian",
            lambda folder: thesis.run_thesis(folder, run.folder, corpus["sessions"], seed),
            inputs,
            {"seed": seed, "sessions": corpus["sessions"]},
        )
        models = [run / folder / "model.json" for folder in thesis.MODELS.values()]
        compared = run.stage(
            "learners",
            lambda folder: learners.compare(folder, run.folder, seed),
            [*inputs, *models],
            {"seed": seed},
        )
        shown = tables.all_tables(corpus, measured, compared, data is not None)
        results = {
            "format": FORMAT,
            "experiment": "coltekin",
            "title": "Çöltekin (2006): from syllables, and from morphemes, to meaning",
            "engine": "python",
            "data": source,
            "comparable": data is not None,
            "seed": seed,
            "train_words": corpus["counts"]["Training tokens"],
            "test_words": corpus["counts"]["Held-out tokens"],
            "accuracy": measured["tests"]["morpheme"]["correct"],
            **{name: measured[name] for name in ("reference_recovered", "overlap", "tests")},
            "learners": compared,
            "notes": [],
            "tables": [table.to_json(name) for name, table in shown.items()],
            "curves": tables.curves(measured),
        }
        write_json(run / RESULTS, results)
    return results
