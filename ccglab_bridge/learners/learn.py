"""One call for every learner."""

from collections.abc import Iterable, Sequence
from typing import Any

from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.rows import Row
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.normalized import Model
from ccglab_bridge.learners.registry import LEARNERS
from ccglab_bridge.learners.starting_point import starting_point


def learn(rows: Sequence[Row], method: str = "lattice", **options: Any) -> Model:
    """A model of a word table.

    Args:
        rows: As `read_table` gives them.
        method: `lattice`, `morphogenlex`, `morpheme` or `syllable`.
        **options: The method's own, named as the options of the `learn` command are. Every method takes
            `lexicon`, a `Model` or `Grammar` to start from, or its path. `lattice` also takes `lemmas`, as
            `read_lemmas` gives them; `principal_parts`, rows that only show how their lemmas inflect; and
            `settings`, a `LatticeSettings`.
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
    start = starting_point(options.pop("lexicon", None), method if learner.extends_words else None)
    base, spelling = start.model, start.model.spelling if start.model else Normalizer.of(rows)
    if base:
        options["base"] = base.learned
    if learner.extends_words:
        options["lemmas"] = _normal_lemmas([*start.roots(), *options.get("lemmas", ())], spelling)
        options["principal_parts"] = spelling.normal_rows(options.get("principal_parts", ()))
    elif start.grammar:
        options["lexicon"] = start.grammar
    learned = learner.learn(spelling.normal_rows(rows), options)
    return base.extended(learned, rows) if base else Model.of(learned, rows, spelling)


def _normal_lemmas(
    lemmas: Iterable[tuple[str, str | None]], spelling: Normalizer
) -> list[tuple[str, str | None]]:
    """A word that only looks like a citation form (`ekmek`, bread) is listed both ways."""
    found: dict[tuple[str, str | None], None] = {}
    for lemma, part_of_speech in lemmas:
        if any(map(str.isalpha, normal := spelling.normal(lemma))):
            found[spelling.conventions.own_lemma(normal, part_of_speech)] = None
            if not part_of_speech:
                found[normal, None] = None
    return list(found)
