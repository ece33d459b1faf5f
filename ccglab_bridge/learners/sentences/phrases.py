"""Runs of words whose meaning is not what their words' habits would predict.

`population` nearly always says `!population`, but before `density` it is empty. Were that counted as a
habit of the word, it could be passed over anywhere. So `"population density"` gets entries of its own.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ccglab_bridge.learners.sentences.meanings import Head
from ccglab_bridge.learners.sentences.splitting import MeaningSplit
from ccglab_bridge.learners.sentences.tokens import TrainingToken

_MOST_WORDS = 3
_LEAST_GAIN = 4.0
"""What a phrase must add to the log-likelihood of the splits."""
_TOKEN_COST = 0.5
_USUALLY = 0.7


class Collocation(NamedTuple):
    tokens: tuple[TrainingToken, ...]
    heads: tuple[Head | None, ...]
    """What each token says; all but one say nothing."""

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens).replace(" -", "").replace("- ", "")


def _heads(split: MeaningSplit) -> list[Head | None]:
    heads = {each.position: each.core.outline for each in split.pieces}
    return [heads.get(position) for position in range(len(split.sentence.tokens))]


def _runs(split: MeaningSplit) -> Iterator[tuple[range, Collocation]]:
    """Every few words in a row that hold none of the seed's names. The last may go on with suffixes."""
    tokens, heads, free = split.sentence.tokens, _heads(split), set(split.sentence.positions())
    stems = [position for position, token in enumerate(tokens) if token.text.strip("-") == token.text]
    for number, first in enumerate(stems):
        for last in stems[number + 1 : number + _MOST_WORDS]:
            if free.issuperset(span := range(first, last + 1)):
                yield span, Collocation(tokens[first : last + 1], tuple(heads[first : last + 1]))


class Collocations:
    """The phrases that `splits` show."""

    def __init__(self, splits: Sequence[MeaningSplit]) -> None:
        readings: dict[tuple[TrainingToken, ...], dict[tuple[Head | None, ...], float]] = {}
        for split in splits:
            words = zip(split.sentence.tokens, _heads(split), strict=True)
            for phrase in [
                *(Collocation((token,), (head,)) for token, head in words),
                *(run for _, run in _runs(split)),
            ]:
                seen = readings.setdefault(phrase.tokens, {})
                seen[phrase.heads] = seen.get(phrase.heads, 0) + split.share

        def log_share(tokens: tuple[TrainingToken, ...], heads: tuple[Head | None, ...]) -> float:
            return math.log(readings[tokens][heads] / sum(readings[tokens].values()))

        self._gains: dict[Collocation, float] = {}
        for tokens, seen in readings.items():
            for heads, count in seen.items():
                if len(tokens) > 1 and count > 1 and len(heads) - heads.count(None) == 1:
                    apart = sum(
                        log_share((token,), (head,)) for token, head in zip(tokens, heads, strict=True)
                    )
                    together = log_share(tokens, heads)
                    if together > math.log(_USUALLY):
                        self._gains[Collocation(tokens, heads)] = (count - 1) * (together - apart) - len(
                            tokens
                        ) * _TOKEN_COST

    def within(self, split: MeaningSplit) -> dict[int, Collocation]:
        """For each position that is part of one, the most telling phrase."""
        runs = [(span, phrase) for span, phrase in _runs(split) if self._gains.get(phrase, 0) > _LEAST_GAIN]
        found: dict[int, Collocation] = {}
        for span, phrase in sorted(runs, key=lambda run: -self._gains[run[1]]):
            if found.keys().isdisjoint(span):
                found |= dict.fromkeys(span, phrase)
        return found
