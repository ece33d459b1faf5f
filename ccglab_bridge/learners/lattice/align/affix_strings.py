"""The letters on each side of a stem, which alignment is to cut into morphs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from ccglab_bridge.data.rows import Row
from ccglab_bridge.learners.lattice.edits import SAME, actions_of, longest_match, rewrite
from ccglab_bridge.learners.lattice.phonology import Phonology
from ccglab_bridge.learners.lattice.segmented import COPIES
from ccglab_bridge.learners.lattice.settings import LatticeSettings

_DOUBLE = "\x03"
"""In the name of a stem's end, for a letter said twice. So `tt`, `ll` and `mm` count as one change."""


class AffixString(NamedTuple):
    """One side of a word, read away from the stem. The stem may end before any of the first letters."""

    tags: tuple[str, ...]
    letters: str
    """With one vowel for each harmony set."""
    stem_ends: tuple[tuple[str, float], ...]
    """For each place where the stem may end: what that does to the lemma, and its cost before learning."""
    cuts: tuple[int, ...] = ()
    """The boundaries, if the row gave them."""


class Margin(NamedTuple):
    """What lies beyond the stretch that lemma and form share, read outward."""

    shared: str = ""
    """The last letters of that stretch, which an affix may claim."""
    lemma: str = ""
    form: str = ""
    cuts: tuple[int, ...] = ()


def margins(row: Row, settings: LatticeSettings) -> tuple[Margin, Margin]:
    """The right margin, then the left."""
    start, at, length = longest_match(row.lemma, row.form)
    if row.segments:
        return _given_margins(row, at, length)
    if not length or max(len(row.lemma), len(row.form)) - length > settings.longest_affixes:
        return Margin(), Margin()
    shared = row.form[at : at + length]
    right = min(settings.stem_retreat, length - 1)
    left = min(settings.stem_retreat, length - 1 - right) if start or at else 0
    return (
        Margin(shared[length - right :], row.lemma[start + length :], row.form[at + length :]),
        Margin(shared[:left][::-1], row.lemma[:start][::-1], row.form[:at][::-1]),
    )


def surface_cuts(segments: Sequence[str], form: str) -> list[int]:
    """Where `segments` cut `form`, both ends included. They may be underlying forms that do not spell it."""
    underlying = "".join(segments)
    lengths = [0, *accumulate(map(len, actions_of(underlying, form)))]
    return sorted({0, *(lengths[end] for end in accumulate(map(len, segments)))})


def _given_margins(row: Row, at: int, length: int) -> tuple[Margin, Margin]:
    """The stem is the segments that hold the lemma, or else the one that shares most with it."""
    cuts = surface_cuts(row.segments or (), row.form)

    def likeness(span: tuple[int, int]) -> int:
        segment = row.form[slice(*span)]
        return 2 * longest_match(row.lemma, segment)[2] + 2 * (segment[0] == row.lemma[0]) - len(segment)

    first = row.form[: cuts[1]]
    if length == len(row.lemma) and at == 0 and length in cuts:
        start, end = 0, length
    elif first[0] == row.lemma[0] and len(first) == len(row.lemma):
        # A changed stem, even if an affix happens to spell the lemma: `yi-ye` of `ye`.
        start, end = 0, cuts[1]
    elif length == len(row.lemma) and at in cuts and at + length in cuts:
        start, end = at, at + length
    else:
        start, end = max(pairwise(cuts), key=likeness)
    return (
        Margin(form=row.form[end:], cuts=tuple(cut - end for cut in cuts if cut >= end)),
        Margin(form=row.form[:start][::-1], cuts=tuple(start - cut for cut in cuts[::-1] if cut <= start)),
    )


