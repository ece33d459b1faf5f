"""P(new lemma, class): letter trigrams, read from the end of a lemma, where its class shows."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log

from ccglab_bridge.jit import HashTable, Text, compilable, key, letters_of

_EDGE = -1
"""In place of a letter."""
_LEVELS = 4


@compilable
@dataclass(frozen=True, slots=True)
class LetterModel:
    counts: HashTable
    """For a history, which is a class and the two later letters: its letters, their kinds and their total."""
    novelty: Sequence[float]
    """By class, the log probability that a word's lemma is new."""
    most_novel: float
    shortness: Sequence[float]
    """By length. Trigrams favour short strings, but few lemmas have only a letter or two."""

    @classmethod
    def of(cls, lemmas: Sequence[tuple[str, int]], novelty: Sequence[float]) -> "LetterModel":
        trigrams = Counter(
            (name, *trigram)
            for lemma, name in lemmas
            for text in [[_EDGE, *letters_of(lemma), _EDGE, _EDGE]]
            for trigram in zip(text, text[1:], text[2:], strict=False)
        )
        by_history: Mapping[int, Counter[int]] = defaultdict(Counter)
        for (name, letter, first, second), count in trigrams.items():
            for level in range(_LEVELS):
                by_history[_history(level, name, first, second)][letter] += count
        counts: dict[int, int] = {}
        for name, letters in by_history.items():
            counts |= {key("letter", name, letter): count for letter, count in letters.items()}
            counts |= {name: letters.total(), key("kinds", name): len(letters)}
        lengths = Counter([len(lemma) for lemma, _ in lemmas])
        shortness = [min(0.0, log((lengths[size] + 1) / (len(lemmas) / 10 + 1))) for size in range(4)]
        return cls(HashTable.of(counts), novelty, max(novelty), shortness)

    def log_probability(self, lemma: Text, word_class: int) -> float:
        """Each history is interpolated with the shorter ones, as by Witten and Bell."""
        total = self.novelty[word_class] + (
            self.shortness[len(lemma)] if len(lemma) < len(self.shortness) else 0.0
        )
        first = second = _EDGE
        for at in range(len(lemma) - 1, -2, -1):
            letter, chance = lemma[at] if at >= 0 else _EDGE, 0.01
            for level in range(_LEVELS):
                name = _history(level, word_class, first, second)
                seen = self.counts.get(name, 0)
                if seen:
                    kinds = 3 * self.counts.get(key("kinds", name), 0)
                    chance = (self.counts.get(key("letter", name, letter), 0) + kinds * chance) / (
                        seen + kinds
                    )
            total += log(chance)
            first, second = letter, first
        return total


@compilable
def _history(level: int, word_class: int, first: int, second: int) -> int:
    """From level 0, which is empty, it gains the next letter, the one after that, and the class."""
    return key("history", level, first * (level > 0), second * (level > 1), word_class * (level > 2))
