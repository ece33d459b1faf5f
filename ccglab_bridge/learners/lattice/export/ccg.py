"""The model as a weighted CCG lexicon.

An affix moves a word from one slot of its class to a later one: `de := N[slot=3,A=e]\\*N[slot=1,A=e]`. Its
weight is the log probability of its morpheme there. CCG has no start symbol, so each entry also pays for
ending the word, and the next entry takes that back: every constituent is scored as a whole word.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import log
from typing import NamedTuple

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Atom, Functor, atom
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item, Scoring, UnaryRule
from ccglab_bridge.ccg.names import literal, symbol
from ccglab_bridge.ccg.rules import PRESETS
from ccglab_bridge.ccg.terms import Const, Term, affix, wrap
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.edits import change_of
from ccglab_bridge.learners.lattice.export.grades import StemGrades
from ccglab_bridge.learners.lattice.export.harmony import Harmony
from ccglab_bridge.learners.lattice.export.positions import SILENT, Morpheme, Position, Positions
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import Glosser, distinct_names
from ccglab_bridge.learners.lattice.segmented import Morph

SCORING = Scoring("likelihood", rules=PRESETS["application"])
_UNSEEN = 0.05
"""The count of a morpheme in a place where only its rivals were seen."""
_RARE_ALLOMORPH = 0.1
_COMMENT = """Learned by ccglab-bridge's lattice method. Weights are natural logarithms.
`slot` is how far a word has come: 0 is a bare stem, and p1, p2... are prefixes. The other features are vowel
harmony: each is named by a set of vowels, and holds the one that the next suffix must have.
`grade`, if there is one, numbers the stem changes that tell two meanings of an affix apart.
A unary rule is a morpheme with no sound."""


class _Step(NamedTuple):
    before: Position
    morpheme: Morpheme


class GrammarWriter:
    def __init__(self, factors: Factors, glosser: Glosser) -> None:
        self._factors = factors
        self._glosser = glosser
        self._positions = Positions(factors, glosser)
        self._harmony = Harmony(factors.alignment.phonology, factors.alignment.words)
        self._grades = StemGrades(factors, self._positions)
        self._names = distinct_names(factors.classes.groups, lambda name: name.rpartition("=")[2])

    def derivation(self, lemma: str, tags: Tags, stem: str, morphs: tuple[Morph, ...]) -> Derivation:
        """With the grammar's categories, also for a stem or an affix that it does not list."""
        position = Position(self._factors.classes.class_of(tags))
        harmony = self._harmony.of_stem(stem, [morphs])
        leaf = self._stem_entry(lemma, position.word_class, stem, harmony, 0.0)
        word = Derivation(leaf.category, leaf.lf, item=leaf)
        for morpheme, morph in zip(self._positions.morphemes(tags, morphs), morphs or [None], strict=False):
            step, position = _Step(position, morpheme), morpheme.position
            lf = wrap(word.lf, [self._glosser.constants[tag] for tag in morpheme.meaning])
            if morph is None:
                rule = self._zero_rule(
                    step, self._grades.of(position.word_class, change_of(lemma, stem)), 0.0
                )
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
        items: list[Item] = [*self._affixes(), *self._zero_rules(), *self._stems()]
        return Grammar(tuple(replace(item, key=key) for key, item in enumerate(items, 1)), SCORING, _COMMENT)

    @cached_property
    def _counts(self) -> tuple[dict[Position, Counter[Morpheme | None]], dict[_Step, Counter[Morph]]]:
        """What follows each position, `None` being the end; and how each step is spelled."""
        following: dict[Position, Counter[Morpheme | None]] = defaultdict(Counter)
        spellings: dict[_Step, Counter[Morph]] = defaultdict(Counter)
        for (tags, morphs), count in self._factors.patterns.items():
            position = Position(self._factors.classes.class_of(tags))
            for at, morpheme in enumerate(self._positions.morphemes(tags, morphs)):
                following[position][morpheme] += count
                spellings[_Step(position, morpheme)].update(dict.fromkeys(morphs[at : at + 1], count))
                position = morpheme.position
            following[position][None] += count
        return following, spellings

    def _chance(self, position: Position, morpheme: Morpheme | None) -> float:
        seen = self._counts[0][position]
        return log((seen[morpheme] or _UNSEEN) / (seen.total() + _UNSEEN))

    def _affixes(self) -> Iterator[Entry]:
        _, spellings = self._counts
        usual: dict[Morpheme, Counter[Morph]] = defaultdict(Counter)
        hosts: dict[Position, dict[Position, None]] = defaultdict(dict)
        for (before, morpheme), morphs in spellings.items():
            if morphs:
                usual[morpheme].update(morphs)
                hosts[morpheme.position][before] = None
        for morpheme in sorted(usual, key=self._positions.place):
            word_class, slot = morpheme.position
            meaning = " + ".join(morpheme.meaning) or "no tag of its own"
            heading = f"{self._names[word_class]}, slot {slot}: {meaning}"
            for before in sorted(hosts[morpheme.position]):
                step = _Step(before, morpheme)
                if step not in spellings and before.word_class != word_class:
                    continue
                weight = (
                    self._chance(before, morpheme)
                    + self._chance(morpheme.position, None)
                    - self._chance(before, None)
                )
                allomorphs = self._allomorphs(spellings.get(step, Counter()), usual[morpheme])
                for morph, rarity in allomorphs.items():
                    on_stem = before.slot == "0"
                    for grade, gain in (
                        self._grades.corrections(before.word_class, morph.text, morpheme)
                        if on_stem
                        else [({}, 0.0)]
                    ):
                        needs = self._harmony.needs(morph) | grade
                        entry = self._affix_entry(
                            step, morph, morph.written(""), needs, weight + rarity + gain
                        )
                        yield replace(entry, heading=heading)
                        heading = ""

    def _zero_rules(self) -> Iterator[UnaryRule]:
        heading = "Morphemes with no sound"
        for step in sorted(step for step in self._counts[1] if step.morpheme.position.slot == SILENT):
            word_class, weight = step.before.word_class, self._chance(*step) - self._chance(step.before, None)
            meaningless = self._grades.corrections(word_class, "", None)
            for (grade, gain), (_, loss) in zip(
                self._grades.corrections(word_class, "", step.morpheme), meaningless, strict=True
            ):
                yield replace(self._zero_rule(step, grade, weight + gain - loss), heading=heading)
                heading = ""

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
                    found[Morph(morph.slot, text)] = min(0.0, log(share / _RARE_ALLOMORPH))
        return found

    def _stems(self) -> Iterator[Entry]:
        lemmas, classes, heading = self._factors.lemmas, self._factors.classes, "Stems"
        chains = defaultdict(list)
        for word in self._factors.alignment.words:
            chains[word.lemma, classes.class_of(word.tags)].append(() if word.outlier else word.morphs)
        for lemma, counts in sorted(lemmas.counts.items()):
            for word_class, count in sorted(counts.items()):
                weight = log(count / lemmas.total) + self._chance(Position(word_class), None)
                for stem, share in lemmas.likely_stems(lemma, word_class).items():
                    harmony = self._harmony.of_stem(stem, set(chains[lemma, word_class]))
                    rarity = min(0.0, log(share / _RARE_ALLOMORPH))
                    yield replace(
                        self._stem_entry(lemma, word_class, stem, harmony, weight + rarity), heading=heading
                    )
                    heading = ""

    def _stem_entry(
        self, lemma: str, word_class: str, stem: str, harmony: dict[str, str], weight: float
    ) -> Entry:
        category = self._atom(
            Position(word_class), harmony | self._grades.of(word_class, change_of(lemma, stem))
        )
        return Entry(0, literal(stem), symbol("stem"), category, Const(literal(lemma)), _rounded(weight))

    def _affix_entry(
        self, step: _Step, morph: Morph, text: str, needs: dict[str, str], weight: float
    ) -> Entry:
        passed = {name: f"?{name}" for name in self._harmony.features}
        gives = self._gives(morph, passed)
        argument = self._atom(step.before, needs | passed if gives is passed else needs)
        category = Functor(
            self._atom(step.morpheme.position, gives),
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

    def _zero_rule(self, step: _Step, grade: dict[str, str], weight: float) -> UnaryRule:
        before, (position, meaning) = step
        name = "-".join(
            [self._names[before.word_class], *(self._glosser.constants[tag].name.text for tag in meaning)]
        )
        return UnaryRule(
            0,
            symbol(name),
            self._atom(before, grade),
            self._atom(position, {}),
            self._meaning(meaning),
            _rounded(weight),
        )

    def _atom(self, position: Position, harmony: dict[str, str]) -> Atom:
        return atom(self._names[position.word_class], slot=position.slot, **harmony)

    def _meaning(self, tags: Sequence[str]) -> Term:
        return affix(self._glosser.constants[tag] for tag in tags)


def _rounded(weight: float) -> float:
    return round(weight, 2) or 0.0
