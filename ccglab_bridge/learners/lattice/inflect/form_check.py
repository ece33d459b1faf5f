"""A second opinion on whole forms, from their letter n-grams and without their cuts.

From a small table the network may leave a morpheme out, or join two that do not fit, one plausible step at a
time. Two ridge regressions judge the n-grams that a form adds to its lemma. One reads the tags from them, so
Basque `zakarzkien` yields to `zakarzkienat`, whose `t` means "I". The other predicts them by analogy, from
words with like tags and like lemmas. A form's probability is multiplied by exp(-weight · error).
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.arrays import RunningNumbers
from ccglab_bridge.learners.lattice.phonology import Phonology
from ccglab_bridge.learners.lattice.segmented import SegmentedWord

_LONGEST_NGRAM, _LONGEST_ENDING = 3, 4
_RECOGNITION_RIDGE, _ANALOGY_RIDGE = 4.0, 0.1
_TAG_DECAY = 0.1
"""Each tag that two words do not share makes them less alike by about this share."""
_LENGTH_WEIGHT, _ANALOGY_WEIGHT = 0.3, 0.25
_UNHEARD = {1: 0.0, 2: 1.5, 3: 0.5}
"""By its length, the error for an n-gram that no word of the table has."""
_TELLING_WORDS = 1000
"""Among fewer words, a right form is often unlike all the others."""
_RICH_PARADIGM = 100
"""A lemma with so many words is better judged by them than by a sample of the table."""


class _TagRecognizer:
    """Reads a word's tags from its n-grams, and expects its length from its tags."""

    def __init__(self, words: Sequence[SegmentedWord], tags: NDArray[Any], ngrams: Any) -> None:
        self._usual = tags.mean(axis=0)
        # The dual form, since words are fewer than n-grams.
        kernel = (ngrams @ ngrams.T).toarray() + _RECOGNITION_RIDGE * np.eye(len(words))
        self._by_ngram = ngrams.T @ np.linalg.solve(kernel, tags - self._usual)
        growth = np.array([len(word.form) - len(word.lemma) for word in words])
        ridge = 0.1 * _RECOGNITION_RIDGE * np.eye(tags.shape[1])
        self._growth = np.linalg.solve(tags.T @ tags + ridge, tags.T @ growth)
        self._spread = float(np.std(tags @ self._growth - growth)) + 0.5

    def errors(
        self, tags: NDArray[Any], ngrams: NDArray[Any], added: NDArray[Any], growth: NDArray[Any]
    ) -> Any:
        missed = added @ self._by_ngram[ngrams] - (tags - self._usual)
        return (missed**2).sum(axis=1) + _LENGTH_WEIGHT * abs(growth - tags @ self._growth) / self._spread


class _Analogy:
    """Kernel ridge regression: words are alike by their tags, times their lemmas' endings."""

    def __init__(self, lemmas: Sequence[str], tags: NDArray[Any], ngrams: Any) -> None:
        self._tags, self._sizes = tags, tags.sum(axis=1)
        self._numbers = RunningNumbers[tuple[int, str]]()
        self._endings = np.array([self._numbers.of(_endings(lemma)) for lemma in lemmas]).T.copy()
        kernel = self._likeness(lemmas, tags) + _ANALOGY_RIDGE * np.eye(len(lemmas))
        self._by_ngram = ngrams.T @ np.linalg.inv(kernel).astype(np.float32)

    def _likeness(self, lemmas: Sequence[str], tags: NDArray[Any]) -> Any:
        """A row for each word asked about, and a column for each of the table's."""
        asked = np.array([[self._numbers.get(each, -1) for each in _endings(lemma)] for lemma in lemmas])
        same = asked[:, :, None] == self._endings
        shared = 1 + same[:, 1:].sum(axis=1, dtype=np.float32) / 2 + same[:, 0]
        unshared = self._sizes + tags.sum(axis=1, keepdims=True) - 2 * (tags @ self._tags.T)
        return shared * np.exp(-_TAG_DECAY * unshared)

    def errors(self, lemma: str, tags: NDArray[Any], ngrams: NDArray[Any], added: NDArray[Any]) -> Any:
        (likeness,) = self._likeness([lemma], tags[None])
        return ((added - self._by_ngram[ngrams] @ likeness) ** 2).sum(axis=1)


