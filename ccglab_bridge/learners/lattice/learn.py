"""Learning a lattice model from rows."""

from collections import Counter
from collections.abc import Sequence

from ccglab_bridge import progress
from ccglab_bridge.data.rows import Row
from ccglab_bridge.learners.lattice.align import align
from ccglab_bridge.learners.lattice.estimate import estimate
from ccglab_bridge.learners.lattice.model import LatticeModel
from ccglab_bridge.learners.lattice.sounds import find_sounds
from ccglab_bridge.learners.lattice.speller import Speller


def learn(rows: Sequence[Row]) -> LatticeModel:
    """A model of `rows`. Their order does not matter; a repeated row makes its reading likelier."""
    with progress.task("Learning morphemes", total=3) as advance:
        sounds = find_sounds(text for row in rows for text in (row.lemma, row.form))
        alignment = align(Counter(rows), sounds)
        advance(1)
        lexicon = estimate(alignment, sounds)
        advance(1)
        speller = Speller(alignment, sounds)
        advance(1)
    return LatticeModel(lexicon, lambda: speller)
