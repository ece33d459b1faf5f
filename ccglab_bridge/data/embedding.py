"""Training word2vec vectors with gensim."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from ccglab_bridge import progress
from ccglab_bridge.data.corpus import cleaned_blocks
from ccglab_bridge.data.streams import expand_folders
from ccglab_bridge.data.vectors import Vectors, write_vectors
from ccglab_bridge.errors import BridgeError, InputError
from ccglab_bridge.files import refuse_overwrite, replacing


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


def _train(model: Any, corpus: str, tokens: int, epochs: int) -> None:
    from gensim.models.callbacks import CallbackAny2Vec

    with progress.task("Training word2vec", epochs) as advance:
        callback = CallbackAny2Vec()
        callback.on_epoch_end = lambda model: advance(1)
        model.train(corpus_file=corpus, total_words=tokens, epochs=epochs, callbacks=[callback])


def embed(
    sources: Iterable[str | Path], output: str | Path, settings: Word2Vec = DEFAULTS, turkish: bool = True
) -> Embedded:
    """Train vectors on text files, raw or already cleaned, and write them as `write_vectors` does."""
    files = expand_folders(sources)
    refuse_overwrite(output, files)
    model = _untrained(settings)
    counts: Counter[str] = Counter()
    # gensim is fastest on one plain file. Cleaning it on the way costs little, and keeps clean text as it is.
    with replacing(output) as scratch, NamedTemporaryFile(dir=scratch.parent, prefix=scratch.name) as corpus:
        for text, _ in cleaned_blocks(files, turkish):
            corpus.write(text.encode())
            counts.update(text.split())
        corpus.flush()
        if max(counts.values(), default=0) < settings.min_count:
            reason = f"no word occurs {settings.min_count} times" if counts else "holds no words"
            raise InputError(reason, ", ".join(map(str, files)))
        model.build_vocab_from_freq(counts)
        _train(model, corpus.name, counts.total(), settings.epochs or default_epochs(counts.total()))
        write_vectors(Vectors(model.wv.index_to_key, model.wv.vectors), scratch)
    return Embedded(counts.total(), len(model.wv))
