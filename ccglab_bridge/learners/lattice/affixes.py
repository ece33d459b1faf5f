"""Reading the letters on one side of a stem as the affixes of some cell of a paradigm."""

from collections import defaultdict
from functools import lru_cache
from itertools import product
from math import exp, log
from operator import itemgetter
from typing import TypeAlias

from ccglab_bridge.learners.lattice.lexicon import Lexicon, context
from ccglab_bridge.learners.lattice.sounds import Sounds

MOST_CHAINS = 200
REMEMBERED = 1 << 17
"""How many answers each cache keeps."""

Weights: TypeAlias = tuple[float, dict[str, float]]
"""An entry's weight anywhere, and its whole weight in each context that has a further entry."""
Chain: TypeAlias = tuple[float, Weights, int, tuple[str, ...]]
"""Affixes read outward: the weight of all but the first, the first's weights, their plan, and spellings."""
_NO_AFFIX: list[Chain] = [(0.0, (0.0, {}), 0, ())]


def summed(weight: float, contexts: dict[str, float]) -> Weights:
    return weight, {name: log(exp(weight) + exp(further)) for name, further in contexts.items()}


class Affixes:
    """Prefixes are held backward, so that both sides read outward.

    A plan is a numbered sequence of morphemes that ends some cell's; plan 0 is empty.
    """

    def __init__(self, lexicon: Lexicon, prefix: bool) -> None:
        sounds = Sounds(lexicon.vowels)
        self._allomorphs: dict[str, dict[int, tuple[tuple[str], str, Weights]]] = defaultdict(dict)
        for morpheme, text, weight, contexts in lexicon.allomorphs:
            if lexicon.morphemes[morpheme].prefix == prefix:
                outward = text[::-1] if prefix else text
                gives = context(morpheme, sounds.kind(outward[-1]))
                self._allomorphs[outward][morpheme] = (text,), gives, summed(weight, contexts)
        self._starts = {text[:end] for text in self._allomorphs for end in range(1, len(text) + 1)}
        self._longer: list[dict[int, int]] = [{}]
        """For each plan, the plan that each morpheme makes by standing inside it."""
        self.plans = [
            self._plan([each for each in cell.morphemes if lexicon.morphemes[each].prefix == prefix])
            for cell in lexicon.cells
        ]
        singles = [text for text in self._allomorphs if len(text) == 1]
        pairs = map("".join, product(singles, {text[0] for text in self._allomorphs}))
        self.openings = {"", *(text[:2] for text in self._allomorphs), *pairs}
        """The first two letters of every string of affixes, which rule out most others at a glance."""
        self.last_letters = {text[-1] for text in self._allomorphs}
        self.chains = lru_cache(REMEMBERED)(self._chains)

    def _plan(self, morphemes: list[int]) -> int:
        plan = 0
        for morpheme in reversed(morphemes):
            plan = self._longer[plan].setdefault(morpheme, len(self._longer))
            if plan == len(self._longer):
                self._longer.append({})
        return plan

    def _chains(self, letters: str) -> list[Chain]:
        if not letters:
            return _NO_AFFIX
        found = []
        for end in range(1, len(letters) + 1):
            if (first := letters[:end]) not in self._starts:
                break
            if (readings := self._allomorphs.get(first)) and letters[end : end + 2] in self.openings:
                for weight, (general, contexts), plan, texts in self.chains(letters[end:]):
                    longer = self._longer[plan]
                    for morpheme in readings.keys() & longer.keys():
                        text, gives, weights = readings[morpheme]
                        found.append(
                            (weight + contexts.get(gives, general), weights, longer[morpheme], text + texts)
                        )
        if len(found) > MOST_CHAINS:
            found = sorted(found, key=itemgetter(0), reverse=True)[:MOST_CHAINS]
        return found
