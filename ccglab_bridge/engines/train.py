"""Training in one call."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ccglab_bridge.ccg.grammar import Grammar, Pair
from ccglab_bridge.engines.choose import choose_engine
from ccglab_bridge.engines.protocol import Engine, Settings, Tracer
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs


def train(
    grammar: Grammar | str | Path,
    pairs: Sequence[Pair] | str | Path,
    settings: Settings | None = None,
    engine: Engine | str = "python",
    trace: Tracer | None = None,
) -> Grammar:
    """A grammar with trained weights.

    Args:
        grammar: A grammar, or its file.
        pairs: Inputs with their logical forms, or their file.
        settings: By default the grammar's own rules, with the `likelihood` estimator, or with CCGlab's
            if CCGlab is the engine.
        engine: An engine, or its name for `choose_engine`.
        trace: Called after each pass with its `number` and `grammar`.
    """
    grammar = grammar if isinstance(grammar, Grammar) else read_grammar(grammar)
    pairs = read_pairs(pairs) if isinstance(pairs, str | Path) else pairs
    engine = choose_engine(engine) if isinstance(engine, str) else engine
    scoring = replace(grammar.scoring, estimator="likelihood")
    if engine.version:
        scoring = replace(scoring, estimator="ccglab", version=engine.version)
    return engine.train(grammar, pairs, settings or Settings(scoring), trace)
