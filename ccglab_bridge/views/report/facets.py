"""The words and entries behind a run's counts, each with the facets by which the page selects it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from ccglab_bridge.ccg.grammar import Entry, Grammar
from ccglab_bridge.evaluation.browsing import added_functions, is_root, weight_changes
from ccglab_bridge.evaluation.records import WordRecord, confusions
from ccglab_bridge.experiments.saved import Saved
from ccglab_bridge.formats.ccglab_files import read_grammar

TEST, TRAINING, DROPPED = "test words", "training words", "dropped rows"
RIGHT, WRONG, BEST_THREE = "right", "wrong", "in the best three"
ANY_READING = "a reading that the word can have"
FROM_TRAINING, HELD_OUT = "from the training table", "held out"
NO_FUNCTION = "(none)"
TRAINED = "trained"
ROOT, AFFIX, GAINED, UNTRAINED = "roots", "affixes", "gained weight", "untrained"


@dataclass(frozen=True, slots=True)
class ListedWord:
    record: WordRecord
    times: int
    outcome: str
    """`right`, a kind of error, why the row was dropped, or nothing."""
    facets: frozenset[str]


class ListedEntry(NamedTuple):
    entry: Entry
    facets: tuple[str, ...]


WordLists: TypeAlias = dict[str, list[ListedWord]]
Lexicons: TypeAlias = dict[str, list[ListedEntry]]


def function_facet(function: str) -> str:
    return f"function {function}"


def suffixes_facet(count: int) -> str:
    return f"{count} suffix{'es' * (count != 1)}"


def category_facet(category: str) -> str:
    return f"category {category}"


def confusion_facet(right: str | None, predicted: str | None) -> str:
    return f"{right or NO_FUNCTION} read as {predicted or NO_FUNCTION}"


def having(words: Iterable[ListedWord], facets: Collection[str]) -> list[ListedWord]:
    return [word for word in words if word.facets.issuperset(facets)]


def word_lists(run: Saved) -> WordLists:
    """The lists that the run has: its test words, each other rung's, its training words, its dropped rows."""
    rungs = {name: rung.test_words for name, rung in run.rungs.items()}
    lists = {
        TEST: _listed(run.test_words),
        **{f"{TEST}, {name}": _listed(words) for name, words in rungs.items() if words != run.test_words},
        TRAINING: _listed(run.train_words),
        DROPPED: list(_dropped(run)),
    }
    return {name: words for name, words in lists.items() if words}


def _listed(records: Iterable[WordRecord]) -> list[ListedWord]:
    """Each word once, the wrong ones first."""
    firsts: dict[object, WordRecord] = {}
    times: Counter[object] = Counter()
    for record in records:
        key = record.word, record.lf, record.tokens
        firsts.setdefault(key, record)
        times[key] += 1
    words = [
        ListedWord(record, times[key], RIGHT if record.correct else record.error, frozenset(_facets(record)))
        for key, record in firsts.items()
    ]
    return sorted(words, key=lambda word: word.record.correct)


def _facets(record: WordRecord) -> Iterator[str]:
    yield suffixes_facet(len(record.functions))
    if record.category:
        yield category_facet(record.category)
    if record.tested:
        yield from [RIGHT] if record.correct else [WRONG, record.error]
        yield from [BEST_THREE] * (record.rank in (1, 2, 3))
        yield from [ANY_READING] * bool(record.any_reading)
        yield from (confusion_facet(*pair) for pair in confusions([record]))


def _dropped(run: Saved) -> Iterator[ListedWord]:
    for row in run.dropped:
        record = WordRecord(row["form"], row["lemma"], row.get("tags", ""), "", ())
        table = FROM_TRAINING if row.get("table") == "train" else HELD_OUT
        yield ListedWord(record, 1, row["reason"], frozenset({row["reason"], table}))


def lexicons(run: Saved) -> Lexicons:
    """The run's trained lexicon, each other rung's, and any that it keeps for comparison."""
    rungs = {name: rung for name, rung in run.rungs.items() if rung.grammar != run.grammar}
    trained = {name: _entries(each.grammar, each.untrained) for name, each in {TRAINED: run, **rungs}.items()}
    return trained | {path.stem: _entries(read_grammar(path), None) for path in run.other_lexicons}


def _entries(grammar: Grammar, untrained: Grammar | None) -> list[ListedEntry]:
    changes = weight_changes(grammar, untrained)

    def facets(entry: Entry) -> Iterator[str]:
        function = "+".join(map(str, added_functions(entry)))
        yield from [ROOT] if is_root(entry) else [AFFIX, function_facet(function)]
        if (change := changes.get(entry.key, -1)) >= 0:
            yield GAINED if change else UNTRAINED

    return [ListedEntry(entry, tuple(facets(entry))) for entry in grammar.entries]
