"""What an engine answers on a trial, as plain data that can be saved and compared."""

from typing import Any

from ccglab_bridge.ccg.derivations import Derivation, Parse
from ccglab_bridge.engines.protocol import Engine
from ccglab_bridge.errors import InputError, ScoreOverflowError
from scripts.random_grammars import Trial


def tree(derivation: Derivation) -> str:
    """`(< 1 (>B 2 3))`: rules, and the keys of entries."""
    if derivation.children:
        return f"({derivation.rule} {' '.join(map(tree, derivation.children))})"
    assert derivation.item
    return str(derivation.item.key)


def _ranking(parse: Parse) -> list[str]:
    return [
        f"{each.lf} {each.score!r} x{each.derivations} p={each.probability:.4f} "
        f"{each.category} {tree(each.derivation)} {each.derivation_score!r}"
        for each in parse.meanings
    ]


def answers(engine: Engine, trial: Trial) -> dict[str, Any]:
    """Every reading of each input; the trained weights; and with them each input's best three forms."""
    readings = [
        sorted(f"{each.category} : {each.lf} x{each.derivations}" for each in parse.meanings)
        for parse in engine.parse(trial.grammar, trial.inputs, None)
    ]
    grammar = trial.grammar
    weights: list[float] | str
    try:
        grammar = engine.train(grammar, trial.pairs, trial.settings)
        weights = [item.weight for item in grammar.items]
    except (InputError, ScoreOverflowError) as error:
        weights = type(error).__name__
    return {
        "readings": readings,
        "weights": weights,
        "ranking": list(map(_ranking, engine.rank(grammar, trial.inputs))),
    }
