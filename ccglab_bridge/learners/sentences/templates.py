"""A grammar's entries as templates for new ones, with other constants in place of their own."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.grammar import Entry
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.terms import Free, Term
from ccglab_bridge.ccg.written import is_affix
from ccglab_bridge.learners.sentences.meanings import Constant, constants_of, replaced

_BLANKS = Free(Name("first blank", "")), Free(Name("second blank", ""))
"""No name that is read has such a key."""


class Template(NamedTuple):
    tag: Name
    category: Category
    lf: Term
    is_suffix: bool


def is_suffix(entry: Entry) -> bool:
    return entry.form.text.startswith("-") or is_affix(entry)


class _Blanked(NamedTuple):
    """A template with `_BLANKS` in place of so many of its constants."""

    template: Template
    blanks: int
    kept: frozenset[Constant]


class Templates:
    """An entry gives one with none, one or two of its constants blanked. Many entries give the same."""

    def __init__(self) -> None:
        self._places: dict[_Blanked, int] = {}
        self._by_constant: dict[Constant | None, list[_Blanked]] = defaultdict(list)
        """Each under the rarest constant that it keeps, if any."""

    def add(self, entry: Entry) -> None:
        own = constants_of(entry.lf)
        for old in [[], *([each] for each in own), *[own] * (len(own) == len(_BLANKS))]:
            lf, kept = replaced(entry.lf, dict(zip(old, _BLANKS, strict=False))), frozenset(own) - set(old)
            blanked = _Blanked(Template(entry.tag, entry.category, lf, is_suffix(entry)), len(old), kept)
            if blanked not in self._places:
                self._places[blanked] = len(self._places)
                rarest = min(kept, key=lambda each: len(self._by_constant[each]), default=None)
                self._by_constant[rarest].append(blanked)

    def filled_with(self, wanted: Sequence[Constant]) -> list[Template]:
        """Those that then have only `wanted` constants, in the order of the entries."""
        offered = [each for constant in (None, *wanted) for each in self._by_constant[constant]]
        filled = (
            template._replace(lf=replaced(template.lf, dict(zip(_BLANKS, new, strict=False))))
            for template, blanks, kept in sorted(offered, key=self._places.__getitem__)
            if kept.issubset(wanted)
            for new in permutations(wanted, blanks)
        )
        return list(dict.fromkeys(filled))
