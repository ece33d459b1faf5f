"""The splits of a word that a lexicon can parse, and the choice among them by trained weights.

`evleri` parses as `ev -leri` and as `ev -ler -i`. Training on both, each with the word's one true
meaning, lets the splits compete: CCGlab lowers the entries of a pair whose parses all mean something else.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import fsum

from ccglab_bridge.ccg.categories import BACKWARD, Category, Functor
from ccglab_bridge.ccg.derivations import Meaning
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.data.schemes import RootedWord
from ccglab_bridge.data.splits import Segments, Split
from ccglab_bridge.learners.morphogenlex.genlex import UNTRAINED, Templates, root_entry
from ccglab_bridge.learners.morphogenlex.segment import Segmented


class SuffixAutomaton:
    """A lexicon's suffixes as arcs from the category that they take to the one that they give."""

    def __init__(self, lexicon: Grammar, templates: Templates, most_suffixes: int) -> None:
        self._templates = templates
        self._most_suffixes = most_suffixes
        self._arcs: dict[tuple[Category, str], set[Category]] = defaultdict(set)
        for entry in lexicon.entries:
            if isinstance(category := entry.category, Functor) and category.direction == BACKWARD:
                self._arcs[category.argument, entry.form.text.removeprefix("-")].add(category.result)

    def splits(self, word: RootedWord) -> list[Segments]:
        """Earlier cuts come first."""
        start = root_entry(word, self._templates).category
        cuts = self._cuts({start}, word.form[len(word.stem) :], self._most_suffixes)
        return [(word.stem, *suffixes) for suffixes in cuts]

    def _cuts(self, states: set[Category], letters: str, most: int) -> Iterator[tuple[str, ...]]:
        if not letters:
            yield ()
        for end in range(1, len(letters) + 1) if most else ():
            suffix = letters[:end]
            if reached := {result for state in states for result in self._arcs.get((state, suffix), ())}:
                yield from ((suffix, *rest) for rest in self._cuts(reached, letters[end:], most - 1))

    def with_rivals(self, segmented: Iterable[Segmented]) -> list[Segmented]:
        """Each word with every split that parses, rightly or not."""
        words = dict.fromkeys(word for word, _ in segmented)
        return [(word, segments) for word in words for segments in self.splits(word)]


def by_weights(parsed: Iterable[tuple[Segments, Sequence[Meaning]]]) -> list[Split]:
    """Splits with their ranked meanings, best first; only the first is kept.

    CCGlab's own score grows with the number of suffixes. So a split scores what training added to the
    entries of its best meaning, and of equals the shorter wins.
    """
    gains = {
        segments: fsum(entry.weight - UNTRAINED for entry in meanings[0].derivation.leaves())
        for segments, meanings in parsed
        if meanings
    }
    ranked = sorted(gains, key=lambda segments: (-gains[segments], len(segments)))
    return [
        Split(
            segments,
            (),
            f"its entries weigh {gains[ranked[0]] - gains[segments]:.3g} less" if place else None,
        )
        for place, segments in enumerate(ranked)
    ]
