"""From rows to words cut into a stem and affixes, each affix in the slot of a tag."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import pairwise
from math import log
from zlib import crc32

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.align.affix_strings import (
    AffixString,
    Margin,
    affix_strings,
    has_affixes,
    margins,
    mark_copies,
)
from ccglab_bridge.learners.lattice.align.anchors import anchored, suppletive
from ccglab_bridge.learners.lattice.align.em import expect
from ccglab_bridge.learners.lattice.align.linkers import with_linkers_joined
from ccglab_bridge.learners.lattice.align.mdl import MorphSearch
from ccglab_bridge.learners.lattice.align.ordering import rank_slots, scoped_slots
from ccglab_bridge.learners.lattice.phonology import Phonology, find_vowels, harmony_sets
from ccglab_bridge.learners.lattice.phrases import Phrases, with_tail
from ccglab_bridge.learners.lattice.segmented import Alignment, Morph, SegmentedWord
from ccglab_bridge.learners.lattice.settings import LatticeSettings
from ccglab_bridge.learners.lattice.slot_order import Slot, SlotOrder
from ccglab_bridge.learners.lattice.word_classes import WordClasses

_EXAMPLES_PER_TAG, _EXAMPLES_PER_PAIR = 12, 2
_MANY_ADRIFT = 0.05


def align(
    counts: Counter[Row], settings: LatticeSettings, doubtful: Container[tuple[str, str, str]] = ()
) -> Alignment:
    """`doubtful` has the lemma, tags and form of the rows that may be slips."""
    rows = sorted(counts, key=lambda row: (row.tags, row.lemma, row.form, row.segments or ()))
    classes = WordClasses.of(rows)
    phrases = Phrases(rows, classes)
    sides = {row: margins(phrases.head(row), settings) for row in rows}
    phonology = _phonology(sides)
    groups = defaultdict(list)
    for row in rows:
        groups[classes.group_of(row.tags)].append(row)
    morphs: dict[Row, tuple[Morph, ...]] = dict.fromkeys(rows, ())
    slots, scoped = [], []
    for members in groups.values():
        sides |= _reanchored(members, sides, phonology, classes, settings)
        for prefix in (False, True):
            side = mark_copies(members, [sides[row][prefix] for row in members], prefix)
            if has_affixes(members, side):
                texts, strings = zip(*affix_strings(members, side, phonology, settings), strict=True)
                order, search = _cut(strings, classes, prefix, settings)
                slots += order.slots
                scoped += order.scoped
                for row, text, string in zip(members, texts, strings, strict=True):
                    morphs[row] += _spelled(order.of(string.tags), search.cuts[string].morphs, text)
    morphs = with_linkers_joined(morphs, phonology)
    words = [_word(phrases.head(row), counts[row], morphs[row]) for row in rows]
    used = {morph.slot for word in words for morph in word.morphs}.union(scoped)
    order = SlotOrder(classes, [slot for slot in slots if slot in used], scoped)
    shares = _rare_skeletons(words, phonology, order)
    for at, (row, word) in enumerate(zip(rows, words, strict=True)):
        certain = (row.lemma, row.tags, row.form) not in doubtful
        share = (
            1.0
            if row.segments
            else min([shares.get(each, 1.0) for each in _skeletons(word, phonology, order)], default=1.0)
        )
        outlier = share < (settings.outlier_share if certain else settings.slip_share)
        if tail := row.lemma.removeprefix(word.lemma):
            word = SegmentedWord(row.lemma, row.tags, word.tokens, *with_tail(word.stem, word.morphs, tail))
        words[at] = word._replace(certain=certain, outlier=outlier or bool(tail))
    return Alignment(phonology, order, words)


def _reanchored(
    rows: Sequence[Row],
    sides: dict[Row, tuple[Margin, Margin]],
    phonology: Phonology,
    classes: WordClasses,
    settings: LatticeSettings,
) -> dict[Row, tuple[Margin, Margin]]:
    """New margins for the rows whose stem may be anywhere, if they are many and the others can teach them."""
    adrift = dict.fromkeys(row for row in suppletive(rows) if len(row.form) <= settings.longest_affixes)
    firm = [row for row in rows if row not in adrift]
    both = [[sides[row][prefix] for row in firm] for prefix in (False, True)]
    if not _MANY_ADRIFT * len(rows) < len(adrift) < 2 * len(firm) or not all(
        has_affixes(firm, side) for side in both
    ):
        return {}
    searches = [
        _cut(
            [string for _, string in affix_strings(firm, side, phonology, settings)],
            classes,
            bool(prefix),
            settings,
        )
        for prefix, side in enumerate(both)
    ]

    @cache
    def cost(tags: Tags, letters: str, prefix: bool) -> float:
        order, search = searches[prefix]
        return search.cost(
            AffixString(tags.tokens, phonology.archiphonemic(letters), (("", 0.0),)), order.of(tags.tokens)
        )

    return anchored(list(adrift), cost)


def _skeletons(word: SegmentedWord, phonology: Phonology, order: SlotOrder) -> Iterable[tuple[Slot, str]]:
    filled = {slot: phonology.skeleton(text) for slot, text in word.morphs}
    return [(slot, filled.get(slot, "")) for slot in order.of(word.tags.tokens)]


def _rare_skeletons(
    words: Sequence[SegmentedWord], phonology: Phonology, order: SlotOrder
) -> dict[tuple[Slot, str], float]:
    """Those that only a word or two have, which may be faulty rows, with their shares of their slots."""
    counts = Counter(each for word in words for each in _skeletons(word, phonology, order))
    uses: Counter[Slot] = Counter()
    for (slot, _), count in counts.items():
        uses[slot] += count
    return {each: count / uses[each[0]] for each, count in counts.items() if count <= 2}


def _phonology(sides: dict[Row, tuple[Margin, Margin]]) -> Phonology:
    plain = Phonology(find_vowels(text for row in sides for text in (row.lemma, row.form)))
    outward = [
        (form[: len(form) - len(side.form)], side.form)
        for row, both in sides.items()
        for form, side in zip((row.form, row.form[::-1]), both, strict=True)
    ]
    return Phonology(plain.vowels, harmony_sets(outward, plain))


def _cut(
    strings: Sequence[AffixString], classes: WordClasses, prefix: bool, settings: LatticeSettings
) -> tuple[SlotOrder, MorphSearch]:
    """The order of one side's slots, and the search that has cut each string."""
    distinct = sorted(
        set(strings), key=lambda string: (not string.cuts, crc32(repr(string).encode()), string)
    )
    bundles = sorted({string.tags for string in distinct})
    group = classes.groups[classes.by_first_tag[bundles[0][0]]]
    uses = Counter(tag for tags in bundles for tag in set(tags))
    odds = {
        Slot(group, prefix, tag, second): settings.spare_slot_odds
        ** (second + (uses[tag] == len(bundles)) + (tag in classes.groups))
        for tag in sorted(uses)
        for second in (False, True)
    }
    letters = Counter("".join({string.letters for string in distinct}))
    letter_costs = {letter: log(2 * letters.total() / count) for letter, count in letters.items()}
    expected = expect(_sample(distinct, settings.em_sample), odds, letter_costs, settings)
    overt = {
        slot: sum(count for morph, count in found.items() if morph) for slot, found in expected.morphs.items()
    }
    crowded = {tag for string in distinct if len(string.cuts) > len(string.tags) for tag in string.tags}
    slots = [slot for slot in odds if not slot.second or overt[slot] > 1 or slot.tag in crowded]
    ranked = rank_slots(slots, expected.precedence, bundles, classes)
    order = SlotOrder(classes, ranked, scoped_slots(slots, expected.precedence, bundles, classes))
    slots_of = {tags: order.of(tags) for tags in bundles}
    search = MorphSearch(odds, letter_costs, settings)
    searched = _sample(distinct, settings.search_sample)
    search.start({string: slots_of[string.tags] for string in searched}, expected.morphs, expected.stem_ends)
    for _ in range(settings.sweeps):
        if not search.sweep():
            break
    for string in distinct:
        if string not in search.cuts:
            search.add(string, slots_of[string.tags])
    return order, search


