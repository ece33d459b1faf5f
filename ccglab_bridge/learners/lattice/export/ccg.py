"""The model as a weighted CCG lexicon.

An affix moves a word from one slot of its class to another: `de := N[slot=case,A=e]\\*N[slot=num,A=e]`. Its
weight is the log probability of its morpheme there, from `continuations`, and of its spelling.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from math import log

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Atom, Functor, atom
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item, Scoring, UnaryRule
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.rules import PRESETS
from ccglab_bridge.ccg.terms import Const, Term, affix, wrap
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.edits import change_of
from ccglab_bridge.learners.lattice.export.continuations import Continuations, Step
from ccglab_bridge.learners.lattice.export.grades import StemGrades
from ccglab_bridge.learners.lattice.export.harmony import Harmony
from ccglab_bridge.learners.lattice.export.positions import (
    DERIVATION,
    END,
    STEM,
    Morpheme,
    Position,
    Positions,
)
from ccglab_bridge.learners.lattice.export.pruning import usable_affixes
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import Glosser, distinct_names
from ccglab_bridge.learners.lattice.segmented import Morph

SCORING = Scoring("likelihood", rules=PRESETS["application"])
_RARE_ALLOMORPH = 0.1
_LIKELY_STEM = 0.2
"""A stem that no word shows is listed if this share of the lemmas that end alike have such a one."""
_STEM_BONUS = 10.0
"""So that a word such as `de` outweighs the bare suffix that is spelled like it."""
_UNGRADED: list[tuple[dict[str, str], float]] = [({}, 0.0)]
_COMMENT = """Learned by ccglab-bridge's lattice method. Weights are natural logarithms.
`slot` says what a word last took: nothing (stem), or an affix of the kind or the tag named. Affixes of one
kind that are followed by different things are told apart by a number, as in tense and tense_2.
A feature named by a vowel is harmony. It holds the vowel of that set which the next suffix must have.
`grade`, if there is one, numbers the stem changes that tell two meanings of an affix apart.
A unary rule is a morpheme with no sound. The affixes come first, then those rules, then the stems."""


class GrammarWriter:
    def __init__(self, factors: Factors, glosser: Glosser) -> None:
        self._factors = factors
        self._glosser = glosser
        self._positions = Positions(factors, glosser)
        self._harmony = Harmony(factors.alignment.phonology, factors.alignment.words)
        self._chain = Continuations(factors, self._positions)
        self._grades = StemGrades(factors, self._positions)
        self._names = distinct_names(factors.classes.groups, lambda name: name.rpartition("=")[2])

    def derivation(self, lemma: str, tags: Tags, stem: str, morphs: tuple[Morph, ...]) -> Derivation:
        """With the grammar's categories, also for a stem or an affix that it does not list."""
        position = Position(self._factors.classes.class_of(tags))
        harmony = self._harmony.of_stem(stem, [morphs])
        leaf = self._stem_entry(lemma, position.word_class, stem, harmony, 0.0)
        word = Derivation(leaf.category, leaf.lf, item=leaf)
        for morpheme, morph in zip_longest(self._positions.morphemes(tags, morphs), morphs):
            position = self._chain.after(step := Step(position, morpheme))
            lf = wrap(word.lf, [self._glosser.constants[tag] for tag in morpheme.meaning])
            if morph is None:
                grade = {} if morphs else self._grades.of(step.before.word_class, change_of(lemma, stem))
                rule = self._zero_rule(step, grade, 0.0)
                return Derivation(rule.category, lf, rule.name.text, (word,), rule)
            # A misspelt word is drawn too, without the need that it fails.
            needs = {
                name: vowel
                for name, vowel in self._harmony.needs(morph).items()
                if harmony.get(name, vowel) == vowel
            }
            entry = self._affix_entry(step, morph, morph.written(lemma), needs, 0.0)
            harmony = self._gives(morph, harmony)
            leaves = word, Derivation(entry.category, entry.lf, item=entry)
            word = Derivation(
                self._atom(position, harmony),
                lf,
                *((">", leaves[::-1]) if morph.slot.prefix else ("<", leaves)),
            )
        return word

    def grammar(self) -> Grammar:
        stems = list(self._stems())
        items: list[Item] = [*usable_affixes(list(self._affixes()), stems), *self._zero_rules(), *stems]
        headings = ["", *(item.heading for item in items)]
        numbered = (
            replace(item, key=key, heading=item.heading if item.heading != headings[key - 1] else "")
            for key, item in enumerate(items, 1)
        )
        return Grammar(tuple(numbered), SCORING, _COMMENT)

    def _affixes(self) -> Iterator[Entry]:
        usual: dict[Morpheme, Counter[Morph]] = defaultdict(Counter)
        hosts: dict[Hashable, Counter[Position]] = defaultdict(Counter)
        for (before, morpheme), morphs in self._chain.spellings.items():
            if morphs:
                usual[morpheme].update(morphs)
                hosts[_kind(morpheme)][before] += morphs.total()
        for morpheme in sorted(usual, key=self._positions.place):
            word_class, slot = morpheme.position
            heading = f"{self._names[word_class]}, {slot}: {' + '.join(morpheme.meaning) or 'no meaning'}"
            for before, count in hosts[_kind(morpheme)].most_common():
                step = Step(before, morpheme)
                if step in self._chain.spellings or (count > 1 and before.word_class == word_class):
                    for entry in self._entries(step, usual[morpheme]):
                        yield replace(entry, heading=heading)

    def _entries(self, step: Step, usual: Counter[Morph]) -> Iterator[Entry]:
        (word_class, slot), weight = step.before, self._chain.weight(step)
        for morph, rarity in self._allomorphs(self._chain.spellings.get(step, Counter()), usual).items():
            grades = (
                self._grades.corrections(word_class, morph.text, step.morpheme) if slot == STEM else _UNGRADED
            )
            for grade, gain in grades:
                needs = self._harmony.needs(morph) | grade
                yield self._affix_entry(step, morph, morph.written(""), needs, weight + rarity + gain)

    def _zero_rules(self) -> Iterator[UnaryRule]:
        heading = "Morphemes with no sound"
        steps = [step for step in self._chain.spellings if step.morpheme.position.slot == END]
        for step in sorted(steps, key=lambda step: (self._positions.place(step.morpheme), step.before)):
            gains, losses = (
                self._grades.corrections(step.before.word_class, "", meaning)
                if step.before.slot == STEM
                else _UNGRADED
                for meaning in (step.morpheme, None)
            )
            for (grade, gain), (_, loss) in zip(gains, losses, strict=True):
                yield replace(
                    self._zero_rule(step, grade, self._chain.weight(step) + gain - loss), heading=heading
                )

    def _allomorphs(self, here: Counter[Morph], anywhere: Counter[Morph]) -> dict[Morph, float]:
        """A morpheme's spellings at one step, each with the cost of its rarity. Copies are left out."""
        merged, shares = self._factors.alignment.phonology.archiphonemic, defaultdict[str, float](float)
        for counts, worth in ((here, 1.0), (anywhere, 1 / (anywhere.total() or 1))):
            for morph, count in counts.items():
                shares[merged(morph.text)] += worth * count
        found = {}
        for morph in sorted(anywhere):
            share = shares[merged(morph.text)] / max(shares.values())
            if morph.text.isprintable() and (morph in here or share > _RARE_ALLOMORPH / 2):
                for text in self._harmony.variants(morph):
                    found[Morph(morph.slot, text)] = log(share)
        return found

    def _stems(self) -> Iterator[Entry]:
        lemmas, classes, heading = self._factors.lemmas, self._factors.classes, "Stems"
        chains = defaultdict(list)
        for word in self._factors.alignment.words:
            chains[word.lemma, classes.class_of(word.tags)].append(() if word.outlier else word.morphs)
        for lemma, counts in sorted(lemmas.counts.items()):
            for word_class, count in sorted(counts.items()):
                weight = _STEM_BONUS + log(count) + self._chain.chance(Position(word_class), None)
                for stem, share in lemmas.likely_stems(lemma, word_class).items():
                    attested = stem == lemma or lemmas.stems[lemma, word_class, stem]
                    if not attested and share * (count + 1) < _LIKELY_STEM:
                        continue
                    harmony = self._harmony.of_stem(stem, set(chains[lemma, word_class]))
                    rarity = min(0.0, log(share / _RARE_ALLOMORPH))
                    yield replace(
                        self._stem_entry(lemma, word_class, stem, harmony, weight + rarity), heading=heading
                    )

    def _stem_entry(
        self, lemma: str, word_class: str, stem: str, harmony: dict[str, str], weight: float
    ) -> Entry:
        category = self._atom(
            Position(word_class), harmony | self._grades.of(word_class, change_of(lemma, stem))
        )
        return Entry(0, literal(stem), symbol("stem"), category, Const(literal(lemma)), _rounded(weight))

    def _affix_entry(
        self, step: Step, morph: Morph, text: str, needs: dict[str, str], weight: float
    ) -> Entry:
        passed = {name: f"?{name}" for name in self._harmony.features}
        gives = self._gives(morph, passed)
        argument = self._atom(step.before, needs | passed if gives is passed else needs)
        category = Functor(
            self._atom(self._chain.after(step), gives),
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
        return self._harmony.after[vowels[-1]] if vowels else before

    def _zero_rule(self, step: Step, grade: dict[str, str], weight: float) -> UnaryRule:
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
        return atom(self._names[position.word_class], slot=position.slot, **harmony)

    def _meaning(self, tags: Sequence[str]) -> Term:
        return affix(self._glosser.constants[tag] for tag in tags)


def _kind(morpheme: Morpheme) -> Hashable:
    """Morphemes of one kind follow the same states. A derivation is choosier, and is a kind of its own."""
    if morpheme.position.slot == DERIVATION:
        return morpheme
    return morpheme.position, tuple(tag for tag in morpheme.meaning if tag != morpheme.tag)


def _rounded(weight: float) -> float:
    return round(weight, 2) or 0.0
