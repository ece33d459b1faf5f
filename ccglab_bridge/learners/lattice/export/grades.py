"""Stem grades: changes to a stem that settle what its nearest affix, or the lack of one, means.

`katab-a` is active and `kutib-a` passive, so the two stems get different grades, and `a` an entry for each.
"""

from collections import Counter, defaultdict
from functools import cached_property
from math import log
from typing import TypeAlias

from ccglab_bridge.learners.lattice.edits import Change, change_of
from ccglab_bridge.learners.lattice.export.positions import STEM, Morpheme, Position, Positions
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import Glosser

_Meanings: TypeAlias = Counter[Morpheme | None]
_ENOUGH = 3
_LEAST_SHARE = 0.01
"""Of a class's words. A rarer change is not worth a feature on every stem."""
_DECISIVE = 0.9
_OTHER = "0"


Grades: TypeAlias = dict[str, dict[Change, str]]
"""By word class."""


def grade_of(grades: Grades, word_class: str, change: Change) -> dict[str, str]:
    """A stem's feature, if its class has grades."""
    return {"grade": own.get(change, _OTHER)} if (own := grades.get(word_class)) else {}


class StemGrades:
    def __init__(self, factors: Factors, glosser: Glosser) -> None:
        self._factors = factors
        self.positions = Positions(factors, glosser)

    def corrections(
        self, host: Position, text: str, meaning: Morpheme | None
    ) -> list[tuple[dict[str, str], float]]:
        """For each grade that matters to this affix, the log of how much likelier it makes the meaning."""
        word_class = host.word_class
        if host.slot != STEM or (word_class, text) not in self._decisive:
            return [({}, 0.0)]
        by_grade: dict[str, _Meanings] = {
            grade: Counter() for grade in (_OTHER, *self.grades[word_class].values())
        }
        for change, meanings in self._meanings[word_class, text].items():
            by_grade[grade_of(self.grades, word_class, change)["grade"]].update(meanings)
        every = sum(by_grade.values(), Counter())
        usual = (every[meaning] + 0.1) / every.total()
        return [
            ({"grade": grade}, log((own[meaning] / usual + 1) / (own.total() + 1)))
            for grade, own in by_grade.items()
        ]

    @cached_property
    def _meanings(self) -> dict[tuple[str, str], dict[Change, _Meanings]]:
        """By class, innermost morph and stem change."""
        found: dict[tuple[str, str], dict[Change, _Meanings]] = defaultdict(lambda: defaultdict(Counter))
        words = self._factors.regular.words
        kinds = Counter([(word.tags, word.morphs, change_of(word.lemma, word.stem)) for word in words])
        for (tags, morphs, change), count in kinds.items():
            first = next(iter(self.positions.morphemes(tags, morphs)), None)
            affix = self._factors.classes.class_of(tags), morphs[0].text if morphs else ""
            found[affix][change][first] += count
        return found

    @cached_property
    def _decisive(self) -> dict[tuple[str, str], list[Change]]:
        """The changes after which an affix nearly always has another meaning than its usual one."""
        found, words = defaultdict(list), Counter[str]()
        for tags, count in self._factors.bundles.items():
            words[self._factors.classes.class_of(tags)] += count
        for affix, by_change in self._meanings.items():
            enough = max(_ENOUGH, _LEAST_SHARE * words[affix[0]])
            usual = sum(by_change.values(), Counter()).most_common(1)[0][0]
            for change, meanings in by_change.items():
                if meanings.total() >= enough and meanings[usual] <= (1 - _DECISIVE) * meanings.total():
                    found[affix].append(change)
        return dict(found)

    @cached_property
    def grades(self) -> Grades:
        changes: dict[str, set[Change]] = defaultdict(set)
        for (word_class, _), decisive in self._decisive.items():
            changes[word_class].update(decisive)
        return {
            name: {change: str(number) for number, change in enumerate(sorted(own), 1)}
            for name, own in changes.items()
        }
