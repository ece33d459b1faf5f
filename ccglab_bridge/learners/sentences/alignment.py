"""Which token goes with which constant, by expectation maximisation over one-to-one matchings.

Each constant of a meaning is silent or is said by one token, and the other tokens are empty. So a link
has the odds P(token | constant) P(said | constant) / (P(token | empty) P(silent | constant)). Belief
propagation gives each link's probability (Williams and Lau 2014). Unlike in IBM model 1, links compete
both ways: once `rivers` says `!river` in `what rivers cross ohio`, `!traverse` is left to `cross`.

A link's own count is left out of its odds. Otherwise a rare word would say whatever is left over.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ccglab_bridge.learners.sentences.meanings import Constant, Subtree
from ccglab_bridge.learners.sentences.tokens import TrainingSentence
from ccglab_bridge.learners.sentences.unsaid import unsaid_constants

Doubles: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Links: TypeAlias = dict[Subtree, dict[int, float]]
"""The log odds of each position for each constant."""

_ROUNDS = 25
_MESSAGES = 6
_NEW_WORDS = 1.0
"""The Dirichlet concentration of a constant's words: few words say each constant."""
_NEW_EMPTY_WORDS = 30.0
_SAID, _SILENT = 2.0, 0.2
"""Counts that each constant starts with: it is more likely said than not."""
_FIRST_ODDS = 30.0
"""Of a token and a constant that only occur together."""


def _numbered(values: Iterable[Hashable]) -> Indices:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.intp)


def _group_sums(groups: Indices, values: Doubles) -> Doubles:
    """For each value, the sum of its group."""
    return np.bincount(groups, values)[groups].astype(np.float64)


def _link_probabilities(odds: Doubles, token: Indices, place: Indices) -> Doubles:
    unclaimed = np.ones_like(odds)
    for _ in range(_MESSAGES):
        offers = odds * unclaimed
        claims = odds / (1 + _group_sums(token, offers) - offers)
        unclaimed = 1 / (1 + _group_sums(place, claims) - claims)
    offers = odds * unclaimed
    return offers / (1 + _group_sums(token, offers))


def _link_odds(sentences: Sequence[tuple[Sequence[str], Sequence[Constant]]]) -> list[Doubles]:
    """For each sentence, the log odds of each link: a row for a token, and a column for a constant."""
    shapes = [(len(tokens), len(constants)) for tokens, constants in sentences]
    token_starts, place_starts = np.cumsum([(0, 0), *shapes], axis=0).T
    grids = [np.indices(shape).reshape(2, -1) for shape in shapes]
    token = np.concatenate([rows + start for (rows, _), start in zip(grids, token_starts, strict=False)])
    place = np.concatenate(
        [columns + start for (_, columns), start in zip(grids, place_starts, strict=False)]
    )
    if not len(token):
        return [np.zeros(shape) for shape in shapes]
    word = _numbered(each for tokens, _ in sentences for each in tokens)
    constant = _numbered(each for _, constants in sentences for each in constants)
    pairing = _numbered(zip(word[token].tolist(), constant[place].tolist(), strict=True))
    word_count, constant_count = np.bincount(word)[word][token], np.bincount(constant)[constant][place]
    vocabulary = word.max() + 1

    dice = 2 * np.bincount(pairing)[pairing] / (word_count + constant_count)
    odds = _FIRST_ODDS * dice**2
    for _ in range(_ROUNDS):
        linked = _link_probabilities(odds, token, place)
        said = _group_sums(constant[place], linked) - _group_sums(place, linked)
        silent = np.maximum(constant_count - 1 - said, 0)
        empty = np.maximum(word_count - 1 - _group_sums(word[token], linked) + _group_sums(token, linked), 0)
        together = _group_sums(pairing, linked) - linked
        if_said = (together + _NEW_WORDS / vocabulary) / (said + _NEW_WORDS)
        if_empty = (empty + _NEW_EMPTY_WORDS / vocabulary) / (len(word) - linked.sum() + _NEW_EMPTY_WORDS)
        # Half a step at a time, or links that count on each other would take turns.
        odds = np.sqrt(odds * if_said / if_empty * (said + _SAID) / (silent + _SILENT))
    ends = np.cumsum([rows * columns for rows, columns in shapes])
    parts = np.split(np.log(odds).round(6), ends[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def align(sentences: Sequence[TrainingSentence]) -> list[Links]:
    """The links between the tokens and the constants that the seed leaves."""
    unsaid = unsaid_constants(sentences)
    places = [
        {
            tree: each
            for tree, each in sentence.places().items()
            if each not in unsaid or tree in sentence.new_names
        }
        for sentence in sentences
    ]
    roots = [[each.tokens[position].root for position in each.positions()] for each in sentences]
    tables = _link_odds([(tokens, list(each.values())) for tokens, each in zip(roots, places, strict=True)])
    return [
        {
            tree: dict(zip(sentence.positions(), odds, strict=True))
            for tree, odds in zip(trees, table.T.tolist(), strict=True)
        }
        for sentence, trees, table in zip(sentences, places, tables, strict=True)
    ]
