"""Rules by analogy with words that end alike: successive abstraction, as in TnT (Brants 2000).

    p(rule | ending) = (count(ending, rule) + k·p(rule | shorter ending)) / (count(ending) + k)

A rule is a change of spelling with tags. `kitabı`, `kitap`, `NOUN|Case=Acc` gives "cut `bı`, add `p`", which
offers `dolap` for `dolabı`. It reads what a word model cannot: numbers, names and slips of the pen.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.arrays import Column, Indices, distinct, largest, stretches
from ccglab_bridge.learners.context.key_tables import ABSENT, KeyCounts, KeyIndex
from ccglab_bridge.learners.context.text_keys import Keys, Texts, paired, pieces_of

_DIGIT = re.compile("[0-9]")
_LONGEST = 9
_RULES_OF_AN_ENDING = 20
_UNLIKELY = 0.01
"""Of the likeliest rule's share."""
_NEGLIGIBLE = 3e-4
"""A term of the sum."""


class ByEnding(NamedTuple):
    word: Indices
    rule: Indices
    share: Column
    longest: Indices
    """For each word asked, the length of the longest ending that another has."""


@dataclass(frozen=True)
class Endings:
    endings: KeyIndex
    totals: NDArray[np.int32]
    kinds: NDArray[np.int32]
    """How many distinct rules each ending has."""
    bounds: NDArray[np.int32]
    """Of each ending's commonest in `rules` and `counts`."""
    rules: NDArray[np.int32]
    counts: NDArray[np.int32]
    forms: KeyCounts
    own: KeyIndex
    """Each form with each of its rules."""
    sole_kinds: KeyCounts
    """For a form and one of its endings, how many rules no other form with that ending has."""

    @classmethod
    def of(cls, forms: Sequence[str], rules: Indices, cut_sizes: Indices) -> "Endings":
        """A form stands once for each of its rules. An ending counts only the rules that cut no more."""
        keys, (word, length, own_endings) = pieces_of(forms).keys, _endings(forms)
        endings, ending = KeyIndex.of(own_endings)
        totals = np.bincount(ending, minlength=len(endings) + 1)
        fits = length >= cut_sizes[word]
        word, length, ending = word[fits], length[fits], ending[fits]
        first, cell = distinct(ending * (rules.max(initial=0) + 1) + rules[word])
        counts = np.bincount(cell)
        sole = first[counts == 1]
        kinds = np.bincount(ending[first], minlength=len(endings) + 1)
        common = largest(ending[first], counts, _RULES_OF_AN_ENDING)
        bounds = np.append(0, np.minimum(kinds, _RULES_OF_AN_ENDING).cumsum())
        return cls(
            endings,
            totals.astype(np.int32),
            kinds.astype(np.int32),
            bounds.astype(np.int32),
            rules[word[first[common]]].astype(np.int32),
            counts[common].astype(np.int32),
            KeyCounts.of(keys),
            KeyIndex.of(paired(keys, rules))[0],
            KeyCounts.of(paired(keys[word[sole]], length[sole])),
        )

    def likeliest(self, forms: Sequence[str], most: int) -> ByEnding:
        """Each form's `most` likeliest rules, as if it had not been among the words."""
        keys, (word, length, own_endings) = pieces_of(forms).keys, _endings(forms)
        ending, uses = self.endings.find(own_endings), self.forms[keys]
        others = self.totals[ending] - uses[word]
        word, length, ending, others = (each[others > 0] for each in (word, length, ending, others))
        trust = 1 + (self.kinds[ending] - self.sole_kinds[paired(keys[word], length)]) / 2
        # The equation unrolled is a weighted sum of the counts of a form's endings.
        passed_on = np.ones((len(forms), _LONGEST + 1))
        passed_on[word, length] = trust / (others + trust)
        weights = passed_on[:, ::-1].cumprod(axis=1)[:, ::-1][word, length] / trust
        starts, ends = self.bounds[ending].astype(np.intp), self.bounds[ending + 1]
        term, at = stretches(starts, (ends - starts) * (weights * others >= _NEGLIGIBLE))
        weighty = np.flatnonzero(weights[term] * self.counts[at] >= _NEGLIGIBLE)
        term, rule, count = term[weighty], self.rules[at[weighty]].astype(np.intp), self.counts[at[weighty]]
        first, cell = distinct(word[term] * (rule.max(initial=0) + 1) + rule)
        owner, rule = word[term[first]], rule[first]
        is_own = self.own.find(paired(keys[owner], rule)) != ABSENT
        share = np.bincount(cell, weights[term] * (count - is_own[cell])).astype(float)
        best = largest(owner, share, most, _UNLIKELY)
        best = best[share[best] > 0]
        longest = np.bincount(word, minlength=len(forms)).clip(1) - 1
        return ByEnding(owner[best], rule[best], share[best], longest)


def _endings(forms: Sequence[str]) -> tuple[Indices, Indices, Keys]:
    """Each form's endings from the empty one up, after its row and their length. All digits are alike."""
    marked = Texts.of(["^" + (form if form.isalpha() else _DIGIT.sub("0", form)) for form in forms])
    word, length = stretches(np.zeros_like(marked.sizes), np.minimum(marked.sizes + 1, _LONGEST + 1))
    return word, length, marked.tails(length, word).keys
