"""Generation: beam search over the decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ccglab_bridge.jit import NOWHERE, Span, Text, compilable, keep_best, stored
from ccglab_bridge.learners.lattice.edits import SAME_LETTER
from ccglab_bridge.learners.lattice.inflect.bundles import Bundle
from ccglab_bridge.learners.lattice.inflect.decisions import DecisionMaker, Word
from ccglab_bridge.learners.lattice.inflect.lemma_features import UNEDITED, Later, Lemma, edited
from ccglab_bridge.learners.lattice.inflect.tables import NONE


class _Stem(NamedTuple):
    score: float
    later: Later
    text: Span
    """As far as it is spelled, from the right."""


class _Draft(NamedTuple):
    score: float
    change: int
    stem: Span
    affixes: Span
    unspelled: Span
    """What is left of the last skeleton, among the inventory's letters."""


class Spelling(NamedTuple):
    score: float
    stem: int
    affixes: int
    end: int
    """With the two before it: where they start and end in the letters returned."""


@compilable
@dataclass(slots=True)
class Beam:
    decisions: DecisionMaker
    width: int
    margin: float
    stems: list[_Stem] = field(default_factory=list)
    drafts: list[_Draft] = field(default_factory=list)
    """Each step's, best first, after those of the step before."""
    texts: list[int] = field(default_factory=list)
    spellings: list[Spelling] = field(default_factory=list)

    def generate(
        self, text: Text, tags: Sequence[int], fixed: int
    ) -> tuple[Sequence[Spelling], Sequence[int]]:
        """The lemma's first `fixed` letters stay."""
        self.texts.clear()
        self.drafts.clear()
        self.spellings.clear()
        bundle = self.decisions.bundles.of(tags)
        lemma, start = self.decisions.lemmas.of(text, bundle.word_class, 0), 0
        self._draft_stems(lemma, bundle, fixed)
        for at in range(bundle.slots.end - bundle.slots.start):
            opens, unfinished = True, True
            while unfinished:
                end, unfinished = len(self.drafts), False
                for draft in self.drafts[start:end]:
                    if draft.score > self.drafts[start].score - self.margin:
                        unfinished |= self._extend(Word(lemma, bundle, draft.change), at, draft, opens, end)
                start, opens = end, False
        first = len(self.texts)
        for score, _, stem, affixes, _ in self.drafts[start:]:
            if score > self.drafts[start].score - self.margin:
                stem, affixes = stored(self.texts, self._text(stem)), stored(self.texts, self._text(affixes))
                self.spellings.append(
                    Spelling(score, stem.start - first, affixes.start - first, affixes.end - first)
                )
        return self.spellings[:], self.texts[first:]

    def _text(self, span: Span) -> Text:
        return self.texts[span.start : span.end]

    def _draft_stems(self, lemma: Lemma, bundle: Bundle, fixed: int) -> None:
        decisions, network, text = (
            self.decisions,
            self.decisions.network,
            self.decisions.lemmas.text_of(lemma),
        )
        start, edge = 0, len(text)
        self.stems.clear()
        self.stems.append(_Stem(0.0, UNEDITED, NOWHERE))
        for letter in decisions.lemmas.letters[lemma.letters.start : lemma.letters.end]:
            if letter.at < fixed:
                break
            end, at, floor = len(self.stems), letter.at, self.stems[start].score - self.margin
            for score, later, spelled in self.stems[start:end]:
                if score <= floor:
                    break
                decision = decisions.edit(lemma, bundle, letter, later)
                for place, cost in enumerate(network.log_probabilities(decision)):
                    option, first = (
                        network.alternatives[decision.alternatives.start + place].option,
                        len(self.texts),
                    )
                    for each in decisions.inventory.text(option):
                        self.texts.append(text[at] if each == SAME_LETTER else each)
                    stored(self.texts, text[at + 1 : edge])
                    whole = Span(first, stored(self.texts, self._text(spelled)).end)
                    onward = edited(
                        later, len(text) - 1 - at, text[at], decisions.inventory.options[option].name
                    )
                    keep_best(self.stems, end, _Stem(score + cost, onward, whole), self.width)
            start, edge = end, at
        for score, later, spelled in self.stems[start:]:
            # A word needs a stem, so edits that leave no letter are undone.
            first = stored(self.texts, text[:edge] if edge or spelled.start < spelled.end else text).start
            stem = Span(first, stored(self.texts, self._text(spelled)).end)
            self.drafts.append(_Draft(score, later.change, stem, NOWHERE, NOWHERE))

    def _extend(self, word: Word, at: int, draft: _Draft, opens: bool, step: int) -> bool:
        """Take the draft's next decision in a slot. The answer is whether that leaves a vowel to choose."""
        decisions, inventory, network = self.decisions, self.decisions.inventory, self.decisions.network
        if not opens and draft.unspelled.start == draft.unspelled.end:
            keep_best(self.drafts, step, draft, self.width)
            return False
        site, unfinished = NONE if opens else inventory.sites[draft.unspelled.start], False
        decision = decisions.affix(word, self._text(draft.stem), self._text(draft.affixes), at, site)
        scores = network.log_probabilities(decision)
        floor = scores[0]
        for cost in scores:
            floor = max(floor, cost)
        for place, cost in enumerate(scores):
            if cost > floor - self.margin:
                option = network.alternatives[decision.alternatives.start + place].option
                first = stored(self.texts, self._text(draft.affixes)).start
                start, end = inventory.options[option].text if opens else draft.unspelled
                if not opens:
                    self.texts.append(inventory.text(option)[0])
                    start += 1
                elif start < end:
                    self.texts.append(~option)
                while start < end and inventory.sites[start] == NONE:
                    self.texts.append(inventory.letters[start])
                    start += 1
                grown = _Draft(
                    draft.score + cost,
                    draft.change,
                    draft.stem,
                    Span(first, len(self.texts)),
                    Span(start, end),
                )
                keep_best(self.drafts, step, grown, self.width)
                unfinished |= start < end
        return unfinished
