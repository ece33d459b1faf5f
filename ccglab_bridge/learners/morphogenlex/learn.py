"""From rows and vectors to a trained MorphoGenLex model."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ccglab_bridge.ccg.grammar import Scoring, Version
from ccglab_bridge.data.corpus.vectors import Vectors, read_vectors
from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import read_scheme
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.engines.protocol import Engine, Settings
from ccglab_bridge.learners.morphogenlex.choose import SplitSelector, chains_of
from ccglab_bridge.learners.morphogenlex.genlex import generate_lexicon, in_training_order, supervision
from ccglab_bridge.learners.morphogenlex.model import MorphoGenLexModel
from ccglab_bridge.learners.morphogenlex.segment import THRESHOLD, Segmenter
from ccglab_bridge.learners.morphogenlex.selection import select_words

THESIS_VERSION: Version = "3.4"


def thesis_training(engine: Engine) -> Settings:
    """The thesis's settings. An installed CCGlab can only train as its own version."""
    return Settings(Scoring("ccglab", engine.version or THESIS_VERSION), iterations=5, alpha0=0.1, c=0.1)


def learn(
    rows: Sequence[Row],
    vectors: str | Path | Vectors,
    scheme: str | Path | None = None,
    threshold: float = THRESHOLD,
    engine: Engine | None = None,
) -> MorphoGenLexModel:
    """The thesis's recipe on `rows` in normal spelling; by default with the Python engine."""
    tag_scheme = read_scheme(scheme)
    if not isinstance(vectors, Vectors):
        vectors = read_vectors(vectors, Normalizer.of(rows).normal)
    words = select_words(rows, tag_scheme, vectors).reported()
    segmenter = Segmenter(vectors, threshold)
    segmented = in_training_order(segmenter.segment(words))
    lexicon = generate_lexicon(segmented, words)
    engine = engine or choose_engine("python")
    grammar = engine.train(lexicon, supervision(segmented), thesis_training(engine))
    bundles = Counter[str](row.tags for row in rows)
    return MorphoGenLexModel(grammar, SplitSelector(segmenter, chains_of(segmented)), tag_scheme, bundles)
