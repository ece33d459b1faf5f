"""The trace of training: how well each pass fits, and the weights that it moved most."""

import heapq
from collections.abc import Callable, Sequence

from ccglab_bridge.ccg.grammar import Grammar, Pair
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.engines.protocol import Pass
from ccglab_bridge.errors import LimitError
from ccglab_bridge.formats.source import item_text
from ccglab_bridge.views.terminal import printable
from ccglab_bridge.wording import counted

_MOVES_SHOWN = 3


def _ranks_first(parser: Parser, pair: Pair) -> bool:
    try:
        best = parser.parse(pair.words, 1, by_category=False).meanings
    except LimitError:
        return False
    return bool(best) and best[0].lf == parser.chart.normal_form(pair.lf)


class PassPrinter:
    """An engine's `trace`. It hands each pass's text to `echo`."""

    def __init__(self, start: Grammar, pairs: Sequence[Pair], echo: Callable[[str], None]) -> None:
        self._before = start
        self._pairs = pairs
        self._echo = echo

    def _fit(self, done: Pass) -> str:
        if done.log_likelihood is not None:
            return f"log-likelihood {done.log_likelihood:.6g}"
        parser = Parser(done.grammar)
        right = sum(_ranks_first(parser, pair) for pair in self._pairs)
        return f"{right:,} of {len(self._pairs):,} pairs rank their meaning first"

    def __call__(self, done: Pass) -> None:
        items = zip(self._before.items, done.grammar.items, strict=True)
        moves = [(old.weight, new) for old, new in items if old.weight != new.weight]
        largest = heapq.nlargest(_MOVES_SHOWN, moves, key=lambda move: abs(move[1].weight - move[0]))
        lines = [f"pass {done.number}: {self._fit(done)}; {counted(len(moves), 'weight')} moved"]
        lines += [f"  {old:8.4f} -> {new.weight:8.4f}  {printable(item_text(new))}" for old, new in largest]
        self._echo("\n".join(lines))
        self._before = done.grammar
