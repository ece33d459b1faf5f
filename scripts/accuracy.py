"""The lattice learner's accuracy on public data, as docs/lattice.md reports it.

    python -m scripts.accuracy DATA [--split dev] [--only inflection]

DATA holds `sigmorphon2016/`, `inflection/` (CoNLL-SIGMORPHON 2018, task 1) and `segmentation/`.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

import click

from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import read_scheme
from ccglab_bridge.data.tables import read_table
from ccglab_bridge.evaluation.metrics import PrecisionRecall, boundary_scores, evaluate
from ccglab_bridge.evaluation.ranks import Accuracy, percent, pooled
from ccglab_bridge.files import read_text
from ccglab_bridge.learners.learn import learn
from ccglab_bridge.learners.morphogenlex.selection import shuffle_key
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.views.tables import Cell, Table, table_text

SIZES = ("low", "medium", "high")
FOLDS = 5
INFLECTIONAL = frozenset(
    f"+{label}"
    for label in (
        *("PL", "POS1S", "POS2S", "POS3", "POS3S", "POS1P", "POS2P"),
        *("ACC", "ACC3", "DAT", "DAT3", "LOC", "LOC3", "ABL", "ABL3", "GEN", "REL"),
        *(
            "NEG_ma",
            "NEG_ma_TNS_yor",
            "NEG_ma_NEG_AOR",
            "OPT",
            "DEF",
            "if_SUF",
            "PAST_hikaye",
            "PAST_rivayet",
        ),
        *("TNS_ar", "TNS_ir", "TNS_di", "TNS_mis", "TNS_yor", "TNS_sa", "TNS_makta", "TNS_mali"),
        *("PER1S", "PER1S_m", "PER2S", "PER2S_n", "PER2S_neg", "PER1P", "PER1P_k", "PER1P_k2", "PER1P_lHm"),
        *("PER2P", "PER2P_niz", "PER3P", "PER3P_NEG", "P2_PL", "P2_PL_iz", "P3_PL"),
    )
)
"""Morpho Challenge's labels for number, possession, case, polarity, tense, mood and agreement."""
_TURKISH_LETTERS = str.maketrans("CGIOSU", "çğıöşü")

Cuts = tuple[str, ...]


def _score(model: Model, rows: Sequence[Row], task: str) -> Accuracy:
    return evaluate(model, rows, [task]).tasks[task].groups["all"]


def _rows_2016(data: Path, language: str, part: str) -> list[Row]:
    return read_table(data / "sigmorphon2016" / f"{language}-task1-{part}")


@cache
def _model_2016(data: Path, language: str) -> Model:
    return learn(_rows_2016(data, language, "train"))


def generation(data: Path, split: str) -> Table:
    rows: list[list[Cell]] = []
    for language in ("turkish", "finnish", "hungarian"):
        score = _score(_model_2016(data, language), _rows_2016(data, language, split), "generation")
        rows.append([language, score.rows, score.top1, score.top3])
    return Table(["language", "rows", "top-1", "top-3"], rows, "SIGMORPHON 2016: generation")


def analysis(data: Path, split: str) -> Table:
    """Scored by tags, and by the thesis's functions, which give `evleri` one meaning for two bundles."""
    model, scheme = _model_2016(data, "turkish"), read_scheme()
    gold = model.spelling.normal_rows(_rows_2016(data, "turkish", split))

    def meaning(lemma: str, tags: str) -> object:
        found = scheme.functions(tags)
        return (lemma, tags) if isinstance(found, str) else (lemma, found[0].category, found[1])

    def case(row: Row, with_lemma: bool) -> tuple[object, list[object]]:
        analyses = model.learned.analyze(row.form, row.lemma if with_lemma else None, best=20)
        return meaning(row.lemma, row.tags), pooled(
            (meaning(a.lemma, a.tags), a.probability) for a in analyses
        )

    rows: list[list[Cell]] = []
    for name, task in (("given", "analysis_with_lemma"), ("not given", "analysis")):
        by_tags, by_functions = (
            _score(model, gold, task),
            Accuracy.of([case(row, name == "given") for row in gold]),
        )
        rows.append([name, by_tags.rows, by_tags.top1, by_tags.top3, by_functions.top1, by_functions.top3])
    columns = ["lemma", "rows", "tags, top-1", "tags, top-3", "functions, top-1", "functions, top-3"]
    return Table(columns, rows, "SIGMORPHON 2016 Turkish: analysis")


def agreement(data: Path, split: str) -> Table:
    """Whether the grammar, given the model's best segments, ranks the model's meaning first."""
    rows: list[list[Cell]] = []
    for language in ("turkish", "finnish", "hungarian"):
        model = _model_2016(data, language)
        parser = Parser(model.grammar)
        stems = {(entry.form.text, entry.lf) for entry in model.grammar.entries}
        words = [row.form for row in model.spelling.normal_rows(_rows_2016(data, language, split)[:2000])]
        listed = agreed = 0
        for best in (each for word in words for each in model.learned.analyze(word, best=1)):
            derivation = model.learned.derive(best)
            if derivation and all((leaf.form.text, leaf.lf) in stems for leaf in derivation.leaves()):
                listed += 1
                (first,) = parser.parse([literal(each) for each in best.segments], best=1).meanings
                agreed += (first.category, first.lf) == (derivation.category, best.lf)
        rows.append([language, len(words), listed, percent(agreed, listed)])
    return Table(
        ["language", "words", "with a listed stem", "same meaning"], rows, "The model and its grammar"
    )


