"""The stages of the reproduction, in order."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from ccglab_bridge.data.corpus import clean
from ccglab_bridge.data.embedding import embed
from ccglab_bridge.data.turkish.treebank import treebank_files, treebank_sentences
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.engines.protocol import Engine
from ccglab_bridge.errors import InputError
from ccglab_bridge.experiments.runs import RESULTS, Json, Run, open_run, write_json
from ccglab_bridge.experiments.ustun.choices import Recipe, read_recipe
from ccglab_bridge.experiments.ustun.predict import lattice_verdicts, tally
from ccglab_bridge.experiments.ustun.reference import turkish_key_path
from ccglab_bridge.experiments.ustun.results import Figures, results_of, with_seeds
from ccglab_bridge.experiments.ustun.rungs import RungStages
from ccglab_bridge.experiments.ustun.sources import Sources, find_sources
from ccglab_bridge.experiments.ustun.words import HELD_OUT, SCHEME, TRAIN, RunWords, choose_words
from ccglab_bridge.files import write_text
from ccglab_bridge.learners.morphogenlex.learn import THESIS_VERSION

logger = logging.getLogger(__name__)

CORPUS, VECTORS = "corpus.txt", "vectors.bin"
_SEEDS = 2**32


def _vectors(run: Run, sources: Sources, recipe: Recipe) -> tuple[Path | None, int | None]:
    """The file of vectors, and the size of the corpus where it is known."""
    if not sources.corpus and not sources.treebank_text:
        return sources.vectors, None
    casing = {} if sources.is_turkish else {"turkish": False}

    def clean_text(folder: Path) -> Json:
        files = sources.corpus or (folder / "treebank.txt",)
        if not sources.corpus:
            write_text(files[0], "\n".join(treebank_sentences()) + "\n")
        return asdict(clean(files, folder / CORPUS, sources.is_turkish))

    cleaned = run.stage("clean", clean_text, sources.corpus or treebank_files(), casing, cached=True)

    def train_vectors(folder: Path) -> Json:
        logger.info("Training word2vec on %s tokens, once; later runs reuse it", f"{cleaned['tokens']:,}")
        return asdict(embed([run / CORPUS], folder / VECTORS, recipe.word2vec, sources.is_turkish))

    settings = {**asdict(recipe.word2vec), "gensim": metadata.version("gensim")}
    run.stage("embed", train_vectors, [run / CORPUS], settings, cached=True)
    return run / VECTORS, cleaned["tokens"]


def _figures(run: Run, sources: Sources, recipe: Recipe, engine: Engine) -> Figures:
    vectors, corpus_tokens = _vectors(run, sources, recipe)
    chosen = run.stage(
        "words",
        lambda folder: choose_words(sources, vectors, recipe.test_seed, folder),
        [*(sources.tables or treebank_files()), *filter(None, (vectors, sources.scheme))],
        {"turkish": sources.is_turkish} | ({} if sources.tables[1:] else {"test_seed": recipe.test_seed}),
    )
    words, scheme = RunWords(run, recipe, vectors is not None), run / SCHEME
    draw = {"test_words": recipe.test_words, "test_seed": recipe.test_seed}
    chosen |= run.stage("draw", words.draw, [run / HELD_OUT, scheme], draw)
    if not chosen[recipe.score]:
        raise InputError(f"no held-out word is left as a {recipe.score} word; change test_words")
    cutting = {"threshold": recipe.threshold} if vectors else {"splits": recipe.splits_without_vectors}
    run.stage("segment", words.segment, [run / TRAIN, scheme, *words.vector_files], cutting)
    rungs = {rung.name: RungStages(run, words, recipe, rung, engine).climb() for rung in recipe.rungs}

    def score_lattice(folder: Path) -> Json:
        return tally(
            words.scored, lattice_verdicts(words.training, words.scored, words.scheme), words.can_mean
        )

    inputs = [run / TRAIN, words.scored_file, run / HELD_OUT, scheme, turkish_key_path()]
    lattice = run.stage("lattice", score_lattice, inputs) if recipe.lattice else None
    return Figures(corpus_tokens, chosen, rungs, lattice)


def _engine_text(engine: Engine) -> str:
    if engine.version is None:
        return (
            f"python, computing what CCGlab {THESIS_VERSION} computes; set CCGLAB_HOME to use CCGlab itself"
        )
    other = f"; the thesis used {THESIS_VERSION}, whose weights differ" * (engine.version != THESIS_VERSION)
    return f"ccglab, version {engine.version} under SBCL{other}"


def _engine_for(recipe: Recipe, engine: Engine | None) -> Engine:
    needs_python = any(rung.estimator == "likelihood" for rung in recipe.rungs)
    if needs_python and engine and engine.version:
        raise InputError("CCGlab has no `likelihood` estimator; use --engine python")
    return engine or choose_engine("python" if needs_python else "auto")


def _seed_to_vary(recipe: Recipe, sources: Sources) -> str:
    """`seed`, which keeps the test words, unless nothing in this run depends on it."""
    shuffles = any(rung.order == "shuffled" for rung in recipe.rungs)
    return "seed" if sources.corpus or sources.treebank_text or shuffles else "test_seed"


def _reseeded(recipe: Recipe, key: str, seed: int) -> Recipe:
    recipe = replace(recipe, lattice=False, changed=recipe.changed | {key: seed, "lattice": False})
    if key == "test_seed":
        return replace(recipe, test_seed=seed)
    return replace(recipe, seed=seed, word2vec=replace(recipe.word2vec, seed=seed))


def _run(out: Path, sources: Sources, recipe: Recipe, engine: Engine, seeds: int, force: bool) -> Json:
    with open_run(out, "ustun", force) as run:
        results = results_of(_figures(run, sources, recipe, engine), sources, recipe, engine.name)
        if seeds > 1:
            key = _seed_to_vary(recipe, sources)
            first, *others = ((getattr(recipe, key) + step) % _SEEDS for step in range(seeds))
            repeats = {first: results}
            for seed in others:
                logger.info("Again, with %s=%s", key, seed)
                folder = out / "seeds" / str(seed)
                repeats[seed] = _run(folder, sources, _reseeded(recipe, key, seed), engine, 1, force)
            results = with_seeds(results, key, repeats)
        write_json(run / RESULTS, results)
    return results


def reproduce(
    out: str | Path,
    data: str | Path | None = None,
    engine: Engine | None = None,
    corpus: Sequence[str | Path] = (),
    vectors: str | Path | None = None,
    seed: int | None = None,
    recipe: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    seeds: int = 1,
    force: bool = False,
) -> Json:
    """Run the thesis's recipe and our two extensions, and return what the run's `results.json` holds.

    Args:
        out: The run folder.
        data: Holds SIGMORPHON's tables. Without them, this is a small run on the built-in treebank.
        engine: By default CCGlab, if it is installed.
        corpus: Short for that key of the recipe.
        vectors: Likewise.
        seed: Likewise.
        recipe: A TOML file that changes keys of `grammars/ustun.toml`.
        settings: Further changes, such as `{"threshold": 0.4, "extended.alpha0": 0.05}`.
        seeds: How many seeds to run, for a mean and spread.
        force: Replace files that were edited in `out`.
    """
    keys: dict[str, Any] = {} if seed is None else {"seed": seed}
    if corpus or vectors is not None:
        keys |= {"corpus": list(map(str, corpus)), "vectors": "auto" if vectors is None else str(vectors)}
    chosen = read_recipe(recipe, keys | dict(settings or {}))
    sources = find_sources(data, chosen.tables, chosen.scheme, chosen.corpus, chosen.vectors)
    engine = _engine_for(chosen, engine)
    logger.info("Data: %s\nEngine: %s", sources.description, _engine_text(engine))
    return _run(Path(out), sources, chosen, engine, seeds, force)
