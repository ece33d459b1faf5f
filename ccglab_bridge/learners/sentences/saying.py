"""The model of what tokens say. A token in a use has the chance

    P(the sense is said | it fits) P(token | sense) P(order | token, sense)

and a rule has P(the sense is silent | it fits, its argument's kind). Each factor backs off: a sense to the
others of its frame or its family, and a token to those that begin like it or say the same sense. So `towns`,
seen once as `NP/NP : \\x.!city x`, can also be `NP : !city !all`.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ccglab_bridge.learners.arrays import Indices
from ccglab_bridge.learners.sentences.counting import Doubles, Tally, numbers_of, paired
from ccglab_bridge.learners.sentences.forests import NO_ROOT, Site, Use, orders
from ccglab_bridge.learners.sentences.pieces import Sense

BEGINNING = 4
"""Letters that make two roots alike."""
_SAID, _SILENT = 0.7, 0.05
_FUSED = 0.1
"""The first chance of a piece, for each constant that it says beyond one."""
_NEW_WORDS, _FAMILY_WORDS, _ALIKE_WORDS = 2.0, 3.0, 0.3
"""How many observations each source of a sense's tokens counts for."""
_SAID_COUNT, _SILENT_COUNT, _ORDER_COUNT = 1.0, 2.5, 2.0
"""The same for each step of backing off."""


class SayingRows(NamedTuple):
    """Roots in uses, and what their numbers stand for."""

    use: Indices
    root: Indices
    uses: Sequence[Use]
    sites: Sequence[Site]
    senses: Sequence[Sense]
    roots: Sequence[str]
    sentence_counts: Doubles


def _backed_off(count: Doubles, total: Doubles, prior: Doubles, strength: float) -> Doubles:
    return (count + strength * prior) / (total + strength)


class SayingModel:
    """Gives each row its chance from how often the rows of the other sentences are used."""

    def __init__(self, rows: SayingRows) -> None:
        site_of_use = np.array([each.site for each in rows.uses], dtype=np.intp)
        sense_of_site = np.array([each.sense for each in rows.sites], dtype=np.intp)
        sentence_of_site = np.array([each.sentence for each in rows.sites], dtype=np.intp)

        def by_sense(keys: Iterable[Hashable]) -> Indices:
            return numbers_of(keys)[sense_of_site]

        self._rows, self._site = rows, site_of_use[rows.use]
        frame = by_sense((each.frame, each.core is None and each.said) for each in rows.senses)
        contexts = (
            frame,
            sense_of_site,
            paired(sense_of_site, numbers_of(each.arguments for each in rows.sites)),
        )
        self._sites = [Tally(each, sentence_of_site) for each in contexts]
        self._fits = [tally(rows.sentence_counts[sentence_of_site]) for tally in self._sites]
        priors = [_FUSED ** (len(each.said) - 1) if each.said[1:] else _SAID for each in rows.senses]
        self._said_prior = np.array(priors)[sense_of_site]

        sentence, root = sentence_of_site[self._site], rows.root
        self.content = by_sense(each.content for each in rows.senses)[self._site]
        self.family = by_sense(each.family for each in rows.senses)[self._site]
        beginning = numbers_of(each[:BEGINNING] for each in rows.roots)[root]
        self._contents, self._families = Tally(self.content, sentence), Tally(self.family, sentence)
        self._lexemes = Tally(paired(self.content, root), sentence)
        self._family_lexemes = Tally(paired(self.family, root), sentence)
        self._alike_lexemes = Tally(paired(self.content, beginning), sentence)

        order, at = numbers_of(each.order for each in rows.uses), sentence_of_site[site_of_use]
        self._order_prior = np.array([1 / len(orders(len(each.order or ()))) for each in rows.uses])
        self._orders = [
            (Tally(paired(each[site_of_use], order), at), Tally(each[site_of_use], at))
            for each in contexts[:2]
        ]
        own = paired(sense_of_site[self._site], root)
        self._own_orders = Tally(paired(own, order[rows.use]), sentence), Tally(own, sentence)

    def first_chances(self, of_tokens: Doubles) -> Doubles:
        """Before anything is counted."""
        said = self._said_prior[self._site] * of_tokens * self._order_prior[self._rows.use]
        return np.where(self._rows.root == NO_ROOT, _SILENT, said)

    def chances(self, counts: Doubles, with_orders: bool = True) -> Doubles:
        is_rule = self._rows.root == NO_ROOT
        said = counts * ~is_rule
        order = self._order(said) if with_orders else self._order_prior[self._rows.use]
        return np.where(is_rule, self._silent(counts * is_rule), self._said(said) * self._token(said) * order)

    def _where_it_fits(self, counts: Doubles, chance: Doubles, contexts: slice, strength: float) -> Doubles:
        counts = np.bincount(self._site, counts, len(chance)).astype(np.float64)
        for tally, fits in zip(self._sites[contexts], self._fits[contexts], strict=True):
            chance = _backed_off(tally(counts), fits, chance, strength)
        return chance[self._site]

    def _said(self, said: Doubles) -> Doubles:
        return self._where_it_fits(said, self._said_prior, slice(2), _SAID_COUNT)

    def _silent(self, silent: Doubles) -> Doubles:
        return self._where_it_fits(
            silent, np.full_like(self._said_prior, _SILENT), slice(1, 3), _SILENT_COUNT
        )

    def _token(self, said: Doubles) -> Doubles:
        own, total = self._lexemes(said), self._contents(said)
        others = (self._families(said) - total).clip(0)
        alike = _ALIKE_WORDS * (self._alike_lexemes(said) - own).clip(0) / (total + 1)
        borrowed = _FAMILY_WORDS * (self._family_lexemes(said) - own).clip(0) / (others + 1)
        count = own + alike + borrowed + _NEW_WORDS / len(self._rows.roots)
        return np.asarray(count / (total + _NEW_WORDS + _FAMILY_WORDS * others / (others + 1)))

    def _order(self, said: Doubles) -> Doubles:
        counts, share = (
            np.bincount(self._rows.use, said, len(self._order_prior)).astype(np.float64),
            self._order_prior,
        )
        for count, total in self._orders:
            share = _backed_off(count(counts), total(counts), share, _ORDER_COUNT)
        count, total = self._own_orders
        return _backed_off(count(said), total(said), share[self._rows.use], _ORDER_COUNT)
