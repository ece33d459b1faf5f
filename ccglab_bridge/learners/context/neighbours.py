"""What each word sees of its sentence: the two words on either side, then all its left and all its right."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ccglab_bridge.learners.arrays import Floats, Indices, owners

_NEAR = (-2, -1, 1, 2)
_FARTHEST = 10
_FADING = 0.8
_OFFSETS = np.arange(-_FARTHEST, _FARTHEST + 1)
_FADED = _FADING ** abs(_OFFSETS) / 2
_WEIGHTS = np.array(
    [*(offset == _OFFSETS for offset in _NEAR), _FADED * (_OFFSETS < 0), _FADED * (_OFFSETS > 0)], np.float32
)
"""For each view, the weight of the word at each offset."""
VIEWS = len(_WEIGHTS)


class Neighbours:
    def __init__(self, lengths: Sequence[int] | Indices) -> None:
        """Of sentences of these lengths, end to end."""
        sentence = owners(np.array(lengths))[:, None] + 1
        self._same_sentence = (_windows(sentence) == sentence[:, None]).transpose(0, 2, 1)

    def views(self, words: Floats, viewers: Indices | slice = slice(None)) -> Floats:
        """From a vector for each word, to the `VIEWS` of each of the `viewers`, side by side."""
        weights = _WEIGHTS * self._same_sentence[viewers]
        views: Floats = (weights @ _windows(words)[viewers]).reshape(len(weights), -1)
        return views

    def sparse_views(self) -> tuple[Floats, tuple[Indices, Indices]]:
        """`views` as a matrix with a row for each view of each word: its numbers, and their places."""
        weights = _WEIGHTS * self._same_sentence
        word, view, offset = weights.nonzero()
        return weights[word, view, offset], (word * VIEWS + view, word + _OFFSETS[offset])


def _windows(rows: np.ndarray) -> np.ndarray:
    """For each row, the rows at `_OFFSETS` from it, with zeros past either end."""
    padded = np.zeros((len(rows) + 2 * _FARTHEST, rows.shape[1]), rows.dtype)
    padded[_FARTHEST:-_FARTHEST] = rows
    shape = len(rows), len(_OFFSETS), rows.shape[1]
    return as_strided(padded, shape, (padded.strides[0], *padded.strides), writeable=False)
