"""Training word2vec vectors with gensim."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

from ccglab_bridge import progress
from ccglab_bridge.data.corpus import Cleaner, cleaned_blocks
from ccglab_bridge.data.corpus.streams import expand_folders, text_blocks
from ccglab_bridge.data.corpus.vectors import Vectors, write_vectors
from ccglab_bridge.errors import BridgeError, InputError
from ccglab_bridge.files import refuse_overwrite, replacing

# gensim silently ignores the rest of a longer one.
_LONGEST_SENTENCE = 10_000


@dataclass(frozen=True, slots=True)
class Word2Vec:
    """word2vec's settings. The same seed gives the same vectors only with one worker."""

    dimensions: int = 100
    window: int = 5
    min_count: int = 1
    epochs: int | None = None
    """By default, as many as `default_epochs` gives."""
    skip_gram: bool = True
    seed: int = 1
    workers: int = 1


DEFAULTS = Word2Vec()


@dataclass(frozen=True, slots=True)
class Embedded:
    tokens: int
    words: int
    """How many words got a vector."""


def default_epochs(tokens: int) -> int:
    """A small text needs many passes, or its vectors stay the random ones that they start as."""
    return min(max(ceil(1_000_000 / tokens), 1), 50)


def _untrained(settings: Word2Vec) -> Any:
    try:
        from gensim import models
    except ImportError as error:
        raise BridgeError(f"cannot load gensim ({error}); run: pip install --upgrade 'gensim>=4.4'") from None
    return models.Word2Vec(
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        sg=int(settings.skip_gram),
        seed=settings.seed,
        workers=settings.workers,
    )


@dataclass(frozen=True, slots=True)
class _Sentences:
    """The cleaned lines of some files, read afresh on each pass. Cleaning costs little beside training."""

    files: Sequence[Path]
    cleaner: Cleaner
    advance: progress.Advance

    def __iter__(self) -> Iterator[list[str]]:
        for path in self.files:
            for block, _ in text_blocks(path):
                text, counts = self.cleaner.clean(block)
                for words in map(str.split, text.splitlines()):
                    for start in range(0, len(words), _LONGEST_SENTENCE):
                        yield words[start : start + _LONGEST_SENTENCE]
                self.advance(counts.tokens)


def embed(
    sources: Iterable[str | Path], output: str | Path, settings: Word2Vec = DEFAULTS, turkish: bool = True
) -> Embedded:
    """Train vectors on text files, raw or already cleaned, and write them as `write_vectors` does."""
    files = expand_folders(sources)
    refuse_overwrite(output, files)
    for path in files:
        if not path.is_file():
            raise InputError("is read several times, so it must be a regular file", path)
    model = _untrained(settings)
    counts: Counter[str] = Counter()
    # Entered first, so that an output that cannot be written is refused before the long work.
    with replacing(output) as scratch:
        scratch.touch()
        for text, _ in cleaned_blocks(files, turkish, "Counting words"):
            counts.update(text.split())
        if max(counts.values(), default=0) < settings.min_count:
            reason = f"no word occurs {settings.min_count} times" if counts else "holds no words"
            raise InputError(reason, ", ".join(map(str, files)))
        model.build_vocab_from_freq(counts)
        tokens = counts.total()
        epochs = settings.epochs or default_epochs(tokens)
        with progress.task("Training word2vec", tokens * epochs) as advance:
            model.train(_Sentences(files, Cleaner(turkish), advance), total_words=tokens, epochs=epochs)
        write_vectors(Vectors(model.wv.index_to_key, model.wv.vectors), scratch)
    return Embedded(tokens, len(model.wv))
