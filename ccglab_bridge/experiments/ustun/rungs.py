"""The three stages of one rung of the ladder: its lexicon and pairs, their training, and its test."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from ccglab_bridge.ccg.grammar import Grammar, Scoring
from ccglab_bridge.engines import supervision as parsed_supervision
from ccglab_bridge.engines.protocol import Engine, Settings
from ccglab_bridge.experiments.runs import Json, Run
from ccglab_bridge.experiments.saved import RUNGS_FOLDER, write_records
from ccglab_bridge.experiments.ustun import tables
from ccglab_bridge.experiments.ustun.choices import MAIN_RUNG, Recipe, Rung
from ccglab_bridge.experiments.ustun.coverage import coverage, true_morphemes
from ccglab_bridge.experiments.ustun.predict import Prediction, answer, answer_by_grammar, tally
from ccglab_bridge.experiments.ustun.reference import turkish_key_path
from ccglab_bridge.experiments.ustun.words import SCHEME, SPLITS, TRAIN, RunWords
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs, write_grammar
from ccglab_bridge.learners.morphogenlex.choose import SplitSelector, chains_of
from ccglab_bridge.learners.morphogenlex.genlex import (
    generate_lexicon,
    in_training_order,
    supervision,
    write_project,
)
from ccglab_bridge.learners.morphogenlex.learn import THESIS_VERSION
from ccglab_bridge.learners.morphogenlex.parsable import SuffixAutomaton
from ccglab_bridge.learners.morphogenlex.segment import Segmented

logger = logging.getLogger(__name__)

_LEXICON, _PAIRS, _GRAMMAR, _ANSWERS = "lexicon.ccg", "train.sup", "grammar.ccg", "test.jsonl"
_FILES = (_LEXICON, "lexicon.ind", "train.supervision", _PAIRS, _GRAMMAR, "grammar.ind", _ANSWERS)


@contextmanager
def _unreachable_pairs_expected(expected: bool) -> Iterator[None]:
    """Rival splits are meant to miss their logical form, so the engine's warning about them is dropped."""

    def passes(record: logging.LogRecord) -> bool:
        return not expected

    parsed_supervision.logger.addFilter(passes)
    try:
        yield
    finally:
        parsed_supervision.logger.removeFilter(passes)


class RungStages:
    """The main rung writes at the top of the run folder, and the others under `rungs/`."""

    def __init__(self, run: Run, words: RunWords, recipe: Recipe, rung: Rung, engine: Engine) -> None:
        self._run, self._words, self._recipe, self._rung, self._engine = run, words, recipe, rung, engine
        self._own = Path(RUNGS_FOLDER, rung.name)
        self._place = Path() if rung.name == MAIN_RUNG else self._own

    def _file(self, name: str) -> Path:
        return self._run.folder / self._place / name

    @cached_property
    def _segmented(self) -> list[Segmented]:
        return self._words.counted if self._rung.splits == "counted" else self._words.segmented

    def _automaton(self, lexicon: Grammar) -> SuffixAutomaton:
        most = max(len(word.functions) for word, _ in self._segmented)
        return SuffixAutomaton(lexicon, self._rung.templates, most)

    def _genlex(self, folder: Path) -> Json:
        rung, words = self._rung, self._words
        lexicon = generate_lexicon(self._segmented, [*words.training, *words.scored], rung.templates)
        segmented = self._automaton(lexicon).with_rivals(self._segmented) if rung.rivals else self._segmented
        pairs = supervision(in_training_order(segmented, rung.order, self._recipe.seed))
        write_project(lexicon, pairs, folder / self._place / "lexicon", folder / self._place / "train")
        return {"pairs": len(pairs), "words_with_pairs": len({word for word, _ in segmented})}

    def _train(self, folder: Path, training: Json) -> Json:
        lexicon, pairs = read_grammar(self._file(_LEXICON)), read_pairs(self._file(_PAIRS))
        sizes = f"{len(lexicon.items):,}", f"{len(pairs):,}"
        logger.info("%s: training %s entries on %s pairs", self._rung.name, *sizes)
        schedule = dict(training)
        settings = Settings(Scoring(schedule.pop("estimator"), schedule.pop("version")), **schedule)
        with _unreachable_pairs_expected(self._rung.rivals):
            grammar = self._engine.train(lexicon, pairs, settings)
        for name in (_GRAMMAR, "grammar.ind"):
            write_grammar(grammar, folder / self._place / name)
        return tables.lexicon_figures(grammar)

    def _predictions(self, grammar: Grammar) -> list[Prediction]:
        words, candidates = self._words, self._rung.candidates
        if candidates == "grammar":
            return answer_by_grammar(words.scored, self._automaton(grammar), grammar, self._engine)
        chooser = SplitSelector(words.segmenter, chains_of(self._segmented), candidates)
        return answer(words.scored, chooser, grammar, self._engine)

    def _test(self, folder: Path) -> Json:
        words, grammar = self._words, read_grammar(self._file(_GRAMMAR))
        predictions = self._predictions(grammar)
        write_records(folder / self._place / _ANSWERS, (each.record(words.can_mean) for each in predictions))
        return {
            "tally": tally(words.scored, [each.verdict for each in predictions], words.can_mean),
            "coverage": words.key and coverage(grammar, true_morphemes(words.training, words.key)),
        }

    def _copy(self, folder: Path) -> None:
        (folder / self._own).mkdir(parents=True)
        for name in _FILES:
            shutil.copyfile(self._file(name), folder / self._own / name)

    def climb(self) -> Json:
        """Run the stages that are not up to date, and return their figures."""
        run, rung, words = self._run, self._rung, self._words
        prefix = "" if rung.name == MAIN_RUNG else f"{rung.name}-"
        keys = asdict(rung)

        def chosen(*names: str) -> Json:
            return {name: keys[name] for name in names}

        splits = [run / SPLITS, run / TRAIN, run / SCHEME, words.scored_file]
        lexicon_keys = chosen("splits", "templates", "rivals", "order")
        lexicon_keys |= {"seed": self._recipe.seed} if rung.order == "shuffled" else {}
        pairs = run.stage(f"{prefix}genlex", self._genlex, splits, lexicon_keys)
        training = chosen("estimator") | {"version": self._engine.version or THESIS_VERSION}
        training |= chosen("iterations", "alpha0", "c") if rung.estimator == "ccglab" else {}
        engine = {"engine": self._engine.name}
        lexicon = run.stage(
            f"{prefix}train",
            lambda folder: self._train(folder, training),
            [self._file(_LEXICON), self._file(_PAIRS)],
            engine | training,
        )
        tested = run.stage(
            f"{prefix}test",
            self._test,
            [self._file(_GRAMMAR), *splits, *words.judging_files, turkish_key_path()],
            engine | chosen("splits", "templates", "candidates") | {"threshold": self._recipe.threshold},
        )
        if rung.name == MAIN_RUNG:
            run.stage(rung.name, self._copy, list(map(self._file, _FILES)))
        return {"training": training, "lexicon": lexicon | pairs, **tested}
