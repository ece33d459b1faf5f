"""A learner's model behind the spelling of its training table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ccglab_bridge import limits
from ccglab_bridge.ccg.derivations import Derivation
from ccglab_bridge.ccg.grammar import Grammar
from ccglab_bridge.data.orthography import Normalizer
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.tags import Tags, tag_separator, tidy_tags
from ccglab_bridge.errors import InputError, LimitError
from ccglab_bridge.learners.model import Analysis, Generation, LearnedModel

# What Python makes of the bytes of a command line that are not UTF-8.
_UNDECODED = re.compile("[\ud800-\udfff]")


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

    @classmethod
    def of(cls, learned: LearnedModel, rows: Sequence[Row], spelling: Normalizer | None = None) -> "Model":
        """`learned`, which was trained on the normal spelling of `rows`."""
        spelling = spelling or Normalizer.of(rows)
        forms = frozenset(spelling.normal(row.form) for row in rows)
        return cls(learned, spelling, forms, tuple(sorted({row.tags for row in rows})))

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
        self, word: str, lemma: str | None = None, segments: Sequence[str] | None = None, best: int = 3
    ) -> list[Analysis]:
        """The `best` readings of `word`, best first. A `lemma` or `segments`, if given, must be theirs."""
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
        """Why `analyze` finds nothing for these arguments."""
        spelling = self.spelling
        query = (
            spelling.normal(word),
            lemma and spelling.normal(lemma),
            spelling.normal_segments(segments or ()),
        )
        return self.learned.explain(*query)

    def explain_form(self, lemma: str, tags: str) -> str:
        """Why `generate` finds nothing for these arguments."""
        if unknown := self.unknown_tags(tags):
            known = " ".join(sorted({tag for bundle in self.bundles for tag in bundle.parts}))
            return f"the training table has no tag {' or '.join(unknown)}; its tags are {known}"
        return self.learned.explain_form(self.spelling.normal(lemma), self.table_tags(tags))

    def knows(self, lemma: str) -> bool:
        """Whether the training table had this lemma."""
        return self.spelling.normal(lemma) in self.spelling.lemmas

    def derive(self, analysis: Analysis) -> Derivation | None:
        return self.learned.derive(replace(analysis, lemma=self.spelling.normal(analysis.lemma)))

    def generate(self, lemma: str, tags: str, best: int = 1) -> list[Generation]:
        """The `best` forms of `lemma` with `tags`, best first; none for a tag that the table never used."""
        tags, normal = self.table_tags(tags), self._normal(lemma, "lemma")
        if self.unknown_tags(tags):
            return []
        return [
            Generation(self.spelling.form_as_written(each.form, lemma, tags), each.probability)
            for each in self.learned.generate(normal, tags, best)
        ]

    def save(self, folder: Path) -> None:
        self.learned.save(folder)

    def table_tags(self, tags: str) -> Tags:
        """A bundle in the table's letter case and separator, and in its order if the table has it."""
        if tags in self._bundles:
            return self._bundles[tags]
        singles = [
            self._tags.get(tag) or self._tags.get(tag.lower(), tag) for tag in Tags(tidy_tags(tags)).parts
        ]
        if len(singles) > limits.INPUT_TOKENS:
            raise LimitError(f"more than {limits.INPUT_TOKENS} tags")
        written = Tags.joined(singles, self._separator) if self.bundles else Tags(tidy_tags(tags))
        orders = self._orders.get(tuple(sorted(singles)), [written])
        return written if written in orders else orders[0]

    def unknown_tags(self, tags: str) -> list[str]:
        """The tags of a bundle that the table never used."""
        return [tag for tag in self.table_tags(tags).parts if self.bundles and tag not in self._tags]

    @cached_property
    def _bundles(self) -> dict[str, Tags]:
        return {bundle: bundle for bundle in self.bundles}

    @cached_property
    def _tags(self) -> dict[str, str]:
        tags = [tag for bundle in self.bundles for tag in bundle.parts]
        return {tag.lower(): tag for tag in tags} | {tag: tag for tag in tags}

    @cached_property
    def _orders(self) -> dict[tuple[str, ...], list[Tags]]:
        orders: dict[tuple[str, ...], list[Tags]] = {}
        for bundle in self.bundles:
            orders.setdefault(tuple(sorted(bundle.parts)), []).append(bundle)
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
