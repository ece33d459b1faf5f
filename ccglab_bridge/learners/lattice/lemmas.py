"""P(lemma, class): known lemmas by how many of their words were seen, and new ones by their letters."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from math import log
from typing import NamedTuple

from ccglab_bridge.learners.lattice.edits import SAME, Change, actions_of, change_of
from ccglab_bridge.learners.lattice.segmented import SegmentedWord
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.word_classes import WordClasses

_ENDING = 3
"""How many of a stem's last letters are evidence for the change that made it."""
_MOST_CHANGES = 40
_LIKELY_STEM = 0.03
_LISTED_WORDS = 0.5
"""How many words a lemma is worth that only a dictionary lists."""


class Undoing(NamedTuple):
    """One way back from a stem to a lemma."""

    log_probability: float
    word_class: str
    inverse: Change


class KnownStem(NamedTuple):
    estimate: float
    """`prior`, with a rough guess at how likely the lemma is to have this stem."""
    prior: float
    lemma: str
    word_class: str
    new_lemma: bool


class LetterModel:
    """Trigrams read from the end of a lemma, where its class shows, over those of all classes."""

    def __init__(self, lemmas: Sequence[tuple[str, str]]) -> None:
        self._counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        lengths = Counter([len(lemma) for lemma, _ in lemmas])
        # Trigrams favour short strings, but few lemmas have only a letter or two.
        self._shortness = {
            size: min(0.0, log((lengths[size] + 1) / (lengths.total() / 10 + 1))) for size in (1, 2, 3)
        }
        trigrams = Counter(
            [
                (name, text[at : at + 3])
                for lemma, name in lemmas
                for text in [f"^{lemma}$$"]
                for at in range(len(lemma) + 1)
            ]
        )
        for (name, trigram), count in trigrams.items():
            for history in ((name, trigram[1:]), ("", trigram[1:]), ("", trigram[1]), ("", "")):
                self._counts[history][trigram[0]] += count
        self._step = lru_cache(CACHED)(self._log_step)

    def _log_step(self, word_class: str, trigram: str) -> float:
        chance = 0.01
        for history in (("", ""), ("", trigram[1]), ("", trigram[1:]), (word_class, trigram[1:])):
            if counts := self._counts.get(history):
                chance = (counts[trigram[0]] + 3 * len(counts) * chance) / (counts.total() + 3 * len(counts))
        return log(chance)

    def log_probability(self, lemma: str, word_class: str) -> float:
        text, step = f"^{lemma}$$", self._step
        return sum(
            [step(word_class, text[at : at + 3]) for at in range(len(lemma) + 1)],
            self._shortness.get(len(lemma), 0.0),
        )


