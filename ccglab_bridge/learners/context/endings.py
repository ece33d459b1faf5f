"""Readings by analogy with words that end alike: successive abstraction, as in TnT (Brants 2000).

    p(rule | ending) = (count(ending, rule) + k·p(rule | shorter ending)) / (count(ending) + k)

A rule is a change of spelling with tags. `kitabı`, `kitap`, `NOUN|Case=Acc` gives "cut `bı`, add `p`", which
offers `dolap` for `dolabı`. It reads what a word model cannot: numbers, names and slips of the pen.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ccglab_bridge.data.sentences.glosses import shared_letters
from ccglab_bridge.learners.context.choices import RunningNumbers
from ccglab_bridge.learners.context.offers import Offers

_LONGEST_ENDING = 9
_RULES_OF_AN_ENDING = 20
_UNLIKELY = 0.01
_LEAST_STEM = 3
_PLACE_VALUES = np.cumprod(np.full(_LONGEST_ENDING, 0x9E3779B97F4A7C15, np.uint64))


class Edit(NamedTuple):
    """How a form becomes its lemma."""

    prefix: str
    cut: str
    add: str

    @classmethod
    def between(cls, form: str, lemma: str) -> "Edit":
        start = max(0, form.find(lemma[:_LEAST_STEM])) if len(lemma) >= _LEAST_STEM else 0
        size = shared_letters(form[start:], lemma)
        return cls(form[:start], form[start + size :], lemma[size:])

    def lemma(self, form: str) -> str:
        """Of a form that ends in `cut`; empty if the edit does not fit it otherwise."""
        end = len(form) - len(self.cut)
        fits = end > len(self.prefix) and form.startswith(self.prefix)
        return form[len(self.prefix) : end] + self.add if fits else ""


class EndingRule(NamedTuple):
    edit: Edit
    tags: str


class ByEnding(NamedTuple):
    shares: Offers
    longest: NDArray[np.intp]
    """For each word, the length of the longest ending that another has."""


class Endings:
    def __init__(self, words: Collection[tuple[str, EndingRule]]) -> None:
        numbers = RunningNumbers[EndingRule]()
        rules = np.array([numbers[rule] for _, rule in words], np.intp)
        self._rules = list(numbers)
        self._own: dict[str, list[int]] = defaultdict(list)
        for (form, _), number in zip(words, rules.tolist(), strict=True):
            self._own[form].append(number)
        hashes, present = _hashed_endings([form for form, _ in words])
        word, length = np.nonzero(present)
        self._hashes, ending, self._totals = np.unique(
            hashes[present], return_inverse=True, return_counts=True
        )
        holds_cut = length >= np.array([len(rule.edit.cut) for _, rule in words])[word]
        counts = csr_array(
            (np.ones(holds_cut.sum()), (ending[holds_cut], rules[word[holds_cut]])),
            (len(self._hashes), len(self._rules)),
        )
        self._kinds = np.diff(counts.indptr)
        self._counts = _largest(counts, _RULES_OF_AN_ENDING, 0)

    def readings(self, forms: Sequence[str], most: int) -> ByEnding:
        """By each form's `most` likeliest rules, as if it had not been among the words."""
        if not self._rules:
            return ByEnding({}, np.zeros(len(forms), np.intp))
        estimate, longest = self._estimate(forms)
        best = _largest(estimate, most, _UNLIKELY).tocoo()
        rules = [self._rules[number] for number in best.col.tolist()]
        found = zip(best.row.tolist(), rules, best.data.tolist(), strict=True)
        shares = {
            (word, lemma, tags): share
            for word, (edit, tags), share in found
            if (lemma := edit.lemma(forms[word]))
        }
        return ByEnding(shares, longest)

    def _estimate(self, forms: Sequence[str]) -> tuple[csr_array, NDArray[np.intp]]:
        """The equation unrolled: a weighted sum of the counts of each form's endings."""
        own_rules = [self._own.get(form, ()) for form in forms]
        sizes = np.array(list(map(len, own_rules)), np.intp)
        own = csr_array(
            (
                np.ones(sizes.sum()),
                [rule for each in own_rules for rule in each],
                np.append(0, sizes.cumsum()),
            ),
            (len(forms), len(self._rules)),
        )
        hashes, present = _hashed_endings(forms)
        endings = np.searchsorted(self._hashes, hashes) % len(self._hashes)
        totals = self._totals[endings] - sizes[:, None]
        known = present & (self._hashes[endings] == hashes) & (totals > 0)
        word, _ = np.nonzero(known)
        counts = self._counts[endings[known]]
        others = counts - own[word].minimum(counts)
        trust = np.ones(known.shape)
        trust[known] += (self._kinds[endings[known]] - np.diff(counts.indptr) + np.diff(others.indptr)) / 2
        passed_on = np.where(known, trust / (totals * known + trust), 1)
        weights = np.cumprod(passed_on[:, ::-1], axis=1)[:, ::-1] / trust
        mixing = csr_array((weights[known], (word, np.arange(len(word)))), (len(forms), len(word)))
        return mixing @ others, np.maximum(known.sum(axis=1) - 1, 0)


def _hashed_endings(forms: Sequence[str]) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """A row for each form's endings, from the empty one up, and which it has. All digits are alike."""
    backward = np.array([form[::-1] + "^" for form in forms], f"U{_LONGEST_ENDING}")
    letters = backward.view(np.uint32).reshape(-1, _LONGEST_ENDING)
    letters[(letters >= ord("0")) & (letters <= ord("9"))] = ord("0")
    hashes, empty = np.cumsum(letters * _PLACE_VALUES, axis=1), ((0, 0), (1, 0))
    return np.pad(hashes, empty), np.pad(letters > 0, empty, constant_values=True)


def _largest(matrix: csr_array, most: int, least_share: float) -> csr_array:
    """Only the `most` largest of each row, and none under that share of its top."""
    sizes = np.diff(matrix.indptr)
    row = np.repeat(np.arange(len(sizes)), sizes)
    order = np.argsort(row - matrix.data / (2 * matrix.data.max(initial=1)), kind="stable")
    values, first = matrix.data[order], matrix.indptr[row]
    kept = (np.arange(len(row)) - first < most) & (values >= least_share * values[first])
    return csr_array((values[kept], (row[kept], matrix.indices[order[kept]])), matrix.shape)
