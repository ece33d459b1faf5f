"""From rows to words cut into prefixes, a stem and suffixes, each affix with its tag."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ccglab_bridge.data.rows import Row, split_tags
from ccglab_bridge.learners.lattice.chains import Edge, cut
from ccglab_bridge.learners.lattice.edits import SAME, Change, actions_of, change_of, longest_match, rewrite
from ccglab_bridge.learners.lattice.sounds import Sounds
from ccglab_bridge.learners.lattice.tagsets import systems, word_classes

RETREAT = 3
"""How many letters that the lemma and the form share may yet belong to an affix."""
GROWTH = 2
"""How many letters longer than the lemma's end a stem's end may be."""
COST = 2.0


class Affix(NamedTuple):
    tag: str
    text: str


@dataclass(frozen=True, slots=True)
class Word:
    """A row, cut. Both sides list every tag from the stem outward, the silent ones with no text."""

    row: Row
    count: int
    word_class: str
    system: str
    prefixes: tuple[Affix, ...]
    stem: str
    suffixes: tuple[Affix, ...]
    actions: tuple[str, ...]
    change: Change


@dataclass(frozen=True, slots=True)
class Alignment:
    words: list[Word]
    orders: dict[str, tuple[list[str], list[str]]]
    """For each system, its tags from the stem outward: as prefixes, and as suffixes."""


def align(counts: Counter[Row], sounds: Sounds) -> Alignment:
    rows = sorted(counts, key=lambda row: (row.tags, row.lemma, row.form))
    classes = word_classes(rows)
    system_of = systems(rows, classes)
    by_system = defaultdict(list)
    for row in rows:
        by_system[system_of[classes[row.tags]]].append(row)
    bundles = {tags: tuple(sorted(set(split_tags(tags)))) or ("",) for tags in classes}
    words, orders = [], {}
    for system, members in by_system.items():
        lefts, rights = zip(*(_sides(row) for row in members), strict=True)
        tags = [bundles[row.tags] for row in members]
        prefix_order, prefixes = _cut_side(tags, lefts, sounds)
        suffix_order, suffixes = _cut_side(tags, rights, sounds)
        orders[system] = prefix_order, suffix_order
        for row, left, right in zip(members, prefixes, suffixes, strict=True):
            start = sum(len(affix.text) for affix in left)
            stem = row.form[start : len(row.form) - sum(len(affix.text) for affix in right)]
            left = tuple(Affix(tag, text[::-1]) for tag, text in left) if start else left
            actions = actions_of(row.lemma, stem)
            change = Change() if stem == row.lemma else change_of(row.lemma, actions)
            word_class = classes[row.tags]
            words.append(Word(row, counts[row], word_class, system, left, stem, right, actions, change))
    return Alignment(words, orders)


class _Side(NamedTuple):
    """What lies beyond the stretch that lemma and form share, read outward."""

    shared: str
    """The last letters of that stretch, which an affix may claim."""
    lemma: str
    form: str


def _sides(row: Row) -> tuple[_Side, _Side]:
    start, at, length = longest_match(row.lemma, row.form)
    if not length:
        return _Side("", "", ""), _Side("", "", "")
    shared = row.form[at : at + length]
    right = min(RETREAT, length - 1)
    left = min(RETREAT, length - 1 - right) if start or at else 0
    return (
        _Side(shared[:left][::-1], row.lemma[:start][::-1], row.form[:at][::-1]),
        _Side(shared[length - right :], row.lemma[start + length :], row.form[at + length :]),
    )


def _cut_side(
    bundles: Sequence[tuple[str, ...]], sides: Sequence[_Side], sounds: Sounds
) -> tuple[list[str], list[tuple[Affix, ...]]]:
    # An affix claims shared letters only if they end something that lemmas often lose.
    lost = Counter(side.lemma for side in sides)
    often = {ending for ending, count in lost.items() if count >= max(2, len(sides) / 50)}
    texts, edges = [], []
    for tags, (shared, lemma, form) in zip(bundles, sides, strict=True):
        while shared and shared + lemma not in often:
            shared = shared[1:]
        texts.append(shared + form)
        edges.append(Edge(tags, sounds.shape(texts[-1]), _edits(shared, lemma, form[: len(lemma) + GROWTH])))
    order, ends, _ = cut(Counter(edges))
    rank = {tag: place for place, tag in enumerate(order)}
    made: dict[tuple[Edge, str], tuple[Affix, ...]] = {}
    for edge, text in zip(edges, texts, strict=True):
        if (edge, text) not in made:
            cuts = ends[edge]
            tags = tuple(sorted(edge.tags, key=rank.__getitem__))
            made[edge, text] = tuple(Affix(tag, text[cuts[n] : cuts[n + 1]]) for n, tag in enumerate(tags))
    return order, [made[key] for key in zip(edges, texts, strict=True)]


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
    lost = sum(not step for step in steps)
    return name.replace(SAME, ""), COST * written + 0.5 * lost
