"""The lemmas as tables, with the ways back to them from their stems."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import log
from typing import NamedTuple

from ccglab_bridge.jit import HashTable, Int32, Single, Span, Text, compilable, key, letters_of, stored
from ccglab_bridge.learners.lattice.edits import SAME, Change, change_of
from ccglab_bridge.learners.lattice.lemmas import ENDING, LemmaLexicon
from ccglab_bridge.learners.lattice.letter_model import LetterModel
from ccglab_bridge.learners.lattice.numbering import Numbering

UNCHANGED = 0
"""The number of the change that keeps a lemma as it is."""
_MOST_CHANGES = 40
BEGINNINGS = 3, 4, 5, 6, 8, 11


class ClassCount(NamedTuple):
    word_class: int
    words: float


class Origin(NamedTuple):
    """A lemma that a stem may come from, and by which change."""

    lemma: Span
    change: int


class Ends(NamedTuple):
    """A `Change`."""

    old_head: Span
    new_head: Span
    old_tail: Span
    new_tail: Span


class Undoing(NamedTuple):
    """One way back from a stem to a lemma."""

    log_probability: Single
    word_class: Int32
    change: Int32


@compilable
@dataclass(frozen=True, slots=True)
class LemmaTables:
    lemmas: HashTable
    """Their places in `spans`. Most strings that are tried are none, so a small table answers sooner."""
    beginnings: HashTable
    """Of the lemmas, in the lengths of `BEGINNINGS`. They rule most stems out before any change is tried."""
    numbers: HashTable
    """The other places in `spans`, and the counts of stems and of changes."""
    spans: Sequence[Span]
    entries: Sequence[ClassCount]
    """By lemma."""
    origins: Sequence[Origin]
    """By attested stem."""
    undoings: Sequence[Undoing]
    """By a stem's ending, likeliest first."""
    tried: Sequence[Int32]
    """By a stem's last two letters, the changes to undo in search of a known lemma."""
    changes: Sequence[Ends]
    texts: Text
    letter_model: LetterModel
    conversions: Sequence[Single]
    """By a lemma's class and another, the chance of a word that has that lemma in the other."""
    representatives: Sequence[int]
    """One class of each group. The classes of a group have the same edits."""
    words: int
    stems: int

    def classes_of(self, lemma: Text) -> Sequence[ClassCount]:
        start, end = self.spans[self.lemmas.get(key("lemma", lemma), 0)]
        return self.entries[start:end]

    def span(self, name: int) -> Span:
        return self.spans[self.numbers.get(name, 0)]

    def text(self, span: Span) -> Text:
        return self.texts[span.start : span.end]


def _changes_by_ending(lexicon: LemmaLexicon) -> dict[str, Counter[tuple[str, Change]]]:
    """By a stem's ending, how many lemmas of each class came to it by each change."""
    changes: dict[str, Counter[tuple[str, Change]]] = defaultdict(Counter)
    kinds = Counter([(stem[-ENDING:], name, change_of(lemma, stem)) for lemma, name, stem in lexicon.stems])
    for (ending, word_class, change), count in kinds.items():
        for start in range(len(ending) + 1):
            changes[ending[start:]][word_class, change] += count
    return changes


def _likeliest_changes(
    changes: dict[str, Counter[tuple[str, Change]]],
) -> dict[str, list[tuple[tuple[str, Change], float]]]:
    """Each ending's are interpolated with those of the next shorter one, as by Witten and Bell."""
    chances = {"": {kind: count / changes[""].total() for kind, count in changes[""].items()}}
    for ending in sorted(filter(None, changes), key=len):
        counts, size = changes[ending], len(ending)
        kinds, total = len(counts), counts.total() + len(counts)
        chances[ending] = {
            kind: (counts.get(kind, 0) + kinds * chance) / total
            for kind, chance in chances[ending[1:]].items()
            if len(tail := kind[1].new_tail) < size or tail[-size] in (SAME, ending[0])
        }
    return {
        ending: sorted(own.items(), key=lambda each: -each[1])[:_MOST_CHANGES]
        for ending, own in chances.items()
    }


def tabulated_lemmas(
    lexicon: LemmaLexicon, cited: Counter[tuple[str, str, str]], numbering: Numbering
) -> LemmaTables:
    """`cited` has the stems of principal parts, as the lexicon has those of words."""
    classes, numbers, spans = numbering.classes, dict[int, int](), [Span(0, 0)]
    entries, origins, undoings = list[ClassCount](), list[Origin](), list[Undoing]()
    tried, texts, changes = list[int](), list[int](), list[Ends]()
    text = cache(lambda text: stored(texts, letters_of(text)))
    number = cache(lambda change: stored(changes, [Ends(*map(text, change))]).start)
    number(Change())

    def add(name: int, span: Span) -> None:
        numbers[name] = stored(spans, [span]).start

    known = {}
    for lemma, counts in lexicon.counts.items():
        known[key("lemma", letters_of(lemma))] = len(spans)
        spans.append(stored(entries, [ClassCount(classes[name], count) for name, count in counts.items()]))
    beginnings = dict.fromkeys(lemma[:size] for lemma in lexicon.counts for size in BEGINNINGS)
    by_stem: dict[str, dict[str, None]] = defaultdict(dict)
    for (lemma, name, stem), count in (lexicon.stems + cited).items():
        numbers[key("stem", letters_of(lemma), classes[name], letters_of(stem))] = count
        if stem != lemma:
            by_stem[stem][lemma] = None
    for stem, lemmas in by_stem.items():
        add(
            key("origins", letters_of(stem)),
            stored(origins, [Origin(text(lemma), number(change_of(lemma, stem))) for lemma in lemmas]),
        )
    by_ending, conversions = _changes_by_ending(lexicon), lexicon.conversions()
    for (name, change), count in by_ending[""].items():
        numbers[key("change", classes[name], number(change))] = count
    for ending, likeliest in _likeliest_changes(by_ending).items():
        own = [Undoing(log(chance), classes[name], number(change)) for (name, change), chance in likeliest]
        add(key("undoings", letters_of(ending)), stored(undoings, own))
        if len(ending) < ENDING:
            add(
                key("tried", letters_of(ending)),
                stored(tried, dict.fromkeys([UNCHANGED, *[each.change for each in own]])),
            )
    return LemmaTables(
        HashTable.of(known),
        HashTable.of({key("lemma", letters_of(each)): 1 for each in beginnings}),
        HashTable.of(numbers),
        spans,
        entries,
        origins,
        undoings,
        tried,
        changes,
        texts,
        lexicon.letter_model,
        [conversions.get((known, name), 0.0) for known in classes for name in classes],
        list({lexicon.groups[name]: number for name, number in classes.items()}.values()),
        lexicon.total,
        len(lexicon.stems),
    )
