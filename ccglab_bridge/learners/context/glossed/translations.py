"""What a sentence's free translation says about the glosses of its stems."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from math import log1p

from ccglab_bridge.data.sentences.glosses import cut, is_label
from ccglab_bridge.data.sentences.values import Sentence

_WORD = re.compile(r"[^\W_]+")
_STEM_LETTERS = 4
_LEAST_SHARE = 0.1
_ACCOUNTED_FOR = 0.6
_NEW_GLOSSES = 5


def _words(translation: str) -> list[str]:
    return _WORD.findall(translation)


@lru_cache(1 << 14)
def _stems(text: str) -> frozenset[str]:
    """The first letters of each word, which `walk` shares with `walked`. Labels in capitals have none."""
    return frozenset(
        word.lower()[:_STEM_LETTERS] for word in _words(text) if not is_label(word) or word == text
    )


def _glosses(sentence: Sentence) -> set[str]:
    return {gloss for word in sentence.words for gloss in cut(word.reading.gloss)[0]}


@dataclass(frozen=True)
class Cues:
    """Counts of sentences, by which `told` comes to point to the gloss `tell`."""

    words: Mapping[str, int]
    """How many translations have each word."""
    glosses: Mapping[str, Mapping[str, int]]
    """For each gloss and word, how many of those sentences have the gloss."""

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Cues":
        words: Counter[str] = Counter()
        glosses: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            own = sorted(set(_words(sentence.translation.lower())))
            words.update(own)
            for gloss in _glosses(sentence):
                glosses[gloss].update(own)
        telling = {
            gloss: {
                word: count for word, count in counts.items() if count >= max(2, _LEAST_SHARE * words[word])
            }
            for gloss, counts in glosses.items()
        }
        return cls(dict(words), {gloss: counts for gloss, counts in sorted(telling.items()) if counts})


class Translation:
    """One sentence's translation. A training sentence is left out of the cues that it is judged by."""

    def __init__(self, sentence: Sentence, cues: Cues, leave_out: bool, likely: Collection[str]) -> None:
        """`likely` has the glosses that the sentence's words have at first sight."""
        self._cues, self._left_out, self._likely = cues, leave_out, likely
        self._own = _glosses(sentence) if leave_out else set()
        self._written = _words(sentence.translation)
        self._words = {word.lower() for word in self._written}
        self._stems = frozenset().union(*map(_stems, self._words))
        self._strengths: dict[str, float] = {}

    def support(self, stem: str, glosses: Sequence[str]) -> tuple[float, ...]:
        """Evidence for a word's glosses: whether the stem's is in the translation, and how each is cued."""
        wanted = _stems(stem)
        found = len(wanted & self._stems) / (len(wanted) or 1)
        for gloss in glosses:
            if gloss not in self._strengths:
                self._strengths[gloss] = self._strength(gloss, self._words)
        cued = [self._strengths[gloss] for gloss in glosses]
        return (
            bool(self._words),
            found > 0,
            found,
            bool(wanted),
            self._strengths[stem],
            min(cued),
            sum(cued) / len(cued),
        )

    def new_glosses(self, stem: str, capital: bool, place: float) -> list[tuple[str, tuple[float, ...]]]:
        """Spare words that may gloss a new stem, with the evidence. `place` runs from 0 to 1."""
        rated = []
        for word, where in self._spare.items():
            likeness = SequenceMatcher(None, stem, word.lower()).ratio() ** 2
            alike, distance = capital == word[0].isupper(), abs(where - place)
            commonness = log1p(self._cues.words.get(word.lower(), 0) - self._left_out) / 2
            evidence = 2 * likeness, capital and alike, alike, commonness, distance, 1 / len(self._spare)
            rated.append((3 * likeness + alike - commonness - distance, word, evidence))
        return [(word, evidence) for _, word, evidence in sorted(rated, reverse=True)[:_NEW_GLOSSES]]

    @cached_property
    def _spare(self) -> dict[str, float]:
        """The words that no likely gloss accounts for, with their places."""
        taken = frozenset().union(*map(_stems, self._likely))
        stems = [gloss for gloss in self._likely if not is_label(gloss)]
        return {
            word if at else word.lower(): at / len(self._written)
            for at, word in enumerate(self._written)
            if not _stems(word) <= taken
            and all(self._strength(gloss, [word.lower()]) < _ACCOUNTED_FOR for gloss in stems)
        }

    def _strength(self, gloss: str, words: Iterable[str]) -> float:
        """The highest p(gloss | word)."""
        counts, own = self._cues.glosses.get(gloss, {}), gloss in self._own
        others = (
            (counts[word] - own, self._cues.words[word] - self._left_out) for word in counts.keys() & words
        )
        return max((both / (total + 1) for both, total in others if both >= 2), default=0.0)
