"""Pairs as the learner reads them: stems, suffixes and the seed's names, beside the tree of the meaning."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ccglab_bridge.ccg.categories import Atom
from ccglab_bridge.ccg.grammar import Entry, Pair
from ccglab_bridge.ccg.names import fold
from ccglab_bridge.ccg.terms import Term, subterms
from ccglab_bridge.ccg.written import Cutter
from ccglab_bridge.learners.sentences.meanings import Constant, Subtree, piece, tree_of
from ccglab_bridge.learners.sentences.morphs import cut_words
from ccglab_bridge.learners.sentences.prefixes import find_prefixes

_SHORTEST_SUFFIXED_NAME = 3
_NEARLY_ALL = 0.9
_FEW = 50


class TrainingToken(NamedTuple):
    """A `prefix-`, a stem, a `-suffix`, or a seed entry's words."""

    text: str
    root: str
    """Tokens with one root teach each other: `nehir` and `nehr`, or `deki` and `-deki`."""


class Named(NamedTuple):
    """A subtree that a seed entry means, and where that entry's token is."""

    position: int
    entry: Entry


@dataclass(frozen=True, slots=True)
class TrainingSentence:
    tokens: tuple[TrainingToken, ...]
    tree: Subtree
    named: dict[Subtree, Named]
    new_names: dict[Subtree, Subtree]
    """Subtrees that are built like the seed's names, by the one constant in each that needs a token."""
    count: float = 1.0
    """It stands for those that differ from it only in their names, which are little new evidence."""

    def unnamed(self) -> list[Subtree]:
        """The subtrees that no seed entry covers, parents first."""
        covered = {part for tree in self.named for part in tree.walk()}
        return [tree for tree in self.tree.walk() if tree not in covered]

    def fillers(self) -> list[Subtree]:
        """The subtrees that have a category: all but bare variables and the insides of names."""
        trees = [*self.unnamed(), *self.named]
        return [tree for tree in trees if tree.constant or tree.arguments or not tree.parent]

    def places(self) -> dict[Subtree, Constant]:
        """The constants that are left for new entries."""
        silent = {part for core, top in self.new_names.items() for part in top.walk() if part is not core}
        return {tree: tree.constant for tree in self.unnamed() if tree.constant and tree not in silent}

    def positions(self) -> list[int]:
        """The tokens that are left for new entries."""
        taken = {each.position for each in self.named.values()}
        return [position for position in range(len(self.tokens)) if position not in taken]


class Vocabulary(NamedTuple):
    """The roots that are left for new entries."""

    texts: dict[str, dict[str, None]]
    """Each one's tokens."""
    counts: dict[str, float]


def vocabulary_of(sentences: Sequence[TrainingSentence]) -> Vocabulary:
    texts, counts = found = Vocabulary({}, {})
    for sentence in sentences:
        for text, root in map(sentence.tokens.__getitem__, sentence.positions()):
            texts.setdefault(root, {})[text] = None
            counts[root] = counts.get(root, 0) + sentence.count
    return found


def lower_case(text: str) -> str:
    """`text` in the small letters that match it as a name."""
    if text == text.lower():
        return text
    return "".join(letter.lower() if fold(letter.lower()) == fold(letter) else letter for letter in text)


def written_words(pair: Pair) -> list[str]:
    """Without punctuation or capitals, as `parse` finds them."""
    return [lower_case(arc.form.text) for arc in Cutter([]).cut(pair.words).arcs]


def shared_wrapper(pairs: Sequence[Pair]) -> Constant | None:
    """A constant round nearly every meaning that no one word says, such as `!answer`."""
    trees = [tree_of(pair.lf) for pair in pairs]
    outermost = [tree.constant if len(tree.arguments) == 1 and not tree.binders else None for tree in trees]
    wrapper = max(dict.fromkeys(outermost), key=outermost.count)
    if outermost.count(wrapper) < _NEARLY_ALL * len(pairs):
        return None
    # It may be what a word or a suffix says, if one is in every input.
    endings = [{fold(word.text)[-2:] for word in pair.words} for pair in pairs]
    return None if len(pairs) < _FEW and set.intersection(*endings) else wrapper


class _Mention(NamedTuple):
    start: int
    end: int
    ending: str
    """What the last word has beyond the entry's form."""
    tree: Subtree
    entry: Entry


def _mentions(words: list[str], tree: Subtree, names: dict[Term, list[Entry]]) -> Iterator[_Mention]:
    for part in tree.walk():
        for entry in names.get(part.term, ()):
            form = lower_case(entry.form.text)
            length = len(form.split())
            for start in range(len(words) - length + 1):
                text = " ".join(words[start : start + length])
                if text == form or (text.startswith(form) and len(form) >= _SHORTEST_SUFFIXED_NAME):
                    yield _Mention(start, start + length, text[len(form) :].lstrip("-'’"), part, entry)