class LemmaLexicon:
    def __init__(
        self, words: Sequence[SegmentedWord], classes: WordClasses, listed: Mapping[str, Sequence[str]]
    ) -> None:
        """`listed` is a dictionary: lemmas with their classes."""
        self.stems = Counter([(word.lemma, classes.class_of(word.tags), word.stem) for word in words])
        """How many words have each lemma, class and stem."""
        self.counts: dict[str, dict[str, float]] = {}
        self._by_stem: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
        for (lemma, word_class, stem), count in self.stems.items():
            own = self.counts.setdefault(lemma, {})
            own[word_class] = own.get(word_class, 0) + count
            if stem != lemma:
                self._by_stem[stem][lemma, word_class] = None
        self.total = len(words) + 1
        self._seen = [
            (lemma, name, count) for lemma, own in self.counts.items() for name, count in own.items()
        ]
        # Good and Turing's estimate: new lemmas are as common as those that were seen once.
        once = Counter([name for _, name, count in self._seen if count == 1])
        kinds = Counter([name for _, name, _ in self._seen])
        self.novelty = {
            name: log((once[name] + count / kinds.total()) / self.total) for name, count in kinds.items()
        }
        for lemma, names in listed.items():
            for name in names:
                self.counts.setdefault(lemma, {}).setdefault(name, _LISTED_WORDS / len(names))
        self.of_stem = lru_cache(CACHED)(self._of_stem)
        self._inverses = lru_cache(CACHED)(self._inverses_by_ending)
        self._chances = lru_cache(CACHED)(self._chances_by_ending)
        self._undoings = lru_cache(CACHED)(self._undoings_by_ending)

    def log_probability(self, lemma: str, word_class: str, without: float = 0) -> tuple[float, bool]:
        """The log probability, and whether the lemma is new, if so many of its words are left out."""
        count = self.counts.get(lemma, {}).get(word_class, 0) - without
        if count > 0:
            return log(count / self.total), False
        return self.novelty[word_class] + self._letters.log_probability(lemma, word_class), True

    def likely_stems(self, lemma: str, word_class: str) -> dict[str, float]:
        """A lemma's own stems, and those that lemmas with its ending have, with their shares."""
        seen, by_ending = self._stems_by_lemma
        own = seen.get((lemma, word_class), {})
        shares: dict[str, float] = defaultdict(float, own)
        endings = (
            by_ending.get((word_class, lemma[start:]))
            for start in range(max(0, len(lemma) - _ENDING), len(lemma) + 1)
        )
        usual = next((each for each in endings if each and each.total() > 3), Counter([Change()]))
        for change, count in usual.most_common():
            if count < _LIKELY_STEM * usual.total() * (1 + sum(own.values()) / 10):
                break
            if stem := change.apply(lemma):
                shares[stem] += count / usual.total()
        total = sum(shares.values())
        return {stem: share / total for stem, share in sorted(shares.items())} or {lemma: 1.0}

    @cached_property
    def _stems_by_lemma(
        self,
    ) -> tuple[dict[tuple[str, str], dict[str, int]], dict[tuple[str, str], Counter[Change]]]:
        """Each lemma's stems; and by a lemma's class and ending, how many lemmas have each change."""
        seen: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        by_ending: dict[tuple[str, str], Counter[Change]] = defaultdict(Counter)
        for (lemma, word_class, stem), count in self.stems.items():
            seen[lemma, word_class][stem] = count
            for start in range(max(0, len(lemma) - _ENDING), len(lemma) + 1):
                by_ending[word_class, lemma[start:]][change_of(lemma, stem)] += 1
        return seen, by_ending

    def _of_stem(self, stem: str) -> list[KnownStem]:
        """The known lemmas of which this may be a stem."""
        counts, found = self.counts, [*self._by_stem.get(stem, ())]
        undone = [inverse.apply(stem) for inverse in self._inverses(stem[-2:])]
        found += [(lemma, name) for lemma in (stem, *undone) if lemma in counts for name in counts[lemma]]
        return [self.known_stem(lemma, name, stem) for lemma, name in dict.fromkeys(found) if lemma]

    def known_stem(self, lemma: str, word_class: str, stem: str, without: float = 0) -> KnownStem:
        """`without` is how many of the lemma's words to leave out."""
        prior, new = self.log_probability(lemma, word_class, without)
        usual, words = self._changes[""], self.counts.get(lemma, {}).get(word_class, 0)
        alike = usual[word_class, change_of(lemma, stem)] or 0.1 ** sum(
            each != SAME for each in actions_of(lemma, stem)
        )
        share = (self.stems[lemma, word_class, stem] + alike / usual.total()) / (words + 1)
        return KnownStem(prior + log(share + 1e-300) / 2, prior, lemma, word_class, new)

    def _inverses_by_ending(self, ending: str) -> list[Change]:
        return [
            inverse
            for inverse in dict.fromkeys(each.inverse for each in self._undoings(ending))
            if inverse != Change()
        ]

    def undoings(self, stem: str) -> list[Undoing]:
        """The changes and classes that stems with this ending have, likeliest first."""
        return self._undoings(stem[-_ENDING:])

    def _undoings_by_ending(self, ending: str) -> list[Undoing]:
        chances = sorted(self._chances(ending).items(), key=lambda each: (-each[1], each[0]))
        return [
            Undoing(log(chance), name, change.inverse()) for (name, change), chance in chances[:_MOST_CHANGES]
        ]

    def _chances_by_ending(self, ending: str) -> dict[tuple[str, Change], float]:
        """Interpolated with those of shorter endings, as by Witten and Bell."""
        counts = self._changes.get(ending, Counter())
        if not ending:
            return {kind: count / counts.total() for kind, count in counts.items()}
        kinds, total = len(counts) or 1, counts.total() + (len(counts) or 1)
        return {
            kind: (counts.get(kind, 0) + kinds * chance) / total
            for kind, chance in self._chances(ending[1:]).items()
            if kind[1].new_tail[-len(ending) :][:1] in ("", SAME, ending[0])
            or len(kind[1].new_tail) < len(ending)
        }

    @cached_property
    def _changes(self) -> dict[str, Counter[tuple[str, Change]]]:
        """By a stem's ending, how many lemmas of each class came to it by each change."""
        changes: dict[str, Counter[tuple[str, Change]]] = defaultdict(Counter)
        kinds = Counter([(stem[-_ENDING:], name, change_of(lemma, stem)) for lemma, name, stem in self.stems])
        for (ending, word_class, change), count in kinds.items():
            for start in range(len(ending) + 1):
                changes[ending[start:]][word_class, change] += count
        return changes

    @cached_property
    def _letters(self) -> LetterModel:
        return LetterModel([(lemma, name) for lemma, name, _ in self._seen])
