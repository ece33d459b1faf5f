"""Inducing a whole lexicon: cut the words, find the kinds, align, propose, train and prune."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ccglab_bridge import progress
from ccglab_bridge.ccg.categories import Atom, Category, Functor
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item, Pair, UnaryRule
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.rules import PRESETS, RULES
from ccglab_bridge.ccg.written import STEM_TAG
from ccglab_bridge.learners.sentences.alignment import align
from ccglab_bridge.learners.sentences.empty import EmptyTokens
from ccglab_bridge.learners.sentences.forests import Forests
from ccglab_bridge.learners.sentences.kinds import SENTENCE, find_kinds, with_kinds
from ccglab_bridge.learners.sentences.meaningful import MeaningfulItems
from ccglab_bridge.learners.sentences.proposals import (
    EMPTY,
    PREFIX,
    SILENT,
    SUFFIX,
    WHOLE,
    Proposal,
    seed_items,
    sentence_rules,
)
from ccglab_bridge.learners.sentences.selection import KindSelection
from ccglab_bridge.learners.sentences.tokens import read_sentences, shared_wrapper, vocabulary_of
from ccglab_bridge.learners.sentences.unsaid import is_wordy, unsaid_constants
from ccglab_bridge.learners.sentences.weights import train_and_prune

_COMPLETENESS = 30.0
"""Added to each sentence rule, so that `parse` prefers a sentence to a fragment, as training did."""
_HEADINGS = {
    STEM_TAG: "Stems and whole words",
    PREFIX: "Prefixes",
    SUFFIX: "Suffixes",
    EMPTY: "Tokens that may add nothing: beside a kind of phrase, after anything (@X), or at an end (S)",
    SILENT: "Constants that no token says",
    WHOLE: "What may be a whole sentence",
}


def is_name_list(seed: Grammar) -> bool:
    """Whether it has no syntax of its own."""
    return all(isinstance(item, Entry) and isinstance(item.category, Atom) for item in seed.items)


def _atoms(category: Category) -> Iterator[Name]:
    if isinstance(category, Functor):
        yield from (*_atoms(category.result), *_atoms(category.argument))
    elif isinstance(category, Atom):
        yield category.name


def _arranged(items: Sequence[Item]) -> Iterator[Item]:
    """In groups under headings: entries by form and the likeliest first, rules in the order of training."""
    entries = sorted(Grammar(tuple(items)).entries, key=lambda each: (each.form.text, -each.weight))
    for group, heading in _HEADINGS.items():
        members: list[Item] = [each for each in entries if each.tag == group]
        members += [each for each in items if isinstance(each, UnaryRule) and each.name == group]
        for number, item in enumerate(members):
            weight = round(item.weight + _COMPLETENESS * (group == WHOLE), 2) + 0.0
            yield replace(item, weight=weight, heading="" if number else heading)


def _proposals(pairs: Sequence[Pair], seed: Grammar, suffixes: bool) -> list[Proposal]:
    wrapper = shared_wrapper(pairs)
    sentences = read_sentences(pairs, seed.entries, wrapper, suffixes)
    unsaid, vocabulary = unsaid_constants(sentences), vocabulary_of(sentences)
    wordy, atoms = (
        is_wordy(sentences, unsaid),
        {name for each in seed.items for name in _atoms(each.category)},
    )
    kinds = find_kinds(sentences, atoms, bool(wrapper), wordy)
    alignment, selection = align(Forests(sentences, kinds, unsaid)), KindSelection(sentences, kinds)
    return [
        *seed_items(seed.items),
        *MeaningfulItems(alignment, selection, vocabulary).proposals(),
        *EmptyTokens(alignment, vocabulary, wordy).proposals(),
        *sentence_rules(selection, wrapper),
    ]


def _rules_for(categories: Sequence[Category]) -> frozenset[str]:
    """Application and crossed composition. Any other rule would only add derivations of the same meanings."""
    degree = max((len(list(_atoms(each))) - 1 for each in categories), default=0)
    crossed = [rule for rule in RULES if rule.crossed and rule.family[0] == "B" and rule.depth <= degree]
    return PRESETS["application"] | {rule.name for rule in crossed}


def induce(pairs: Sequence[Pair], seed: Grammar, suffixes: bool) -> tuple[Grammar, set[Pair]]:
    """The seed's items followed by new ones, all trained; and the pairs that it is not sure to explain."""
    scoring = replace(
        seed.scoring, estimator="likelihood", segment=True, skip_unknown=True, guess_unknown=False
    )
    if is_name_list(seed):
        seed = replace(seed, items=tuple(with_kinds(seed.entries)))
    with progress.task("Proposing entries"):
        proposals = _proposals(pairs, seed, suffixes)
    if is_name_list(seed) and scoring.rules is None:
        scoring = replace(scoring, rules=_rules_for([each.item.category for each in proposals]))
    has_goal = any(isinstance(each.item, UnaryRule) and each.item.name == WHOLE for each in proposals)
    trained = train_and_prune(proposals, pairs, scoring, SENTENCE if has_goal else None)
    own, first_key = len(seed.items), max((item.key for item in seed.items), default=0) + 1
    added = [replace(item, key=key) for key, item in enumerate(_arranged(trained.items[own:]), first_key)]
    return Grammar((*trained.items[:own], *added), scoring, seed.comment), trained.doubtful
