"""Vowel harmony as features: which member of each harmony set the vowel before it calls for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from ccglab_bridge.learners.lattice.morphemes import distinct_names
from ccglab_bridge.learners.lattice.phonology import Phonology
from ccglab_bridge.learners.lattice.segmented import Morph, SegmentedWord
from ccglab_bridge.learners.lattice.slot_order import Slot

_NEARLY_ALWAYS = 0.9
_ENOUGH = 3


SuffixUses: TypeAlias = dict[tuple[Slot, str], dict[tuple[str, str], int]]
"""For each suffix but for its harmony, how often each spelling follows each vowel."""


def suffix_uses(phonology: Phonology, words: Iterable[SegmentedWord]) -> SuffixUses:
    uses: SuffixUses = defaultdict(lambda: defaultdict(int))
    chains = Counter([(phonology.vowels_of(word.stem)[-1:], word.morphs) for word in words])
    for (vowel, morphs), count in chains.items():
        for slot, text in morphs:
            if not slot.prefix and (own := phonology.vowels_of(text)):
                uses[slot, phonology.archiphonemic(text)][vowel, text] += count
                vowel = own[-1]
    return dict(uses)


class Harmony:
    """Prefixes are left out. A set's feature is named by its commonest vowel, as an archiphoneme is."""

    def __init__(self, phonology: Phonology, uses: SuffixUses) -> None:
        self._phonology = phonology
        self._uses = uses
        calls: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for spellings in uses.values():
            if len({phonology.vowels_of(text)[0] for _, text in spellings}) > 1:
                for (vowel, text), count in spellings.items():
                    first = phonology.vowels_of(text)[0]
                    calls[vowel, phonology.archiphonemic(first)][first] += count
        every = sum(calls.values(), Counter[str]())
        names = distinct_names(phonology.harmony, lambda members: max(members, key=every.__getitem__).upper())
        self._name = {vowel: name for members, name in names.items() for vowel in members}
        self.after: dict[str, dict[str, str]] = defaultdict(dict)
        """For each vowel, the features that it gives the word."""
        for (vowel, _), seen in sorted(calls.items()):
            called, count = seen.most_common(1)[0]
            if vowel and count >= max(_ENOUGH, _NEARLY_ALWAYS * seen.total()):
                self.after[vowel][self._name[called]] = called
        self.needs = cache(self._needs)
        self.variants = cache(self._variants)
        self.features = sorted({name for features in self.after.values() for name in features})

    def _needs(self, morph: Morph) -> dict[str, str]:
        """What a suffix asks of the word before it; nothing if it does not harmonise."""
        first = self._phonology.vowels_of(morph.text)[:1]
        if morph.slot.prefix or (name := self._name.get(first)) not in self.features or name is None:
            return {}
        uses = self._uses.get((morph.slot, self._phonology.archiphonemic(morph.text)), {})
        against = sum(
            count
            for (vowel, text), count in uses.items()
            if self.after[vowel].get(name) not in (None, self._phonology.vowels_of(text)[0])
        )
        return {name: first} if against <= (1 - _NEARLY_ALWAYS) * sum(uses.values()) else {}

    def _variants(self, morph: Morph) -> list[str]:
        """The suffix's spellings after each vowel."""
        if not self.needs(morph):
            return [morph.text]
        found = {morph.text: None}
        for previous in list(self.after):
            text, own = "", ""
            for letter in morph.text:
                spelled = letter
                if letter in self._phonology.vowels:
                    name = self._name.get(letter, "")
                    if not own or self.after[own].get(name) == letter:
                        spelled = self.after[previous].get(name, letter)
                    previous, own = spelled, letter
                text += spelled
            found[text] = None
        return list(found)

    def of_stem(self, stem: str, chains: Iterable[tuple[Morph, ...]]) -> dict[str, str]:
        """By its last vowel; or by another, if the suffixes seen on it call for that, as in `saat-ler`."""
        vowels_of = self._phonology.vowels_of
        firsts = (next((morph for morph in morphs if vowels_of(morph.text)), None) for morphs in chains)
        seen = {need for morph in firsts if morph for need in self.needs(morph).items()}
        for vowel in (vowels_of(stem)[-1:], *(vowel for _, vowel in sorted(seen))):
            if all(self.after[vowel].get(name, called) == called for name, called in seen):
                return self.after[vowel]
        return {}
