"""Lemmas of several words whose first inflects, as Finnish `ajaa takaa` does in `ei ajeta takaa`.

The rest is their tail. The model sees the first word alone, and the tail is written after its last morph.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.segmented import Morph, SegmentedWord
from ccglab_bridge.learners.lattice.word_classes import WordClasses


def _after_first_word(lemma: str) -> str:
    return lemma[lemma.index(" ") :]


def with_tail(stem: str, morphs: tuple[Morph, ...], tail: str) -> tuple[str, tuple[Morph, ...]]:
    suffixes = sum([not morph.slot.prefix for morph in morphs])
    if not suffixes:
        return stem + tail, morphs
    slot, text = morphs[suffixes - 1]
    return stem, (*morphs[: suffixes - 1], Morph(slot, text + tail), *morphs[suffixes:])


class Phrases:
    def __init__(self, words: Sequence[Row] | Sequence[SegmentedWord], classes: WordClasses) -> None:
        self._words, self._classes = words, classes

    def tail(self, lemma: str, tags: Tags) -> str:
        """With its space; nothing where the lemma inflects at its end."""
        if " " in lemma and self._classes.class_of(tags) in self._head_first:
            return _after_first_word(lemma)
        return ""

    def head(self, row: Row) -> Row:
        """The row without its tail, if the form has that and no segments were given."""
        tail = self.tail(row.lemma, row.tags)
        if not tail or row.segments or not row.form.endswith(tail):
            return row
        return Row(row.lemma.removesuffix(tail), row.tags, row.form.removesuffix(tail))

    def splits(self, form: str, lemma: str | None) -> list[tuple[str, str]]:
        """The first word and the tail of each lemma that `form` may be of: the given one, or a known one."""
        lemmas = [lemma] if lemma else self._by_last_word.get(form.rpartition(" ")[2], ())
        tails = {each: _after_first_word(each) for each in lemmas if " " in each}
        return [(each.removesuffix(tail), tail) for each, tail in tails.items() if form.endswith(tail)]

    @cached_property
    def _head_first(self) -> set[str]:
        """The classes in which most such lemmas keep their tails when they inflect."""
        votes = Counter[str]()
        for word in self._words:
            if " " in word.lemma and word.form != word.lemma:
                keeps = word.form.endswith(_after_first_word(word.lemma))
                votes[self._classes.class_of(word.tags)] += 1 if keeps else -1
        return set(+votes)

    @cached_property
    def _by_last_word(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for lemma in sorted({word.lemma for word in self._words if self.tail(word.lemma, word.tags)}):
            found[lemma.rpartition(" ")[2]].append(lemma)
        return found
