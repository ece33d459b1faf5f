"""The stages that choose and segment a run's words, and those words as the later stages read them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.data.corpus.vectors import read_vectors, write_vectors
from ccglab_bridge.data.orthography import TURKISH, Normalizer
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.scheme_learning import learned_scheme_text
from ccglab_bridge.data.schemes import (
    RootedWord,
    Scheme,
    functions_of,
    logical_form,
    read_scheme,
    scheme_from_source,
)
from ccglab_bridge.data.tables import read_table, write_table
from ccglab_bridge.data.turkish.treebank import treebank_rows
from ccglab_bridge.errors import InputError
from ccglab_bridge.evaluation.records import WordRecord
from ccglab_bridge.experiments.runs import Json, Run, read_json_lines
from ccglab_bridge.experiments.saved import write_records
from ccglab_bridge.experiments.ustun.choices import Recipe
from ccglab_bridge.experiments.ustun.reference import SuffixKey
from ccglab_bridge.experiments.ustun.sources import Sources
from ccglab_bridge.files import write_text
from ccglab_bridge.learners.morphogenlex.counts import judge_by_counts, likeliest_splits
from ccglab_bridge.learners.morphogenlex.genlex import require_pairs
from ccglab_bridge.learners.morphogenlex.segment import Segmented, Segmenter, words_to_compare
from ccglab_bridge.learners.morphogenlex.selection import (
    UsableWords,
    draw_test_words,
    select_words,
    shuffle_key,
)
from ccglab_bridge.learners.morphogenlex.stages import judge_words, segmented_rows

TRAIN, TUNING, TEST = "words/train.tsv", "words/tuning.tsv", "words/test.tsv"
HELD_OUT, WORD_VECTORS, SCHEME, SPLITS = (
    "words/held-out.tsv",
    "words/vectors.bin",
    "scheme.toml",
    "train.jsonl",
)

# SIGMORPHON's dev and test are a fifth of its rows, too.
_HELD_OUT_BELOW = 256 // 5
_MOST_TUNING_WORDS = 2_000
_KEY_FITS = 0.9
"""The Turkish answer key is used if it can spell this share of the training words."""


def _read_parts(sources: Sources, seed: int) -> tuple[list[Row], list[Row], Normalizer]:
    """The training rows and the held-out rows, in normal spelling."""
    train, *others = map(read_table, sources.tables) if sources.tables else [list(treebank_rows())]
    spelling = TURKISH if sources.is_turkish else Normalizer.of(train)
    rows = spelling.normal_rows(train)
    if others:
        return rows, [row for part in others for row in spelling.normal_rows(part)], spelling
    held = {row.form for row in rows if shuffle_key(f"held out {row.form}", seed)[0] < _HELD_OUT_BELOW}
    return [row for row in rows if row.form not in held], [row for row in rows if row.form in held], spelling


def _dropped_lines(part: str, selection: UsableWords) -> Iterable[str]:
    for row, reason in selection.dropped:
        yield f"{part}\t{row.line or ''}\t{row.lemma}\t{row.tags}\t{row.form}\t{reason}\n"


def choose_words(sources: Sources, vectors_file: Path | None, test_seed: int, folder: Path) -> Json:
    """Write the scheme, the usable and the dropped rows, and the vectors that segmentation compares."""
    train, held_out, spelling = _read_parts(sources, test_seed)
    scheme = read_scheme(sources.scheme) if sources.scheme else scheme_from_source(learned_scheme_text(train))
    write_text(folder / SCHEME, scheme.source)
    vectors = None
    if vectors_file:
        vectors = read_vectors(vectors_file, spelling.normal, words_to_compare([*train, *held_out], scheme))
    training = select_words(train, scheme, vectors)
    testing = select_words(held_out, scheme, vectors, {row.form for row in train})
    write_table(map(RootedWord.row, training.reported(next(iter(sources.tables), None))), folder / TRAIN)
    if not testing.words:
        reasons = ", ".join(testing.reasons) or "the table is too small to hold any out"
        raise InputError(f"no held-out word can be tested ({reasons})", next(reversed(sources.tables), None))
    write_table(map(RootedWord.row, testing.reported()), folder / HELD_OUT)
    if vectors is not None:
        write_vectors(vectors, folder / WORD_VECTORS)
    lines = [*_dropped_lines("train", training), *_dropped_lines("dev and test", testing)]
    write_text(folder / "dropped.tsv", "".join(["table\tline\tlemma\ttags\tform\treason\n", *lines]))
    return {
        "rows": {"train": len(train), "held_out": len(held_out)},
        "dropped": {"train": training.reasons, "held_out": testing.reasons},
        "train": _census(training.words),
    }


def _census(words: Sequence[RootedWord]) -> Json:
    """Table 4.4's counts for each category."""
    census = {}
    for category in sorted({word.category for word in words}):
        own = [word for word in words if word.category == category]
        suffixes = Counter(len(word.functions) for word in own)
        census[category] = [len(own), len({word.root for word in own}), *(suffixes[n] for n in (4, 3, 2, 1))]
    return census


