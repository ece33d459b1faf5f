"""The ways to cut a word round a stem, such that the letters on each side can be affixes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ccglab_bridge.jit import Span, Text, compilable, stored
from ccglab_bridge.learners.lattice.analyze.affix_chains import NO_CHAINS, AffixReader, Chains
from ccglab_bridge.learners.lattice.analyze.affix_tables import Copy
from ccglab_bridge.learners.lattice.edits import difference
from ccglab_bridge.learners.lattice.inflect.tables import NONE, Affixes


class StemPlace(NamedTuple):
    stem: Span
    suffixes: Chains
    prefixes: Chains
    copy: Copy
    """How reduplication is marked in them; the mark is `NONE` if there is none."""


_NO_COPY = Copy(NONE, 0)


@compilable
@dataclass(slots=True)
class StemFinder:
    reader: AffixReader
    longest: int
    """How many letters the affixes around a copy may have."""
    places: list[StemPlace] = field(default_factory=list)
    heads: list[Chains] = field(default_factory=list)
    tails: list[Chains] = field(default_factory=list)
    marked_ends: list[Chains] = field(default_factory=list)
    """With the two before it: by their number of letters."""
    backward: list[int] = field(default_factory=list)
    marked: list[int] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)

    def find(self, word: Text) -> None:
        self.places.clear()
        self.backward.clear()
        for at in range(len(word)):
            self.backward.append(word[-1 - at])
        self.reader.read(
            self.backward[1 if self.reader.tables.has_prefixes else len(word) :], True, self.heads
        )
        self.reader.read(word[1:], False, self.tails)
        for end in range(len(word), 0, -1):
            tail = self.tails[len(word) - end]
            for start, head in enumerate(self.heads[:end]):
                self._add(StemPlace(Span(start, end), tail, head, _NO_COPY))
                for copy in self.reader.tables.copies:
                    size, first = min(copy.length, end - start), len(word) - start
                    if head.start < head.end:
                        after = self._with_mark(word[end:], word[start : start + size], copy.mark, False)
                        self._add(StemPlace(Span(start, end), after, head, copy))
                    if tail.start < tail.end:
                        before = self._with_mark(
                            self.backward[first:], self.backward[first - size : first], copy.mark, True
                        )
                        self._add(StemPlace(Span(start, end), tail, before, copy))

    def _add(self, place: StemPlace) -> None:
        if place.suffixes.start < place.suffixes.end and place.prefixes.start < place.prefixes.end:
            self.places.append(place)

    def _with_mark(self, letters: Text, copied: Text, mark: int, prefix: bool) -> Chains:
        """The chains of `letters` with the leftmost `copied` in them marked; none if there is none."""
        places = len(letters) - len(copied) + 1
        for place in range(places if places <= self.longest else 0):
            at = places - 1 - place if prefix else place
            if letters[at] == copied[0] and not difference(letters[at : at + len(copied)], copied):
                self.marked.clear()
                stored(self.marked, letters[:at])
                self.marked.append(mark)
                stored(self.marked, letters[at + len(copied) :])
                self.reader.read(self.marked[:], prefix, self.marked_ends)
                return self.marked_ends[-1]
        return NO_CHAINS

    def fits(
        self, place: StemPlace, stem: Text, lemma: Text, affixes: Affixes, segments: Sequence[int]
    ) -> bool:
        """Whether any copy is one of the lemma, and the pieces have the lengths of any `segments`."""
        copied = lemma[: place.copy.length]
        if difference(copied, stem[: place.copy.length]):
            return False
        inventory, prefixes = self.reader.inventory, 0
        self.lengths.clear()
        self.lengths.append(len(stem))
        for item in affixes[: len(affixes) if len(segments) else 0]:
            if item < 0:
                self.lengths.append(0)
                prefixes += inventory.slots[inventory.options[~item].slot].prefix
            else:
                self.lengths[-1] += len(copied) if item == place.copy.mark else 1
        # The lengths are those of the stem, the suffixes and the prefixes, each read outward.
        for at, length in enumerate(segments):
            if (
                len(segments) != len(self.lengths)
                or length != self.lengths[-1 - at if at < prefixes else at - prefixes]
            ):
                return False
        return True
