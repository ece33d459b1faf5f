"""Every learner, by its method's name. Each is imported only when it is used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from ccglab_bridge.data.rows import Row
from ccglab_bridge.learners.model import LearnedModel


@dataclass(frozen=True, slots=True)
class Learner:
    learn: Callable[[Sequence[Row], dict[str, Any]], LearnedModel]
    """From rows in normal spelling, and options."""
    load: Callable[[Path], LearnedModel]
    options: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    """Those of `options` that have no default."""
    extends_words: bool = False
    """Whether it goes on from a model of its own, as `base`, and from `lemmas`; else from a grammar."""


def _learn_lattice(rows: Sequence[Row], options: dict[str, Any]) -> LearnedModel:
    from ccglab_bridge.learners.lattice.learn import learn

    return learn(rows, **options)


def _load_lattice(folder: Path) -> LearnedModel:
    from ccglab_bridge.learners.lattice.model import load

    return load(folder)


def _learn_morphogenlex(rows: Sequence[Row], options: dict[str, Any]) -> LearnedModel:
    from ccglab_bridge.learners.morphogenlex.learn import learn

    return learn(rows, **options)


def _load_morphogenlex(folder: Path) -> LearnedModel:
    from ccglab_bridge.learners.morphogenlex.model import load

    return load(folder)


def _learn_bayesian(
    unit: Literal["morpheme", "syllable"], rows: Sequence[Row], options: dict[str, Any]
) -> LearnedModel:
    from ccglab_bridge.learners.bayesian.learn import learn

    return learn(rows, unit, **options)


def _load_bayesian(folder: Path) -> LearnedModel:
    from ccglab_bridge.learners.bayesian.model import load

    return load(folder)


_BAYESIAN_OPTIONS = ("passes", "lexicon", "scheme")
LEARNERS = {
    "lattice": Learner(
        _learn_lattice,
        _load_lattice,
        ("lexicon", "lemmas", "principal_parts", "settings"),
        extends_words=True,
    ),
    "morphogenlex": Learner(
        _learn_morphogenlex,
        _load_morphogenlex,
        ("vectors", "scheme", "threshold", "engine", "lexicon"),
        ("vectors",),
    ),
    "morpheme": Learner(partial(_learn_bayesian, "morpheme"), _load_bayesian, _BAYESIAN_OPTIONS),
    "syllable": Learner(partial(_learn_bayesian, "syllable"), _load_bayesian, (*_BAYESIAN_OPTIONS, "vowels")),
}
