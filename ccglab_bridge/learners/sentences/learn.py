"""Learning a grammar in one call, and saying what came of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ccglab_bridge import limits
from ccglab_bridge.ccg.chart.cky import Chart
from ccglab_bridge.ccg.grammar import Grammar, Item, Pair, Scoring
from ccglab_bridge.collector import without_collection
from ccglab_bridge.engines.protocol import Settings
from ccglab_bridge.engines.python.likelihood import maximise
from ccglab_bridge.engines.supervision import Supervision, Unreachable, pair_name
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.formats.ccglab_files import read_grammar, read_pairs
from ccglab_bridge.formats.notation import lf_text
from ccglab_bridge.learners.sentences.completion import complete
from ccglab_bridge.learners.sentences.induction import induce, is_name_list
from ccglab_bridge.learners.sentences.tokens import written_words


@dataclass(frozen=True, slots=True)
class LearnedGrammar:
    """What `learn_grammar` found.

    Args:
        grammar: The seed's entries and rules, then the new ones, all with trained weights.
        added: The new ones.
        unexplained: The pairs whose meaning the grammar does not rank first, each with the reason.
    """

    grammar: Grammar
    added: tuple[Item, ...]
    unexplained: tuple[Unreachable, ...]


def _usable(pairs: Sequence[Pair]) -> dict[int, Pair]:
    """The pairs within the limits, by their place, with their meanings reduced."""
    chart, usable = Chart([], Scoring()), {}
    for index, pair in enumerate(pairs):
        with suppress(LimitError):
            if written_words(pair):
                usable[index] = replace(pair, lf=chart.normal_form(pair.lf))
    return usable


def _completed(seed: Grammar, pairs: Sequence[Pair]) -> Grammar | None:
    """None if the seed's kinds of entries leave most pairs unexplained."""
    added, failed = complete(seed, pairs)
    if 2 * len(failed) > len(pairs):
        return None
    if added:
        added[0] = replace(added[0], heading="Added by `learn`")
    scoring = replace(seed.scoring, estimator="likelihood", segment=True)
    grammar = Grammar((*seed.items, *added), scoring, seed.comment)
    weights = maximise(
        Supervision(grammar, pairs, scoring), [item.weight for item in grammar.items], Settings(scoring)
    )
    return grammar.reweighted(
        {item.key: each for item, each in zip(grammar.items, weights, strict=True)}, scoring
    )


def _unexplained(grammar: Grammar, suspects: dict[int, Pair]) -> Iterator[Unreachable]:
    """`suspects` are by their place among all the pairs."""
    supervision, places = Supervision(grammar, list(suspects.values()), grammar.scoring), list(suspects)
    unreachable = {places[each.index]: each for each in supervision.unreachable()}
    for index, pair in suspects.items():
        if index in unreachable:
            yield replace(unreachable[index], index=index)
            continue
        best = supervision.parser.parse(pair.words, 1, by_category=False).meanings[0].lf
        if best != supervision.chart.normal_form(pair.lf):
            yield Unreachable(pair, index, f"the grammar prefers {lf_text(best)}", "outranked")


@without_collection()
def learn_grammar(
    pairs: Sequence[Pair] | str | Path, seed: Grammar | str | Path | None = None, suffixes: bool = True
) -> LearnedGrammar:
    """The entries and weights that give sentences their meanings.

    Args:
        pairs: Sentences with their logical forms, or their file.
        seed: A grammar to start from, or its file: a list of names, or a grammar that lacks some words.
        suffixes: Whether an induced lexicon has stems and affixes, or whole words.
    """
    pairs = read_pairs(pairs) if isinstance(pairs, str | Path) else pairs
    seed = read_grammar(seed) if isinstance(seed, str | Path) else seed or Grammar(())
    usable = _usable(pairs)
    if not usable:
        raise InputError(f"no pair has from 1 to {limits.INPUT_TOKENS} words and a meaning that reduces")
    grammar = None if is_name_list(seed) or not seed.entries else _completed(seed, list(usable.values()))
    doubtful = set(usable.values())
    if grammar is None:
        grammar, doubtful = induce(list(usable.values()), seed, suffixes)
    suspects = {
        index: pair for index, pair in enumerate(pairs) if index not in usable or usable[index] in doubtful
    }
    unexplained = tuple(_unexplained(grammar, suspects))
    if len(unexplained) == len(pairs):
        first = f"{pair_name(pairs[0], 0)}: {unexplained[0].reason}"
        raise InputError(f"no pair can be explained, so nothing is learned; the first is {first}")
    return LearnedGrammar(grammar, grammar.items[len(seed.items) :], unexplained)
