"""Every setting of the lattice learner. One set serves all languages; it was chosen on development files."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import product

from msgspec import ValidationError, convert

from ccglab_bridge.errors import InputError

CACHED = 1 << 15
"""How many answers each cache keeps."""


@dataclass(frozen=True, slots=True)
class LatticeSettings:
    """Give one as `learn(rows, settings=...)`. A model keeps its own. Costs and margins are in nats."""

    # Alignment
    longest_affixes: int = 48
    """A row with more letters than this to explain is an irregular form, all stem."""
    stem_retreat: int = 3
    """How many letters that a lemma and its form share may yet belong to an affix."""
    stem_growth: int = 2
    """How many letters longer than the lemma's end a stem's end may be."""
    insertion_cost: float = 2.7
    replacement_cost: float = 1.4
    deletion_cost: float = 0.2
    """With the two before it: the prior cost of each letter by which a stem differs from its lemma."""
    edit_weight: float = 2.0
    """Above 1, stems are to vary less than affixes do."""
    spelling_weight: float = 1.5
    """Above 1, a new morph costs more than its letters, which favours few and short morphs."""
    silence_weight: float = 2.0
    """Above 1, a tag is pressed to be always silent or never."""
    silence_prior: float = 0.3
    spare_slot_odds: float = 0.3
    """The prior odds of a morph in a tag's second slot, for a tag that every word has, or for a class."""
    em_rounds: int = 18
    em_sample: int = 600
    """Expectation maximisation sees this many affix strings, and more to show each tag."""
    search_sample: int = 2000
    """Likewise for the local search. The other strings are cut by what it found."""
    sweeps: int = 3
    largest_move: int = 400
    """The search does not try to do without a morph that more strings use."""
    outlier_share: float = 0.002
    """A word whose morph has less than this share of its slot is remembered, but teaches nothing."""
    slip_share: float = 0.04
    """The same for a word that running text has only once."""

    # Morphotactics
    never_together: Sequence[tuple[str, str]] = ()
    """`[("PST FUT", "ACC DAT")]` forbids either tense with either case, unless a derivation stands between.

    No table can show that a gap is more than chance. A pair that the table has is allowed all the same.
    """

    # The inflector's network
    hidden_units: int = 128
    lemma_scale: float = 0.3
    tag_scale: float = 2.0
    """With `lemma_scale`: how loud those features are, beside the ones of the letters near a choice."""
    near_tags: int = 3
    """How many times louder a tag is if it is silent, decides the affix, or has the next one."""
    dropout: float = 0.25
    rare_dropout: float = 8.0
    """Training hides a feature with so many uses half of the time, and a commoner one less often."""
    learning_rate: float = 0.1
    damping: float = 30.0
    """AdaGrad's initial sum of squares: the more, the less a rare feature moves."""
    revision: float = 0.15
    """The share of the decisions that it has mastered which a round of training still takes."""
    epochs: int = 50
    """It takes as many decisions as so many passes over them all would."""
    longest_training: int = 1_000_000
    """But no more than this, if that makes two passes."""
    most_decisions: int = 400_000
    """Bounds memory. Words beyond it still count as precedents, and are remembered."""
    words_as_new: int = 3000
    """About so many words are also shown as if their lemma were new."""
    seed: int = 1

    # Search
    beam: int = 6
    beam_margin: float = 6.0
    """Generation drops a partial form that is this far behind the best."""
    small_table: int = 2000
    """Up to this size, or where bundles are rare, a form is also judged by how its letters fit its tags."""
    recognition_weight: float = 2.0
    """How much that counts. The beam is then twice as wide, with half as much margin again."""
    reading_margin: float = 7.0
    """Analysis drops a reading that is this far behind the best."""
    guess_margin: float = 4.0
    """Likewise for a reading with a new lemma."""
    guess_coverage: float = 0.8
    """In running text, how often a word that is guessed has its right reading among the model's at all."""
    most_chains: int = 40
    """How many ways to cut one string of affixes are kept."""
    most_bundles: int = 8
    """How many tag bundles are tried for one chain of affixes."""

    # Printing
    print_listed: bool = True
    """Whether the grammar and the transducer have the lemmas that only a dictionary lists."""

    def __post_init__(self) -> None:
        try:
            pairs = convert(self.never_together, tuple[tuple[str, str], ...])
        except ValidationError:
            raise InputError('the setting never_together must be like [("PST FUT", "ACC DAT")]') from None
        object.__setattr__(self, "never_together", pairs)
        if not isinstance(self.print_listed, bool):
            raise InputError("the setting print_listed must be true or false")
        for field in (each for each in fields(self) if each.type in (int, float)):
            value = getattr(self, field.name)
            least = 0 if field.name in _MAY_BE_ZERO else 1 if field.type is int else 1e-9
            most = _MOST.get(field.name, 1e6)
            if isinstance(value, bool) or not isinstance(value, int if field.type is int else int | float):
                raise InputError(f"the setting {field.name} must be a {'whole ' * (field.type is int)}number")
            if not least <= value <= most:
                raise InputError(
                    f"the setting {field.name} is {value}; it must be from {least:g} to {most:g}"
                )

    @property
    def edit_costs(self) -> tuple[float, float, float]:
        return self.insertion_cost, self.replacement_cost, self.deletion_cost

    @property
    def forbidden_pairs(self) -> set[tuple[str, str]]:
        return {pair for one, other in self.never_together for pair in product(one.split(), other.split())}


_SHARES = ("dropout", "outlier_share", "slip_share")
_MOST = dict.fromkeys(_SHARES, 0.9) | {"guess_coverage": 1, "revision": 1, "longest_training": 1e9}
_MAY_BE_ZERO = (*_SHARES, "stem_retreat", "stem_growth", "sweeps", "rare_dropout", "words_as_new", "seed")

FOR_TEXT = LatticeSettings(longest_training=300_000, words_as_new=0)
"""Most words of a text are short and regular, and many lemmas occur once, so more training gains nothing."""
