"""Analysis: the lexicon's best readings of a word, over every way of cutting it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import inf
from operator import itemgetter
from typing import TypeAlias

from ccglab_bridge.learners.lattice.affixes import REMEMBERED, Affixes, Weights, summed
from ccglab_bridge.learners.lattice.edits import SAME, Change, actions_of, change_of
from ccglab_bridge.learners.lattice.lexicon import Lexicon, Stem, by_longest_ending, context

GUESS_MARGIN = 3.0
"""A new lemma is offered only if its reading comes this near the best."""
ALL_NEW_MARGIN = 5.0
"""The same for a word with no known stem, where the best reading is only a guess too."""
ENDING_GAIN = -1.0
"""A new stem's ending and inflection are not expected to add more than this to its letters' weight."""
SHORTEST_RIVAL = 3
"""A new stem shorter than this is offered only for a word with no known one."""
RECLASSED = 3.0
"""The cost of taking a listed stem for that of a new lemma."""
UNLISTED = 12.0
"""The cost of a stem that the lexicon does not list for a given lemma."""
MOST_EDITS = 4
"""A given lemma and a stem that differ more are related only if training showed that very change."""

Inflection: TypeAlias = tuple[str, tuple[str, ...], tuple[str, ...], int]
"""What stands around a stem: tags, prefixes, suffixes, and the cell's number."""
Reading: TypeAlias = tuple[float, str, Stem, Inflection]
"""Score, the stem's spelling, its entry, and its inflection."""
_Frame: TypeAlias = tuple[float, float, dict[str, float], Inflection]
"""The weight that no stem affects, then that of the stem's neighbour: anywhere, and by context."""

_NO_HEAD = ("",)
_by_score = itemgetter(0)


class Analyzer:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.kinds = dict.fromkeys(lexicon.vowels, "V")
        self.suffixes = Affixes(lexicon, prefix=False)
        self.prefixes = Affixes(lexicon, prefix=True)
        self.cells: dict[int, dict[int, list[tuple[str, str, int, Weights]]]] = defaultdict(dict)
        """By the plan of their prefixes, then that of their suffixes."""
        for number, cell in enumerate(lexicon.cells):
            alike = self.cells[self.prefixes.plans[number]].setdefault(self.suffixes.plans[number], [])
            alike.append((cell.word_class, cell.tags, number, summed(cell.weight, cell.contexts)))
        changes = [Change(*each) for each in lexicon.changes]
        self.changes = {change: number for number, change in enumerate(changes)}
        self.undo = [(str(change), change.inverse().apply) for change in changes]
        self.around = lru_cache(REMEMBERED)(self._around)

    def readings(self, word: str, lemma: str | None = None, margin: float = GUESS_MARGIN) -> list[Reading]:
        """Best first. A new lemma's reading is included if it comes within `margin` of the best."""
        found: list[Reading] = []
        known, kinds, openings = self.lexicon.stems, self.kinds, self.suffixes.openings
        heads = self._heads(word) if word[:1] in self.prefixes.last_letters else _NO_HEAD
        for head in heads:
            start = len(head)
            for end in range(len(word), start, -1):
                stem = word[start:end]
                if (stem in known or lemma) and word[end : end + 2] in openings:
                    if not (by_class := self.around(head and head + stem[0], word[end:])):
                        continue
                    kind = kinds.get(stem[-1], "C")
                    for entry in self._stems_of(lemma, stem) if lemma else known[stem]:
                        if frames := by_class.get(entry[1]):
                            after, weight = context(entry[2], kind), entry[3]
                            for rest, general, contexts, inflection in frames:
                                found.append(
                                    (weight + rest + contexts.get(after, general), stem, entry, inflection)
                                )
        found.sort(key=_by_score, reverse=True)
        if not lemma:
            self._guess(word, heads, found, margin)
        return found

    def _heads(self, word: str) -> list[str]:
        """The beginnings of `word` that may be prefixes."""
        return [word[:end] for end in range(len(word)) if self.prefixes.chains(word[:end][::-1])]

    def _around(self, head: str, tail: str) -> dict[str, list[_Frame]]:
        """By word class, the ways to read both around a stem. `head` ends in the stem's first letter."""
        found: dict[str, list[_Frame]] = {}
        if not (chains := self.suffixes.chains(tail)):
            return found
        before = context("", self.kinds.get(head[-1:], "C"))
        for outer, (anywhere, further), prefixes, texts in self.prefixes.chains(head[-2::-1]):
            left, prefix_texts, cells = (
                outer + further.get(before, anywhere),
                texts[::-1],
                self.cells[prefixes],
            )
            for right, first, suffixes, suffix_texts in chains:
                for word_class, tags, number, closing in cells.get(suffixes, ()):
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

    def _guess(self, word: str, heads: Sequence[str], found: list[Reading], margin: float) -> None:
        """Merge the readings that have a new lemma into the sorted ones `found`."""
        lexicon, count = self.lexicon, len(found)
        floor, margin = (found[0][0] - margin, margin) if found else (-inf, max(margin, ALL_NEW_MARGIN))
        for head in heads:
            start = len(head)
            for end in range(start + (SHORTEST_RIVAL if count and margin < inf else 1), len(word) + 1):
                letters = lexicon.new_lemma_weight + lexicon.letter_weight * (end - start)
                if letters + ENDING_GAIN < floor:
                    break
                if word[end : end + 2] not in self.suffixes.openings:
                    continue
                if not (by_class := self.around(head and word[: start + 1], word[end:])):
                    continue
                stem = word[start:end]
                kind, listed = self.kinds.get(stem[-1], "C"), lexicon.stems.get(stem, ())
                letters -= RECLASSED if listed else 0
                for word_class, change, weight in by_longest_ending(lexicon.by_stem_ending, stem):
                    if (weight := weight + letters) < floor:
                        break
                    if word_class not in by_class:
                        continue
                    name, undo = self.undo[change]
                    after = context(name, kind)
                    for rest, general, contexts, inflection in by_class[word_class]:
                        if (score := weight + rest + contexts.get(after, general)) < floor:
                            continue
                        if not (lemma := undo(stem) if change else stem):
                            break
                        if listed and any(entry[0] == lemma and entry[1] == word_class for entry in listed):
                            break
                        found.append((score, stem, (lemma, word_class, name, weight), inflection))
                        floor = max(floor, score - margin)
        if len(found) > count:
            found.sort(key=_by_score, reverse=True)

    def _stems_of(self, lemma: str, stem: str) -> Iterator[Stem]:
        """`stem` as a stem of `lemma` in each word class: its entry if it has one, else a made-up one."""
        listed = {entry[1]: entry for entry in self.lexicon.stems.get(stem, ()) if entry[0] == lemma}
        yield from listed.values()
        actions, change = actions_of(lemma, stem), change_of(lemma, stem)
        edits = sum(len(action.replace(SAME, "", 1)) or action != SAME for action in actions)
        if edits > MOST_EDITS and change not in self.changes:
            return
        guesses = by_longest_ending(self.lexicon.by_lemma_ending, lemma)
        likely = {name: weight for name, number, weight in guesses if number == self.changes.get(change)}
        unlikely = -6.0 - (1 if change in self.changes else 4) * edits
        for word_class in self.lexicon.systems:
            if word_class not in listed:
                yield lemma, word_class, str(change), likely.get(word_class, unlikely) - UNLISTED
