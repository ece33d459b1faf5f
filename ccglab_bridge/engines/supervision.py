"""Which supervision the grammar can derive at all, and why not."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from textwrap import shorten

from ccglab_bridge import progress
from ccglab_bridge.ccg.chart.forest import Forest, Packed
from ccglab_bridge.ccg.chart.kbest import likely_lfs
from ccglab_bridge.ccg.chart.lf_forest import with_lf
from ccglab_bridge.ccg.grammar import Grammar, Pair, Scoring
from ccglab_bridge.ccg.names import fold
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import Const, Free, leaves
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.formats.notation import lf_text

logger = logging.getLogger(__name__)

RIVAL_CUTS = "more than one cut of these words parses, and CCGlab takes only one; write the tokens apart"
_MOST_NAMED = 20
_LONGEST_SHOWN = 120
_FORMS_TRIED = 8


@dataclass(frozen=True, slots=True)
class Unreachable:
    pair: Pair
    index: int
    """Its place among the pairs, from 0."""
    reason: str
    cause: str
    """The kind of reason, without the particulars."""


@dataclass(frozen=True, slots=True)
class Example:
    """A pair with all its derivations, and those with its logical form."""

    pair: Pair
    full: Packed
    gold: Packed


def pair_name(pair: Pair, index: int) -> str:
    place = f"line {pair.line}" if pair.line else f"pair {index + 1}"
    text = f"{' '.join(map(str, pair.words))} : {lf_text(pair.lf)}"
    return f"{place} ({shorten(text, _LONGEST_SHOWN, placeholder=' ...')})"


class Supervision:
    """Pairs parsed with a grammar."""

    def __init__(self, grammar: Grammar, pairs: Sequence[Pair], scoring: Scoring) -> None:
        self.parser = Parser(replace(grammar, scoring=scoring))
        self.chart = self.parser.chart
        self.examples: list[Example] = []
        self._refused: dict[int, LimitError] = {}
        with progress.task("Parsing the supervision", len(pairs)) as advance:
            for index, pair in enumerate(pairs):
                try:
                    full = self.parser.pack(pair.words)
                    self.examples.append(Example(pair, full, with_lf(self.chart, full, pair.lf)))
                except LimitError as error:
                    self._refused[index] = error
                    nothing = Packed(Forest(0, []), ())
                    self.examples.append(Example(pair, nothing, nothing))
                advance(1)

    def unreachable(self) -> Iterator[Unreachable]:
        for index, example in enumerate(self.examples):
            if index in self._refused:
                yield Unreachable(example.pair, index, str(self._refused[index]), "past a limit")
            elif not example.gold.forest.roots:
                yield Unreachable(example.pair, index, *self._why_not(example))

    def require_reachable(self) -> None:
        """Name the unreachable pairs in a warning or, if that is all of them, in an `InputError`."""
        as_ccglab = self.chart.scoring.estimator == "ccglab"
        if as_ccglab and self._refused:
            # Without this pair, the weights would not be CCGlab's.
            index = min(self._refused)
            raise LimitError(f"{pair_name(self.examples[index].pair, index)}: {self._refused[index]}")
        for index, example in enumerate(self.examples if as_ccglab else ()):
            if example.full.forest.rival_cuts and example.full.forest.roots:
                raise InputError(
                    f"{pair_name(example.pair, index)}: {RIVAL_CUTS}, or use the likelihood estimator"
                )
        missed = list(self.unreachable())
        lines = [f"  {pair_name(each.pair, each.index)}: {each.reason}" for each in missed[:_MOST_NAMED]]
        if len(missed) > _MOST_NAMED:
            lines.append(f"  and {len(missed) - _MOST_NAMED:,} more; `inspect --check` lists them all")
        if len(missed) == len(self.examples):
            raise InputError(
                "\n".join(
                    ["no parse reaches the logical form of any pair, so nothing can be learned", *lines]
                )
            )
        if missed:
            effect = (
                "as in CCGlab, those that parse lower their entries' weights"
                if as_ccglab
                else "they are left out"
            )
            share = f"{len(missed):,} of {len(self.examples):,}"
            opening = f"no parse reaches the logical form of {share} pairs; {effect}"
            logger.warning("%s", "\n".join([opening, *lines]))

    @cached_property
    def _known(self) -> dict[Const | Free, None]:
        return dict.fromkeys(name for item in self.parser.grammar.items for name in leaves(item.lf))

    @cached_property
    def _by_letters(self) -> dict[str, Const | Free]:
        return {fold(name.name.text): name for name in self._known}

    def _why_not(self, example: Example) -> tuple[str, str]:
        words, wanted = example.pair.words, leaves(example.pair.lf)
        if (unknown := self.parser.unknown(words)) and not self.chart.scoring.guess_unknown:
            return f"no entry for {', '.join(map(str, unknown))}", "unknown word"
        for name in wanted:
            if name not in self._known:
                near = self._by_letters.get(fold(name.name.text))
                if near is None:
                    return f"no entry has {lf_text(name)}", "constant in no entry"
                if type(near) is type(name):
                    spelled = f'"{near.name.key}"' if not near.name.is_quoted else lf_text(near)
                    return (
                        f"{lf_text(name)} never matches {spelled}: strings keep their letter case",
                        "letter case",
                    )
                return (
                    f"no entry has {lf_text(name)}; the grammar writes {lf_text(near)}",
                    "missing or extra !",
                )
        if not example.full.forest.roots:
            return "the words' categories do not combine", "no parse"
        lexemes = [*self.chart.unary, *(each for column in example.full.columns for each in column.lexemes)]
        offered = {self.chart.constants[constant] for lexeme in lexemes for constant in lexeme.constants}
        for name in wanted:
            if name not in offered:
                return (
                    f"no entry in a parse of these words has {lf_text(name)}",
                    "constant in other words' entries",
                )
        return (
            f"no derivation puts its constants together that way{self._instead(example)}",
            "wrong structure",
        )

    def _instead(self, example: Example) -> str:
        """A logical form that the words do get, from entries with the wanted constants."""
        wanted = {self.chart.constant_id(name) for name in leaves(example.pair.lf)}
        tokens = self.parser.tokens(example.pair.words)
        columns = [
            self.chart.column(each.item for each in column.lexemes if wanted.issuperset(each.constants))
            for column in tokens.columns
        ]
        packed = self.chart.pack(columns, tokens.forms, None, tokens.spans)
        terms = list(likely_lfs(self.chart, packed, _FORMS_TRIED))
        if not terms:
            return ""
        nearest = max(terms, key=lambda term: len(set(self.chart.terms.outline(term)[1])))
        return f"; the grammar gives {lf_text(self.chart.value(nearest))}"


def unreachable(grammar: Grammar, pairs: Sequence[Pair], scoring: Scoring) -> list[Unreachable]:
    return list(Supervision(grammar, pairs, scoring).unreachable())


def require_reachable(grammar: Grammar, pairs: Sequence[Pair], scoring: Scoring) -> None:
    Supervision(grammar, pairs, scoring).require_reachable()
