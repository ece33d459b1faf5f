"""Generation by analogy: change a known form of the lemma as other lemmas' forms change."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import nsmallest
from itertools import islice
from typing import TypeAlias

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.edits import Change, change_of
from ccglab_bridge.learners.lattice.words import COPIES, Word

Bundle: TypeAlias = frozenset[str]
_Examples: TypeAlias = dict[Change, list[str]]
"""Each change, with the texts that it was seen to apply to."""

SOURCES = 6
"""How many of a lemma's known forms are consulted."""
EXAMPLES = 300
PAIRS = 60
LIKENESS = 3.0
"""An example counts this many times more for each final letter that it shares with the source."""


class Analogy:
    def __init__(self, words: Iterable[Word]) -> None:
        self.forms: dict[Bundle, dict[str, str]] = defaultdict(dict)
        self.bundles: dict[str, list[Bundle]] = defaultdict(list)
        self._tokens: dict[tuple[str, Bundle], Counter[str]] = defaultdict(Counter)
        for word in sorted(words, key=lambda word: -word.tokens):
            bundle, form = frozenset(Tags(word.tags).parts), word.form
            self._tokens[word.lemma, bundle][form] += word.tokens
            # A change cannot copy letters, so a reduplicated form is no example for other lemmas.
            copies = any(mark in affix.text for affix in word.prefixes + word.suffixes for mark in COPIES)
            if not copies and word.lemma not in self.forms[bundle]:
                self.forms[bundle][word.lemma] = form
                self.bundles[word.lemma].append(bundle)
        self._from_lemmas = lru_cache(4096)(self._lemma_examples)
        self._from_forms = lru_cache(4096)(self._form_examples)

    def attested(self, lemma: str, bundle: Bundle) -> dict[str, int]:
        """The forms that the table itself gives, with their counts."""
        return self._tokens.get((lemma, bundle), {})

    def from_lemma(self, lemma: str, bundle: Bundle) -> dict[str, float]:
        """Forms made as the same bundle was made from other lemmas, with their shares of the vote."""
        return _vote(lemma, self._from_lemmas(bundle))

    def from_relatives(self, lemma: str, bundle: Bundle) -> dict[str, float]:
        """The summed votes of the lemma's nearest forms, by pairs of forms whose tags differ likewise."""
        votes: dict[str, float] = defaultdict(float)
        others = [known for known in self.bundles.get(lemma, ()) if known != bundle]
        for known in nsmallest(SOURCES, others, key=lambda known: len(known ^ bundle)):
            examples = self._from_forms(known - bundle, bundle - known)
            for form, share in _vote(self.forms[known][lemma], examples).items():
                votes[form] += share
        return votes

    def _lemma_examples(self, bundle: Bundle) -> _Examples:
        return _examples(islice(self.forms.get(bundle, {}).items(), EXAMPLES))

    def _form_examples(self, lost: Bundle, gained: Bundle) -> _Examples:
        def pairs() -> Iterator[tuple[str, str]]:
            for bundle, sources in self.forms.items():
                if (
                    lost <= bundle
                    and gained.isdisjoint(bundle)
                    and (targets := self.forms.get(bundle - lost | gained))
                ):
                    yield from ((form, targets[lemma]) for lemma, form in sources.items() if lemma in targets)

        return _examples(islice(pairs(), PAIRS))


def _examples(pairs: Iterable[tuple[str, str]]) -> _Examples:
    examples = defaultdict(list)
    for source, target in pairs:
        examples[change_of(source, target)].append(source)
    return examples


def _vote(source: str, examples: _Examples) -> dict[str, float]:
    votes: dict[str, float] = defaultdict(float)
    total = 1.0
    for change, texts in examples.items():
        if form := change.apply(source):
            weight = sum(LIKENESS ** _shared(source, text, change) for text in texts)
            votes[form] += weight
            total += weight
        else:
            total += len(texts) / 2
    return {form: weight / total for form, weight in votes.items() if weight > total / 100}


def _shared(one: str, other: str, change: Change) -> int:
    end = start = 0
    most = min(len(one), len(other), 6)
    while end < most and one[-1 - end] == other[-1 - end]:
        end += 1
    while (change.old_head or change.new_head) and start < most and one[start] == other[start]:
        start += 1
    return end + start
