"""Section 6.2: how far a trained lexicon covers the true morphemes of its training words."""

from collections.abc import Iterable
from typing import NamedTuple

from ccglab_bridge.ccg.categories import BACKWARD, Atom, Functor
from ccglab_bridge.ccg.grammar import Entry, Grammar
from ccglab_bridge.ccg.terms import constants
from ccglab_bridge.data.schemes import RootedWord
from ccglab_bridge.experiments.runs import Json
from ccglab_bridge.experiments.ustun.reference import SuffixKey
from ccglab_bridge.learners.morphogenlex.genlex import UNTRAINED


class TrueMorpheme(NamedTuple):
    category: str
    suffix: str
    function: str


def true_morphemes(words: Iterable[RootedWord], key: SuffixKey) -> set[TrueMorpheme]:
    return {
        TrueMorpheme(word.category, suffix, function)
        for word in words
        for suffix, function in zip(key.suffixes(word, word.functions) or (), word.functions, strict=False)
    }


def _morpheme(entry: Entry, category: Functor) -> TrueMorpheme:
    assert isinstance(category.result, Atom)
    suffix, function = entry.form.text.removeprefix("-"), constants(entry.lf)[0].name.text
    return TrueMorpheme(category.result.name.text, suffix, function)


def coverage(grammar: Grammar, wanted: set[TrueMorpheme]) -> Json:
    """A morpheme is covered by an entry that looks left, as a suffix does. Entries count either way."""
    weights: dict[TrueMorpheme, float] = {}
    positive_entries = 0
    for entry in grammar.entries:
        if isinstance(entry.category, Functor) and (found := _morpheme(entry, entry.category)) in wanted:
            positive_entries += entry.weight > 0
            if entry.category.direction == BACKWARD:
                weights[found] = max(entry.weight, weights.get(found, entry.weight))
    return {
        "true_morphemes": len(wanted),
        "in_lexicon": len(weights),
        "positive": sum(weight > 0 for weight in weights.values()),
        "gained": sum(weight > UNTRAINED for weight in weights.values()),
        "positive_entries": positive_entries,
        "missing": [f"-{each.suffix} {each.function}" for each in sorted(wanted - weights.keys())],
    }
