"""Training and parsing on the project's own chart. numpy loads only to train, so parsing starts fast."""

from collections.abc import Iterable, Iterator, Sequence

from ccglab_bridge import limits, progress
from ccglab_bridge.ccg.categories import Category
from ccglab_bridge.ccg.derivations import Parse
from ccglab_bridge.ccg.grammar import Grammar, Pair
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.engines.protocol import Engine, Pass, Settings, Tracer
from ccglab_bridge.engines.supervision import Supervision
from ccglab_bridge.errors import LimitError


class PythonEngine(Engine):
    name = "python"
    version = None

    def train(
        self, grammar: Grammar, pairs: Sequence[Pair], settings: Settings, trace: Tracer | None = None
    ) -> Grammar:
        from ccglab_bridge.engines.python.ascent import ascend
        from ccglab_bridge.engines.python.derivatives import Derivatives
        from ccglab_bridge.engines.python.likelihood import maximise

        supervision = Supervision(grammar, pairs, settings.scoring)
        supervision.require_reachable()
        stored = [item.weight for item in grammar.items]

        def weighted(weights: Iterable[float]) -> Grammar:
            keys = (item.key for item in grammar.items)
            return grammar.reweighted(dict(zip(keys, weights, strict=True)), settings.scoring)

        def report(number: int, weights: Iterable[float], log_likelihood: float | None = None) -> None:
            if trace:
                trace(Pass(number, weighted(weights), log_likelihood))

        if settings.scoring.estimator == "likelihood":
            return weighted(maximise(supervision, stored, settings, report if trace else None))
        derivatives = Derivatives(supervision, settings).compute()
        return weighted(ascend(stored, derivatives, settings, report if trace else None))

    def rank(self, grammar: Grammar, inputs: Sequence[Sequence[Name]], best: int | None = 3) -> list[Parse]:
        longest = max(map(len, inputs), default=0) or 1
        parser = Parser(grammar, expand_up_to=limits.EXPANDED_LEAVES // (2 * longest), always_expand=True)
        parses = []
        with progress.task("Ranking", len(inputs)) as advance:
            for words in inputs:
                parses.append(parser.parse(words, best, by_category=False))
                advance(1)
        return parses

    def parse_each(
        self,
        grammar: Grammar,
        inputs: Iterable[Sequence[Name]],
        best: int | None = 3,
        category: Category | None = None,
        by_category: bool = True,
    ) -> Iterator[Parse]:
        parser = Parser(grammar)
        for words in inputs:
            try:
                yield parser.parse(words, best, None, category, by_category)
            except LimitError as error:
                yield Parse(tuple(words), exact=False, refusal=str(error))


def pair_derivatives(grammar: Grammar, pairs: Sequence[Pair], settings: Settings) -> list[dict[int, float]]:
    """Each pair's derivative at the grammar's weights, by key, for every key in one of its derivations."""
    from ccglab_bridge.engines.python.derivatives import Derivatives
    from ccglab_bridge.engines.python.likelihood import pair_gradient

    supervision = Supervision(grammar, pairs, settings.scoring)
    if settings.scoring.estimator == "likelihood":
        return [pair_gradient(supervision.chart, example) for example in supervision.examples]
    return [
        {
            grammar.items[place].key: value
            for place, value in zip(places.tolist(), values.tolist(), strict=True)
        }
        for places, values in Derivatives(supervision, settings).compute()
    ]
