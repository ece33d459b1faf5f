"""From rows to words cut into prefixes, a stem and suffixes, each affix with its tag."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.chains import cut
from ccglab_bridge.learners.lattice.edges import Edge
from ccglab_bridge.learners.lattice.edits import SAME, longest_match, rewrite
from ccglab_bridge.learners.lattice.harmony import harmony_sets
from ccglab_bridge.learners.lattice.seams import Chain
from ccglab_bridge.learners.lattice.sounds import Sounds, find_vowels
from ccglab_bridge.learners.lattice.tagsets import find_systems, word_classes
from ccglab_bridge.learners.lattice.words import COPIES, Affix, Alignment, Word, with_copies

RETREAT = 3
"""How many letters that the lemma and the form share may yet belong to an affix."""
GROWTH = 2
"""How many letters longer than the lemma's end a stem's end may be."""
LONGEST_EDGE = 48
"""A row with more letters than this to explain on one side is an irregular form."""
NEW_LETTER_COST = 2.7
REPLACED_LETTER_COST = 1.4
LOST_LETTER_COST = 0.2


class _Side(NamedTuple):
    """What lies beyond the stretch that lemma and form share, read outward."""

    shared: str
    """The last letters of that stretch, which an affix may claim."""
    lemma: str
    form: str


def align(counts: Counter[Row]) -> Alignment:
    rows = sorted(counts, key=lambda row: (row.tags, row.lemma, row.form))
    matches = {row: longest_match(row.lemma, row.form) for row in rows}
    sounds = Sounds(find_vowels(text for row in rows for text in (row.lemma, row.form)))
    outward = [
        pair
        for row, (_, at, length) in matches.items()
        for pair in (
            (row.form[: at + length], row.form[at + length :]),
            (row.form[at:][::-1], row.form[:at][::-1]),
        )
    ]
    sounds = Sounds(sounds.vowels, harmony_sets(outward, sounds))
    classes = word_classes(rows)
    systems = find_systems(rows, classes)
    bundles = {tags: tuple(sorted(set(Tags(tags).parts))) or ("",) for tags in classes}
    by_system = defaultdict(list)
    for row in rows:
        by_system[systems[classes[row.tags]]].append(row)
    words, orders = [], {}
    for system, members in by_system.items():
        tags = [bundles[row.tags] for row in members]
        lefts, rights = zip(*(_sides(row, *matches[row]) for row in members), strict=True)
        prefix_order, prefixes = _cut_side(tags, _mark_copies(tags, members, lefts, -1), sounds)
        suffix_order, suffixes = _cut_side(tags, _mark_copies(tags, members, rights, 1), sounds)
        orders[system] = suffix_order, prefix_order
        for row, backward, right in zip(members, prefixes, suffixes, strict=True):
            left = tuple(Affix(slot, text[::-1]) for slot, text in backward)
            before, after = (
                len(with_copies("".join([a.text for a in side]), row.lemma)) for side in (left, right)
            )
            stem = row.form[before : len(row.form) - after]
            words.append(Word(row.lemma, row.tags, counts[row], classes[row.tags], stem, left, right))
    return Alignment(sounds, systems, orders, words)


def _sides(row: Row, start: int, at: int, length: int) -> tuple[_Side, _Side]:
    if not length or max(len(row.lemma), len(row.form)) - length > LONGEST_EDGE:
        return _Side("", "", ""), _Side("", "", "")
    shared = row.form[at : at + length]
    right = min(RETREAT, length - 1)
    left = min(RETREAT, length - 1 - right) if start or at else 0
    return (
        _Side(shared[:left][::-1], row.lemma[:start][::-1], row.form[:at][::-1]),
        _Side(shared[length - right :], row.lemma[start + length :], row.form[at + length :]),
    )


def _mark_copies(
    bundles: Sequence[tuple[str, ...]], rows: Sequence[Row], sides: Sequence[_Side], direction: int
) -> list[_Side]:
    """Put a mark for each copy of the lemma's start, where a tag has such copies for many lemmas."""
    marked = list(sides)
    uses = Counter(tag for tags in bundles for tag in tags)
    for mark, length in COPIES.items():
        copies = {
            number: copy
            for number, (row, side) in enumerate(zip(rows, marked, strict=True))
            if side.form and not side.lemma and (copy := row.lemma[:length][::direction]) in side.form
        }
        found = defaultdict(list)
        for number, copy in copies.items():
            for tag in bundles[number]:
                found[tag].append(copy)
        copying = {tag for tag, seen in found.items() if len(set(seen)) >= 3 and len(seen) >= 0.4 * uses[tag]}
        for number, copy in copies.items():
            if not copying.isdisjoint(bundles[number]):
                marked[number] = _Side("", "", marked[number].form.replace(copy, mark, 1))
    return marked


