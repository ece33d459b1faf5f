"""How two grammars differ. Entries match by content, whatever their keys and order."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import StatisticsError, correlation

from ccglab_bridge.ccg.grammar import Entry, Grammar, Item
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.evaluation.significance import mcnemar


def sign(item: Item) -> Hashable:
    """All that a parse sees of an item, but for its weight."""
    taken = item.form if isinstance(item, Entry) else item.source
    return taken, item.category, item.lf


@dataclass(frozen=True, slots=True)
class EntryPair:
    a: Item
    b: Item

    @property
    def difference(self) -> float:
        return self.b.weight - self.a.weight


@dataclass(frozen=True, slots=True)
class Answers:
    """The best logical form, or tags, that each side gives a test word; `None` if it gives none."""

    word: str
    gold: Term | str
    a: Term | str | None
    b: Term | str | None


@dataclass(frozen=True, slots=True)
class Comparison:
    matches: Sequence[EntryPair]
    """Largest weight difference first."""
    only_a: Sequence[Item]
    only_b: Sequence[Item]
    answers: Sequence[Answers] = ()
    rungs: Mapping[str, "Comparison"] = field(default_factory=dict)
    """For two runs with a ladder, each rung against its namesake."""

    @property
    def largest_difference(self) -> float:
        return abs(self.matches[0].difference) if self.matches else 0.0

    @property
    def rank_correlation(self) -> float | None:
        """Spearman's, over the matched entries; `None` if one side gives them all one weight."""
        a, b = [match.a.weight for match in self.matches], [match.b.weight for match in self.matches]
        try:
            return correlation(_ranks(a), _ranks(b))
        except StatisticsError:
            return None

    @property
    def disagreements(self) -> list[Answers]:
        return [each for each in self.answers if each.a != each.b]

    @property
    def right(self) -> tuple[int, int]:
        """How many test words each side has right."""
        a = sum(each.a == each.gold for each in self.answers)
        b = sum(each.b == each.gold for each in self.answers)
        return a, b

    @property
    def p_value(self) -> float:
        """McNemar's paired test: the chance of so large a gap in `right` between equally good sides."""
        disputed = self.disagreements
        return mcnemar(
            sum(each.a == each.gold for each in disputed), sum(each.b == each.gold for each in disputed)
        )

    def agrees_within(self, tolerance: float) -> bool:
        """Whether both hold the same entries, on every rung, with no weight more than `tolerance` apart."""
        own = not self.only_a and not self.only_b and self.largest_difference <= tolerance
        return own and all(rung.agrees_within(tolerance) for rung in self.rungs.values())


def _ranks(values: Sequence[float]) -> list[float]:
    """Tied values share their mean rank."""
    rank_of, below = {}, 0
    for value, tied in groupby(sorted(values)):
        count = len(list(tied))
        rank_of[value] = below + (count + 1) / 2
        below += count
    return [rank_of[value] for value in values]


def _content(item: Item) -> Hashable:
    return sign(item), item.tag if isinstance(item, Entry) else item.name


def compare_grammars(a: Grammar, b: Grammar) -> Comparison:
    """Entries that stand more than once in a grammar pair off from the heaviest down."""
    waiting: dict[Hashable, list[Item]] = {}
    for item in sorted(b.items, key=lambda item: item.weight):
        waiting.setdefault(_content(item), []).append(item)
    matches, only_a = [], []
    for item in sorted(a.items, key=lambda item: -item.weight):
        if partners := waiting.get(_content(item)):
            matches.append(EntryPair(item, partners.pop()))
        else:
            only_a.append(item)
    only_b = sorted((item for items in waiting.values() for item in items), key=lambda item: -item.weight)
    return Comparison(sorted(matches, key=lambda match: -abs(match.difference)), only_a, only_b)
