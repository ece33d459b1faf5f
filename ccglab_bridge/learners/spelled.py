"""A learner's model behind the spelling of its training table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ccglab_bridge import limits
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.data.casing import Spelling
from ccglab_bridge.data.rows import Row, split_tags, tag_separator
from ccglab_bridge.data.tables import tidy_tags
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.learners.misses import MissExplainer
from ccglab_bridge.learners.model import Analysis, Generation, Model

# What Python makes of the bytes of a command line that are not UTF-8.
_UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class SpelledModel:
    """A `Model` that takes words as people type them, and answers as its table spells."""

    learned: Model
    """The learner's own model, which sees normal text only."""
    spelling: Spelling = field(default_factory=Spelling)
    forms: frozenset[str] = frozenset()
    """The normal forms of the training table."""
    bundles: tuple[str, ...] = ()
    """The tag bundles of the training table."""

    @classmethod
    def of(cls, learned: Model, rows: Sequence[Row], spelling: Spelling | None = None) -> "SpelledModel":
        """`learned`, which was trained on the normal spelling of `rows`."""
        spelling = spelling or Spelling.of(rows)
        forms = frozenset(spelling.normal(row.form) for row in rows)
        return cls(learned, spelling, forms, tuple(sorted({row.tags for row in rows})))

    @property
    def method(self) -> str:
        return self.learned.method

    @property
    def grammar(self) -> Grammar:
        return self.learned.grammar

    def analyze(
        self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None, best: int = 3
    ) -> list[Analysis]:
        spelling, normal = self.spelling, self._normal(word, "word")
        cut = spelling.normal_segments(segments) if segments else None
        if cut and "".join(cut) != normal:
            raise InputError(f"the segments {' '.join(cut)!r} do not spell {word!r}")
        analyses = self.learned.analyze(normal, self._normal(lemma, "lemma") if lemma else None, cut, best)
        typed = lemma or word
        if typed == normal and not spelling.written:
            return analyses
        return [
            each
            if (written := spelling.lemma_as_written(each.lemma, each.tags, typed)) == each.lemma
            else replace(each, lemma=written)
            for each in analyses
        ]

    def explain(self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None) -> str:
        """Why `analyze` found nothing. A learner may have an `explain` of its own."""
        spelling = self.spelling
        query = (
            spelling.normal(word),
            lemma and spelling.normal(lemma),
            spelling.normal_segments(segments or ()),
        )
        own = getattr(self.learned, "explain", None)
        return (own and own(*query)) or self._misses.explain(*query)

    def knows(self, lemma: str) -> bool:
        """Whether the training table had this lemma."""
        return self.spelling.normal(lemma) in self.spelling.lemmas

    def derive(self, analysis: Analysis) -> Derivation | None:
        return self.learned.derive(replace(analysis, lemma=self.spelling.normal(analysis.lemma)))

    def generate(self, lemma: str, tags: str, best: int = 1) -> list[Generation]:
        """Nothing, rather than a guess, for a tag that the table never used."""
        tags, normal = self.table_tags(tags), self._normal(lemma, "lemma")
        if self.unknown_tags(tags):
            return []
        return [
            Generation(self.spelling.form_as_written(each.form, lemma, tags), each.probability)
            for each in self.learned.generate(normal, tags, best)
        ]

    def save(self, folder: Path) -> None:
        self.learned.save(folder)

    def table_tags(self, tags: str) -> str:
        """A bundle in the table's letter case and separator, and in its order if the table has it."""
        if tags in self._bundles:
            return tags
        singles = [
            self._tags.get(tag) or self._tags.get(tag.lower(), tag) for tag in split_tags(tidy_tags(tags))
        ]
        if len(singles) > limits.INPUT_TOKENS:
            raise LimitError(f"more than {limits.INPUT_TOKENS} tags")
        written = self._separator.join(singles) if self.bundles else tidy_tags(tags)
        orders = self._orders.get(tuple(sorted(singles)), [written])
        return written if written in orders else orders[0]

    def unknown_tags(self, tags: str) -> list[str]:
        """The tags of a bundle that the table never used."""
        return [tag for tag in split_tags(self.table_tags(tags)) if self.bundles and tag not in self._tags]

    @cached_property
    def _misses(self) -> MissExplainer:
        return MissExplainer(self.grammar)

    @cached_property
    def _bundles(self) -> frozenset[str]:
        return frozenset(self.bundles)

    @cached_property
    def _tags(self) -> dict[str, str]:
        tags = [tag for bundle in self.bundles for tag in split_tags(bundle)]
        return {tag.lower(): tag for tag in tags} | {tag: tag for tag in tags}

    @cached_property
    def _orders(self) -> dict[tuple[str, ...], list[str]]:
        orders: dict[tuple[str, ...], list[str]] = {}
        for bundle in self.bundles:
            orders.setdefault(tuple(sorted(split_tags(bundle))), []).append(bundle)
        return orders

    @cached_property
    def _separator(self) -> str:
        return tag_separator(self.bundles)

    def _normal(self, text: str, name: str) -> str:
        if not text.isascii() and _UNDECODED.search(text):
            raise InputError(f"the {name} is not UTF-8 text; set the terminal to UTF-8")
        normal = self.spelling.normal(text)
        if len(normal) > limits.WORD_LETTERS:
            raise LimitError(f"the {name} has {len(normal):,} letters; the limit is {limits.WORD_LETTERS}")
        if not normal:
            raise InputError(f"the {name} is empty")
        return normal
