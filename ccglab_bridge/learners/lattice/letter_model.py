"""P(new lemma, class): letter trigrams, read from the end of a lemma, where its class shows.

Each history is interpolated with the shorter ones, as by Witten and Bell. The table is in back-off form: a
letter that a history never had costs that history's escape, and then what it costs in the next shorter one.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log

from ccglab_bridge.jit import HashTable, Text, compilable, key, letters_of

_EDGE = -1
"""In place of a letter."""
_LEVELS = 4
_UNSEEN_LETTER = 0.01
_NAT = float(1 << 44)
"""The integer that stands for a cost of 1."""


@compilable
@dataclass(frozen=True, slots=True)
class LetterModel:
    costs: HashTable
    """For a history, which is a class and the two later letters: that of its escape, and of each letter."""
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
        shorter: dict[int, int | None] = {}
        for (name, letter, first, second), count in trigrams.items():
            previous = None
            for level in range(_LEVELS):
                by_history[history := _history(level, name, first, second)][letter] += count
                shorter[history], previous = previous, history
        chances: dict[tuple[int | None, int], float] = {}
        costs: dict[int, int] = {}
        for history, letters in by_history.items():
            kinds = 3 * len(letters)
            total = letters.total() + kinds
            costs[history] = round(-log(kinds / total) * _NAT)
            for letter, count in letters.items():
                earlier = chances.get((shorter[history], letter), _UNSEEN_LETTER)
                chance = chances[history, letter] = (count + kinds * earlier) / total
                costs[key("letter", history, letter)] = round(-log(chance) * _NAT)
        lengths = Counter([len(lemma) for lemma, _ in lemmas])
        shortness = [min(0.0, log((lengths[size] + 1) / (len(lemmas) / 10 + 1))) for size in range(4)]
        return cls(HashTable.of(costs), novelty, max(novelty), shortness)

    def log_probability(self, lemma: Text, word_class: int) -> float:
        total = self.novelty[word_class] + (
            self.shortness[len(lemma)] if len(lemma) < len(self.shortness) else 0.0
        )
        first = second = _EDGE
        for at in range(len(lemma) - 1, -2, -1):
            letter = lemma[at] if at >= 0 else _EDGE
            total -= self._cost(letter, word_class, first, second)
            first, second = letter, first
        return total

    def _cost(self, letter: int, word_class: int, first: int, second: int) -> float:
        escapes = 0
        for level in range(_LEVELS - 1, -1, -1):
            history = _history(level, word_class, first, second)
            cost = self.costs.get(key("letter", history, letter), -1)
            if cost >= 0:
                return (escapes + cost) / _NAT
            escapes += self.costs.get(history, 0)
        return escapes / _NAT - log(_UNSEEN_LETTER)


@compilable
def _history(level: int, word_class: int, first: int, second: int) -> int:
    """From level 0, which is empty, it gains the next letter, the one after that, and the class."""
    return key("history", level, first * (level > 0), second * (level > 1), word_class * (level > 2))
