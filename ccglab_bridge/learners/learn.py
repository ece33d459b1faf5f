"""One call for every learner."""

from collections.abc import Sequence
from typing import Any

from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.rows import Row
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.registry import LEARNERS


def learn(rows: Sequence[Row], method: str = "lattice", **options: Any) -> Model:
    """A model of a word table.

    Args:
        rows: As `read_table` gives them.
        method: `lattice`, `morphogenlex`, `morpheme` or `syllable`.
        **options: The method's own, named as the options of the `learn` command are.
    """
    if method not in LEARNERS:
        raise InputError(f"no method {method!r}; choose from {', '.join(LEARNERS)}")
    learner = LEARNERS[method]
    if unknown := sorted(options.keys() - set(learner.options)):
        raise InputError(f"the {method} method has no option {unknown[0]!r}")
    if missing := [name for name in learner.required if name not in options]:
        raise InputError(f"the {method} method needs {missing[0]}")
    if not rows:
        raise InputError("there are no rows to learn from")
    spelling = Normalizer.of(rows)
    return Model.of(learner.learn(spelling.normal_rows(rows), options), rows, spelling)
