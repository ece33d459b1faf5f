"""A trained MorphoGenLex lexicon with the vectors that segment words for it."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import exp, fsum
from pathlib import Path

from ccglab_bridge.ccg.categories import BACKWARD, Functor, atom
from ccglab_bridge.ccg.derivations import Derivation, Meaning
from ccglab_bridge.ccg.grammar import Entry, Grammar
from ccglab_bridge.ccg.names import symbol
from ccglab_bridge.ccg.parser import Parser
from ccglab_bridge.ccg.terms import Const, Term, affix
from ccglab_bridge.data.bundles import Bundles
from ccglab_bridge.data.corpus.vectors import read_vectors, write_vectors
from ccglab_bridge.data.schemes import RootedWord, Scheme, functions_of, read_scheme
from ccglab_bridge.data.splits import Segments
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import read_text, write_text
from ccglab_bridge.formats.ccglab_files import read_grammar, write_grammar
from ccglab_bridge.learners.diagnosis import MissExplainer
from ccglab_bridge.learners.model import Analysis, Generation, Query
from ccglab_bridge.learners.morphogenlex.choose import SplitSelector
from ccglab_bridge.learners.morphogenlex.genlex import root_entry, suffix_form
from ccglab_bridge.learners.morphogenlex.segment import Segmenter

_GRAMMAR, _VECTORS, _SCHEME, _SETTINGS = "grammar.ccg", "vectors.bin", "scheme.toml", "morphogenlex.json"


class MorphoGenLexModel:
    """It needs each word's lemma, and knows only words that have vectors.

    A model that could not keep all of a file's vectors has `spellings`: further words that it may generate.
    It cuts a word that its vectors cannot cut by the suffixes alone.
    """

    method = "morphogenlex"
    composition = None
    listed = ()
    needs_lemma = True
    needs_segments = False
    rows_used: int | None = None
    """How many rows gave a training pair; known only to a model that was just learned."""

    def __init__(
        self,
        grammar: Grammar,
        selector: SplitSelector,
        scheme: Scheme,
        bundles: Mapping[str, int],
        spellings: Collection[str] | None,
    ) -> None:
        self.grammar = grammar
        self._selector = selector
        self._spellings = None if spellings is None else frozenset(spellings)
        self._selectors = (
            [selector] if spellings is None else [selector, SplitSelector(Segmenter(None), selector.chains)]
        )
        self._scheme = scheme
        self._bundles = Bundles(scheme, bundles)

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.grammar)

    @cached_property
    def _misses(self) -> MissExplainer:
        return MissExplainer(self.grammar)

    def _known_root(self, word: RootedWord) -> Entry | None:
        new = root_entry(word)
        entries = self._parser.lexicon.get(new.form, ())
        return next((each for each in entries if (each.category, each.lf) == (new.category, new.lf)), None)

    def _bare_words(self, form: str, lemma: str | None) -> list[RootedWord]:
        """The word under each class that its lemma may have; the lexicon settles it where it can."""
        if lemma is None:
            raise InputError("a MorphoGenLex model needs the lemma: use --lemma, or word<TAB>lemma")
        words = [word for each in self._scheme.classes if (word := each.bare_word(form, lemma))]
        return [word for word in words if self._known_root(word)] or words

    def _meanings(
        self, word: RootedWord, segments: Segments, best: int, lf: Term | None = None
    ) -> Sequence[Meaning]:
        # A new root takes the weight that every entry starts with.
        root = self._known_root(word) or root_entry(word)
        suffixes = [self._parser.lexicon.get(suffix_form(suffix), []) for suffix in segments[1:]]
        return self._parser.parse_entries([[root], *suffixes], best=best, lf=lf).meanings

    def _segmentations(
        self, words: list[RootedWord], given: Sequence[str] | None
    ) -> list[tuple[RootedWord, Segments]]:
        if given:
            return [(replace(word, stem=given[0]), tuple(given)) for word in words]
        if bare := [word for word in words if word.form == word.root]:
            return [(word, (word.form,)) for word in bare]
        for selector in self._selectors:
            if chosen := [(word, split) for word in words if (split := selector.choose(word))]:
                chosen.sort(key=lambda pair: selector.order(*pair))
                return [(word, split.segments) for word, split in chosen]
        return []

    def analyze(
        self,
        word: str,
        lemma: str | None = None,
        segments: Sequence[str] | None = None,
        best: int = 3,
        unseen: bool = False,
    ) -> list[Analysis]:
        for found, cut in self._segmentations(self._bare_words(word, lemma), segments):
            if meanings := self._meanings(found, cut, best):
                return [
                    Analysis(
                        found.lemma,
                        cut,
                        self._bundles.tags(found.category, functions_of(meaning.lf)),
                        meaning.lf,
                        meaning.probability,
                    )
                    for meaning in meanings
                ]
        return []

    def expect(self, queries: Iterable[Query]) -> None:
        """It has nothing to do ahead."""

    def attested(self, word: str) -> list[Analysis]:
        return []

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        """Why no split of `word` was chosen, or else why its entries do not combine."""
        words = self._bare_words(word, lemma)
        if not words:
            return f"{word} does not start with the root of {lemma}"
        splits = [] if segments else self._selectors[-1].splits(words[0])
        if splits and not splits[0].kept:
            return f"no split is kept; the best is {'-'.join(splits[0].segments)}: {splits[0].reason}"
        return self._misses.explain(word, lemma, segments)

    def derive(self, analysis: Analysis) -> Derivation | None:
        words = self._bare_words("".join(analysis.segments), analysis.lemma)
        for word, cut in self._segmentations(words, analysis.segments):
            for meaning in self._meanings(word, cut, 1, analysis.lf):
                return meaning.derivation
        return None

    def _scored_forms(self, word: RootedWord) -> Iterator[tuple[str, float]]:
        """The stem with each trained chain of suffixes that can bear the functions and passes Algorithm 1."""
        base, vectors = atom(word.category), self._selector.segmenter.vectors or ()
        wanted = [(Functor(base, BACKWARD, base), affix([Const(symbol(name))])) for name in word.functions]
        for category, *suffixes in self._selector.chains:
            form = word.stem + "".join(suffixes)
            is_word = form in vectors or form in (self._spellings or ())
            if category != word.category or len(suffixes) != len(wanted) or not is_word:
                continue
            weights = [
                entry.weight
                for suffix, meaning in zip(suffixes, wanted, strict=True)
                for entry in self._parser.lexicon.get(suffix_form(suffix), ())
                if (entry.category, entry.lf) == meaning
            ]
            if (
                len(weights) == len(wanted)
                and self._selectors[-1].segmenter.judge(word, (word.stem, *suffixes)).kept
            ):
                yield form, fsum(weights)

    def outline(self, analysis: Analysis) -> None:
        """Only parsing shows a derivation's shape."""

    def generate(self, lemma: str, tags: str, best: int = 1, intact: bool = False) -> list[Generation]:
        """The thesis does not generate; this ranks words that have vectors by their suffixes' weights."""
        meaning = self._scheme.functions(tags)
        if isinstance(meaning, str):
            return []
        word_class, functions = meaning
        if not functions:
            return [Generation(word_class.root(lemma), 1.0)]
        root = word_class.root(lemma)
        words = [
            RootedWord(stem, lemma, root, stem, word_class.category, functions)
            for stem in word_class.stems(root)
        ]
        scores = dict(sorted(scored for word in words for scored in self._scored_forms(word)))
        ranked = sorted(scores, key=lambda form: -scores[form])
        shares = [exp(scores[form] - scores[ranked[0]]) for form in ranked]
        total = fsum(shares)
        return [Generation(form, share / total) for form, share in zip(ranked[:best], shares, strict=False)]

    def explain_form(self, lemma: str, tags: str) -> str:
        if isinstance(meaning := self._scheme.functions(tags), str):
            return meaning
        return f"no trained chain of suffixes gives {lemma!r} the tags {tags} in a word that has a vector"

    def save(self, folder: Path) -> None:
        segmenter = self._selector.segmenter
        settings = {
            "threshold": segmenter.threshold,
            "chains": sorted(self._selector.chains),
            "bundles": self._bundles.counts,
            "spellings": None if self._spellings is None else sorted(self._spellings),
        }
        assert segmenter.vectors is not None
        write_grammar(self.grammar, folder / _GRAMMAR)
        write_vectors(segmenter.vectors, folder / _VECTORS)
        write_text(folder / _SCHEME, self._scheme.source)
        write_text(folder / _SETTINGS, json.dumps(settings, ensure_ascii=False) + "\n")


def load(folder: Path) -> MorphoGenLexModel:
    settings = json.loads(read_text(folder / _SETTINGS))
    segmenter = Segmenter(read_vectors(folder / _VECTORS), settings["threshold"])
    selector = SplitSelector(segmenter, frozenset(map(tuple, settings["chains"])))
    return MorphoGenLexModel(
        read_grammar(folder / _GRAMMAR),
        selector,
        read_scheme(folder / _SCHEME),
        settings["bundles"],
        settings.get("spellings"),
    )
