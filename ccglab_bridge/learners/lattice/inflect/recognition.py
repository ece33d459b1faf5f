"""A check on whole forms: do their letters tell the tags that were asked for?

From a small table the network may leave a morpheme out, one plausible step at a time. Ridge regression
predicts a word's tags from the letter n-grams that it adds to its lemma, and its length from its tags. A
form's probability is multiplied by exp(-weight · error), so Basque `zakarzkien` yields to `zakarzkienat`,
whose `t` means "I".
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.phonology import Phonology
from ccglab_bridge.learners.lattice.segmented import SegmentedWord

_LONGEST_NGRAM = 4
_RIDGE, _LENGTH_WEIGHT = 4.0, 0.3


class TagRecognizer:
    def __init__(self, words: Sequence[SegmentedWord], phonology: Phonology) -> None:
        self._phonology = phonology
        self._tags = {
            tag: at for at, tag in enumerate(sorted({tag for word in words for tag in word.tags.tokens}))
        }
        self._ngrams: dict[str, int] = {}
        rows = [
            [
                self._ngrams.setdefault(ngram, len(self._ngrams))
                for ngram in self._added(self._ngrams_of(word.lemma), word.form)
            ]
            for word in words
        ]
        columns = np.array([column for row in rows for column in row], np.int32)
        letters = csr_array(
            (np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])), (len(rows), len(self._ngrams))
        )
        tags = np.array([self._indicators(word.tags) for word in words])
        self._usual = tags.mean(axis=0)
        # The dual form, since words are fewer than n-grams.
        kernel = (letters @ letters.T).toarray() + _RIDGE * np.eye(len(words))
        self._by_ngram = letters.T @ np.linalg.solve(kernel, tags - self._usual)
        growth = np.array([len(word.form) - len(word.lemma) for word in words])
        self._growth = np.linalg.solve(
            tags.T @ tags + 0.1 * _RIDGE * np.eye(len(self._tags)), tags.T @ growth
        )
        self._spread = float(np.std(tags @ self._growth - growth)) + 0.5

    def errors(self, lemma: str, tags: Tags, forms: Sequence[str]) -> list[float]:
        wanted = np.array(self._indicators(tags))
        length, unusual = len(lemma) + float(wanted @ self._growth), wanted - self._usual
        errors, own = [], self._ngrams_of(lemma)
        for form in forms:
            rows = [self._ngrams[ngram] for ngram in self._added(own, form) if ngram in self._ngrams]
            missed = self._by_ngram.take(rows, 0).sum(axis=0) - unusual
            errors.append(float(missed @ missed) + _LENGTH_WEIGHT * abs(len(form) - length) / self._spread)
        return errors

    def _indicators(self, tags: Tags) -> list[float]:
        own = set(tags.tokens)
        return [float(tag in own) for tag in self._tags]

    def _added(self, own: Counter[str], form: str) -> list[str]:
        """The n-grams that `form` has more often than its lemma, which has these."""
        return [ngram for ngram, count in self._ngrams_of(form).items() if count > own.get(ngram, 0)]

    def _ngrams_of(self, word: str) -> Counter[str]:
        text = f"\n{self._phonology.archiphonemic(word)}\n"
        return Counter(
            [text[at : at + n] for n in range(1, _LONGEST_NGRAM + 1) for at in range(len(text) - n + 1)]
        )
