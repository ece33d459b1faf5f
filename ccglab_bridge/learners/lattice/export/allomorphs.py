"""Each morpheme's allomorphs, with their counts, their conditions and an example."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ccglab_bridge.learners.lattice.export.positions import Morpheme, Positions
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import Glosser
from ccglab_bridge.learners.lattice.phonology import Phonology
from ccglab_bridge.learners.lattice.segmented import Morph, SegmentedWord, segments_of
from ccglab_bridge.learners.lattice.slot_order import Slot
from ccglab_bridge.learners.model import Allomorph, MorphemeSummary

_NEARLY_ALL = 0.95
_MISSED = 3.0
"""A condition is stated if chance would have broken it this often."""
_MOST_LISTED = 8
_STEM = ""


class _Environment(NamedTuple):
    """Of one morph, read outward."""

    kind: str
    letter: str
    morpheme: str
    vowel: str
    next_kind: str


def summaries(factors: Factors, glosser: Glosser) -> list[MorphemeSummary]:
    """By class, and from the stem outward."""
    positions, phonology = Positions(factors, glosser), factors.alignment.phonology
    seen: dict[Slot, dict[str, Counter[_Environment]]] = defaultdict(lambda: defaultdict(Counter))
    uses: dict[Morpheme, Counter[str]] = defaultdict(Counter)
    examples: dict[tuple[Morpheme, str], tuple[SegmentedWord, Morph]] = {}
    for word in sorted(factors.alignment.words, key=lambda word: (len(word.morphs), -word.tokens)):
        if not word.outlier:
            morphemes = positions.morphemes(word.tags, word.morphs)
            environments = _environments(word, phonology)
            for morpheme, morph, environment in zip(morphemes, word.morphs, environments, strict=False):
                seen[morph.slot][morph.text][environment] += 1
                text = morph.written(word.lemma) if morph.text.isprintable() else "(copy)"
                uses[morpheme][text] += 1
                examples.setdefault((morpheme, text), (word, morph))
    conditions = {slot: _conditions(own, slot.prefix, phonology) for slot, own in seen.items()}
    found = []
    for morpheme in sorted(uses, key=positions.place):
        allomorphs = []
        for text, count in sorted(uses[morpheme].items(), key=lambda each: (-each[1], each[0])):
            word, morph = examples[morpheme, text]
            example = segments_of(word.lemma, word.stem, word.morphs)
            allomorphs.append(Allomorph(text, count, conditions[morph.slot][morph.text], example))
        function = "+".join(glosser.constants[tag].name.text for tag in morpheme.meaning)
        # The second part of a circumfix adds no meaning, so its tag stands in brackets.
        function = function or f"({glosser.constants[morpheme.tag].name.text})"
        found.append(MorphemeSummary(*morpheme.position, function, tuple(allomorphs)))
    return found


def _environments(word: SegmentedWord, phonology: Phonology) -> Iterator[_Environment]:
    inner, last = {False: word.stem, True: word.stem[::-1]}, dict.fromkeys((False, True), _STEM)
    for at, (slot, text) in enumerate(word.morphs):
        outer = [other.text for other in word.morphs[at + 1 : at + 2] if other.slot.prefix == slot.prefix]
        before = inner[slot.prefix]
        following = phonology.kind("".join(outer)[:1])
        yield _Environment(
            phonology.kind(before[-1:]),
            before[-1:],
            last[slot.prefix],
            phonology.vowels_of(before)[-1:],
            following,
        )
        inner[slot.prefix], last[slot.prefix] = before + text, slot.tag


def _conditions(
    seen: Mapping[str, Counter[_Environment]], prefix: bool, phonology: Phonology
) -> dict[str, str]:
    """For each morph of a slot: what chooses its shape, as in `dA` or `tA`, and what its first vowel."""
    shapes: dict[str, Counter[_Environment]] = defaultdict(Counter)
    vowels: dict[str, Counter[str]] = defaultdict(Counter)
    for text, environments in seen.items():
        shapes[phonology.archiphonemic(text)].update(environments)
        if first := phonology.vowels_of(text)[:1]:
            vowels[first].update(_values(environments, "vowel"))
    every, every_vowel = sum(shapes.values(), Counter[_Environment]()), sum(vowels.values(), Counter[str]())
    by_shape = {shape: _shape_conditions(own, every, prefix) for shape, own in shapes.items()}
    commonest = max(shapes, key=lambda shape: shapes[shape].total())
    by_vowel = {first: _restriction(own, every_vowel) for first, own in vowels.items()}
    found = {}
    for text in seen:
        nearest = by_vowel.get(phonology.vowels_of(text)[:1])
        harmony = [f"nearest vowel {' '.join(nearest)}"] if nearest else []
        shape = phonology.archiphonemic(text)
        is_default = shape == commonest and any(by_shape.values())
        found[text] = "; ".join([*by_shape[shape], *harmony]) or "elsewhere" * is_default
    return found


def _shape_conditions(own: Counter[_Environment], every: Counter[_Environment], prefix: bool) -> list[str]:
    """As in a decision list, each condition must rule out rivals that those before it let through."""
    inward, outward = ("before", "after") if prefix else ("after", "before")
    kinds, parts = {"V": "a vowel", "C": "a consonant", "": "the word's edge"}, {}
    for field in ("kind", "next_kind", "morpheme", "letter"):
        values = _restriction(_values(own, field), _values(every, field))
        # A morph that follows stems is chosen by sound, whichever affixes it also happens to follow.
        if values and not (field == "morpheme" and (_STEM in values or len(values) > _MOST_LISTED / 2)):
            every = Counter({each: count for each, count in every.items() if getattr(each, field) in values})
            if field == "morpheme":
                parts[field] = f"{inward} {' or '.join(values)}"
            elif field == "letter":
                parts["kind"] = f"{inward} {' '.join(values)}"
            else:
                side = inward if field == "kind" else outward
                parts[field] = f"{side} {' or '.join(kinds[each] for each in values)}"
    return list(parts.values())


def _values(environments: Counter[_Environment], field: str) -> Counter[str]:
    values = Counter[str]()
    for environment, count in environments.items():
        values[getattr(environment, field)] += count
    return values


def _restriction(own: Counter[str], usual: Counter[str]) -> list[str]:
    """The values that nearly all of `own` have, if those leave out much of `usual`; else none."""
    values, covered = [], 0
    for value, count in own.most_common():
        # A rare value counts too, if this morph has it nearly to itself.
        if covered < _NEARLY_ALL * own.total() or count > max(1, _NEARLY_ALL * usual[value] - 1):
            values.append(value)
            covered += count
    outside = 1 - sum(usual[value] for value in values) / (usual.total() or 1)
    telling = outside > 4 * (1 - _NEARLY_ALL) and outside * own.total() >= _MISSED
    return sorted(values) if telling and len(values) <= _MOST_LISTED else []
