"""What happened to one word, or to one entry, in a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from ccglab_bridge.ccg.derivations import Parse
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.ccg.names import literal
from ccglab_bridge.ccg.terms import constants
from ccglab_bridge.data.orthography import TURKISH
from ccglab_bridge.errors import InputError
from ccglab_bridge.evaluation.browsing import added_functions, heaviest_first
from ccglab_bridge.evaluation.influence import Influence, by_word, ccglab_influences, word_of
from ccglab_bridge.evaluation.records import WordRecord
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.formats.notation import read_lf


@dataclass(frozen=True, slots=True)
class WordStory:
    record: WordRecord
    tested: bool
    entries: Sequence[Entry]
    """Those that a training word produced, or that a test word's segments could use."""
    parses: Sequence[Parse]
    """The trained grammar's meanings for each split that was kept."""


@dataclass(frozen=True, slots=True)
class EntryStory:
    entry: Entry
    untrained_weight: float
    influences: Sequence[Influence]


def _require_run(run: Saved, wish: str) -> None:
    if run.kind != "run":
        raise InputError(f"is a {run.kind}, and only a run that `reproduce` wrote records {wish}", run.source)


def _story(run: Saved, record: WordRecord, tested: bool) -> WordStory:
    lf = read_lf(record.lf)
    if tested or not record.splits:
        tokens = record.tokens if tested else record.segments
        inputs = [tuple(map(literal, tokens))] if tokens else []
    else:
        inputs = list(dict.fromkeys(p.words for p in run.pairs if p.lf == lf and word_of(p) == record.word))
    forms = {word for words in inputs for word in words}
    parses = [run.parser.parse(words, best=3, by_category=False) for words in inputs]
    entries = [entry for entry in run.grammar.entries if entry.form in forms]
    if record.changes:
        entries = [entry for entry in run.grammar.entries if entry.key in record.changes]
    elif not tested:
        own = set(constants(lf))
        entries = [entry for entry in entries if own.issuperset(constants(entry.lf))]
    in_order = sorted(heaviest_first(entries), key=lambda entry: bool(added_functions(entry)))
    return WordStory(record, tested, in_order, parses)


def word_stories(run: Saved, word: str) -> list[WordStory]:
    """One story for each meaning with which `word` stands among the run's training or test words."""
    _require_run(run, "its words; use `analyze` or `parse`")
    wanted = TURKISH.normal(word)
    records = [(each, False) for each in run.train_words] + [(each, True) for each in run.test_words]
    found = {(each.lf, tested): each for each, tested in records if TURKISH.normal(each.word) == wanted}
    if not found and (reasons := run.why_dropped(wanted)):
        raise InputError(f"{word} was dropped from the word tables: {'; '.join(reasons)}", run.source)
    if not found:
        near = get_close_matches(wanted, sorted({each.word for each, _ in records}))
        hint = f"; the nearest are {', '.join(near)}" if near else ""
        raise InputError(f"{word} is neither a training word nor a test word{hint}", run.source)
    return [_story(run, record, tested) for (_, tested), record in found.items()]


def entry_story(run: Saved, key: int) -> EntryStory:
    """The training words that raised or lowered the entry with this key."""
    _require_run(run, "what moved each weight")
    entry = next((entry for entry in run.grammar.entries if entry.key == key), None)
    if entry is None:
        raise InputError(f"no entry has the key {key}; `--form` lists entries with their keys", run.source)
    if run.untrained and run.pairs and run.grammar.scoring.estimator == "ccglab":
        start = next((each.weight for each in run.untrained.entries if each.key == key), 0.0)
        return EntryStory(entry, start, ccglab_influences(entry, run.untrained, run.pairs, run.settings))
    if not any(record.changes for record in run.train_words):
        raise InputError("this run did not record what moved each weight", run.source)
    moved = [record for record in run.train_words if key in record.changes]
    influences = by_word(Influence(each.word, each.lf, each.changes[key]) for each in moved)
    return EntryStory(entry, round(entry.weight - sum(each.change for each in influences), 9), influences)
