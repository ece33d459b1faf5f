"""The accuracy of the Üstün recipe with one thing changed at a time, on a finished run's words.

    python -m scripts.ustun_variants runs/ustun runs/ustun-variants

The second folder keeps the vectors that the variants need, so that a second call is quick.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import click

from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.cli.console import reporting
from ccglab_bridge.data.corpus.vectors import Vectors, read_vectors
from ccglab_bridge.data.embedding import DEFAULTS, Word2Vec, embed
from ccglab_bridge.data.schemes import RootedWord, read_scheme
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.python.engine import PythonEngine
from ccglab_bridge.experiments.runs import Json, Run, open_run, read_results
from ccglab_bridge.experiments.ustun.predict import answer, tally
from ccglab_bridge.experiments.ustun.recipe import CORPUS
from ccglab_bridge.experiments.ustun.words import TEST, TRAIN, TUNING, WORD_VECTORS, read_words
from ccglab_bridge.learners.morphogenlex.choose import Candidates, SplitSelector, chains_of
from ccglab_bridge.learners.morphogenlex.genlex import (
    Order,
    generate_lexicon,
    in_training_order,
    root_entry,
    supervision,
)
from ccglab_bridge.learners.morphogenlex.learn import thesis_training
from ccglab_bridge.learners.morphogenlex.segment import THRESHOLD, Segmenter

ENGINE = PythonEngine()


@dataclass(frozen=True)
class Variant:
    name: str
    word2vec: Word2Vec | None = None
    one_line_in: int = 1
    threshold: float = THRESHOLD
    order: Order = "fewest"
    likelihood: bool = False
    candidates: Candidates = "seen"
    plural_in_leri: bool = False


VARIANTS = (
    Variant("Defaults"),
    Variant("Candidates: every split", candidates="all"),
    Variant("Candidates: suffixes in the lexicon", candidates="lexicon"),
    Variant("Number of segments given", candidates="counted"),
    Variant("Pairs in the table's order", order="table"),
    Variant("Pairs shuffled", order="shuffled"),
    Variant("Table's order, every split", order="table", candidates="all"),
    Variant("`likelihood` estimator", likelihood=True),
    Variant("`likelihood`, number given", likelihood=True, candidates="counted"),
    Variant("No threshold", threshold=-1),
    Variant("Plural with `PSS3P` as two functions", plural_in_leri=True),
    Variant("A quarter of the corpus", DEFAULTS, one_line_in=4),
    Variant("A sixteenth of the corpus", DEFAULTS, one_line_in=16),
    Variant("CBOW, 5 epochs", Word2Vec(skip_gram=False, epochs=5)),
)


def _vectors(variant: Variant, run: Path, store: Run) -> Vectors:
    own = read_vectors(run / WORD_VECTORS)
    if (settings := variant.word2vec) is None:
        return own
    name = "-".join(map(str, ("sg" if settings.skip_gram else "cbow", settings.epochs, variant.one_line_in)))

    def train(folder: Path) -> Json:
        sample = folder / "sample.txt"
        with (run / CORPUS).open("rb") as lines, sample.open("wb") as file:
            file.writelines(islice(lines, 0, None, variant.one_line_in))
        done = embed([sample], folder / f"{name}.bin", settings)
        sample.unlink()
        return asdict(done)

    store.stage(name, train, [run / CORPUS], asdict(settings), cached=True)
    return read_vectors(store / f"{name}.bin", wanted=own)


def _with_roots(grammar: Grammar, words: Sequence[RootedWord]) -> Grammar:
    known = {(entry.form, entry.category, entry.lf) for entry in grammar.entries}
    new = [e for e in dict.fromkeys(map(root_entry, words)) if (e.form, e.category, e.lf) not in known]
    added = (replace(entry, key=key) for key, entry in enumerate(new, len(grammar.items) + 1))
    return replace(grammar, items=(*grammar.items, *added))


def _words(variant: Variant, path: Path) -> list[RootedWord]:
    scheme = read_scheme()
    if variant.plural_in_leri:
        nouns, *others = scheme.classes
        functions = tuple(replace(function, unless=()) for function in nouns.functions)
        scheme = replace(scheme, classes=(replace(nouns, functions=functions), *others))
    return read_words(path, scheme)


def _figures(variant: Variant, run: Path, store: Run, parts: Sequence[str]) -> Iterator[str]:
    train, test = _words(variant, run / TRAIN), _words(variant, run / TEST)
    segmenter = Segmenter(_vectors(variant, run, store), variant.threshold)
    segmented = in_training_order(segmenter.segment(train), variant.order)
    settings = Settings() if variant.likelihood else thesis_training(ENGINE)
    grammar = ENGINE.train(generate_lexicon(segmented, [*train, *test]), supervision(segmented), settings)
    chooser = SplitSelector(segmenter, chains_of(segmented), variant.candidates)
    yield f"{len(segmented):,}"
    for part in parts:
        words = _words(variant, run / part)
        answers = answer(words, chooser, _with_roots(grammar, words), ENGINE)
        total = tally(words, [each.verdict for each in answers])["all"]
        counts = [total["correct"], *([total["top3"], total["errors"]["no segmentation"]] * (part == TEST))]
        yield from (f"{100 * count / len(words):.1f}" for count in counts)


@click.command(help=__doc__)
@click.argument("run", type=click.Path(path_type=Path, exists=True))
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--only", default="", help="Only the variants whose names hold this text.")
@click.option("--tuning-only", is_flag=True, help="Leave the test words alone, as when choosing a default.")
def main(run: Path, out: Path, only: str, tuning_only: bool) -> None:
    read_results(run)
    columns = ["Variant", "Pairs", "Tuning %", *(["Test %", "Top-3 %", "Unsegmented %"] * (not tuning_only))]
    print(f"| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")
    with reporting(), open_run(out, "ustun variants") as store:
        for variant in VARIANTS:
            if only in variant.name:
                figures = _figures(variant, run, store, [TUNING] if tuning_only else [TUNING, TEST])
                print(f"| {variant.name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
