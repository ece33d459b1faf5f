"""Çöltekin's Table 3.2: the reference lexicon, and how far two lexicons agree."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ccglab_bridge.ccg.categories import BACKWARD
from ccglab_bridge.learners.bayesian.hypotheses import Hypothesis, Observation


@dataclass(frozen=True, slots=True)
class Matches:
    exact: int
    loose: int
    """Items of the second lexicon that the first has, give or take one inserted or deleted letter."""
    meaning: int
    """Pairs of items, one from each lexicon, with the same logical form and category."""


def reference_lexicon(words: Iterable[Observation]) -> set[Hypothesis]:
    """The right items for words that are cut at their morphemes: a root, then a suffix per function."""
    items = set()
    for (root, *suffixes), meaning in set(words):
        stages = meaning.stages
        items.add(Hypothesis(root, meaning.root, meaning.category))
        for form, function, result, argument in zip(
            suffixes, meaning.functions, stages[1:], stages, strict=False
        ):
            items.add(Hypothesis(form, function, result, BACKWARD, argument))
    return items


def matches(first: Collection[Hypothesis], second: Collection[Hypothesis]) -> Matches:
    forms = defaultdict(list)
    for item in first:
        forms[item[1:]].append(item.form)
    shared = Counter(item[1:] for item in first) & Counter(item[1:] for item in second)
    return Matches(
        len(set(first) & set(second)),
        sum(any(_within_a_letter(item.form, form) for form in forms[item[1:]]) for item in second),
        shared.total(),
    )


def _within_a_letter(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return short == long or any(long[:place] + long[place + 1 :] == short for place in range(len(long)))
