"""The tags of a training table, and the table's own way to write a bundle that a user typed."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

from ccglab_bridge import limits
from ccglab_bridge.data.tags import Tags, tag_separator, tidy_tags
from ccglab_bridge.errors import LimitError

# UniMorph's valency changes take scope over each other, even if a table happens to show one order only.
_VALENCY = frozenset({"CAUS", "RECP", "REFL", "PASS", "APPL", "ANTIP"})


class AskedTags(NamedTuple):
    """A typed bundle as the table would write it, with what keeps it from having a form."""

    tags: Tags
    unknown: tuple[str, ...]
    reversed_valency: tuple[str, str] | None


class Tagset:
    def __init__(self, bundles: Sequence[Tags]) -> None:
        self.bundles = {str(bundle): bundle for bundle in bundles}

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset(tag for bundle in self.bundles.values() for tag in bundle.features)

    def respelled(self, tags: str) -> Tags:
        """`tags` in the table's separator and letter case. A tag that the table has as typed stays."""
        if tags in self.bundles:
            return self.bundles[tags]
        typed = Tags(tidy_tags(tags))
        if len(typed.tokens) > limits.INPUT_TOKENS:
            raise LimitError(f"more than {limits.INPUT_TOKENS} tags")
        tokens = (self._spellings.get(token.lower(), token) for token in typed.tokens)
        return Tags.of_tokens(tokens, self._separator) if self.bundles else typed

    def reordered(self, tags: Tags) -> Tags:
        """The table's bundle of the same tags, unless the order given may mean something else."""
        if tags in self.bundles:
            return self.bundles[tags]
        orders = self._orders.get(tuple(sorted(tags.parts)), ())
        return next((bundle for bundle in orders if self._means_the_same(tags.parts, bundle.parts)), tags)

    def reversed_valency(self, tags: Tags) -> tuple[str, str] | None:
        """Two valency tags that the table has in the other order only, so that their form is not known."""
        pairs = combinations(filter(_VALENCY.__contains__, tags.parts), 2)
        known = self._valency_orders
        return next(((a, b) for a, b in pairs if (a, b) not in known and (b, a) in known), None)

    @cached_property
    def _valency_orders(self) -> set[tuple[str, str]]:
        chains = (filter(_VALENCY.__contains__, bundle.parts) for bundle in self.bundles.values())
        return {pair for chain in chains for pair in combinations(chain, 2)}

    def _means_the_same(self, asked: Sequence[str], known: Sequence[str]) -> bool:
        """Whether no two tags change places that the table ever has side by side in the order asked."""
        if len(set(known)) < len(known):
            return False
        swapped = ((a, b) for a, b in combinations(asked, 2) if known.index(a) > known.index(b))
        return not any(pair in self._neighbours or _VALENCY.issuperset(pair) for pair in swapped)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """By lower case, the tags that the table writes in one way only."""
        ways = defaultdict(set)
        for bundle in self.bundles.values():
            for token in bundle.tokens:
                ways[token.lower()].add(token)
        return {lower: min(tokens) for lower, tokens in ways.items() if len(tokens) == 1}

    @cached_property
    def _neighbours(self) -> set[tuple[str, str]]:
        return {pair for bundle in self.bundles.values() for pair in pairwise(bundle.parts)}

    @cached_property
    def _orders(self) -> dict[tuple[str, ...], list[Tags]]:
        orders = defaultdict(list)
        for bundle in self.bundles.values():
            orders[tuple(sorted(bundle.parts))].append(bundle)
        return orders

    @cached_property
    def _separator(self) -> str:
        return tag_separator(self.bundles)