class RunWords:
    """What `choose_words` wrote, and the stages `draw` and `segment`. Each part loads when it is needed."""

    def __init__(self, run: Run, recipe: Recipe, has_vectors: bool) -> None:
        self._run, self._recipe = run, recipe
        self.vector_files = [run / WORD_VECTORS] if has_vectors else []
        self.scored_file = run / (TEST if recipe.score == "test" else TUNING)
        self.judging_files = [run / HELD_OUT, *self.vector_files]

    @cached_property
    def scheme(self) -> Scheme:
        return read_scheme(self._run / SCHEME)

    def _read(self, path: Path) -> list[RootedWord]:
        words = map(self.scheme.word, read_table(path, "lemma,form,tags"))
        return [word for word in words if isinstance(word, RootedWord)]

    @cached_property
    def training(self) -> list[RootedWord]:
        return self._read(self._run / TRAIN)

    @cached_property
    def _shortest_first(self) -> list[RootedWord]:
        """As the main rung trains by default, so that the kept splits are the lines of train.supervision."""
        return sorted(self.training, key=lambda word: len(word.functions))

    @cached_property
    def _held_out(self) -> list[RootedWord]:
        return self._read(self._run / HELD_OUT)

    @cached_property
    def scored(self) -> list[RootedWord]:
        return self._read(self.scored_file)

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(next(map(read_vectors, self.vector_files), None), self._recipe.threshold)

    @cached_property
    def segmented(self) -> list[Segmented]:
        """The kept splits, in the table's order."""
        records = map(WordRecord.from_json, read_json_lines(self._run / SPLITS))
        splits = dict(zip(self._shortest_first, (record.splits for record in records), strict=True))
        return [(word, split.segments) for word in self.training for split in splits[word] if split.kept]

    @cached_property
    def counted(self) -> list[Segmented]:
        """Each training word with its likeliest split."""
        return [(word, splits[0]) for word, splits in likeliest_splits(self.training, self.segmented).items()]

    @cached_property
    def key(self) -> SuffixKey | None:
        key = SuffixKey.turkish()
        spelled = sum(key.suffixes(word, word.functions) is not None for word in self.training)
        return key if spelled >= _KEY_FITS * len(self.training) else None

    @cached_property
    def _listed(self) -> set[tuple[str, Term]]:
        return {(word.form, word.lf) for word in self._held_out}

    def can_mean(self, word: RootedWord, lf: Term) -> bool:
        """Whether a held-out row, or else the answer key, gives the word this meaning."""
        if (word.form, lf) in self._listed:
            return True
        functions = functions_of(lf)
        has_root = lf == logical_form(word.root, functions)
        return has_root and self.key is not None and self.key.suffixes(word, functions) is not None

    def draw(self, folder: Path) -> Json:
        test, rest = draw_test_words(self._held_out, self._recipe.test_words, self._recipe.test_seed)
        tuning = draw_test_words(rest, _MOST_TUNING_WORDS, self._recipe.test_seed)[0]
        write_table(map(RootedWord.row, test), folder / TEST)
        write_table(map(RootedWord.row, tuning), folder / TUNING)
        return {"tuning_words": len(tuning), "test": _census(test), "tuning": _census(tuning)}

    def segment(self, folder: Path) -> None:
        words = self._shortest_first
        if self.vector_files:
            judged = judge_words(words, self.segmenter)
        else:
            judged = judge_by_counts(words, self._recipe.splits_without_vectors)
        require_pairs([split for _, splits in judged for split in splits if split.kept])
        write_records(folder / SPLITS, (WordRecord.of(word, splits) for word, splits in judged))
        write_table(segmented_rows(judged), folder / "segments.tsv")