def _endings(lemma: str) -> list[tuple[int, str]]:
    """By length, where 0 is the whole."""
    return [(size, lemma[-size:]) for size in range(_LONGEST_ENDING + 1)]


class FormCheck:
    def __init__(self, words: Sequence[SegmentedWord], phonology: Phonology) -> None:
        self._merged = phonology.archiphonemic
        self._tags = sorted({tag for word in words for tag in word.tags.tokens})
        self._trust = min(1.0, len(words) / _TELLING_WORDS) ** 0.5
        self._heard: set[str] = set()
        self._columns: dict[str, int] = {}
        cells, counts = [], []
        for row, word in enumerate(words):
            lemma, form = self._ngrams_of(word.lemma), self._ngrams_of(word.form)
            self._heard.update(lemma, form)
            for ngram, count in (form - lemma).items():
                cells.append((row, self._columns.setdefault(ngram, len(self._columns))))
                counts.append(count)
        # The last column stays empty, for all other n-grams.
        places: Any = tuple(np.array(cells, np.int32).reshape(-1, 2).T)
        ngrams = csr_array((np.array(counts, np.float32), places), (len(words), len(self._columns) + 1))
        tags = np.array([self._indicators(word.tags) for word in words])
        self._recognizer = _TagRecognizer(words, tags, ngrams)
        self._analogy = _Analogy([self._merged(word.lemma) for word in words], tags, ngrams)

    def errors(self, lemma: str, tags: Tags, forms: Sequence[str]) -> list[float]:
        """They compare only with each other."""
        own, wanted = self._ngrams_of(lemma), self._indicators(tags)
        counts = [self._ngrams_of(form) - own for form in forms]
        ngrams = list({ngram: None for each in counts for ngram in each})
        added = np.array([[each.get(ngram, 0) for ngram in ngrams] for each in counts], np.float32)
        columns = np.array([self._columns.get(ngram, -1) for ngram in ngrams], np.intp)
        unheard = [0 if ngram in self._heard or ngram in own else _UNHEARD[len(ngram)] for ngram in ngrams]
        growth = np.array([len(form) - len(lemma) for form in forms])
        misread = self._recognizer.errors(wanted, columns, added, growth)
        unlike = self._analogy.errors(self._merged(lemma), wanted, columns, added)
        return list((misread + self._trust * (_ANALOGY_WEIGHT * unlike + added @ unheard)).tolist())

    def _indicators(self, tags: Tags) -> NDArray[np.float32]:
        return np.array(list(map(set(tags.tokens).__contains__, self._tags)), np.float32)

    def _ngrams_of(self, word: str) -> Counter[str]:
        text = f"\n{self._merged(word)}\n"
        return Counter(
            [text[at : at + n] for n in range(1, _LONGEST_NGRAM + 1) for at in range(len(text) - n + 1)]
        )


class FormChecks:
    """The check for each lemma. Since a regression's cost is cubic, none has more than `most` words."""

    def __init__(self, words: Sequence[SegmentedWord], phonology: Phonology, most: int) -> None:
        self._words, self._phonology, self._most = words, phonology, most
        self._by_lemma = defaultdict(list)
        for word in words if len(words) > most else ():
            self._by_lemma[word.lemma].append(word)
        self._fitted = cache(self._fit)

    def of(self, lemma: str) -> FormCheck:
        return self._fitted(lemma if len(self._by_lemma.get(lemma, ())) >= _RICH_PARADIGM else "")

    def _fit(self, lemma: str) -> FormCheck:
        words = self._by_lemma[lemma] if lemma else self._words
        return FormCheck(words[:: ceil(len(words) / self._most)], self._phonology)
