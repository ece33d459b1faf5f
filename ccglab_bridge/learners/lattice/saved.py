"""A lattice model's own files: the aligned words, the settings, and the tables with the network's weights.

The tables and facts follow from the words, and are kept to start quickly. A model of format 1 is learned
again from the words that it kept.
"""

import json
from collections import Counter
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec import msgpack

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags, table_tags
from ccglab_bridge.files import read_text, write_text
from ccglab_bridge.jit.storage import packed, unpacked
from ccglab_bridge.learners.lattice.export.entries import CategoryFacts
from ccglab_bridge.learners.lattice.factors import EDITION, Factors, Tables
from ccglab_bridge.learners.lattice.gloss_facts import GlossFacts
from ccglab_bridge.learners.lattice.phonology import Phonology
from ccglab_bridge.learners.lattice.segmented import Alignment, Morph, SegmentedWord, with_copies
from ccglab_bridge.learners.lattice.settings import LatticeSettings
from ccglab_bridge.learners.lattice.slot_order import Slot, SlotOrder
from ccglab_bridge.learners.lattice.word_classes import WordClasses

_WORDS, _SETTINGS, _WEIGHTS = "words.json", "settings.json", "weights.npz"


class Facts(NamedTuple):
    """What it takes to gloss a word and to draw its derivation."""

    glosses: GlossFacts
    categories: CategoryFacts


def write_factors(factors: Factors, facts: Facts, folder: Path) -> None:
    phonology, order, words = factors.alignment
    bundles = {tags: number for number, tags in enumerate(factors.bundles)}
    chains = {chain: number for number, chain in enumerate(dict.fromkeys(word.morphs for word in words))}
    saved = {
        "vowels": phonology.vowels,
        "harmony": phonology.harmony,
        "classes": asdict(order.classes),
        "slots": order.slots,
        "scoped": [order.rank[slot] for slot in order.scoped],
        "bundles": [[tags, tags.separator] for tags in bundles],
        "chains": [[[order.rank[slot], text] for slot, text in chain] for chain in chains],
        "words": [word._replace(tags=bundles[word.tags], morphs=chains[word.morphs]) for word in words],  # type: ignore[arg-type]
        "lemmas": factors.listed,
        "principal parts": factors.principal_parts,
    }
    write_text(folder / _WORDS, json.dumps(saved, ensure_ascii=False, separators=(",", ":")) + "\n")
    write_text(folder / _SETTINGS, json.dumps(asdict(factors.settings), indent=2) + "\n")
    encoded = np.frombuffer(msgpack.encode(facts), np.uint8)
    np.savez(folder / _WEIGHTS, allow_pickle=False, edition=EDITION, facts=encoded, **packed(factors.tables))


def read_factors(folder: Path) -> tuple[Factors, Facts | None]:
    saved = json.loads(read_text(folder / _WORDS))
    if not (folder / _SETTINGS).exists():
        return _migrated(saved), None
    recorded = json.loads(read_text(folder / _SETTINGS))
    settings = LatticeSettings(
        **{each.name: recorded[each.name] for each in fields(LatticeSettings) if each.name in recorded}
    )
    slots = [Slot(*slot) for slot in saved["slots"]]
    order = SlotOrder(WordClasses(**saved["classes"]), slots, [slots[number] for number in saved["scoped"]])
    bundles = [Tags(*each) for each in saved["bundles"]]
    chains = [tuple([Morph(slots[slot], text) for slot, text in chain]) for chain in saved["chains"]]
    words = [
        SegmentedWord(lemma, bundles[tags], tokens, stem, chains[chain], certain, outlier)
        for lemma, tags, tokens, stem, chain, certain, outlier in saved["words"]
    ]
    alignment = Alignment(Phonology(saved["vowels"], saved["harmony"]), order, words)
    dictionary = saved["lemmas"], saved.get("principal parts", ())
    with np.load(folder / _WEIGHTS, allow_pickle=False) as stored:
        if stored["edition"] != EDITION:
            return Factors(alignment, settings, *dictionary), None
        factors = Factors(alignment, settings, *dictionary, unpacked(Tables, stored))
        return factors, msgpack.decode(stored["facts"].data, type=Facts)


def _migrated(saved: dict[str, Any]) -> Factors:
    from ccglab_bridge.learners.lattice.align import align

    bundles, rows = table_tags({word[1] for word in saved["words"]}), Counter[Row]()
    for lemma, tags, tokens, _, stem, prefixes, suffixes in saved["words"]:
        form = "".join([*(text for _, text in reversed(prefixes)), stem, *(text for _, text in suffixes)])
        rows[Row(lemma, bundles[tags], with_copies(form, lemma))] += tokens
    return Factors(align(rows, LatticeSettings()), LatticeSettings(), {})
