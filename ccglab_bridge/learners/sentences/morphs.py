"""Cutting words into stems and suffixes, by which beginnings of words go with which constants.

A word's root is the beginning that goes best with some constant, by Dunning's (1993) likelihood
ratio. Sentences with a word in `neh-` nearly all have `!river`, and neither `ne-` nor `nehi-` predicts
it as well. So `nehir`, `nehri` and `nehirlerin` have one root, and become `nehir`, `nehr -i` and
`nehir -ler -in`. `uzun` (`!longest`) and `uzunlugu` (`!len`) mean different things, and stay apart.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from ccglab_bridge.learners.arrays import RunningNumbers
from ccglab_bridge.learners.sentences.meanings import Constant

_SHORTEST_ROOT = 2
_SHORTEST_GUESSED_STEM = 4
_OFTEN = 5
_TELLING_LIFT = 3
_LETTER_EVIDENCE = 1.0
"""What each letter of a root adds to its log-likelihood ratio, since short beginnings agree by chance."""
_LEAST_DICE = 1.6
"""For a root's Dice coefficient times its letters: two letters must predict their constant nearly always."""


class WordParts(NamedTuple):
    root: str
    """What all stems of the word's family start with."""
    stem: str
    suffixes: tuple[str, ...] = ()


def _association(both: int, first: int, second: int, total: int) -> float:
    """The log-likelihood ratio of two events' going together, or 0 if they avoid each other."""
    if both * total <= first * second:
        return 0.0
    cells = (
        (both, first, second),
        (first - both, first, total - second),
        (second - both, total - first, second),
        (total - first - second + both, total - first, total - second),
    )
    return sum(seen * math.log(seen * total / (row * column)) for seen, row, column in cells if seen)


class _Cooccurrence:
    """Sets of sentences are bit masks."""

    def __init__(self, sentences: Sequence[tuple[Collection[str], Collection[Constant]]]) -> None:
        self.total = len(sentences)
        numbers = RunningNumbers[Constant]()
        self._constants = [{numbers[each] for each in constants} for _, constants in sentences]
        self._shortened = cache(self._shorten)
        self._with_constant = [0] * len(numbers)
        self.with_word: dict[str, int] = {}
        self.with_beginning: dict[str, int] = {}
        for number, (words, _) in enumerate(sentences):
            for word in words:
                self.with_word[word] = self.with_word.get(word, 0) | 1 << number
            for constant in self._constants[number]:
                self._with_constant[constant] |= 1 << number
        for word, found in self.with_word.items():
            for length in range(1, len(word) + 1):
                self.with_beginning[word[:length]] = self.with_beginning.get(word[:length], 0) | found

    def met_in(self, sentences: int) -> list[tuple[int, int]]:
        """For each constant that `sentences` have: all sentences that have it, and how many of these do."""
        met: list[int] = []
        while sentences:
            last = sentences.bit_length() - 1
            met += self._constants[last]
            sentences ^= 1 << last
        return [(self._with_constant[constant], both) for constant, both in Counter(met).items()]

    def usual(self, sentences: int) -> list[int]:
        """For each constant that at least half of `sentences` have, all sentences that have it."""
        half = sentences.bit_count() / 2
        return [found for found, both in self.met_in(sentences) if both >= half]

    def root(self, word: str) -> str:
        own = self.with_word[word]
        best, root, usual = 0.0, word, {meant: meant.bit_count() for meant in self.usual(own)}
        # Of beginnings that the same sentences have, the longest scores best.
        longest = {
            self.with_beginning[word[:length]]: length for length in range(_SHORTEST_ROOT, len(word) + 1)
        }
        for begun, length in reversed(longest.items()):
            size = begun.bit_count()
            for meant, meant_size in usual.items():
                both = (begun & meant).bit_count()
                score = _association(both, size, meant_size, self.total)
                dice = 2 * both / (size + meant_size)
                is_telling = 2 * both >= size and (dice * length >= _LEAST_DICE or begun == own)
                if score and is_telling and score + length * _LETTER_EVIDENCE > best:
                    best, root = score + length * _LETTER_EVIDENCE, word[:length]
        return self._shortened(root)

    def _shorten(self, root: str) -> str:
        """Fewer letters will do if the words that they let in mean the same: `gecer`, `gectigi`."""
        begun, meant = self.with_beginning[root], 0
        size = begun.bit_count()
        for found, both in self.met_in(begun):
            share = both / size
            if share > 1 / 3 and share > _TELLING_LIFT * found.bit_count() / self.total:
                meant |= found
        for length in range(len(root) - 1, _SHORTEST_ROOT, -1):
            others = self.with_beginning[root[:length]] & ~begun
            if 3 * (others & meant).bit_count() < 2 * others.bit_count():
                break
            if others:
                root, begun = root[:length], begun | others
        return root


