"""Readings by analogy with words that end alike: successive abstraction, as in TnT (Brants 2000).

    p(rule | ending) = (count(ending, rule) + k·p(rule | shorter ending)) / (count(ending) + k)

A rule is a change of spelling with tags. `kitabı`, `kitap`, `NOUN|Case=Acc` gives "cut `bı`, add `p`", which
offers `dolap` for `dolabı`. It reads what a word model cannot: numbers, names and slips of the pen.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from operator import itemgetter
from typing import NamedTuple

from ccglab_bridge.data.sentences.glosses import shared_letters

_LONGEST_ENDING = 9

_KEPT = 12
_UNLIKELY = 0.01
_DIGIT = re.compile(r"\d")
# Among so many words, one more or less changes nothing.
_CROWD = 60


class Edit(NamedTuple):
    """How a form becomes its lemma."""

    prefix: str
    cut: str
    add: str

    @classmethod
    def between(cls, form: str, lemma: str) -> "Edit":
        start, size = 0, shared_letters(form, lemma)
        if size < min(3, len(lemma)):
            match = SequenceMatcher(None, form, lemma, autojunk=False).find_longest_match()
            if match.b == 0 and match.size >= 3:
                start, size = match.a, match.size
        return cls(form[:start], form[start + size :], lemma[size:])

    def lemma(self, form: str) -> str:
        """Of a form that ends in `cut`; empty if the edit does not fit it otherwise."""
        end = len(form) - len(self.cut)
        fits = end > len(self.prefix) and form.startswith(self.prefix)
        return form[len(self.prefix) : end] + self.add if fits else ""


class EndingRule(NamedTuple):
    edit: Edit
    tags: str


class Endings:
    def __init__(self, words: Iterable[tuple[str, EndingRule]]) -> None:
        self._rules: dict[str, dict[EndingRule, int]] = defaultdict(dict)
        self._totals: Counter[str] = Counter()
        self._estimates: dict[str, dict[EndingRule, float]] = {}
        for form, rule in words:
            endings = _endings(form)
            self._totals.update(endings)
            for ending in endings[len(rule.edit.cut) :]:
                counts = self._rules[ending]
                counts[rule] = counts.get(rule, 0) + 1

    def rules(self, form: str, own: Collection[EndingRule]) -> tuple[dict[EndingRule, float], int]:
        """The likeliest rules, and the length of the longest known ending, without the form's `own` rules."""
        estimate: dict[EndingRule, float] = {}
        longest = 0
        for ending in _endings(form):
            total = self._totals.get(ending, 0)
            if total <= len(own):
                break
            longest = len(ending)
            if own and total < _CROWD:
                estimate = self._refined(estimate, ending, own)
            elif ending in self._estimates:
                estimate = self._estimates[ending]
            else:
                estimate = self._estimates[ending] = self._refined(estimate, ending, ())
        return estimate, longest

    def _refined(
        self, shorter: dict[EndingRule, float], ending: str, own: Collection[EndingRule]
    ) -> dict[EndingRule, float]:
        counts = self._rules.get(ending, {})
        trust = 1 + (len(counts) - sum(counts.get(rule) == 1 for rule in own)) / 2
        total = self._totals[ending] - len(own) + trust
        estimate = {rule: share * trust / total for rule, share in shorter.items()}
        for rule, count in counts.items():
            if others := count - (rule in own):
                estimate[rule] = estimate.get(rule, 0) + others / total
        ranked = sorted(estimate.items(), key=itemgetter(1), reverse=True)[:_KEPT]
        return {rule: share for rule, share in ranked if share >= _UNLIKELY * ranked[0][1]}


def _endings(form: str) -> list[str]:
    """From the empty one up, with all digits alike."""
    form = "^" + _DIGIT.sub("0", form)
    return [form[start:] for start in range(len(form), max(len(form) - _LONGEST_ENDING, 0) - 1, -1)]
