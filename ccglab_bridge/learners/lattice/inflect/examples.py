"""The decisions that the training words take, with their answers.

In a table of whole paradigms every word has its lemma's other forms to go by, and a new lemma has none. So
some words are shown a second time, as if their lemma were new.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from operator import itemgetter
from random import Random
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ccglab_bridge.jit import KernelRunner, Span, compilable, expect_work, key, letters_of, stored
from ccglab_bridge.learners.lattice.edits import actions_of
from ccglab_bridge.learners.lattice.inflect.decisions import DecisionMaker, Word
from ccglab_bridge.learners.lattice.inflect.lemma_features import AS_NEW
from ccglab_bridge.learners.lattice.inflect.scoring import Scorer
from ccglab_bridge.learners.lattice.inflect.tables import affixes_of
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.segmented import Alignment, SegmentedWord
from ccglab_bridge.learners.lattice.settings import LatticeSettings

_SECONDS_TO_INTERPRET = 0.0007
"""For each word."""


class Examples(NamedTuple):
    """Arrays of the records that a `Scorer` and its `Network` have collected."""

    examples: NDArray[Any]
    counts: NDArray[Any]
    alternatives: NDArray[Any]
    bags: NDArray[Any]
    features: NDArray[Any]
    lemmas: NDArray[Any]
    """One for each word, and one for each lemma that is shown as new."""


class _TrainingWord(NamedTuple):
    lemma: Span
    actions: Span
    stem: Span
    tags: Span
    affixes: Span
    as_new: bool


@compilable
@dataclass(slots=True)
class Teacher:
    scorer: Scorer
    words: Sequence[_TrainingWord]
    numbers: Sequence[int]

    def collect(self, most: int) -> None:
        scorer, decisions = self.scorer, self.scorer.decisions
        for word in self.words:
            if len(scorer.examples) > most:
                break
            bundle = decisions.bundles.of(self._at(word.tags))
            without = AS_NEW if word.as_new else bundle.name
            lemma = decisions.lemmas.of(self._at(word.lemma), bundle.word_class, without)
            _, change = scorer.of_stem(lemma, bundle, self._at(word.actions), -inf)
            scorer.of_affixes(Word(lemma, bundle, change), self._at(word.stem), self._at(word.affixes), -inf)

    def _at(self, span: Span) -> Sequence[int]:
        return self.numbers[span.start : span.end]


def _most_telling_first(words: Sequence[SegmentedWord], seed: int) -> list[SegmentedWord]:
    """A word with each stem and with each pattern, then a second word with each, and so on."""
    uses: Counter[object] = Counter()
    ranked = []
    for word in Random(seed).sample(words, len(words)):
        stem, pattern = (word.lemma, word.stem), (word.tags, word.morphs)
        ranked.append((min(uses[stem], uses[pattern]), word))
        uses[stem] += 1
        uses[pattern] += 1
    return [word for _, word in sorted(ranked, key=itemgetter(0))]


def _showings(
    words: Sequence[SegmentedWord], settings: LatticeSettings
) -> Iterator[tuple[SegmentedWord, bool]]:
    """Each word, and whether its lemma is to seem new. That of a lemma's only word does already."""
    forms, random = Counter([word.lemma for word in words]), Random(settings.seed)
    for word in _most_telling_first(words, settings.seed):
        yield word, False
        if forms[word.lemma] > 1 and random.random() * len(words) < settings.words_as_new:
            yield word, True


def collected(
    alignment: Alignment, numbering: Numbering, decisions: DecisionMaker, settings: LatticeSettings
) -> Examples:
    numbers: list[int] = []
    text = cache(lambda text: stored(numbers, letters_of(text)))
    action = cache(lambda action: key("text", letters_of(action)))
    actions = cache(lambda lemma, stem: stored(numbers, map(action, actions_of(lemma, stem))))
    tags = cache(lambda tags: stored(numbers, numbering.of_bundle(tags.tokens)))
    affixes = cache(lambda morphs: stored(numbers, affixes_of(morphs, decisions.inventory, alignment)))
    words = [
        _TrainingWord(
            text(word.lemma),
            actions(word.lemma, word.stem),
            text(word.stem),
            tags(word.tags),
            affixes(word.morphs),
            as_new,
        )
        for word, as_new in _showings(alignment.words, settings)
    ]
    scorer, network = Scorer(decisions), decisions.network
    runner = KernelRunner(Teacher(scorer, words, numbers))
    expect_work(Teacher.collect, _SECONDS_TO_INTERPRET * len(words))
    runner.call(Teacher.collect, settings.most_decisions)
    return Examples(
        runner.contents(scorer, "examples"),
        runner.contents(scorer, "counts"),
        runner.contents(network, "alternatives"),
        runner.contents(network, "bags"),
        runner.contents(network, "features"),
        runner.contents(decisions.lemmas, "known"),
    )
