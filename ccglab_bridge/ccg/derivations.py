"""What parsing returns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.display import Displayed
from ccglab_bridge.ccg.grammar import Entry, Estimator, Item
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.terms import Term


@dataclass(frozen=True, slots=True)
class Derivation(Displayed):
    """A leaf (no children, `item` is its entry), a unary step (one child) or a binary step (two)."""

    category: Category
    lf: Term
    rule: str = ""
    children: tuple["Derivation", ...] = ()
    item: Item | None = None

    def leaves(self) -> Iterator[Entry]:
        if isinstance(self.item, Entry):
            yield self.item
        for child in self.children:
            yield from child.leaves()


@dataclass(frozen=True)
class Meaning(Displayed):
    """One reading of an input, summed over its derivations, with the best of them."""

    category: Category
    lf: Term
    derivations: int
    score: float
    probability: float
    derivation_score: float
    _derive: Callable[[], Derivation] = field(compare=False, repr=False)
    estimator: Estimator = field(default="ccglab", compare=False)
    """Whose `score` it is. Under `ccglab` the probability need not fall with the rank."""

    @cached_property
    def derivation(self) -> Derivation:
        """The best one; it is only built when it is asked for."""
        return self._derive()

    @property
    def tokens(self) -> tuple[Name, ...]:
        """The forms of the best derivation's entries: for written words, the cut that it chose."""
        return tuple(entry.form for entry in self.derivation.leaves())


@dataclass(frozen=True, slots=True)
class Parse(Displayed):
    """The readings of one input, best first. `derivations` counts all, shown or not, exactly."""

    words: tuple[Name, ...]
    derivations: int = 0
    meanings: tuple[Meaning, ...] = ()
    exact: bool = True
    """False when the search budget ran out before these were proved the best."""
    unknown: tuple[Name, ...] = ()
    skipped: tuple[str, ...] = ()
    """The words and `-endings` that `skip_unknown` left out, or read as a stem: `nehre (read as nehri)`."""
    refusal: str | None = None
    """From an engine: why it gave up on this input, which then has no readings."""
