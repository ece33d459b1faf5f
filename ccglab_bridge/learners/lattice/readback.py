"""Whether a generated form reads back as the tags that were asked for, by ridge regression."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.words import Word

MOST_WORDS = 2000
"""With more, the speller seldom gets a whole morpheme wrong, and reading back does no good."""
LONGEST_RUN = 4
TAGS_PENALTY, LENGTH_PENALTY = 5.0, 0.3
TAGS_WEIGHT, LENGTH_WEIGHT = 0.9, 0.4


def runs(text: str, length: int) -> list[str]:
    """The runs of letters in `text`, whose ends count as letters."""
    padded = f"\n{text}\n"
    return [padded[start : start + length] for start in range(len(padded) - length + 1)]


def _all_runs(text: str) -> set[str]:
    return {run for length in range(1, LONGEST_RUN + 1) for run in runs(text, length)}


class Readback:
    """Predicts tags from the runs of letters that a form adds to its lemma, and its length from its tags."""

    def __init__(self, words: Sequence[Word]) -> None:
        added = [_all_runs(word.form) - _all_runs(word.lemma) for word in words]
        repeated = sorted(
            run for run, count in Counter(r for each in added for r in each).items() if count > 1
        )
        self._runs = {run: index for index, run in enumerate(repeated)}
        self._tags = sorted({tag for word in words for tag in Tags(word.tags).parts})
        tags = np.array([self._vector(Tags(word.tags).parts) for word in words])
        letters = np.zeros((len(words), len(repeated)), np.float32)
        for row, each in zip(letters, added, strict=True):
            row[self._columns(each)] = 1
        self._usual = tags.mean(axis=0)
        likeness = letters @ letters.T + TAGS_PENALTY * np.eye(len(words))
        self._tags_by_run = letters.T @ np.linalg.solve(likeness, tags - self._usual)
        growth = np.array([len(word.form) - len(word.lemma) for word in words])
        self._growth = np.linalg.solve(
            tags.T @ tags + LENGTH_PENALTY * np.eye(len(self._tags)), tags.T @ growth
        )
        self._spread = float(np.sqrt(np.mean((tags @ self._growth - growth) ** 2))) + 0.5

    def _vector(self, bundle: Iterable[str]) -> NDArray[np.float64]:
        present = set(bundle)
        return np.array([tag in present for tag in self._tags], dtype=np.float64)

    def _columns(self, added: set[str]) -> list[int]:
        return sorted([self._runs[run] for run in added if run in self._runs])

    def costs(self, lemma: str, bundle: Iterable[str], forms: Iterable[str]) -> dict[str, float]:
        """How far each form is from the bundle, in the units of a log probability."""
        wanted, own = self._vector(bundle), _all_runs(lemma)
        length, unusual = len(lemma) + float(wanted @ self._growth), wanted - self._usual
        costs = {}
        for form in forms:
            error = self._tags_by_run[self._columns(_all_runs(form) - own)].sum(axis=0) - unusual
            costs[form] = (
                TAGS_WEIGHT * float(error @ error) + LENGTH_WEIGHT * abs(len(form) - length) / self._spread
            )
        return costs
