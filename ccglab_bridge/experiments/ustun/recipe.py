"""The stages of the reproduction, in order."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from importlib import metadata
from pathlib import Path

from ccglab_bridge.data.corpus import clean
from ccglab_bridge.data.corpus.vectors import read_vectors
from ccglab_bridge.data.embedding import DEFAULTS, embed
from ccglab_bridge.data.schemes import RootedWord, read_scheme, scheme_path
from ccglab_bridge.data.tables import write_table
from ccglab_bridge.data.turkish.treebank import treebank_files, treebank_sentences
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.engines.protocol import Engine
from ccglab_bridge.evaluation.records import WordRecord
from ccglab_bridge.experiments.runs import FORMAT, RESULTS, Json, Run, open_run, write_json
from ccglab_bridge.experiments.saved import write_records
from ccglab_bridge.experiments.ustun import tables
from ccglab_bridge.experiments.ustun.predict import answer, lattice_verdicts, tally
from ccglab_bridge.experiments.ustun.sources import NOT_COMPARABLE, Sources, find_sources
from ccglab_bridge.experiments.ustun.words import TEST, TRAIN, WORD_VECTORS, choose_words, read_words
from ccglab_bridge.files import write_text
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs, write_grammar
from ccglab_bridge.learners.morphogenlex.choose import SplitSelector, chains_of
from ccglab_bridge.learners.morphogenlex.genlex import in_training_order, write_project
from ccglab_bridge.learners.morphogenlex.learn import THESIS_VERSION, thesis_training
from ccglab_bridge.learners.morphogenlex.segment import THRESHOLD, Segmented, Segmenter
from ccglab_bridge.learners.morphogenlex.stages import judge_words, read_segmented, segmented_rows

logger = logging.getLogger(__name__)

CORPUS, VECTORS, SEGMENTS, GRAMMAR = "corpus.txt", "vectors.bin", "segments.tsv", "grammar.ccg"
_OPEN_CHOICES = (
    "Left open by the thesis, and chosen on the tuning set: the word2vec settings; pairs with fewer suffixes "
    "train first; equation 6.1 prefers splits whose chain of suffixes occurs in training. "
    "The last matters most; docs/reproduction.md gives the accuracy without each."
)


class _Stages:
    """Each method writes one stage's files into `folder`, from the run's earlier files."""

    def __init__(self, run: Run, sources: Sources, engine: Engine) -> None:
        self._run = run
        self._sources = sources
        self._engine = engine
        self.scheme = read_scheme()

    @cached_property
    def _training_words(self) -> list[RootedWord]:
        return read_words(self._run / TRAIN, self.scheme)

    @cached_property
    def _test_words(self) -> list[RootedWord]:
        return read_words(self._run / TEST, self.scheme)

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(read_vectors(self._run / WORD_VECTORS))

    @cached_property
    def _segmented(self) -> list[Segmented]:
        return read_segmented(self._run / SEGMENTS, self.scheme)[0]

    def clean(self, folder: Path) -> Json:
        files = self._sources.corpus
        if not files:
            files = (folder / "treebank.txt",)
            write_text(files[0], "\n".join(treebank_sentences()) + "\n")
        return asdict(clean(files, folder / CORPUS))

    def segment(self, folder: Path) -> Json:
        # In training order, so that the kept splits are the lines of train.supervision.
        words = sorted(self._training_words, key=lambda word: len(word.functions))
        judged = judge_words(words, self._segmenter)
        pairs = in_training_order(
            (word, each.segments) for word, splits in judged for each in splits if each.kept
        )
        write_records(folder / "train.jsonl", (WordRecord.of(word, splits) for word, splits in judged))
        write_table(segmented_rows(judged), folder / SEGMENTS)
        return {"pairs": len(pairs), "words_with_pairs": len({word for word, _ in pairs})}

    def genlex(self, folder: Path) -> None:
        roots = [*self._training_words, *self._test_words]
        write_project(in_training_order(self._segmented), roots, folder / "lexicon", folder / "train")

    def train(self, folder: Path) -> Json:
        lexicon, pairs = read_grammar(self._run / "lexicon.ccg"), read_pairs(self._run / "train.sup")
        logger.info("Training %s entries on %s pairs", f"{len(lexicon.items):,}", f"{len(pairs):,}")
        grammar = self._engine.train(lexicon, pairs, thesis_training(self._engine))
        write_grammar(grammar, folder / GRAMMAR)
        return tables.lexicon_figures(grammar)

    def test(self, folder: Path) -> Json:
        chooser = SplitSelector(self._segmenter, chains_of(self._segmented))
        answers = answer(self._test_words, chooser, read_grammar(self._run / GRAMMAR), self._engine)
        write_records(folder / "test.jsonl", (each.record for each in answers))
        return tally(self._test_words, [each.verdict for each in answers])

    def lattice(self, folder: Path) -> Json:
        return tally(self._test_words, lattice_verdicts(self._training_words, self._test_words, self.scheme))


def _vectors(run: Run, stages: _Stages, sources: Sources, seed: int) -> tuple[Path, int | None]:
    """The file of vectors, and the size of the corpus where it is known."""
    if sources.vectors:
        return sources.vectors, None
    cleaned = run.stage("clean", stages.clean, sources.corpus or treebank_files(), cached=True)
    word2vec = replace(DEFAULTS, seed=seed)

    def train_vectors(folder: Path) -> Json:
        logger.info("Training word2vec on %s tokens, once; later runs reuse it", f"{cleaned['tokens']:,}")
        return asdict(embed([run / CORPUS], folder / VECTORS, word2vec))

    settings = {**asdict(word2vec), "gensim": metadata.version("gensim")}
    run.stage("embed", train_vectors, [run / CORPUS], settings, cached=True)
    return run / VECTORS, cleaned["tokens"]


def _results(run: Run, sources: Sources, engine: Engine, seed: int) -> Json:
    stages, scheme, settings = _Stages(run, sources, engine), scheme_path(), thesis_training(engine)
    training: Json = {"estimator": settings.scoring.estimator, "version": settings.scoring.version}
    training |= {name: getattr(settings, name) for name in ("iterations", "alpha0", "c")}
    vectors, corpus_tokens = _vectors(run, stages, sources, seed)
    words = run.stage(
        "words",
        lambda folder: choose_words(sources.tables, vectors, stages.scheme, seed, folder),
        [*(sources.tables or treebank_files()), vectors, scheme],
        {"seed": seed},
    )
    train, test, word_vectors, segments = (run / name for name in (TRAIN, TEST, WORD_VECTORS, SEGMENTS))
    splits = run.stage("segment", stages.segment, [train, word_vectors, scheme], {"threshold": THRESHOLD})
    run.stage("genlex", stages.genlex, [segments, train, test, scheme])
    by_engine = {"engine": engine.name, **training}
    lexicon = run.stage("train", stages.train, [run / "lexicon.ccg", run / "train.sup"], by_engine)
    tested = run.stage("test", stages.test, [run / GRAMMAR, segments, test, word_vectors, scheme], by_engine)
    lattice = run.stage("lattice", stages.lattice, [train, test, scheme])
    total = tested["all"]
    return {
        "format": FORMAT,
        "experiment": "ustun",
        "title": "Üstün (2017): learning Turkish morphosemantics by latent syntax",
        "engine": engine.name,
        "data": sources.description,
        "comparable": bool(sources.tables),
        "seed": seed,
        "threshold": THRESHOLD,
        "training": training,
        "corpus_tokens": corpus_tokens,
        "train_words": sum(census[0] for census in words["train"].values()),
        "tuning_words": words["tuning_words"],
        "test_words": total["words"],
        "accuracy": round(100 * total["correct"] / total["words"], 2),
        "top3_accuracy": round(100 * total["top3"] / total["words"], 2),
        "lattice_accuracy": round(100 * lattice["all"]["correct"] / total["words"], 2),
        "errors": total["errors"],
        "dropped": dict(Counter(words["dropped"]["train"]) + Counter(words["dropped"]["held_out"])),
        "lexicon": {name: count for name, count in lexicon.items() if name != "heaviest"} | splits,
        "notes": [_OPEN_CHOICES] if sources.tables else [NOT_COMPARABLE],
        "tables": [
            tables.dropped_table(words).to_json("rows"),
            tables.data_table(words).to_json("4.4"),
            tables.lexicon_table(lexicon, corpus_tokens, splits["pairs"]).to_json("lexicon"),
            tables.top_entries_table(lexicon).to_json("6.3"),
            tables.functions_table(tested).to_json("6.2"),
            tables.errors_table(tested).to_json("errors"),
            tables.comprehension_table(tested).to_json("6.1"),
            tables.learners_table(tested, lattice).to_json("learners"),
        ],
    }


def _engine_text(engine: Engine) -> str:
    if engine.version is None:
        return (
            f"python, computing what CCGlab {THESIS_VERSION} computes. To use CCGlab itself "
            "(github.com/bozsahin/ccglab), install SBCL and set CCGLAB_HOME."
        )
    other = (
        ""
        if engine.version == THESIS_VERSION
        else f"; the thesis used {THESIS_VERSION}, whose weights differ"
    )
    return f"ccglab, version {engine.version} under SBCL{other}"


def reproduce(
    out: str | Path,
    data: str | Path | None = None,
    engine: Engine | None = None,
    corpus: Sequence[str | Path] = (),
    vectors: str | Path | None = None,
    seed: int = 1,
) -> Json:
    """Run the thesis's recipe into the folder `out`, and return what its `results.json` holds.

    Without SIGMORPHON's tables in `data`, this is a small run on the built-in treebank. The engine is
    by default CCGlab if it is installed.
    """
    sources = find_sources(data, corpus, vectors)
    engine = engine or choose_engine("auto")
    logger.info("Data: %s\nEngine: %s\n%s", sources.description, _engine_text(engine), sources.advice)
    with open_run(out, "ustun") as run:
        results = _results(run, sources, engine, seed)
        write_json(run / RESULTS, results)
    return results
