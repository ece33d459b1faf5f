"""From cut words to the weighted lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log
from typing import NamedTuple

from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.lattice.allomorphs import Tally, weigh_allomorphs
from ccglab_bridge.learners.lattice.edits import Change
from ccglab_bridge.learners.lattice.lexicon import Cell, Lexicon, context
from ccglab_bridge.learners.lattice.morphemes import Exponent, in_slots, pattern_of, place_of, realisations
from ccglab_bridge.learners.lattice.naming import distinct_names
from ccglab_bridge.learners.lattice.stems import weigh_stems
from ccglab_bridge.learners.lattice.unseen import likely_bundles
from ccglab_bridge.learners.lattice.words import SECOND, Alignment, Word, with_copies

CITATION = 0.2
"""How many rows a bare lemma is worth, in a class whose rows never show one."""


class _Plan(NamedTuple):
    """A cell before its morphemes have numbers."""

    word_class: str
    tags: str
    exponents: tuple[Exponent, ...]


def estimate(alignment: Alignment) -> Lexicon:
    words, systems, sounds = alignment.words, alignment.systems, alignment.sounds
    realised = realisations(alignment)
    spelling = _usual_spellings(words)
    plan_of = [
        _Plan(word.word_class, spelling[word.tags], tuple(each for each, _ in realised[pattern_of(word)]))
        for word in words
    ]
    plans: dict[_Plan, float] = defaultdict(float)
    for word, plan in zip(words, plan_of, strict=True):
        plans[plan] += word.tokens
    plans |= _unseen_plans(plans, Counter(plan_of), systems, alignment)
    morphemes = in_slots([plan.exponents for plan in plans], alignment)
    number = {exponent: index for index, exponent in enumerate(morphemes)}

    affixes: Tally[int] = Tally(sounds)
    bare: Tally[_Plan] = Tally(sounds)
    bare.all_changes = affixes.all_changes
    for word, plan in zip(words, plan_of, strict=True):
        change = str(word.change)
        neighbours = [context(change, sounds.kind(word.stem[-1])), context("", sounds.kind(word.stem[0]))]
        if plan.exponents and not plan.exponents[0].prefix:
            affixes.add_change(number[plan.exponents[0]], systems[word.word_class], neighbours[0], change)
        else:
            bare.add(plan, neighbours[0], "")
            bare.add_change(plan, systems[word.word_class], neighbours[0], change)
        for exponent, marked in realised[pattern_of(word)]:
            text = with_copies(marked, word.lemma)
            affixes.add(number[exponent], neighbours[exponent.prefix], text)
            outermost = text[0] if exponent.prefix else text[-1]
            neighbours[exponent.prefix] = context(number[exponent], sounds.kind(outermost))

    endings = sorted({(word.word_class, sounds.kind(word.lemma[-1])) for word in words})
    tags = sorted({tag for plan in plans for tag in Tags(plan.tags).parts})
    return Lexicon(
        vowels=sounds.vowels,
        systems=systems,
        functions=distinct_names(tags),
        morphemes=list(morphemes.values()),
        allomorphs=weigh_allomorphs(affixes, [exponent.system for exponent in morphemes]),
        cells=_cells(plans, number, bare, systems, endings),
        **weigh_stems(words),
    )


def _usual_spellings(words: Sequence[Word]) -> dict[str, str]:
    """For each bundle, the commonest way that the table writes those same tags."""
    first: dict[tuple[str, frozenset[str]], str] = {}
    return {
        tags: first.setdefault((word_class, frozenset(Tags(tags).parts)), tags)
        for (word_class, tags), _ in Counter((word.word_class, word.tags) for word in words).most_common()
    }


def _unseen_plans(
    plans: dict[_Plan, float], rows: Counter[_Plan], systems: dict[str, str], alignment: Alignment
) -> dict[_Plan, float]:
    """Plans for likely bundles, in which each tag is expressed as it mostly is."""
    bundles: dict[str, Counter[str]] = defaultdict(Counter)
    tags: Counter[tuple[str, str]] = Counter()
    exponents: Counter[Exponent] = Counter()
    overt: Counter[tuple[str, bool, str]] = Counter()
    for plan, count in rows.items():
        bundles[plan.word_class][plan.tags] += count
        tags.update({(systems[plan.word_class], tag): count for tag in Tags(plan.tags).parts})
        exponents.update(dict.fromkeys(plan.exponents, count))
        overt.update({exponent[:3]: count for exponent in plan.exponents})
    usual: dict[tuple[str, str], list[Exponent]] = defaultdict(list)
    for exponent, _ in exponents.most_common():
        owner = exponent.system, exponent.slot.removesuffix(SECOND)
        if overt[exponent[:3]] >= tags[owner] / 2:
            usual[owner].append(exponent)
    unseen = {}
    for word_class, seen in bundles.items():
        for bundle, worth in likely_bundles(seen, word_class).items():
            wanted, chosen = set(Tags(bundle).parts), {}
            for tag in Tags(bundle).parts:
                for exponent in usual[systems[word_class], tag]:
                    if exponent[:3] not in chosen and wanted.issuperset(exponent.tags):
                        chosen[exponent[:3]] = exponent
                        wanted.difference_update(exponent.tags)
            ordered = sorted(chosen.values(), key=lambda each: (each.prefix, place_of(each, alignment)))
            unseen[_Plan(word_class, bundle, tuple(ordered))] = worth
    with_bare = {plan.word_class for plan in [*plans, *unseen] if not plan.exponents}
    for word_class, seen in bundles.items():
        if (
            word_class not in with_bare
            and word_class not in seen
            and all(word_class in tags for tags in seen)
        ):
            unseen[_Plan(word_class, word_class, ())] = CITATION
    return unseen


def _cells(
    plans: dict[_Plan, float],
    number: dict[Exponent, int],
    bare: Tally[_Plan],
    systems: dict[str, str],
    endings: list[tuple[str, str]],
) -> list[Cell]:
    """`endings` pairs each class with each kind of letter that its lemmas end in."""
    totals: dict[str, float] = defaultdict(float)
    for plan, count in plans.items():
        totals[plan.word_class] += count
    unmarked = {name: _unmarked(p for p in plans if p.word_class == name) for name in totals}
    rivals: Counter[float] = Counter()
    cells = []
    for plan, count in sorted(plans.items(), key=lambda item: (item[0].word_class, -item[1], item[0])):
        weight = round(log(count / totals[plan.word_class]), 2)
        # Equal weights are set a little apart, so that every parser ranks their meanings alike.
        rivals[weight] += 1
        weight -= (rivals[weight] - 1) / 100_000
        general, contexts = 0.0, dict[str, float]()
        if plan in bare.texts:
            general, contexts = bare.weights(plan, systems[plan.word_class])[""]
        elif not plan.exponents or plan.exponents[0].prefix:
            general, contexts = (
                -3.0,
                {context(str(Change()), kind): 0.0 for name, kind in endings if name == plan.word_class},
            )
        left_out = unmarked[plan.word_class].union(*(exponent.tags for exponent in plan.exponents))
        cells.append(
            Cell(
                plan.word_class,
                plan.tags,
                tuple(number[exponent] for exponent in plan.exponents),
                tuple(tag for tag in dict.fromkeys(Tags(plan.tags).parts) if tag not in left_out),
                round(weight + round(general, 2), 5) or 0.0,
                {name: round(weight + round(value, 2), 5) for name, value in contexts.items()},
            )
        )
    return cells


def _unmarked(plans: Iterable[_Plan]) -> set[str]:
    """Tags that are mostly silent and that logical forms can omit without confusing two bundles."""
    bundles, silent, overt, unmarked = set(), Counter[str](), Counter[str](), set()
    for plan in plans:
        tags = frozenset(Tags(plan.tags).parts)
        bundles.add(tags)
        silent.update(tags)
        overt.update({exponent.slot.removesuffix(SECOND) for exponent in plan.exponents})
        unmarked = {plan.word_class}
    for tag in sorted(silent, key=lambda tag: (-silent[tag], tag)):
        without = {bundle - {tag} for bundle in bundles}
        if (tag in unmarked or overt[tag] < silent[tag] / 4) and len(without) == len(bundles):
            bundles = without
            unmarked.add(tag)
    return unmarked
