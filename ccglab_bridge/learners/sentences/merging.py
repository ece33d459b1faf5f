"""Bayesian model merging (Stolcke and Omohundro 1994): greedy clustering of groups by the places they fill.

A cluster's evidence is the Dirichlet-multinomial likelihood of its counts. What two clusters gain by merging
is a term for each place that both fill, less one for their totals.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import gammaln

from ccglab_bridge.learners.arrays import Indices, Name, RunningNumbers
from ccglab_bridge.learners.sentences.counting import Doubles

_CONCENTRATION = 4.0
_LEAST_GAIN = -4.0
"""In log evidence. It is below zero because each cluster also costs entries."""


class _Clusters:
    """Each has the number of a group in it. Work on one goes only through its own places."""

    def __init__(self, groups: Sequence[Mapping[Name, int]]) -> None:
        numbers = RunningNumbers[Name]()
        self._places = [numbers.of(list(each)) for each in groups]
        self._counts = np.zeros((len(numbers), len(groups)), np.int32)
        for number, (places, each) in enumerate(zip(self._places, groups, strict=True)):
            self._counts[places, number] = list(each.values())
        self._totals = self._counts.sum(axis=0)
        self._prior = _CONCENTRATION * self._counts.sum(axis=1) / self._totals.sum()
        self._log_gamma = gammaln(np.arange(2 * self._totals.sum() + 1) + _CONCENTRATION)
        self._shared = np.zeros((len(groups), len(groups)))
        """For each two, the terms of the places that both fill."""
        for number, places in enumerate(self._places):
            self._shared[number] = self._shared_in(places, number)

    def _shared_in(self, places: Indices, cluster: int) -> Doubles:
        counts = self._counts[places]
        place, other = np.divmod(np.flatnonzero(counts > 0), counts.shape[1])
        first, second, prior = counts[place, other], counts[place, cluster], self._prior[places[place]]
        together = gammaln(first + second + prior) + gammaln(prior)
        terms = together - gammaln(first + prior) - gammaln(second + prior)
        return np.bincount(other, terms, counts.shape[1]).astype(np.float64)

    def gains(self, cluster: int) -> Doubles:
        """Of merging it with each other one."""
        totals, own, log_gamma = self._totals, self._totals[cluster], self._log_gamma
        cost = log_gamma[totals + own] + log_gamma[0] - log_gamma[totals] - log_gamma[own]
        gains = np.where(totals > 0, self._shared[cluster] - cost, -np.inf)
        gains[cluster] = -np.inf
        # Rounded, so that ties break alike on every machine.
        return gains.round(6)

    def merge(self, kept: int, gone: int) -> None:
        # The larger one's terms change only in the places of the smaller.
        smaller, larger = sorted((kept, gone), key=lambda each: len(self._places[each]))
        changed, moved = self._places[smaller], self._places[gone]
        unchanged = self._shared[larger] - self._shared_in(changed, larger)
        self._counts[moved, kept] += self._counts[moved, gone]
        self._counts[moved, gone] = 0
        self._totals[kept], self._totals[gone] = self._totals[kept] + self._totals[gone], 0
        self._places[kept] = np.union1d(self._places[kept], moved)
        self._shared[kept] = self._shared[:, kept] = unchanged + self._shared_in(changed, kept)


def merged(groups: Sequence[Mapping[Name, int]]) -> list[list[int]]:
    """The clusters, as the numbers of their `groups`. Each of those says how often it fills each place."""
    clusters, members = _Clusters(groups), [[number] for number in range(len(groups))]
    # No cluster can gain more than its bound, which is made exact only once it is the highest.
    bounds = np.full(len(groups), np.inf)
    while bounds[kept := int(bounds.argmax())] > _LEAST_GAIN:
        gains = clusters.gains(kept)
        gone = int(gains.argmax())
        if gains[gone] < bounds[kept]:
            bounds[kept] = gains[gone]
            continue
        clusters.merge(kept, gone)
        members[kept], members[gone] = members[kept] + members[gone], []
        bounds = np.maximum(bounds, clusters.gains(kept))
        bounds[kept], bounds[gone] = np.inf, -np.inf
    return [each for each in members if each]
