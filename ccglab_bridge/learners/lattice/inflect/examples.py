"""The decisions that the training words take, with their answers."""

from collections import Counter
from collections.abc import Sequence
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
    lemma_bags: NDArray[Any]
    """One for each word."""


class _TrainingWord(NamedTuple):
    lemma: Span
    actions: Span
    stem: Span
    tags: Span
    affixes: Span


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
            lemma = decisions.lemmas.of(self._at(word.lemma), bundle.word_class, bundle.name)
            _, change = scorer.of_stem(lemma, bundle, self._at(word.actions))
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
        )
        for word in _most_telling_first(alignment.words, settings.seed)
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
        runner.contents(decisions.lemmas, "known")["bag"],
    )
