"""A candidate segmentation of a word, and what became of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import fsum
from typing import Any, TypeAlias

Segments: TypeAlias = tuple[str, ...]
"""The stem, then each suffix."""


@dataclass(frozen=True, slots=True)
class Split:
    segments: Segments
    cosines: tuple[float | None, ...]
    """At each boundary, between the word up to it and the word up to the next; `None` without a vector."""
    reason: str | None = None
    """Why it was dropped."""

    @property
    def kept(self) -> bool:
        return self.reason is None

    @property
    def mean(self) -> float | None:
        """Equation 6.1 of Üstün (2017); `None` if a vector is missing."""
        known = [cosine for cosine in self.cosines if cosine is not None]
        return fsum(known) / len(known) if known and len(known) == len(self.cosines) else None

    @classmethod
    def from_json(cls, split: Mapping[str, Any]) -> "Split":
        reason = None if split["kept"] else split.get("reason") or "dropped"
        return cls(tuple(split["segments"]), tuple(split["cosines"]), reason)

    def to_json(self) -> dict[str, Any]:
        return {"segments": self.segments, "cosines": self.cosines, "kept": self.kept, "reason": self.reason}
