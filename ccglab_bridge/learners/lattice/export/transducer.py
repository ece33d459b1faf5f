"""The model as a weighted transducer in AT&T format, for foma and HFST.

The inflector is asked for enough words to show every step, and the steps are joined wherever two words have
the same morph after the same vowel, in one inflection class. So `ev-ler-de` and `el-ler-im` also give
`ev-ler-im`. Lemmas that inflect alike share their steps. A flag diacritic remembers a word's prefixes until
its suffixes are read.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from math import log
from typing import NamedTuple

from ccglab_bridge import progress
from ccglab_bridge.data.tags import CLOSE, Tags
from ccglab_bridge.learners.lattice.edits import Change, change_of
from ccglab_bridge.learners.lattice.factors import Factors
from ccglab_bridge.learners.lattice.morphemes import Glosser
from ccglab_bridge.learners.lattice.segmented import Morph, Pattern, SegmentedWord

_EPSILON = "@0@"
_ESCAPES = {" ": "@_SPACE_@"}
_PROBES = 24
"""How many bundles at most decide which lemmas inflect alike."""
_START, _STEMS, _FINAL = "start", "stems", "final"


class _Path(NamedTuple):
    source: Hashable
    target: Hashable
    upper: tuple[str, ...]
    lower: tuple[str, ...]


class _Transducer:
    """Its arcs carry strings, until they are written."""

    def __init__(self, factors: Factors, glosser: Glosser) -> None:
        self._factors = factors
        self.glosser = glosser
        self.paths: dict[_Path, float] = {}
        self._prefixes: dict[Hashable, int] = {}
        self._steps: Counter[tuple[Hashable, Hashable]] = Counter()
        for pattern, count in factors.patterns.items():
            self._steps.update(dict.fromkeys(self._steps_of(pattern), count))
        self._totals: Counter[Hashable] = Counter()
        for (before, _), count in self._steps.items():
            self._totals[before] += count

    def _steps_of(self, pattern: Pattern) -> list[tuple[Hashable, Hashable]]:
        """Each pair of neighbouring morphemes, from the class to the word's end."""
        gloss = self.glosser.gloss(*pattern)
        suffixes = [
            tags for tags, morph in zip(gloss.morphs, pattern.morphs, strict=True) if not morph.slot.prefix
        ]
        rest = gloss.morphs[len(suffixes) :]
        return list(pairwise([pattern.tags.tokens[0], gloss.stem, *suffixes, (_FINAL, rest)]))

    def _cost(self, step: tuple[Hashable, Hashable]) -> float:
        return -log((self._steps[step] + 0.1) / (self._totals[step[0]] + 1))

    def add_stem(self, lemma: str, stem: str, target: Hashable, cost: float) -> None:
        self.paths[_Path(_STEMS, target, tuple(lemma), tuple(stem))] = cost

    def add_affixes(self, source: Hashable, word: SegmentedWord) -> None:
        """The word's path onward from its stem, which ends at `source`."""
        phonology, gloss = self._factors.alignment.phonology, self.glosser.gloss(word.tags, word.morphs)
        suffixes = [morph for morph in word.morphs if not morph.slot.prefix]
        prefixes = "".join(morph.written(word.lemma) for morph in reversed(word.morphs[len(suffixes) :]))
        number = self._prefixes.setdefault(prefixes, len(self._prefixes) + 1)
        setting, flag = f"@P.prefix.{number}@", f"@R.prefix.{number}@"
        self.paths[_Path(_START, _STEMS, (setting,), (setting, *prefixes))] = 0.0
        costs = list(map(self._cost, self._steps_of(Pattern(word.tags, word.morphs))))
        outer = tuple(tag for tags in gloss.morphs[len(suffixes) :] for tag in tags)
        state: Hashable = source, number, outer, gloss.stem
        self.paths[_Path(source, state, (flag, *_symbols(gloss.stem)), (flag,))] = costs[0]
        letters, word_class = word.stem, self._factors.classes.class_of(word.tags)
        course = number, outer, self._factors.inflection_class(word.lemma, word_class)
        for morph, tags, cost in zip(suffixes, gloss.morphs, costs[1:], strict=False):
            letters += morph.written(word.lemma)
            vowels = phonology.vowels_of(letters)
            reached = course, morph, tags, vowels[-1:], "" if morph.text.isprintable() else word.lemma
            self.paths[_Path(state, reached, _symbols(tags), tuple(morph.written(word.lemma)))] = cost
            state = reached
        self.paths[_Path(state, _FINAL, _symbols(outer), ())] = costs[-1]

    def lines(self) -> Iterator[str]:
        numbers: dict[Hashable, int] = {_START: 0}
        written: set[Hashable] = set()
        for (source, target, upper, lower), cost in sorted(
            self.paths.items(), key=lambda each: each[0].source != _START
        ):
            pairs = list(zip_longest(upper, lower, fillvalue=_EPSILON))
            # Paths from one state share their beginnings, so a last empty arc carries each one's weight.
            for at, (above, below) in enumerate([*pairs, (_EPSILON, _EPSILON)]):
                last = at == len(pairs)
                start = numbers.setdefault((source, *pairs[:at]) if at else source, len(numbers))
                end = numbers.setdefault(target if last else (source, *pairs[: at + 1]), len(numbers))
                if (start, end) not in written:
                    written.add((start, end))
                    symbols = "\t".join(_ESCAPES.get(each, each) for each in (above, below))
                    yield f"{start}\t{end}\t{symbols}\t{cost if last else 0:.3f}\n"
        yield f"{numbers[_FINAL]}\t0.000\n"


