"""From a logical form to the tokens that mean it.

`chart.realization` finds the signs; their phrases are then listed best first by Knuth's (1977)
generalisation of Dijkstra's algorithm, and the parser checks each one.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

from ccglab_bridge import limits
from ccglab_bridge.ccg.categories import Category, singletons
from ccglab_bridge.ccg.chart.cky import Words
from ccglab_bridge.ccg.chart.kbest import by_lf
from ccglab_bridge.ccg.chart.realization import Phrase, Sign, SignChart
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.ccg.matching import match
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import Const, Free, Term, discards, leaves
from ccglab_bridge.errors import InputError, LimitError

EMPTY_PER_CONSTANT = 2
_SPARE_PHRASES = 10
"""Tried beyond those asked for, in case these are first read as something else."""
_SINGLETON_MEANINGS = 5


@dataclass(frozen=True, slots=True)
class Realization:
    """Tokens that parse back to a logical form.

    Args:
        tokens: The forms of its entries, in order.
        category: That of its best reading with the logical form.
        probability: Of the logical form, given the tokens.
        reads_back_first: Whether the parser ranks that form first, among readings of that category.
    """

    tokens: Words
    category: Category
    probability: float
    reads_back_first: bool


def _phrases(roots: list[Sign], most: int, most_empty: int) -> Iterator[Words]:
    """The phrases of `roots`: by empty entries, then length, then weight. A sign keeps its first `most`."""
    parents: dict[Sign, list[tuple[Sign, Sign | None, bool, float]]] = {root: [] for root in roots}
    queue: list[tuple[tuple[int, int], int, float, int, Sign, Phrase]] = []
    order, useful = count(), list(roots)

    def offer(sign: Sign, phrase: Phrase) -> None:
        if phrase.empty <= min(sign.allowance, most_empty) and len(phrase.tokens) <= limits.INPUT_TOKENS:
            size = phrase.empty, len(phrase.tokens)
            heapq.heappush(queue, (size, sign.key.stage, -phrase.weight, next(order), sign, phrase))

    for sign in useful:
        for phrase in sign.phrases:
            offer(sign, phrase)
        for left, right, weight in sign.edges:
            for child, sibling, is_left in [(left, right, True), *([(right, left, False)] if right else [])]:
                if child not in parents:
                    useful.append(child)
                parents.setdefault(child, []).append((sign, sibling, is_left, weight))
    found: dict[Sign, dict[Words, Phrase]] = {sign: {} for sign in useful}
    finished: dict[Words, float] = {}
    while queue:
        size, _, _, _, sign, phrase = heapq.heappop(queue)
        own = found[sign]
        if len(own) < most and own.setdefault(phrase.tokens, phrase) is phrase:
            if sign in roots:
                finished[phrase.tokens] = max(phrase.weight, finished.get(phrase.tokens, phrase.weight))
            for parent, sibling, is_left, weight in parents[sign]:
                if sibling is None:
                    offer(parent, phrase._replace(weight=phrase.weight + weight))
                elif len(found[parent]) < most:
                    # The i-th with the j-th is beaten by i * j - 1 others.
                    for other in islice(found[sibling].values(), most // len(own)):
                        tokens = phrase.tokens + other.tokens if is_left else other.tokens + phrase.tokens
                        offer(
                            parent, Phrase(tokens, phrase.weight + other.weight, phrase.empty + other.empty)
                        )
        if finished and (not queue or queue[0][0] > size):
            yield from sorted(finished, key=lambda tokens: -finished[tokens])
            finished = {}


class Realizer:
    """Generates with a parser's grammar. Keep one for many logical forms: they share its work.

    Args:
        parser: Holds the grammar, and checks what is generated.
    """

    def __init__(self, parser: Parser) -> None:
        self.parser = parser

    @cached_property
    def _entries(self) -> dict[Const | Free | None, list[Entry]]:
        """Entries under their last constant, which for a stem is its own; those with none, under None."""
        entries: dict[Const | Free | None, list[Entry]] = {}
        for entry in self.parser.grammar.entries:
            entries.setdefault([None, *leaves(entry.lf)][-1], []).append(entry)
        return entries

    @cached_property
    def _constants(self) -> set[Const | Free]:
        return {constant for item in self.parser.grammar.items for constant in leaves(item.lf)}

    def realize(
        self, lf: Term, best: int = 1, category: Category | None = None, empty: int = EMPTY_PER_CONSTANT
    ) -> list[Realization]:
        """Up to `best` token sequences that parse back to `lf`.

        Those whose first reading is `lf` lead; then those with the fewest empty entries, the shortest, and
        the heaviest.
        `category` keeps only those that match it. A constituent may hold `empty` entries with no
        meaning of their own for each of its constants, and as many if it has none. Raises `LimitError`.
        """
        if not 0 < best <= limits.GENERATED_PHRASES or empty < 0:
            raise InputError(f"best must be from 1 to {limits.GENERATED_PHRASES:,}, and empty at least 0")
        parser = self.parser
        parser.make_room()
        lf = parser.chart.normal_form(lf)
        if len(leaves(lf)) > limits.INPUT_TOKENS:
            raise LimitError(f"the logical form is past the limit of {limits.INPUT_TOKENS} constants")
        if not self._constants.issuperset(leaves(lf)):
            return []
        first, later = list[Realization](), list[Realization]()
        for tokens in self._candidates(lf, best + _SPARE_PHRASES, category, empty):
            if found := self._checked(tokens, lf, category):
                (first if found.reads_back_first else later).append(found)
            if len(first) == best or len(first) + len(later) >= best + _SPARE_PHRASES:
                break
        return (first + later)[:best]

    def explain(self, lf: Term, category: Category | None = None, empty: int = EMPTY_PER_CONSTANT) -> str:
        """Why `realize` found nothing."""
        if missing := [constant for constant in dict.fromkeys(leaves(lf)) if constant not in self._constants]:
            return f"no entry has {', '.join(map(str, missing))}"
        if category is not None and (other := self.realize(lf, 1, None, empty)):
            return f"the grammar says it as {other[0].category}, but not as {category}"
        return (
            "no derivation puts its constants together that way, with at most "
            f"{empty} entries that have no meaning for each constant"
        )

    def _candidates(self, lf: Term, most: int, category: Category | None, empty: int) -> Iterator[Words]:
        """The limit only ends the search for more, once there are some."""
        constituents, seen = self.parser.chart.constituents, set[Words]()
        try:
            for most_empty, roots in self._signs(lf, empty).rounds():
                fitting = [
                    root
                    for root in roots
                    if category is None or match(category, constituents[root.key.constituent].category)
                ]
                for tokens in _phrases(fitting, most, most_empty):
                    if tokens not in seen:
                        seen.add(tokens)
                        yield tokens
        except LimitError:
            if not seen:
                raise

    def _signs(self, lf: Term, empty: int) -> SignChart:
        parser, wanted = self.parser, dict.fromkeys(leaves(lf))
        chart, signs = parser.chart, SignChart(parser.chart, lf, empty)
        offered = (entry for constant in (None, *wanted) for entry in self._entries.get(constant, ()))
        entries = [entry for entry in offered if all(each in wanted for each in leaves(entry.lf))]
        for entry, lexeme in zip(entries, chart.column(entries).lexemes, strict=True):
            signs.add_entry(lexeme, (entry.form,))
        if any(discards(entry.lf) and not singletons(entry.category) for entry in entries):
            everything = parser.grammar.entries
            for entry, lexeme in zip(everything, chart.column(everything).lexemes, strict=True):
                signs.add_entry(lexeme, (entry.form,), to_discard=True)
        for words in dict.fromkeys(each.words for entry in entries for each in singletons(entry.category)):
            packed = chart.pack(parser.columns(words), words)
            forms = by_lf(chart, packed)
            for root in packed.forest.roots:
                terms = (each.value for each in islice(forms.over([root]), _SINGLETON_MEANINGS))
                signs.add_singleton(words, root.constituent, terms)
        return signs

    def _checked(self, tokens: Words, lf: Term, category: Category | None) -> Realization | None:
        meanings = self.parser.parse(tokens, None, lf, category).meanings
        if not meanings:
            return None
        # A category with `@X` matches none, not even itself.
        rivals = self.parser.parse(tokens, 1, category=category or meanings[0].category).meanings or meanings
        probability = min(sum(meaning.probability for meaning in meanings), 1.0)
        return Realization(tokens, meanings[0].category, probability, rivals[0].lf == lf)
