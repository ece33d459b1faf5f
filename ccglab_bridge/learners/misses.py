"""Why a model has no analysis of a word, read off its lexicon."""

from collections import defaultdict
from collections.abc import Sequence

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Category, Functor
from ccglab_bridge.ccg.grammar import Grammar


class MissExplainer:
    def __init__(self, grammar: Grammar) -> None:
        self._categories: dict[str, list[Category]] = defaultdict(list)
        for entry in grammar.entries:
            self._categories[entry.form.text.strip("-")].append(entry.category)

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        """The letters that no entry covers, or else the entry that lacks a neighbour."""
        pieces = segments or self._cover(word)
        if missing := [piece for piece in pieces if piece not in self._categories]:
            return f"no entry covers {' or '.join(map(repr, missing))}"
        for piece, direction, side in ((pieces[0], BACKWARD, "left"), (pieces[-1], FORWARD, "right")):
            categories = self._categories[piece]
            wanted = [
                each.argument
                for each in categories
                if isinstance(each, Functor) and each.direction == direction
            ]
            if len(wanted) == len(categories):
                return f"{piece!r} needs {wanted[0]} on its {side}"
        of_lemma = f" into a form of {lemma!r}" if lemma else ""
        return f"the entries for {' + '.join(pieces)} do not combine{of_lemma}"

    def _cover(self, word: str) -> list[str]:
        """The fewest entries that reach furthest into `word`, then whatever is left."""
        covers: dict[int, list[str]] = {0: []}
        for end in range(1, len(word) + 1):
            ways = [
                [*cover, word[start:end]]
                for start, cover in covers.items()
                if word[start:end] in self._categories
            ]
            if ways:
                covers[end] = min(ways, key=len)
        reach = max(covers)
        return covers[reach] + ([word[reach:]] if reach < len(word) else [])
