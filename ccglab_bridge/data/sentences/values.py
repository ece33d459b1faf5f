"""Sentences and their words, whichever format they came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

from ccglab_bridge.collector import without_collection
from ccglab_bridge.data.tables.conllu import ConlluSentence

Record = TypeVar("Record", bound=tuple[Any, ...])


class WordReading(NamedTuple):
    """What is said of one word. A treebank gives the first two fields, and glossed text the last two."""

    lemma: str = ""
    tags: str = ""
    """As the model's data spells them, such as `NOUN|Case=Dat|Number=Plur`."""
    morphemes: str = ""
    """Such as `ev-ler-e`. They may be underlying forms that do not spell the word."""
    gloss: str = ""
    """Such as `house-PL-DAT`."""


class TextWord(NamedTuple):
    """A word or punctuation mark of a sentence."""

    form: str
    reading: WordReading = WordReading()
    space_after: bool = True
    probability: float | None = None
    """The model's probability for the reading; None if no model chose it."""
    unsure: bool = False
    """Whether a linguist should check the reading."""


class MultiwordToken(NamedTuple):
    """One written token for `words[start:end]`, as French `du` is for `de le`."""

    start: int
    end: int
    form: str
    space_after: bool = True


class ToolboxField(NamedTuple):
    marker: str
    """Without its backslash; empty for a blank line."""
    text: str


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words in order, with what their file or a model says about them."""

    words: tuple[TextWord, ...]
    multiword_tokens: tuple[MultiwordToken, ...] = ()
    translation: str = ""
    conllu: ConlluSentence | None = None
    fields: tuple[ToolboxField, ...] = ()
    """The sentence as its CoNLL-U or Toolbox file had it, so that nothing is lost in writing it back."""
    loose_glosses: tuple[str, ...] = ()
    """The glosses of a line that has more or fewer than it has words."""

    def with_words(self, words: tuple[TextWord, ...]) -> "Sentence":
        return Sentence(
            words, self.multiword_tokens, self.translation, self.conllu, self.fields, self.loose_glosses
        )

    def tokens(self) -> list[MultiwordToken]:
        """The tokens as written, most of them one word long."""
        if not self.multiword_tokens:
            return records(
                MultiwordToken,
                [(at, at + 1, word.form, word.space_after) for at, word in enumerate(self.words)],
            )
        joined = {token.start: token for token in self.multiword_tokens}
        tokens: list[MultiwordToken] = []
        for at, word in enumerate(self.words):
            if not tokens or at >= tokens[-1].end:
                tokens.append(joined.get(at) or MultiwordToken(at, at + 1, word.form, word.space_after))
        return tokens

    @property
    def text(self) -> str:
        written = self.tokens() if self.multiword_tokens else self.words
        return "".join([each.form + " " * each.space_after for each in written]).rstrip()


def records(kind: type[Record], rows: Iterable[Iterable[Any]]) -> list[Record]:
    """NamedTuples from all their fields, three times as quickly as by calling `kind`."""
    return list(map(tuple.__new__, repeat(kind), rows))


def sentence_groups(sentences: Iterable[Sentence], words: int) -> Iterator[list[Sentence]]:
    """Each group as soon as it has so many words."""
    rest = iter(sentences)
    while True:
        group, size = [], 0
        with without_collection():
            while size < words and (sentence := next(rest, None)):
                group.append(sentence)
                size += len(sentence.words) or 1
        if not group:
            return
        yield group
