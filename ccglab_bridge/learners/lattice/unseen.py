"""Tag bundles that a table lacks but suggests, made by swapping a tag for one of its rivals."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from math import log, log1p

from ccglab_bridge.data.tags import Tags, tag_separator

SWAPS = 3
MOST_BUNDLES = 1000
LEAST_WEIGHT = -8.0


def likely_bundles(seen: Counter[str], word_class: str) -> dict[str, float]:
    """New bundles, spelled like the `seen` ones of a class, with how many rows each is worth (under 1)."""
    bundles = {Tags(tags).parts: count for tags, count in seen.items()}
    separator = tag_separator(seen)
    rivalry = _Rivalry(bundles, word_class)
    most = min(MOST_BUNDLES, 10 + len(seen) // 4 + 5 * sum(count == 1 for count in seen.values()))
    known = {frozenset(bundle) for bundle in bundles}
    found: dict[tuple[str, ...], float] = {}
    newest = dict.fromkeys(bundles, 0.0)
    for _ in range(SWAPS):
        offers: dict[tuple[str, ...], float] = {}
        for bundle, weight in newest.items():
            for swapped, cost in rivalry.swaps(bundle):
                offers[swapped] = max(weight - cost, offers.get(swapped, LEAST_WEIGHT))
        newest = {}
        for bundle, weight in sorted(offers.items(), key=lambda offer: (-offer[1], offer[0])):
            if weight > LEAST_WEIGHT and len(newest) < most and frozenset(bundle) not in known:
                known.add(frozenset(bundle))
                newest[bundle] = weight
        found |= newest
    best = sorted(found, key=lambda bundle: -found[bundle])[:most]
    return {separator.join(bundle): 2 ** found[bundle] for bundle in best}


class _Rivalry:
    """Two tags are rivals if no bundle has both, and bundles write them in the same place."""

    def __init__(self, bundles: dict[tuple[str, ...], int], word_class: str) -> None:
        self.total = sum(bundles.values())
        self.counts: Counter[str] = Counter()
        places: dict[object, set[str]] = defaultdict(set)
        for bundle, count in bundles.items():
            for index, tag in enumerate(bundle):
                self.counts[tag] += count
                name, equals, _ = tag.partition("=")
                for place in [name] if equals else [index, index - len(bundle)]:
                    places[place].add(tag)
        self.together = {pair for bundle in bundles for pair in permutations(bundle, 2)}
        self.rivals: dict[str, set[str]] = defaultdict(set)
        for tags in places.values():
            for tag, other in permutations(tags - {word_class}, 2):
                if (tag, other) not in self.together:
                    self.rivals[tag].add(other)
        # Two common tags that never meet are more than a gap in the table.
        self.clashes = {
            tag: {
                o: log1p(n * self.counts[tag] / self.total)
                for o, n in self.counts.items()
                if (tag, o) not in self.together
            }
            for tag in self.counts
        }

    def swaps(self, bundle: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], float]]:
        for index, tag in enumerate(bundle):
            others = bundle[:index] + bundle[index + 1 :]
            for rival in self.rivals[tag]:
                clashes = self.clashes[rival]
                cost = 1.0 + max(0, log(self.counts[tag] / self.counts[rival])) / 2
                for other in others:
                    if other in clashes:
                        cost += 0.5 + clashes[other] + 2 * (other in self.rivals[rival])
                if cost < -LEAST_WEIGHT and rival not in others:
                    yield (*others[:index], rival, *others[index:]), cost
