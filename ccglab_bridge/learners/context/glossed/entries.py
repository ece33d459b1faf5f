"""Glossed text as a list of its distinct words, each cut into morphs, and as rows for a word model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ccglab_bridge import limits
from ccglab_bridge.data.rows import Row
from ccglab_bridge.data.sentences.glosses import UNKNOWN, bare, cut, is_label, is_punctuation
from ccglab_bridge.data.sentences.values import Sentence, WordReading
from ccglab_bridge.data.tags import Tags
from ccglab_bridge.learners.context.glossed.alignment import GlossedWord, aligned
from ccglab_bridge.learners.context.glossed.morph_chains import Chain, GlossedMorph, stem_of

# Aligning is cubic in a word's size; a longer one is remembered whole.
_LONGEST_ALIGNED = 60
_WORD_CLASS = "WORD"


class GlossedEntry(NamedTuple):
    form: str
    """In lower case, without punctuation round it."""
    reading: WordReading
    chain: Chain
    tokens: int


def word_key(form: str) -> str:
    return bare(form).lower()


def letters_of(key: str) -> str:
    return "".join(cut(key)[0])


def is_glossed(reading: WordReading) -> bool:
    return bool(reading.gloss) and UNKNOWN not in reading.gloss


def glossed_entries(sentences: Iterable[Sentence]) -> list[GlossedEntry]:
    counts = Counter(
        (word_key(word.form), word.reading)
        for each in sentences
        for word in each.words
        if is_glossed(word.reading)
    )
    words = [_to_align(form, reading) for form, reading in counts]
    uses = Counter(gloss for word in words for gloss in word.glosses)
    free = {word.glosses[0] for word in words if len(word.glosses) == 1}
    return [
        GlossedEntry(form, reading, _chain(word, pieces, reading, _stem(word.glosses, uses, free)), count)
        for ((form, reading), count), word, pieces in zip(counts.items(), words, aligned(words), strict=True)
    ]


def _to_align(form: str, reading: WordReading) -> GlossedWord:
    glosses = cut(reading.gloss)[0]
    if max(len(form), 3 * len(glosses)) > _LONGEST_ALIGNED:
        glosses = [reading.gloss]
    morphemes = cut(bare(reading.morphemes).lower())[0] if reading.morphemes else []
    return GlossedWord(
        letters_of(form), tuple(glosses), tuple(morphemes) if len(morphemes) == len(glosses) else ()
    )


def _stem(glosses: Sequence[str], uses: Mapping[str, int], free: set[str]) -> int:
    """The place of the rarest gloss, among those that are not in capitals or are also whole words."""
    return min(
        range(len(glosses)),
        key=lambda at: (is_label(glosses[at]) and glosses[at] not in free, uses[glosses[at]]),
    )


def _chain(word: GlossedWord, pieces: Sequence[str], reading: WordReading, stem: int) -> Chain:
    marks = cut(reading.gloss)[1]
    morphemes = cut(bare(reading.morphemes))[0] if word.morphemes else pieces
    return tuple(
        GlossedMorph(
            piece,
            morpheme,
            gloss,
            gloss + marks[at] if at < stem else marks[at - 1] + gloss if at > stem else "",
        )
        for at, (piece, morpheme, gloss) in enumerate(zip(pieces, morphemes, word.glosses, strict=True))
    )


def glossed_rows(entries: Iterable[GlossedEntry]) -> Iterator[Row]:
    """A row for each token. Its lemma is its stem, and its tags are the other morphs' glosses, in order."""
    for form, _, chain, tokens in entries:
        lemma = stem_of(chain).morpheme.lower()
        if not is_punctuation(lemma) and max(len(form), len(lemma)) <= limits.WORD_LETTERS:
            glosses = (morph.gloss.replace(";", ".") for morph in chain if morph.slot)
            pieces = tuple(morph.piece for morph in chain if morph.piece)
            yield from [Row(lemma, Tags.joined([_WORD_CLASS, *glosses]), letters_of(form), pieces)] * tokens
