"""Which training words raised or lowered an entry's weight."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import fsum

from ccglab_bridge.ccg.grammar import Entry, Grammar, Pair
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.python.engine import pair_derivatives
from ccglab_bridge.formats.notation import lf_text


@dataclass(frozen=True, slots=True)
class Influence:
    word: str
    lf: str
    change: float


def word_of(pair: Pair) -> str:
    """The word that a pair's segments spell."""
    first, *affixes = (word.text for word in pair.words)
    return first + "".join(affix.removeprefix("-") for affix in affixes)


def by_word(influences: Iterable[Influence]) -> list[Influence]:
    """One total for each word and meaning, from the most raising to the most lowering."""
    totals: dict[tuple[str, str], float] = {}
    for each in influences:
        totals[each.word, each.lf] = totals.get((each.word, each.lf), 0.0) + each.change
    merged = (Influence(word, lf, change) for (word, lf), change in totals.items())
    return sorted(merged, key=lambda each: -each.change)


def ccglab_influences(
    entry: Entry, untrained: Grammar, pairs: Sequence[Pair], settings: Settings
) -> list[Influence]:
    """Each word's share in what CCGlab's update did to `entry`; the shares add up to the whole.

    CCGlab takes every derivative at the untrained weights, and goes on applying a key's latest
    derivative at each step until another pair overwrites it. A pair's share is therefore its
    derivative times the step sizes for as long as it stands.
    """
    holding = [index for index, pair in enumerate(pairs) if entry.form in pair.words]
    found = pair_derivatives(untrained, [pairs[index] for index in holding], settings) if holding else []
    active = {index: each[entry.key] for index, each in zip(holding, found, strict=True) if entry.key in each}
    starts = [done * len(pairs) + index for done in range(settings.steps) for index in active]
    ends = [*starts[1:], settings.steps * len(pairs)]

    def share(start: int, end: int) -> Influence:
        index = start % len(pairs)
        rate = fsum(settings.alpha0 / (1 + settings.c * step) for step in range(start + 1, end + 1))
        return Influence(word_of(pairs[index]), lf_text(pairs[index].lf), active[index] * rate)

    return by_word(map(share, starts, ends))
