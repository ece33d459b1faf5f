"""What every engine does."""

import logging
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeAlias

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.derivations import Parse
from ccglab_bridge.ccg.grammar import Grammar, Pair, Scoring, Version
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.errors import InputError

logger = logging.getLogger(__name__)

AFTER_OVERFLOW = (
    "Shrink the weights first with --z-score or --z-score-per-form, or use --estimator likelihood"
)
_EXTRAPOLATION_PASSES = 4


@dataclass(frozen=True, slots=True)
class Settings:
    """How to train.

    Args:
        scoring: The estimator and rules, which the trained grammar then carries.
        iterations: Passes for `ccglab` (default 5); most L-BFGS steps for `likelihood` (default 200).
        alpha0: `ccglab`: the learning rate.
        c: `ccglab`: the learning rate's decay.
        beam: `ccglab`: keep only the best derivations.
        beam_exponent: `ccglab`: keep this power of the number of derivations.
        extrapolate: `ccglab` 7.3: extrapolate from four passes.
        l2: `likelihood`: the penalty for moving a weight.
    """

    scoring: Scoring = field(default_factory=lambda: Scoring("likelihood"))
    iterations: int | None = None
    alpha0: float = 0.1
    c: float = 0.1
    beam: bool = False
    beam_exponent: float = 0.9
    extrapolate: bool = False
    l2: float = 0.1

    def __post_init__(self) -> None:
        for name in ("iterations", "alpha0", "c", "l2", "beam_exponent"):
            value, most = getattr(self, name) or 0, 1 if name == "beam_exponent" else 1e9
            if not 0 <= value <= most:
                raise InputError(f"{name.replace('_', ' ')} is {value}; it must be from 0 to {most:,.0f}")
        if self.scoring.estimator != "ccglab" and (self.beam or self.extrapolate):
            raise InputError("the beam and extrapolation belong to the ccglab estimator")
        if self.extrapolate and self.scoring.version == "3.4":
            raise InputError("CCGlab 3.4 has no extrapolation; use version 7.3")

    @property
    def steps(self) -> int:
        if self.iterations is not None:
            return self.iterations
        return 5 if self.scoring.estimator == "ccglab" else 200

    @property
    def passes(self) -> int:
        """Of the `ccglab` estimator."""
        return _EXTRAPOLATION_PASSES if self.extrapolate else self.steps


class Pass(NamedTuple):
    """The weights after one pass over the pairs, or one step of L-BFGS, counted from 1."""

    number: int
    grammar: Grammar
    log_likelihood: float | None = None
    """Of the reachable pairs, under the `likelihood` estimator."""


Tracer: TypeAlias = Callable[[Pass], None]


class Engine(Protocol):
    @property
    def name(self) -> str:
        """`python` or `ccglab`."""

    @property
    def version(self) -> Version | None:
        """The one version of CCGlab that it can compute, or None for either."""

    def train(
        self, grammar: Grammar, pairs: Sequence[Pair], settings: Settings, trace: Tracer | None = None
    ) -> Grammar:
        """`grammar` with trained weights. `trace` is told of each pass.

        Logs a warning naming the pairs that no parse reaches. Raises `InputError` if that is all
        of them, and `ScoreOverflowError` where CCGlab's arithmetic overflows.
        """

    def rank(self, grammar: Grammar, inputs: Sequence[Sequence[Name]], best: int | None = 3) -> list[Parse]:
        """The `best` logical forms of each input (`None`: all) under `grammar.scoring`.

        As in CCGlab, derivations of any category add up; `Meaning.category` is the best one's.
        """

    def parse_each(
        self,
        grammar: Grammar,
        inputs: Iterable[Sequence[Name]],
        best: int | None = 3,
        category: Category | None = None,
        by_category: bool = True,
    ) -> Iterator[Parse]:
        """As `parse`, giving each answer as soon as the engine has it."""

    def parse(
        self,
        grammar: Grammar,
        inputs: Iterable[Sequence[Name]],
        best: int | None = 3,
        category: Category | None = None,
        by_category: bool = True,
    ) -> list[Parse]:
        """The `best` readings of each input (`None`: all), counting derivations that match `category`.

        A reading is a category with a logical form, or without `by_category` a logical form. Under
        `ccglab` scoring its `score` is that form's total over all categories. An input that is past a limit,
        or on which the engine fails, is named in a warning, and has a `refusal` and `exact` false.
        """
        parses = list(self.parse_each(grammar, inputs, best, category, by_category))
        for parse in parses:
            if parse.refusal:
                logger.warning("stopped parsing %s: %s", shown(parse.words), parse.refusal)
        return parses


def shown(words: Sequence[Name]) -> str:
    return f"`{textwrap.shorten(' '.join(map(str, words)), 200)}`"