def _cut_side(
    bundles: Sequence[tuple[str, ...]], sides: Sequence[_Side], sounds: Sounds
) -> tuple[list[str], list[tuple[Affix, ...]]]:
    """The order of one side's slots, and each word's affixes there."""
    uses = Counter(tag for tags in bundles for tag in tags)
    added = Counter(tag for tags, side in zip(bundles, sides, strict=True) if side.form for tag in tags)
    rare = sum(bool(side.form) for side in sides) <= len(sides) / 25
    if rare and not any(count >= 0.4 * uses[tag] for tag, count in added.items()):
        # So few, and of no tag in particular: these are irregular stems and faulty rows.
        return [], [()] * len(sides)
    # An affix claims shared letters only if they begin something that lemmas often lose.
    lost = Counter(side.lemma for side in sides)
    often = {ending for ending, count in lost.items() if count >= max(2, len(sides) / 50)}
    texts, edges = [], []
    for tags, (shared, lemma, form) in zip(bundles, sides, strict=True):
        while shared and shared + lemma not in often:
            shared = shared[1:]
        texts.append(shared + form)
        reach = form[: len(lemma) + GROWTH] if form.isprintable() else ""
        edges.append(Edge(tags, sounds.unharmonised(texts[-1]), _edits(shared, lemma, reach)))
    order, morphs = cut(Counter(edges))
    return order, [_spelled(morphs[edge], text) for edge, text in zip(edges, texts, strict=True)]


@lru_cache(maxsize=1 << 15)
def _spelled(chain: Chain, text: str) -> tuple[Affix, ...]:
    """The morphs of `chain` in the vowels of `text`, whose end they spell."""
    affixes, start = [], len(text) - sum(len(letters) for _, letters in chain)
    for slot, letters in chain:
        affixes.append(Affix(slot, text[start : (start := start + len(letters))]))
    return tuple(affixes)


@lru_cache(maxsize=1 << 15)
def _edits(shared: str, lemma: str, form: str) -> tuple[tuple[str, float], ...]:
    """For each place where the stem may end, a name for what happens to the lemma, and its cost."""
    ends = [(shared[kept:] + lemma, "") for kept in range(len(shared))]
    ends += [(lemma, form[:length]) for length in range(len(form) + 1)]
    return tuple(_edit(old, new) for old, new in ends)


@lru_cache(maxsize=1 << 16)
def _edit(old: str, new: str) -> tuple[str, float]:
    added, *steps = rewrite(old, new)[1]
    name = added + "".join(
        step if step.startswith(SAME) else f"({letter}>{step})"
        for letter, step in zip(old, steps, strict=True)
    )
    written = len(added) + sum(len(step.replace(SAME, "")) for step in steps)
    replaced = sum(bool(step) and SAME not in step for step in steps)
    cost = NEW_LETTER_COST * (written - replaced) + REPLACED_LETTER_COST * replaced
    return name.replace(SAME, ""), cost + LOST_LETTER_COST * steps.count("")
