"""The attested words, which stand above the model: a count is evidence, and the model shares out the rest."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from ccglab_bridge.learners.lattice.analyze import WeighedReading
from ccglab_bridge.learners.lattice.edits import rewrite
from ccglab_bridge.learners.lattice.inflect import Inflection
from ccglab_bridge.learners.lattice.segmented import Pattern, SegmentedWord

MODEL_WORTH = 0.9
"""How many rows the model's whole opinion counts for. It is under 1, so an attested answer comes first."""
ATTESTED = 1.0
"""In place of the log probability of an attested word's spelling, which needs none."""
_IDLE_GUESS = 0.001
"""With no more than this share of an attested word, a new lemma is not worth showing."""
_SLIP_EDITS = 2
_CONFIDENT = 0.9


class Memory:
    def __init__(self, words: Sequence[SegmentedWord]) -> None:
        self._words = words

    @cached_property
    def is_of_text(self) -> bool:
        """Whether the words are a sample of running text, where new ones are often names or foreign."""
        return not all(word.certain for word in self._words)

    @cached_property
    def departures(self) -> float:
        """How often a word of running text departs from its usual reading, judged by those met twice."""
        counts = [[word.tokens for word in words] for words in self.by_form.values() if len(words) < 3]
        split = counts.count([1, 1])
        return split / (2 * (split + counts.count([2])) + 1)

    @cached_property
    def by_form(self) -> dict[str, list[SegmentedWord]]:
        found: dict[str, list[SegmentedWord]] = {}
        for word in self._words:
            found.setdefault(word.form, []).append(word)
        return found

    @cached_property
    def by_meaning(self) -> dict[tuple[str, str], list[SegmentedWord]]:
        found: dict[tuple[str, str], list[SegmentedWord]] = {}
        for word in self._words:
            found.setdefault((word.lemma, word.tags), []).append(word)
        return found

    def forms(self, lemma: str, tags: str, regular: Sequence[Inflection]) -> list[tuple[str, float]]:
        """The attested forms and the inflector's, with their probabilities, best first."""
        total = sum([each.probability for each in regular]) or 1.0
        if (attested := self.by_meaning.get((lemma, tags))) is None:
            return [(each.form, each.probability / total) for each in regular]
        weights = defaultdict(float, {each.form: MODEL_WORTH * each.probability / total for each in regular})
        for word in attested:
            weights[word.form] += MODEL_WORTH / 4 if regular and _is_slip(word, regular[0]) else word.tokens
        total = sum(weights.values())
        return sorted(((form, weight / total) for form, weight in weights.items()), key=lambda each: -each[1])


def with_attested(
    readings: Sequence[WeighedReading], attested: Sequence[SegmentedWord]
) -> list[WeighedReading]:
    """The model's readings of a word and the table's, best first."""
    weights = {(each.lemma, each.pattern.tags): MODEL_WORTH * each.probability for each in readings}
    merged = dict(zip(weights, readings, strict=True))
    for lemma, tags, tokens, stem, morphs, _, _ in attested:
        weights[lemma, tags] = weights.get((lemma, tags), 0.0) + tokens
        merged[lemma, tags] = WeighedReading(0.0, lemma, stem, Pattern(tags, morphs), ATTESTED, False)
    total = sum(weights.values())
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    return [
        replace(merged[meaning], probability=weights[meaning] / total)
        for meaning in ranked
        if not merged[meaning].new_lemma or weights[meaning] > _IDLE_GUESS * total
    ]


def _is_slip(word: SegmentedWord, regular: Inflection) -> bool:
    """Met once in running text, and a letter or two from a form that the model is sure of."""
    if word.certain or word.form == regular.form or regular.probability < _CONFIDENT:
        return False
    return rewrite(regular.form, word.form)[0] <= min(_SLIP_EDITS, len(word.form) / 3)
