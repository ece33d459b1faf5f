"""One call for every learner."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from ccglab_bridge.data.casing import Spelling
from ccglab_bridge.data.rows import Row
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.spelled import SpelledModel

# Each package has `learn.learn(rows, **options)` and `model.load(folder)`, imported only when used.
PACKAGES = {
    "lattice": "ccglab_bridge.learners.lattice",
    "morphogenlex": "ccglab_bridge.learners.morphogenlex",
    "morpheme": "ccglab_bridge.learners.bayesian",
    "syllable": "ccglab_bridge.learners.bayesian",
}


def learn(rows: Sequence[Row], method: str = "lattice", **options: Any) -> SpelledModel:
    """A model of `rows`, as `read_table` gives them. `options` go to the method's own `learn`."""
    if method not in PACKAGES:
        raise InputError(f"no method {method!r}; choose from {', '.join(PACKAGES)}")
    if not rows:
        raise InputError("there are no rows to learn from")
    if method in ("morpheme", "syllable"):
        options["unit"] = method
    spelling = Spelling.of(rows)
    learned = import_module(f"{PACKAGES[method]}.learn").learn(spelling.normal_rows(rows), **options)
    return SpelledModel.of(learned, rows, spelling)
