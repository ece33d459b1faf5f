"""A context model: the training text's words, and the networks that choose among their readings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ccglab_bridge.data.sentences.tokenizer import Tokenizer
from ccglab_bridge.data.sentences.values import Sentence, TextWord, WordReading
from ccglab_bridge.learners.context.choosing import Chooser
from ccglab_bridge.learners.context.deferred import TABLES, WEIGHTS
from ccglab_bridge.learners.context.glossed.reader import GlossedLexicon, GlossedReader
from ccglab_bridge.learners.context.saved import read_context, write_context
from ccglab_bridge.learners.context.tagged.reader import TaggedLexicon, TaggedReader

if TYPE_CHECKING:
    from ccglab_bridge.learners.normalized import Model


@dataclass(frozen=True)
class ContextModel:
    word_model: "Model"
    lexicon: TaggedLexicon | GlossedLexicon
    tokenizer: Tokenizer
    chooser: Chooser

    @property
    def glosses(self) -> bool:
        """Whether it learned from glossed text."""
        return isinstance(self.lexicon, GlossedLexicon)

    def annotated(self, groups: Iterable[Sequence[Sentence]]) -> Iterator[TextWord]:
        """Every word with its reading. A group's sentences are read together, and none is empty."""
        return self._reader.annotated(groups)

    def looked_up(self, form: str) -> WordReading | None:
        """The form's commonest reading in the training text."""
        return self._reader.looked_up(form)

    @cached_property
    def _reader(self) -> TaggedReader | GlossedReader:
        return self.lexicon.reader(self.word_model, self.chooser)

    def save(self, folder: Path) -> None:
        write_context(self.lexicon, self.tokenizer, self.chooser, folder)

    @classmethod
    def load(cls, folder: Path, word_model: "Model") -> "ContextModel":
        return cls.from_bytes((folder / TABLES).read_bytes(), (folder / WEIGHTS).read_bytes(), word_model)

    @classmethod
    def from_bytes(cls, json_file: bytes, npz_file: bytes, word_model: "Model") -> "ContextModel":
        return cls(word_model, *read_context(json_file, npz_file, word_model))
