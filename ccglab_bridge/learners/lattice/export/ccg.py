"""The model as a weighted CCG lexicon.

An affix moves a word from one slot of its class to another: `de := N[slot=case,A=e]\\*N[slot=num,A=e]`. Its
weight is the log probability of its morpheme there, from `continuations`, and of its spelling.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from math import log

from ccglab_bridge.ccg.grammar import Entry, Grammar, Item, Scoring, UnaryRule
from ccglab_bridge.ccg.rules import PRESETS
from ccglab_bridge.learners.lattice.export.continuations import Continuations, Step
from ccglab_bridge.learners.lattice.export.entries import EntryWriter
from ccglab_bridge.learners.lattice.export.grades import StemGrades
from ccglab_bridge.learners.lattice.export.positions import DERIVATION, END, Morpheme, Position
from ccglab_bridge.learners.lattice.export.pruning import usable_affixes
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.segmented import Morph

SCORING = Scoring("likelihood", rules=PRESETS["application"])
_RARE_ALLOMORPH = 0.1
_LIKELY_STEM = 0.2
"""A stem that no word shows is listed if this share of the lemmas that end alike have such a one."""
_STEM_BONUS = 10.0
"""So that a word such as `de` outweighs the bare suffix that is spelled like it."""
_COMMENT = """Learned by ccglab-bridge's lattice method. Weights are natural logarithms.
`slot` says what a word last took: nothing (stem), or an affix of the kind or the tag named. Affixes of one
kind that are followed by different things are told apart by a number, as in tense and tense_2.
A feature named by a vowel is harmony. It holds the vowel of that set which the next suffix must have.
`grade`, if there is one, numbers the stem changes that tell two meanings of an affix apart.
A unary rule is a morpheme with no sound. The affixes come first, then those rules, then the stems."""


class GrammarWriter:
    def __init__(self, factors: Factors, writer: EntryWriter, grades: StemGrades) -> None:
        self._factors = factors
        self._writer = writer
        self._positions, self._harmony = writer.positions, writer.harmony
        self._chain = Continuations(factors, writer.positions, writer.states)
        self._grades = grades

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
            (word_class, slot), meaning = morpheme.position, " + ".join(morpheme.meaning) or "no meaning"
            heading = f"{self._writer.class_names[word_class]}, {slot}: {meaning}"
            for before, count in hosts[_kind(morpheme)].most_common():
                step = Step(before, morpheme)
                if step in self._chain.spellings or (count > 1 and before.word_class == word_class):
                    for entry in self._entries(step, usual[morpheme]):
                        yield replace(entry, heading=heading)

    def _entries(self, step: Step, usual: Counter[Morph]) -> Iterator[Entry]:
        weight = self._chain.weight(step)
        for morph, rarity in self._allomorphs(self._chain.spellings.get(step, Counter()), usual).items():
            for grade, gain in self._grades.corrections(step.before, morph.text, step.morpheme):
                needs = self._harmony.needs(morph) | grade
                yield self._writer.affix_entry(step, morph, morph.written(""), needs, weight + rarity + gain)

    def _zero_rules(self) -> Iterator[UnaryRule]:
        steps = [step for step in self._chain.spellings if step.morpheme.position.slot == END]
        for step in sorted(steps, key=lambda step: (self._positions.place(step.morpheme), step.before)):
            gains = self._grades.corrections(step.before, "", step.morpheme)
            losses = self._grades.corrections(step.before, "", None)
            for (grade, gain), (_, loss) in zip(gains, losses, strict=True):
                rule = self._writer.zero_rule(step, grade, self._chain.weight(step) + gain - loss)
                yield replace(rule, heading="Morphemes with no sound")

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
        lemmas, classes = self._factors.lemmas, self._factors.classes
        chains = defaultdict(list)
        for word in self._factors.alignment.words:
            chains[word.lemma, classes.class_of(word.tags)].append(() if word.outlier else word.morphs)
        for lemma, counts in sorted(self._factors.printed_lemmas.items()):
            for word_class, count in sorted(counts.items()):
                weight = _STEM_BONUS + log(count) + self._chain.chance(Position(word_class), None)
                for stem, share in lemmas.likely_stems(lemma, word_class).items():
                    attested = stem == lemma or lemmas.stems[lemma, word_class, stem]
                    if not attested and share * (count + 1) < _LIKELY_STEM:
                        continue
                    harmony = self._harmony.of_stem(stem, set(chains[lemma, word_class]))
                    rarity = min(0.0, log(share / _RARE_ALLOMORPH))
                    entry = self._writer.stem_entry(lemma, word_class, stem, harmony, weight + rarity)
                    yield replace(entry, heading="Stems")


def _kind(morpheme: Morpheme) -> Hashable:
    """Morphemes of one kind follow the same states. A derivation is choosier, and is a kind of its own."""
    if morpheme.position.slot == DERIVATION:
        return morpheme
    return morpheme.position, tuple(tag for tag in morpheme.meaning if tag != morpheme.tag)
