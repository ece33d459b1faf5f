"""Which vowels an affix may have, beyond those that it was seen with.

Hungarian `-ban` seen once may have a twin `-ben`; `-ért` seen after a back vowel has none. By Bayes' rule,

    odds(v alternates with u here) = odds(it does so in other affixes) · Π P(u, not v | previous vowel)

where the product runs over the words that have u here.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from math import prod

from ccglab_bridge.learners.lattice.phonology import Phonology

_IN_ONE_CLASS, _APART, _AGAINST = 0.5, 0.05, 0.5
"""Pseudo-counts of affixes: with two vowels of one harmony class, with any two, and with one alone."""
_AS_IN_WORDS = 4
"""How many affix vowels the evidence of whole words is worth. It is weak, since stems may break harmony."""


class VowelAlternations:
    def __init__(
        self, phonology: Phonology, sites: Mapping[str, Counter[tuple[str, str]]], forms: Iterable[str]
    ) -> None:
        """`sites` counts each site's vowels, each after its previous vowel."""
        self._phonology = phonology
        self._sites = sites
        self._followers = Counter(pair for form in forms for pair in pairwise(phonology.vowels_of(form)))
        self._after_any = Counter(vowel for _, vowel in self._followers.elements())
        self._sites_with: dict[str, set[str]] = defaultdict(set)
        for site, seen in sites.items():
            for _, vowel in seen:
                self._sites_with[vowel].add(site)
        self.affinity = cache(self._affinity)
        self.odds = cache(self._odds)
        self._preference = cache(self._preferred)
        self._prior_odds = cache(self._odds_elsewhere)

    def _affinity(self, previous: str, vowel: str) -> float:
        """How often `vowel` has `previous` before it, in any word."""
        return (self._followers[previous, vowel] + (1 if vowel == previous else 0.3)) / (
            self._after_any[vowel] + 2
        )

    def _odds(self, site: str, vowel: str) -> float:
        """That the site has `vowel` too, which it was not seen with."""
        seen = {each for _, each in self._sites.get(site, ())}
        return max([self._prior_odds(each, vowel) for each in seen], default=1.0) * self._missed(site, vowel)

    def _missed(self, site: str, vowel: str) -> float:
        """The chance that `vowel`, if the site has it, was never the one called for."""
        return prod(
            self._preference(previous, seen, vowel) ** count
            for (previous, seen), count in self._sites.get(site, Counter()).items()
        )

    def _preferred(self, previous: str, seen: str, rival: str) -> float:
        """P(seen, not rival | previous): in the affixes that have both, and failing those in any word."""
        in_words = 1 / (1 + (self.affinity(previous, rival) / self.affinity(previous, seen)) ** 2)
        both = self._sites_with[seen] & self._sites_with[rival]
        won, lost = (sum(self._sites[site][previous, each] for site in both) for each in (seen, rival))
        return (won + _AS_IN_WORDS * in_words) / (won + lost + _AS_IN_WORDS)

    def _odds_elsewhere(self, seen: str, vowel: str) -> float:
        with_seen, with_other = self._sites_with[seen], self._sites_with[vowel]
        alone = sum(1 - self._missed(site, vowel) for site in sorted(with_seen - with_other))
        merged = self._phonology.archiphonemic
        return (
            len(with_seen & with_other) + (_IN_ONE_CLASS if merged(seen) == merged(vowel) else _APART)
        ) / (alone + _AGAINST)
