"""A context model's files: its words and its tokenizer as JSON, and its networks as arrays.

A treebank's tables follow from its words. They are kept to start quickly, and worked out again if they are
of another edition. Versions 1 and 2 had one network, and named their features.
"""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct, json, msgpack
from numpy.typing import NDArray

from ccglab_bridge.data.sentences.tokenizer import Tokenizer
from ccglab_bridge.errors import InputError
from ccglab_bridge.files import replacing, write_text
from ccglab_bridge.learners.context.choosing import Chooser
from ccglab_bridge.learners.context.deferred import TABLES, WEIGHTS
from ccglab_bridge.learners.context.glossed.entries import GlossedEntry
from ccglab_bridge.learners.context.glossed.reader import GlossedLexicon
from ccglab_bridge.learners.context.glossed.translations import Cues
from ccglab_bridge.learners.context.key_tables import KeyIndex
from ccglab_bridge.learners.context.network import HIDDEN, WIDTH
from ccglab_bridge.learners.context.tagged.reader import TaggedLexicon
from ccglab_bridge.learners.context.tagged.treebank_words import TaggedEntry, TreebankWords
from ccglab_bridge.learners.context.text_keys import pieces_of

if TYPE_CHECKING:
    from ccglab_bridge.learners.normalized import Model

_VERSION = 3
_TREEBANK_TABLES = "treebank, edition 1"
"""The name of their array. It changes whenever `TreebankWords` does."""
_NETWORK = "network "
_VERSION_1_GUESS_ROW = 18
_MEASURES_SINCE = {1: 6, 2: 3}
"""How many measures of a treebank's evidence each version lacked. They come last."""


class _Version(Struct):
    version: int = 1


class _Words(_Version, omit_defaults=True, kw_only=True):
    tokenizer: Tokenizer
    tagged: list[TaggedEntry] = []
    ready: str | None = None
    glossed: list[GlossedEntry] = []
    cues: Cues | None = None
    features: list[str] = []


def write_context(
    lexicon: TaggedLexicon | GlossedLexicon, tokenizer: Tokenizer, chooser: Chooser, folder: Path
) -> None:
    words = _Words(_VERSION, tokenizer=tokenizer)
    arrays: dict[str, Any] = {"features": chooser.features.keys}
    arrays |= {
        _NETWORK + name: np.stack([own[name] for own in chooser.networks]) for name in chooser.networks[0]
    }
    if isinstance(lexicon, TaggedLexicon):
        words.tagged, words.ready = list(lexicon.entries), lexicon.ready
        arrays[_TREEBANK_TABLES] = np.frombuffer(msgpack.encode(lexicon.known, enc_hook=_packed), np.uint8)
    else:
        words.glossed, words.cues = list(lexicon.entries), lexicon.cues
    write_text(folder / TABLES, json.encode(words, enc_hook=str).decode() + "\n")
    with replacing(folder / WEIGHTS) as scratch:
        np.savez(scratch, **arrays)


def read_context(
    json_file: bytes, npz_file: bytes, model: "Model"
) -> tuple[TaggedLexicon | GlossedLexicon, Tokenizer, Chooser]:
    if json.decode(json_file, type=_Version).version > _VERSION:
        raise InputError("a later release saved this model's context; upgrade ccglab-bridge")
    words = json.decode(json_file, type=_Words)
    with np.load(io.BytesIO(npz_file), allow_pickle=False) as stored:
        arrays = dict(stored)
    chooser = _chooser(arrays) if words.version == _VERSION else _earlier_chooser(words, arrays)
    if words.cues:
        return GlossedLexicon(words.glossed, words.cues), words.tokenizer, chooser
    if _TREEBANK_TABLES not in arrays:
        return TaggedLexicon.of(words.tagged, words.ready, model), words.tokenizer, chooser
    known = msgpack.decode(arrays[_TREEBANK_TABLES].data, type=TreebankWords, dec_hook=_unpacked)
    return TaggedLexicon(words.tagged, words.ready, known), words.tokenizer, chooser


def _packed(value: NDArray[Any] | str) -> tuple[str, bytes] | str:
    """Every array of the tables has one axis. `Tags` are kept as plain text."""
    return str(value) if isinstance(value, str) else (value.dtype.str, value.tobytes())


def _unpacked(_: type, packed: tuple[str, bytes]) -> NDArray[Any]:
    return np.frombuffer(packed[1], packed[0])


def _chooser(arrays: Mapping[str, NDArray[Any]]) -> Chooser:
    layers = {name.removeprefix(_NETWORK): each for name, each in arrays.items() if name.startswith(_NETWORK)}
    networks = [dict(zip(layers, own, strict=True)) for own in zip(*layers.values(), strict=True)]
    return Chooser(KeyIndex(arrays["features"]), networks)


def _earlier_chooser(words: _Words, weights: dict[str, NDArray[Any]]) -> Chooser:
    """What its network lacked is given no weight."""
    features, places = KeyIndex.of(pieces_of(words.features).keys)
    weights["features"] = weights["features"][np.argsort(places)]
    weights |= {
        "word_share": np.ones(1),
        "own": np.zeros((WIDTH, HIDDEN)),
        "fitting": np.zeros((HIDDEN, WIDTH)),
    }
    if words.tagged:
        evidence = np.delete(weights["evidence"], [_VERSION_1_GUESS_ROW] * (words.version == 1), axis=0)
        weights["evidence"] = np.pad(evidence, ((0, _MEASURES_SINCE[words.version]), (0, 0)))
    return Chooser.of(features, [weights])
