"""Whether a meaning is a right reading of a word, by an answer key that no learner sees.

`evleri` is right as `-ler-i` (plural, then accusative or possessive3s) and as `-leri` (possessive3p),
though its table row gives only one of these. It is not right as two accusatives.
"""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import TypeAlias

from ccglab_bridge.data.schemes import RootedWord
from ccglab_bridge.files import read_text, shipped

_VOWELS = "aeıioöuüâîû"
_ARCHIPHONEMES = {"A": "ae", "I": "ıiuü", "D": "dt"}

_Slot: TypeAlias = Mapping[str, Mapping[str, str]]
"""For each function, its suffixes after each context."""


def turkish_key_path() -> Path:
    return shipped("grammars") / "reference" / "turkish-suffixes.toml"


def _spellings(suffixes: str) -> Iterator[str]:
    for suffix in suffixes.split():
        yield from map("".join, product(*(_ARCHIPHONEMES.get(letter, letter) for letter in suffix)))


@dataclass(frozen=True, slots=True)
class SuffixKey:
    slots: Mapping[str, Sequence[_Slot]]
    """By category, in order."""

    @classmethod
    def turkish(cls) -> "SuffixKey":
        return cls(tomllib.loads(read_text(turkish_key_path())))

    def suffixes(self, word: RootedWord, functions: Sequence[str]) -> tuple[str, ...] | None:
        """The suffixes with which `word` bears `functions`; `None` if it cannot mean that."""
        slots = self.slots.get(word.category, ())
        return next(_cuts(word.form, len(word.stem), "", functions, slots), None)


def _cuts(
    form: str, start: int, previous: str, functions: Sequence[str], slots: Sequence[_Slot]
) -> Iterator[tuple[str, ...]]:
    if not functions:
        if start == len(form):
            yield ()
        return
    context = {previous, "any", "vowel" if form[start - 1] in _VOWELS else "consonant"}
    for place, slot in enumerate(slots, 1):
        headings = slot.get(functions[0], {})
        fitting = next((headings[each] for each in headings if context.intersection(each.split())), "")
        for suffix in _spellings(fitting):
            if form.startswith(suffix, start):
                rests = _cuts(form, start + len(suffix), functions[0], functions[1:], slots[place:])
                yield from ((suffix, *rest) for rest in rests)
