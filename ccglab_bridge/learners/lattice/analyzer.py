"""Analysis: the lexicon's best readings of a word, over every way of cutting it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import exp, inf, log
from operator import itemgetter
from typing import TypeAlias

from ccglab_bridge.learners.lattice.edits import SAME, Change, actions_of, change_of
from ccglab_bridge.learners.lattice.lexicon import Lexicon, Stem, by_longest_ending, context
from ccglab_bridge.learners.lattice.sounds import Sounds

MARGIN = 10.0
"""Readings this far below the best are dropped."""
GUESS_MARGIN = 3.0
"""A new lemma is offered only if its reading comes this near the best."""
ENDING_GAIN = -1.0
"""A new stem's ending and inflection are not expected to add more than this to its letters' weight."""
SHORTEST_RIVAL = 3
"""A new stem shorter than this is offered only for a word with no known one."""
RECLASSED = 3.0
"""The cost of taking a listed stem for that of a new lemma."""
MOST_CHAINS = 200
REMEMBERED = 1 << 17

_Weights: TypeAlias = tuple[float, dict[str, float]]
"""An entry's weight anywhere, and its whole weight in each context that has a further entry."""
_Chain: TypeAlias = tuple[float, _Weights, tuple[int, ...], tuple[str, ...]]
"""Affixes read outward: the weight of all but the first, the first's weights, morphemes, spellings."""
_NO_HEAD = ("",)
_UNCHANGED = str(Change())
_NO_AFFIX: list[_Chain] = [(0.0, (0.0, {}), (), ())]


