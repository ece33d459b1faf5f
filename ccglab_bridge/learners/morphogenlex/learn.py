"""From rows and vectors to a trained MorphoGenLex model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ccglab_bridge.ccg.grammar import Grammar, Item, Scoring, Version
from ccglab_bridge.data.corpus.vectors import Vectors, read_vectors
from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.scheme_learning import LEARNED, learned_scheme_text
from ccglab_bridge.data.schemes import read_scheme, scheme_from_source
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.engines.protocol import Engine, Settings
from ccglab_bridge.learners.morphogenlex.choose import SplitSelector, chains_of
from ccglab_bridge.learners.morphogenlex.genlex import generate_lexicon, in_training_order, supervision
from ccglab_bridge.learners.morphogenlex.model import MorphoGenLexModel
from ccglab_bridge.learners.morphogenlex.quota import VectorQuota
from ccglab_bridge.learners.morphogenlex.segment import THRESHOLD, Segmenter
from ccglab_bridge.learners.morphogenlex.selection import select_words

THESIS_VERSION: Version = "3.4"


def thesis_training(engine: Engine) -> Settings:
    """The thesis's settings. An installed CCGlab can only train as its own version."""
    return Settings(Scoring("ccglab", engine.version or THESIS_VERSION), iterations=5, alpha0=0.1, c=0.1)


def _joined(generated: Grammar, given: Grammar) -> Grammar:
    """A given entry takes the place of a generated one that differs only in its weight."""

    def content(item: Item) -> Item:
        return replace(item, key=0, weight=0.0)

    items = {content(item): item for item in (*generated.items, *given.items)}
    return replace(
        generated, items=tuple(replace(item, key=key) for key, item in enumerate(items.values(), 1))
    )


def learn(
    rows: Sequence[Row],
    vectors: str | Path | Vectors,
    scheme: str | Path | None = None,
    threshold: float = THRESHOLD,
    engine: Engine | None = None,
    lexicon: Grammar | None = None,
) -> MorphoGenLexModel:
    """The thesis's recipe on `rows` in normal spelling; by default with the Python engine.

    The items of `lexicon` join the generated entries, and training starts from their weights.
    """
    tag_scheme = scheme_from_source(learned_scheme_text(rows)) if scheme == LEARNED else read_scheme(scheme)
    quota = VectorQuota(rows, tag_scheme)
    if not isinstance(vectors, Vectors):
        vectors = read_vectors(vectors, Normalizer.of(rows).normal, quota)
    kept, spellings = quota.apply(vectors)
    segmenter = Segmenter(kept, threshold)
    words = select_words(rows, tag_scheme, kept).reported()
    segmented = in_training_order(segmenter.segment(words))
    generated = generate_lexicon(segmented, words)
    engine = engine or choose_engine("python")
    grammar = engine.train(
        _joined(generated, lexicon) if lexicon else generated, supervision(segmented), thesis_training(engine)
    )
    bundles = Counter[str](row.tags for row in rows)
    model = MorphoGenLexModel(
        grammar, SplitSelector(segmenter, chains_of(segmented)), tag_scheme, bundles, spellings
    )
    model.rows_used = len({word for word, _ in segmented})
    return model
