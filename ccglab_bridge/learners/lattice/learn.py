"""Learning a lattice model from rows, perhaps on top of another model and with a dictionary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ccglab_bridge import limits, progress
from ccglab_bridge.data.rows import Row
from ccglab_bridge.errors import LimitError
from ccglab_bridge.jit.aside import compiling_aside
from ccglab_bridge.learners.lattice.align import align
from ccglab_bridge.learners.lattice.analyze.search import Search
from ccglab_bridge.learners.lattice.dictionary import listed_classes
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.inflect.beam import Beam
from ccglab_bridge.learners.lattice.inflect.descent import Descent
from ccglab_bridge.learners.lattice.inflect.examples import Teacher
from ccglab_bridge.learners.lattice.model import LatticeModel
from ccglab_bridge.learners.lattice.segmented import SegmentedWord
from ccglab_bridge.learners.lattice.settings import LatticeSettings

KERNELS = Teacher.collect, Descent.learn, Search.read, Beam.generate
"""In the order in which they are needed."""
_REPEATS_IN_TEXT = 0.1
"""Rows are running text if this share of them repeats another."""
_LONG_TABLE = 5000
"""So many rows take about as long to learn as the kernels take to compile."""


def learn(
    rows: Sequence[Row],
    base: LatticeModel | None = None,
    lemmas: Iterable[tuple[str, str | None]] = (),
    principal_parts: Iterable[Row] = (),
    settings: LatticeSettings | None = None,
) -> LatticeModel:
    """A model of `rows`, in any order. Where they differ from the words of `base`, they win."""
    settings = settings or (base.settings if base else LatticeSettings())
    counts = Counter(rows)
    if len(counts) > limits.TABLE_WORDS:
        raise LimitError(f"{len(counts):,} distinct rows; the limit is {limits.TABLE_WORDS:,}")
    is_text = len(counts) < (1 - _REPEATS_IN_TEXT) * len(rows)
    doubtful = {
        _identity(row) for row, count in counts.items() if is_text and count == 1 and not row.segments
    }
    parts = list(map(_identity, principal_parts))
    if base:
        renewed = {row.lemma for row in counts}.union(lemma for lemma, _, _ in parts)
        parts += [part for part in base.factors.principal_parts if part[0] not in renewed]
        counts = _merged(counts, base.factors.alignment.words, doubtful)
    with compiling_aside(*KERNELS if len(counts) >= _LONG_TABLE else ()):
        with progress.task("Finding the morphemes"):
            alignment = align(counts, settings, doubtful)
        listed = dict(base.factors.listed if base else {}) | listed_classes(
            lemmas, Factors(alignment, settings, {})
        )
        factors = Factors(alignment, settings, listed, parts)
        _ = factors.tables  # Fitted now, so that the first word is not kept waiting.
    return LatticeModel(factors)


def _identity(word: Row | SegmentedWord) -> tuple[str, str, str]:
    return word.lemma, word.tags, word.form


def _merged(
    new: Counter[Row], old: Sequence[SegmentedWord], doubtful: set[tuple[str, str, str]]
) -> Counter[Row]:
    """A new row replaces the old forms of its lemma and tags, and outnumbers the old readings of its form."""
    replaced = {(row.lemma, row.tags) for row in new if _identity(row) not in doubtful}
    confirmed = set(map(_identity, new))
    merged, rivals = Counter[Row](), defaultdict[str, int](int)
    for word in old:
        rivals[word.form] = max(rivals[word.form], word.tokens)
        if (word.lemma, word.tags) not in replaced and _identity(word) not in confirmed:
            cuts = None if word.outlier else word.segments
            merged[Row(word.lemma, word.tags, word.form, cuts)] += word.tokens
            if not word.certain:
                doubtful.add(_identity(word))
    for row, count in new.items():
        merged[row] += count + (0 if _identity(row) in doubtful else rivals[row.form])
    return merged
