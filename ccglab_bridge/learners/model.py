"""What every learner yields, so that `evaluate`, `inspect` and `compare` are written once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.ccg.terms import Term


@dataclass(frozen=True, slots=True)
class Analysis:
    """One reading of a word: its lemma, morphs, tags, logical form, and probability among the readings."""

    lemma: str
    segments: tuple[str, ...]
    tags: str
    """Spelled as in the training table."""
    lf: Term
    probability: float
    guess: bool = False
    """Whether it rests on a new lemma, or on a spelling that the model would not generate."""


@dataclass(frozen=True, slots=True)
class Generation:
    """One form for a lemma and tags, with its probability among the forms."""

    form: str
    probability: float


class LearnedModel(Protocol):
    """A learner's own model. It sees normal spelling only; `normalized.Model` is what users hold."""

    @property
    def method(self) -> str:
        """`lattice`, `morphogenlex`, `morpheme` or `syllable`."""

    @property
    def needs_lemma(self) -> bool:
        """Whether `analyze` refuses a word without its lemma."""

    @property
    def needs_segments(self) -> bool:
        """Whether `analyze` refuses a word without its segments."""

    @property
    def grammar(self) -> Grammar:
        """The model as a weighted CCG lexicon."""

    def analyze(
        self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None, best: int = 3
    ) -> list[Analysis]:
        """Best first; empty if there is none. Raises `InputError` without something the model needs."""

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        """Why `analyze` finds nothing."""

    def derive(self, analysis: Analysis) -> Derivation | None:
        """The best derivation of an analysis that this model gave."""

    def generate(self, lemma: str, tags: str, best: int = 1) -> list[Generation]:
        """Best first; empty if there is none."""

    def explain_form(self, lemma: str, tags: str) -> str:
        """Why `generate` finds nothing, though the table had each of the tags."""

    def save(self, folder: Path) -> None:
        """Write the model's own files into an empty folder; `store.save_model` adds the manifest."""
