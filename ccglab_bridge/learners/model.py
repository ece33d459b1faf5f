"""What every learner yields, so that `evaluate`, `inspect` and `compare` are written once."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias

from msgspec import Struct

from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.ccg.terms import Term, Wrapping, wrap
from ccglab_bridge.data.tags import Tags

Query: TypeAlias = tuple[str, str]
"""A word and its lemma, which is empty if it is not given."""


class Analysis(Struct, frozen=True, gc=False):
    """One reading of a word: its lemma, morphs, tags, logical form, and probability among the readings."""

    lemma: str
    segments: tuple[str, ...]
    tags: str
    """Spelled as in the training table."""
    core: Term
    """The logical form inside `wrapping`."""
    probability: float
    guess: bool = False
    """Whether it rests on a new lemma, or on a spelling that the model would not generate."""
    wrapping: Wrapping = Wrapping()
    segment_tags: tuple[tuple[str, ...], ...] = ()
    """Each segment's tags, where the learner knows them. A silent tag goes with a neighbour's segment."""
    stem: int = 0
    """Which of the segments is the stem."""
    reading: object = None
    """The learner's own record of it, from which `derive` draws."""

    @property
    def lf(self) -> Term:
        return wrap(self.core, self.wrapping.functions)

    def __repr__(self) -> str:
        shown = self.lemma, self.segments, self.tags, str(self.lf), self.probability, self.guess
        return "Analysis(lemma={!r}, segments={!r}, tags={!r}, lf={}, probability={}, guess={})".format(
            *shown
        )


class Outline(NamedTuple):
    """Derivations of one `shape` differ only in the letters of their stem and their lemma."""

    shape: Hashable
    stem: str
    lemma: str


@dataclass(frozen=True, slots=True)
class Generation:
    """One form for a lemma and tags, with its probability among the forms."""

    form: str
    probability: float


@dataclass(frozen=True, slots=True)
class ParadigmCell:
    row: str
    column: str
    """Empty for a row that has none of the columns' tags."""
    tags: str
    form: str = ""


@dataclass(frozen=True, slots=True)
class Allomorph:
    form: str
    words: int
    condition: str
    """Where it stands and its rivals do not, in words; empty if training shows no such thing."""
    example: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class MorphemeSummary:
    word_class: str
    slot: str
    """Such as `case`. A prefix's slot ends with a hyphen."""
    function: str
    allomorphs: tuple[Allomorph, ...]


class Composition(Protocol):
    """What a model that composes words can show of itself."""

    def morphemes(self) -> list[MorphemeSummary]:
        """By class, and from the stem outward."""

    def paradigm(self, lemma: str, tags: Tags) -> list[ParadigmCell]:
        """The cells, without forms, that have `tags`. Raises `InputError` if there are none."""

    def transducer(self) -> str:
        """In AT&T format."""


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
    def rows_used(self) -> int | None:
        """Just after learning, how many rows it learned from, if it may leave some out."""

    @property
    def listed(self) -> Collection[str]:
        """A dictionary's lemmas. Many are names too, so they undo no capital: `Kerem'e`, not `kereme`."""

    @property
    def composition(self) -> Composition | None:
        """`None` for a model that has only a lexicon to show."""

    @property
    def grammar(self) -> Grammar:
        """The model as a weighted CCG lexicon."""

    def analyze(
        self,
        word: str,
        lemma: str | None = None,
        segments: Sequence[str] | None = None,
        best: int = 3,
        unseen: bool = False,
    ) -> list[Analysis]:
        """Best first; empty if there is none. Raises `InputError` without something the model needs.

        With `unseen`, a model that remembers words answers as if it had not met this one.
        """

    def expect(self, queries: Iterable[Query]) -> None:
        """These will be analysed next, in this order, so a model may start on them."""

    def attested(self, word: str) -> list[Analysis]:
        """The training table's own analyses of `word`, if the model remembers words. They need no search."""

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        """Why `analyze` finds nothing."""

    def derive(self, analysis: Analysis) -> Derivation | None:
        """The best derivation of an analysis that this model gave."""

    def outline(self, analysis: Analysis) -> Outline | None:
        """That of its derivation, if the model can tell it without deriving."""

    def generate(self, lemma: str, tags: str, best: int = 1, intact: bool = False) -> list[Generation]:
        """Best first; empty if there is none.

        With `intact`, a model that edits lemmas leaves all but the last letter, as in a name.
        """

    def explain_form(self, lemma: str, tags: str) -> str:
        """Why `generate` finds nothing, though the table had each of the tags."""

    def save(self, folder: Path) -> None:
        """Write the model's own files into an empty folder; `store.save_model` adds the manifest."""
