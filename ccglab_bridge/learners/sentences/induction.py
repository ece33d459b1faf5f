"""Inducing a whole lexicon: cut the words, align, split, cluster, propose, train and prune."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ccglab_bridge import progress
from ccglab_bridge.ccg.categories import Atom, Category, Functor
from ccglab_bridge.ccg.grammar import Entry, Grammar, Item, Pair, UnaryRule
from ccglab_bridge.ccg.names import Name
from ccglab_bridge.ccg.rules import RULES
from ccglab_bridge.learners.sentences.factors import SplitModel
from ccglab_bridge.learners.sentences.kinds import SENTENCE, find_kinds
from ccglab_bridge.learners.sentences.proposals import EMPTY, new_entries, seed_items, sentence_rules
from ccglab_bridge.learners.sentences.splitting import split_all
from ccglab_bridge.learners.sentences.tokens import read_sentences, shared_wrapper
from ccglab_bridge.learners.sentences.weights import train_and_prune

_COMPLETENESS = 30.0
"""Added to each sentence rule, so that `parse` prefers a sentence to a fragment, as training did."""
_HEADINGS = {
    "stem": "Stems and whole words",
    "phrase": "Phrases",
    "prefix": "Prefixes",
    "suffix": "Suffixes",
    EMPTY.text: "Tokens that may add nothing: before a phrase (@X), or at the end (S)",
    "rule": "What may be a whole sentence",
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
    """In groups under headings, by form, and the likeliest first."""
    for group, heading in _HEADINGS.items():
        members = [each for each in items if (each.tag.text if isinstance(each, Entry) else "rule") == group]
        members.sort(key=lambda each: (each.form.text if isinstance(each, Entry) else "", -each.weight))
        for number, item in enumerate(members):
            bonus = _COMPLETENESS * isinstance(item, UnaryRule)
            yield replace(item, weight=round(item.weight + bonus, 2) + 0.0, heading="" if number else heading)


def induce(pairs: Sequence[Pair], seed: Grammar, suffixes: bool) -> tuple[Grammar, set[Pair]]:
    """The seed's items followed by new ones, all trained; and the pairs that it is not sure to explain."""
    items = seed.items
    scoring = replace(
        seed.scoring, estimator="likelihood", segment=True, skip_unknown=True, guess_unknown=False
    )
    with progress.task("Proposing entries"):
        wrapper = shared_wrapper(pairs)
        sentences = read_sentences(pairs, seed.entries, wrapper, suffixes)
        kinds = find_kinds(
            sentences, {name for each in items for name in _atoms(each.category)}, bool(wrapper)
        )
        splits = split_all(sentences, scoring)
        entries = new_entries(SplitModel(splits, kinds))
        rules = sentence_rules(sentences, kinds, wrapper)
    if is_name_list(seed) and scoring.rules is None:
        # No other rule applies to these entries, so trying one would only take time.
        degree = max((each.composing for split in splits for each in split.pieces), default=0)
        families = ("", "B", "B2", "B3")[: degree + 1]
        scoring = replace(scoring, rules=frozenset(rule.name for rule in RULES if rule.family in families))
    proposals = [*seed_items(items), *entries, *rules]
    trained = train_and_prune(proposals, pairs, scoring, SENTENCE if rules else None)
    first_key = max((item.key for item in items), default=0) + 1
    added = [
        replace(item, key=key) for key, item in enumerate(_arranged(trained.items[len(items) :]), first_key)
    ]
    return Grammar((*trained.items[: len(items)], *added), scoring, seed.comment), trained.doubtful
