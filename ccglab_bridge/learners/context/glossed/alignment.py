"""Which piece of a word carries which gloss: monotone alignment by leave-one-out EM.

    p(word | glosses) = Σ over cuts Π p(piece | gloss)
    p(piece | gloss) = (count(gloss, piece) + α·letterᴸ) / (count(gloss) + α)

Each word is cut by the expected counts of all other words, so that it cannot vouch for itself. Beside
`esin` "tell-PST" and `esix` "tell-PRS", `teƛno` "give-PST" becomes `teƛ-no`. A piece may be empty.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

_ROUNDS = 5
_NOVELTY = 1.0
_LETTER = 0.08
_EMPTY = 0.02
_NEGLIGIBLE = 0.01


class GlossedWord(NamedTuple):
    letters: str
    glosses: tuple[str, ...]
    morphemes: tuple[str, ...] = ()
    """One for each gloss, if they are known. They are hints, since they need not spell the word."""


class _Span(NamedTuple):
    start: int
    end: int
    weight: float


def aligned(words: Sequence[GlossedWord]) -> list[tuple[str, ...]]:
    """Each word's pieces, one for each gloss."""
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    totals: dict[str, float] = defaultdict(float)
    shares: list[list[tuple[str, str, float]]] = [[] for _ in words]
    pieces: list[tuple[str, ...]] = [() for _ in words]

    def count(own: list[tuple[str, str, float]], sign: int) -> None:
        for gloss, piece, share in own:
            counts[gloss][piece] += sign * share
            totals[gloss] += sign * share

    # Short words have few cuts, and teach the long ones.
    order = sorted(range(len(words)), key=lambda at: (len(words[at].glosses), len(words[at].letters)))
    for at in order * _ROUNDS:
        word = words[at]
        if len(word.glosses) == 1 and pieces[at]:
            continue
        count(shares[at], -1)
        spans = _likely_spans(word, counts, totals)
        shares[at] = [
            (gloss, word.letters[span.start : span.end], span.weight)
            for gloss, own in zip(word.glosses, spans, strict=True)
            for span in own
            if span.weight > _NEGLIGIBLE
        ]
        count(shares[at], 1)
        pieces[at] = _best_cut(word.letters, spans)
    return pieces


def _likely_spans(
    word: GlossedWord, counts: dict[str, dict[str, float]], totals: dict[str, float]
) -> list[list[_Span]]:
    """For each gloss, every span with its posterior probability, by the forward-backward algorithm."""
    letters, size = word.letters, len(word.letters)
    # Every cut spells the same letters, so weights are taken relative to spelling them anew.
    known = [_LETTER**-length for length in range(size + 1)]
    steps: list[list[tuple[int, int, float]]] = []
    forward = [[1.0] + [0.0] * size]
    for at, gloss in enumerate(word.glosses):
        seen, total = counts[gloss], totals[gloss] + _NOVELTY
        given = word.morphemes[at] if word.morphemes else None
        step, reached = [], [0.0] * (size + 1)
        for start, before in enumerate(forward[-1]):
            for end in range(size if at == len(word.glosses) - 1 else start, size + 1) if before else ():
                piece = letters[start:end]
                uses = max(seen.get(piece, 0.0), 0.0) + (piece == given)
                weight = (uses * known[end - start] + _NOVELTY * (1 if piece else _EMPTY)) / total
                step.append((start, end, weight))
                reached[end] += before * weight
        steps.append(step)
        forward.append(reached)
    after = [0.0] * size + [1 / forward[-1][size]]
    spans = []
    for step, reached in zip(reversed(steps), reversed(forward[:-1]), strict=True):
        earlier, own = [0.0] * (size + 1), []
        for start, end, weight in step:
            earlier[start] += (onward := weight * after[end])
            if (share := reached[start] * onward) > 1e-4:
                own.append(_Span(start, end, share))
        spans.append(own)
        after = earlier
    return spans[::-1]


def _best_cut(letters: str, spans: Sequence[Sequence[_Span]]) -> tuple[str, ...]:
    best: dict[int, tuple[float, tuple[str, ...]]] = {0: (1.0, ())}
    for own in spans:
        reached: dict[int, tuple[float, tuple[str, ...]]] = {}
        for start, end, weight in own:
            if start in best:
                before, pieces = best[start]
                longer = before * weight, (*pieces, letters[start:end])
                reached[end] = max(longer, reached.get(end, longer))
        best = reached
    _, pieces = best.get(len(letters), (0.0, (letters,) + ("",) * (len(spans) - 1)))
    return pieces
