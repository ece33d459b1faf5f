"""Giving a linking consonant to the affix that it links.

The shortest description of Turkish `kolaya` is `kola-y-a`, with `y` as the singular: one stray morph is
cheaper than a second form of every case. But a consonant marks no tag that is mostly silent, and silent in
other words of the very same bundles. It is the next affix's, so the cut is `kola-ya`.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.phonology import Phonology
from ccglab_bridge.learners.lattice.segmented import Morph
from ccglab_bridge.learners.lattice.slot_order import Slot

_OFTEN_SILENT = 0.25


def with_linkers_joined(
    cuts: Mapping[Row, tuple[Morph, ...]], phonology: Phonology
) -> dict[Row, tuple[Morph, ...]]:
    """Given segments stay as they are."""
    linkers = _linkers(cuts, phonology)
    return {row: morphs if row.segments else _joined(morphs, linkers) for row, morphs in cuts.items()}


def _linkers(cuts: Mapping[Row, tuple[Morph, ...]], phonology: Phonology) -> set[Morph]:
    rows, tag_rows = Counter[Tags](), Counter[str]()
    overt, slot_rows = Counter[tuple[Tags, Slot]](), Counter[Slot]()
    consonants: dict[Morph, Counter[Tags]] = defaultdict(Counter)
    for (tags, morphs), count in Counter([(row.tags, morphs) for row, morphs in cuts.items()]).items():
        rows[tags] += count
        tag_rows.update(dict.fromkeys(tags.tokens, count))
        for morph in morphs:
            overt[tags, morph.slot] += count
            slot_rows[morph.slot] += count
            if len(morph.text) == 1 and phonology.kind(morph.text) == "C":
                consonants[morph][tags] += count

    def is_linker(slot: Slot, bundles: Counter[Tags]) -> bool:
        silent = sum(count * (1 - overt[tags, slot] / rows[tags]) for tags, count in bundles.items())
        return 2 * slot_rows[slot] < tag_rows[slot.tag] and silent >= _OFTEN_SILENT * bundles.total()

    return {morph for morph, bundles in consonants.items() if is_linker(morph.slot, bundles)}


def _joined(morphs: tuple[Morph, ...], linkers: set[Morph]) -> tuple[Morph, ...]:
    joined, link = [], ""
    for at, morph in enumerate(morphs, 1):
        if morph in linkers and at < len(morphs) and morphs[at].slot.prefix == morph.slot.prefix:
            link += morph.text
        else:
            joined.append(Morph(morph.slot, link + morph.text))
            link = ""
    return tuple(joined)