def mark_copies(rows: Sequence[Row], sides: Sequence[Margin], prefix: bool) -> list[Margin]:
    """Put a mark for each copy of the lemma's start, where a tag has such copies for many lemmas."""
    marked = list(sides)
    uses = Counter(tag for row in rows for tag in row.tags.tokens)
    for mark, length in COPIES.items():
        copies = {
            number: copy
            for number, (row, side) in enumerate(zip(rows, marked, strict=True))
            if side.form
            and not side.lemma
            and (copy := row.lemma[:length][:: -1 if prefix else 1]) in side.form
        }
        found = defaultdict(list)
        for number, copy in copies.items():
            for tag in rows[number].tags.tokens:
                found[tag].append(copy)
        copying = {tag for tag, seen in found.items() if len(set(seen)) >= 3 and len(seen) >= 0.4 * uses[tag]}
        for number, copy in copies.items():
            if not copying.isdisjoint(rows[number].tags.tokens):
                _, _, form, cuts = marked[number]
                at = form.find(copy)
                moved = (cut if cut <= at else max(at + 1, cut - len(copy) + 1) for cut in cuts)
                marked[number] = Margin(form=form.replace(copy, mark, 1), cuts=tuple(dict.fromkeys(moved)))
    return marked


def has_affixes(rows: Sequence[Row], sides: Sequence[Margin]) -> bool:
    """False where so few rows add letters, and of no tag in particular, that they are irregular stems."""
    uses = Counter(tag for row in rows for tag in row.tags.tokens)
    adding = [(row, side) for row, side in zip(rows, sides, strict=True) if side.form]
    added = Counter(tag for row, _ in adding for tag in row.tags.tokens)
    return (
        len(adding) > len(rows) / 25
        or any(side.cuts for _, side in adding)
        or any(count >= 0.4 * uses[tag] for tag, count in added.items())
    )


def affix_strings(
    rows: Sequence[Row], sides: Sequence[Margin], phonology: Phonology, settings: LatticeSettings
) -> list[tuple[str, AffixString]]:
    """Each row's letters as they are spelled, and as alignment sees them."""
    # An affix claims shared letters only if they begin something that lemmas often lose.
    lost = Counter(side.lemma for side in sides)
    often = {ending for ending, count in lost.items() if count >= max(2, len(sides) / 50)}
    found = []
    for row, (shared, lemma, form, cuts) in zip(rows, sides, strict=True):
        reach = form[: len(lemma) + settings.stem_growth] if form.isprintable() and not cuts else ""
        if reach and reach[0] == shared[-1:]:
            reach = _DOUBLE + reach[1:]
        while shared and shared + lemma not in often:
            shared = shared[1:]
        ends = _stem_ends(shared, lemma, reach, settings.edit_costs, phonology)
        found.append(
            (shared + form, AffixString(row.tags.tokens, phonology.archiphonemic(shared + form), ends, cuts))
        )
    return found


@lru_cache(maxsize=1 << 15)
def _stem_ends(
    shared: str, lemma: str, form: str, costs: tuple[float, float, float], phonology: Phonology
) -> tuple[tuple[str, float], ...]:
    ends = [(shared[kept:] + lemma, "") for kept in range(len(shared))]
    ends += [(lemma, form[:length]) for length in range(len(form) + 1)]
    edits = (_edit(old, new, costs) for old, new in ends)
    return tuple((phonology.archiphonemic(name), cost) for name, cost in edits)


@lru_cache(maxsize=1 << 16)
def _edit(old: str, new: str, costs: tuple[float, float, float]) -> tuple[str, float]:
    added, *steps = rewrite(old, new)[1]
    name = added + "".join(
        step if step.startswith(SAME) else f"({letter}>{step})"
        for letter, step in zip(old, steps, strict=True)
    )
    written = len(added) + sum(len(step.replace(SAME, "")) for step in steps)
    replaced = sum(bool(step) and SAME not in step for step in steps)
    insertion, replacement, deletion = costs
    return name.replace(SAME, ""), insertion * (
        written - replaced
    ) + replacement * replaced + deletion * steps.count("")