Inflection: TypeAlias = tuple[str, tuple[str, ...], tuple[str, ...], int]
"""What stands around a stem: tags, prefixes, suffixes, and the cell's number."""
_Frame: TypeAlias = tuple[float, float, dict[str, float], Inflection]
"""The weight that no stem affects, then that of the stem's neighbour: anywhere, and by context."""
Reading: TypeAlias = tuple[float, str, Stem, Inflection]
"""Score, the stem's spelling, its entry, and its inflection."""
_by_score = itemgetter(0)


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
        self.last_letters = {text[-1] for text in self.allomorphs}
        singles = [text for text in self.allomorphs if len(text) == 1]
        letters = {text[0] for text in self.allomorphs}
        self.openings = {
            "",
            *(text[:2] for text in self.allomorphs),
            *map("".join, product(singles, letters)),
        }
        """The first two letters of every string of affixes, which rule out most others at a glance."""
        self.chains = lru_cache(REMEMBERED)(self._chains)

    def _chains(self, letters: str) -> list[_Chain]:
        if not letters:
            return _NO_AFFIX
        found = []
        for end in range(1, len(letters) + 1):
            first = letters[:end]
            if first not in self.starts:
                break
            if first in self.allomorphs and letters[end : end + 2] in self.openings:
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
        self.vowels = frozenset(lexicon.vowels)
        sounds = Sounds(lexicon.vowels)
        self.suffixes = _Side(lexicon, sounds, prefix=False)
        self.prefixes = _Side(lexicon, sounds, prefix=True)
        self.cells: dict[tuple[int, ...], list[tuple[str, str, int, _Weights]]] = defaultdict(list)
        for number, cell in enumerate(lexicon.cells):
            weights = _summed(cell.weight, cell.contexts)
            self.cells[cell.morphemes].append((cell.word_class, cell.tags, number, weights))
        changes = [Change(*each) for each in lexicon.changes]
        self.changes = {change: number for number, change in enumerate(changes)}
        self.undo = [(str(change), change.inverse().apply) for change in changes]
        self.around = lru_cache(REMEMBERED)(self._around)

    def readings(self, word: str, lemma: str | None = None, margin: float = GUESS_MARGIN) -> list[Reading]:
        """Best first. A new lemma's reading is included if it comes within `margin` of the best."""
        found: list[Reading] = []
        known, vowels, around, openings = self.lexicon.stems, self.vowels, self.around, self.suffixes.openings
        heads = self._heads(word)
        for head in heads:
            start = len(head)
            opening = bool(head) and word[start] in vowels
            for end in range(len(word), start, -1):
                stem = word[start:end]
                if (lemma or stem in known) and word[end : end + 2] in openings:
                    if not (by_class := around(head, opening, word[end:])):
                        continue
                    kind = "V" if stem[-1] in vowels else "C"
                    for entry in self._stems_of(lemma, stem) if lemma else known[stem]:
                        after, weight = f"{entry[2]} {kind}", entry[3]
                        for rest, general, contexts, inflection in by_class.get(entry[1], ()):
                            found.append(
                                (weight + rest + contexts.get(after, general), stem, entry, inflection)
                            )
        found.sort(key=_by_score, reverse=True)
        if not lemma and self._guess(word, heads, found, margin):
            found.sort(key=_by_score, reverse=True)
        return found

    def _heads(self, word: str) -> Sequence[str]:
        """The beginnings of `word` that may be prefixes."""
        if word[:1] not in self.prefixes.last_letters:
            return _NO_HEAD
        return [word[:end] for end in range(len(word)) if self.prefixes.chains(word[:end][::-1])]

    def _around(self, head: str, opening_vowel: bool, tail: str) -> dict[str, list[_Frame]]:
        """For each word class, the ways to read `head` and `tail` around a stem."""
        found: dict[str, list[_Frame]] = {}
        before = context("", "V" if opening_vowel else "C")
        for outer, (anywhere, further), prefixes, texts in self.prefixes.chains(head[::-1]):
            left, prefix_texts = outer + further.get(before, anywhere), texts[::-1]
            for right, first, suffixes, suffix_texts in self.suffixes.chains(tail):
                for word_class, tags, number, closing in self.cells.get(suffixes + prefixes, ()):
                    # The stem's neighbour is the first suffix, or else the cell itself.
                    weight, (general, contexts) = (closing[0], first) if suffixes else (0, closing)
                    frame = (
                        left + right + weight,
                        general,
                        contexts,
                        (tags, prefix_texts, suffix_texts, number),
                    )
                    found.setdefault(word_class, []).append(frame)
        return found

    def _guess(self, word: str, heads: Sequence[str], found: list[Reading], margin: float) -> bool:
        """Add readings with a new lemma to the sorted ones `found`, and say whether there were any."""
        lexicon, count = self.lexicon, len(found)
        floor = found[0][0] - margin if found else -inf
        for head in heads:
            start = len(head)
            opening = bool(head) and word[start] in self.vowels
            for end in range(start + (SHORTEST_RIVAL if count else 1), len(word) + 1):
                letters = lexicon.new_lemma_weight + lexicon.letter_weight * (end - start)
                if letters + ENDING_GAIN < floor:
                    break
                if word[end : end + 2] not in self.suffixes.openings:
                    continue
                if not (by_class := self.around(head, opening, word[end:])):
                    continue
                stem = word[start:end]
                kind = "V" if stem[-1] in self.vowels else "C"
                listed = lexicon.stems.get(stem, ())
                for word_class, change, weight in by_longest_ending(lexicon.by_stem_ending, stem):
                    weight += letters - (RECLASSED if listed else 0)
                    if weight < floor:
                        break
                    name, undo = self.undo[change]
                    after = f"{name} {kind}"
                    for rest, general, contexts, inflection in by_class.get(word_class, ()):
                        if (score := weight + rest + contexts.get(after, general)) < floor:
                            continue
                        lemma = undo(stem) if name != _UNCHANGED else stem
                        if not lemma or any(entry[0] == lemma and entry[1] == word_class for entry in listed):
                            break
                        found.append((score, stem, (lemma, word_class, name, weight), inflection))
                        floor = max(floor, score - margin)
        return len(found) > count

    def _stems_of(self, lemma: str, stem: str) -> Iterator[Stem]:
        """`stem` as a stem of `lemma` in each word class: its entry if it has one, else a made-up one."""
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