def _with_names(words: list[str], tree: Subtree, names: dict[Term, list[Entry]]) -> list[str | _Mention]:
    """`words` with mentions in place of some: those that say most first, then the shortest.

    So `river` in `ohio river` is learned as a word, and can follow other names too.
    """

    def order(mention: _Mention) -> tuple[int, int]:
        return -len(list(subterms(mention.tree.term))), len(mention.entry.form.text)

    slots: list[list[str | _Mention]] = [[word] for word in words]
    covered: set[Subtree] = set()
    for mention in sorted(_mentions(words, tree, names), key=order):
        span = range(mention.start, mention.end)
        if all(slots[each] == [words[each]] for each in span) and covered.isdisjoint(mention.tree.walk()):
            covered.update(mention.tree.walk())
            slots[mention.start : mention.end] = [[] for _ in span]
            slots[mention.start] = [mention, f"-{mention.ending}"] if mention.ending else [mention]
    return [each for slot in slots for each in slot]


def _at_hyphens(word: str) -> list[str]:
    """`kuş-u` and `texas'ta` are already cut, but `l'eau` is not."""
    stem, *suffixes = re.split(r"-|(?<=\w{3})['’]", word)
    return [word] if not all(suffixes) else [stem] * bool(stem) + [f"-{suffix}" for suffix in suffixes]


def _cut(sentences: Sequence[tuple[list[str], list[Constant]]]) -> dict[str, list[TrainingToken]]:
    """Each word's prefixes, stem and suffixes."""
    prefixes = find_prefixes(sentences)
    rest = {word: word.removeprefix("".join(found)) for word, found in prefixes.items()}
    cuts = cut_words([([rest[word] for word in words], constants) for words, constants in sentences])
    return {
        word: [
            *(TrainingToken(f"{prefix}-", f"{prefix}-") for prefix in prefixes[word]),
            TrainingToken(cuts[bare].stem, cuts[bare].root),
            *(TrainingToken(f"-{suffix}", suffix) for suffix in cuts[bare].suffixes),
        ]
        for word, bare in rest.items()
    }


def read_sentences(
    pairs: Sequence[Pair], seed: Sequence[Entry], wrapper: Constant | None, suffixes: bool
) -> list[TrainingSentence]:
    """Each pair, without the `wrapper` round its meaning. Without `suffixes`, words stay whole."""
    names: dict[Term, list[Entry]] = {}
    for entry in seed:
        if isinstance(entry.category, Atom):
            names.setdefault(entry.lf, []).append(entry)
    trees = [tree_of(pair.lf) for pair in pairs]
    trees = [tree_of(tree.arguments[0].term) if is_wrapped(tree, wrapper) else tree for tree in trees]
    rows = [
        [
            part
            for each in _with_names(written_words(pair), tree, names)
            for part in (_at_hyphens(each) if isinstance(each, str) else [each])
        ]
        for pair, tree in zip(pairs, trees, strict=True)
    ]
    stems = [[each for each in row if isinstance(each, str) and each[0] != "-"] for row in rows]
    constants = [[part.constant for part in tree.walk() if part.constant] for tree in trees]
    cuts = _cut(list(zip(stems, constants, strict=True))) if suffixes else {}
    sentences = []
    for row, tree in zip(rows, trees, strict=True):
        tokens, named = list[TrainingToken](), {}
        for each in row:
            if isinstance(each, _Mention):
                named[each.tree] = Named(len(tokens), each.entry)
                tokens.append(TrainingToken(each.entry.form.text, ""))
            elif each in cuts:
                tokens += cuts[each]
            else:
                tokens.append(TrainingToken(each, each.removeprefix("-")))
        sentences.append(TrainingSentence(tuple(tokens), tree, named, {}))
    _find_new_names(sentences)
    alike: dict[Hashable, list[TrainingSentence]] = {}
    for sentence in sentences:
        alike.setdefault(_pattern(sentence), []).append(sentence)
    return [replace(same[0], count=math.sqrt(len(same))) for same in alike.values()]


def _pattern(sentence: TrainingSentence) -> Hashable:
    names = {tree: each.entry.category for tree, each in sentence.named.items()}
    words = [token.text if token.root else "" for token in sentence.tokens]
    return *words, *names.values(), piece(sentence.tree, list(names))


def _find_new_names(sentences: Sequence[TrainingSentence]) -> None:
    """If the seed names most things like `!stateid !ohio`, then one token says all of `!stateid !utah`."""
    named = Counter(tree.head for sentence in sentences for tree in sentence.named)
    unnamed = Counter(tree.head for sentence in sentences for tree in sentence.unnamed())
    for sentence in sentences:
        for tree in sentence.unnamed():
            is_flat = all(
                each.constant and not each.arguments and each not in sentence.named for each in tree.arguments
            )
            if tree.arguments and is_flat and named[tree.head] >= unnamed[tree.head]:
                sentence.new_names[min(tree.arguments, key=lambda each: unnamed[each.head])] = tree


def is_wrapped(tree: Subtree, wrapper: Constant | None) -> bool:
    return tree.head == wrapper and len(tree.arguments) == 1 and not tree.binders
