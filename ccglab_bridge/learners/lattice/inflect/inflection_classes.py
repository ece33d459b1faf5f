"""Inflection classes: lemmas that choose alike among rival affixes, where neither tags nor sounds decide.

They are a mixture, fitted by collapsed variational Bayes (Asuncion et al. 2009), so that no lemma's choices
vouch for themselves:

    P(a lemma's choices) = Σ P(class) · Π P(skeleton | site, class)

A site is a slot, with what its tags expect there and the kind of sound before it. Hungarian `lakom` puts
`lakik` among the verbs with `-m` and `-l`, and so predicts `lakol`. Classes are added while they help to
predict each word from its lemma's others.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.arrays import Column, Indices, numbered, owners
from ccglab_bridge.learners.lattice.inflect.bundles import TagTrees
from ccglab_bridge.learners.lattice.inflect.precedents import Membership
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Inventory
from ccglab_bridge.learners.lattice.numbering import Numbering
from ccglab_bridge.learners.lattice.segmented import Alignment, Morph, SegmentedWord
from ccglab_bridge.learners.lattice.slot_order import Slot
from ccglab_bridge.learners.lattice.sounds import MANNER, VOICELESS

_MOST_CLASSES, _ROUNDS, _STARTS = 8, 25, 2
_CONCENTRATION = 2.0
"""For how many lemmas the shares of a site count, as each class's prior."""
_SIGNIFICANT = 30.0
"""The nats that a further class must gain."""
_SURE = 0.75
"""A lemma whose likeliest class has less counts as of none."""


class _Mixture(NamedTuple):
    fit: float
    """The log probability of each word's choices, given its lemma's others."""
    of_lemmas: Indices
    without_words: Indices
    """With `of_lemmas`: each word's `Membership`."""


class _Choices:
    """The distinct skeletons that each lemma takes at each site."""

    def __init__(self, lemmas: Sequence[str], choices: Sequence[Sequence[tuple[Hashable, str]]]) -> None:
        """An item of each for each word."""
        self.lemmas, self.lemma_of_word = numbered(lemmas)
        word = owners(np.fromiter(map(len, choices), np.intp))
        kinds, kind = numbered([choice for own in choices for choice in own])
        _, first, uses = np.unique(
            self.lemma_of_word[word] * len(kinds) + kind, return_index=True, return_counts=True
        )
        self._lemma, self._kind = self.lemma_of_word[word[first]], kind[first]
        self._site = numbered([site for site, _ in kinds])[1][self._kind]
        self._sole_word = np.where(uses == 1, word[first], len(choices))
        at_site = np.unique(self._lemma * len(kinds) + self._site, return_inverse=True)[1]
        self._own_at_site = np.bincount(at_site)[at_site]
        self._usual = self._chances(np.ones(len(first)), np.full(len(first), 0.1), 1.0)

    def _chances(self, weights: Column, usual: Column, concentration: float) -> Column:
        """Of each choice, among the other lemmas with these weights."""
        alike = np.bincount(self._kind, weights)[self._kind] - weights
        everything = np.bincount(self._site, weights)[self._site] - weights * self._own_at_site
        chances: Column = (alike + concentration * usual) / (everything + concentration)
        return chances

    def fitted(self, classes: int, random: np.random.Generator) -> _Mixture:
        shares = random.dirichlet(np.ones(classes), len(self.lemmas)).T
        for _ in range(_ROUNDS if classes > 1 else 1):
            scores = np.log(
                [self._chances(each[self._lemma], self._usual, _CONCENTRATION) for each in shares]
            )
            prior = np.log(shares.sum(axis=1, keepdims=True) + 1)
            of_lemmas = prior + [np.bincount(self._lemma, each, len(self.lemmas)) for each in scores]
            shares = _normalized(of_lemmas)
        words = len(self.lemma_of_word)
        own = np.array([np.bincount(self._sole_word, each, words + 1)[:words] for each in scores])
        of_lemmas = of_lemmas[:, self.lemma_of_word]
        of_others = _normalized(of_lemmas - own)
        fit = np.logaddexp.reduce(np.log(of_others + 1e-300) + own).sum()
        has_others = np.bincount(self.lemma_of_word)[self.lemma_of_word] > 1
        return _Mixture(fit, _surest(_normalized(of_lemmas)), _surest(of_others * has_others))


def _normalized(scores: Column) -> Column:
    """A column of log weights becomes one of probabilities."""
    weights: Column = np.exp(scores - scores.max(axis=0))
    weights /= weights.sum(axis=0)
    return weights


def _surest(shares: Column) -> Indices:
    return np.where(shares.max(axis=0) > _SURE, shares.argmax(axis=0), NONE)


def _best_memberships(choices: _Choices, random: np.random.Generator) -> list[Membership]:
    """None at all if one class will do."""
    best = single = choices.fitted(1, random)
    for classes in range(2, _MOST_CLASSES + 1):
        mixture = max([choices.fitted(classes, random) for _ in range(_STARTS)], key=lambda each: each.fit)
        if mixture.fit < best.fit + _SIGNIFICANT:
            break
        best = mixture
    if best is single:
        return []
    return list(map(Membership, best.of_lemmas.tolist(), best.without_words.tolist()))


def memberships(
    alignment: Alignment, inventory: Inventory, trees: TagTrees, numbering: Numbering, seed: int
) -> dict[SegmentedWord, Membership]:
    """For the words of each part of speech that has inflection classes."""
    phonology, order, words = alignment

    def last_sound(text: str) -> str:
        return phonology.kind(text[-1]) + "-voice" * (phonology.sound(text[-1]) & MANNER == VOICELESS)

    @cache
    def sites(tags: Tags) -> list[tuple[Slot, int]]:
        numbers = numbering.of_bundle(tags.tokens)
        return [
            (slot, trees.skeleton(order.rank[slot], numbers, []))
            for slot in order.of(tags.tokens)
            if inventory.slots[order.rank[slot]].skeletons != NONE
        ]

    @cache
    def choices(sound: str, tags: Tags, morphs: tuple[Morph, ...]) -> list[tuple[Hashable, str]]:
        filled, found = dict(morphs), list[tuple[Hashable, str]]()
        for slot, expected in sites(tags):
            text = filled.get(slot, "")
            found.append(((expected, sound), phonology.skeleton(text)))
            sound = last_sound(text) if text else sound
        return found

    by_class, found = defaultdict(list), dict[SegmentedWord, Membership]()
    for word in words:
        by_class[order.classes.class_of(word.tags)].append(word)
    for own in by_class.values():
        made = [choices(last_sound(word.stem), word.tags, word.morphs) for word in own]
        if any(made):
            table = _Choices([word.lemma for word in own], made)
            found.update(zip(own, _best_memberships(table, np.random.default_rng(seed)), strict=False))
    return found
