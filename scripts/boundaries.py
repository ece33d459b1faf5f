"""Morph boundaries on Morpho Challenge's Turkish words, beside Morfessor where it is installed."""

import random
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from ccglab_bridge import Row, learn
from ccglab_bridge.evaluation.metrics import PrecisionRecall, boundary_scores
from ccglab_bridge.evaluation.table import Cell, Table
from ccglab_bridge.files import read_text
from ccglab_bridge.learners.morphogenlex.selection import shuffle_key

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


def boundary_table(data: Path) -> Table:
    """No learner sees a boundary. Each word is scored against its nearest gold analysis."""
    words = list(_inflected_words(data / "segmentation" / "goldstd_combined.segmentation.tur"))
    words.sort(key=lambda rows: shuffle_key(rows[0].form, 1))
    folds = [([w for n, w in enumerate(words) if n % FOLDS != k], words[k::FOLDS]) for k in range(FOLDS)]
    learners: dict[str, Callable[[list[list[Row]]], Callable[[Row], Cuts]]] = {
        "lattice": lambda training: _lattice_segmenter(training, with_lemma=False),
        "lattice, lemma given": lambda training: _lattice_segmenter(training, with_lemma=True),
    }
    if find_spec("morfessor"):
        learners["Morfessor"] = _morfessor_segmenter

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
