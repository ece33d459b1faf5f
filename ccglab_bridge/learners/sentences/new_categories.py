"""The category of a word that no entry of the seed resembles, by inverse application.

If the sentence is `S : !give !rex !cats !ada` and `ada` is `NP : !ada`, then the rest of it must be
`S\\NP : \\x.!give !rex !cats x`. Peeling off one known phrase after another, as an argument or as a
functor, leaves the one word: `gives := ((S\\NP)/NP)/NP : \\z\\y\\x.!give y z x` (Buszkowski and Penn 1990).
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from ccglab_bridge.ccg.categories import BACKWARD, FORWARD, Category, Direction, Functor
from ccglab_bridge.ccg.matching import bind, is_meta, is_variable, match
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import Apply, Term
from ccglab_bridge.learners.sentences.meanings import abstracted, piece, tree_of

Slot: TypeAlias = tuple[Direction, Category]

_READINGS = 10
"""Of each known phrase."""
_MOST_SIGNS = 200
"""For one stretch of the sentence."""


class LexicalSign(NamedTuple):
    category: Category
    lf: Term


def slots_of(category: Category) -> Iterator[Slot]:
    while isinstance(category, Functor):
        yield category.direction, category.argument
        category = category.result


def _has_variables(category: Category) -> bool:
    if isinstance(category, Functor):
        return _has_variables(category.result) or _has_variables(category.argument)
    return any(is_variable(value) for _, value in getattr(category, "features", ()))


def signs_of_gap(
    parser: Parser, words: Sequence[Name], gap: int, whole: LexicalSign, habits: Counter[Slot]
) -> list[LexicalSign]:
    """What `words[gap]` could be, for `words` to be `whole`. Left arguments come innermost first.

    `habits` counts the slots of the grammar's functors.
    """

    def as_usual(direction: Direction, argument: Category) -> Category:
        """As the seed's functors ask for it: a subject with its number, but an object without."""
        usual = (
            each for (way, each), _ in habits.most_common() if way == direction and match(each, argument)
        )
        return next((each for each in usual if not _has_variables(each)), argument)

    @cache
    def known(start: int, end: int) -> list[LexicalSign]:
        return [
            LexicalSign(each.category, each.lf) for each in parser.parse(words[start:end], _READINGS).meanings
        ]

    def without(wanted: LexicalSign, phrase: LexicalSign, direction: Direction) -> Iterator[LexicalSign]:
        """What is left of `wanted` when `phrase`, which lies in `direction`, is taken away."""
        category = phrase.category
        if function := abstracted(wanted.lf, phrase.lf):
            yield LexicalSign(Functor(wanted.category, direction, as_usual(direction, category)), function)
        if isinstance(category, Functor) and category.direction != direction and not is_meta(category):
            found = match(category.result, wanted.category)
            for part in tree_of(wanted.lf).walk() if found else ():
                if found and parser.chart.normal_form(Apply(phrase.lf, piece(part, ()))) == wanted.lf:
                    yield LexicalSign(bind(category.argument, found[0]), piece(part, ()))

    @cache
    def needed(start: int, end: int) -> list[LexicalSign]:
        if (start, end) == (0, len(words)):
            return [whole]
        around = [(needed(start, far), known(end, far), FORWARD) for far in range(end + 1, len(words) + 1)]
        around += [(needed(far, end), known(far, start), BACKWARD) for far in range(start)]
        signs = (
            sign
            for wider, phrases, direction in around
            for wanted in wider
            for phrase in phrases
            for sign in without(wanted, phrase, direction)
        )
        return list(dict.fromkeys(signs))[:_MOST_SIGNS]

    return needed(gap, gap + 1)
