"""The learned lexicon as plain data. `analyzer` searches it and `export` writes it as a CCG grammar.

A word is a stem, its suffixes, then its prefixes, closed by a cell of the paradigm. Its score is the
sum of their weights, which are natural logarithms.
"""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple, TypeAlias

Stem: TypeAlias = tuple[str, str, str, float]
"""Lemma, word class, the change that makes the stem, and weight."""
Guess: TypeAlias = tuple[str, int, float]
"""Word class, the number of a change, and weight."""

ENDING = 4
"""How many final letters of a lemma or stem are evidence for how it changes."""


class Morpheme(NamedTuple):
    system: str
    prefix: bool
    slot: int
    """Counted from the stem, from 1. Morphemes in one slot never share a word."""
    tags: tuple[str, ...]
    """What it means, innermost first: several tags if fused, none if it only repeats another affix."""


class Allomorph(NamedTuple):
    morpheme: int
    text: str
    weight: float
    contexts: dict[str, float]
    """Further entries, each for one inner neighbour. The one that applies adds its odds to `weight`'s."""


class Cell(NamedTuple):
    """One way to express a tag bundle."""

    word_class: str
    tags: str
    morphemes: tuple[int, ...]
    """Suffixes from the stem outward, then prefixes likewise."""
    silent: tuple[str, ...]
    """Tags that no morpheme expresses, but that the meaning needs to tell bundles apart."""
    weight: float
    contexts: dict[str, float]
    """As for an allomorph; only a cell with no suffix sees the stem."""


def context(neighbour: str | int, kind: str) -> str:
    """What an affix sees of its inner neighbour: a stem's change or a morpheme's number, and `V` or `C`."""
    return f"{neighbour} {kind}"


@dataclass(frozen=True, slots=True)
class Lexicon:
    vowels: str
    systems: dict[str, str]
    """For each word class, the class whose morphemes it uses."""
    functions: dict[str, str]
    """For each tag, the name of its constant in logical forms."""
    morphemes: list[Morpheme]
    allomorphs: list[Allomorph]
    cells: list[Cell]
    stems: dict[str, list[Stem]]
    changes: list[tuple[str, str, str, str]]
    """The first changes nothing."""
    by_lemma_ending: dict[str, list[Guess]]
    """How likely each class and change is for a lemma that ends so."""
    by_stem_ending: dict[str, list[Guess]]
    """How likely a new lemma's stem is to end so, with each class and change."""
    letter_weight: float
    """The weight of each letter of a new lemma's stem."""
    new_lemma_weight: float

    def to_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Lexicon":
        records: dict[str, Any] = {
            "morphemes": [Morpheme(m[0], m[1], m[2], tuple(m[3])) for m in data["morphemes"]],
            "allomorphs": [Allomorph(*each) for each in data["allomorphs"]],
            "cells": [Cell(c[0], c[1], tuple(c[2]), tuple(c[3]), c[4], c[5]) for c in data["cells"]],
        }
        return cls(**data | records)


def by_longest_ending(table: dict[str, list[Guess]], text: str) -> list[Guess]:
    for start in range(max(0, len(text) - ENDING), len(text)):
        if (guesses := table.get(text[start:])) is not None:
            return guesses
    return table[""]
