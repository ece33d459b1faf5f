"""One segmentation for a new word: the candidate with the highest mean cosine (the thesis's equation 6.1)."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, TypeAlias

from ccglab_bridge.data.schemes import RootedWord
from ccglab_bridge.data.splits import Split
from ccglab_bridge.learners.morphogenlex.segment import Segmented, Segmenter, all_splits

Candidates: TypeAlias = Literal["seen", "lexicon", "all", "counted"]
"""Which of the splits that pass the threshold compete; the thesis does not say.

`all`: every one. `lexicon`: those whose suffixes all have entries. `seen`: of those, the ones whose
chain of suffixes some training pair has, if there are any. `counted`: as `seen`, among splits with the
true number of suffixes, which gives away part of the answer.
"""
Chain: TypeAlias = tuple[str, ...]
"""A category, then the suffixes of one training pair."""

_REASONS = (
    "a lower mean cosine",
    "no training word has this chain of suffixes",
    "a suffix is not in the lexicon",
    "the wrong number of suffixes",
)
_CANDIDATE, _UNSEEN_CHAIN, _UNKNOWN_SUFFIX, _MISCOUNTED, _FAILED = range(5)


def chains_of(segmented: Iterable[Segmented]) -> frozenset[Chain]:
    return frozenset((word.category, *segments[1:]) for word, segments in segmented)


class SplitSelector:
    def __init__(
        self, segmenter: Segmenter, chains: frozenset[Chain], candidates: Candidates = "seen"
    ) -> None:
        self.segmenter = segmenter
        self.chains = chains
        self._candidates = candidates
        self._suffixes = {(chain[0], suffix) for chain in chains for suffix in chain[1:]}
        self._most_suffixes = max(map(len, chains), default=2) - 1

    def _standing(self, word: RootedWord, split: Split) -> int:
        suffixes = split.segments[1:]
        if not split.kept:
            return _FAILED
        if self._candidates == "all":
            return _CANDIDATE
        if self._candidates == "counted" and len(suffixes) != len(word.functions):
            return _MISCOUNTED
        if any((word.category, suffix) not in self._suffixes for suffix in suffixes):
            return _UNKNOWN_SUFFIX
        seen = self._candidates == "lexicon" or (word.category, *suffixes) in self.chains
        return _CANDIDATE if seen else _UNSEEN_CHAIN

    def order(self, word: RootedWord, split: Split) -> tuple[int, float]:
        """Lower is better."""
        return self._standing(word, split), -(split.mean or 0.0)

    def splits(self, word: RootedWord) -> list[Split]:
        """The splits whose inner prefixes have vectors, best first; only the chosen one, if any, is kept.

        None has more suffixes than a training word. Of equals, the one with fewer or earlier cuts wins.
        """
        judged = (
            self.segmenter.judge(word, segments)
            for suffixes in range(1, self._most_suffixes + 1)
            for segments in all_splits(word, suffixes, self.segmenter.vectors)
        )
        ranked = []
        for place, split in enumerate(sorted(judged, key=lambda split: self.order(word, split))):
            standing = self._standing(word, split)
            settled = standing == _FAILED or (place == 0 and standing <= _UNSEEN_CHAIN)
            ranked.append(split if settled else replace(split, reason=_REASONS[standing]))
        return ranked

    def choose(self, word: RootedWord) -> Split | None:
        return next((split for split in self.splits(word) if split.kept), None)