def _stems(root: str, family: Sequence[str], counts: _Cooccurrence) -> dict[str, str]:
    """Each word's stem: the root, unless that is only what a word and its variant share: nehir, nehr."""
    meant = set(counts.usual(counts.with_beginning[root]))
    for free in sorted(family, key=len) if root not in family and len(root) > _SHORTEST_ROOT else ():
        found = counts.with_beginning[free]
        always = {each for each in counts.usual(found) if each & found == found}
        if len(free) <= len(root) + 2 and found != counts.with_word[free] and always <= meant:
            return {word: free if word.startswith(free) else word[: len(root) + 1] for word in family}
    return dict.fromkeys(family, root)


def _common_beginning(words: Sequence[str]) -> str:
    first, last = min(words), max(words)
    return next(first[:end] for end in range(len(first), -1, -1) if last.startswith(first[:end]))


def _chain(ending: str, endings: Collection[str]) -> tuple[str, ...]:
    """An ending as suffixes: `lerin` is `-ler -in` if some word ends in `ler`.

    A part of under three letters may be an ending by chance, so then the other part must be one too.
    """
    for length in range(1, len(ending)) if len(ending) > 2 else ():
        first, rest = ending[:length], ending[length:]
        is_sure = (first in endings and length > 2) or (rest in endings and len(rest) > 2 and length > 1)
        if is_sure or (first in endings and rest in endings):
            return (first, *_chain(rest, endings))
    return (ending,) if ending else ()


def _is_made_of(ending: str, suffixes: Collection[str]) -> bool:
    cuts = range(1, len(ending) + 1)
    return not ending or any(ending[:at] in suffixes and _is_made_of(ending[at:], suffixes) for at in cuts)


def _bare_stem(stem: str, family: Sequence[str], known: Collection[str], counts: _Cooccurrence) -> str:
    """A stem that was never seen bare may still end in a suffix that other stems have shown.

    One letter is too weak a sign, unless the other forms then come out better too: `baskent -in -de`.
    """

    def explained(length: int) -> int:
        return sum(_is_made_of(word[length:], known) for word in family)

    for length in range(_SHORTEST_GUESSED_STEM, len(stem)):
        is_own = counts.with_beginning[stem[:length]] == counts.with_beginning[stem]
        if (
            is_own
            and stem[length:] in known
            and explained(length) >= explained(len(stem)) + (length + 1 == len(stem))
        ):
            return stem[:length]
    return stem


def cut_words(sentences: Sequence[tuple[Collection[str], Collection[Constant]]]) -> dict[str, WordParts]:
    """Each word of `sentences`, which are words with the constants of their meaning."""
    counts = _Cooccurrence(sentences)
    by_root: dict[str, list[str]] = {}
    for word in counts.with_word:
        by_root.setdefault(counts.root(word), []).append(word)
    families = [(_common_beginning(family), family) for family in by_root.values()]
    cuts = {
        word: WordParts(root, stem)
        for root, family in families
        for word, stem in _stems(root, family, counts).items()
    }
    endings = {word[len(cut.stem) :] for word, cut in cuts.items() if word != cut.stem}
    # Some text writes a suffix apart after a name, and joined elsewhere: `texas deki`, but `ulkedeki`.
    endings.update(
        word
        for word, found in counts.with_word.items()
        if len(word) >= _SHORTEST_GUESSED_STEM and found.bit_count() >= _OFTEN
    )
    takers = {
        (suffix, cut.root) for word, cut in cuts.items() for suffix in _chain(word[len(cut.stem) :], endings)
    }
    shared = {suffix for suffix, roots in Counter(suffix for suffix, _ in takers).items() if roots > 1}
    known = shared | {each for each in endings if len(each) > 2}
    for root, family in families:
        if all(cuts[word].stem == root for word in family):
            stem = _bare_stem(root, family, known, counts)
            cuts |= dict.fromkeys(family, WordParts(stem, stem))
    endings |= shared
    return {word: cut._replace(suffixes=_chain(word[len(cut.stem) :], endings)) for word, cut in cuts.items()}