def _symbols(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple("+" + tag.removesuffix("(").replace(" ", "_") for tag in tags if tag != CLOSE)


def att_text(factors: Factors, glosser: Glosser) -> str:
    """Above: the lemma, then `+TAG` for each tag in the order of its morphs. Below: the form."""
    transducer, lemmas = _Transducer(factors, glosser), factors.lemmas
    by_class = defaultdict(list)
    for lemma, counts in factors.printed_lemmas.items():
        for word_class in counts:
            by_class[word_class].append(lemma)
    with progress.task("Inflecting the lemmas", sum(map(len, by_class.values()))) as advance:
        for word_class, members in by_class.items():
            patterns = [
                each
                for each, _ in factors.patterns.most_common()
                if factors.classes.class_of(each.tags) == word_class
            ]
            _add_class(transducer, factors, word_class, members, patterns)
            advance(len(members))
    for word in factors.alignment.words:
        source = word.lemma, word.stem, factors.classes.class_of(word.tags)
        if word.outlier or _inflected(factors, word.lemma, word.tags).form != word.form:
            transducer.add_stem(word.lemma, word.stem, source, -lemmas.log_probability(word.lemma, source[2]))
            transducer.add_affixes(source, word)
    return "".join(transducer.lines())


def _add_class(
    transducer: _Transducer,
    factors: Factors,
    word_class: str,
    lemmas: Sequence[str],
    patterns: Sequence[Pattern],
) -> None:
    phonology = factors.alignment.phonology

    def exponents(morphs: Sequence[Morph]) -> list[Hashable]:
        return [(slot, phonology.skeleton(text)) for slot, text in morphs]

    def steps(pattern: Pattern) -> list[Hashable]:
        """A morph is another step if other silent tags come with it."""
        glossed = zip(exponents(pattern.morphs), transducer.glosser.gloss(*pattern).morphs, strict=True)
        return [*pairwise([pattern.tags.tokens[1:2], *glossed, pattern.tags.tokens[-1]])]

    probes = _covering(patterns, lambda each: [tuple(morph.slot for morph in each.morphs[:1])])[:_PROBES]
    openings = _covering(
        patterns,
        lambda each: [
            (
                *exponents(each.morphs[:1]),
                *[morph.slot for morph in each.morphs[1:2]],
                *exponents([morph for morph in each.morphs if morph.slot.prefix]),
            ),
            *([] if each.morphs else [each.tags]),
        ],
    )
    every_step = _covering(patterns, steps)
    alike: dict[Hashable, list[str]] = defaultdict(list)
    for lemma in lemmas:
        words = [_inflected(factors, lemma, tags) for tags in probes]
        copies = any(not morph.text.isprintable() for word in words for morph in word.morphs)
        forms = [(change_of(lemma, word.stem), word.morphs) for word in words]
        alike[lemma * copies, factors.inflection_class(lemma, word_class), *forms].append(lemma)
    vowels_seen = set()
    for members in sorted(alike.values(), key=len, reverse=True):
        model = members[0]
        vowel = (
            phonology.vowels_of(_inflected(factors, model, probes[-1]).stem)[-1:],
            phonology.kind(model[-1]),
            factors.inflection_class(model, word_class),
        )
        changes: set[Change] = set()
        for tags in dict.fromkeys([*probes, *openings, *([] if vowel in vowels_seen else every_step)]):
            word = _inflected(factors, model, tags)
            changes.add(change := change_of(model, word.stem))
            transducer.add_affixes((word_class, model, change), word)
        vowels_seen.add(vowel)
        for lemma in members:
            cost = -factors.lemmas.log_probability(lemma, word_class)
            for change in sorted(changes):
                if stem := change.apply(lemma):
                    transducer.add_stem(lemma, stem, (word_class, model, change), cost)


def _covering(patterns: Sequence[Pattern], traits: Callable[[Pattern], list[Hashable]]) -> list[Tags]:
    """The bundles of the first patterns that, between them, show every trait."""
    shown: set[Hashable] = set()
    bundles: dict[Tags, None] = {}
    for pattern in patterns:
        if not shown.issuperset(own := traits(pattern)):
            shown.update(own)
            bundles[pattern.tags] = None
    return list(bundles)


def _inflected(factors: Factors, lemma: str, tags: Tags) -> SegmentedWord:
    best = factors.inflector.inflections(lemma, tags)[0]
    return SegmentedWord(lemma, tags, 1, best.stem, best.morphs)
