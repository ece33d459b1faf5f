"""Stems, affixes and silent morphemes as CCG entries, and one word's derivation from them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Atom, Functor, atom
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Entry, UnaryRule
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.terms import Const, Term, affix, wrap
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.edits import change_of
from ccglab_bridge.learners.lattice.export.continuations import States, Step, merged_states
from ccglab_bridge.learners.lattice.export.grades import Grades, StemGrades, grade_of
from ccglab_bridge.learners.lattice.export.harmony import Harmony, SuffixUses, suffix_uses
from ccglab_bridge.learners.lattice.export.positions import Position, Positions, SlotName
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import Glosser, distinct_names
from ccglab_bridge.learners.lattice.segmented import Morph, segments_of
from ccglab_bridge.learners.lattice.settings import CACHED
from ccglab_bridge.learners.lattice.slot_order import Slot

_cached_atom = lru_cache(CACHED)(atom)


@dataclass(frozen=True, slots=True)
class CategoryFacts:
    """What the categories' features rest on."""

    slots: dict[Slot, SlotName]
    states: dict[Step, Position]
    suffixes: SuffixUses
    grades: Grades

    @classmethod
    def of(cls, factors: Factors, stem_grades: StemGrades) -> "CategoryFacts":
        positions = stem_grades.positions
        suffixes = suffix_uses(factors.alignment.phonology, factors.regular.words)
        return cls(positions.slots, merged_states(factors, positions), suffixes, stem_grades.grades)


class EntryWriter:
    def __init__(self, factors: Factors, glosser: Glosser, facts: CategoryFacts) -> None:
        self._factors = factors
        self._glosser = glosser
        self._grades = facts.grades
        self.positions = Positions(factors, glosser, facts.slots)
        self.harmony = Harmony(factors.alignment.phonology, facts.suffixes)
        self.states = States(facts.states)
        names = dict.fromkeys([*factors.classes.groups, *factors.classes.by_first_tag])
        self.class_names = distinct_names(names, lambda name: name.rpartition("=")[2])
        self._drawn_affix = lru_cache(CACHED)(
            lambda step, morph, text, needs: self.affix_entry(step, morph, text, dict(needs), 0.0)
        )

    def derivation(self, lemma: str, tags: Tags, stem: str, morphs: tuple[Morph, ...]) -> Derivation:
        """With the grammar's categories, also for a stem or an affix that it does not list."""
        # A word that takes nothing keeps its own part of speech, whichever class shares its lemmas.
        is_bare = len(tags.tokens) == 1 and not morphs
        position = Position(tags.tokens[0] if is_bare else self._factors.classes.class_of(tags))
        harmony = self.harmony.of_stem(stem, [morphs])
        leaf = self.stem_entry(lemma, position.word_class, stem, harmony, 0.0)
        word = Derivation(leaf.category, leaf.lf, item=leaf)
        for morpheme, morph in zip_longest(self.positions.morphemes(tags, morphs), morphs):
            position = self.states.after(step := Step(position, morpheme))
            lf = wrap(word.lf, [self._glosser.constants[tag] for tag in morpheme.meaning])
            if morph is None:
                grade = grade_of(self._grades, step.before.word_class, change_of(lemma, stem))
                rule = self.zero_rule(step, {} if morphs else grade, 0.0)
                return Derivation(rule.category, lf, rule.name.text, (word,), rule)
            # A misspelt word is drawn too, without the need that it fails.
            needs = {
                name: vowel
                for name, vowel in self.harmony.needs(morph).items()
                if harmony.get(name, vowel) == vowel
            }
            entry = self._drawn_affix(step, morph, morph.written(lemma), tuple(needs.items()))
            harmony = self._gives(morph, harmony)
            leaves = word, Derivation(entry.category, entry.lf, item=entry)
            application, children = (">", leaves[::-1]) if morph.slot.prefix else ("<", leaves)
            word = Derivation(self._atom(position, harmony), lf, application, children)
        return word

    def shape(self, lemma: str, tags: Tags, stem: str, morphs: tuple[Morph, ...]) -> Hashable:
        """All that `derivation` depends on, but for the letters of the stem and the lemma."""
        harmony = self.harmony.of_stem(stem, [morphs])
        return tags, morphs, segments_of(lemma, "", morphs), change_of(lemma, stem), *harmony.items()

    def stem_entry(
        self, lemma: str, word_class: str, stem: str, harmony: dict[str, str], weight: float
    ) -> Entry:
        category = self._atom(
            Position(word_class), harmony | grade_of(self._grades, word_class, change_of(lemma, stem))
        )
        return Entry(0, literal(stem), symbol("stem"), category, Const(literal(lemma)), _rounded(weight))

    def affix_entry(self, step: Step, morph: Morph, text: str, needs: dict[str, str], weight: float) -> Entry:
        passed = {name: f"?{name}" for name in self.harmony.features}
        gives = self._gives(morph, passed)
        argument = self._atom(step.before, needs | passed if gives is passed else needs)
        category = Functor(
            self._atom(self.states.after(step), gives),
            FORWARD if morph.slot.prefix else BACKWARD,
            argument,
            "*",
        )
        return Entry(
            0, literal(text), symbol("aff"), category, self._meaning(step.morpheme.meaning), _rounded(weight)
        )

    def _gives(self, morph: Morph, before: dict[str, str]) -> dict[str, str]:
        """The word's harmony after `morph`."""
        if morph.slot.prefix:
            return {}
        vowels = self._factors.alignment.phonology.vowels_of(morph.text)
        return self.harmony.after[vowels[-1]] if vowels else before

    def zero_rule(self, step: Step, grade: dict[str, str], weight: float) -> UnaryRule:
        before, (position, meaning, _) = step
        name = "-".join(self._glosser.constants[tag].name.text for tag in meaning)
        return UnaryRule(
            0,
            symbol(f"zero-{name}"),
            self._atom(before, grade),
            self._atom(position, {}),
            self._meaning(meaning),
            _rounded(weight),
        )

    def _atom(self, position: Position, harmony: dict[str, str]) -> Atom:
        return _cached_atom(self.class_names[position.word_class], slot=position.slot, **harmony)

    def _meaning(self, tags: Sequence[str]) -> Term:
        return affix(self._glosser.constants[tag] for tag in tags)


def _rounded(weight: float) -> float:
    return round(weight, 2) or 0.0
