"""Whether a partial logical form can still grow into a wanted one.

Whatever is headed by a constant goes through every later reduction with only its variables filled
in, unless it is discarded whole. So it must already match some part of the wanted form, or be junk.
"""

from ccglab_bridge.ccg.chart.term_store import APPLY, LAMBDA, LEAF, TermId, TermStore

JUNK = -1
"""The label of anything that is no part of the wanted form."""
_ANY = -1


class GoldLfFilter:
    """Sets of the wanted form's parts are bit masks."""

    def __init__(self, terms: TermStore, wanted: TermId, can_discard: bool) -> None:
        self._terms = terms
        self._junk = terms.leaf(JUNK)
        self._can_discard = can_discard
        self._bits = {wanted: 1}
        self._parts: dict[int, list[tuple[int, int, int]]] = {LAMBDA: [], APPLY: []}
        self._known: dict[TermId, tuple[TermId, int, bool]] = {}
        waiting = [wanted]
        for part in waiting:
            kind, first, second = terms.nodes[part]
            if kind in self._parts:
                for child in (first, second) if kind == APPLY else (first,):
                    if child not in self._bits:
                        self._bits[child] = 1 << len(self._bits)
                        waiting.append(child)
                other = self._bits[second] if kind == APPLY else _ANY
                self._parts[kind].append((self._bits[part], self._bits[first], other))

    def narrowed(self, term: TermId) -> TermId | None:
        """`term` with all junk made alike, or None if it has junk that nothing can discard."""
        plain, _, has_junk = self._examine(term)
        return None if has_junk and not self._can_discard else plain

    def _examine(self, term: TermId) -> tuple[TermId, int, bool]:
        """The narrowed term, the parts that it can become if it is not applied, and whether it has junk."""
        known = self._known.get(term)
        if known is None:
            kind, first, second = self._terms.nodes[term]
            if kind == LAMBDA:
                body, matches, has_junk = self._examine(first)
                known = self._terms.abstract(body) if has_junk else term, self._fits(kind, matches), has_junk
            elif kind == APPLY:
                function, heads, junk_before = self._examine(first)
                argument, rest, junk_after = self._examine(second)
                has_junk = junk_before or junk_after
                plain = self._terms.apply(function, argument) if has_junk else term
                known = plain, _ANY if heads == _ANY else self._fits(kind, heads, rest), has_junk
            else:
                known = term, self._bits.get(term, 0) if kind == LEAF else _ANY, False
            if kind != LAMBDA and not known[1]:
                known = self._junk, 0, True
            self._known[term] = known
        return known

    def _fits(self, kind: int, first: int, second: int = _ANY) -> int:
        return sum([bit for bit, left, right in self._parts[kind] if left & first and right & second])
