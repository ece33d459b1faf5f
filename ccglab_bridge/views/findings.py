"""The faults that a check found, counted by cause."""

from collections.abc import Sequence

from ccglab_bridge.ccg.grammar import Grammar, Item, Pair
from ccglab_bridge.evaluation.checks import Finding
from ccglab_bridge.evaluation.table import Table
from ccglab_bridge.formats.source import item_text, pair_text
from ccglab_bridge.views.blocks import Block, left_out
from ccglab_bridge.views.lexicons import item_json
from ccglab_bridge.wording import counted

_HEADINGS = {
    "duplicate": "Duplicate entries",
    "unusable": "Unusable entries",
    "unreachable": "Unreachable pairs",
}


def _place(subject: Item | Pair) -> str:
    if isinstance(subject, Pair):
        return f"line {subject.line}" if subject.line else ""
    return f"key {subject.key}"


def _source(subject: Item | Pair) -> str:
    return pair_text(subject) if isinstance(subject, Pair) else item_text(subject)


def _varied(findings: Sequence[Finding]) -> list[Finding]:
    """The first with each reason, then the rest, so that a few examples say as much as they can."""
    firsts: dict[str, Finding] = {}
    repeats = [each for each in findings if firsts.setdefault(each.reason, each) is not each]
    return [*firsts.values(), *repeats]


def findings_table(findings: Sequence[Finding]) -> Table:
    rows = [
        (each.kind, each.cause, _place(each.subject), _source(each.subject), each.reason) for each in findings
    ]
    return Table(("Kind", "Cause", "Place", "What", "Why"), rows)


def findings_blocks(
    findings: Sequence[Finding], grammar: Grammar, pairs: int, limit: int | None
) -> list[Block]:
    """A count of each kind of fault, then the first `limit` with each cause."""
    counts = [sum(each.kind == kind for each in findings) for kind in _HEADINGS]
    totals = (len(grammar.items), len(grammar.items), pairs)
    rows = [row for row in zip(_HEADINGS.values(), counts, totals, strict=True) if row[2]]
    blocks: list[Block] = [Table(("Check", "Found", "Of"), rows)]
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.kind, finding.cause), []).append(finding)
    for (kind, cause), group in groups.items():
        examples = [
            (_place(each.subject), _source(each.subject), each.reason) for each in _varied(group)[:limit]
        ]
        title = f"{_HEADINGS[kind]}: {cause} ({len(group):,})"
        blocks.append(Table(("Place", "What", "Why"), examples, title, left_out(len(group), limit)))
    return [*blocks, f"{counted(len(findings), 'fault')} found." if findings else "No faults found."]


def finding_json(finding: Finding) -> dict[str, object]:
    subject = finding.subject
    about = (
        {"line": subject.line, "input": " ".join(word.text for word in subject.words), "lf": str(subject.lf)}
        if isinstance(subject, Pair)
        else item_json(subject)
    )
    return {"kind": finding.kind, "cause": finding.cause, "reason": finding.reason, **about}
