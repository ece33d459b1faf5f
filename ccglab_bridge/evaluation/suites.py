"""Running a test suite on a grammar."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ccglab_bridge import progress
from ccglab_bridge.ccg.chart.forest import Packed
from ccglab_bridge.ccg.chart.lf_forest import with_lf
from ccglab_bridge.ccg.derivations import Derivation, Meaning
from ccglab_bridge.ccg.failure import Failure, explain
from ccglab_bridge.ccg.grammar import Grammar, Item, Judgment, Pair
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import Term
from ccglab_bridge.engines.supervision import unreachable
from ccglab_bridge.errors import LimitError
from ccglab_bridge.formats.ccglab_files import read_grammar, read_suite
from ccglab_bridge.formats.notation import as_listed, lf_text


@dataclass(frozen=True, slots=True)
class FailedTest:
    test: Judgment
    verdict: str
    why: Failure
    derivation: Derivation | None = None
    """Of a reading that should not be there."""


@dataclass(frozen=True, slots=True)
class SuiteResult:
    """What a suite found.

    Args:
        tests: How many ran.
        failures: Those that failed, each with its cause.
        unused: The entries and unary rules that are in no derivation that a test asks for.
        unknown: Starred tests that pass only because a word is unknown, which may be a typing error.
    """

    tests: int
    failures: tuple[FailedTest, ...]
    unused: tuple[Item, ...]
    unknown: tuple[Judgment, ...]


def _sign(meaning: Meaning) -> str:
    return f"{meaning.category} : {lf_text(meaning.lf)}"


class _Run:
    def __init__(self, grammar: Grammar) -> None:
        self.parser = Parser(grammar)
        self.used: set[int] = set()
        self.underivable: dict[Judgment, Term] = {}

    def _mark_used(self, packed: Packed) -> None:
        self.used.update(lexeme.item.key for column in packed.columns for lexeme in column.lexemes)
        rules = {node.stage - 1 for node in packed.forest.nodes if node.stage}
        self.used.update(self.parser.chart.unary_rules[rule].key for rule in rules)

    def check(self, test: Judgment) -> FailedTest | None:
        parser, words, goal = self.parser, test.words, test.category
        parser.make_room()
        whole = parser.pack(words, goal)
        wanted = with_lf(parser.chart, whole, test.lf) if test.lf and whole.forest.roots else whole
        if test.starred:
            if not wanted.forest.roots:
                return None
            found = parser.parse(words, 1, test.lf, goal).meanings[0]
            verdict = "must not have that meaning" if test.lf else "must not parse"
            return FailedTest(test, verdict, Failure((f"it parses as {_sign(found)}",)), found.derivation)
        if not whole.forest.roots:
            return FailedTest(test, "no parse", explain(parser, words, goal))
        self._mark_used(wanted)
        if test.lf is None:
            return None
        first = parser.parse(words, 1, category=goal).meanings[0]
        if first.lf == parser.chart.normal_form(test.lf):
            return None
        reasons = (f"first comes {_sign(first)}",)
        if not wanted.forest.roots:
            self.underivable[test] = test.lf
            return FailedTest(test, "no derivation has that meaning", Failure(reasons))
        score = parser.parse(words, 1, test.lf, goal).meanings[0].score
        scores = f"it scores {first.score:.6g}, and the wanted meaning {score:.6g}"
        if math.isclose(score, first.score):
            scores = "the two tie; if they use different entries, `train` on the suite can set them apart"
        return FailedTest(test, "another meaning ranks first", Failure((*reasons, scores)))

    def with_causes(self, failures: Iterable[FailedTest]) -> Iterator[FailedTest]:
        """Add why each underivable meaning is so."""
        grammar, tests = self.parser.grammar, list(self.underivable)
        pairs = [Pair(test.words, lf) for test, lf in self.underivable.items()]
        causes = (
            {tests[each.index]: each.reason for each in unreachable(grammar, pairs, grammar.scoring)}
            if pairs
            else {}
        )
        for failure in failures:
            if failure.test in self.underivable:
                cause = causes.get(failure.test, f"it has that meaning, but not as {failure.test.category}")
                failure = replace(failure, why=Failure((*failure.why.reasons, cause)))
            yield failure


def run_suite(grammar: Grammar | str | Path, suite: Sequence[Judgment] | str | Path) -> SuiteResult:
    """Check that inputs parse, do not parse, or rank a meaning first, as `Parser.parse` ranks them.

    Args:
        grammar: A grammar, or its file.
        suite: Tests, or their `.supervision` file.
    """
    grammar = grammar if isinstance(grammar, Grammar) else read_grammar(grammar)
    suite = read_suite(suite) if isinstance(suite, str | Path) else suite
    run, failures, unknown = _Run(grammar), list[FailedTest](), list[Judgment]()
    with progress.task("Testing", len(suite)) as advance:
        for written in suite:
            test = replace(
                written, words=tuple(as_listed(word, run.parser.lexicon) for word in written.words)
            )
            try:
                if failure := run.check(test):
                    failures.append(failure)
                elif test.starred and not grammar.scoring.guess_unknown and run.parser.unknown(test.words):
                    unknown.append(test)
            except LimitError as error:
                failures.append(FailedTest(test, "past a limit", Failure((str(error),))))
            advance(1)
    unused = tuple(item for item in grammar.items if item.key not in run.used)
    return SuiteResult(len(suite), tuple(run.with_causes(failures)), unused, tuple(unknown))
