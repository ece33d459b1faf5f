"""What a test suite found, as text and JSON."""

from collections.abc import Iterator
from pathlib import Path

from ccglab_bridge.evaluation.suites import SuiteResult
from ccglab_bridge.formats.source import item_text
from ccglab_bridge.formats.suites import judgment_text
from ccglab_bridge.views.derivations import derivation_text
from ccglab_bridge.views.parses import failure_lines
from ccglab_bridge.views.terminal import paragraph, printable
from ccglab_bridge.wording import counted

_MOST_LISTED = 20


def _listing(title: str, lines: list[str], width: int | None) -> str:
    more = len(lines) - _MOST_LISTED
    shown = lines[:_MOST_LISTED] + [f"and {more:,} more; --format json lists them all"] * (more > 0)
    return "\n".join([title, *(paragraph(line, width, "  ") for line in shown)])


def suite_text(result: SuiteResult, path: str | Path, width: int | None = None) -> Iterator[str]:
    """Paragraphs. A failure opens with `file:line:`, which editors can jump to."""
    for failure in result.failures:
        lines = [printable(f"{path}:{failure.test.line}: {failure.verdict}: {judgment_text(failure.test)}")]
        lines += [paragraph(line, width, "  ") for line in failure_lines(failure.why)]
        yield "\n".join(lines)
        if failure.derivation:
            yield derivation_text(failure.derivation, width, with_lf=False)
    if result.unknown:
        lines = [f"line {test.line}: {judgment_text(test)}" for test in result.unknown]
        yield _listing("These pass only because a word is unknown:", lines, width)
    if result.unused:
        title = f"No test uses {counted(len(result.unused), 'entry', 'entries')}:"
        yield _listing(title, list(map(item_text, result.unused)), width)
    passed = result.tests - len(result.failures)
    yield f"{counted(result.tests, 'test')}: {passed:,} passed, {len(result.failures):,} failed."


def suite_json(result: SuiteResult) -> dict[str, object]:
    failures = [
        {
            "line": each.test.line,
            "test": judgment_text(each.test),
            "verdict": each.verdict,
            "reasons": failure_lines(each.why),
        }
        for each in result.failures
    ]
    return {
        "tests": result.tests,
        "passed": result.tests - len(failures),
        "failures": failures,
        "unknown_word_lines": [test.line for test in result.unknown],
        "unused": [{"key": item.key, "entry": item_text(item)} for item in result.unused],
    }
