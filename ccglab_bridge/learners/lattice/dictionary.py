"""Giving word classes to the lemmas of a user's dictionary."""

from collections.abc import Iterable
from functools import cache

from ccglab_bridge.learners.lattice.factors import Factors

_CLASS_MARGIN = 2.0
"""A lemma with no part of speech gets each class that its letters make this nearly the likeliest."""


def listed_classes(lemmas: Iterable[tuple[str, str | None]], factors: Factors) -> dict[str, list[str]]:
    """Each lemma's classes. A dictionary's `Noun` or `Adj` is the table's `N`, `NOUN` or `pos=ADJ`."""

    @cache
    def named(part_of_speech: str) -> str | None:
        wanted = part_of_speech.upper()
        names = {
            tag.rpartition("=")[2].upper(): name for tag, name in sorted(factors.classes.by_first_tag.items())
        }
        alike = [tag for tag in names if wanted.startswith(tag) or tag.startswith(wanted)]
        return names.get(wanted) or (names[max(alike, key=len)] if alike else None)

    listed: dict[str, list[str]] = {}
    for lemma, part_of_speech in lemmas:
        if part_of_speech and (name := named(part_of_speech)):
            classes = [name]
        elif lemma in factors.lemmas.counts:
            continue
        else:
            scores = {name: factors.lemmas.log_probability(lemma, name)[0] for name in factors.lemmas.novelty}
            classes = [name for name, score in scores.items() if score > max(scores.values()) - _CLASS_MARGIN]
        listed[lemma] = sorted({*listed.get(lemma, ()), *classes})
    return listed
