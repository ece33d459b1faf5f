"""A learner's model behind the spelling of its training table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from ccglab_bridge import limits
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.collector import long_lived
from ccglab_bridge.data.conventions import Conventions
from ccglab_bridge.data.folding import is_plain
from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.punctuation import is_punctuation
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.data.text import tidy
from ccglab_bridge.errors import InputError
from ccglab_bridge.learners.model import Analysis, Composition, Generation, LearnedModel, ParadigmCell
from ccglab_bridge.learners.remembered import Remembered
from ccglab_bridge.learners.stem_cuts import SPARE
from ccglab_bridge.learners.tagset import AskedTags, Tagset
from ccglab_bridge.learners.typed_words import TypedWords

if TYPE_CHECKING:
    from ccglab_bridge.learners.context.model import ContextModel

_REMEMBERED_BUNDLES = 1 << 14
_REMEMBERED_WORDS = 1 << 14
"""Running text repeats its words."""
_READ_AHEAD = 1 << 15


@dataclass(frozen=True)
class Model:
    """What `learn` and `load_model` give. It takes words as people type them, and spells as its table."""

    learned: LearnedModel
    """The learner's own model, which sees normal text only."""
    spelling: Normalizer = field(default_factory=Normalizer)
    forms: frozenset[str] = frozenset()
    """The normal forms of the training table."""
    bundles: tuple[Tags, ...] = ()
    """The tag bundles of the training table."""
    context: "Callable[[], ContextModel] | None" = None
    """Gives what chooses among a word's readings in a sentence, if the model learned from sentences."""

    @classmethod
    def of(cls, learned: LearnedModel, rows: Sequence[Row], spelling: Normalizer | None = None) -> "Model":
        """`learned`, which was trained on the normal spelling of `rows`."""
        spelling = spelling or Normalizer.of(rows)
        forms = frozenset(spelling.normal(row.form) for row in rows)
        return cls(learned, spelling, forms, tuple(sorted({row.tags for row in rows})))

    def extended(self, learned: LearnedModel, rows: Sequence[Row]) -> "Model":
        """`learned`, which added `spelling.normal_rows(rows)` to this model's own. The new rows win."""
        added = Model.of(learned, rows, self.spelling.extended(rows))
        bundles = tuple(sorted({*self.bundles, *added.bundles}))
        return replace(added, forms=self.forms | added.forms, bundles=bundles)

    def with_conventions(self, conventions: Conventions) -> "Model":
        return replace(self, spelling=replace(self.spelling, conventions=conventions))

    @property
    def method(self) -> str:
        return self.learned.method

    @property
    def needs_lemma(self) -> bool:
        return self.learned.needs_lemma

    @property
    def needs_segments(self) -> bool:
        return self.learned.needs_segments

    @property
    def grammar(self) -> Grammar:
        return self.learned.grammar

    def analyze(
        self,
        word: str,
        lemma: str | None = None,
        segments: Sequence[str] | None = None,
        best: int = 3,
        unseen: bool = False,
    ) -> list[Analysis]:
        """The `best` readings of `word`, best first. A `lemma` or `segments`, if given, must be theirs.

        With `unseen`, it answers as if the training table had not had this word.
        """
        return list(self._analyses(word, lemma, tuple(segments) if segments else None, best, unseen))

    def analyze_all(self, words: Iterable[str], best: int = 3) -> Iterator[list[Analysis]]:
        """`analyze` for each word in turn. It is quicker, since a second core searches ahead."""
        words, current = iter(words), list[str]()

        def analysed(some: list[str]) -> Iterable[tuple[Analysis, ...]]:
            return (self._analyze(word, None, None, best, False) for word in some)

        remembered = Remembered(analysed, _READ_AHEAD)
        while (following := list(islice(words, _READ_AHEAD))) or current:
            with long_lived():
                self.expect(remembered.lacking(following))
                try:
                    answers: Iterable[tuple[Analysis, ...]] = remembered(current)
                except InputError:
                    # One by one, so that the words before the refused one get theirs.
                    answers = analysed(current)
            yield from map(list, answers)
            current = following

    def expect(self, words: Iterable[str]) -> None:
        """Say which words will be analysed next without a lemma. No answer depends on it."""
        self.learned.expect(chain.from_iterable(map(self._typed.queries, dict.fromkeys(words))))

    @cached_property
    def _analyses(
        self,
    ) -> Callable[[str, str | None, tuple[str, ...] | None, int, bool], tuple[Analysis, ...]]:
        return lru_cache(_REMEMBERED_WORDS)(self._analyze)

    def _analyze(
        self, word: str, lemma: str | None, segments: tuple[str, ...] | None, best: int, unseen: bool
    ) -> tuple[Analysis, ...]:
        """A tuple, since the garbage collector would keep visiting a remembered list."""
        if lemma or segments or not self._is_ordinary(word):
            found = self._typed.analyses(word, lemma, segments, best, unseen)
            return tuple(self._typed.with_cited_lemma(found, word, lemma, segments, best) if lemma else found)
        return tuple(self._typed.plain_analyses(word, best, unseen))

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        """Why `analyze` finds nothing for these arguments."""
        spelling = self.spelling
        if is_punctuation(word):
            return "it is punctuation"
        query = (
            spelling.normal(self._typed.unpunctuated(tidy(word))),
            lemma and spelling.normal(lemma),
            spelling.normal_segments(segments or ()),
        )
        return self.learned.explain(*query)

    def explain_form(self, lemma: str, tags: str) -> str:
        """Why `generate` finds nothing for these arguments."""
        if unknown := self.unknown_tags(tags):
            known = " ".join(sorted(self._tagset.tags))
            return f"the training table has no tag {' or '.join(unknown)}; its tags are {known}"
        own, _, reversed_pair = self._asked(tags)
        if reversed_pair:
            return "the training table has {} only after {}, and their order changes the meaning".format(
                *reversed_pair
            )
        stem, _ = self.spelling.conventions.own_lemma(self.spelling.normal(lemma), own.part_of_speech)
        return self.learned.explain_form(stem, own)

    def knows(self, lemma: str) -> bool:
        """Whether the training table or a dictionary had this lemma."""
        lemmas, listed = self.spelling.lemmas, self.learned.listed
        return lemma in lemmas or (normal := self.spelling.normal(lemma)) in lemmas or normal in listed

    def derive(self, analysis: Analysis) -> Derivation | None:
        """The derivation of an analysis; of `1990'da`, that of the word as it is read."""
        return self.learned.derive(structs.replace(analysis, lemma=self.spelling.normal(analysis.lemma)))

    def generate(self, lemma: str, tags: str, best: int = 1) -> list[Generation]:
        """The `best` forms of `lemma` with `tags`, best first; none for a tag that the table never used."""
        spelling, normal = self.spelling, self._typed.normal(lemma, "lemma")
        tags, unknown, reversed_pair = self._asked(tags)
        if unknown or reversed_pair:
            return []
        typed = lemma if lemma == normal else tidy(lemma)
        if (own := spelling.conventions.own_lemma(normal, tags.part_of_speech)[0]) != normal:
            typed = normal = own
        way = spelling.way_of(normal, tags, typed)
        kept = spelling.kept_forms
        if forms := kept.get((typed, tags)) or kept.get((way.lemma if way else normal, tags)):
            return [Generation(form, 1 / len(forms)) for form in forms[:best]]
        if way is None and normal in spelling.lemmas and normal.isalpha() and not spelling.in_capitals:
            return self.learned.generate(normal, tags, best)
        if spoken := spelling.conventions.spoken_as(stem := way.stem if way else typed):
            mark, start = spelling.apostrophes[0], len(spoken.stem)
            return [
                Generation(stem + mark * (len(each.form) > start) + each.form[start:], each.probability)
                for each in self.learned.generate(spoken.stem, tags, best)
            ]
        # Forms that differ in a name's last letter alone are written alike.
        chances: dict[str, float] = {}
        marked = way is not None and way.marked
        found = self.learned.generate(normal, tags, best + SPARE * marked, marked)
        # A name keeps the vowel that a common word would lose: Emir'e, emre.
        whole = [each for each in found if marked and each.form.startswith(normal[:-1])]
        total = sum(each.probability for each in whole) or 1.0
        for each in whole or found:
            form = spelling.form_as_written(each.form, typed, tags)
            chances[form] = chances.get(form, 0.0) + each.probability / total
        return [Generation(*each) for each in sorted(chances.items(), key=lambda each: -each[1])[:best]]

    def paradigm(self, lemma: str, tags: str = "") -> list[ParadigmCell]:
        """The table of a lemma's forms that have `tags`, row by row, the simplest rows first."""
        own = self.table_tags(tags, reorder=False)
        if tags and self.unknown_tags(tags):
            raise InputError(self.explain_form(lemma, tags))
        normal = self._typed.normal(lemma, "lemma")
        if not self.knows(lemma):
            normal, category = self.spelling.conventions.own_lemma(normal, own.part_of_speech or None)
            own = own or Tags(category or "")
        cells = ((cell, self.generate(lemma, cell.tags)) for cell in self.composition.paradigm(normal, own))
        return [replace(cell, form=forms[0].form) for cell, forms in cells if forms]

    @property
    def composition(self) -> Composition:
        """The model's morphemes and its transducer."""
        if self.learned.composition is None:
            raise InputError(f"a {self.method} model has only a lexicon to show; this needs a lattice model")
        return self.learned.composition

    def save(self, folder: Path) -> None:
        self.learned.save(folder)

    def table_tags(self, tags: str, reorder: bool = True) -> Tags:
        """A bundle in the table's letter case and separator, and in its order where order means nothing."""
        return self._asked(tags).tags if reorder else self._tagset.respelled(tags)

    def unknown_tags(self, tags: str) -> list[str]:
        """The tags of a bundle that the table never used."""
        return list(self._asked(tags).unknown)

    @cached_property
    def _typed(self) -> TypedWords:
        return TypedWords(self.learned, self.spelling, self.forms)

    @cached_property
    def _tagset(self) -> Tagset:
        return Tagset(self.bundles)

    @cached_property
    def _asked(self) -> Callable[[str], AskedTags]:
        tagset, conventions, any_known = self._tagset, self.spelling.conventions, bool(self.bundles)

        @lru_cache(_REMEMBERED_BUNDLES)
        def asked(typed: str) -> AskedTags:
            tags = tagset.respelled(typed)
            tags = tagset.reordered(Tags(conventions.own_bundle(tags), tags.separator))
            unknown = tuple(tag for tag in tags.features if any_known and tag not in tagset.tags)
            return AskedTags(tags, unknown, tagset.reversed_valency(tags))

        return asked

    def _is_ordinary(self, word: str) -> bool:
        """Whether the learner can take `word` as it is, and its spelling says nothing more."""
        return is_plain(word) and len(word) <= limits.WORD_LETTERS and word not in self.spelling.kept_by_form
