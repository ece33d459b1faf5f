"""Finding the stem of a form that shares next to nothing with its lemma, by the affixes of the other words.

Basque `diotsat` is a form of `esan`, and the `sa` that they share is chance. Of its ways to be cut in three,
the best has known prefixes, known suffixes, and a middle that the lemma's other forms have too: `d-iots-at`.
The middles are counted by expectation maximisation.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from math import exp, log

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.align.affix_strings import Margin
from ccglab_bridge.learners.lattice.edits import longest_match

_CHANCE_MATCH = 2
"""So many letters may be shared by chance."""
_LONGEST_STEM, _ROUNDS = 5, 6
_LETTER_COST = 3.0


def suppletive(rows: Sequence[Row]) -> list[Row]:
    """Those whose stem may be anywhere. A root that is only broken up, as `k-t-b` is, still shows it."""
    weak = [
        row
        for row in rows
        if not row.segments
        and longest_match(row.lemma, row.form)[2] <= min(_CHANCE_MATCH, len(row.lemma) / 2)
    ]
    votes: Counter[str] = Counter()
    for row in weak:
        blocks = SequenceMatcher(None, row.lemma, row.form).get_matching_blocks()
        votes[row.lemma] += 1 if sum(block.size for block in blocks) <= _CHANCE_MATCH else -1
    return [row for row in weak if votes[row.lemma] > 0]


def anchored(
    rows: Sequence[Row], cost: Callable[[Tags, str, bool], float]
) -> dict[Row, tuple[Margin, Margin]]:
    """The right margin and the left one of each row. `cost` is that of its suffixes, or its prefixes."""
    spans: dict[Row, dict[tuple[int, int], float]] = {}
    for row in rows:
        form = row.form
        before = [cost(row.tags, form[:start][::-1], True) for start in range(len(form))]
        after = [cost(row.tags, form[end:], False) for end in range(len(form) + 1)]
        spans[row] = {
            (start, end): before[start] + after[end]
            for start in range(len(form))
            for end in range(start + 1, min(len(form), start + _LONGEST_STEM) + 1)
        }
    uses: dict[tuple[str, str], float] = defaultdict(float)
    shares: dict[Row, dict[tuple[int, int], float]] = {row: {} for row in rows}
    for _ in range(_ROUNDS):
        for row, costs in spans.items():
            stems = {span: (row.lemma, row.form[slice(*span)]) for span in costs}
            for span, share in shares[row].items():
                uses[stems[span]] -= share
            scores = {
                span: log(
                    max(0.0, uses[lemma, stem]) + exp(-_LETTER_COST * (1 if stem in lemma else len(stem) + 1))
                )
                - costs[span]
                for span, (lemma, stem) in stems.items()
            }
            top = max(scores.values())
            odds = {span: exp(score - top) for span, score in scores.items() if score > top - 8}
            shares[row] = {span: each / sum(odds.values()) for span, each in odds.items()}
            for span, share in shares[row].items():
                uses[stems[span]] += share
    return {
        row: (Margin(form=row.form[end:]), Margin(form=row.form[:start][::-1]))
        for row, own in shares.items()
        for start, end in [max(own, key=own.__getitem__)]
    }
