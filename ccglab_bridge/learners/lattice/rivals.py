"""Paradigmatic rivals, by the commutation test: tags that take each other's place and never meet.

`V;PST;1SG` and `V;PST;3SG` share the frame `V;PST;_`, so 1SG and 3SG are rivals.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from ccglab_bridge.learners.lattice.morphotactics.dimensions import Dimensions

_SHARED = 0.2
"""The least share of the rarer tag's frames in which its rival must stand too."""


class Rivals:
    def __init__(self, bundles: Iterable[tuple[str, ...]], dimensions: Dimensions) -> None:
        self._dimensions = dimensions
        fillers: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._frames: dict[str, list[list[str]]] = defaultdict(list)
        """For each tag, the fillers of each frame that it stands in."""
        for tokens in bundles:
            for at, tag in enumerate(tokens[1:], 1):
                frame = fillers[tokens[:at] + tokens[at + 1 :]]
                frame.append(tag)
                self._frames[tag].append(frame)
        self.of = cache(self._of)

    def _of(self, tag: str) -> list[str]:
        """Those with most frames in common first."""
        frames = self._frames
        shared = Counter([other for frame in frames[tag] for other in frame if other != tag])
        return [
            other
            for other, count in shared.most_common()
            if count >= _SHARED * min(len(frames[tag]), len(frames[other]))
            and not self._dimensions.meet(tag, other)
        ]
