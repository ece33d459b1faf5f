"""Choosing the words to learn from and to test on, with a reason for every row left out."""

import hashlib
import logging
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from math import comb
from pathlib import Path

from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.schemes import RootedWord, Scheme
from ccglab_bridge.errors import InputError

logger = logging.getLogger(__name__)

SPLITS_PER_WORD = 20_000
"""Five suffixes in twenty-five letters have about half as many."""


@dataclass
class UsableWords:
    words: list[RootedWord] = field(default_factory=list)
    dropped: list[tuple[Row, str]] = field(default_factory=list)

    @property
    def reasons(self) -> dict[str, int]:
        """How many rows were dropped for each reason, commonest first."""
        return dict(Counter(reason for _, reason in self.dropped).most_common())

    def reported(self, path: Path | None = None) -> list[RootedWord]:
        """The words, after logging what was dropped. Raises `InputError` if there are none."""
        summary = "; ".join(f"{reason}: {count:,}" for reason, count in self.reasons.items())
        if not self.words:
            advice = (
                ". Other tags need a scheme of their own, written or `learned`" if "scheme" in summary else ""
            )
            raise InputError(f"no row can be used ({summary}){advice}", path)
        if self.dropped:
            logger.info(
                "Kept %s words and dropped %s rows (%s)",
                f"{len(self.words):,}",
                f"{len(self.dropped):,}",
                summary,
            )
        return self.words


def select_words(
    rows: Iterable[Row], scheme: Scheme, corpus: Container[str] | None, training_forms: Container[str] = ()
) -> UsableWords:
    """The words of `rows` that the scheme covers and `corpus`, if any, holds, each meaning of a form once."""
    selection = UsableWords()
    seen: set[tuple[str, str, str, tuple[str, ...]]] = set()
    for row in rows:
        word = scheme.word(row)
        if isinstance(word, str):
            reason = word
        elif corpus is not None and word.form not in corpus:
            reason = "not in the corpus"
        elif word.form in training_forms:
            reason = "a training form"
        elif comb(len(word.form) - len(word.stem) - 1, len(word.functions) - 1) > SPLITS_PER_WORD:
            reason = f"more than {SPLITS_PER_WORD:,} splits"
        elif (key := (word.form, word.root, word.category, word.functions)) in seen:
            reason = "repeats an earlier word"
        else:
            seen.add(key)
            selection.words.append(word)
            continue
        selection.dropped.append((row, reason))
    return selection


def shuffle_key(text: str, seed: int) -> bytes:
    """A sort key that shuffles. A word's place does not depend on the other words, nor on Python."""
    return hashlib.sha256(f"{seed} {text}".encode()).digest()


def draw_test_words(
    words: Sequence[RootedWord], size: int, seed: int
) -> tuple[list[RootedWord], list[RootedWord]]:
    """`size` words at random, and the rest. All readings of one form stay together."""
    readings = Counter(word.form for word in words)
    drawn = set()
    for form in sorted(readings, key=lambda form: shuffle_key(form, seed)):
        if readings[form] <= size:
            drawn.add(form)
            size -= readings[form]
    return [word for word in words if word.form in drawn], [word for word in words if word.form not in drawn]
