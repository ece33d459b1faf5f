"""The distinct words that a reader has met, so that each is worked out once."""

from collections import deque
from dataclasses import dataclass, field
from itertools import islice

from ccglab_bridge.data.sentences.values import WordReading
from ccglab_bridge.learners.arrays import RunningNumbers
from ccglab_bridge.learners.context.prospects import GrowingProspects
from ccglab_bridge.learners.context.tagged.candidates import Offered
from ccglab_bridge.learners.context.tagged.placed import Placed
from ccglab_bridge.learners.context.tagged.sources import OfferSources


@dataclass(frozen=True)
class MetWords:
    """Words are numbered as they are met, and get their prospects later, in the same order."""

    numbers: RunningNumbers[Placed] = field(default_factory=RunningNumbers)
    waiting: deque[OfferSources] = field(default_factory=deque)
    prospects: GrowingProspects = field(default_factory=GrowingProspects)
    readings: list[WordReading | Offered] = field(default_factory=list)
    """Of each candidate. It is glossed when it is first chosen."""

    def earliest(self, most: int) -> "MetWords":
        """Only the words that were met first. They include the common ones."""
        kept = MetWords()
        if count := min(most, len(self.prospects)):
            kept.numbers.update(islice(self.numbers.items(), count))
            kept.prospects.add(prospects := self.prospects.filled.first(count))
            kept.readings.extend(self.readings[: len(prospects.scores)])
        return kept