def _sample(strings: Sequence[AffixString], size: int) -> list[AffixString]:
    """The first `size`, and as many more as show each tag, and each two that are neighbours, often enough."""
    sample, tags, pairs = list[AffixString](), Counter[str](), Counter[tuple[str, str]]()
    for string in strings:
        scarce = any(tags[tag] < _EXAMPLES_PER_TAG for tag in string.tags) or any(
            pairs[pair] < _EXAMPLES_PER_PAIR for pair in pairwise(string.tags)
        )
        if len(sample) < size or (scarce and len(sample) < 3 * size):
            sample.append(string)
            tags.update(string.tags)
            pairs.update(pairwise(string.tags))
    return sample


def _spelled(slots: Sequence[Slot], morphs: Sequence[str], text: str) -> tuple[Morph, ...]:
    """The overt `morphs` in the vowels of `text`, whose end they spell."""
    spelled, start = [], len(text) - sum(map(len, morphs))
    for slot, letters in zip(slots, morphs, strict=True):
        if letters:
            spelled.append(Morph(slot, text[start : (start := start + len(letters))]))
    return tuple(spelled)


def _word(row: Row, tokens: int, morphs: tuple[Morph, ...]) -> SegmentedWord:
    before, after = (
        sum(len(morph.written(row.lemma)) for morph in morphs if morph.slot.prefix == prefix)
        for prefix in (True, False)
    )
    return SegmentedWord(row.lemma, row.tags, tokens, row.form[before : len(row.form) - after], morphs)
