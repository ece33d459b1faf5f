"""Each morpheme's allomorphs, with their counts, their conditions and an example."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ccglab_bridge.learners.lattice.export.positions import Morpheme, Positions
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import Glosser
from ccglab_bridge.learners.lattice.phonology import Phonology
from ccglab_bridge.learners.lattice.segmented import SegmentedWord, segments_of
from ccglab_bridge.learners.model import Allomorph, MorphemeSummary

_NEARLY_ALL = 0.95
_MISSED = 3.0
"""A condition is stated if chance would have broken it this often."""
_MOST_LISTED = 8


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
    seen: dict[Morpheme, dict[str, list[_Environment]]] = defaultdict(lambda: defaultdict(list))
    examples: dict[tuple[Morpheme, str], SegmentedWord] = {}
    for word in sorted(factors.alignment.words, key=lambda word: (len(word.morphs), -word.tokens)):
        if word.morphs and not word.outlier:
            morphemes = positions.morphemes(word.tags, word.morphs)
            for morpheme, morph, environment in zip(
                morphemes, word.morphs, _environments(word, phonology), strict=True
            ):
                seen[morpheme][
                    text := morph.written(word.lemma) if morph.text.isprintable() else "(copy)"
                ].append(environment)
                examples.setdefault((morpheme, text), word)
    found = []
    for morpheme in sorted(seen, key=positions.place):
        every = [
            Counter(values)
            for values in zip(*(each for some in seen[morpheme].values() for each in some), strict=True)
        ]
        allomorphs = []
        for text, environments in sorted(seen[morpheme].items(), key=lambda each: (-len(each[1]), each[0])):
            word = examples[morpheme, text]
            condition = _condition(environments, every, morpheme.position.slot[0] == "p", phonology)
            allomorphs.append(
                Allomorph(text, len(environments), condition, segments_of(word.lemma, word.stem, word.morphs))
            )
        function = "+".join(glosser.constants[tag].name.text for tag in morpheme.meaning)
        found.append(MorphemeSummary(*morpheme.position, function, tuple(allomorphs)))
    return found


def _environments(word: SegmentedWord, phonology: Phonology) -> Iterator[_Environment]:
    inner, last = {False: word.stem, True: word.stem[::-1]}, dict.fromkeys((False, True), "the stem")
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


def _condition(own: list[_Environment], every: list[Counter[str]], prefix: bool, phonology: Phonology) -> str:
    """What sets an allomorph's environments apart from those of its morpheme."""
    inward, outward = ("before", "after") if prefix else ("after", "before")
    kinds = {"V": "a vowel", "C": "a consonant", "": "the word's edge"}
    kind, letter, morpheme, vowel, next_kind = (
        _restriction(Counter(values), usual)
        for values, usual in zip(zip(*own, strict=True), every, strict=True)
    )
    parts = []
    if morpheme:
        parts.append(f"{inward} {' '.join(morpheme)}")
    of_its_kind = Counter(
        {each: count for each, count in every[1].items() if phonology.kind(each) in (kind or "VC")}
    )
    if (
        letter
        and kind != ["V"]
        and _restriction(Counter(each.letter for each in own), of_its_kind)
        and not set(vowel) & set(letter)
    ):
        parts.append(f"{inward} {' '.join(letter)}")
    elif kind:
        parts.append(f"{inward} {kinds[kind[0]]}")
    if vowel:
        parts.append(f"nearest vowel {' '.join(vowel)}")
    if next_kind:
        parts.append(f"{outward} {' or '.join(kinds[each] for each in next_kind)}")
    return "; ".join(parts)


def _restriction(own: Counter[str], usual: Mapping[str, int]) -> list[str]:
    """The values that nearly all of `own` have, if those leave out much of `usual`; else none."""
    values, covered = [], 0
    for value, count in own.most_common():
        if covered < _NEARLY_ALL * own.total():
            values.append(value)
            covered += count
    outside = 1 - sum(usual[value] for value in values) / (sum(usual.values()) or 1)
    telling = outside > 4 * (1 - _NEARLY_ALL) and outside * own.total() >= _MISSED
    return sorted(values) if telling and len(values) <= _MOST_LISTED else []
