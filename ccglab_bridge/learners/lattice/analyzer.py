"""Analysis: the lexicon's best readings of a word, over every way of cutting it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import exp, log
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from ccglab_bridge.learners.lattice.edits import SAME, Change, actions_of, change_of
from ccglab_bridge.learners.lattice.lexicon import Cell, Lexicon, Stem, by_longest_ending, context
from ccglab_bridge.learners.lattice.sounds import Sounds

MARGIN = 12.0
"""Readings this far below the best are dropped."""
GUESS_MARGIN = 4.0
"""A new lemma is offered only if its reading comes this near the best."""
MOST_CHAINS = 200
REMEMBERED = 1 << 17

_Weights: TypeAlias = tuple[float, dict[str, float]]
"""An entry's weight anywhere, and its whole weight in each context that has a further entry."""
_Chain: TypeAlias = tuple[float, _Weights, tuple[int, ...], tuple[str, ...]]
"""Affixes read outward: the weight of all but the first, the first's weights, morphemes, spellings."""
_NO_AFFIX: list[_Chain] = [(0.0, (0.0, {}), (), ())]


class Inflection(NamedTuple):
    """What stands around a stem."""

    weight: float
    tags: str
    prefixes: tuple[str, ...]
    suffixes: tuple[str, ...]
    cell: int


Reading: TypeAlias = tuple[float, str, Stem, Inflection]
"""Score, the stem's spelling, its entry, and its inflection."""
_by_score: Callable[[tuple[object, ...]], float] = itemgetter(0)  # type: ignore[assignment]


def _summed(weight: float, contexts: dict[str, float]) -> _Weights:
    return weight, {name: log(exp(weight) + exp(further)) for name, further in contexts.items()}


class _Side:
    """The affixes of one side of the stem. Prefixes are held backward, so that both read outward."""

    def __init__(self, lexicon: Lexicon, sounds: Sounds, prefix: bool) -> None:
        self.allomorphs: dict[str, list[tuple[int, str, str, _Weights]]] = defaultdict(list)
        for morpheme, text, weight, contexts in lexicon.allomorphs:
            if lexicon.morphemes[morpheme].prefix == prefix:
                outward = text[::-1] if prefix else text
                gives = context(morpheme, sounds.kind(outward[-1]))
                self.allomorphs[outward].append((morpheme, text, gives, _summed(weight, contexts)))
        self.starts = {text[:end] for text in self.allomorphs for end in range(1, len(text) + 1)}
        plans = {
            tuple(each for each in cell.morphemes if lexicon.morphemes[each].prefix == prefix)
            for cell in lexicon.cells
        }
        self.outer_parts = {plan[start:] for plan in plans for start in range(len(plan))}
        self.chains = lru_cache(REMEMBERED)(self._chains)

    def _chains(self, letters: str) -> list[_Chain]:
        if not letters:
            return _NO_AFFIX
        found = []
        for end in range(1, len(letters) + 1):
            first = letters[:end]
            if first not in self.starts:
                break
            if first in self.allomorphs:
                for weight, (general, contexts), morphemes, texts in self.chains(letters[end:]):
                    for morpheme, text, gives, weights in self.allomorphs[first]:
                        if (plan := (morpheme, *morphemes)) in self.outer_parts:
                            found.append(
                                (weight + contexts.get(gives, general), weights, plan, (text, *texts))
                            )
        if len(found) > MOST_CHAINS:
            found = sorted(found, key=_by_score, reverse=True)[:MOST_CHAINS]
        return found


