"""Reading the letters on one side of a stem as morphs that may stand in that order.

This only proposes, and roughly ranks, by a bigram of slots. `lerde` is PL `ler` and LOC `de`. Prefixes are
given backward, so that both sides read outward.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf, log
from typing import NamedTuple

from ccglab_bridge.jit import NOWHERE, ROOMY, Span, Text, compilable, keep_best, key, stored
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


class Chains(NamedTuple):
    """Where those of some letters are, best first."""

    start: int
    end: int
    bounds: int
    """Where their best scores beside a stem of each class are."""


NO_CHAINS = Chains(0, 0, 0)


@compilable
@dataclass(slots=True)
class AffixReader:
    tables: AffixTables
    inventory: Inventory
    most: int
    chains: list[Chain] = field(default_factory=list, metadata=ROOMY)
    bounds: list[float] = field(default_factory=list)
    found: list[Chains] = field(default_factory=list)
    numbers: dict[int, int] = field(default_factory=dict)
    texts: list[int] = field(default_factory=list)
    skeleton: list[int] = field(default_factory=list)
    seams: list[float] = field(default_factory=list)

    def read(self, letters: Text, prefix: bool, ends: list[Chains]) -> None:
        """`ends[n]` becomes the chains of the last `n` letters."""
        ends.clear()
        self.skeleton.clear()
        for letter in letters:
            self.skeleton.append(ANY_VOWEL if self.inventory.vowel_number(letter) else letter)
        name = key("side", prefix)
        for at in range(len(letters), -1, -1):
            name = key("chains", name, letters[at : at + 1])
            number = self.numbers.get(name, NONE)
            if number != NONE:
                ends.append(self.found[number])
                continue
            before = len(self.texts)
            ends.append(self._new_chains(letters[at:], self.skeleton[at:], prefix, ends[:]))
            # Most strings begin with no affix, which is found out sooner than it is looked up.
            if len(self.texts) > before or at == len(letters):
                self.numbers[name] = len(self.found)
                self.found.append(ends[-1])

    def on_stem(self, chain: int, word_class: int, prefix: bool) -> float:
        """The chain's score beside a stem of this class."""
        own = self.chains[chain]
        return own.score + self.tables.step(self.tables.stem_of(word_class, prefix), own.slot)

    def best_on_stem(self, chains: Chains, word_class: int) -> float:
        return self.bounds[chains.bounds + word_class]

    def spell(self, chain: int, affixes: list[int]) -> None:
        while self.chains[chain].slot != NONE:
            _, _, option, text, chain, _ = self.chains[chain]
            affixes.append(~option)
            stored(affixes, self.texts[text.start : text.end])

    def _new_chains(self, letters: Text, skeleton: Text, prefix: bool, ends: Sequence[Chains]) -> Chains:
        """`ends` has those of each shorter end of the letters."""
        tables, start = self.tables, len(self.chains)
        if not len(letters):
            self.chains.append(Chain(0.0, NONE, NONE, NOWHERE, NONE, 0))
        for size in range(1, len(letters) + 1):
            number = tables.numbers.get(key("skeleton", prefix, skeleton[:size]), NONE)
            if number == NONE:
                break
            (first, last), outer = tables.skeletons[number], ends[-size]
            if first < last and outer.start < outer.end:
                self._add(stored(self.texts, letters[:size]), tables.exponents[first:last], outer, start)
        if len(self.chains) == start:
            return NO_CHAINS
        while self.chains[-1].score <= self.chains[start].score - _MARGIN:
            self.chains.pop()
        chains = Chains(start, len(self.chains), len(self.bounds))
        for word_class in range(len(self.inventory.groups)):
            best = -inf
            for chain in range(start, chains.end):
                if self.chains[chain].score <= best:
                    break
                best = max(best, self.on_stem(chain, word_class, prefix))
            self.bounds.append(best)
        return chains

    def _add(self, text: Span, exponents: Sequence[Exponent], outer: Chains, start: int) -> None:
        """Rank, from `start` on, the chains that have `text` as one of `exponents` inside one of `outer`."""
        letters = self.texts[text.start : text.end]
        self.seams.clear()
        for chain in self.chains[outer.start : outer.end]:
            self.seams.append(chain.score + self._seam(letters[-1], chain))
        for exponent in exponents:
            own, slot = self._spelled(exponent, letters), self.inventory.options[exponent.option].slot
            for at in range(outer.start, outer.end if own > -2 * _MARGIN else outer.start):
                score = own + self.seams[at - outer.start] + self.tables.step(slot, self.chains[at].slot)
                morphs = 1 + self.chains[at].morphs
                floor = self.chains[start].score - _MARGIN if len(self.chains) > start else -inf
                if score > floor and morphs <= _MOST_MORPHS:
                    chain = Chain(score, slot, exponent.option, text, at, morphs)
                    keep_best(self.chains, start, chain, self.most)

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
