"""Weighted grammars, how their weights are to be read, and supervision."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.display import Displayed
from ccglab_bridge.ccg.names import Name, symbol
from ccglab_bridge.ccg.terms import Free, Term

Estimator: TypeAlias = Literal["ccglab", "likelihood"]
Version: TypeAlias = Literal["3.4", "7.3"]


@dataclass(frozen=True, slots=True)
class Entry:
    """`form tag := category : lf;`"""

    key: int
    form: Name
    tag: Name
    category: Category
    lf: Term
    weight: float = 1.0
    heading: str = field(default="", compare=False)
    """A comment that a `.ccg` file shows above this entry, to open a group."""
    note: str = field(default="", compare=False)
    """A comment that it shows beside this entry."""

    def reweighted(self, weight: float) -> "Entry":
        return Entry(self.key, self.form, self.tag, self.category, self.lf, weight, self.heading, self.note)


@dataclass(frozen=True, slots=True)
class UnaryRule:
    """`(name) source : source_lf --> category : lf;` where `lf` is applied to the input's logical form."""

    key: int
    name: Name
    source: Category
    category: Category
    lf: Term
    weight: float = 1.0
    heading: str = field(default="", compare=False)
    source_lf: Term = field(default=Free(symbol("lf")), compare=False)
    """Written left of the arrow, and otherwise ignored."""
    note: str = field(default="", compare=False)

    def reweighted(self, weight: float) -> "UnaryRule":
        return replace(self, weight=weight)


Item: TypeAlias = Entry | UnaryRule


@dataclass(frozen=True, slots=True)
class Scoring:
    """Which derivations exist, and how weights score them. `None` means the version's default.

    Under `likelihood` a derivation scores the sum of its items' weights, and a meaning the log of
    the sum of exp(score). Under `ccglab` a leaf counts once more for each node above it, and a
    meaning scores the plain sum of its derivations' scores.

    Args:
        estimator: `ccglab` or `likelihood`.
        version: Whose rules and defaults: CCGlab `3.4` or `7.3`.
        rules: The binary rules that are on, by name: `>`, `<`, `>B`, `<Bx` and so on.
        normal_form: Whether to leave out derivations that only reorder composition.
        guess_unknown: Whether an unknown word may modify a neighbour.
        segment: Whether inputs are written words, to be cut into stems and affixes by the grammar's entries.
        skip_unknown: With `segment`, whether to leave out a word, or the end of one, that no entries spell.
            A word that starts like an entry tagged `stem` is read as that. Where a whole word is left out,
            the rest parses only if it lacks no argument.
    """

    estimator: Estimator = "ccglab"
    version: Version = "7.3"
    rules: frozenset[str] | None = None
    normal_form: bool | None = None
    guess_unknown: bool = False
    segment: bool = False
    skip_unknown: bool = False


@dataclass(frozen=True, slots=True)
class Grammar(Displayed):
    """A weighted lexicon.

    Args:
        items: Entries and unary rules in file order. Keys are unique.
        scoring: How the weights are read.
        comment: Text that a file shows at its top.
        closing: Text that it shows at its end.
    """

    items: tuple[Item, ...]
    scoring: Scoring = Scoring()
    comment: str = field(default="", compare=False)
    closing: str = field(default="", compare=False)

    @property
    def entries(self) -> list[Entry]:
        return [item for item in self.items if isinstance(item, Entry)]

    @property
    def unary_rules(self) -> list[UnaryRule]:
        return [item for item in self.items if isinstance(item, UnaryRule)]

    def reweighted(self, weights: Mapping[int, float], scoring: Scoring) -> "Grammar":
        """This grammar with a new weight for every key, to be read under `scoring`."""
        items = tuple([item.reweighted(weights[item.key]) for item in self.items])
        return replace(self, items=items, scoring=scoring)


@dataclass(frozen=True, slots=True)
class Pair:
    """One piece of supervision: `ev ler : !plu !ev;`"""

    words: tuple[Name, ...]
    lf: Term
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Judgment:
    """One test of a suite: `words;` must parse, and `words : lf;` must rank that meaning first.

    A `starred` one must not parse or, with a logical form, must not have that meaning at all.
    With `category`, only derivations of a matching category count.
    """

    words: tuple[Name, ...]
    lf: Term | None = None
    starred: bool = False
    category: Category | None = None
    line: int | None = field(default=None, compare=False)
