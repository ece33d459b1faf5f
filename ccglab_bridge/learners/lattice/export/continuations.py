"""Continuation classes, as in lexc: the morphemes of a slot, grouped by what may follow them.

They are found by state merging (Carrasco and Oncina 1994). A tense and a participle fill one slot, but only
the participle takes a case, so they leave the word in different states. The slot before may count too:
`geliyor-du` awaits a person, and `geliyor-lar-dı` does not.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import zip_longest
from math import log
from typing import NamedTuple

from ccglab_bridge.learners.lattice.export.positions import END, STEM, Morpheme, Position, Positions
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import distinct_names
from ccglab_bridge.learners.lattice.segmented import Morph

_SIGNIFICANT = 6.0
_DISTINCT = 0.5
"""A morpheme opens a class if joining any costs `_SIGNIFICANT` nats in all, and this many for each word."""
_UNSEEN = 0.05
"""The count of a morpheme in a state where only its rivals were seen."""


class Step(NamedTuple):
    before: Position
    """A state, named after its slot or, where a slot has several, after a morpheme."""
    morpheme: Morpheme


def merged_states(factors: Factors, positions: Positions) -> dict[Step, Position]:
    """The state after each step that training takes, which starts from a slot."""
    onward: dict[Step, Counter[object]] = defaultdict(Counter)
    for pattern, count in factors.patterns.items():
        slot, morphemes = Position(factors.classes.class_of(pattern.tags)), positions.morphemes(*pattern)
        for morpheme, later in zip_longest(morphemes, morphemes[1:]):
            kind = later and (later if later.position.slot == END else later.position)
            onward[Step(slot, morpheme)][kind] += count
            slot = morpheme.position
    return _named(_merged(onward))


class States:
    def __init__(self, states: Mapping[Step, Position]) -> None:
        self._states = states
        self._slots = {state: step.morpheme.position for step, state in states.items()}
        self._usual = {step.morpheme: state for step, state in reversed(list(states.items()))}

    def after(self, step: Step) -> Position:
        before, morpheme = step
        word_class, slot = morpheme.position
        state = self._states.get(Step(self._slots.get(before, before), morpheme)) or self._usual.get(morpheme)
        return state or Position(word_class, slot.rstrip("-"))


class Continuations:
    """A Markov chain over the morphemes of the training words."""

    def __init__(self, factors: Factors, positions: Positions, states: States) -> None:
        self._after = states.after
        self._following: dict[Position, Counter[Morpheme | None]] = defaultdict(Counter)
        self.spellings: dict[Step, Counter[Morph]] = defaultdict(Counter)
        for (tags, morphs), count in factors.patterns.items():
            state = Position(factors.classes.class_of(tags))
            for at, morpheme in enumerate(positions.morphemes(tags, morphs)):
                self._following[state][morpheme] += count
                step = Step(state, morpheme)
                # A silent morpheme has no morph, and its step is still listed.
                self.spellings[step].update(dict.fromkeys(morphs[at : at + 1], count))
                state = self._after(step)
            self._following[state][None] += count

    def chance(self, state: Position, morpheme: Morpheme | None) -> float:
        """The log probability that `morpheme` comes next, or with `None` that the word ends."""
        seen = self._following[state]
        return log((seen[morpheme] or _UNSEEN) / (seen.total() + _UNSEEN))

    def weight(self, step: Step) -> float:
        """CCG has no start symbol, so a step pays for ending the word, and the next takes that back."""
        return self.chance(*step) + self.chance(self._after(step), None) - self.chance(step.before, None)


def _merged(onward: Mapping[Step, Counter[object]]) -> dict[Step, Step]:
    """Each step, the commonest first, with the founder of its class. It stays with its morpheme if it can."""
    classes: dict[Position, dict[Step, Counter[object]]] = defaultdict(dict)
    founders: dict[Step, Step] = {}
    usual: dict[Morpheme, Step] = {}
    for step in sorted(onward, key=lambda each: (-onward[each].total(), each)):
        own, rivals = onward[step], classes[step.morpheme.position]
        losses = {each: _loss(own, counts) for each, counts in rivals.items()}
        fitting = [each for each in losses if losses[each] <= max(_SIGNIFICANT, _DISTINCT * own.total())]
        founder = min(
            fitting, key=lambda each: (each != usual.get(step.morpheme), losses[each]), default=step
        )
        founders[step] = founder
        usual.setdefault(step.morpheme, founder)
        rivals.setdefault(founder, Counter()).update(own)
    return founders


def _named(founders: Mapping[Step, Step]) -> dict[Step, Position]:
    """A class has its slot's name, numbered if need be. A later class of one tag alone has that tag's."""
    tags: dict[Step, set[str]] = defaultdict(set)
    for step, founder in founders.items():
        tags[founder].add(step.morpheme.tag)
    labels: dict[str, dict[Step, str]] = defaultdict(dict)
    opened = set()
    for founder in tags:
        position, _, tag = founder.morpheme
        if position.slot != END:
            by_tag = position in opened and len(tags[founder]) == 1
            labels[position.word_class][founder] = (
                tag.rpartition("=")[2] if by_tag else position.slot.rstrip("-")
            )
            opened.add(position)
    names: dict[Step, str] = {}
    for own in labels.values():
        names |= distinct_names(own, own.__getitem__, reserved=(STEM, END))
    return {
        step: Position(step.morpheme.position.word_class, names.get(founder, END))
        for step, founder in founders.items()
    }


def _loss(own: Counter[object], others: Counter[object]) -> float:
    """The log likelihood that two states lose by merging."""
    return _likelihood(own) + _likelihood(others) - _likelihood(own + others)


def _likelihood(counts: Counter[object]) -> float:
    total = counts.total()
    return sum(count * log(count / total) for count in counts.values())
