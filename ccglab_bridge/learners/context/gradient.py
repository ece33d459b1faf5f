"""The gradient of the network's loss, by backpropagation.

The loss is -log p(right reading) after each pass. Most tokens have one candidate and would teach nothing
that way, so the neighbours must also pick each token's reading from among those of the whole batch
(noise-contrastive estimation; van den Oord et al. 2018). That is how `the` comes to expect a noun. The second
pass takes the first one's probabilities as given.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ccglab_bridge.learners.arrays import Floats, Indices
from ccglab_bridge.learners.context.choices import Contests
from ccglab_bridge.learners.context.network import WIDTH, Dropout, Weights, first_pass, matches, second_pass

CONTRAST = 3


class Batch(NamedTuple):
    """Some sentences' tokens, and their candidates."""

    words: csr_array
    readings: csr_array
    """With `words`: which features each has, by their place in `used`."""
    used: Indices
    evidence: Floats
    right: Floats
    """0 for each right candidate, and -inf for the others."""
    contests: Contests
    neighbours: csr_array
    """From `Neighbours.sparse_views`."""


def gradient(weights: Weights, batch: Batch, drop: Dropout) -> Weights:
    """Of `features`, it has only the rows that the batch uses."""
    contests, features = batch.contests, weights["features"][batch.used]
    readings = batch.readings @ features
    first = first_pass(weights, batch.words @ features, readings, batch.evidence, contests, csr_array, drop)
    views = (batch.neighbours @ first.tokens).reshape(len(first.tokens), -1)
    second = second_pass(weights, first.tokens, views, drop)
    final_scores = first.scores + matches(first.supported, second.asked, contests)

    def summed(shares: Floats, rows: Floats) -> Floats:
        return csr_array((shares, np.arange(len(shares)), contests.bounds)) @ rows

    # From here on, `of_x` is the loss's slope at `x`. At a score, that is p - p(given right).
    of_final = contests.softmax(final_scores) - contests.softmax(final_scores + batch.right)
    of_scores = of_final + first.chances - contests.softmax(first.scores + batch.right)
    of_second_asked, of_first_asked = summed(of_final, first.supported), summed(of_scores, first.supported)
    of_supported = _spread(contests, (of_final, of_scores), (second.asked, first.asked))

    right_shares = contests.softmax(batch.right)
    right_readings = summed(right_shares, readings)
    of_pairings = _contrast_slopes(second.expected @ right_readings.T)
    of_expected = of_second_asked + of_pairings @ right_readings

    of_fitting = of_second_asked @ weights["fitting"].T * drop.fitting * (second.fitting > 0)
    of_around = of_fitting + of_expected @ weights["expected"].T * drop.expecting * (second.expecting > 0)
    of_views = (of_around @ weights["neighbours"].T).reshape(-1, WIDTH)
    of_tokens = (batch.neighbours.T @ of_views + of_fitting @ weights["own"].T) * drop.tokens

    of_support = of_supported @ weights["support"].T * (first.support > 0)
    of_words = of_tokens * weights["word_share"] + of_first_asked @ weights["word"].T * drop.word
    of_readings = _spread(
        contests, (first.chances, right_shares), (of_tokens, of_pairings.T @ second.expected)
    )
    of_readings += of_supported
    return {
        "features": batch.words.T @ of_words + batch.readings.T @ of_readings,
        "evidence": batch.evidence.T @ of_support,
        "evidence_bias": of_support.sum(axis=0),
        "support": first.support.T @ of_supported,
        "word": first.word.T @ of_first_asked,
        "word_bias": of_first_asked.sum(axis=0),
        "neighbours": second.views.T @ of_around,
        "neighbours_bias": of_around.sum(axis=0),
        "expected": second.expecting.T @ of_expected,
        "own": first.tokens.T @ of_fitting,
        "fitting": second.fitting.T @ of_second_asked,
    }


def _spread(contests: Contests, shares: tuple[Floats, Floats], of_words: tuple[Floats, Floats]) -> Floats:
    """The sum of each candidate's shares of its word's two vectors."""
    words = np.column_stack([contests.word, contests.word + len(contests.sizes)]).ravel()
    matrix = csr_array((np.column_stack(shares).ravel(), words, np.arange(0, len(words) + 1, 2)))
    rows: Floats = matrix @ np.concatenate(of_words)
    return rows


def _contrast_slopes(pairings: Floats) -> Floats:
    """Of a softmax over each row, whose right answer is on the diagonal."""
    slopes: Floats = np.exp(pairings - pairings.max(axis=1, keepdims=True))
    slopes *= CONTRAST / slopes.sum(axis=1, keepdims=True)
    slopes[np.diag_indices(len(slopes))] -= CONTRAST
    return slopes
