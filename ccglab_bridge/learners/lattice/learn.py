"""Learning a lattice model from rows."""

from collections import Counter
from collections.abc import Sequence

from ccglab_bridge import progress
from ccglab_bridge.data.rows import Row
from ccglab_bridge.learners.lattice.align import align
from ccglab_bridge.learners.lattice.estimate import estimate
from ccglab_bridge.learners.lattice.generator import Generator
from ccglab_bridge.learners.lattice.model import LatticeModel


def learn(rows: Sequence[Row]) -> LatticeModel:
    """A model of `rows`. Their order does not matter; a repeated row makes its reading likelier."""
    with progress.task("Learning morphemes", total=3) as advance:
        alignment = align(Counter(rows))
        advance(1)
        lexicon = estimate(alignment)
        advance(1)
        generator = Generator(alignment)
        advance(1)
    return LatticeModel(lexicon, lambda: generator)
