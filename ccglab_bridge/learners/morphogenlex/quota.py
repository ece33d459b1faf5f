"""Which of a file's vectors a model keeps, so that its memory and size follow the table and not the file."""

from collections.abc import Sequence

from ccglab_bridge.data.corpus.vectors import Vectors
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import RootedWord, Scheme
from ccglab_bridge.learners.morphogenlex.segment import words_to_compare

_OTHER_WORDS = 20_000
_OTHER_NUMBERS = 2_000_000
"""At most this much (8 MB) is kept of the file's first, and so commonest, words outside the table."""


class VectorQuota:
    """As the reader's `wanted`: the table's words, and the first others that it is asked about."""

    def __init__(self, rows: Sequence[Row], scheme: Scheme) -> None:
        words = [word for word in map(scheme.word, rows) if isinstance(word, RootedWord)]
        self._stems = {stem for word in words for stem in (word.stem, word.root)}
        self._endings = {word.form[len(word.stem) :] for word in words}
        self._needed = words_to_compare(rows, scheme)
        self._others: dict[str, None] = {}
        self._spellings: set[str] | None = None

    def __contains__(self, word: object) -> bool:
        if word in self._needed or word in self._others:
            return True
        if len(self._others) < _OTHER_WORDS:
            self._others[str(word)] = None
            return True
        self._refuse(str(word))
        return False

    def _refuse(self, word: str) -> None:
        if self._spellings is None:
            self._spellings = set()
        if any(word[cut:] in self._endings and word[:cut] in self._stems for cut in range(len(word))):
            self._spellings.add(word)

    def apply(self, vectors: Vectors) -> tuple[Vectors, set[str] | None]:
        """The vectors to keep and, if any were left out, the table's stems' words among those."""
        kept = {word for word in vectors.words if word in self}
        for word in list(self._others)[_OTHER_NUMBERS // max(vectors.matrix.shape[1], 1) :]:
            kept.discard(word)
            self._refuse(word)
        rows = [row for row, word in enumerate(vectors.words) if word in kept]
        return Vectors([vectors.words[row] for row in rows], vectors.matrix[rows]), self._spellings
