"""Walking through the decisions that spell a given word: to score it, or to collect them for training."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, inf, log
from typing import NamedTuple

from ccglab_bridge.jit import ROOMY, Text, compilable, key
from ccglab_bridge.learners.lattice.edits import SAME_LETTER, difference
from ccglab_bridge.learners.lattice.inflect.bundles import Bundle
from ccglab_bridge.learners.lattice.inflect.decisions import DecisionMaker, Word
from ccglab_bridge.learners.lattice.inflect.lemma_features import KEPT, UNEDITED, Lemma, edited
from ccglab_bridge.learners.lattice.inflect.network import Decision
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Affixes

MISSPELLING = -14.0
"""The log probability of a letter that is not among a decision's candidates."""
_SILENCE = key("text", [])
_MOST_WAYS = 64
_WAY_MARGIN = 5.0
"""Edits that are so far behind others with the same result add next to nothing."""


class Answered(NamedTuple):
    decision: Decision
    answer: int
    """Its place among the alternatives."""


class _Way(NamedTuple):
    """One letter's step in spelling a stem backward."""

    action: int
    unspelled: int
    """How many letters of the stem are left."""
    later: int


@compilable
@dataclass(slots=True)
class Scorer:
    decisions: DecisionMaker
    examples: list[Answered] = field(default_factory=list, metadata=ROOMY)
    counts: list[int] = field(default_factory=list)
    example_numbers: dict[int, int] = field(default_factory=dict)
    ways: list[_Way] = field(default_factory=list)
    actions: list[int] = field(default_factory=list)

    def log_probability(
        self, text: Text, bundle: Bundle, stem: Text, affixes: Affixes, floor: float
    ) -> float:
        """Of a lemma's being spelled so, summed over the edits that give `stem`. It stops below `floor`."""
        lemma = self.decisions.lemmas.of(text, bundle.word_class, 0)
        chance, best, change, first = 0.0, -inf, NONE, self.find_ways(lemma, stem)
        for way in range(first, len(self.ways)):
            least = max(floor, MISSPELLING, best - _WAY_MARGIN)
            score, own = self.of_stem(lemma, bundle, self._actions_of(lemma, way), least)
            chance += exp(score) * (score >= least)
            if score > best:
                best, change = score, own
        if chance:
            total = log(chance)
        else:
            total = MISSPELLING * (1 if first < len(self.ways) else difference(text, stem))
        return total + self.of_affixes(Word(lemma, bundle, change), stem, affixes, floor - total)

    def of_stem(
        self, lemma: Lemma, bundle: Bundle, actions: Sequence[int], floor: float
    ) -> tuple[float, int]:
        """The log probability of an action for each of the lemma's letters, and the change that they make."""
        decisions, text = self.decisions, self.decisions.lemmas.text_of(lemma)
        total, later = 0.0, UNEDITED
        for letter in decisions.lemmas.letters[lemma.letters.start : lemma.letters.end]:
            # Half of the work on a new lemma would be to confirm that such letters stay.
            is_steady = lemma.history == NONE and decisions.inventory.candidates[letter.candidates].is_steady
            if total >= floor and not (is_steady and actions[letter.at] == KEPT):
                total += self._answer(decisions.edit(lemma, bundle, letter, later), actions[letter.at])
            later = edited(later, len(text) - 1 - letter.at, text[letter.at], actions[letter.at])
        return total, later.change

    def of_affixes(self, word: Word, stem: Text, affixes: Affixes, floor: float) -> float:
        decisions, inventory, total, done = self.decisions, self.decisions.inventory, 0.0, 0
        for at, slot in enumerate(decisions.bundles.slots_of(word.bundle)):
            if total < floor:
                break
            is_overt = done < len(affixes) and inventory.options[~affixes[done]].slot == slot
            answer = inventory.options[~affixes[done]].name if is_overt else _SILENCE
            total += self._answer(decisions.affix(word, stem, affixes[:done], at, NONE), answer)
            if is_overt:
                start, end = inventory.options[~affixes[done]].text
                done += 1
                for site in inventory.sites[start:end]:
                    if site != NONE:
                        vowel = key("text", affixes[done : done + 1])
                        total += self._answer(decisions.affix(word, stem, affixes[:done], at, site), vowel)
                    done += 1
        return total

    def _answer(self, decision: Decision, name: int) -> float:
        network, (start, end) = self.decisions.network, decision.alternatives
        for at, alternative in enumerate(network.alternatives[start:end]):
            if self.decisions.inventory.options[alternative.option].name == name:
                if network.is_fitted():
                    return max(network.log_probabilities(decision)[at], MISSPELLING)
                if end - start > 1:
                    self._count(decision, at)
                return 0.0
        return MISSPELLING

    def _count(self, decision: Decision, answer: int) -> None:
        alternatives, tags, around, lemma, precedents = decision
        name = key("example", alternatives.start, tags, around, lemma, precedents, answer)
        number = self.example_numbers.get(name, NONE)
        if number == NONE:
            number = self.example_numbers[name] = len(self.examples)
            self.examples.append(Answered(decision, answer))
            self.counts.append(0)
        self.counts[number] += 1

    def find_ways(self, lemma: Lemma, stem: Text) -> int:
        """From what place on `ways` holds the last steps of all those that spell `stem`."""
        inventory, lemmas = self.decisions.inventory, self.decisions.lemmas
        text, start = lemmas.text_of(lemma), 0
        edge = len(text)
        self.ways.clear()
        self.ways.append(_Way(KEPT, len(stem), NONE))
        for at, _, candidates, _ in lemmas.letters[lemma.letters.start : lemma.letters.end]:
            (first, last), end = inventory.candidates[candidates].options, len(self.ways)
            for way in range(start, min(end, start + _MOST_WAYS)):
                rest = _without_end(stem, self.ways[way].unspelled, text[at + 1 : edge], 0)
                for option in range(first, last if rest != NONE else first):
                    unspelled = _without_end(stem, rest, inventory.text(option), text[at])
                    if unspelled != NONE:
                        self.ways.append(_Way(inventory.options[option].name, unspelled, way))
            start, edge = end, at
        end = len(self.ways)
        for way in range(start, end):
            if _without_end(stem, self.ways[way].unspelled, text[:edge], 0) == 0:
                self.ways.append(self.ways[way])
        return end

    def _actions_of(self, lemma: Lemma, way: int) -> Sequence[int]:
        self.actions.clear()
        for _ in range(lemma.text.start, lemma.text.end):
            self.actions.append(KEPT)
        for place in range(lemma.letters.end - 1, lemma.letters.start - 1, -1):
            self.actions[self.decisions.lemmas.letters[place].at], _, way = self.ways[way]
        return self.actions[:]


@compilable
def _without_end(text: Text, length: int, end: Text, own: int) -> int:
    """How long `text[:length]` is without `end`, in which `SAME` is `own`; `NONE` if it ends otherwise."""
    start = length - len(end)
    for at, letter in enumerate(end):
        if start < 0 or text[start + at] != (own if letter == SAME_LETTER else letter):
            return NONE
    return start
