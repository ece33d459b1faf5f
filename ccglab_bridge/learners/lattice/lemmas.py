"""P(lemma, class): known lemmas by how many of their words were seen, and new ones by their letters."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import log

from ccglab_bridge.jit import KernelRunner, letters_of
from ccglab_bridge.learners.lattice.edits import Change, change_of
from ccglab_bridge.learners.lattice.letter_model import LetterModel
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.segmented import SegmentedWord
from ccglab_bridge.learners.lattice.word_classes import WordClasses

ENDING = 3
"""How many of a stem's last letters are evidence for the change that made it."""
_LIKELY_STEM = 0.03
_LISTED_WORDS = 0.5
"""How many words a lemma is worth that only a dictionary lists."""


def stems_of(words: Sequence[SegmentedWord], classes: WordClasses) -> Counter[tuple[str, str, str]]:
    """How many words have each lemma, class and stem."""
    return Counter([(word.lemma, classes.class_of(word.tags), word.stem) for word in words])


class LemmaLexicon:
    def __init__(
        self,
        words: Sequence[SegmentedWord],
        classes: WordClasses,
        numbering: Numbering,
        listed: Mapping[str, Sequence[str]],
    ) -> None:
        """`listed` is a dictionary: lemmas with their classes."""
        self.stems = stems_of(words, classes)
        self.counts: dict[str, dict[str, float]] = {}
        for (lemma, word_class, _), count in self.stems.items():
            own = self.counts.setdefault(lemma, {})
            own[word_class] = own.get(word_class, 0) + count
        self.groups, self._numbers = classes.groups, numbering.classes
        self.total = len(words) + 1
        self._seen = [
            (lemma, name, count) for lemma, own in self.counts.items() for name, count in own.items()
        ]
        # Good and Turing's estimate: new lemmas are as common as those that were seen once.
        once = Counter([name for _, name, count in self._seen if count == 1])
        kinds = self._kinds = Counter([name for _, name, _ in self._seen])
        self.novelty = {
            name: log((once[name] + count / kinds.total()) / self.total) for name, count in kinds.items()
        }
        for lemma, names in listed.items():
            for name in names:
                self.counts.setdefault(lemma, {}).setdefault(name, _LISTED_WORDS / len(names))

    def attested(self) -> dict[str, dict[str, float]]:
        """`counts`, without what only the dictionary lists."""
        counts: dict[str, dict[str, float]] = {}
        for lemma, name, count in self._seen:
            counts.setdefault(lemma, {})[name] = count
        return counts

    def log_probability(self, lemma: str, word_class: str) -> float:
        if count := self.counts.get(lemma, {}).get(word_class):
            return log(count / self.total)
        return self._letters.call(LetterModel.log_probability, letters_of(lemma), self._numbers[word_class])

    def conversions(self) -> dict[tuple[str, str], float]:
        """The chance that a word has a given lemma of the first class, which is so far unseen in the second.

        By Good and Turing's estimate: as often as a lemma of the one was seen just once in the other.
        """
        once = Counter(
            (known, name)
            for lemma, name, count in self._seen
            if count == 1
            for known in self.counts[lemma].keys() - {name}
        )
        return {
            (known, name): count / self._kinds[known] / self.total
            for (known, name), count in once.items()
            if count > 1
        }

    def likely_stems(self, lemma: str, word_class: str) -> dict[str, float]:
        """A lemma's own stems, and those that lemmas with its ending have, with their shares."""
        seen, by_ending = self._stems_by_lemma
        own = seen.get((lemma, word_class), {})
        shares: dict[str, float] = defaultdict(float, own)
        endings = (
            by_ending.get((word_class, lemma[start:]))
            for start in range(max(0, len(lemma) - ENDING), len(lemma) + 1)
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
            for start in range(max(0, len(lemma) - ENDING), len(lemma) + 1):
                by_ending[word_class, lemma[start:]][change_of(lemma, stem)] += 1
        return seen, by_ending

    @cached_property
    def letter_model(self) -> LetterModel:
        lemmas = [(lemma, self._numbers[name]) for lemma, name, _ in self._seen]
        return LetterModel.of(lemmas, [self.novelty[name] for name in self._numbers])

    @cached_property
    def _letters(self) -> KernelRunner[LetterModel]:
        return KernelRunner(self.letter_model)