class Analyzer:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.sounds = Sounds(lexicon.vowels)
        self.suffixes = _Side(lexicon, self.sounds, prefix=False)
        self.prefixes = _Side(lexicon, self.sounds, prefix=True)
        self.cells: dict[tuple[str, tuple[int, ...]], list[tuple[int, Cell, _Weights]]] = defaultdict(list)
        for number, cell in enumerate(lexicon.cells):
            self.cells[cell.word_class, cell.morphemes].append(
                (number, cell, _summed(cell.weight, cell.contexts))
            )
        changes = [Change(*each) for each in lexicon.changes]
        self.changes = {change: number for number, change in enumerate(changes)}
        self.undo = [(str(change), change.inverse().apply) for change in changes]
        self.inflections = lru_cache(REMEMBERED)(self._inflections)

    def readings(self, word: str, lemma: str | None = None, every: bool = False) -> list[Reading]:
        """Best first. With `every`, none is dropped for its score."""
        found: list[Reading] = []
        cuts = self._cuts(word)
        known, vowels, inflections = self.lexicon.stems.get, self.sounds.vowels, self.inflections
        for head, stem, tail in cuts:
            entries = known(stem) if lemma is None else self._stems_of(lemma, stem, head, tail)
            for entry in entries or ():
                around = inflections(
                    entry[1], entry[2], head, bool(head) and stem[0] in vowels, tail, stem[-1] in vowels
                )
                found += [(entry[3] + each[0], stem, entry, each) for each in around]
        if lemma is None:
            self._guess(cuts, found, MARGIN * 100 if every else GUESS_MARGIN)
        found.sort(key=_by_score, reverse=True)
        return found

    def _cuts(self, word: str) -> list[tuple[str, str, str]]:
        """Each division into what may be prefixes, a stem, and the rest."""
        starts = [0]
        if self.prefixes.allomorphs:
            starts += [start for start in range(1, len(word)) if self.prefixes.chains(word[start - 1 :: -1])]
        return [
            (word[:start], word[start:end], word[end:])
            for start in starts
            for end in range(start + 1, len(word) + 1)
        ]

    def _inflections(
        self, word_class: str, change: str, head: str, opens_vowel: bool, tail: str, ends_vowel: bool
    ) -> list[Inflection]:
        after, before = context(change, "CV"[ends_vowel]), context("", "CV"[opens_vowel])
        found = []
        for outer, (general, contexts), suffixes, suffix_texts in self.suffixes.chains(tail):
            right = outer + contexts.get(after, general)
            for outer, (general, contexts), prefixes, prefix_texts in self.prefixes.chains(head[::-1]):
                both = right + outer + contexts.get(before, general)
                for number, cell, (general, contexts) in self.cells.get(
                    (word_class, suffixes + prefixes), ()
                ):
                    weight = both + contexts.get(after, general)
                    found.append(Inflection(weight, cell.tags, prefix_texts[::-1], suffix_texts, number))
        found.sort(key=_by_score, reverse=True)
        return found

    def _guess(self, cuts: list[tuple[str, str, str]], found: list[Reading], margin: float) -> None:
        """Add the readings with a new lemma that come within `margin` of the best."""
        lexicon, vowels = self.lexicon, self.sounds.vowels
        floor = max(found, key=_by_score)[0] - margin if found else -1e9
        for head, stem, tail in cuts:
            letters = lexicon.new_lemma_weight + lexicon.letter_weight * len(stem)
            if letters + 4 < floor or not self.suffixes.chains(tail):
                continue
            for word_class, change, weight in by_longest_ending(lexicon.by_stem_ending, stem):
                weight += letters
                if weight < floor:
                    break
                name, undo = self.undo[change]
                around = self.inflections(
                    word_class, name, head, bool(head) and stem[0] in vowels, tail, stem[-1] in vowels
                )
                if not around or weight + around[0][0] < floor or not (lemma := undo(stem)):
                    continue
                if not any(
                    entry[0] == lemma and entry[1] == word_class for entry in lexicon.stems.get(stem, ())
                ):
                    floor = max(floor, weight + around[0][0] - margin)
                    entry = lemma, word_class, name, weight
                    found += [
                        (weight + each[0], stem, entry, each) for each in around if weight + each[0] >= floor
                    ]

    def _stems_of(self, lemma: str, stem: str, head: str, tail: str) -> Iterator[Stem]:
        """`stem` as a stem of `lemma` in each word class: its entry if it has one, else a made-up one."""
        if not self.suffixes.chains(tail):
            return
        listed = {entry[1]: entry for entry in self.lexicon.stems.get(stem, ()) if entry[0] == lemma}
        yield from listed.values()
        actions, change = actions_of(lemma, stem), change_of(lemma, stem)
        edits = sum(len(action.replace(SAME, "", 1)) or action != SAME for action in actions)
        if edits > 4 and change not in self.changes:
            return
        guesses = by_longest_ending(self.lexicon.by_lemma_ending, lemma)
        likely = {name: weight for name, number, weight in guesses if number == self.changes.get(change)}
        unlikely = -6.0 - (1 if change in self.changes else 4) * edits
        for word_class in self.lexicon.systems:
            if word_class not in listed:
                yield lemma, word_class, str(change), likely.get(word_class, unlikely) - 12
