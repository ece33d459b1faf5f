"""Entries for tokens that say no constant.

`en` (most) stands before `!largest` and `!highest`, so it is a cue of their kinds. Other empty tokens join
whatever is before them or, at the start, the sentence. More choice would only fill the chart.
"""

import math
from collections.abc import Iterator

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Functor, atom
from ccglab_bridge.ccg.terms import IDENTITY
from ccglab_bridge.learners.sentences.alignment import TokenAlignment
from ccglab_bridge.learners.sentences.forests import Host
from ccglab_bridge.learners.sentences.kinds import SENTENCE
from ccglab_bridge.learners.sentences.proposals import Proposal, new_entry
from ccglab_bridge.learners.sentences.tokens import Vocabulary

_AFTER_ANYTHING = Functor(atom("@X"), BACKWARD, atom("@X"), "*")
_AT_THE_START = Functor(SENTENCE, FORWARD, SENTENCE, "*")

_LEAST_CUE_COUNT = 1.0
_LEAST_LIFT = 4.0
"""How much likelier a cue is beside its host than anywhere."""
_SEEN = 0.2
"""The expected count from which a token was empty."""
_DISCOUNT, _NEVER = 0.5, 0.003
"""What its count loses, since it may come of a wrong alignment, and the count of one that never was."""
_SUFFIX_COUNT = 0.5
"""Added for a suffix, which a grammar often needs and a meaning does not."""
_PASSING_OVER = -0.7
"""A token may join any of the phrases that end before it, and should not gain by that."""


class EmptyTokens:
    """If the sentences are `wordy`, any token may turn out empty."""

    def __init__(self, alignment: TokenAlignment, vocabulary: Vocabulary, wordy: bool) -> None:
        self._alignment, self._vocabulary, self._wordy = alignment, vocabulary, wordy
        self._cues = {
            (root, host): cue.rate
            for (root, host), cue in alignment.cues.items()
            if cue.seen > _LEAST_CUE_COUNT and cue.rate > _LEAST_LIFT * self._rate(root)
        }

    def _rate(self, text: str, root: str = "") -> float:
        """Of its being passed over."""
        count = self._alignment.empty[root or text]
        count = max(count - _DISCOUNT, _SEEN * min(count, 1)) + _NEVER + _SUFFIX_COUNT * text.startswith("-")
        return count / self._alignment.phrases

    def proposals(self) -> Iterator[Proposal]:
        for (root, host), rate in self._cues.items():
            category = Functor(host.kind, host.direction, host.kind, "*" if host.kind == SENTENCE else "")
            for text in self._vocabulary.texts[root]:
                entry = new_entry(text, category, IDENTITY, math.log(rate))
                yield Proposal(entry, ("empty", ("empty", root), "cue", ("cue", root, host)))
        for root, texts in self._vocabulary.texts.items():
            is_reserve = self._alignment.empty[root] < _SEEN
            may_start = not is_reserve and (root, Host(SENTENCE, FORWARD)) not in self._cues
            for text in texts if self._wordy or not is_reserve else ():
                for category in [_AFTER_ANYTHING, *[_AT_THE_START] * (may_start and text[0] != "-")]:
                    entry = new_entry(
                        text, category, IDENTITY, math.log(self._rate(text, root)) + _PASSING_OVER
                    )
                    features = "empty", ("empty", root), ("passed over", root, category.direction)
                    yield Proposal(entry, features, is_reserve=is_reserve)
