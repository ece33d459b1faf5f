"""Giving word classes to the lemmas of a user's dictionary."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from ccglab_bridge.learners.lattice.factors import Factors

_CLASS_MARGIN = 2.0
"""A lemma with no part of speech gets each class that its letters make this nearly the likeliest."""
_MARKED = 0.02
"""A dictionary that gives a class to this share of its lemmas is taken to give it to all that have it."""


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

    entries = [(lemma, named(part_of_speech) if part_of_speech else None) for lemma, part_of_speech in lemmas]
    marks = Counter(name for _, name in entries)
    every = list(factors.lemmas.novelty)
    unmarked = [name for name in every if marks[name] < _MARKED * len(entries)]
    # If even the largest class is marked, a missing mark says nothing.
    candidates = unmarked if max(every, key=factors.lemmas.novelty.__getitem__) in unmarked else every
    listed: dict[str, list[str]] = {}
    for lemma, given in entries:
        if given:
            classes = [given]
        elif lemma in factors.lemmas.counts:
            continue
        else:
            scores = {name: factors.lemmas.log_probability(lemma, name) for name in candidates}
            classes = [name for name, score in scores.items() if score > max(scores.values()) - _CLASS_MARGIN]
        listed[lemma] = sorted({*listed.get(lemma, ()), *classes})
    return listed
