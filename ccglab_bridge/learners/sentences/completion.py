"""Completing a hand-written grammar with the fewest entries, made like those that it has.

This is GENLEX (Zettlemoyer and Collins 2005) with the seed's own entries for templates. From
`sleeps := S\\NP[num=sg] : \\x.!sleep x`, the pair `ada barks : !bark !ada` tries every unknown word, and
every new stem or suffix in it, as `S\\NP[num=sg] : \\x.!bark x`. The best derivation of the pair's meaning
says which to keep. It has the fewest new entries, and those that most pairs could use.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from ccglab_bridge import progress
from ccglab_bridge.ccg.categories import Category, singletons, size
from ccglab_bridge.ccg.chart.forest import Lexeme
from ccglab_bridge.ccg.chart.inside import Inside
from ccglab_bridge.ccg.chart.lf_forest import with_lf
from ccglab_bridge.ccg.grammar import Entry, Grammar, Pair
from ccglab_bridge.ccg.names import Name, fold, literal, symbol
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import constants, discards
from ccglab_bridge.ccg.written import Cutter, EntriesByLetters
from ccglab_bridge.errors import LimitError
from ccglab_bridge.learners.sentences.kinds import SENTENCE
from ccglab_bridge.learners.sentences.meanings import constants_of
from ccglab_bridge.learners.sentences.new_categories import LexicalSign, Slot, signs_of_gap, slots_of
from ccglab_bridge.learners.sentences.templates import Templates, is_suffix
from ccglab_bridge.learners.sentences.tokens import lower_case, written_words
from ccglab_bridge.learners.sentences.weights import lexemes_of

_NEW = -1
"""The key of an entry that is only being tried."""
_ENTRY_COST = 100.0
_SUPPORT = 5.0
"""For each log of the number of pairs that could use an entry."""
_SPELLED_ALIKE = 3.0
_SHORTEST_STEM = 2


def _tried_among(lexemes: Iterable[Lexeme]) -> list[Entry]:
    items = [each.item for each in lexemes if each.item.key == _NEW]
    return list(dict.fromkeys(each.reweighted(1.0) for each in items if isinstance(each, Entry)))


class _Completer:
    def __init__(self, seed: Grammar, pairs: Sequence[Pair]) -> None:
        self.added: list[Entry] = []
        self._rules = seed.unary_rules
        self._first_key = max(each.key for each in seed.items) + 1
        self._scoring = replace(
            seed.scoring, estimator="likelihood", segment=True, skip_unknown=False, guess_unknown=False
        )
        self._entries, self._templates = EntriesByLetters(), Templates()
        self._shapes: Counter[tuple[Category, bool]] = Counter()
        self._habits: Counter[Slot] = Counter()
        self._parser = lru_cache(1)(self._new_parser)
        for each in seed.entries:
            self._add(each, is_template=not discards(each.lf) and not any(singletons(each.category)))
        self._suffixes = Cutter(
            [replace(seed.entries[0], form=symbol("x")), *filter(is_suffix, seed.entries)]
        )
        self._has_suffixes = any(map(is_suffix, seed.entries))
        self._support: Counter[Entry] = Counter()
        self._wholes = Counter(whole for pair in pairs if (whole := self.category_of(pair)))

    def _add(self, entry: Entry, is_template: bool) -> None:
        self._entries.add(entry)
        self._shapes[entry.category, is_suffix(entry)] += 1
        self._habits.update(slots_of(entry.category))
        if is_template:
            self._templates.add(entry)
        self._parser.cache_clear()

    def _new_parser(self, words: tuple[Name, ...]) -> Parser:
        return Parser(Grammar((*self._entries.within(words), *self._rules), self._scoring))

    def category_of(self, pair: Pair) -> Category | None:
        """None if the grammar so far does not give the pair its meaning."""
        try:
            meanings = self._parser(pair.words).parse(pair.words, 1, pair.lf).meanings
        except LimitError:
            return None
        return meanings[0].category if meanings else None

    def unknown(self, pair: Pair) -> list[str]:
        return [lower_case(word.text) for word in self._parser(pair.words).unknown(pair.words)]

    def _forms(self, pair: Pair, word: str) -> Iterator[str]:
        """The word itself, a new stem before known suffixes, or a new suffix after what is known."""
        yield word
        for at in range(_SHORTEST_STEM, len(word)) if self._has_suffixes else ():
            stem, ending = word[:at], word[at:]
            if not stem[-1].isalnum():
                continue
            if not self._suffixes.cut([symbol(f"x{ending}")]).unknown:
                yield stem
            if not self._parser(pair.words).unknown([literal(stem)]):
                ends = range(1, len(ending) + 1)
                rests = (end for end in ends if not self._suffixes.cut([symbol(f"x{ending[end:]}")]).unknown)
                yield from ("-" + suffix for end in rests if (suffix := ending[:end].strip("-'’")))

    def _like_the_seed(self, pair: Pair, words: Iterable[str]) -> dict[Entry, float]:
        """Entries to try for `words`, each with how likely it looks."""
        signs, found = self._templates.filled_with(constants_of(pair.lf)), {}
        for form in dict.fromkeys(form for word in words for form in self._forms(pair, word)):
            beginning = fold(form.lstrip("-"))[:3]
            for each in signs:
                if each.is_suffix == form.startswith("-"):
                    is_alike = any(
                        fold(constant.name.text)[:3] == beginning for constant in constants(each.lf)
                    )
                    # Of two stems that would do, the shorter leaves more to the seed's suffixes.
                    looks = math.log(self._shapes[each.category, each.is_suffix]) - len(form) / 10
                    entry = Entry(_NEW, literal(form), each.tag, each.category, each.lf)
                    found[entry] = looks + _SPELLED_ALIKE * is_alike
        return found

    def _of_new_category(self, pair: Pair, word: str) -> dict[Entry, float]:
        written = written_words(pair)
        if word not in written:
            return {}
        words = tuple(map(literal, written))
        whole = LexicalSign(max(self._wholes, key=self._wholes.__getitem__, default=SENTENCE), pair.lf)
        signs = signs_of_gap(self._parser(words), words, written.index(word), whole, self._habits)
        return {
            Entry(_NEW, literal(word), symbol("new"), *sign): -size(sign.category)
            - len(constants(sign.lf))
            - rank / 1000
            for rank, sign in enumerate(signs)
        }

    def _derive(self, pair: Pair, tried: dict[Entry, float]) -> tuple[list[Entry], list[Entry]]:
        """Those of `tried` that are in the best derivation of the pair's meaning, and those in any."""
        own = [each.reweighted(0) for each in self._parser(pair.words).grammar.entries]
        new = [
            each.reweighted(looks + _SUPPORT * math.log(self._support[each] + 1) - _ENTRY_COST)
            for each, looks in tried.items()
        ]
        rules = [each.reweighted(-1) for each in self._rules]
        parser = Parser(Grammar((*own, *new, *rules), self._scoring))
        gold = with_lf(parser.chart, parser.pack(pair.words), pair.lf)
        # A sentence should be of a category that the seed's sentences have.
        roots = [
            root for root in gold.forest.roots if parser.chart.category(root) in self._wholes
        ] or gold.forest.roots
        if not roots:
            return [], []
        best = lexemes_of(Inside(parser.chart, gold.lexemes).over(roots).best)
        return _tried_among(best), _tried_among(each for column in gold.columns for each in column.lexemes)

    def count_support(self, pairs: Iterable[Pair]) -> None:
        support: Counter[Entry] = Counter()
        for pair in pairs:
            with suppress(LimitError):
                support.update(self._derive(pair, self._like_the_seed(pair, self.unknown(pair)))[1])
        self._support = support

    def _attempts(self, pair: Pair) -> Iterator[list[Entry]]:
        unknown = self.unknown(pair)
        if unknown:
            yield self._derive(pair, self._like_the_seed(pair, unknown))[0]
        if len(unknown) == 1:
            yield self._derive(pair, self._of_new_category(pair, unknown[0]))[0]
        # One known word may lack a reading. More than that is likelier to be a mistake in the pair.
        entries = self._derive(pair, self._like_the_seed(pair, written_words(pair)))[0]
        if len(entries) <= len(unknown) + 1:
            yield entries

    def explain(self, pair: Pair) -> bool:
        """Add what the pair needs, and say whether anything would do."""
        if self.category_of(pair):
            return True
        try:
            entries = next(filter(None, self._attempts(pair)), [])
        except LimitError:
            return False
        for each in entries:
            self.added.append(replace(each, key=self._first_key + len(self.added)))
            self._add(self.added[-1], is_template=True)
        return bool(entries)


def complete(seed: Grammar, pairs: Sequence[Pair]) -> tuple[list[Entry], list[Pair]]:
    """The entries that `pairs` need beyond `seed`, and the pairs that keep an unknown word."""
    completer = _Completer(seed, pairs)
    waiting = [pair for pair in pairs if not completer.category_of(pair)]
    completer.count_support(waiting)
    with progress.task("Completing the grammar", len(waiting)) as advance:
        # The pairs that leave least to guess come first, and may settle words for the others.
        failed = []
        for pair in sorted(
            waiting, key=lambda pair: (len(completer.unknown(pair)) or math.inf, len(pair.words))
        ):
            if not completer.explain(pair):
                failed.append(pair)
            advance(1)
    return completer.added, [
        pair for pair in failed if not completer.explain(pair) and completer.unknown(pair)
    ]
