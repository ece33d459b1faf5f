"""Glossing a new word from known morphs: beam search in a hidden Markov model.

    p(morphs) = Π p(slot | slot before) · p(piece, gloss | slot)

Each affix's gloss is a slot, and all stems share one. With `esi` "tell" from `esin` and `-x` "PRS" from
`bixo`, the new `esix` is "tell-PRS". A stem may be new, and then has no gloss.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from ccglab_bridge.data.sentences.glosses import UNKNOWN

_BEAM = 12
_LONGEST = 60
_LETTER = 0.08
_NEW_STEM = 0.05
_OUT_OF_ORDER = 0.05
_NO_STEM = 0.01
_EDGE, _STEM = "#", ""


class GlossedMorph(NamedTuple):
    piece: str
    """Its letters in the word."""
    morpheme: str
    """Its underlying form, or its letters again."""
    gloss: str
    slot: str
    """`PL-` for a prefix, `-PL` for a suffix, `=PL` for an enclitic, and empty for the stem."""


Chain: TypeAlias = tuple[GlossedMorph, ...]


def stem_of(chain: Chain) -> GlossedMorph:
    return next((morph for morph in chain if not morph.slot), chain[0])


def boundaries(chain: Chain) -> list[str]:
    """The marks between its morphs: `=` for a clitic, or else `-`."""
    return ["=" if "=" in (before.slot[-1:], after.slot[:1]) else "-" for before, after in pairwise(chain)]


class _Path(NamedTuple):
    probability: float
    chain: Chain
    slot: str
    has_stem: bool


class MorphChains:
    def __init__(self, chains: Iterable[Chain]) -> None:
        self._uses: Counter[GlossedMorph] = Counter()
        self._steps: Counter[tuple[str, str]] = Counter()
        for chain in chains:
            self._uses.update(chain)
            self._steps.update(pairwise([_EDGE, *(morph.slot for morph in chain), _EDGE]))
        self._slots: Counter[str] = Counter()
        self._followers = Counter(before for before, _ in self._steps)
        for (before, _), count in self._steps.items():
            self._slots[before] += count
        self._total = self._slots.total()
        self._by_piece: dict[str, list[GlossedMorph]] = defaultdict(list)
        self._by_morpheme: dict[str, list[GlossedMorph]] = defaultdict(list)
        for morph, _ in self._uses.most_common():
            self._by_piece[morph.piece].append(morph)
            self._by_morpheme[morph.morpheme.lower()].append(morph)
        self._chances: dict[tuple[str, str], float] = {}

    def of_letters(self, letters: str, own: Counter[GlossedMorph]) -> dict[Chain, float]:
        """The likeliest chains that spell a word, as if the morphs in `own` had not been seen."""
        if len(letters) > _LONGEST:
            return {(_new_stem(letters)[0],): 1.0}
        paths: list[list[_Path]] = [[_Path(1.0, (), _EDGE, False)], *([] for _ in letters)]
        silent = [each for each in self._options(self._by_piece.get("", ()), own, 2) if each[0].slot]
        for start in range(len(letters) + 1):
            beam = _best(paths[start])
            paths[start] = beam = _best(beam + self._extended(beam, silent))
            for end in range(start + 1, len(letters) + 1) if beam else ():
                piece = letters[start:end]
                options = self._options(self._by_piece.get(piece, ()), own)
                paths[end] += self._extended(beam, [*options, _new_stem(piece)])
        return self._finished(paths[-1])

    def of_morphemes(self, morphemes: Sequence[str], own: Counter[GlossedMorph]) -> dict[Chain, float]:
        """The likeliest chains with these morphemes."""
        beam = [_Path(1.0, (), _EDGE, False)]
        for morpheme in morphemes:
            merged: dict[GlossedMorph, float] = defaultdict(float)
            for morph, chance in self._options(self._by_morpheme.get(morpheme.lower(), ()), own):
                merged[morph._replace(piece=morpheme.lower(), morpheme=morpheme)] += chance
            beam = _best(self._extended(beam, [*merged.items(), _new_stem(morpheme)], loosely=True))
            beam = [path._replace(probability=path.probability / beam[0].probability) for path in beam]
        return self._finished(beam)

    def _options(
        self, morphs: Iterable[GlossedMorph], own: Counter[GlossedMorph], least: int = 1
    ) -> list[tuple[GlossedMorph, float]]:
        return [
            (morph, uses / (self._slots[morph.slot] + 1))
            for morph in morphs
            if (uses := self._uses[morph] - own.get(morph, 0)) >= least
        ]

    def _chance(self, before: str, slot: str) -> float:
        """Witten and Bell's estimate. A step seen once is discounted, since it may be the word's own."""
        if (before, slot) not in self._chances:
            spread = self._followers[before] + 1
            seen = max(self._steps[before, slot] - 0.9, 0)
            self._chances[before, slot] = (seen + spread * (self._slots[slot] or 1) / self._total) / (
                self._slots[before] + spread
            )
        return self._chances[before, slot]

    def _extended(
        self, paths: Sequence[_Path], options: Sequence[tuple[GlossedMorph, float]], loosely: bool = False
    ) -> list[_Path]:
        """Prefixes, one stem, suffixes; but given morphemes must be glossed `loosely`, in any order."""
        longer = []
        for morph, chance in options:
            is_stem, is_suffix = not morph.slot, morph.slot.startswith(("-", "="))
            for probability, chain, slot, has_stem in paths:
                if (fits := has_stem == is_suffix) or loosely or (is_stem and morph.gloss != UNKNOWN):
                    probability *= chance * self._chance(slot, morph.slot) * (1 if fits else _OUT_OF_ORDER)
                    longer.append(_Path(probability, (*chain, morph), morph.slot, has_stem or is_stem))
        return longer

    def _finished(self, paths: Sequence[_Path]) -> dict[Chain, float]:
        ends = {
            path.chain: path.probability * self._chance(path.slot, _EDGE) * (1 if path.has_stem else _NO_STEM)
            for path in paths
        }
        total = sum(ends.values()) or 1.0
        return {chain: share / total for chain, share in nlargest(_BEAM, ends.items(), key=itemgetter(1))}


def _new_stem(piece: str) -> tuple[GlossedMorph, float]:
    return GlossedMorph(piece.lower(), piece, UNKNOWN, _STEM), _NEW_STEM * _LETTER ** min(len(piece), 40)


def _best(paths: list[_Path]) -> list[_Path]:
    return sorted(paths, key=itemgetter(0), reverse=True)[: 2 * _BEAM]
