"""A grammar file, a model or a run, opened for reading. Each part loads when it is first asked for."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import Literal

from ccglab_bridge.ccg.grammar import Grammar, Pair
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.errors import InputError
from ccglab_bridge.evaluation.records import WordRecord
from ccglab_bridge.experiments.runs import (
    RESULTS,
    Json,
    is_run,
    read_json_lines,
    read_results,
    write_json_lines,
)
from ccglab_bridge.files import read_text
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.store import is_model, load_model

RUNGS_FOLDER = "rungs"
_TRAINED = "grammar.ccg"
_UNTRAINED = "lexicon.ccg"
_SUPERVISION = "train.supervision"
_TRAIN_WORDS = "train.jsonl"
_TEST_WORDS = "test.jsonl"
_DROPPED = "dropped.tsv"
_LEXICONS = "lexicons"
_MODEL = "model"


@contextmanager
def expecting_run_data(path: Path) -> Iterator[None]:
    """Turn the failure to find what a run's JSON should hold into an error that names the file."""
    try:
        yield
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"the run is damaged ({error!r}); run `reproduce` again", path) from None


def write_records(path: Path, records: Iterable[WordRecord]) -> None:
    write_json_lines(path, map(WordRecord.to_json, records))


class Saved:
    """`Saved("runs/ustun").grammar`. What a grammar or model lacks is empty or `None`.

    One rung of a run, such as `runs/ustun/rungs/extended`, opens as a run of its own.
    """

    def __init__(self, source: str | Path) -> None:
        self.source = source
        self.path = Path(source)
        above = self.path.resolve().parent
        is_rung = above.name == RUNGS_FOLDER and self.path.is_dir() and is_run(above.parent)
        self._run_folder = above.parent if is_rung else self.path
        self.kind: Literal["grammar", "model", "run"] = (
            "run" if is_run(self._run_folder) else "model" if is_model(source) else "grammar"
        )
        if self.kind == "grammar" and self.path.is_dir():
            raise InputError("is neither a model that `learn` wrote nor a run that `reproduce` wrote", source)
        if self.kind == "grammar" and not self.path.exists():
            raise InputError("no such grammar, model or run", source)
        self.results: Json = read_results(self._run_folder) if self.kind == "run" else {}
        if is_rung:
            ladder = {rung["name"]: rung for rung in self.results.pop("ladder", ())}
            self.results |= ladder.get(self.path.resolve().name, {})

    def _part(self, name: str) -> Path | None:
        places = (self.path / name, self._run_folder / name) if self.kind == "run" else ()
        return next(filter(Path.exists, places), None)

    @property
    def rungs(self) -> dict[str, "Saved"]:
        """The rungs of a run's ladder, from the bottom."""
        names = (rung["name"] for rung in self.results.get("ladder", ()))
        return {name: Saved(self.path / RUNGS_FOLDER / name) for name in names}

    @cached_property
    def model(self) -> Model | None:
        source = self.source if self.kind == "model" else self._part(_MODEL)
        return load_model(source) if source else None

    @cached_property
    def grammar(self) -> Grammar:
        if self.kind == "model" and self.model:
            return self.model.grammar
        return read_grammar(self.path / _TRAINED if self.kind == "run" else self.path)

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.grammar)

    @property
    def other_lexicons(self) -> list[Path]:
        folder = self._part(_LEXICONS)
        return sorted(folder.glob("*.ccg")) if folder else []

    @cached_property
    def untrained(self) -> Grammar | None:
        path = self._part(_UNTRAINED)
        return read_grammar(path) if path else None

    @cached_property
    def pairs(self) -> list[Pair]:
        path = self._part(_SUPERVISION)
        return list(read_pairs(path)) if path else []

    @property
    def settings(self) -> Settings:
        """How a run's grammar was trained."""
        with expecting_run_data(self.path / RESULTS):
            recorded = self.results.get("training", {})
            known = {field.name: recorded[field.name] for field in fields(Settings) if field.name in recorded}
        return Settings(**{**known, "scoring": self.grammar.scoring})

    @cached_property
    def train_words(self) -> list[WordRecord]:
        return self._records(_TRAIN_WORDS)

    @cached_property
    def test_words(self) -> list[WordRecord]:
        return self._records(_TEST_WORDS)

    def _records(self, name: str) -> list[WordRecord]:
        path = self._part(name)
        with expecting_run_data(self.path / name):
            return [WordRecord.from_json(line) for line in read_json_lines(path)] if path else []

    @property
    def dropped(self) -> list[dict[str, str]]:
        """The table rows that a run left out, each with its `form`, `lemma` and `reason`."""
        path = self._part(_DROPPED)
        header, *lines = read_text(path).strip("\n").split("\n") if path else [""]
        with expecting_run_data(self.path / _DROPPED):
            return [dict(zip(header.split("\t"), line.split("\t"), strict=True)) for line in lines]

    def why_dropped(self, word: str) -> list[str]:
        """The reasons for which a run left out the table rows that have this form."""
        with expecting_run_data(self.path / _DROPPED):
            return list(dict.fromkeys(row["reason"] for row in self.dropped if row["form"] == word))

    @property
    def reported_files(self) -> list[Path]:
        """The files of a run that its report is drawn from."""
        parts = map(self._part, (RESULTS, _TRAINED, _UNTRAINED, _TRAIN_WORDS, _TEST_WORDS, _DROPPED))
        of_rungs = (path for rung in self.rungs.values() for path in rung.reported_files)
        return list(dict.fromkeys([*filter(None, parts), *self.other_lexicons, *of_rungs]))