def thousand_words(data: Path, split: str) -> Table:
    scheme = read_scheme()

    def with_functions(part: str) -> list[Row]:
        normal = _model_2016(data, "turkish").spelling.normal_rows(_rows_2016(data, "turkish", part))
        words = [word for word in map(scheme.word, normal) if not isinstance(word, str)]
        return [Row(word.lemma, ";".join([word.category, *word.functions]), word.form) for word in words]

    training, gold = with_functions("train"), with_functions(split)
    rows: list[list[Cell]] = []
    for seed in (1, 2, 3):
        model = learn(sorted(training, key=lambda row: shuffle_key(f"{row.form} {row.tags}", seed))[:1000])
        score = _score(model, gold, "analysis_with_lemma")
        rows.append([seed, score.rows, score.top1, score.top3])
    return Table(
        ["draw", "rows", "top-1", "top-3"], rows, "The thesis's functions from 1,000 words, lemma given"
    )


def inflection(data: Path, split: str) -> Table:
    folder = data / "inflection"
    scores: dict[str, dict[str, float]] = {size: {} for size in SIZES}
    for path in sorted(folder.glob("*-train-*")):
        language, size = path.name.split("-train-")
        gold = read_table(folder / f"{language}-{split}")
        scores[size][language] = _score(learn(read_table(path)), gold, "generation").top1 or 0.0
    rows: list[list[Cell]] = [[name, *(scores[size].get(name) for size in SIZES)] for name in scores["low"]]
    rows.append(["mean", *(fmean(scores[size].values()) if scores[size] else None for size in SIZES)])
    return Table(["language", *SIZES], rows, "CoNLL-SIGMORPHON 2018: generation", digits=1)


def _inflected_words(path: Path) -> Iterator[list[Row]]:
    """For each word whose gold analyses have only inflectional labels, a row for each analysis."""
    for line in read_text(path).splitlines():
        word, alternatives = line.split("\t")
        analyses = [[morph.split(":") for morph in each.split()] for each in alternatives.split(",")]
        if all(label in INFLECTIONAL for morphs in analyses for _, label in morphs[1:]):
            yield [
                Row(
                    morphs[0][1].translate(_TURKISH_LETTERS),
                    ";".join(["WORD", *(label[1:] for _, label in morphs[1:])]),
                    word.translate(_TURKISH_LETTERS),
                    tuple(text.translate(_TURKISH_LETTERS) for text, _ in morphs if text != "~"),
                )
                for morphs in analyses
            ]


def _lattice_segmenter(words: list[list[Row]], with_lemma: bool) -> Callable[[Row], Cuts]:
    model = learn([Row(row.lemma, row.tags, row.form) for rows in words for row in rows])

    def segments(row: Row) -> Cuts:
        found = model.analyze(row.form, row.lemma if with_lemma else None, best=1)
        return found[0].segments if found else (row.form,)

    return segments


def _morfessor_segmenter(words: list[list[Row]]) -> Callable[[Row], Cuts]:
    import morfessor

    random.seed(1)
    morfessor.utils.show_progress_bar = False
    model = morfessor.BaselineModel()
    model.load_data((1, rows[0].form) for rows in words)
    model.train_batch()
    return lambda row: tuple(model.viterbi_segment(row.form)[0])


def boundaries(data: Path, _: str) -> Table:
    """No learner sees a boundary. Each word is scored against its nearest gold analysis."""
    words = list(_inflected_words(data / "segmentation" / "goldstd_combined.segmentation.tur"))
    words.sort(key=lambda rows: shuffle_key(rows[0].form, 1))
    folds = [([w for n, w in enumerate(words) if n % FOLDS != k], words[k::FOLDS]) for k in range(FOLDS)]
    learners: dict[str, Callable[[list[list[Row]]], Callable[[Row], Cuts]]] = {
        "lattice": lambda training: _lattice_segmenter(training, with_lemma=False),
        "lattice, lemma given": lambda training: _lattice_segmenter(training, with_lemma=True),
        "Morfessor": _morfessor_segmenter,
    }

    def overlap(name: str, splits: Sequence[tuple[list[list[Row]], list[list[Row]]]]) -> PrecisionRecall:
        pairs = []
        for training, tested in splits:
            segments = learners[name](training)
            for rows in tested:
                cut = segments(rows[0])
                rivals = [(cut, row.segments or ()) for row in rows]
                pairs.append(max(rivals, key=lambda pair: boundary_scores([pair]).f1 or 0))
        return boundary_scores(pairs)

    rows: list[list[Cell]] = [
        [name, tested, (score := overlap(name, splits)).precision, score.recall, score.f1]
        for tested, splits in (("learned from", [(words, words)]), (f"held out, {FOLDS} folds", folds))
        for name in learners
    ]
    title = f"Morpho Challenge Turkish: boundaries of {len(words)} words"
    return Table(["learner", "words", "precision", "recall", "F"], rows, title, digits=1)


MEASURES = {
    each.__name__: each for each in (analysis, generation, agreement, thousand_words, inflection, boundaries)
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", show_default=True)
@click.option(
    "--only", type=click.Choice(list(MEASURES)), multiple=True, help="Run just this; may be repeated."
)
def main(data: Path, split: str, only: tuple[str, ...]) -> None:
    for name in only or MEASURES:
        print(table_text(MEASURES[name](data, split)), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
