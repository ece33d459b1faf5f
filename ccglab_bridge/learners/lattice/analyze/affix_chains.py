"""Reading the letters on one side of a stem as morphs that may stand in that order.

This only proposes, and roughly ranks, by a bigram of slots. `lerde` is PL `ler` and LOC `de`. Prefixes are
given backward, so that both sides read outward.
"""

from dataclasses import dataclass, field
from math import inf, log
from typing import NamedTuple

from ccglab_bridge.jit import NOWHERE, Span, Text, compilable, keep_best, key, stored
from ccglab_bridge.learners.lattice.analyze.affix_tables import AffixTables, Exponent
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Inventory
from ccglab_bridge.learners.lattice.phonology import ANY_VOWEL

_MARGIN = 12.0
_NEW_VOWELS_COST = 2.0
_MOST_MORPHS = 20
"""On one side. Derivations can go round, and the work grows with the cube of their number."""


class Chain(NamedTuple):
    """A morph with those outside it. The empty chain has `NONE` for its slot."""

    score: float
    slot: int
    option: int
    text: Span
    outer: int
    morphs: int


@compilable
@dataclass(slots=True)
class AffixReader:
    tables: AffixTables
    inventory: Inventory
    most: int
    chains: list[Chain] = field(default_factory=list)
    found: list[Span] = field(default_factory=list)
    numbers: dict[int, int] = field(default_factory=dict)
    texts: list[int] = field(default_factory=list)
    skeleton: list[int] = field(default_factory=list)
    seams: list[float] = field(default_factory=list)

    def read(self, letters: Text, prefix: bool) -> Span:
        """Where their chains are, best first."""
        if self.numbers.get(key("chains", prefix, letters), NONE) == NONE:
            start, end = stored(self.texts, letters)
            self.skeleton.clear()
            for letter in letters:
                self.skeleton.append(ANY_VOWEL if self.inventory.vowel_number(letter) else letter)
            for at in range(len(letters), -1, -1):
                name = key("chains", prefix, letters[at:])
                if self.numbers.get(name, NONE) == NONE:
                    self.found.append(self._new_chains(Span(start + at, end), self.skeleton[at:], prefix))
                    self.numbers[name] = len(self.found) - 1
        return self._known(letters, prefix)

    def on_stem(self, chain: int, word_class: int, prefix: bool) -> float:
        """The chain's score beside a stem of this class."""
        own = self.chains[chain]
        return own.score + self.tables.step(self.tables.stem_of(word_class, prefix), own.slot)

    def best_on_stem(self, chains: Span, word_class: int, prefix: bool) -> float:
        best = -inf
        for chain in range(chains.start, chains.end):
            best = max(best, self.on_stem(chain, word_class, prefix))
        return best

    def spell(self, chain: int, affixes: list[int]) -> None:
        while self.chains[chain].slot != NONE:
            _, _, option, text, chain, _ = self.chains[chain]
            affixes.append(~option)
            stored(affixes, self.texts[text.start : text.end])

    def _known(self, letters: Text, prefix: bool) -> Span:
        return self.found[self.numbers.get(key("chains", prefix, letters), NONE)]

    def _new_chains(self, where: Span, skeleton: Text, prefix: bool) -> Span:
        """Those of each shorter end of the letters are known."""
        tables, letters, start = self.tables, self.texts[where.start : where.end], len(self.chains)
        if not len(letters):
            self.chains.append(Chain(0.0, NONE, NONE, NOWHERE, NONE, 0))
        for size in range(1, len(letters) + 1):
            number = tables.numbers.get(key("skeleton", prefix, skeleton[:size]), NONE)
            if number == NONE:
                break
            (first, last), outer = tables.skeletons[number], self._known(letters[size:], prefix)
            if first == last or outer.start == outer.end:
                continue
            self.seams.clear()
            for chain in self.chains[outer.start : outer.end]:
                self.seams.append(chain.score + self._seam(letters[size - 1], chain))
            for exponent in tables.exponents[first:last]:
                own, slot = (
                    self._spelled(exponent, letters[:size]),
                    self.inventory.options[exponent.option].slot,
                )
                for at in range(outer.start, outer.end if own > -2 * _MARGIN else outer.start):
                    score = own + self.seams[at - outer.start] + tables.step(slot, self.chains[at].slot)
                    morphs = 1 + self.chains[at].morphs
                    if score > -inf and morphs <= _MOST_MORPHS:
                        text = Span(where.start, where.start + size)
                        keep_best(
                            self.chains,
                            start,
                            Chain(score, slot, exponent.option, text, at, morphs),
                            self.most,
                        )
        while len(self.chains) > start and self.chains[-1].score <= self.chains[start].score - _MARGIN:
            self.chains.pop()
        return Span(start, len(self.chains))

    def _seam(self, before: int, outer: Chain) -> float:
        """How rare a morph is after another that ends in this letter, beside its slot's other morphs."""
        if outer.slot == NONE:
            return 0.0
        own = self.tables.numbers.get(key("seam", before, outer.option), 0)
        every = self.tables.numbers.get(key("seam of slot", before, outer.slot), 0)
        return min(0.0, log((own / self.tables.shares[outer.option] + 1) / (every + 1)))

    def _spelled(self, exponent: Exponent, text: Text) -> float:
        """The exponent's score with these vowels."""
        inventory, option = self.inventory, self.inventory.options[exponent.option]
        if self.tables.numbers.get(key("morph", option.slot, text), 0):
            return exponent.score
        score = exponent.score - _NEW_VOWELS_COST
        for at, site in enumerate(inventory.sites[option.text.start : option.text.end]):
            if site != NONE:
                (first, last), prior = inventory.candidates[site].options, -2 * _MARGIN
                for vowel in inventory.options[first:last]:
                    prior = vowel.prior if inventory.letters[vowel.text.start] == text[at] else prior
                score += prior
        return score
